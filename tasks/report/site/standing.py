"""Where a team stood in one day's ranking, and why, in words."""

from math import log10
from statistics import fmean

from rams_core.methods.catalogue import RANKS
from tasks.analysis.archive.schedule import has_score, lead_of
from tasks.analysis.ratings.published import Published
from tasks.report.site import phrases
from tasks.report.site.rankings import RATINGS, lists_of
from tasks.report.site.season import SeasonSite
from tasks.report.words import cell, chance, odds, ordinal, quadrant_records
from warehouse.queries import Row, stored_settings

READ_MARGINS = {"point_rating", "strength", "offence", "defence"}
FIGURES = (*RATINGS, "factor", "ewp", "range", "above", "below", "quadrants")


def overall(day: Published) -> str:
    """Returns the word that tells a rank among all teams from one within a class."""
    return " overall" if len(lists_of(day)) > len(day.ranking.lists) else ""


def why(season: SeasonSite, day: Published, team_id: str, is_newest: bool = True) -> str:
    """Returns one sentence, which names only what the league's ranking reads.

    Only a day's newest version was made from the games as they are now known.
    """
    if not (team := day.teams.get(team_id)):
        return "It has no result this season, and so no rank."
    record = phrases.record_in_words(season.cover.sport, team)
    record += f" in {season.window_days:,} days" if season.window_days else ""
    if team_id not in day.places:
        return _unranked(day, team, record)
    heading, place, count = day.places[team_id]
    where = f" in {heading}" if heading else ""
    words = f"Ranked {ordinal(place)} of {count}{where} by {RANKS[day.by].title}, for {record}"
    if team["schedule_strength"] is not None:
        words += f" against {_schedule(day.schedules[heading], team['schedule_strength'])}"
    since, as_of = season.rated_since(day.ranking), day.ranking.snapshot["as_of"]
    games = [
        game
        for game in (season.schedule.by_team[team_id] if is_newest else ())
        if since < game["game_date"] <= as_of
    ]
    finals = [game for game in games if game["status"] == "final"]
    margins, facts = [lead_of(game, team_id) for game in finals if has_score(game)], []
    if games and not finals:
        return f"{words}, in forfeits alone."
    if margins and READ_MARGINS.intersection(RANKS[day.by].shows):
        facts.append(f"an average margin of {fmean(margins):+z.1f} {season.cover.word('points')}")
    if best := day.best_win(team_id, finals):
        facts.append(f"a best win over {best[1]} ({ordinal(best[0])}{overall(day)})")
    return f"{words}, with {' and '.join(facts)}." if facts else f"{words}."


def figures(day: Published, team: Row) -> dict[str, str | None]:
    """Returns each of FIGURES as text: a team's ratings, and what else its page shows of a day."""
    ewp, low = team["estimated_winning_propensity"], team["rank_low"]
    factor = day.ranking.snapshot["correlation_factor"]
    neighbours = (day.neighbours.get((team["team_id"], way)) for way in ("above", "below"))
    values: list[str | None] = [
        *[cell(key, team[key]) or None for key in RATINGS],
        f"{factor:.4g}" if factor else None,
        ewp and odds(log10(ewp)),
        low and f"{ordinal(low)} to {ordinal(team['rank_high'])}",
        *(near and f"{chance(near[1])} against {near[0]}" for near in neighbours),
        None if team["quadrant_1_wins"] is None else ", ".join(quadrant_records(team)),
    ]
    return dict(zip(FIGURES, values, strict=True))


def _unranked(day: Published, team: Row, record: str) -> str:
    ranked = stored_settings(day.ranking.snapshot).get("ranked_division")
    division, name = team["division"] or "", phrases.division(team["division"] or "")
    if team in (peers := day.lower_divisions.get(division, [])):
        return (
            f"Ranked {ordinal(peers.index(team) + 1)} of {len(peers)} in {name}, for {record}. "
            f"The league's own ranking is of {phrases.division(str(ranked))} alone."
        )
    if ranked and division.lower() != ranked:
        reason = f"it is outside {phrases.division(ranked)}"
        reason += f", and too few of its games are here to rank it in {name}" if division else ""
    elif team in day.apart:
        reason = "no games link it to the rest"
    elif team in day.ranking.too_few_results:
        reason = "it has too few results"
    else:
        reason = "it is not eligible"
    return f"It has {record} here, and no rank because {reason}."


def _schedule(schedules: list[float], strength: float) -> str:
    if schedules[0] == schedules[-1]:
        return "the same schedule as the rest"
    harder = schedules.index(strength)
    easier = len(schedules) - 1 - harder
    ahead, word = (harder, "hardest") if harder <= easier else (easier, "easiest")
    return f"the {f'{ordinal(ahead + 1)} ' if ahead else ''}{word} schedule"

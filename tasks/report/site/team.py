"""One team's season: its ratings, its odds, its charts and its games."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

from rams_core.games import PLAYED, letter
from rams_core.grouping import grouped
from rams_core.methods.catalogue import RANKS
from tasks.analysis.archive.schedule import has_score, is_upset, lead_of
from tasks.analysis.competition.bracket import PlayoffPicture
from tasks.analysis.competition.chances import Odds
from tasks.analysis.competition.picks import Seasons
from tasks.analysis.competition.stakes import to_root_for
from tasks.analysis.teams import sides_of
from tasks.analysis.won_lost import record, record_parts
from tasks.report import charts
from tasks.report.site import phrases, standing
from tasks.report.site.games import ending, figures, status_of
from tasks.report.site.odds_grids import goal
from tasks.report.site.phrases import day
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell, Grid, Head, Line
from tasks.report.views.odds import chance_cell, opponents_grid, rooting_grid
from tasks.report.views.table import remarks_on
from tasks.report.words import chance, ordinal
from warehouse.queries import Row, stored_settings
from warehouse.rows import Game, Stake

MOST_TRACES = 3
TRACED = ("playoffs", "group_winner", "conference_champion", "champion")
# By section and figure: its title, and the words after it.
RATINGS = {
    "Ratings": {
        "point_rating": ("Point Rating", "{unit} a game, beside an average team"),
        "log10_winning_propensity": ("Winning Propensity", "by who beat whom. 100 is average"),
        "ewp": ("EWP", "the same, from its Point Rating"),
        "factor": ("Correlation Factor", "what each point of rating multiplies the odds by"),
        "strength": ("Dolphin strength", "0 is average"),
        "offence": ("Offence", "{unit} scored a game, beside an average team"),
        "defence": ("Defence", "{unit} prevented a game, likewise"),
    },
    "Dolphin's chance that it is the better team": {
        "above": ("Than the one above", "in his win-loss ranking"),
        "below": ("Than the one below", "in his win-loss ranking"),
    },
    "Its case": {
        "strength_of_record": (
            "Strength of record",
            "chance that a typical {reference}team would do worse",
        ),
        "wins_above_bubble": ("Wins above bubble", "beside a borderline playoff team"),
        "quadrants": ("By quadrant", "wins and losses, from its hardest games to its easiest"),
        "range": ("Likely rank", "in strength, nine times in ten"),
    },
}
UPSET = "An upset is a win at odds of over 2 to 1 against, by the newest strengths and the site"
LIKELIHOOD = Head("LOR", "", "", "RAMS's Likelihood of Result: how likely the ratings make it")


def team_pages(season: SeasonSite, simulated: Seasons | None) -> Iterator[Row]:
    """Yields what each team's page shows."""
    odds, ranks = season.odds_today, _ranks_by_day(season)
    divisions = {team["division"] for team in season.teams.values()}
    for key, team in season.teams.items():
        rated = season.rated.get(key, {})
        division = team["division"] if len(divisions) > 1 and not season.cover.is_combined else ""
        yield {
            "team": team,
            "group": ", ".join(
                filter(None, [phrases.division(division or ""), season.group_of(key)])
            ),
            "why": standing.why(season, season.newest, key)
            if season.days
            else "The season has no result yet.",
            "chances": _chances(odds, key) if odds else [],
            "charts": [_odds_chart(season, key), _rank_chart(season, ranks.get(key, []))],
            "rooting": simulated and _rooting(season, simulated.stakes(key)),
            "opponents": odds and opponents_grid(odds, key),
            "games": _games(season, key),
            "facts": dict(_in_the_table(season, key))
            | (_in_the_knockout(season.playoffs, key) if season.playoffs else {}),
            "ratings": _ratings(season, rated) if rated else {},
            "ranks": [(RANKS[by].title, Cell(rated[by], of=by)) for by in RANKS if rated.get(by)],
            "every_season": rated and season.cover.team_page(None, season.roster.franchise(key)),
        }


def _ratings(season: SeasonSite, team: Row) -> dict[str, dict[str, Cell]]:
    """Returns them by section. One with no value today may have had one on another day."""
    shown = standing.figures(season.newest, team)
    best = stored_settings(season.newest.ranking.snapshot).get("reference_teams")
    words = {"unit": season.cover.word("points"), "reference": f"top-{best} " if best else ""}
    return {
        section: {
            title: Cell(shown.get(key), after=note.format(**words), of=key)
            for key, (title, note) in facts.items()
        }
        for section, facts in RATINGS.items()
    }


def _in_the_table(season: SeasonSite, team_id: str) -> Iterator[tuple[str, Cell]]:
    """Yields its place and its seed, if it has them."""
    if not ((table := season.standings) and (team := season.placed.get(team_id))):
        return
    if team["played"] or team["points_deducted"]:
        parts = record_parts(season.cover.sport, [team])
        note = f"{record(team, parts)} ({'-'.join(parts)})"
        note = note if team["table_points"] is None else f"{team['table_points']:g} points"
        note += f"; {remarks}." if (remarks := remarks_on(table, team)) else ""
        place = ordinal(team["group_rank"]) if team["group_rank"] else ""
        yield table.heading_of(team) or "Table", Cell(place, after=note)
    if team["seed"] and (rules := table.setup.format.seeding):
        note = "official" if season.official else "" if season.is_over else "as it stands"
        yield "Playoff seed", Cell(rules.line_of(team["seed"]), after=note)


def _in_the_knockout(playoffs: PlayoffPicture, team_id: str) -> dict[str, Cell]:
    """Returns how far it has gone, or else where it is on any bubble."""
    if not (tie := playoffs.run_of(team_id)):
        title = next((title for title, teams in playoffs.bubble.items() if team_id in teams), None)
        return {"The field": Cell(title, after="as it stands")} if title else {}
    if team_id in playoffs.winners:
        return {"How far it went": Cell("Winner")}
    if tie.winner in (None, team_id):
        return {"So far": Cell(tie.round, after="won" if tie.winner else "still to be decided")}
    return {"How far it went": Cell(tie.round, after=f"beaten by {playoffs.names[tie.winner]}")}


def _chances(odds: Odds, team_id: str) -> list[tuple[str, Cell]]:
    """Returns each headline's title and chance, unless all are settled."""
    chances = odds.headline_chances(team_id)
    if all(known.is_settled for known in chances.values()):
        return []
    return [
        (goal(odds, name), chance_cell(*chances[name], name in odds.feared)) for name in chances
    ]


def _rooting(season: SeasonSite, stakes: Sequence[Stake]) -> Grid | None:
    if not (games := to_root_for(stakes)):
        return None
    title = goal(season.odds[-1], games[0]["outcome"])
    return rooting_grid(games, title, season.cover.sport, partial(day, with_year=False))


def _odds_chart(season: SeasonSite, team_id: str) -> charts.Chart | None:
    days = [odds for odds in season.odds if team_id in odds.outlooks]
    if len(days) < 2:
        return None
    by_day = {odds.as_of: odds.headline_chances(team_id) for odds in days}
    lines = {
        name: {when: chances[name] for when, chances in by_day.items() if name in chances}
        for name in by_day[days[-1].as_of]
    }
    sway = {name: max(line.values())[0] - min(line.values())[0] for name, line in lines.items()}
    # A round's line would only shadow those of the playoffs and the title.
    wanted = [name for name in TRACED if name in lines and "playoffs" in days[-1].headlines]
    names = wanted[-MOST_TRACES:] or sorted(lines, key=lambda name: -sway[name])[:MOST_TRACES]
    names = [name for name in names if sway[name] >= 0.01] or names[:1]
    shown = {goal(days[-1], name): lines[name] for name in names}
    return charts.chart(
        "Odds over time",
        words=" ".join(
            f"{title}: from {_share(*line[min(line)])} to {_share(*line[max(line)])}."
            for title, line in shown.items()
        ),
        traces=[
            charts.Trace(title, [(when.toordinal(), p) for when, (p, _) in line.items()])
            for title, line in shown.items()
        ],
        across=charts.day_ticks(by_day),
        up=charts.SHARES,
    )


def _ranks_by_day(season: SeasonSite) -> dict[str, list[tuple[date, int]]]:
    """Returns them by team. A rank means little until most teams have played."""
    days = [[team for team in ranking.teams if team[season.rank]] for ranking in season.days]
    return grouped(
        (team["team_id"], (team["as_of"], team[season.rank]))
        for ranked in days
        if len(ranked) > len(days[-1]) / 2
        for team in ranked
    )


def _rank_chart(season: SeasonSite, by_day: Sequence[tuple[date, int]]) -> charts.Chart | None:
    if len(by_day) < 2:
        return None
    days, ranks = zip(*by_day, strict=True)
    title = f"{RANKS[season.rank].title} rank{standing.overall(season.newest)}"
    words = (
        f"From {ordinal(ranks[0])} on {day(days[0], False)} to {ordinal(ranks[-1])}. "
        f"At best {ordinal(min(ranks))}, and at worst {ordinal(max(ranks))}."
    )
    return charts.chart(
        f"{title} over time",
        words=words if len(set(ranks)) > 1 else f"{ordinal(ranks[0])} throughout.",
        traces=[charts.Trace(title, [(when.toordinal(), rank) for when, rank in by_day])],
        across=charts.day_ticks(days),
        up=dict(reversed([*charts.whole_ticks(1, max(4, *ranks)).items()])),
    )


def _games(season: SeasonSite, team_id: str) -> dict[str, Grid]:
    played, left, word = [], [], season.cover.word
    since = season.rated_since(season.days[-1]) if season.days else date.min
    has_likelihoods = any(game["lor"] for game in season.schedule.by_team[team_id])
    for game in season.schedule.by_team[team_id]:
        side, other = sides_of(game, team_id)
        site = "N" if game["is_neutral"] else word(side.site.title())[0]
        cells = [
            Cell(day(game["game_date"], bool(season.window_days))),
            season.link(other.team_id, other.team, after=season.round_of(game)),
            *([Cell(site)] if season.has_sites else []),
            Cell(season.rated.get(other.team_id, {}).get(season.rank), of="rank"),
        ]
        if game["status"] in PLAYED:
            cells.append(_result(season.cover.sport, game, team_id))
            cells += (
                [Cell(chance(game["lor"]) if game["lor"] else "", of="lor")]
                if has_likelihoods
                else []
            )
            data = {"date": game["game_date"], "other": other.team_id}
            data |= {"lead": int(lead_of(game, team_id))} if game["lor"] else {}
            played.append(Line(cells, "old" if game["game_date"] <= since else "", data=data))
        elif forecast := season.schedule.forecasts.get(game["game_id"]):
            share = forecast["p_home_win"] if side.site == "home" else forecast["p_away_win"]
            left.append(Line([*cells, Cell(chance(share))]))
        else:
            left.append(Line([*cells, Cell(status_of(season, game), style="soft")]))
    where = Head(word("Site"), "soft", means=word("Home, away or neutral"))
    heads = [
        Head("Date", "text soft"),
        Head("Opponent", "team"),
        *([where] if season.has_sites else []),
        Head("Its rank", "soft"),
    ]
    results = [
        Head(word("Result"), "text", means=UPSET),
        *([LIKELIHOOD] if has_likelihoods else []),
    ]
    return {
        "played": Grid("Results", [*heads, *results], played),
        "left": Grid(
            "Not played" if season.is_over else "Still to play",
            [*heads, Head("Status" if season.is_over else "Chance to win")],
            left,
        ),
    }


def _result(sport: str | None, game: Game, team_id: str) -> Cell:
    mark = letter(sport, lead_of(game, team_id))
    score = "-".join(figures(sport, game, team_id))
    text = f"{mark} {score}" if has_score(game) or sport == "chess" else mark
    tags = filter(None, (ending(sport, game, team_id), "upset" if is_upset(game) else ""))
    return Cell(text, style={"W": "up", "L": "down"}.get(mark, ""), after=", ".join(tags))


def _share(probability: float, is_settled: bool) -> str:
    return f"{probability:.0%}" if is_settled else chance(probability)

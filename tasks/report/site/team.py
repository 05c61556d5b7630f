"""One team's season: its ratings, its odds, its charts and its games."""

from collections import defaultdict
from datetime import date
from functools import cached_property
from typing import NamedTuple

from rams_core.games import PLAYED, SIDES
from rams_core.methods.catalogue import RANKS
from tasks.analysis.competition.picks import Seasons
from tasks.analysis.competition.stakes import to_root_for
from tasks.analysis.won_lost import record, record_parts
from tasks.report.site import charts, phrases
from tasks.report.site.games import OFF, ending, figure, has_score, is_upset, lead_of, opponent_of
from tasks.report.site.odds_grids import feared
from tasks.report.site.phrases import day, ordinal
from tasks.report.site.rankings import FORMATS
from tasks.report.site.season import SeasonSite
from tasks.report.site.standing import Standing
from tasks.report.views.blocks import Cell, Grid, Head, Line
from tasks.report.views.odds import chance_cell, rooting_grid
from tasks.report.views.table import notes_on
from tasks.report.words import UNITS, chance
from warehouse.queries import Row

MOST_TRACES = 3
# By section and figure: its title, and the words after it.
RATINGS = {
    "Ratings": {
        "point_rating": ("Point Rating", "{unit} a game, beside an average team"),
        "log10_winning_propensity": ("Winning Propensity", "by who beat whom. 100 is average"),
        "ewp": ("EWP", "the same, from its Point Rating"),
        "strength": ("Dolphin strength", "0 is average"),
        "offence": ("Offence", "{unit} scored a game, beside an average team"),
        "defence": ("Defence", "{unit} prevented a game, likewise"),
    },
    "Dolphin's chance that it is the better team": {
        "above": ("Than the one above", "in his win-loss ranking"),
        "below": ("Than the one below", "in his win-loss ranking"),
    },
    "Its case": {
        "strength_of_record": ("Strength of record", "chance that a typical team would do worse"),
        "wins_above_bubble": ("Wins above bubble", "beside a borderline playoff team"),
        "quadrants": ("By quadrant", "wins and losses, from its hardest games to its easiest"),
        "range": ("Likely rank", "in strength, nine times in ten"),
    },
}
UPSET = "An upset is a win at odds of over 2 to 1 against, by the newest strengths and the site"
LIKELIHOOD = Head("LOR", "", "", "RAMS's Likelihood of Result: how likely the ratings make it")


class Fact(NamedTuple):
    title: str
    value: object
    note: str = ""
    key: str = ""  # what a script fills it with on another day


class TeamPages:
    def __init__(self, season: SeasonSite, simulated: Seasons | None) -> None:
        self.season, self.rank, self.sport = season, season.ordering.rank, season.cover.sport
        self.simulated = simulated

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.season, self.season.days[-1])

    def group(self, team_id: str) -> str:
        """Returns its group, after its division if the league has several."""
        name = self.season.teams[team_id].parts.get("division", "") * self._has_divisions
        return ", ".join(filter(None, [phrases.division(name), self.season.group_of(team_id)]))

    @cached_property
    def _has_divisions(self) -> bool:
        names = {team.parts.get("division") for team in self.season.teams.values()}
        return len(names) > 1 and not self.season.cover.is_combined

    def why(self, team_id: str) -> str:
        return self.standing.why(team_id) if self.season.days else "The season has no result yet."

    def ratings(self, team_id: str) -> dict[str, list[Fact]]:
        """Returns them by section. One with no value today may have had one on another day."""
        if not (team := self.season.rated.get(team_id)):
            return {}
        own = {key: form(team[key]) for key, form in FORMATS.items() if team[key] is not None}
        values, unit = own | self.standing.figures(team), UNITS.get(self.sport or "", "points")
        return {
            section: [
                Fact(title, values.get(key), note.format(unit=unit), key)
                for key, (title, note) in facts.items()
            ]
            for section, facts in RATINGS.items()
        }

    def facts(self, team_id: str) -> list[Fact]:
        season, table = self.season, self.season.standings
        if not (table and (placed := season.placed.get(team_id))):
            return []
        parts, found = record_parts(self.sport, [placed]), []
        note = f"{record(placed, parts)} ({'-'.join(parts)})"
        note = note if placed["table_points"] is None else f"{placed['table_points']:g} points"
        if placed["played"] or placed["points_deducted"]:
            place = ordinal(placed["group_rank"]) if placed["group_rank"] else ""
            told = [one.removeprefix(f"{placed['team']}: ") for one in notes_on([placed])]
            found.append(Fact(self._headings[team_id] or "Table", place, "; ".join([note, *told])))
        if placed["seed"] and (rules := table.setup.format.seeding):
            note = "official" if season.official else "as it stands" * (not season.is_over)
            found.append(Fact("Playoff seed", rules.line_of(placed["seed"]), note))
        return found

    @cached_property
    def _headings(self) -> dict[str, str]:
        tables = self.season.standings.tables if self.season.standings else {}
        return {team["team_id"]: title for title, teams in tables.items() for team in teams}

    def other_ranks(self, team_id: str) -> list[Fact]:
        team = self.season.rated.get(team_id, {})
        return [Fact(one.title, team[key], key=key) for key, one in RANKS.items() if team.get(key)]

    def chances(self, team_id: str) -> list[tuple[str, Cell]]:
        season = self.season
        if not (season.has_odds_today and season.standings and team_id in season.odds[-1].outlooks):
            return []
        odds = season.odds[-1]
        own, bad = odds.chances[team_id], feared(season.standings, odds)
        titles = {name: title for name, title in odds.titles.items() if name in own}
        if all(own[name][1] for name in titles):
            return []
        return [(title, chance_cell(*own[name], name in bad)) for name, title in titles.items()]

    def rooting(self, team_id: str) -> Grid | None:
        if not (self.simulated and (games := to_root_for(self.simulated.stakes(team_id)))):
            return None
        grid = rooting_grid(games, self.season.odds[-1].titles, lambda when: day(when, False))
        styles = "text wide soft", "team", "name", "", ""
        return grid._replace(
            heads=[head._replace(style=own) for head, own in zip(grid.heads, styles, strict=True)]
        )

    def over_time(self, team_id: str) -> list[charts.Chart]:
        return [one for one in (self._odds_chart(team_id), self._rank_chart(team_id)) if one]

    def _odds_chart(self, team_id: str) -> charts.Chart | None:
        days = [odds for odds in self.season.odds if team_id in odds.outlooks]
        if len(days) < 2:
            return None
        lines = {
            title: [
                (odds.about["as_of"], *odds.chances[team_id][name])
                for odds in days
                if name in odds.titles and name in odds.chances[team_id]
            ]
            for name, title in days[-1].titles.items()
            if name in days[-1].chances[team_id]
        }
        sway = {
            title: max(p for _, p, _ in own) - min(p for _, p, _ in own)
            for title, own in lines.items()
        }
        # A round's line would only shadow those of the playoffs and the title.
        wanted = [
            days[-1].titles[name]
            for name in ("playoffs", "group_winner", "conference_champion", "champion")
            if days[-1].titles.get(name) in lines and "playoffs" in days[-1].titles
        ]
        titles = (
            wanted[-MOST_TRACES:] or sorted(lines, key=lambda title: -sway[title])[:MOST_TRACES]
        )
        titles = [title for title in titles if sway[title] >= 0.01] or titles[:1]
        words = " ".join(
            "{}: from {} to {}.".format(title, *(_share(*lines[title][at][1:]) for at in (0, -1)))
            for title in titles
        )
        traces = [
            charts.Trace(title, [(when.toordinal(), p) for when, p, _ in lines[title]])
            for title in titles
        ]
        across = charts.day_ticks(days[0].about["as_of"], days[-1].about["as_of"])
        return charts.chart("Odds over time", words, traces, across, charts.SHARES)

    @cached_property
    def _ranks(self) -> dict[str, list[tuple[date, int]]]:
        """Returns each team's ranks by day. A rank means little until most teams have played."""
        found, ranked = defaultdict(list), [t for t in self.season.rated.values() if t[self.rank]]
        for ranking in self.season.days:
            teams = [team for team in ranking.teams if team[self.rank]]
            for team in teams if 2 * len(teams) > len(ranked) else ():
                found[team["team_id"]].append((ranking.snapshot["as_of"], team[self.rank]))
        return found

    def _rank_chart(self, team_id: str) -> charts.Chart | None:
        if len(own := self._ranks[team_id]) < 2:
            return None
        ranks, title = (
            [rank for _, rank in own],
            f"{RANKS[self.rank].title} rank{self.standing.overall}",
        )
        words = (
            f"From {ordinal(ranks[0])} on {day(own[0][0], False)} to {ordinal(ranks[-1])}. "
            f"At best {ordinal(min(ranks))}, and at worst {ordinal(max(ranks))}."
        )
        words = f"{ordinal(ranks[0])} throughout." if len(set(ranks)) == 1 else words
        trace = charts.Trace(title, [(when.toordinal(), rank) for when, rank in own])
        across = charts.day_ticks(own[0][0], own[-1][0])
        return charts.chart(
            f"{title} over time", words, [trace], across, charts.rank_ticks(max(ranks))
        )

    def games(self, team_id: str) -> list[Grid]:
        season, played, left = self.season, [], []
        since = self.standing.since if season.days else date.min
        has_likelihoods = any(game["lor"] for game in season.games_of.get(team_id, ()))
        for game in season.games_of.get(team_id, ()):
            other, is_home = opponent_of(game, team_id), game["home_team_id"] == team_id
            site = season.cover.word("Home" if is_home else "Away")[0]
            cells = [
                Cell(day(game["game_date"], bool(season.window_days))),
                season.link(other, game["away_team" if is_home else "home_team"]),
                *[Cell("N" if game["is_neutral"] else site)] * season.has_sites,
                Cell(season.rated.get(other, {}).get(self.rank), of="rank"),
            ]
            if game["status"] in PLAYED:
                likely = Cell(chance(game["lor"]) if game["lor"] else "", of="lor")
                cells += [self._result(game, team_id), *[likely] * has_likelihoods]
                data = {"date": game["game_date"], "other": other}
                data |= {"lead": int(lead_of(game, team_id))} if game["lor"] else {}
                played.append(Line(cells, "old" * (game["game_date"] <= since), data=data))
            elif made := season.forecasts.get(game["game_id"]):
                cell = Cell(chance(made["p_home_win" if is_home else "p_away_win"]))
                left.append(Line([*cells, cell]))
            else:
                status = "" if season.is_ahead(game) else OFF[game["status"]]
                left.append(Line([*cells, Cell(status, style="soft")]))
        where = Head("Site", "soft", means="Home, away or neutral")
        if self.sport == "chess":
            where = Head("Colour", "soft", means="White or black")
        heads = [
            Head("Date", "text soft"),
            Head("Opponent", "team"),
            *[where] * season.has_sites,
            Head("Its rank", "soft"),
        ]
        result = Head("Sets" if self.sport == "volleyball" else "Result", "text", means=UPSET)
        return [
            Grid(
                "Not played" if season.is_over else "Still to play",
                [*heads, Head("Status" if season.is_over else "Chance to win")],
                left,
            ),
            Grid("Results", [*heads, result, *[LIKELIHOOD] * has_likelihoods], played),
        ]

    def _result(self, game: Row, team_id: str) -> Cell:
        word = phrases.letter(self.sport, lead_of(game, team_id))
        sides = SIDES[:: 1 if game["home_team_id"] == team_id else -1]
        score = "-".join(figure(self.sport, game, side) for side in sides)
        text = f"{word} {score}" if has_score(game) or self.sport == "chess" else word
        how = ending(self.sport, game)
        if game["shootout_winner"]:
            how = f"{'won' if game['winner_team_id'] == team_id else 'lost'} on {how or 'pens'}"
        tags = filter(None, (how, "upset" * is_upset(game)))
        return Cell(text, style={"W": "up", "L": "down"}.get(word, ""), after=", ".join(tags))


def _share(probability: float, is_settled: bool) -> str:
    return f"{probability:.0%}" if is_settled else chance(probability)

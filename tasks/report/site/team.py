"""One team's season: its ratings, its odds, its charts and its games."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple

from rams_core.games import PLAYED
from rams_core.grouping import grouped
from rams_core.methods.catalogue import RANKS
from tasks.analysis.archive.schedule import has_score, is_upset, lead_of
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
from tasks.report.words import UNITS, chance, ordinal
from warehouse.queries import Row, stored_settings
from warehouse.rows import Game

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


class Fact(NamedTuple):
    title: str
    value: object
    note: str = ""
    key: str = ""  # what a script fills it with on another day


class TeamPages:
    def __init__(self, season: SeasonSite, simulated: Seasons | None) -> None:
        self.season, self.rank, self.sport = season, season.rank, season.cover.sport
        self.simulated = simulated
        divisions = {team["division"] for team in season.teams.values()}
        self._has_divisions = len(divisions) > 1 and not season.cover.is_combined

    def group(self, team_id: str) -> str:
        """Returns its group, after its division if the league has several."""
        name = (self.season.teams[team_id]["division"] or "") if self._has_divisions else ""
        return ", ".join(filter(None, [phrases.division(name), self.season.group_of(team_id)]))

    def why(self, team_id: str) -> str:
        season = self.season
        return (
            standing.why(season, season.newest, team_id)
            if season.days
            else "The season has no result yet."
        )

    def ratings(self, team_id: str) -> dict[str, list[Fact]]:
        """Returns them by section. One with no value today may have had one on another day."""
        if not (team := self.season.rated.get(team_id)):
            return {}
        shown, unit = (
            standing.figures(self.season.newest, team),
            UNITS.get(self.sport or "", "points"),
        )
        best = stored_settings(self.season.newest.ranking.snapshot).get("reference_teams")
        return {
            section: [
                Fact(
                    title,
                    shown.get(key),
                    note.format(unit=unit, reference=f"top-{best} " if best else ""),
                    key,
                )
                for key, (title, note) in facts.items()
            ]
            for section, facts in RATINGS.items()
        }

    def facts(self, team_id: str) -> list[Fact]:
        season, table = self.season, self.season.standings
        if not (table and (placed := season.placed.get(team_id))):
            return self._in_the_knockout(team_id)
        parts, facts = record_parts(self.sport, [placed]), []
        note = f"{record(placed, parts)} ({'-'.join(parts)})"
        note = note if placed["table_points"] is None else f"{placed['table_points']:g} points"
        if placed["played"] or placed["points_deducted"]:
            place = ordinal(placed["group_rank"]) if placed["group_rank"] else ""
            note += f"; {remarks}." if (remarks := remarks_on(table, placed)) else ""
            facts.append(Fact(table.heading_of(placed) or "Table", place, note))
        if placed["seed"] and (rules := table.setup.format.seeding):
            note = "official" if season.official else "" if season.is_over else "as it stands"
            facts.append(Fact("Playoff seed", rules.line_of(placed["seed"]), note))
        return facts + self._in_the_knockout(team_id)

    def _in_the_knockout(self, team_id: str) -> list[Fact]:
        """Returns how far it has gone, or else where it is on any bubble."""
        if not (playoffs := self.season.playoffs):
            return []
        if not (tie := playoffs.run_of(team_id)):
            lists = (title for title, teams in playoffs.bubble.items() if team_id in teams)
            return [Fact("The field", title, "as it stands") for title in lists]
        if team_id in playoffs.winners:
            return [Fact("How far it went", "Winner")]
        if tie.winner in (None, team_id):
            return [Fact("So far", tie.round, "won" if tie.winner else "still to be decided")]
        return [Fact("How far it went", tie.round, f"beaten by {playoffs.names[tie.winner]}")]

    def opponents(self, team_id: str) -> Grid | None:
        odds = self.season.odds_today
        return opponents_grid(odds, team_id) if odds else None

    def other_ranks(self, team_id: str) -> list[Fact]:
        team = self.season.rated.get(team_id, {})
        return [
            Fact(rank.title, team[key], key=key) for key, rank in RANKS.items() if team.get(key)
        ]

    def chances(self, team_id: str) -> list[tuple[str, Cell]]:
        odds = self.season.odds_today
        chances = odds.chances[team_id] if odds else {}
        if not odds or all(chances[name].is_settled for name in odds.headlines if name in chances):
            return []
        return [
            (goal(odds, name), chance_cell(*chances[name], name in odds.feared))
            for name in odds.headlines
            if name in chances
        ]

    def rooting(self, team_id: str) -> Grid | None:
        if not (self.simulated and (games := to_root_for(self.simulated.stakes(team_id)))):
            return None
        title = goal(self.season.odds[-1], games[0]["outcome"])
        return rooting_grid(games, title, self.sport, partial(day, with_year=False))

    def over_time(self, team_id: str) -> list[charts.Chart]:
        return list(filter(None, [self._odds_chart(team_id), self._rank_chart(team_id)]))

    def _odds_chart(self, team_id: str) -> charts.Chart | None:
        days = [odds for odds in self.season.odds if team_id in odds.outlooks]
        if len(days) < 2:
            return None
        lines = {
            name: {
                odds.as_of: odds.chances[team_id][name]
                for odds in days
                if name in odds.headlines and name in odds.chances[team_id]
            }
            for name in days[-1].headlines
            if name in days[-1].chances[team_id]
        }
        sway = {name: max(line.values())[0] - min(line.values())[0] for name, line in lines.items()}
        # A round's line would only shadow those of the playoffs and the title.
        wanted = [name for name in TRACED if name in lines and "playoffs" in days[-1].headlines]
        names = wanted[-MOST_TRACES:] or sorted(lines, key=lambda name: -sway[name])[:MOST_TRACES]
        names = [name for name in names if sway[name] >= 0.01] or names[:1]
        shown = {goal(days[-1], name): lines[name] for name in names}
        words = " ".join(
            f"{title}: from {_share(*line[min(line)])} to {_share(*line[max(line)])}."
            for title, line in shown.items()
        )
        traces = [
            charts.Trace(title, [(when.toordinal(), p) for when, (p, _) in line.items()])
            for title, line in shown.items()
        ]
        across = charts.day_ticks(days[0].as_of, days[-1].as_of)
        return charts.chart("Odds over time", words, traces, across, charts.SHARES)

    @cached_property
    def _ranks(self) -> dict[str, list[tuple[date, int]]]:
        """Returns each team's ranks by day. A rank means little until most teams have played."""

        def ranked(teams: Iterable[Row]) -> list[Row]:
            return [team for team in teams if team[self.rank]]

        least = len(ranked(self.season.rated.values())) / 2
        return grouped(
            (team["team_id"], (ranking.snapshot["as_of"], team[self.rank]))
            for ranking in self.season.days
            if len(teams := ranked(ranking.teams)) > least
            for team in teams
        )

    def _rank_chart(self, team_id: str) -> charts.Chart | None:
        if len(by_day := self._ranks.get(team_id, [])) < 2:
            return None
        ranks, title = (
            [rank for _, rank in by_day],
            f"{RANKS[self.rank].title} rank{standing.overall(self.season.newest)}",
        )
        words = (
            f"From {ordinal(ranks[0])} on {day(by_day[0][0], False)} to {ordinal(ranks[-1])}. "
            f"At best {ordinal(min(ranks))}, and at worst {ordinal(max(ranks))}."
        )
        words = f"{ordinal(ranks[0])} throughout." if len(set(ranks)) == 1 else words
        trace = charts.Trace(title, [(when.toordinal(), rank) for when, rank in by_day])
        across = charts.day_ticks(by_day[0][0], by_day[-1][0])
        up = dict(reversed([*charts.whole_ticks(1, max(4, *ranks)).items()]))
        return charts.chart(f"{title} over time", words, [trace], across, up)

    def games(self, team_id: str) -> dict[str, Grid]:
        season, played, left = self.season, [], []
        since = standing.rated_since(season, season.newest) if season.days else date.min
        has_likelihoods = any(game["lor"] for game in season.schedule.by_team[team_id])
        for game in season.schedule.by_team[team_id]:
            side, other = sides_of(game, team_id)
            site = "N" if game["is_neutral"] else season.cover.word(side.site.title())[0]
            cells = [
                Cell(day(game["game_date"], bool(season.window_days))),
                season.link(other.team_id, other.team, after=season.round_of(game)),
                *([Cell(site)] if season.has_sites else []),
                Cell(season.rated.get(other.team_id, {}).get(self.rank), of="rank"),
            ]
            if game["status"] in PLAYED:
                likely = Cell(chance(game["lor"]) if game["lor"] else "", of="lor")
                cells += [self._result(game, team_id), *([likely] if has_likelihoods else [])]
                data = {"date": game["game_date"], "other": other.team_id}
                data |= {"lead": int(lead_of(game, team_id))} if game["lor"] else {}
                played.append(Line(cells, "old" if game["game_date"] <= since else "", data=data))
            elif forecast := season.schedule.forecasts.get(game["game_id"]):
                share = forecast["p_home_win"] if side.site == "home" else forecast["p_away_win"]
                left.append(Line([*cells, Cell(chance(share))]))
            else:
                left.append(Line([*cells, Cell(status_of(season, game), style="soft")]))
        where = Head("Site", "soft", means="Home, away or neutral")
        if self.sport == "chess":
            where = Head("Colour", "soft", means="White or black")
        heads = [
            Head("Date", "text soft"),
            Head("Opponent", "team"),
            *([where] if season.has_sites else []),
            Head("Its rank", "soft"),
        ]
        result = Head("Sets" if self.sport == "volleyball" else "Result", "text", means=UPSET)
        return {
            "played": Grid(
                "Results", [*heads, result, *([LIKELIHOOD] if has_likelihoods else [])], played
            ),
            "left": Grid(
                "Not played" if season.is_over else "Still to play",
                [*heads, Head("Status" if season.is_over else "Chance to win")],
                left,
            ),
        }

    def _result(self, game: Game, team_id: str) -> Cell:
        word = phrases.letter(self.sport, lead_of(game, team_id))
        score = "-".join(figures(self.sport, game, team_id))
        text = f"{word} {score}" if has_score(game) or self.sport == "chess" else word
        tags = filter(None, (ending(self.sport, game, team_id), "upset" if is_upset(game) else ""))
        return Cell(text, style={"W": "up", "L": "down"}.get(word, ""), after=", ".join(tags))


def _share(probability: float, is_settled: bool) -> str:
    return f"{probability:.0%}" if is_settled else chance(probability)

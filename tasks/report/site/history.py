"""A league's all-time lists, and each team's seasons."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from operator import itemgetter

from duckdb import DuckDBPyConnection

from rams_core.methods.catalogue import RANKS
from tasks.analysis.archive.all_time import (
    all_time,
    rank_in_words,
    unit_of,
)
from tasks.analysis.archive.roster import roster_of
from tasks.analysis.question import Question
from tasks.analysis.teams import winner_and_loser
from tasks.analysis.won_lost import record, record_parts
from tasks.report import history_charts
from tasks.report.charts import Chart
from tasks.report.site import phrases
from tasks.report.site.cover import Cover
from tasks.report.site.games import score_word
from tasks.report.site.season import name_of, source_of, unless_refused
from tasks.report.views.blocks import Cell, Column, Grid, Head, Line, figure_column, grid_of
from warehouse.history import by_season
from warehouse.queries import Row
from warehouse.rows import Result, SeasonMark
from warehouse.site import final_ratings

DOMINANCE = figure_column(
    Head(
        "Dominance",
        "",
        "dominance",
        "How far it stood above that season's average, in standard deviations",
    ),
    "dominance",
    "+z.2f",
)


class History:
    def __init__(self, db: DuckDBPyConnection, cover: Cover, marks: Sequence[SeasonMark]) -> None:
        self.cover, self.roster = cover, roster_of(db, cover.name)
        self.names = {mark["season"]: name_of(cover, mark) for mark in marks}
        asked = source_of(db, cover), Question(), None
        best, upsets = (
            unless_refused(all_time, *asked, of_upsets, cover.ranking)
            for of_upsets in (False, True)
        )
        summaries = by_season(db, "season_summaries", cover.name)
        conferences = by_season(db, "conference_seasons", cover.name)
        self.charts = [
            history_charts.leaders_chart(summaries, self.roster.names_now),
            history_charts.factor_chart(summaries),
            history_charts.conferences_chart(conferences, summaries),
        ]
        self.best = (
            [row for row in best.rows if row["all_time_rank"] and row["dominance"]] if best else []
        )
        self.notices = best.notices if best and self.best else []
        self.upsets: list[Result] = upsets.entries if upsets else []
        self.window_days = best.window_days if best else None
        self.when = "Through" if self.window_days else "Season"
        self.rows = final_ratings(db, cover.name, cover.ranking)
        parts = record_parts(cover.sport, self.rows)
        self.record = Column[Row](
            Head("-".join(parts), "record", "record"), partial(record, parts=parts)
        )
        self.wide_record = self.record._replace(head=self.record.head._replace(style="record wide"))
        self.teams: dict[str, list[Row]] = defaultdict(list)  # by franchise, the last season first
        for row in self.rows:
            self.teams[self.roster.franchise(row["team_id"])].append(row)

    def of_team(self, team_id: str) -> Grid:
        seasons = self.teams.get(self.roster.franchise(team_id), [])
        whole = [row for row in seasons if row["dominance"] is not None and row["is_finished"]]
        best = max(whole, key=lambda row: row["dominance"]) if whole[1:] else None

        def season(row: Row) -> Cell:
            is_champion = row["team_id"] in self.roster.champions[row["season"]]
            honours = filter(
                None, ["best" if row is best else "", "champion" if is_champion else ""]
            )
            return self._team(row)._replace(text=self._name(row), after=", ".join(honours))

        is_renamed = len({row["team"] for row in seasons}) > 1
        rank = Head("Rank", "", "rank", f"By {RANKS[self.cover.ranking].title}")
        columns: list[Column[Row]] = [
            Column(Head(self.when, "team", "season"), season),
            *([Column(Head("As", "text wide soft"), itemgetter("team"))] if is_renamed else []),
            self.record,
            Column(rank, lambda row: rank_in_words(row["rank"], row["component"])),
            DOMINANCE,
        ]
        grid = grid_of("Seasons", seasons, columns)
        lines = zip(grid.lines, seasons, strict=True)
        return grid._replace(
            lines=[Line(line.cells, "best" if row is best else "") for line, row in lines]
        )

    def chart_of(self, team_id: str) -> Chart | None:
        seasons = self.teams[self.roster.franchise(team_id)]
        return history_charts.team_chart(seasons, self.roster.titles_of(team_id))

    def best_grid(self) -> Grid:
        columns: list[Column[Row]] = [
            Column(Head("Rank", "rank"), itemgetter("all_time_rank")),
            Column(Head(self.cover.word("Team"), "team"), self._team),
            Column(Head(self.when, "name"), self._name),
            self.wide_record,
            DOMINANCE._replace(head=DOMINANCE.head._replace(key="")),
        ]
        return grid_of(f"The best {unit_of(self.window_days)}", self.best, columns)

    def upset_grid(self) -> Grid:
        lines = []
        for game in self.upsets:
            sides = winner_and_loser(game)
            teams = (
                Cell(side.team, self.cover.team_page(game["season"], side.team_id))
                for side in sides
            )
            score = "-".join(str(side.score) for side in sides)
            odds = f"1 in {1 / max(game['p_winner'], 1e-6):,.{int(game['p_winner'] > 0.1)}f}"
            lines.append(
                Line([*teams, Cell(score), Cell(phrases.day(game["game_date"])), Cell(odds)])
            )
        heads = [
            Head("Winner", "team"),
            Head("Loser", "name"),
            Head(score_word(self.cover.sport)),
            Head("Date", "wide soft"),
            Head("Chance"),
        ]
        return Grid("The greatest upsets", heads, lines)

    def season_grid(self) -> Grid:
        champions = self.roster.champions
        first = {
            row["season"]: row for row in self.rows[::-1] if row["rank"] == row["component"] == 1
        }
        columns: list[Column[int]] = [
            Column(
                Head("Season", "team"), lambda n: Cell(self.names[n], self.cover.season_page(n))
            ),
            Column(Head("Champion", "name"), lambda n: ", ".join(champions[n].values())),
            Column(
                Head("Ranked first", "name"), lambda n: self._team(first[n]) if n in first else ""
            ),
            Column(
                self.wide_record.head, lambda n: self.record.cell(first[n]) if n in first else ""
            ),
        ]
        if not any(champions.values()):
            del columns[1]
        return grid_of("Every season", reversed(self.names), columns)

    def _name(self, row: Row) -> str:
        if self.window_days:
            return phrases.day(row["as_of"])
        return self.names[row["season"]] + (", incomplete" if row["missing_games"] else "")

    def _team(self, row: Row) -> Cell:
        return Cell(row["team"], self.cover.team_page(row["season"], row["team_id"]))

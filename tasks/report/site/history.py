"""A league's all-time lists, and each team's seasons."""

from collections.abc import Sequence
from operator import itemgetter

from duckdb import DuckDBPyConnection

from rams_core.grouping import grouped
from rams_core.methods.catalogue import RANKS
from tasks.analysis.archive.all_time import (
    rank_in_words,
    unit_of,
)
from tasks.analysis.archive.roster import roster_of
from tasks.report.site import phrases
from tasks.report.site.cover import Cover
from tasks.report.site.season import name_of
from tasks.report.views.blocks import Cell, Column, Grid, Head, Line, grid_of, without_blank_columns
from tasks.report.views.history import DOMINANCE
from tasks.report.views.ranking import record_column
from warehouse.history import rated_with
from warehouse.queries import Row
from warehouse.rows import SeasonMark
from warehouse.site import final_ratings


class History:
    def __init__(self, db: DuckDBPyConnection, cover: Cover, marks: Sequence[SeasonMark]) -> None:
        self.cover, self.roster = cover, roster_of(db, cover.name)
        self.names = {mark["season"]: name_of(cover, mark) for mark in marks}
        self.window_days = rated_with(db, cover.name).get("window_days")
        self.when = "Through" if self.window_days else "Season"
        self.rows = final_ratings(db, cover.name, cover.ranking)
        self.record = record_column(cover.sport, self.rows)
        # By franchise, the last season first.
        self.teams = grouped((self.roster.franchise(row["team_id"]), row) for row in self.rows)

    def of_team(self, team_id: str) -> Grid:
        seasons = self.teams.get(self.roster.franchise(team_id), [])
        whole = [row for row in seasons if row["dominance"] is not None and row["is_finished"]]
        best = max(whole, key=lambda row: row["dominance"]) if whole[1:] else None

        def season(row: Row) -> Cell:
            honours = {
                "best": row is best,
                "champion": row["team_id"] in self.roster.champions[row["season"]],
            }
            return self._team(row)._replace(
                text=self._name(row), after=", ".join(filter(honours.get, honours))
            )

        is_renamed = len({row["team"] for row in seasons}) > 1
        columns: list[Column[Row]] = [
            Column(Head(self.when, "team", "season"), season),
            *([Column(Head("As", "text wide soft"), itemgetter("team"))] if is_renamed else []),
            self.record,
            Column(
                Head("Rank", "", "rank", f"By {RANKS[self.cover.ranking].title}"),
                lambda row: rank_in_words(row["rank"], row["component"]),
            ),
            DOMINANCE,
        ]
        return grid_of(
            "Seasons",
            seasons,
            columns,
            line_of=lambda row: Line(style="best" if row is best else ""),
        )

    def best_grid(self, seasons: Sequence[Row]) -> Grid:
        columns: list[Column[Row]] = [
            Column(Head("Rank", "rank"), itemgetter("all_time_rank")),
            Column(Head(self.cover.word("Team"), "team"), self._team),
            Column(Head(self.when, "name"), self._name),
            self.record.headed(style="record wide"),
            DOMINANCE.headed(key=""),
        ]
        return grid_of(f"The best {unit_of(self.window_days)}", seasons, columns)

    def season_grid(self) -> Grid:
        first = {
            row["season"]: row for row in self.rows[::-1] if row["rank"] == row["component"] == 1
        }
        columns: list[Column[int]] = [
            Column(
                Head("Season", "team"), lambda n: Cell(self.names[n], self.cover.season_page(n))
            ),
            Column(
                Head("Champion", "name"), lambda n: ", ".join(self.roster.champions[n].values())
            ),
            Column(
                Head("Ranked first", "name"), lambda n: self._team(first[n]) if n in first else ""
            ),
            Column(
                self.record.head._replace(style="record wide"),
                lambda n: self.record.cell(first[n]) if n in first else "",
            ),
        ]
        return without_blank_columns(grid_of("Every season", reversed(self.names), columns))

    def _name(self, row: Row) -> str:
        if self.window_days:
            return phrases.day(row["as_of"])
        return self.names[row["season"]] + (", incomplete" if row["missing_games"] else "")

    def _team(self, row: Row) -> Cell:
        return Cell(row["team"], self.cover.team_page(row["season"], row["team_id"]))

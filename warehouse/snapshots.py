"""Writing snapshots. No stored number is ever changed, though a method may be filled in later."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from rams_core.games import PLAYED
from rams_core.methods.catalogue import METHODS, PLUGINS, RANKS
from warehouse.appending import append
from warehouse.queries import Snapshot, first_column, records
from warehouse.schema import NOW, method_tables

if TYPE_CHECKING:
    import pandas as pd


BUBBLE_METHOD = "case"  # it alone reads the league's rules, which no fingerprint covers


@dataclass(frozen=True)
class StoredSnapshot:
    season: int
    as_of: date
    version: int


@dataclass(frozen=True)
class Held:
    """What a stored snapshot was made from."""

    snapshot_id: int
    fingerprint: str
    methods: dict[str, int]  # the last version of each that is known to give its numbers
    bubble: int | None = None  # the last that is known to give those of BUBBLE_METHOD
    wanted: Collection[str] = tuple(METHODS)

    @property
    def missing(self) -> list[str]:
        return [name for name in self.wanted if name not in self.methods]

    @property
    def outdated(self) -> list[str]:
        return [
            name
            for name in self.wanted
            if self.methods.get(name) not in (None, METHODS[name].version)
        ]

    def given(self, wanted: Collection[str], bubble: int | None) -> Held:
        """Returns it as judged by the methods and the bubble that its league now has."""
        is_moved = bubble != self.bubble and BUBBLE_METHOD in self.methods
        outdated = {BUBBLE_METHOD: 0} if is_moved else {}
        return replace(self, methods=self.methods | outdated, wanted=wanted)


_WITH_METHODS = f"""snapshots JOIN (
    SELECT snapshot_id, map(list(method), list(method_version)) AS methods,
        max(bubble) FILTER (method = '{BUBBLE_METHOD}') AS bubble
    FROM (
        SELECT snapshot_id, method, arg_max(method_version, rowid) AS method_version,
            arg_max_null(bubble, rowid) AS bubble
        FROM snapshot_methods GROUP BY ALL
    ) GROUP BY ALL
) USING (snapshot_id)"""


def methods_of(db: DuckDBPyConnection, snapshot: Snapshot) -> set[str]:
    query = "SELECT method FROM snapshot_methods WHERE snapshot_id = ?"
    return set(first_column(db, query, snapshot["snapshot_id"]))


def plugin_names(db: DuckDBPyConnection) -> set[str]:
    """Returns those of every plug-in that the archive has met."""
    return set(first_column(db, "SELECT method FROM plugins"))


def held_snapshots(db: DuckDBPyConnection, league: str) -> dict[tuple[int, date], Held]:
    """Returns, by season and day, the newest version."""
    query = f"""SELECT (season, as_of), snapshot_id, fingerprint, methods, bubble
        FROM {_WITH_METHODS} WHERE league = ?
        QUALIFY version = max(version) OVER (PARTITION BY season, as_of)"""
    return {day: Held(*held) for day, *held in db.execute(query, [league]).fetchall()}


def late_days(db: DuckDBPyConnection, league: str) -> set[tuple[int, date]]:
    """Returns the seasons and days whose first result came after that season was first rated."""
    query = f"""SELECT season, game_date FROM game_revisions
        JOIN (SELECT league, season, min(load_id) AS first_rated FROM snapshots GROUP BY ALL)
            USING (league, season)
        WHERE league = ? AND status IN {PLAYED} AND NOT is_withdrawn
        GROUP BY ALL HAVING min(load_id) > min(first_rated)"""
    return set(db.execute(query, [league]).fetchall())


def add_snapshots(
    db: DuckDBPyConnection,
    league: str,
    snapshots: pd.DataFrame,
    ratings: pd.DataFrame,
    methods: Collection[str],
) -> list[StoredSnapshot]:
    """Store each snapshot as its day's next version, and return them.

    Both frames have `season` and `as_of`, and `ratings` has the `bubble` that it was made with.
    """
    db.register("fits", snapshots[snapshots.columns.intersection(db.table("snapshots").columns)])
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE numbered AS
        SELECT
            (SELECT coalesce(max(snapshot_id), 0) FROM snapshots)
                + row_number() OVER (ORDER BY season, as_of) AS snapshot_id,
            $league AS league,
            fits.* REPLACE (as_of::DATE AS as_of, division_priors::JSON AS division_priors),
            coalesce(last_version, 0) + 1 AS version,
            {NOW} AS created_at,
            (SELECT max(load_id) FROM loads WHERE league = $league) AS load_id
        FROM fits LEFT JOIN (
            SELECT season, as_of, max(version) AS last_version FROM snapshots
            WHERE league = $league GROUP BY ALL
        ) USING (season, as_of)
        ORDER BY snapshot_id""",
        {"league": league},
    )
    db.execute("INSERT INTO snapshots BY NAME FROM numbered")
    db.register("rated", ratings)
    ratings = db.sql(
        """SELECT snapshot_id, rated.* FROM rated JOIN numbered USING (season, as_of)
        ORDER BY snapshot_id, rams_rank, team_id"""
    ).df()
    append(db, "team_ratings", ratings[db.table("team_ratings").columns])
    add_methods(db, ratings, methods, ())
    return [
        StoredSnapshot(**row) for row in records(db, "SELECT season, as_of, version FROM numbered")
    ]


def add_methods(
    db: DuckDBPyConnection, ratings: pd.DataFrame, new: Collection[str], confirmed: Collection[str]
) -> None:
    """Give the snapshots in `ratings` the `new` methods, and note that `confirmed` ones agree."""
    for name, (table, columns) in method_tables(db).items():
        if name in new:
            append(db, table, ratings[["snapshot_id", "team_id", *columns]])
    for name in filter(PLUGINS.__contains__, new):
        rated = {"method": name, "rating": ratings[name], "rank": ratings[f"{name}_rank"]}
        append(db, "plugin_ratings", ratings[["snapshot_id", "team_id"]], **rated)
    names = [*new, *confirmed]
    db.register("given", ratings[["snapshot_id", "bubble"]].drop_duplicates())
    db.execute(
        """INSERT INTO snapshot_methods
        SELECT snapshot_id, unnest($1::VARCHAR[]), unnest($2::INTEGER[]), bubble FROM given""",
        [names, [METHODS[name].version for name in names]],
    )


def fill_in(
    db: DuckDBPyConnection, snapshots: pd.DataFrame, ratings: pd.DataFrame, new: Collection[str]
) -> None:
    """Fills the cells of `new` methods in the two tables that the first methods share.

    Both frames have `snapshot_id`.
    """
    for table, rows, key in (
        ("snapshots", snapshots, ["snapshot_id"]),
        ("team_ratings", ratings, ["snapshot_id", "team_id"]),
    ):
        if names := sorted(cells_of(new).intersection(db.table(table).columns)):
            db.register("filled", rows[[*key, *names]])
            values = ", ".join(f"{name} = filled.{name}" for name in names)
            values = values.replace(".division_priors", ".division_priors::JSON")
            is_same = " AND ".join(f"{table}.{name} = filled.{name}" for name in key)
            db.execute(f"UPDATE {table} SET {values} FROM filled WHERE {is_same}")


def cells_of(methods: Collection[str]) -> set[str]:
    """Returns the columns that some methods give to a snapshot and to its teams."""
    columns = {column.name for name in methods for column in METHODS[name].columns}
    shares = {f"{rank.removesuffix('_rank')}_backwards_share" for rank in columns & RANKS.keys()}
    return {*columns, *shares, *(fact for name in methods for fact in METHODS[name].facts)}


def snapshots_with_methods(
    db: DuckDBPyConnection, ids: Sequence[int] | None = None
) -> list[tuple[Snapshot, Held]]:
    query = f"""FROM {_WITH_METHODS} WHERE $1::INTEGER[] IS NULL OR list_contains($1, snapshot_id)
        ORDER BY league, season, load_id, settings, snapshot_id"""
    return [
        (row, Held(row["snapshot_id"], row["fingerprint"], row.pop("methods"), row.pop("bubble")))
        for row in records(db, query, ids)
    ]


def stored_rows(db: DuckDBPyConnection, ids: Sequence[int]) -> dict[Hashable, pd.DataFrame]:
    """Returns, by snapshot, its teams' rows."""
    query = """FROM ranking_versions
        WHERE snapshot_id BETWEEN $1 AND $2 AND snapshot_id IN (SELECT unnest($3))"""
    return dict(
        iter(db.execute(query, [min(ids), max(ids), list(ids)]).df().groupby("snapshot_id"))
    )


def seasons_corrected_since(db: DuckDBPyConnection, snapshot: Snapshot) -> list[int]:
    """Returns the league's other seasons that have had a new version since that one was made."""
    query = """SELECT DISTINCT season FROM snapshots
        WHERE league = ? AND season != ? AND snapshot_id > ? AND version > 1 ORDER BY season"""
    return first_column(db, query, snapshot["league"], snapshot["season"], snapshot["snapshot_id"])

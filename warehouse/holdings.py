"""What the archive holds of each league and season, by which any change to it is known.

Rows are only ever added, so a count moves with every change. The time of the newest row tells
apart two archives that have grown alike since a restore.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

_HOLDINGS = """SELECT league, season, kind, count(*), max(created_at) FROM (
    SELECT league, season, 'games' AS kind, loaded_at AS created_at
        FROM game_revisions JOIN loads USING (league, load_id)
    UNION ALL SELECT league, season, 'readings', NULL FROM reading_revisions
    UNION ALL SELECT league, season, 'draws', created_at FROM listed_draws
    UNION ALL SELECT league, season, 'ratings', created_at
        FROM snapshots JOIN (SELECT DISTINCT snapshot_id, method FROM snapshot_methods)
        USING (snapshot_id)
    UNION ALL SELECT league, season, 'tables', created_at FROM standing_sets
    UNION ALL SELECT league, season, 'replays', created_at FROM replay_sets
    UNION ALL SELECT league, season, 'odds', created_at FROM odds_sets
    UNION ALL SELECT league, NULL, 'forecasts', created_at FROM forecast_sets
    UNION ALL SELECT league, NULL, 'moves', NULL FROM game_moves
    UNION ALL SELECT league, NULL, 'retirement', created_at FROM retired_leagues
) WHERE league = coalesce(?, league) GROUP BY ALL ORDER BY ALL"""


class Holding(NamedTuple):
    league: str
    season: int | None  # None for what is stored of the league as a whole
    kind: str  # as the query names it
    rows: int
    newest: datetime | None


def holdings(db: DuckDBPyConnection, league: str | None = None) -> list[Holding]:
    """Returns how much of each kind is stored of one league's seasons, or of every league's."""
    return [Holding(*row) for row in db.execute(_HOLDINGS, [league]).fetchall()]


def of_season(held: Iterable[Holding], season: int) -> list[Holding]:
    return [holding for holding in held if holding.season == season]


def of_the_feed(held: Iterable[Holding]) -> list[Holding]:
    """Returns those that loading stores, and that another league may draw on."""
    return [holding for holding in held if holding.kind in ("games", "readings")]

"""A league's seasons and games, across all of them."""

from duckdb import DuckDBPyConnection

from warehouse.queries import Row, records, stored_settings
from warehouse.rows import Result


def team_seasons(db: DuckDBPyConnection, league: str) -> list[Row]:
    """Returns the league's rows of that view, the most dominant first."""
    query = "FROM team_seasons WHERE league = ? ORDER BY dominance DESC NULLS LAST, season, team_id"
    return records(db, query, league)


def rated_with(db: DuckDBPyConnection, league: str) -> Row:
    """Returns the settings of its newest snapshot."""
    query = "SELECT settings FROM snapshots WHERE league = ? ORDER BY snapshot_id DESC LIMIT 1"
    return next(map(stored_settings, records(db, query, league)), {})


def upsets(db: DuckDBPyConnection, league: str, team_id: str | None, top: int) -> list[Result]:
    """Returns one team's, or else those of games that have a ranked team."""
    query = """WITH ranked AS (
            SELECT season, team_id FROM ranking_versions WHERE snapshot_id IN (
                SELECT arg_max(snapshot_id, as_of) FROM newest_snapshots WHERE league = $1
                GROUP BY season
            ) AND coalesce(team_id = $2, rams_rank IS NOT NULL)
        )
        FROM upsets WHERE league = $1 AND (
            (season, home_team_id) IN (FROM ranked) OR (season, away_team_id) IN (FROM ranked)
        ) ORDER BY p_winner, game_date, game_id LIMIT $3"""
    return records(db, query, league, team_id, top)

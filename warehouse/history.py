"""A league's seasons and games, across all of them."""

from duckdb import DuckDBPyConnection

from warehouse.queries import Row, records


def team_seasons(db: DuckDBPyConnection, league: str) -> list[Row]:
    """The best first."""
    query = """SELECT *, CASE WHEN is_finished THEN rank() OVER (
            PARTITION BY is_finished ORDER BY dominance DESC NULLS LAST
        ) END AS all_time_rank
        FROM team_seasons WHERE league = ? ORDER BY all_time_rank, season, team_id"""
    return records(db, query, league)


def upsets(db: DuckDBPyConnection, league: str, team_id: str | None, top: int) -> list[Row]:
    query = """FROM upsets WHERE league = $1 AND coalesce($2 IN (home_team_id, away_team_id), true)
        ORDER BY p_winner, game_date, game_id LIMIT $3"""
    return records(db, query, league, team_id, top)

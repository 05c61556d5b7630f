"""What the web report reads."""

from duckdb import DuckDBPyConnection

from warehouse.games import PLAYED
from warehouse.queries import Row, Snapshot, records


def season_marks(db: DuckDBPyConnection) -> list[Row]:
    """Per league and season, marks that change whenever anything on its pages changes."""
    return records(
        db,
        """SELECT league, season, max(created_at) AS rated_at, max(last_load) AS load_id,
            count(*) AS methods
        FROM snapshots JOIN snapshot_methods USING (snapshot_id) JOIN (
            SELECT league, season, max(load_id) AS last_load FROM game_revisions GROUP BY ALL
        ) USING (league, season)
        SEMI JOIN newest_snapshots USING (league, season)
        ANTI JOIN retired_leagues USING (league)
        GROUP BY ALL ORDER BY league, season""",
    )


def season_snapshots(db: DuckDBPyConnection, league: str, season: int) -> list[Snapshot]:
    """Every version of each day that is still a game day."""
    query = """FROM snapshots SEMI JOIN newest_snapshots USING (league, season, as_of)
        WHERE league = ? AND season = ? ORDER BY as_of, version"""
    return records(db, query, league, season)


def season_teams(db: DuckDBPyConnection, league: str, season: int) -> list[Row]:
    query = """SELECT r.*, c.previous_as_of, c.* LIKE '%_change'
        FROM ranking_versions AS r
        JOIN rank_changes AS c USING (snapshot_id, league, season, team_id)
        WHERE league = ? AND season = ? ORDER BY snapshot_id, rams_rank, team_id"""
    return records(db, query, league, season)


def season_games(db: DuckDBPyConnection, league: str, season: int) -> list[Row]:
    query = f"""SELECT g.*, lor FROM games AS g
        LEFT JOIN game_likelihoods USING (league, season, game_id)
        WHERE league = ? AND season = ? AND status IN {PLAYED}
        ORDER BY g.game_date, game_id"""
    return records(db, query, league, season)


def feeds_used(db: DuckDBPyConnection, league: str) -> list[str | None]:
    query = "SELECT feed FROM loads WHERE league = ? GROUP BY feed ORDER BY min(load_id)"
    return [row["feed"] for row in records(db, query, league)]

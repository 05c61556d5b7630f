"""A league's seasons and games, across all of them."""

from duckdb import DuckDBPyConnection

from rams_core.methods.catalogue import COLUMNS
from warehouse.queries import Row, records, stored_settings
from warehouse.rows import Result


def team_seasons(db: DuckDBPyConnection, league: str, rating: str = "strength") -> list[Row]:
    """Returns the league's rows of that view, the most dominant first.

    `rating` is from the catalogue. Any other than strength gives a dominance of its own.
    """
    query = "FROM team_seasons WHERE league = $1"
    if rating != "strength":
        is_ratio = rating in COLUMNS and COLUMNS[rating].kind == "ratio"
        value = f'ln(r."{rating}")' if is_ratio else f'r."{rating}"'
        query = f"""SELECT t.* EXCLUDE (dominance), r."{rating}",
                ({value} - avg({value}) OVER own) / nullif(stddev_pop({value}) OVER own, 0)
                    AS dominance
            FROM ({query}) AS t
            JOIN (FROM rankings WHERE league = $1) AS r USING (season, as_of, team_id)
            WINDOW own AS (PARTITION BY season, t.component)"""
    return records(
        db, f"FROM ({query}) ORDER BY dominance DESC NULLS LAST, season, team_id", league
    )


def by_season(db: DuckDBPyConnection, view: str, league: str) -> list[Row]:
    return records(db, f"FROM {view} WHERE league = ? ORDER BY ALL", league)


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

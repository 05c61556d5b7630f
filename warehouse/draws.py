"""What a source lists of a season besides its games. Like them, it is only ever appended."""

from duckdb import DuckDBPyConnection

from warehouse.appending import append_set


def listed_draws(db: DuckDBPyConnection, league: str) -> dict[int, str]:
    """Returns each season's newest, as JSON."""
    query = "SELECT season, arg_max(draw, draw_id) FROM listed_draws WHERE league = ? GROUP BY ALL"
    return dict(db.execute(query, [league]).fetchall())


def add_draw(db: DuckDBPyConnection, league: str, season: int, draw: str) -> None:
    append_set(db, "listed_draws", {}, league=league, season=season, draw=draw)

"""What a source lists of a season besides its games. Like them, it is only ever appended."""

from datetime import date

from duckdb import DuckDBPyConnection

from warehouse.appending import append_set


def listed_draws(db: DuckDBPyConnection, league: str) -> dict[int, str]:
    """Returns each season's newest, as JSON."""
    query = "SELECT season, arg_max(draw, draw_id) FROM listed_draws WHERE league = ? GROUP BY ALL"
    return dict(db.execute(query, [league]).fetchall())


def rows_between_places(db: DuckDBPyConnection, league: str, since: date | None) -> int:
    """Returns how many rows of the newest draw, from a day on, still name a place for a team."""
    query = """SELECT count(*) FROM (
            SELECT season, unnest(json_extract(draw, '$.slots[*]')) AS slot FROM (
                FROM listed_draws WHERE league = $1 ORDER BY season DESC, draw_id DESC LIMIT 1
            )
        ) AS listed
        ANTI JOIN games ON games.league = $1 AND games.season = listed.season
            AND match_number = (slot ->> 'number')
        WHERE (slot ->> 'second') NOTNULL AND coalesce((slot ->> 'day')::DATE >= $2::DATE, true)"""
    return int(db.execute(query, [league, since]).fetchall()[0][0])


def add_draw(db: DuckDBPyConnection, league: str, season: int, draw: str) -> None:
    append_set(db, "listed_draws", {}, league=league, season=season, draw=draw)

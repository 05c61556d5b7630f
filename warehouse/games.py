"""Games, their revisions, and the corrections that have applied to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from config.clock import utc_now
from rams_core.games import BONUSES, PLAYED, SIDES
from rams_core.progress import ABANDONED_AFTER, FINISHED_AFTER
from warehouse.appending import append_row
from warehouse.queries import Row, first_column, first_value, records, stored_settings
from warehouse.schema import NOW

if TYPE_CHECKING:  # a night with no change never waits for it
    import pandas as pd

GAME_COLUMNS = (
    "season",
    "week",
    "game_id",
    "game_date",
    "home_team_id",
    "home_team",
    "away_team_id",
    "away_team",
    "home_score",
    "away_score",
    "is_neutral",
    "is_postseason",
    "status",
    "home_division",
    "home_conference",
    "away_division",
    "away_conference",
    "decided_in",
    "home_group_name",
    "away_group_name",
    "home_is_eligible",
    "away_is_eligible",
    "is_unscored",
    "is_non_conference",
    "shootout_winner",
    "round",
    "tournament",
    "match_number",
    *BONUSES,
)
COMBINED = "combined"  # the feed of a league whose games are those of others

_COLUMNS = ", ".join(GAME_COLUMNS)
_RECORDED = f"{_COLUMNS}, feed_score"


@dataclass(frozen=True)
class GameChanges:
    """What one load did to one season."""

    season: int
    added: int
    played: int  # stored unplayed, and now has a result
    changed: int
    withdrawn: int


def is_level_shootout(games: pd.DataFrame) -> pd.Series:
    """Returns which games have a winner that their scores do not show."""
    is_level = (games["home_score"] == games["away_score"]).isin([True])
    return is_level & (games["decided_in"] == "shootout")


def with_whole_scores(games: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with their scores as integers, unless some have decimals."""
    scores = {f"{side}_score": games[f"{side}_score"].astype("Float64") for side in SIDES}
    has_decimals = any((side.to_numpy(float, na_value=0) % 1).any() for side in scores.values())
    return games.assign(
        **{name: side if has_decimals else side.astype("Int64") for name, side in scores.items()}
    )


def stored_seasons(db: DuckDBPyConnection, league: str) -> list[int]:
    query = """SELECT DISTINCT season FROM game_revisions WHERE league = ?
        GROUP BY season, game_id HAVING NOT arg_max(is_withdrawn, revision) ORDER BY season"""
    return first_column(db, query, league)


def season_spans(db: DuckDBPyConnection, league: str) -> list[tuple[int, date, date, date]]:
    """Returns each season that has a result, with the first, middle and last day of its results."""
    query = """SELECT season, min(game_date), quantile_disc(game_date, 0.5), max(game_date)
        FROM game_days WHERE league = ? GROUP BY season ORDER BY season"""
    return db.execute(query, [league]).fetchall()


def finished_seasons(db: DuckDBPyConnection, league: str, today: date) -> list[int]:
    """Returns how many of the league's seasons have been idle for each span that ends one."""
    query = "SELECT season FROM games WHERE league = ? GROUP BY season HAVING max(game_date) < ?"
    spans = FINISHED_AFTER, ABANDONED_AFTER
    return [len(db.execute(query, [league, today - span]).fetchall()) for span in spans]


def last_feed(db: DuckDBPyConnection, league: str) -> str | None:
    """Returns the feed that the league's last changed file was read as."""
    return first_value(db, "SELECT arg_max(feed, load_id) FROM loads WHERE league = ?", league)


def stored_games(
    db: DuckDBPyConnection, league: str, seasons: Sequence[int], before_load: int | None = None
) -> pd.DataFrame:
    query = f"""SELECT {_RECORDED} FROM (
            FROM game_revisions WHERE league = $1 AND season IN (SELECT unnest($2))
                AND coalesce(load_id < $3, true)
            QUALIFY revision = max(revision) OVER (PARTITION BY season, game_id)
        ) WHERE NOT is_withdrawn ORDER BY season, game_date, game_id"""
    return with_whole_scores(db.execute(query, [league, list(seasons), before_load]).df())


def team_spans(db: DuckDBPyConnection, league: str) -> pd.DataFrame:
    query = """SELECT arg_max(team, season) AS team, min(season) AS first_season,
        max(season) AS last_season FROM teams WHERE league = ? GROUP BY team_id"""
    return db.execute(query, [league]).df()


def team_names_before(db: DuckDBPyConnection, league: str, season: int) -> dict[str, str]:
    """Returns the last name of each team of the earlier seasons, by its id."""
    query = """SELECT team_id, arg_max(team, season) FROM teams WHERE league = ? AND season < ?
        GROUP BY team_id"""
    return dict(db.execute(query, [league, season]).fetchall())


def lost_names(db: DuckDBPyConnection, league: str) -> list[Row]:
    """Returns each season, id and name that no game has now, with the last load that gave it."""
    sides = """SELECT season, load_id, unnest([home_team_id, away_team_id]) AS team_id,
        unnest([home_team, away_team]) AS team FROM {} WHERE league = $1""".format
    query = f"""SELECT season, team_id, team, max(load_id) AS load_id
        FROM ({sides("game_revisions")} AND NOT is_withdrawn)
        ANTI JOIN ({sides("games")}) USING (season, team_id, team) GROUP BY ALL ORDER BY ALL"""
    return records(db, query, league)


def loaded_files(db: DuckDBPyConnection) -> set[str]:
    """Returns the raw files that changed a game."""
    return set(first_column(db, "SELECT unnest(raw_sha256s) FROM loads"))


def superseded_files(db: DuckDBPyConnection) -> list[list[str]]:
    """Returns each league's raw files, oldest first, that no season was last loaded from."""
    query = """WITH files AS (SELECT league, load_id, unnest(raw_sha256s) AS name FROM loads)
        SELECT list(name ORDER BY first_load, name) FROM (
            SELECT name, min(league) AS league, min(load_id) AS first_load FROM files GROUP BY name
            HAVING NOT bool_or(
                load_id IN (SELECT max(load_id) FROM game_revisions GROUP BY league, season)
            )
        ) GROUP BY league"""
    return first_column(db, query)


def games_by_kind_of_feed(
    db: DuckDBPyConnection, league: str, seasons: Sequence[int], feeds: Sequence[str]
) -> tuple[set[bool], dict[tuple[int, str], bool]]:
    """Returns whether each load of those seasons is from one of `feeds`, and whether each result
    is."""
    query = f"""SELECT season, game_id, coalesce(list_contains($3, feed), false),
            status IN {PLAYED} AND NOT is_withdrawn
        FROM game_revisions JOIN loads USING (league, load_id)
        WHERE league = $1 AND season IN (SELECT unnest($2)) ORDER BY revision DESC"""
    rows = db.execute(query, [league, list(seasons), list(feeds)]).fetchall()
    return {row[2] for row in rows}, {row[:2]: row[2] for row in rows if row[3]}


def league_games(db: DuckDBPyConnection, league: str, season: int | None = None) -> pd.DataFrame:
    query = f"""SELECT {_COLUMNS}, start_time, shootout_score
        FROM games LEFT JOIN readings USING (league, season, game_id)
        WHERE league = ? AND season = coalesce(?::INTEGER, season)
        ORDER BY game_date, season, start_time, game_id"""
    return with_whole_scores(db.execute(query, [league, season]).df())


def results_behind(
    db: DuckDBPyConnection, snapshot: Mapping[str, Any], first_day: date | None = None
) -> pd.DataFrame:
    """Returns the results that a snapshot was made from, as they stood then.

    Where it rates a window of days, those of all the windows from `first_day` on.
    """
    query = f"""SELECT {_COLUMNS} FROM (
            FROM game_revisions WHERE league = $league AND load_id <= $load_id
                AND (season = $season OR $since::DATE IS NOT NULL)
            QUALIFY revision = max(revision) OVER (PARTITION BY season, game_id)
        ) WHERE NOT is_withdrawn AND status IN {PLAYED} AND game_date <= $as_of
            AND coalesce(game_date > $since, true)"""
    values = {key: snapshot[key] for key in ("league", "season", "load_id", "as_of")}
    days = stored_settings(snapshot).get("window_days")
    values["since"] = days and (first_day or snapshot["as_of"]) - timedelta(days)
    return with_whole_scores(db.execute(query, values).df())


def games_after(db: DuckDBPyConnection, snapshot: Mapping[str, Any]) -> pd.DataFrame:
    query = f"""SELECT {_COLUMNS} FROM games LEFT JOIN readings USING (league, season, game_id)
        WHERE league = ? AND season = ? AND (game_date > ? OR status = 'scheduled')
        ORDER BY game_date, start_time, game_id"""
    return with_whole_scores(
        db.execute(query, [snapshot[key] for key in ("league", "season", "as_of")]).df()
    )


def record_games(
    db: DuckDBPyConnection,
    league: str,
    seasons: Sequence[int],
    games: pd.DataFrame,
    kept_ids: Sequence[str] | None,
    raw_sha256s: Sequence[str],
    feeds: tuple[str, str | None],
) -> list[GameChanges]:
    """Add a revision for each game of `seasons` that is new, different or absent from `games`.

    Returns the changes.

    An absent game stays as it is if it is in `kept_ids`, or if that is None. `feeds` are those of
    the first source and of any second.
    """
    db.register("fetched", games)
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE stored AS SELECT {_RECORDED} FROM games
        WHERE league = ? AND season IN (SELECT unnest(?))""",
        [league, list(seasons)],
    )
    # Going through a table gives the frame's columns the stored types.
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE incoming AS FROM stored LIMIT 0;
        INSERT INTO incoming SELECT {_RECORDED} FROM fetched;
        CREATE OR REPLACE TEMP TABLE revised AS
        SELECT *, false AS is_withdrawn FROM (FROM incoming EXCEPT FROM stored)
        UNION ALL
        SELECT *, true FROM stored
        ANTI JOIN incoming USING (season, game_id)
        WHERE ? AND game_id NOT IN (SELECT unnest(?::VARCHAR[]))""",
        [kept_ids is not None, list(kept_ids or ())],
    )
    changes = [GameChanges(*row) for row in db.execute(_COUNT_CHANGES).fetchall()]
    if changes:
        db.execute(
            f"INSERT INTO loads SELECT coalesce(max(load_id), 0) + 1, ?, {NOW}, ?, ?, ? FROM loads",
            [league, list(raw_sha256s), *feeds],
        )
        db.execute(_APPEND_REVISIONS, {"league": league})
    return changes


_COUNT_CHANGES = f"""
WITH compared AS (
    SELECT
        season,
        is_withdrawn,
        stored.status IS NULL AS is_new,
        coalesce(stored.status IN {PLAYED}, false) AS had_result,
        revised.status IN {PLAYED} AND NOT is_withdrawn AS has_result
    FROM revised LEFT JOIN stored USING (season, game_id)
)
SELECT
    season,
    count(*) FILTER (is_new),
    count(*) FILTER (NOT is_new AND has_result AND NOT had_result),
    count(*) FILTER (NOT is_new AND NOT is_withdrawn AND (had_result OR NOT has_result)),
    count(*) FILTER (is_withdrawn)
FROM compared GROUP BY season ORDER BY season
"""

_APPEND_REVISIONS = """
INSERT INTO game_revisions BY NAME
SELECT
    $league AS league,
    revised.*,
    coalesce(last_revision, 0) + 1 AS revision,
    (SELECT max(load_id) FROM loads) AS load_id
FROM revised
LEFT JOIN (
    SELECT season, game_id, max(revision) AS last_revision FROM game_revisions
    WHERE league = $league GROUP BY ALL
) USING (season, game_id)
ORDER BY season, game_date, game_id
"""


# As `rams_core.season_names.named_years` has them.
NAMED_YEARS = """min(year(game_date)) AS first_year, coalesce(
    max(year(game_date)) FILTER (stage = 'regular' OR month(game_date) > 2), first_year
) AS last_year"""


def season_years(db: DuckDBPyConnection, league: str) -> dict[int, tuple[int, int]]:
    """Returns the first and last year of each season's games."""
    query = """SELECT season, (min(year(game_date)), max(year(game_date))) FROM games
        WHERE league = ? GROUP BY season"""
    return dict(db.execute(query, [league]).fetchall())


def named_years(db: DuckDBPyConnection, league: str, *seasons: int) -> dict[int, tuple[int, int]]:
    """Returns the years that name each of the seasons."""
    query = f"""SELECT season, {NAMED_YEARS} FROM games
        WHERE league = ? AND season IN ({", ".join("?" * len(seasons))}) GROUP BY season"""
    return {row[0]: row[1:] for row in db.execute(query, [league, *seasons]).fetchall()}


def corrected_games(db: DuckDBPyConnection, league: str) -> dict[str, tuple[int, str]]:
    """Returns, for each correction, the season and id of the last game that it applied to."""
    query = """SELECT correction, season, game_id FROM applied_corrections
        WHERE league = ? ORDER BY rowid"""
    return {row[0]: row[1:] for row in db.execute(query, [league]).fetchall()}


def record_corrected(
    db: DuckDBPyConnection, league: str, applied: Mapping[str, tuple[int, str]]
) -> None:
    for entry, (season, game_id) in sorted(applied.items() - corrected_games(db, league).items()):
        append_row(
            db,
            "applied_corrections",
            league=league,
            correction=entry,
            season=season,
            game_id=game_id,
            created_at=utc_now(),
        )

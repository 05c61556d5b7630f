"""What the web site reads."""

from collections import defaultdict
from datetime import date

from duckdb import DuckDBPyConnection

from rams_core.games import OPEN, PLAYED
from warehouse.games import NAMED_YEARS
from warehouse.queries import Row, first_column, records
from warehouse.rows import Game, OddsDay, SeasonMark


def season_marks(db: DuckDBPyConnection, overdue_before: date) -> list[SeasonMark]:
    """Returns each season that has pages, with what names it and what its pages go by."""
    query = f"""WITH spans AS (
            SELECT league, season, {NAMED_YEARS},
                max(game_date) FILTER (status = 'scheduled' AND game_date < ?) AS overdue_through,
                sum(DISTINCT hash(home_team_id)) + sum(DISTINCT hash(away_team_id)) AS teams
            FROM games GROUP BY ALL
        ), rated AS (
            SELECT league, season, max(created_at) AS rated_at,
                max(games) = 0 AND count(home_advantage) = 0 AS keeps_no_scores,
                arg_max(settings, snapshot_id)::JSON ->> 'sport' AS sport
            FROM snapshots SEMI JOIN newest_snapshots USING (league, season) GROUP BY ALL
        ), placed AS (
            SELECT league, season, arg_max(setup, standings_id)::JSON ->> 'contest' AS contest
            FROM standing_sets GROUP BY ALL
        )
        FROM spans LEFT JOIN rated USING (league, season) LEFT JOIN placed USING (league, season)
        ANTI JOIN retired_leagues USING (league)
        WHERE rated.season NOTNULL OR placed.season NOTNULL AND league NOT IN (
            -- Where a window of days is rated, next year's fixtures begin nothing new.
            SELECT league FROM snapshots GROUP BY league
            HAVING contains(arg_max(settings, snapshot_id), '"window_days"')
        ) ORDER BY league, season"""
    return records(db, query, overdue_before)


_WITH_START_TIMES = """LEFT JOIN (SELECT league, season, game_id, start_time, shootout_score
    FROM readings)
    USING (league, season, game_id)"""


def season_games(db: DuckDBPyConnection, league: str, season: int) -> list[Game]:
    query = f"""SELECT g.*, start_time, shootout_score, p_winner, p_loser, lor,
        status IN {OPEN} AND game_id NOT IN (
            SELECT game_id FROM game_stages JOIN newest_standing_sets USING (standings_id)
            WHERE league = $1 AND season = $2 AND NOT is_owed
        ) AS is_owed
        FROM games AS g {_WITH_START_TIMES}
        LEFT JOIN (FROM upsets WHERE league = $1 AND season = $2) USING (game_id)
        LEFT JOIN (FROM game_likelihoods WHERE league = $1 AND season = $2) USING (game_id)
        WHERE g.league = $1 AND g.season = $2 AND status <> 'excluded'
        ORDER BY g.game_date, start_time, game_id"""
    return records(db, query, league, season)


def results_before(db: DuckDBPyConnection, league: str, season: int, since: date) -> list[Game]:
    """Returns the results of earlier seasons that are after a day."""
    query = f"""SELECT *, NULL AS p_winner, NULL AS p_loser, NULL AS lor, false AS is_owed
        FROM games {_WITH_START_TIMES}
        WHERE league = ? AND season < ? AND game_date > ? AND status IN {PLAYED}
        ORDER BY game_date, start_time, game_id"""
    return records(db, query, league, season, since)


def revisions(db: DuckDBPyConnection, league: str, first: int, last: int) -> list[Row]:
    """Returns every state of the games of some seasons."""
    query = "FROM game_revisions WHERE league = ? AND season BETWEEN ? AND ? ORDER BY revision"
    return records(db, query, league, first, last)


def team_names(db: DuckDBPyConnection, league: str) -> list[tuple[int, str, str]]:
    """Returns each season, id and name that the league's games have."""
    query = """SELECT DISTINCT season, unnest([home_team_id, away_team_id]),
        unnest([home_team, away_team]) FROM games WHERE league = ? AND status <> 'excluded'"""
    return db.execute(f"{query} ORDER BY ALL", [league]).fetchall()


def champions(db: DuckDBPyConnection, league: str) -> defaultdict[int, dict[str, str]]:
    query = """SELECT season, map_from_entries(list((team_id, team) ORDER BY division))
        FROM champions WHERE league = ? GROUP BY season"""
    return defaultdict(dict, db.execute(query, [league]).fetchall())


def odds_days(db: DuckDBPyConnection, league: str, season: int) -> list[OddsDay]:
    return records(
        db, "FROM newest_odds_sets WHERE league = ? AND season = ? ORDER BY as_of", league, season
    )


def final_ratings(db: DuckDBPyConnection, league: str, rank: str) -> list[Row]:
    """Returns every team at the end of each season, the last first. `rank` is from the
    catalogue."""
    query = f"""SELECT season, team_id, r.team, r.wins, r.losses, r.ties,
            coalesce(r.{rank}, CASE WHEN r.rams_rank IS NULL THEN no_score_rank END) AS rank,
            r.as_of, s.point_rating, dominance, is_finished, s.component, missing_games
        FROM ranking_versions AS r
        LEFT JOIN (FROM team_seasons WHERE league = $1) AS s USING (season, team_id)
        WHERE snapshot_id IN (
            SELECT arg_max(snapshot_id, as_of) FROM newest_snapshots WHERE league = $1
            GROUP BY season
        ) ORDER BY season DESC, r.component, team_id"""
    return records(db, query, league)


def feeds_used(db: DuckDBPyConnection, league: str) -> list[str | None]:
    query = """SELECT feed FROM (
            SELECT feed, load_id FROM loads WHERE league = $1 UNION ALL
            SELECT second_feed, load_id + 0.5 FROM loads WHERE league = $1 AND second_feed NOTNULL
        ) GROUP BY feed ORDER BY min(load_id)"""
    return first_column(db, query, league)

"""Choosing a stored ranking."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from operator import itemgetter
from statistics import median
from typing import Any, TypedDict

from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from rams_core.games import PLAYED, fewest_results
from rams_core.grouping import grouped
from rams_core.methods.catalogue import METHODS
from rams_core.season_names import Years, season_name
from warehouse.games import named_years
from warehouse.queries import Row, Snapshot, first_column, records, stored_settings, unknown_league
from warehouse.schema import LISTS, rank_changes
from warehouse.snapshots import methods_of
from warehouse.standings import stored_shortfall

FORECAST_RANK = "forecast_rank"
SETTLED_FROM_RESULTS = 4  # as the author of RAMS says of his lists


class When(TypedDict, total=False):
    """The keywords of `find_ranking`."""

    season: int | None
    as_of: date | None
    week: int | None
    version: int | None
    published_at: datetime | None


@dataclass(frozen=True)
class Ranking:
    """One snapshot, as rows of `snapshots` and `ranking_versions`."""

    snapshot: Snapshot
    teams: list[Row]
    newest_version: int = 1
    # The last day with results that was asked for, where the snapshot stops short of it.
    unrated_day: date | None = None
    missing_games: int = 0  # where it is the last of a finished season that lacks results
    missing_names: Sequence[str] = ()  # of some of those games
    is_final: bool = False
    methods: Collection[str] = tuple(METHODS)  # that were run for it
    years: Years | None = None  # of its season

    def marked_if_final(self, last_days: Mapping[int, date], has_champion: bool) -> "Ranking":
        """Returns it as final, if it is the last of a season that has a champion or a successor.

        One that was merely abandoned after a few games stays early.
        `last_days` has the day of each season's last result.
        """
        season, day = self.snapshot["season"], self.snapshot["as_of"]
        is_last = season in last_days and (day is None or last_days[season] <= day)
        return replace(self, is_final=is_last and (has_champion or season < max(last_days)))

    @property
    def season_name(self) -> str:
        sport = stored_settings(self.snapshot).get("sport")
        return season_name(self.snapshot["season"], self.years, sport)

    @property
    def is_early(self) -> bool:
        """Returns whether the median ranked team has too few results for the order to be firm."""
        results = [results_of(team) for teams in self.lists for team in teams]
        return bool(results) and median(results) < SETTLED_FROM_RESULTS and not self.is_final

    @cached_property
    def lists(self) -> list[list[Row]]:
        """Returns the ranked division's teams: in one list, or set by set where no games
        link them."""
        is_apart = self.teams[0]["is_provisional"] is False
        by_set = grouped(
            (team["component"] if is_apart else 1, team)
            for team in self.in_division
            if team["is_eligible"] is not False  # a version from before is_eligible has none
        )
        return [by_set[component] for component in sorted(by_set)]

    @cached_property
    def in_division(self) -> list[Row]:
        """Returns the teams of the ranked division, or all."""
        division = stored_settings(self.snapshot).get("ranked_division")
        return [team for team in self.teams if division in (None, (team["division"] or "").lower())]

    @cached_property
    def too_few_results(self) -> list[Row]:
        """Returns the teams that have no rank, and too few results for one."""
        unranked = [team for team in self.in_division if team["is_eligible"] is False]
        counts = [results_of(team) for teams in self.lists for team in teams]
        # One with as many results as a ranked team was barred, and did not count in the median.
        fewest_ranked = min(counts, default=0)
        counts += [count for count in map(results_of, unranked) if count < fewest_ranked]
        least = stored_settings(self.snapshot).get("min_games") or fewest_results(counts)
        return [team for team in unranked if results_of(team) < least]


def results_of(team: Mapping[str, Any]) -> int:
    return int(team["wins"] + team["losses"] + team["ties"])


def rated_seasons(db: DuckDBPyConnection, league: str) -> list[int]:
    return first_column(
        db, "SELECT DISTINCT season FROM newest_snapshots WHERE league = ? ORDER BY season", league
    )


def last_results(db: DuckDBPyConnection, league: str, as_of: date | None = None) -> dict[int, date]:
    """Returns the day of each season's last result by a day, for those that have one."""
    query = """SELECT season, max(game_date) FROM game_days
        WHERE league = ? AND game_date <= coalesce(?::DATE, game_date) GROUP BY season"""
    return dict(db.execute(query, [league, as_of]).fetchall())


def find_ranking(
    db: DuckDBPyConnection,
    league: str,
    *,
    season: int | None = None,
    as_of: date | None = None,
    week: int | None = None,
    version: int | None = None,
    published_at: datetime | None = None,
) -> Ranking:
    """Returns the last snapshot of a season, of one of its weeks, or on or before a day."""
    if published_at is None:
        days = records(db, "FROM newest_snapshots WHERE league = ? ORDER BY as_of", league)
    else:
        query = "FROM snapshots_published_at(?) WHERE league = ? ORDER BY as_of"
        days = records(db, query, published_at, league)
    if version is not None and as_of is not None:
        # A day that has stopped being a game day can still be asked for exactly.
        query = "FROM snapshots WHERE league = ? AND as_of = ? ORDER BY season, version"
        days += records(db, query, league, as_of)
    if not days:
        if published_at and rated_seasons(db, league):
            raise RamsError(f"No ranking of {league} was published by {published_at:%F %T} UTC.")
        raise unknown_league(db, league)
    snapshot = _choose_day(days, league, season, as_of, week)

    query = "FROM snapshots WHERE league = ? AND season = ? AND as_of = ? ORDER BY version"
    versions = records(db, query, league, snapshot["season"], snapshot["as_of"])
    if version is not None:
        if not 1 <= version <= len(versions):
            raise RamsError(
                f"{league} through {snapshot['as_of']} has no version {version}. "
                f"Its newest is version {len(versions)}."
            )
        snapshot = versions[version - 1]

    unrated_day = None
    if (as_of or week) and not published_at:
        query = f"""SELECT max(game_date) AS day, max(season) AS season FROM games
            WHERE league = $1 AND status IN {PLAYED} AND game_date > $2
                AND (game_date <= $3 OR week = $4) AND season = coalesce($5, season)"""
        within = snapshot["season"] if week else season
        later = records(db, query, league, snapshot["as_of"], as_of, week, within)[0]
        if (later["season"] or 0) > snapshot["season"]:
            raise RamsError(
                f"{league} {later['season']} has no snapshot on or before {as_of}. "
                f"`rams backfill {league} --season {later['season']}` rates every game day."
            )
        unrated_day = later["day"]
    last_day = max(day["as_of"] for day in days if day["season"] == snapshot["season"])
    is_last = (
        not published_at and snapshot["as_of"] == last_day and snapshot["version"] == len(versions)
    )
    missing = stored_shortfall(db, league, snapshot["season"]) if is_last else (0, [])
    ranking = Ranking(
        snapshot,
        teams_of(db, [snapshot]),
        len(versions),
        unrated_day,
        *missing,
        methods=methods_of(db, snapshot),
        years=named_years(db, league, snapshot["season"]).get(snapshot["season"]),
    )
    return as_shown_if_early(db, ranking)


def every_version(db: DuckDBPyConnection, league: str, season: int) -> list[Ranking]:
    """Returns every version of each of a season's days that is still a game day, in order."""
    query = """FROM snapshots SEMI JOIN newest_snapshots USING (league, season, as_of)
        WHERE league = ? AND season = ? ORDER BY as_of, version"""
    snapshots = records(db, query, league, season)
    teams = grouped((team["snapshot_id"], team) for team in teams_of(db, snapshots))
    return [
        as_shown_if_early(
            db,
            Ranking(day, teams[day["snapshot_id"]]),
            may_be_last=day["as_of"] == snapshots[-1]["as_of"],
        )
        for day in snapshots
    ]


def as_shown_if_early(
    db: DuckDBPyConnection, ranking: Ranking, may_be_last: bool = True
) -> Ranking:
    """Returns an early ranking with each team's `forecast_rank`, if that knows earlier seasons.

    The last ranking of a short tournament is not early, but final.
    """
    if not ranking.is_early:
        return ranking
    key = itemgetter("league", "season", "as_of")(ranking.snapshot)
    if may_be_last:
        champions = records(db, "FROM champions WHERE league = ? AND season = ?", *key[:2])
        ranking = ranking.marked_if_final(last_results(db, key[0]), bool(champions))
    if ranking.is_final:
        return ranking
    query = """SELECT team_id, rank() OVER (ORDER BY forecast_rating DESC) FROM newest_team_replays
        WHERE league = $1 AND season = $2 AND as_of = $3 AND forecast_rating NOTNULL
            AND team_id IN (SELECT unnest($4)) AND $5 IN (SELECT snapshot_id FROM newest_snapshots)
            AND season > (SELECT min(season) FROM game_days WHERE league = $1)"""
    listed = [team["team_id"] for teams in ranking.lists for team in teams]
    ranks = dict(db.execute(query, [*key, listed, ranking.snapshot["snapshot_id"]]).fetchall())
    teams = [team | {FORECAST_RANK: ranks.get(team["team_id"])} for team in ranking.teams]
    return replace(ranking, teams=teams)


def ranking_before(db: DuckDBPyConnection, ranking: Ranking) -> Ranking:
    """Returns what this replaced: a later day that lost its games, its last version, or the day
    before."""
    league, season, as_of, version = itemgetter("league", "season", "as_of", "version")(
        ranking.snapshot
    )
    query = """SELECT as_of, version FROM snapshots WHERE league = $1 AND season = $2 AND as_of > $3
        AND snapshot_id = (
            SELECT first(snapshot_id ORDER BY as_of DESC, version DESC) FROM snapshots_published_at(
                (SELECT max(published_at) FROM publications WHERE last_load_id <
                    (SELECT max(load_id) FROM game_revisions WHERE league = $1 AND season = $2))
            ) WHERE league = $1 AND season = $2
        ) AND as_of NOT IN (SELECT game_date FROM game_days WHERE league = $1 AND season = $2)"""
    if gone := records(db, query, league, season, as_of):
        return find_ranking(db, league, season=season, **gone[0])
    if version > 1:
        return find_ranking(db, league, season=season, as_of=as_of, version=version - 1)
    before = find_ranking(db, league, season=season, as_of=as_of - timedelta(days=1))
    return replace(before, unrated_day=None)  # nobody asked for that very day


def teams_of(db: DuckDBPyConnection, snapshots: Sequence[Snapshot]) -> list[Row]:
    """Returns a snapshot's teams, with the columns of rank_changes and an empty `forecast_rank`.

    That view would read every snapshot's teams.
    """
    query = """SELECT list(snapshot_id), list(previous_id), list(previous_as_of)
        FROM weeks_before() WHERE snapshot_id IN (SELECT unnest(?))"""
    ids = [snapshot["snapshot_id"] for snapshot in snapshots]
    (pairs,) = db.execute(query, [ids]).fetchall()
    # Only ids that are spelt out narrow the reading of each method's table.
    now, before = (", ".join(map(str, [0, *(some or ())])) for some in (ids, pairs[1]))
    query = f"""SELECT r.* EXCLUDE (lists), w.previous_as_of, {rank_changes()},
            NULL AS {FORECAST_RANK}
        FROM (SELECT *, {LISTS} FROM ranking_versions WHERE snapshot_id IN ({now})) AS r
        LEFT JOIN (
            SELECT unnest(?::INTEGER[]) AS id, unnest(?::INTEGER[]) AS previous_id,
                unnest(?::DATE[]) AS previous_as_of
        ) AS w ON w.id = r.snapshot_id
        LEFT JOIN (SELECT *, {LISTS} FROM ranking_versions WHERE snapshot_id IN ({before})) AS p
            ON p.snapshot_id = w.previous_id AND p.team_id = r.team_id AND p.lists = r.lists
        ORDER BY r.snapshot_id, coalesce(r.rams_rank, r.no_score_rank),
            r.log10_winning_propensity DESC, r.point_rating DESC, r.team_id"""
    return records(db, query, *pairs)


def _choose_day(
    days: list[Snapshot], league: str, season: int | None, as_of: date | None, week: int | None
) -> Snapshot:
    seasons = sorted({day["season"] for day in days})
    if season is not None and season not in seasons:
        raise RamsError(f"{league} has no ratings for season {season}. It has {in_runs(seasons)}.")
    if season is None and as_of is None:
        season = seasons[-1]
    days = [day for day in days if season in (None, day["season"])]
    wanted = [
        day for day in days if week in (None, day["week"]) and day["as_of"] <= (as_of or date.max)
    ]
    if wanted:
        return max(reversed(wanted), key=lambda day: day["as_of"])
    remedy = (
        f"`rams backfill {league}{f' --season {season}' if season else ''}` rates every game day."
    )
    if week is not None:
        weeks = in_runs(sorted({day["week"] for day in days}))
        raise RamsError(
            f"{league} {season} has no snapshot in week {week}, only {weeks}. "
            f"If that week had games, {remedy}"
        )
    raise RamsError(
        f"{league} has no snapshot on or before {as_of}: the first is {days[0]['as_of']}. {remedy}"
    )

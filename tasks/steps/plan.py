"""Work out which snapshots are missing or out of date."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

from config.models import Backfill, Settings
from rams_core.rating import methods_for
from tasks.analysis.archive.days import RATING_COLUMNS, GameDay, game_days, results_rated_in
from tasks.analysis.archive.snapshots import SeasonJob
from tasks.analysis.competition.league_setup import bubble_of
from tasks.analysis.ratings.orderings import chosen_methods
from warehouse.files import open_master
from warehouse.games import stored_games, stored_seasons
from warehouse.rankings import last_results
from warehouse.snapshots import Held, held_snapshots, late_days

# Seasons are planned, rated and stored this many at a time, which bounds memory and lost work.
SEASONS_PER_BATCH = 8
BACKFILL_DAYS_PER_JOB = 8


def season_batches(settings: Settings, name: str) -> list[list[int]]:
    """Returns the league's stored seasons that this run covers."""
    with open_master(settings.data_dir) as db:
        stored = stored_seasons(db, name)
    seasons = sorted(set(stored).intersection(settings.leagues[name].seasons or stored))
    starts = range(0, len(seasons), SEASONS_PER_BATCH)
    return [seasons[start : start + SEASONS_PER_BATCH] for start in starts]


def plan(
    settings: Settings, name: str, seasons: Sequence[int], backfill: Backfill
) -> list[SeasonJob]:
    """Returns the jobs for those of `seasons` that have days to rate."""
    league = settings.leagues[name]
    window, rating_settings = league.window_days, league.rating_settings
    with open_master(settings.data_dir) as db:
        stored = stored_games(db, name, stored_seasons(db, name) if window else seasons)
        held = held_snapshots(db, name)
        newest, late = max(last_results(db, name), default=None), late_days(db, name)

    jobs = []
    for season in seasons:
        games = results_rated_in(stored, season, window)
        if games.empty:
            continue
        bubble, methods = bubble_of(league, games), methods_for(games, chosen_methods(league))
        days = days_to_rate(
            game_days(games, rating_settings, season),
            {day: was.given(methods, bubble) for (of, day), was in held.items() if of == season},
            {day for of, day in late if of == season},
            every_week=season == newest or bool(backfill),
            every_day=backfill is True,
        )
        # Which days a run wants depends on those stored, so only a backfill may store a part.
        size = BACKFILL_DAYS_PER_JOB if backfill is True else max(1, len(days))
        job = SeasonJob(name, season, games[RATING_COLUMNS], days, rating_settings, methods, bubble)
        jobs += [replace(job, days=days[at : at + size]) for at in range(0, len(days), size)]
    return jobs


def days_to_rate(
    days: Sequence[GameDay],
    stored: Mapping[date, Held],
    late: Collection[date],
    *,
    every_week: bool,
    every_day: bool,
) -> list[GameDay]:
    """Returns the days that should have a snapshot, and whose newest is missing or out of date.

    Those are the last day, each day that has a snapshot, each day since the newest of those, and
    the `late` days, whose first result came after the season was first rated.
    """
    newest = max((day.as_of for day in days if day.as_of in stored), default=date.max)
    week_ends = {day.week: day.as_of for day in days}.values() if every_week else ()
    wanted, due = {days[-1].as_of, *stored, *late, *week_ends}, []
    for day in (day for day in days if every_day or day.as_of in wanted or day.as_of > newest):
        held = stored.get(day.as_of)
        if not held or held.fingerprint != day.fingerprint:
            due.append(day)
        elif held.missing or held.outdated:
            due.append(replace(day, held=held))
    return due

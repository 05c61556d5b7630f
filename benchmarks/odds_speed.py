"""The speed of the odds, on one core: python -m benchmarks.odds_speed"""

import resource
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.odds_data import history
from benchmarks.timing import median_seconds, on_one_core, report
from config.models import League
from rams_core import simulate_league
from rams_core.competition.odds.position import Position
from rams_core.competition.odds.settled import finish_bounds
from rams_core.competition.odds.simulation import chances_of, play_out
from rams_core.forecasts.prospects import Prospects
from tasks.analysis.competition.histories import file_history
from tasks.analysis.competition.timeline import Timeline
from tasks.ingest.parsing import parse_file
from tests import real_data

NFLSEEDR_SECONDS = 127  # as reported for this job, on one core of a like machine
LOOPED = 200
TIEBREAKS: dict[str, dict[str, object]] = {
    "the default tie-breaks": {},
    "head to head alone": {"tiebreakers": ["head_to_head"]},
    "one team at a time": {"one_at_a_time": True, "restart": True},
}


def position(own: Timeline, day: date) -> tuple[Position, Prospects]:
    now, through = own.asked(None, day)
    (forecaster := own.forecaster(now.season)).through(through)
    return now.position, forecaster.prospects(now.season, now.teams, now.owed.fixtures)


def baseball() -> Timeline:
    games = pd.concat(map(real_data.retrosheet, range(2020, 2024)), ignore_index=True)
    return file_history(real_data.preset("mlb"), games, "mlb")


def cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def nanoseconds_a_game(now: Position, prospects: Prospects, seasons: int) -> float:
    seconds = cpu_seconds(lambda: chances_of(now, prospects, seasons))
    return 1e9 * seconds / (seasons * len(prospects.home))


def large_league(has_conferences: bool, nfl: float) -> None:
    """Times 2,400 teams halfway through eight games, beside the NFL's nanoseconds a game."""
    games = simulate_league(teams=2400, weeks=8, unplayed_weeks=4).games
    games = games if has_conferences else games.drop(columns=["home_conference", "away_conference"])
    prospects = None  # which no tie-break changes
    for title, tiebreaks in TIEBREAKS.items():
        table = {"regular_games": 8, **tiebreaks}
        league = League(url="large", sport="football", table=table, playoffs={"places": 64})
        read = parse_file(games.to_csv(index=False).encode(), "large.csv", league).games
        timeline = file_history(league, read, "large")
        now, through = timeline.asked(None, None)
        prospects = prospects or now.prospects(timeline.forecaster(now.season).through(through))
        in_table, in_proof = (
            cpu_seconds(now.table),
            cpu_seconds(partial(finish_bounds, now.position)),
        )
        each = nanoseconds_a_game(now.position, prospects, 10_000)
        print(
            f"2,400 teams {'in conferences' if has_conferences else 'in one table'}, {title}: "
            f"table {in_table:.2f} s, proof {in_proof:.2f} s, {each:.0f} ns a simulated game; "
            f"the NFL: {nfl:.0f} ns; ratio {each / nfl:.2f}",
            flush=True,
        )


def whole_job() -> None:
    chances_of(*position(history("nfl"), date(2024, 11, 5)), 10_000)


if __name__ == "__main__":
    on_one_core()
    week_9, rng = position(history("nfl"), date(2024, 11, 5)), np.random.default_rng(0)
    ours, with_walk, loop = median_seconds(
        lambda: chances_of(*week_9, 10_000),
        whole_job,
        lambda: [play_out(*week_9, rng, 1) for _ in range(LOOPED)],
        rounds=3,
    )
    report("10,000 NFL seasons from week 9 of 2024", ours, "nflseedR", NFLSEEDR_SECONDS)
    report("The same, with the forecast from 1999", with_walk, "nflseedR", NFLSEEDR_SECONDS)
    report("The same, in arrays", ours, "a plain loop, scaled up", loop * 10_000 / LOOPED)
    opening_day = position(baseball(), date(2023, 3, 29))
    for title, own, seasons in (
        ("MLB from opening day", opening_day, 10_000),
        ("NFL", week_9, 10**6),
    ):
        start = time.perf_counter()
        chances_of(*own, seasons)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"{seasons:,} seasons, {title}: {time.perf_counter() - start:.1f} s, {peak:.2f} GB")
    nfl = median(nanoseconds_a_game(*week_9, 10_000) for _ in range(3))
    for has_conferences in (True, False):
        large_league(has_conferences, nfl)

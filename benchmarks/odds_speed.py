"""The speed of the odds, on one core: python -m benchmarks.odds_speed"""

import resource
import time
from datetime import date

import numpy as np
import pandas as pd

from benchmarks.odds_data import history
from benchmarks.timing import median_seconds, on_one_core, report
from rams_core.competition.odds.position import Position
from rams_core.competition.odds.simulation import chances_of, play_out
from rams_core.forecasts.prospects import Prospects
from tasks.analysis.competition.histories import file_history
from tasks.analysis.competition.timeline import Timeline
from tests import real_data

NFLSEEDR_SECONDS = 127  # as reported for this job, on one core of a like machine
LOOPED = 200


def position(own: Timeline, day: date) -> tuple[Position, Prospects]:
    now, through = own.asked(None, day)
    (forecaster := own.forecaster(now.season)).through(through)
    return now.position, forecaster.prospects(now.season, now.teams, now.owed.fixtures)


def baseball() -> Timeline:
    games = pd.concat(map(real_data.retrosheet, range(2020, 2024)), ignore_index=True)
    return file_history(real_data.preset("mlb"), games, "mlb")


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

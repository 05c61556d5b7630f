"""Timing several things in turn, so that a noisy machine treats them alike."""

import time
from collections.abc import Callable
from statistics import median


def median_seconds(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's median time, after one round to warm up."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [median(taken[1:]) for taken in times]

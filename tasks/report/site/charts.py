"""Line charts. Places are percentages, so that text keeps its size at any width."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import ceil
from typing import NamedTuple

from tasks.report.site.phrases import day

Points = Sequence[tuple[float, float]]
Ticks = Mapping[float, str]
SHARES = {share / 4: f"{share / 4:.0%}" for share in range(5)}


class Trace(NamedTuple):
    title: str
    points: Points
    has_dots: bool = False

    @property
    def path(self) -> str:
        return " ".join(f"{x:g},{y:g}" for x, y in self.points)


class Chart(NamedTuple):
    title: str
    words: str  # what it shows, for whoever cannot see it
    traces: Sequence[Trace]
    across: Ticks
    up: Ticks


def chart(title: str, words: str, traces: Sequence[Trace], across: Ticks, up: Ticks) -> Chart:
    """Each axis runs from its first tick to its last, and `up` from the bottom."""
    (left, *_, right), (bottom, *_, top) = across, up

    def x(value: float) -> float:
        return round(100 * (value - left) / (right - left), 1)

    def y(value: float) -> float:
        return round(100 * (top - value) / (top - bottom), 1)

    return Chart(
        title,
        words,
        [one._replace(points=[(x(a), y(b)) for a, b in one.points]) for one in traces],
        {x(value): text for value, text in across.items()},
        {y(value): text for value, text in up.items()},
    )


def day_ticks(first: date, last: date) -> Ticks:
    days = (first + timedelta((last - first).days * third // 3) for third in range(4))
    return {one.toordinal(): day(one, False) for one in days}


def rank_ticks(worst: int) -> Ticks:
    step = next(one for one in (1, 2, 5, 10, 25, 50, 100, 250, 1000, worst) if 5 * one >= worst)
    ranks = [*range(step * ceil(max(worst, 4) / step), 1, -step), 1]
    return {rank: str(rank) for rank in ranks}

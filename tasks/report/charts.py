"""Line charts. Places are percentages, so that text keeps its size at any width."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, timedelta
from math import ceil, floor, inf, log10
from typing import NamedTuple

from tasks.report.site.phrases import day

Points = Sequence[tuple[float, float]]
Ticks = Mapping[float, str]
SHARES = {share / 4: f"{share / 4:.0%}" for share in range(5)}


class Trace(NamedTuple):
    title: str
    points: Points
    has_dots: bool = False
    longest_step: float = inf  # across, past which the line breaks

    @property
    def paths(self) -> list[str]:
        """Returns each unbroken piece. Its first point is there twice, so a lone one shows."""
        paths, last = list[str](), -inf
        for x, y in self.points:
            if not paths or x - last > self.longest_step:
                paths.append(f"{x:g},{y:g}")
            paths[-1], last = f"{paths[-1]} {x:g},{y:g}", x
        return paths


class Chart(NamedTuple):
    title: str
    words: str  # what it shows, for whoever cannot see it
    traces: Sequence[Trace]
    across: Ticks
    up: Ticks
    is_named: bool  # its rows have names, which need room


def chart(
    title: str,
    words: str,
    traces: Sequence[Trace],
    across: Ticks,
    up: Ticks,
    is_named: bool = False,
) -> Chart:
    """Each axis runs from its first tick to its last, and `up` from the bottom."""
    (left, *_, right), (bottom, *_, top) = across, up

    def x(value: float) -> float:
        return round(100 * (value - left) / (right - left), 1)

    def y(value: float) -> float:
        return round(100 * (top - value) / (top - bottom), 1)

    return Chart(
        title,
        words,
        [
            trace._replace(
                points=[(x(a), y(b)) for a, b in trace.points],
                longest_step=x(left + 1.5 * trace.longest_step),
            )
            for trace in traces
        ],
        {x(value): text for value, text in across.items()},
        {y(value): text for value, text in up.items()},
        is_named,
    )


def ticks(low: float, high: float, is_whole: bool = False) -> Ticks:
    """Returns at most seven round numbers that take in a range."""
    least = max((high - low) / 5, 1 if is_whole else 1e-3)
    unit = 10 ** floor(log10(least))
    step = next(
        unit * size
        for size in (1, 2, 2.5, 5, 10)
        if unit * size >= least and (unit * size % 1 == 0 or size != 2.5)
    )
    first = floor(low / step)
    steps = range(first, max(ceil(high / step), first + 1) + 1)
    return {step * at: f"{step * at:g}" for at in steps}


def whole_ticks(first: int, last: int) -> Ticks:
    """Returns two whole numbers, such as seasons, and the round ones with room between them."""
    room = (last - first) / 7
    between = (at for at in ticks(first, last, is_whole=True) if first + room < at < last - room)
    return {number: f"{number:.0f}" for number in (first, *between, last)}


def day_ticks(days: Collection[date]) -> Ticks:
    """Returns the first and the last of some days, and two that are evenly between."""
    span = (max(days) - min(days)).days
    thirds = (min(days) + timedelta(span * third // 3) for third in range(4))
    return {when.toordinal(): day(when, span > 365) for when in thirds}

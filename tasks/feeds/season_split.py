"""Splitting a file's days into seasons, each named by the year in which it starts."""

from collections import Counter
from collections.abc import Collection
from datetime import date, timedelta
from itertools import groupby, pairwise

from config.errors import RamsError

SHORTEST_OFF_SEASON_DAYS = 21
# Longer than the stoppages of 2020, after which seasons went on.
LONGEST_BREAK_DAYS = 150
MOST_LISTED = 4
REMEDY = 'a season column, or season_start (--season-start) such as "08-01"'


def seasons_of(days: Collection[date], start: str | None) -> tuple[dict[date, int], str | None]:
    """Each day's season, and a remark wherever the split was a judgement."""
    if start:
        return {day: day.year - (f"{day:%m-%d}" < start) for day in days}, None
    ordered = sorted(days)
    breaks = [(a, b) for a, b in pairwise(ordered) if (b - a).days >= SHORTEST_OFF_SEASON_DAYS]
    span = (ordered[-1] - ordered[0]).days
    longest = max(((b - a).days for a, b in breaks), default=0)
    # Next season can begin a few days short of a year after this one did.
    has_next_begun = any((b - ordered[0]).days > 345 and (b - a).days == longest for a, b in breaks)
    if span < 365 and longest < LONGEST_BREAK_DAYS and not has_next_begun:
        remark = f"It is one season, with a {longest}-day break. To split it, give {REMEDY}."
        return dict.fromkeys(ordered, ordered[0].year), remark if longest >= 60 else None

    starts = [ordered[0], *(b for _, b in breaks)]
    ends = [*(a for a, _ in breaks), ordered[-1]]
    if any((end - begin).days > 365 for begin, end in zip(starts, ends, strict=True)):
        raise RamsError(f"its games run all year round, so its seasons need {REMEDY}.")
    cut = _opening_day([(ordered[0] - timedelta(longest), ordered[0]), *breaks])
    stretches, seasons = dict(zip(starts, ends, strict=True)), {}
    for day in ordered:
        # A stretch of play with no break in it stays whole.
        if day in stretches:
            middle = day + (stretches[day] - day) / 2
            season = middle.year - (f"{middle:%m-%d}" < cut)
        seasons[day] = season
    spans = [
        f"{season} ({own[0]} to {own[-1]})"
        for season, group in groupby(ordered, seasons.__getitem__)
        for own in [list(group)]
    ]
    listed = ", ".join(spans if len(spans) <= MOST_LISTED else [*spans[:2], "...", spans[-1]])
    return seasons, f"Its seasons are taken to be {listed}. To choose, give {REMEDY}."


def _opening_day(breaks: list[tuple[date, date]]) -> str:
    """The month and day just after which the most, and the longest, breaks end."""
    weight: Counter[str] = Counter()
    for last, first in breaks:
        length = min((first - last).days, 365)
        weight.update(
            {f"{first - timedelta(back):%m-%d}": length for back in range(min(length, 30))}
        )
    most = max(weight.values())
    return next(
        name
        for _, first in reversed(breaks)
        for back in range(366)
        if weight[name := f"{first - timedelta(back):%m-%d}"] == most
    )

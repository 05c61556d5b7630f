"""Dates as people write them, and the days and weeks that games fall into."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pandas as pd
from dateutil import parser

from config.errors import RamsError
from config.source import DateOrder
from tasks.ingest.rows import can_read

FIRST_YEAR = 1800
EASTERN = ZoneInfo("America/New_York")
SUNDAY = 6

# Three numbers, the first of which is not a four-digit year.
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?) ?[./ -] ?(\d\d?) ?[./ -] ?(\d{4}|\d\d)(?![\d:])")
_THREE_PARTS = re.compile(r"(?i)\d+[./-]\d+[./-]\d|[a-z]{3}.*\d\d|^(19|20)\d{6}$")
_CLOCK = re.compile(r"(?i)(\d\d?)(?:[:.h]([0-5]\d)(?::\d\d|(?!\d))|(?= ?[ap])) ?([ap])?")
_SPREADSHEET_DAY = re.compile(r"\d{5}(\.\d+)?")
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_CALENDAR = parser.parserinfo()
_ORDERS: dict[DateOrder, str] = {"dmy": "day", "mdy": "month", "ymd": "year"}


def moment_reader(
    texts: Iterable[str], order: DateOrder | None, timezone: str | None
) -> Callable[[str], datetime]:
    """Returns a reader for the dates of one file.

    The order of day and month is decided once, for all.
    """
    order = order or _decide_order([match for text in texts if (match := _NUMERIC.search(text))])

    def read(text: str) -> datetime:
        try:
            moment = _parse(text, order)
        except (ValueError, OverflowError):
            example = f" with the {_ORDERS[order]} first" if _NUMERIC.search(text) else ""
            raise ValueError(f"is not a day, month and year{example}") from None
        if moment.year < FIRST_YEAR:
            raise ValueError(f"is before {FIRST_YEAR}")
        if moment.tzinfo and timezone:
            moment = moment.astimezone(ZoneInfo(timezone))
        return moment.replace(tzinfo=None)

    return read


def is_a_date(text: str) -> bool:
    """Returns whether a text has a day, a month and a year, in whatever order."""
    if not 8 <= len(text) <= 40 or not _THREE_PARTS.search(text):
        return False
    for order in _ORDERS:
        with suppress(ValueError, OverflowError):
            return _parse(text, order).year >= FIRST_YEAR
    return False


def with_years(texts: Collection[str], year: int, order: DateOrder | None) -> dict[str, str]:
    """Returns each date that lacks a year with one. The season begins after its longest break."""
    in_a_leap_year = {
        text: text.rstrip(".") + ("/2000" if re.fullmatch(r"[\d./ -]+", text) else " 2000")
        for text in texts
    }
    read = moment_reader(in_a_leap_year.values(), order, None)
    days = {text: read(whole) for text, whole in in_a_leap_year.items() if can_read(read, whole)}
    if not (each := sorted(set(days.values()))):
        return {}
    breaks = pairwise([each[-1] - timedelta(366), *each])
    _, first = max(breaks, key=lambda ends: ends[1] - ends[0])
    return {text: f"{year + (day < first)}-{day:%m-%d %H:%M}" for text, day in days.items()}


def refuse_half_converted(texts: Collection[str], read: Callable[[str], datetime]) -> None:
    """A spreadsheet set to the other order converts the dates that it can, and gets them wrong."""
    cells = [
        text[:10] for text in texts if re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])-\d\d 00:00:00", text)
    ]
    typed = [match for text in texts if (match := _NUMERIC.search(text))]
    if (
        not (cells and typed)
        or any(int(cell[-2:]) > 12 for cell in cells)
        or any(max(int(match[1]), int(match[2])) <= 12 for match in typed)
    ):
        return
    with suppress(ValueError):  # a date that cannot be read is refused by its line
        known = [read(match.string) for match in typed]
        given = [read(cell) for cell in cells]
        swapped = [cell.replace(month=cell.day, day=cell.month) for cell in given]
        as_given, as_swapped = (
            sum(min(abs(cell - day) for day in known).days for cell in reading)
            for reading in (given, swapped)
        )
        if as_swapped < as_given:
            cell, other = next((a, b) for a, b in zip(given, swapped, strict=True) if a != b)
            raise RamsError(
                f"its spreadsheet seems to have swapped day and month: {cell:%F} would fit better "
                f"as {other:%F}. Only dates up to the 12th are real dates, and the rest are text. "
                "Type them all as YYYY-MM-DD."
            )


def _parse(text: str, order: DateOrder) -> datetime:
    if _SPREADSHEET_DAY.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(float(text))
    if match := _NUMERIC.search(text):
        text = text.replace(match[0], _in_order(match, order).isoformat())
    # dateutil fills in whatever is missing, so two different fillings expose a partial date.
    first, second = (
        parser.parse(text, default=datetime.fromisoformat(filling), tzinfos=_zone)
        for filling in ("2000-01-01", "2004-03-03")
    )
    if first != second or re.fullmatch(r"\d{6}", text):
        raise ValueError
    return first


def _zone(_name: str | None, offset: int | None) -> int | None:
    """Returns a numeric offset, which is trusted.

    A time with a zone's letters alone, such as ET, is local.
    """
    return offset


def _in_order(match: re.Match[str], order: DateOrder) -> date:
    part = dict(zip(order, match.groups(), strict=True))
    year = _CALENDAR.convertyear(int(part["y"]), century_specified=len(part["y"]) == 4)
    return date(year, int(part["m"]), int(part["d"]))


def _decide_order(matches: Collection[re.Match[str]]) -> DateOrder:
    """Returns the order that makes dates of the most cells.

    If two differ and do as well, it refuses.
    """
    readings = {
        order: {
            match[0]: _in_order(match, order)
            for match in matches
            if can_read(_in_order, match, order)
        }
        for order in _ORDERS
    }
    if not (most := max(map(len, readings.values()))):
        return "dmy"
    best = {order: days for order, days in readings.items() if len(days) == most}
    span = {order: max(days.values()) - min(days.values()) for order, days in best.items()}
    # Nearly any 24/08/19 also reads year first. That is plausible only if it packs games closer.
    if "ymd" in best and span["ymd"] > min(span.values()):
        del best["ymd"]

    (order, days), *rivals = best.items()
    for rival, other_days in rivals:
        for text in sorted(days.keys() & other_days.keys()):
            if days[text] != other_days[text]:
                raise RamsError(
                    f"its dates are ambiguous: {text} could be {days[text]} or {other_days[text]}. "
                    f'Set date_order (--date-order) to "{order}" or "{rival}".'
                )
    return order


def game_day(start: datetime, is_tbd: bool, timezone: str | None) -> date:
    """Returns the day on which people would say that the game was played."""
    eastern = start.astimezone(EASTERN)
    # Midnight Eastern stands for an unknown time, except for Saturday evenings in Hawaii.
    if eastern.time() == time(0) and (is_tbd or eastern.weekday() != SUNDAY):
        return eastern.date()
    # A kickoff in the small hours belongs to the evening before, farther west.
    return (
        start.astimezone(ZoneInfo(timezone) if timezone else EASTERN) - timedelta(hours=4)
    ).date()


def instant(text: str) -> datetime:
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("is not a date and time") from None
    if not 1800 < start.year < 9999:
        raise ValueError("is not a possible date")
    if len(text) == len("2000-01-01"):
        return start.replace(hour=12, tzinfo=EASTERN)
    return start if start.tzinfo else start.replace(tzinfo=UTC)


def iso_day(text: str) -> date:
    try:
        day = date.fromisoformat(text.removesuffix(" 00:00:00"))  # as Parquet may type it
    except ValueError:
        raise ValueError("is not a date") from None
    if day.year < FIRST_YEAR:
        raise ValueError(f"is before {FIRST_YEAR}")
    return day


def time_of_day(text: str) -> timedelta | None:
    """Returns the time of day. It only orders a day's games, so an unreadable one is no fault."""
    if not (match := _CLOCK.search(text)):
        return None
    hour = int(match[1]) % 12 + 12 * (match[3] in "pP") if match[3] else int(match[1])
    return timedelta(hours=hour, minutes=int(match[2] or 0)) if hour < 24 else None


def calendar_weeks(games: pd.DataFrame) -> pd.Series:
    """Returns weeks that count from each season's first result, so that moving a fixture renumbers
    nothing."""
    days = pd.to_datetime(games["game_date"])
    week = days.map({day: week_number(day) for day in days.dropna().unique()}).astype(float)
    first = week.where(games["home_score"].notna()).groupby(games["season"]).transform("min")
    first = first.fillna(week.groupby(games["season"]).transform("min"))
    return (week - first + 1).clip(lower=1).fillna(1)


def week_number(day: date) -> int:
    """Returns consecutive numbers for weeks that run from Tuesday to Monday, as a round of games
    does."""
    return (day.toordinal() - 2) // 7


def nearest_week(season: pd.DataFrame, day: pd.Timestamp) -> int:
    """Returns the week of a day, counted by the calendar from the season's nearest game."""
    nearest = season.iloc[(season["game_date"] - day).abs().argmin()]
    return int(max(1, nearest["week"] + week_number(day) - week_number(nearest["game_date"])))

"""Dates as people write them, and the seasons that they fall into."""

import re
from collections.abc import Callable, Collection, Iterable
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser

from config.errors import RamsError
from config.models import DateOrder

FIRST_YEAR = 1800
SHORTEST_OFF_SEASON_DAYS = 21

# Three numbers, the first of which is not a four-digit year.
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?) ?[./ -] ?(\d\d?) ?[./ -] ?(\d{4}|\d\d)(?![\d:])")
_SPREADSHEET_DAY = re.compile(r"\d{5}(\.\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_ORDERS: dict[DateOrder, str] = {"dmy": "day", "mdy": "month", "ymd": "year"}


def moment_reader(
    texts: Iterable[str], order: DateOrder | None, timezone: str | None
) -> Callable[[str], datetime]:
    """A reader for the dates of one file. The order of day and month is decided once, for all."""
    order = order or _decide_order([match for text in texts if (match := _NUMERIC.search(text))])

    def read(text: str) -> datetime:
        try:
            moment = _parse(text, order)
        except (ValueError, OverflowError):
            example = f" with the {_ORDERS[order]} first" if _NUMERIC.search(text) else ""
            raise ValueError(f"is not a full date{example}") from None
        if moment.year < FIRST_YEAR:
            raise ValueError(f"is before {FIRST_YEAR}")
        if moment.tzinfo and timezone:
            moment = moment.astimezone(ZoneInfo(timezone))
        return moment.replace(tzinfo=None)

    return read


def _parse(text: str, order: DateOrder) -> datetime:
    if _SPREADSHEET_DAY.fullmatch(text):
        return datetime.combine(_SPREADSHEET_EPOCH, datetime.min.time()) + timedelta(float(text))
    if match := _NUMERIC.search(text):
        text = text.replace(match[0], _in_order(match, order).isoformat())
    elif re.fullmatch(r"\d{6}", text):
        raise ValueError
    # dateutil fills in whatever is missing, so two different fillings expose a partial date.
    first, second = (
        parser.parse(text, default=datetime.fromisoformat(filling), tzinfos=_zone)
        for filling in ("2000-01-01", "2004-03-03")
    )
    if first != second:
        raise ValueError
    return first


def _zone(_name: str | None, offset: int | None) -> int | None:
    """Trust a numeric offset. A time with a zone's letters alone, such as ET, is local."""
    return offset


def _in_order(match: re.Match[str], order: DateOrder) -> date:
    part = dict(zip(order, match.groups(), strict=True))
    year = int(part["y"])
    if len(part["y"]) < 4:
        year = parser.parserinfo().convertyear(year)
    return date(year, int(part["m"]), int(part["d"]))


def _decide_order(matches: Collection[re.Match[str]]) -> DateOrder:
    """The order that makes dates of the most cells. Where two differ and do as well, refuse."""
    readings: dict[DateOrder, dict[str, date]] = {order: {} for order in _ORDERS}
    for order, days in readings.items():
        for match in matches:
            try:
                days[match[0]] = _in_order(match, order)
            except ValueError:
                continue
    most = max(len(days) for days in readings.values())
    if not most:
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


def seasons_of(days: Collection[date], season_start: str | None) -> dict[date, int]:
    """Each day's season, named by the year in which it starts."""
    if not days:
        return {}
    start = season_start or _end_of_off_season(days)
    return {day: day.year - (f"{day:%m-%d}" < start) for day in days}


def _end_of_off_season(days: Collection[date]) -> str:
    """The month and day that end the longest stretch of the calendar with no games in any year."""
    calendar = sorted({day.replace(year=2000) for day in days})
    before = [calendar[-1] - timedelta(366), *calendar[:-1]]
    gap, start = max((day - last, day) for day, last in zip(calendar, before, strict=True))
    if gap.days >= SHORTEST_OFF_SEASON_DAYS:
        return f"{start:%m-%d}"
    if (max(days) - min(days)).days < 365:
        return f"{min(days):%m-%d}"
    raise RamsError(
        "its games run all year round, so its seasons cannot be told apart. "
        'Add a season column, or set season_start (--season-start) to a day such as "08-01".'
    )


def week_number(day: date) -> int:
    """Consecutive numbers for weeks that run from Tuesday to Monday, as a round of games does."""
    return (day.toordinal() - 2) // 7

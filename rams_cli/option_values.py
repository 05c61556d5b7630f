"""From the text of an option to its value."""

import re
from argparse import ArgumentTypeError
from datetime import date, datetime
from typing import Any

from config.clock import utc_moment
from rams_core.season_names import first_of_two_years


def points(text: str) -> dict[str, float]:
    if not re.fullmatch(r"[\d.]+(-[\d.]+){2,3}", text):
        raise ArgumentTypeError(f"'{text}' is not like 3-1-0 or 3-2-1-0")
    values = [float(value) for value in text.split("-")]
    between = ("draw",) if len(values) == 3 else ("overtime_win", "overtime_loss")
    return dict(zip(("win", *between, "loss"), values, strict=True)) | {"draw": values[-2]}


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def positives(text: str) -> list[int]:
    return [positive(part) for part in text.split(",")]


def words(text: str) -> list[str]:
    return re.findall(r"[^,\s]+", text)


def season(text: str) -> int | str:
    """Returns a number, or a name such as 2025-26, which a league may number by either year."""
    if not (first_of_two_years(text) or text.isdecimal()):
        raise ArgumentTypeError(f"'{text}' is not one season, such as 2025 or 2025-26")
    return positive(text) if text.isdecimal() else text


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"'{text}' is not a date such as 2024-11-30") from None


def column(text: str) -> tuple[str, str]:
    role, sign, header = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"'{text}' is not like home_team=Host")
    return role.strip().lower(), header


def value(text: str) -> tuple[str, tuple[str, str]]:
    if not (parts := re.fullmatch(r"(.+?):(.*)=(.*)", text)):
        raise ArgumentTypeError(f"'{text}' is not like gameType:3=playoff")
    return parts[1], (parts[2], parts[3])


def moment(text: str) -> datetime:
    try:
        return utc_moment(text)
    except ValueError:
        raise ArgumentTypeError(f"'{text}' is not a time such as 2024-11-30T12:00") from None


def snapshot(text: str) -> dict[str, Any]:
    as_of, at, version = text.partition("@")
    when: dict[str, Any] = {"as_of": day(as_of)} if as_of or not at else {}
    return when | ({"version": positive(version)} if at else {})

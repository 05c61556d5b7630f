"""A season's name, such as 2025 or 2025-26, and the number that its league gives it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

Years = tuple[int, int]  # the first and the last


def season_name(season: int, years: Years | None, sport: str | None) -> str:
    """Returns the season's name, which is like 2025-26 in the sports that say it so."""
    if sport in ("football", "baseball") or season < 1000 or not years or years[1] - years[0] != 1:
        return str(season)
    return f"{years[0]}-{years[1] % 100:02}"


def named_years(days: pd.Series, is_regular: pd.Series) -> Years | None:
    """Returns the years that name a season. Playoffs that run into January do not add one."""
    years = days.dt.year[is_regular | (days.dt.month > 2) | (not is_regular.any())].dropna()
    return (int(years.min()), int(years.max())) if len(years) else None


def first_of_two_years(name: object) -> int | None:
    """Returns 2025 for a name such as 2025-26, and None for any other."""
    years = re.fullmatch(r"(\d{4})[-/\u2013](\d\d)?(\d\d)", str(name).strip())
    return int(years[1]) if years and (int(years[1]) + 1) % 100 == int(years[3]) else None


def numbers_for(first: int, seasons: Mapping[int, Years], is_end_year: bool | None) -> set[int]:
    """Returns each number that a league could give the season that began in a year.

    One that has not reached its second year, or is not stored yet, goes by the league's other
    `seasons`, or else by whether the league is known to number them by their end.
    """
    if fitting := {season for season, years in seasons.items() if years == (first, first + 1)}:
        return fitting
    shifts = {season - start for season, (start, end) in seasons.items() if end == start + 1}
    return {first + shift for shift in shifts or ((0, 1) if is_end_year is None else [is_end_year])}

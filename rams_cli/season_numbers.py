"""From a season such as 2025-26 to the number that its league gives it."""

from argparse import Namespace
from contextlib import suppress

from config.errors import RamsError
from config.settings import built_in_leagues
from rams_cli.option_values import TwoYears
from rams_cli.options import archive_of, is_a_file, source_of

Years = dict[int, tuple[int, int]]  # by season, its first and last


def number_seasons(arguments: Namespace) -> None:
    given = arguments.season
    seasons = given if isinstance(given, list) else [given]
    numbers = [_number(arguments, year) if isinstance(year, TwoYears) else year for year in seasons]
    arguments.season = numbers if isinstance(given, list) else numbers[0]


def _number(arguments: Namespace, first: int) -> int:
    archive, options = archive_of(arguments), vars(arguments)
    names = options.get("leagues") or [options.get("league")]
    numbers = set[int]()
    for name in filter(None, names) if any(names) else archive.settings.leagues:
        years: Years = {}
        if is_a_file(arguments, archive.settings):
            with source_of(arguments) as source:
                years = source.season_years()
        else:
            with suppress(RamsError), archive.source(name) as source:
                years = source.season_years()
        fitting = {season for season, span in years.items() if span == (first, first + 1)}
        # One that has not reached its second year, or is not stored yet, goes by the others.
        shifts = {season - a for season, (a, b) in years.items() if b == a + 1}
        if not shifts and (league := built_in_leagues().get(name)):
            shifts = {int(league.season_is_end_year)}
        numbers |= fitting or {first + shift for shift in shifts or (0, 1)}
    if len(numbers) != 1:
        raise RamsError(f"That could be season {first} or {first + 1}. Give one of those years.")
    return numbers.pop()

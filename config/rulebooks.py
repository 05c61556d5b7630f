"""The built-in leagues' rules, in config/rules: a base, and what each range of seasons changes."""

import tomllib
from collections.abc import Mapping
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

_FOLDER = files("config").joinpath("rules")
RULEBOOKS = sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())
MERGED = {("", "table"), ("", "playoffs"), ("", "conferences"), ("playoffs", "committee")}
LEAGUE_SETTINGS = ("sport", "ranking")
# For a league that sets no table of its own.
USUAL_POINTS = {
    "soccer": {"win": 3, "draw": 1, "loss": 0},
    "hockey": {"win": 2, "draw": 1, "overtime_loss": 1, "loss": 0},
}


def rules_in(name: str, first_day: date | None) -> dict[str, Any]:
    """Returns the rules of the season that begins on a day, since a user's file may number it
    either way."""
    book = {key: value for key, value in _read(name).items() if key not in LEAGUE_SETTINGS}
    day = first_day or date.max
    year = day.year - (day.month < book.pop("first_month")) + book.pop("is_end_year", False)
    for change in map(dict, book.pop("seasons", ())):
        if change.pop("from") <= year <= change.pop("to", year):
            book = overlaid(book, change)
    return book


def settings_in(name: object) -> dict[str, str]:
    """Returns the settings that a rule book gives a league which does not set them."""
    book = _read(str(name).lower()) if str(name).lower() in RULEBOOKS else {}
    return {key: book[key] for key in LEAGUE_SETTINGS if key in book}


def overlaid(
    rules: Mapping[str, Any], changes: Mapping[str, Any], within: str = ""
) -> dict[str, Any]:
    """Returns the rules with the changes.

    The table, the playoffs, its committee and each conference change key by key.
    """
    merged = {
        key: overlaid(rules[key], change, key)
        for key, change in changes.items()
        if isinstance(change, dict) and isinstance(rules.get(key), dict)
        if within == "conferences" or (within, key) in MERGED
    }
    return {**rules, **changes, **merged}


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(_FOLDER.joinpath(f"{name}.toml").read_text(encoding="utf-8"))

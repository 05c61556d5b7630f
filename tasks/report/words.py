"""Numbers and names, as a reader gets them."""

import re
from collections.abc import Mapping
from typing import Any

from rams_core.methods.catalogue import COLUMNS

# What a sport, or a contest that is not of teams, has in place of the usual word.
OWN_WORDS: dict[str | None, dict[str, str]] = {
    "players": {"Team": "Player"},
    "chess": {"Team": "Player", "Home": "White", "Away": "Black"}
    | {"Site": "Colour", "Home, away or neutral": "White or black"},
    "soccer": {"points": "goals", "PF": "GF", "PA": "GA", "Diff": "GD", "Games": "Fixtures"}
    | {"OT": "aet", "SO": "pens", "in a shoot-out": "on pens"},
    "hockey": {"points": "goals", "PF": "GF", "PA": "GA"},
    "baseball": {"points": "runs", "PF": "RS", "PA": "RA"},
    "volleyball": {"points": "sets", "PF": "SW", "PA": "SL", "Score": "Sets", "Result": "Sets"},
}
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def own_word(sport_or_contest: str | None, usual: str) -> str:
    return OWN_WORDS.get(sport_or_contest, {}).get(usual, usual)


def odds(log10: float) -> str:
    """Returns odds as text, such as 330.1 or 1.2M. A season's first weeks can give 1.2e81."""
    if log10 < 6:
        return "under 0.1" if log10 < -1 else f"{10**log10:,.1f}"
    for power, letter in ((6, "M"), (9, "B"), (12, "T")):
        if log10 < power + 3:
            return f"{10 ** (log10 - power):,.1f}{letter}"
    return f"{10 ** (log10 % 1):.1f}e{int(log10)}"


def percent(chance: float) -> str:
    """Returns a percentage that is never 0% or 100%, which no season can show."""
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def chance(probability: float, is_settled: bool = False) -> str:
    """Returns a chance in whole percents where it can be. Only what is proved is yes or no."""
    if is_settled:
        return "yes" if probability > 0.5 else "no"
    return f"{probability:.0%}" if 0.0095 <= probability <= 0.9905 else percent(probability)


def ordinal(number: int) -> str:
    is_teen = 10 < number % 100 < 14
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def move(places: int | None) -> str:
    return f"{places:+}" if places else ""


def rounded(value: Any, form: str) -> str:
    """Returns a value as odds, as a percent, or else by a specification for `format`."""
    write = {"odds": odds, "percent": percent}.get(form) or f"{{:{form}}}".format
    return "" if value is None else write(value)


def cell(column: str, value: Any) -> str:
    """Returns a value in the format that the catalogue gives its column."""
    is_real = column in COLUMNS and COLUMNS[column].kind in ("rating", "ratio")
    return rounded(value, COLUMNS[column].format if is_real else "")


def quadrant_records(team: Mapping[str, Any]) -> list[str]:
    """Returns a team's wins and losses in each quadrant, from its hardest games to its easiest."""
    return [f"{team[f'quadrant_{n}_wins']}-{team[f'quadrant_{n}_losses']}" for n in range(1, 5)]


def plain(text: str) -> str:
    """Returns text without what drives a terminal or turns text round, and what XML forbids."""
    return UNPRINTABLE.sub(" ", text)

"""Days, records and games, as a sport's followers say them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TypeVar

from rams_core.competition.sides import ANY, Outcomes, Places
from rams_core.games import tie_word
from rams_core.names import SHORT_FORMS, other_names
from tasks.analysis.competition.standings import Standings
from tasks.report.site.cover import unaccented
from tasks.report.words import ordinal
from warehouse.queries import Row
from warehouse.rows import Game

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
VISITOR_FIRST = ("football", "basketball", "baseball", "hockey")
Said = TypeVar("Said")


def day(when: date | None, with_year: bool = True) -> str:
    return f"{when.day} {MONTHS[when.month - 1]}{f' {when.year}' * with_year}" if when else ""


def record_in_words(sport: str | None, team: Row) -> str:
    words = {"wins": ("win", "s"), "ties": (tie_word(sport).lower(), "s"), "losses": ("loss", "es")}
    counts = [
        f"{team[key]} {word}{ending if team[key] > 1 else ''}"
        for key, (word, ending) in words.items()
        if team[key]
    ]
    return _listed(counts, "and")


def between(sport: str | None, game: Game) -> str:
    return "at" if sport in VISITOR_FIRST and not game["is_neutral"] else "v"


def in_order(sport: str | None, home: Said, away: Said) -> tuple[Said, Said]:
    """Returns what is said of a game's two sides, in the order that its sport names them."""
    return (away, home) if sport in VISITOR_FIRST else (home, away)


def official(frozen: Standings) -> str:
    when = f"Frozen on {day(frozen.frozen_at)}, from results through {day(frozen.as_of)}."
    return f"Official: {frozen.official}. {when}"


def division(name: str) -> str:
    """Returns a feed's fcs as FCS, and its ii as Division II."""
    if re.fullmatch("i{1,3}", name):
        return f"Division {name.upper()}"
    return name.upper() if name.islower() and len(name) <= 4 else name


def search_words(team_id: str, name: str, others: Iterable[str]) -> str:
    """Returns all that a team may be found by. `others` are its other names, and its groups."""
    words = _words(name)
    initials = "".join(word[0] for word in words)
    short = [
        b if word == a else a for word in words for a, b in SHORT_FORMS.items() if word in (a, b)
    ]
    own_id = re.findall(r"\w+", unaccented(team_id)) * (not team_id.isdigit())
    more = _words(" ".join([*other_names(name), *others]))
    return " ".join(dict.fromkeys([*words, *short, "".join(words), f"{initials}u", *own_id, *more]))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"['.&]", "", unaccented(text)))


def place_in_the_draw(side: Outcomes | Places) -> str:
    if isinstance(side, Outcomes):
        matches = _listed([number.upper() for number in side.numbers])
        word = "match " if all(map(str.isdecimal, side.numbers)) else ""
        return f"{'Winner' if side.is_winner else 'Loser'} of {word}{matches}"
    place = _listed([*map(ordinal, side.ranks)])
    if not side.groups or ANY in side.groups:
        return f"{place} in {'a group' if side.groups else 'the table'}"
    return f"{place} in group {_listed([name.title() for name in side.groups])}"


def _listed(words: Sequence[str], last_joint: str = "or") -> str:
    return f" {last_joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

"""What one side of a match may say in place of a team's name."""

import re
from dataclasses import dataclass, field
from math import inf

ANY = "*"  # group
BYE = "bye"
NAMED = "="  # before a team's name in the settings, which may then look like anything


@dataclass(frozen=True)
class Named:
    """A team, by its id or its name."""

    name: str
    room = 1  # how many sides of a draw may say this

    def __str__(self) -> str:
        return self.name if read_side(self.name) == self else NAMED + self.name


@dataclass(frozen=True)
class Outcomes:
    """The winner or the loser of a match. Of several, a lot picks one."""

    numbers: tuple[str, ...]
    is_winner: bool

    @property
    def room(self) -> int:
        return len(self.numbers)

    def __str__(self) -> str:
        way = "Winner " if self.is_winner else "Loser "
        return "/".join((way[0] if n.isdecimal() else way) + n for n in self.numbers)


@dataclass(frozen=True)
class Places:
    """A place in a table. With no group, there is only one table."""

    ranks: tuple[int, ...]
    groups: tuple[str, ...]
    text: str = field(default="", compare=False)  # as it was written, which may be a team's name

    @property
    def room(self) -> float:
        return inf if ANY in self.groups else max(map(len, (self.ranks, self.groups, *self.groups)))

    def __str__(self) -> str:
        ranks, groups = "/".join(map(str, self.ranks)), "/".join(self.groups)
        if all(group == ANY or (len(group) == 1 and group.isalpha()) for group in self.groups):
            return ranks + groups.upper()
        return f"{ranks} group {groups}"


Side = Named | Outcomes | Places | None  # None is a bye


_RANK_OF_WORD = {"winner": 1, "first": 1, "runnerup": 2, "second": 2, "third": 3, "fourth": 4}
_RANK = r"(?P<rank>\d{1,3}(?:st|nd|rd|th)?|winners?|runners?[- ]?up|first|second|third|fourth)"
_GROUP_WORD = r"(?:groups?|grp|pools?|gruppe|grupo|groupe|girone|poule)\.?"
_JOINING = r"(?:[ -]placed?)?(?: team)?(?: (?:in|of|from))?"
_PLACES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:best )?{_RANK}{_JOINING}[ .-]*{_GROUP_WORD} ?(?P<groups>.+)",
        rf"{_GROUP_WORD} (?P<groups>.+?)[ :-]+{_RANK}{_JOINING}",
        rf"(?P<best>best) {_RANK}{_JOINING}(?: #?\d)?",
        rf"(?:seed |no\.? ?|#)?(?!winner){_RANK}{_JOINING}(?: seed)?",
        rf"(?:best )?{_RANK}{_JOINING}[ .-]*"
        r"\(?(?P<groups>\*|[a-z]{1,8}|[a-z](?: ?[/,] ?[a-z])+)\)?",
        r"(?P<groups>[a-z])(?P<rank>\d)",
        rf"(?=\d){_RANK}{_JOINING} (?P<groups>.+)",
    )
]
_MATCH_WORD = r"(?:match|game|tie|no|m|g)?[ .#]*"
_OUTCOMES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<way>w|l|winners?|losers?)(?: of)?[ .:-]*{_MATCH_WORD}(?P<number>\d+)",
        rf"{_MATCH_WORD}(?P<number>\d+)[ :-]+(?P<way>winner|loser)s?",
        rf"(?P<way>winner|loser)s?(?: of)?[ :-]+(?:(?:match|game|tie) )?"
        rf"(?!{_GROUP_WORD})(?P<number>.+)",
        rf"(?!{_GROUP_WORD})(?P<number>.*\d)[ :-]+(?P<way>winner|loser)s?",
    )
]


def read_side(text: str) -> Side:
    """Returns what a side in the settings stands for."""
    return None if text.casefold() == BYE else side_of(text) or Named(text.removeprefix(NAMED))


def side_of(written: str) -> Outcomes | Places | None:
    """Returns what a text stands for, or None for what can only be a team's name."""
    text = " ".join(written.casefold().split())
    if text.startswith(NAMED) or len(text) > 400:
        return None
    options = [_first_match(_OUTCOMES, part.strip()) for part in text.split("/")]
    if len({option and option["way"][0] for option in options}) == 1 and options[0]:
        numbers = tuple(match_label(option["number"]) for option in options if option)
        return Outcomes(numbers, options[0]["way"][0] == "w")
    if re.fullmatch(r"\d+( ?/ ?\d+)+", text):
        return Places(tuple(map(int, text.split("/"))), (), written)
    if not (match := _first_match(_PLACES, text)):
        return None
    digits, captured = re.match(r"\d+", match["rank"]), match.groupdict()
    rank = (
        int(digits[0])
        if digits
        else _RANK_OF_WORD[re.sub(r"s?[- ]?up$", "up", match["rank"]).removesuffix("s")]
    )
    groups = re.split("[/,]", captured.get("groups") or (ANY if captured.get("best") else ""))
    return Places((rank,), tuple(filter(None, map(group_label, groups))), written) if rank else None


def _first_match(patterns: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)


def group_label(name: str) -> str:
    """Returns the same for Group A, pool a and A."""
    return re.sub(rf"^{_GROUP_WORD} ", "", " ".join(name.casefold().split()))


def match_label(number: str) -> str:
    """Returns the same for 7, 07, M7 and Match 7."""
    return re.sub(rf"^{_MATCH_WORD}0*(\d+?)(\.0)?$", r"\1", " ".join(number.casefold().split()))

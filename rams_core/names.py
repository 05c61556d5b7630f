"""Team names: what makes two spellings the same, and which team a name means."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from rams_core.grouping import grouped

# Words for the kind of club, which come and go in its name.
CLUB_WORD = re.compile(
    "ac|acf|afc|aj|as|balompie|bc|bv|ca|calcio|cd|cf|cfc|club|de|fc|fsv|futbol|hsc|ogc|osc|rc|rcd"
    "|sc|sco|sd|ss|ssc|sv|tsg|ud|us|vfb|vfl"
)
COUNTRY = r" \(([A-Z]{3})\)$"  # after a club's name, as in Liverpool FC (ENG)
# After a name, each of these makes it another team's: Iowa State, Texas A&M, Elm B, Elm U19.
ANOTHER_TEAM = r"st|tech|am|[a-z]|i+|u?\d+"
MOST_REPORTED = 10
MOST_SUGGESTIONS = 5

_KNOWN_NAMES = tomllib.loads(files("rams_core").joinpath("names.toml").read_text("utf-8"))
CLUBS: dict[str, str] = _KNOWN_NAMES["clubs"]
NATIONS: dict[str, str] = _KNOWN_NAMES["nations"]
NICKNAMES: dict[str, str] = _KNOWN_NAMES["nicknames"]
SHORT_FORMS = {
    word: short for short, words in _KNOWN_NAMES["short_forms"].items() for word in words.split()
}

Aliases = Mapping[str, Sequence[str]]


class TeamIndex:
    """Says which of some teams a name means.

    There are three degrees of trust, and each finds all that the one before it does. `exactly`
    is for text that may be no team at all, `surely` for a team that may not be among these, and
    `loosely` for one that should be. Each returns an id, or None unless just one team fits.

    `names` are by id, and as pairs they may give an id several. `aliases` are the league's.
    `former` leads from the names that teams have had to their ids, or to their next names.
    """

    def __init__(
        self,
        names: Mapping[str, str] | Iterable[tuple[str, str]],
        aliases: Aliases | None = None,
        former: Mapping[str, str] | None = None,
    ) -> None:
        self._pairs = list(names.items() if isinstance(names, Mapping) else names)
        self.names = dict(self._pairs)
        self._aliases = {
            folded(alias): (name, *others)
            for name, others in (aliases or {}).items()
            for alias in (name, *others)
        }
        self._by_spelling = grouped(
            (folded(text), team) for team, name in self._pairs for text in (team, name)
        )
        for old_name in former or ():
            heir = _only(self.spelled(last_name(old_name, former or {})))
            if heir and not self.spelled(old_name):
                self._by_spelling[folded(old_name)] = [heir]
                self._pairs.append((heir, old_name))

    def exactly(self, name: str) -> str | None:
        return _only(self.exact_fits(name))

    def surely(self, name: str) -> str | None:
        return _only(self.sure_fits(name))

    def loosely(self, name: str) -> str | None:
        return _only(self.loose_fits(name))

    def spelled(self, name: str) -> set[str]:
        """Returns the teams that have or had this id or name, but for letter case and accents."""
        return set(self._by_spelling.get(folded(name), ()))

    def exact_fits(self, name: str) -> set[str]:
        """Returns the teams that are spelled so, or else as one of the name's aliases is."""
        if name in self.names:
            return {name}
        if len(teams := self.spelled(name)) > 1:
            return {team for team in teams if self.names[team] == name} or teams
        return teams or self._by_alias(name, self.spelled)

    def sure_fits(self, name: str) -> set[str]:
        """Returns the exact fits, or else the same club under another form of its name.

        An alias may be just the end of a name, so that NYY leads to the New York Yankees.
        """
        return (
            self.exact_fits(name)
            or self._same_club(name)
            or self._shortened(name)
            or _as_a_school(name, lambda school: self.spelled(school) or self._shortened(school))
            or self._by_alias(name, self._same_club)
            or self._by_alias(name, lambda alias: self._having(f" {_plain(alias)}$"))
        )

    def loose_fits(self, name: str) -> set[str]:
        """Returns the sure fits, or else the teams with these words in their names or nicknames.

        Iowa does not fit Iowa State alone, but beside Northern Iowa it makes both candidates.
        """
        return (
            self.sure_fits(name)
            or _as_a_school(name, lambda school: self._with_words(school, start="^"))
            or self._with_words(name)
        )

    def _with_words(self, name: str, start: str = "") -> set[str]:
        if not _plain(name):
            return set()
        teams = self._having(f"{start} {_plain(name)}( |$)") | self._nicknamed(name)
        if len(teams) == 1:
            teams -= self._having(f" {_plain(name)} ({ANOTHER_TEAM})( |$)") | self._placed(name)
        return teams

    def typed_fits(self, text: str) -> set[str]:
        """Returns the loose fits, or else the teams with a word that begins so.

        It is only for a person, who can be told which team was taken.
        """
        if teams := self.loose_fits(text):
            return teams
        begun = {team for team, name in self._pairs if f" {folded(text)}" in f" {folded(name)}"}
        return begun if len(begun) > 1 else begun - self._placed(text)

    def paired(self, others: Mapping[str, str]) -> dict[str, str]:
        """Returns the sure team of each of another source's names, by that source's ids.

        Two of its teams never get one of these: the one that is spelled the same keeps it.
        """
        teams = {key: team for key, name in others.items() if (team := self.surely(name))}
        claims = Counter(teams.values())
        return {
            key: team
            for key, team in teams.items()
            if claims[team] == 1 or self.exactly(others[key])
        }

    def suggestion(self, name: str) -> str:
        """Returns a question that names the teams that may be meant, or "" if none is near."""
        by_name = {folded(team_name): team for team, team_name in self._pairs}
        teams = self.typed_fits(name) or {by_name[key] for key in by_name if folded(name) in key}
        near = sorted(teams, key=lambda team: (self.names[team], team)) or [
            by_name[key] for key in get_close_matches(folded(name), by_name, n=3, cutoff=0.7)
        ]
        return f"Did you mean {self.listed(near)}?" if near else ""

    def listed(self, teams: Sequence[str]) -> str:
        """Returns the first few teams' names, each with its id if that is not just the name."""
        return " or ".join(
            name if folded(name := self.names[team]) == folded(team) else f"{name} (id {team})"
            for team in teams[:MOST_SUGGESTIONS]
        )

    def _by_alias(self, name: str, teams_of: Callable[[str], set[str]]) -> set[str]:
        return next(filter(None, map(teams_of, self._aliases.get(folded(name), ()))), set())

    def _shortened(self, name: str) -> set[str]:
        """Returns the teams of which one name cuts words short: N Elm is North or Northern Elm."""
        long_words = set(_words(name)).intersection(SHORT_FORMS)
        return {
            team
            for team, team_name in self._by_short_name.get(_plain(name), ())
            for theirs in [set(_words(team_name)).intersection(SHORT_FORMS)]
            if long_words < theirs or theirs < long_words
        }

    def _same_club(self, name: str) -> set[str]:
        namesakes = self._by_shared_id.get(shared_id(name), ())
        return {team for team, team_name in namesakes if are_one_club(name, team_name)}

    def _nicknamed(self, name: str) -> set[str]:
        clubs = (club for club, words in NICKNAMES.items() if _plain(name) in words.split())
        return {team for club in clubs for team, _ in self._by_shared_id.get(club, ())}

    def _placed(self, name: str) -> set[str]:
        """Returns those such as Miami (OH), whose place is there to tell them from this name."""
        start = f"{folded(name)} ("
        return {team for team, team_name in self._pairs if folded(team_name).startswith(start)}

    def _having(self, pattern: str) -> set[str]:
        search = re.compile(pattern).search
        return {team for team, name in self._pairs if search(f" {_plain(name)}")}

    @cached_property
    def _by_short_name(self) -> dict[str, list[tuple[str, str]]]:
        return grouped((_plain(name), (team, name)) for team, name in self._pairs)

    @cached_property
    def _by_shared_id(self) -> dict[str, list[tuple[str, str]]]:
        return grouped((shared_id(name), (team, name)) for team, name in self._pairs)


@lru_cache(100_000)
def folded(text: str) -> str:
    """Returns the text in small letters, without accents, and with single spaces."""
    letters = unicodedata.normalize("NFKD", text.replace("\u2019", "'")).casefold()
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def core_words(name: str) -> list[str]:
    """Returns a name's folded words, without those such as FC unless it has no others."""
    words = _words(name)
    return [word for word in words if not CLUB_WORD.fullmatch(word)] or words


def short_words(name: str) -> list[str]:
    """Returns a name's core words in their short forms, without "the" and "and"."""
    return [SHORT_FORMS.get(word, word) for word in core_words(name) if word not in ("the", "and")]


def club_id(name: str) -> str:
    """Returns an id without FC, a founding year and the like. It keeps a country such as (ENG)."""
    core = _without_trimmings(name)
    club = CLUBS.get(core, core)
    if country := re.search(COUNTRY, name):
        club += f" {country[1].lower()}"
    return CLUBS.get(club, club)


@lru_cache(100_000)
def shared_id(name: str) -> str:
    """Returns what a team's names have in common, in any league. A second team keeps its 2."""
    words = core_words(re.sub(COUNTRY, "", name).replace("&", " and "))
    if not words:
        return name.casefold()
    is_numbered = re.fullmatch(r"\d", words[-1]) or "under" in words or "team" in words
    core = " ".join(words) if is_numbered else club_id(" ".join(words))
    return NATIONS.get(core, core)


def are_one_club(name: str, other: str) -> bool:
    """Returns whether two names have one `shared_id`, and agree in what that leaves out.

    Elm may be Elm FC, but Elm AFC is not, and nor is Oak (ENG) Oak (URU), or Elm 12 Elm 13.
    """
    have_countries = re.search(COUNTRY, name) and re.search(COUNTRY, other)
    if shared_id(name) != shared_id(other) or (have_countries and club_id(name) != club_id(other)):
        return False
    words, other_words = (set(_words(re.sub(COUNTRY, "", text))) for text in (name, other))
    is_by_list = _without_trimmings(name) != _without_trimmings(other)
    return is_by_list or words <= other_words or other_words <= words


def are_known_apart(name: str, other: str) -> bool:
    """Returns whether the lists know both clubs, and as two."""
    known = {*CLUBS.values(), *_KNOWN_NAMES["other_clubs"]}
    return len({shared_id(name), shared_id(other)} & known) == 2


def other_names(name: str) -> list[str]:
    """Returns what else a team is called in any league, for a search to find it by."""
    club = shared_id(name)
    spellings = [f"{other} {club}" for other, usual in (CLUBS | NATIONS).items() if usual == club]
    return [*spellings, NICKNAMES.get(club, "")]


def last_name(name: str, renames: Mapping[str, str]) -> str:
    """Returns what `name` has become, through any number of renames."""
    following = {folded(old): new for old, new in renames.items()}
    while folded(name) in following:
        name = following.pop(folded(name))
    return name


def some_of(items: Sequence[str], between: str = ", ", most: int = MOST_REPORTED) -> str:
    """Returns the first few items as text, with a count of the rest."""
    more = len(items) - most
    return between.join(items[:most]) + (f" and {more:,} more" if more > 0 else "")


def _as_a_school(name: str, teams_of: Callable[[str], set[str]]) -> set[str]:
    return next(filter(None, map(teams_of, _schools().get(_plain(name), ()))), set())


@cache
def _schools() -> dict[str, list[str]]:
    return {_plain(name): others for name, others in _KNOWN_NAMES["schools"].items()}


def _only(teams: set[str]) -> str | None:
    return min(teams) if len(teams) == 1 else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"['.]", "", folded(name)))


def _without_trimmings(name: str) -> str:
    """Returns a name without its country, its numbers, and words such as FC."""
    words = core_words(re.sub(COUNTRY, "", name))
    return " ".join([word for word in words if not word.isdigit()] or words)


@lru_cache(100_000)
def _plain(name: str) -> str:
    """Returns a name's core words in their short forms, without a founding year."""
    words = short_words(name.replace("&", ""))
    return " ".join(word for word in words if not re.fullmatch(r"1[89]\d\d", word))

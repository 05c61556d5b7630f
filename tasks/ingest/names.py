"""Names and labels that look alike, and may be one. Which team a name means is `TeamIndex`'s."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from statistics import median

import pandas as pd

from rams_core.games import sides_of
from rams_core.grouping import grouped
from rams_core.names import MOST_REPORTED, are_known_apart, core_words, folded, short_words

MOST_ALIKE = 12  # a likeness that more names share is a pattern, not a slip
FULL_SCHEDULE_SHARE = 0.7  # of the usual team's games. A team that is split in two has half


def one_spelling(labels: pd.Series) -> pd.Series:
    """Returns the labels, with the commonest form for those that differ only in letter case."""
    counts = Counter(labels.dropna())
    best = {
        text.casefold(): text for text in sorted(counts, key=lambda t: (counts[t], t.swapcase()))
    }
    return labels.map({text: best[text.casefold()] for text in counts}).astype(object)


def plain_spelling(team_id: str) -> str:
    """Returns an id without a final full stop, and with letters of the usual width."""
    narrow = re.sub(
        "[\uff01-\uffef]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), team_id
    )
    return narrow.removesuffix(".")


def near_duplicates(games: pd.DataFrame) -> list[str]:
    """Returns a message for each two teams of a season that may be one. Nothing is merged."""
    hints: dict[tuple[str, str], str | None] = {}
    for _, season in games.groupby("season"):
        sides = sides_of(season, "team", "game_date")
        counts, days = Counter(sides["team"]), sides.groupby("team")["game_date"].unique()
        # Teams that meet, play on one day, or each have a whole schedule, are two teams.
        met = set(zip(season["home_team"], season["away_team"], strict=True))
        whole = max(2, FULL_SCHEDULE_SHARE * median(counts.values()))
        for a, b in sorted(set(_alike(list(counts)))):
            is_full = min(counts[a], counts[b]) >= whole
            if is_full or {(a, b), (b, a)} & met or (set(days[a]) & set(days[b])) - {pd.NaT}:
                hints[a, b] = None
            hints.setdefault((a, b), merge_hint(*sorted((a, b), key=counts.__getitem__)))
    return [hint for hint in hints.values() if hint][:MOST_REPORTED]


def namesakes(teams: pd.DataFrame, seasons: Collection[int]) -> list[str]:
    """Returns a message for each team that left the league for good before a near-namesake came.

    `teams` has each one's `team`, `first_season` and `last_season`. One of the two must be in
    `seasons` with its first or last.
    """
    spans = {
        name: span for name, *span in teams[["team", "first_season", "last_season"]].to_numpy()
    }
    pairs = likely_the_same(list(spans))
    return [
        merge_hint(old, new)
        for old, new in sorted({*pairs, *((b, a) for a, b in pairs)})
        if spans[old][1] < spans[new][0] and (spans[old][1] in seasons or spans[new][0] in seasons)
    ][:MOST_REPORTED]


def likely_the_same(names: list[str]) -> set[tuple[str, str]]:
    """Returns the pairs that are spelled alike, or of which one has all the other's words, less
    the clubs that are known to be two."""
    # Initials such as ESTAC or UC come and go.
    words = {name: set(core_words(re.sub(r"\b[A-Z]{2,5}\b", "", name) or name)) for name in names}
    pairs = {
        (a, b)
        for a, b in _sharing((word, name) for name in words for word in words[name])
        if (words[a] <= words[b] or words[b] <= words[a]) and _marks(words[a]) == _marks(words[b])
    }.union(_alike(names))
    return {pair for pair in pairs if not are_known_apart(*pair)}


def merge_hint(name: str, other: str) -> str:
    entry = " = ".join(json.dumps(text, ensure_ascii=False) for text in (name, other))
    return (
        f"'{name}' and '{other}' are rated as two teams. If they are one, put this under "
        f"[merge] in a corrections file: {entry}"
    )


def _marks(words: Collection[str]) -> frozenset[str]:
    """Returns the parts of a name that set a team apart.

    Under 12s and Under 13s, or an A and a B team, differ on purpose, unlike a founding year.
    """
    marks = r".|[ivx]+|(?!1[89]\d\d$).*\d.*|(north|south)?(east|west)?(ern)?"
    return frozenset(word for word in words if word and re.fullmatch(marks, word))


def are_alike(name: str, other: str) -> bool:
    return any(_alike([name, other]))


def _alike(names: list[str]) -> Iterator[tuple[str, str]]:
    """Yields the pairs that a slip sets apart, or in which one's words begin the other's."""
    words = {name: short_words(name) for name in sorted(names)}
    yield from _sharing((key, name) for name in words for key in _slips(name, words[name]))
    starts = {name: tuple(word[:3] for word in words[name]) for name in words}
    for a, b in _sharing(((starts[name], _marks(words[name])), name) for name in words):
        if all(x.startswith(y) or y.startswith(x) for x, y in zip(words[a], words[b], strict=True)):
            yield a, b


def _slips(name: str, words: list[str]) -> Iterator[object]:
    """Yields keys, of which a name shares one with any slip in typing it."""
    marks, letters = _marks(words), "".join(words)
    shorter = {letters[:at] + letters[at + 1 :] for at in range(len(letters))}
    for spelling in {letters, *(shorter if 5 <= len(letters) <= 60 else ())}:
        yield spelling, marks
    yield re.sub(r" ?\(\w\)$", "", folded(name))  # as in Swan (H)
    if len(letters) == 4:
        yield frozenset(letters), letters[0]


def _sharing(keyed_names: Iterable[tuple[object, str]]) -> Iterator[tuple[str, str]]:
    """Returns each two names that have a key in common, unless very many have it."""
    groups = grouped(keyed_names).values()
    return (pair for names in groups if len(names) <= MOST_ALIKE for pair in combinations(names, 2))

"""Team names: what makes two spellings the same, and which look alike."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

# Words for the kind of club, which come and go in its name.
CLUB_WORD = re.compile(
    "ac|acf|afc|aj|as|balompie|bc|bv|ca|calcio|cd|cf|cfc|club|de|fc|fsv|futbol|hsc|ogc|osc|rc|rcd"
    "|sc|sco|sd|ss|ssc|sv|tsg|ud|us|vfb|vfl"
)
SHORT_FORMS = {"utd": "united", "state": "st", "saint": "st", "and": "", "the": ""}
MOST_ALIKE = 12  # a likeness that more names share is a pattern, not a slip
MOST_REPORTED = 10


def folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("\u2019", "'")).casefold()
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def core_words(name: str) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['.]", "", folded(name)))
    return [word for word in words if not CLUB_WORD.fullmatch(word)] or words


def near_duplicates(games: pd.DataFrame) -> list[str]:
    """A message for each two teams of a season that may be one. Nothing is merged."""
    found: dict[tuple[str, str], None] = {}
    for _, season in games.groupby("season"):
        names = pd.concat([season["home_team"], season["away_team"]])
        counts = Counter(names)
        if not (pairs := set(_alike(list(counts)))):
            continue
        # Teams that meet, or play on one day, are two teams.
        met = set(zip(season["home_team"], season["away_team"], strict=True))
        days = pd.concat([season["game_date"]] * 2).groupby(names.to_numpy()).unique()
        for a, b in sorted(pairs):
            if not ({(a, b), (b, a)} & met or (set(days[a]) & set(days[b])) - {pd.NaT}):
                found[(a, b) if counts[a] <= counts[b] else (b, a)] = None
    return [
        f"'{rare}' and '{common}' are rated as two teams. If they are one, put this under "
        f"[merge] in a corrections file: {_quoted(rare)} = {_quoted(common)}"
        for rare, common in list(found)[:MOST_REPORTED]
    ]


def _alike(names: list[str]) -> Iterator[tuple[str, str]]:
    by_letters: defaultdict[object, list[str]] = defaultdict(list)
    by_starts: defaultdict[object, list[str]] = defaultdict(list)
    words = {name: [SHORT_FORMS.get(w, w) for w in core_words(name)] for name in sorted(names)}
    for name, own in words.items():
        # Under 12s and Under 13s, or an A and a B team, differ on purpose.
        marks = tuple(w for w in own if len(w) == 1 or re.search(r"\d|^[ivx]+$", w))
        letters = "".join(own)
        slips = {letters[:at] + letters[at + 1 :] for at in range(len(letters))}
        for spelling in {letters, *(slips if 5 <= len(letters) <= 60 else ())}:
            by_letters[spelling, marks].append(name)
        by_starts[tuple(word[:3] for word in own), marks].append(name)
    for group in by_letters.values():
        yield from combinations(group, 2) if len(group) <= MOST_ALIKE else ()
    for group in by_starts.values():
        for a, b in combinations(group, 2) if len(group) <= MOST_ALIKE else ():
            if all(
                x.startswith(y) or y.startswith(x) for x, y in zip(words[a], words[b], strict=True)
            ):
                yield a, b


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace("\\", "\\\\").replace('"', '\\"'))

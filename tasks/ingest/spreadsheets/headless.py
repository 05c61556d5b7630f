"""Files with no header: columns told apart by what is in them, and a newspaper's list of scores."""

import re
from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from rams_core.names import folded
from tasks.ingest.cells import collect
from tasks.ingest.headers import HEADER_WITHIN_LINES
from tasks.ingest.rows import tidy
from tasks.ingest.spreadsheets.dating import DATE
from tasks.ingest.spreadsheets.endings import is_an_ending
from tasks.ingest.spreadsheets.results import DASH, KICKOFF_TIME, NUMBER

Lines = Sequence[tuple[int, list[str]]]

MOST_TEXT_COLUMNS = 6
KINDS = {
    "date": rf"(?i)(?=.*({DATE}|^\d{{4}}-\d\d-\d\d|^(19|20)\d{{6}}$))(?=.*\d\W*\d\W*\d).*",
    "number": NUMBER,
    "time": KICKOFF_TIME,
    "scores": rf"{NUMBER}{DASH}{NUMBER}(?:[\s,;(].*)?",
    "site": r"(?i)@|at|vs?\.?",
    "dash": DASH,
    "text": r".*[^\W\d].*",
}
_NAME = r"(?:(?:No\. ?|#)\d+ |\(\d+\) )?(?P<{}_team>(?=\S)[^;\t|]*?[^\W\d_][^;\t|]*?)"
_FIRST, _SECOND = _NAME.format("first"), _NAME.format("second")
_SCORES = [rf"(?P<{order}_score>{NUMBER})" for order in ("first", "second")]
_SITE = r"(?P<site>at|@|vs?\.?)"
_NOTES = r"[\s,;.]*(?P<notes>\(.*\)|\d?OT|SO|aet|\d+ inn\w*|forfeit)?[\s.]*"
_OFF = r"(?P<notes>ppd|postponed|cancell?ed)"
_BOTH = f"{_SCORES[0]}{DASH}{_SCORES[1]}"
_REST = rf"(?:{_SITE} )?{_SECOND} {_SCORES[1]}{_NOTES}"
LIST_LINES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_FIRST},? (?:def\.?|d\.|beat|defeated) {_SECOND},? {_BOTH}{_NOTES}",
        rf"{_FIRST} {_BOTH} {_SECOND}(?: {_NOTES})?",
        rf"{_FIRST} {_SCORES[0]} ?(?:[,;|]|{DASH}) ?{_REST}",
        rf"{_FIRST} {_SCORES[0]} (?!\d{{1,3}} ){_REST}",  # as in Inter 99 3 Elm 2
        rf"{_FIRST} {_SITE} {_SECOND},? \(?{_OFF}\b.*",
    )
]
_WHOLE_DATE = (
    r"(?i)(\w+day,? |\w{3}\.?,? )?"
    r"(\d+[./-]\d+[./-]\d+|(\d\d?\w{0,2} [a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?\w{0,2}),? \d{4})"
)
HALF_TIME = r"(?<=[^\W\d]) \(\d+\)(?= \d)|(?<=\d) \(\d+\)(?=[,;.]|$)"
_NO_TEAM = (
    r"(?i)week|wk|round|matchday|game|day|total"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day,?( \w+\.?)?"
    r"|(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?"
    r"|.*\d,.*|[^(]*\).*|.*\([^)]*"  # it has taken in another score, or half of a remark
    r"|.*(\d[-\u2013:.]\d|[@\[]).*"  # or a time, a half-time score or a ground
)


def by_contents(lines: Lines) -> pd.DataFrame | None:
    """Returns the cells of a file with no header.

    The first row with two teams and their scores says what each column is.
    """
    for at, (_, cells) in enumerate(lines[:HEADER_WITHIN_LINES]):
        if places := _places(cells, lines[at:]):
            header = [f"column {number + 1}" for number in range(len(cells) + 1)]  # one for notes
            told = "It has no header, so its columns are read by what they hold"
            return _with_sites(collect(lines[at:], header, places, True), lines[:at], told)
        if sum(map(bool, map(str.strip, cells))) > 2:
            break  # a header that we do not know
    return None


def as_a_list(lines: Lines) -> pd.DataFrame | None:
    """Returns the games in lines such as Elm Falls 21, Fir Lake 7 (OT), under any dates."""
    columns = ["first_team", "first_score", "second_team", "second_score", "site", "notes", "date"]
    games = {line: _listed(", ".join(filter(None, map(tidy, cells)))) for line, cells in lines}
    if 2 * sum("lone_cell" not in game for game in games.values()) < len(games) / 2 + 1:
        return None
    columns = [
        role for role in columns if "score" in role or any(role in game for game in games.values())
    ]
    table = pd.DataFrame(games.values(), pd.Index(games, name="line"), [*columns, "lone_cell"])
    told = "It is read as a list of scores, each line a team and its score and then another"
    return _with_sites(table.astype(object).fillna("").assign(extra_cells=0), [], told)


def _places(cells: list[str], lines: Lines) -> dict[str, int]:
    found: dict[str, list[int]] = {kind: [] for kind in (*KINDS, "overtime", "other")}
    for at, text in ((at, text) for at, cell in enumerate(cells) if (text := tidy(cell))):
        kinds = (kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, text))
        found["overtime" if is_an_ending(text) else next(kinds, "other")].append(at)
    numbers, teams = found["number"], _team_places(found["text"], lines)
    if len(teams) != 2 or found["other"] or len(found["date"]) > 1:
        return {}
    places = dict(zip(("first_team", "second_team"), teams, strict=True))
    if len(numbers) + 2 * len(found["scores"]) == 3 and numbers[0] < min(teams + found["scores"]):
        places["week"] = numbers.pop(0)
    if len(numbers) + 2 * len(found["scores"]) != 2:
        return {}
    places |= dict(zip(("first_score", "second_score"), numbers, strict=False))
    places |= {
        role: own[0] for role in ("date", "time", "site", "overtime") if (own := found[role])
    }
    places |= dict(zip(["scores_first_first"], found["scores"], strict=False))
    places.setdefault("notes", max(*places.values(), *found["text"]) + 1)
    return dict(sorted(places.items(), key=lambda one: one[1]))


def _team_places(texts: list[int], lines: Lines) -> list[int]:
    """Returns the two columns of text that hold the same names, as a ground's does not."""
    if not 2 < len(texts) <= MOST_TEXT_COLUMNS:
        return texts
    names = {at: {folded(own[at]) for _, own in lines if at < len(own)} - {""} for at in texts}
    shared = {(a, b): len(names[a] & names[b]) for a, b in combinations(texts, 2)}
    best, next_best = sorted(shared, key=shared.__getitem__, reverse=True)[:2]
    return list(best) if shared[best] > 2 * shared[next_best] else []


def _listed(text: str) -> dict[str, str]:
    dated = re.match(rf"{_WHOLE_DATE}\b[\s,;:-]*", text)
    rest = text[dated.end() :] if dated else text
    rest = re.sub(HALF_TIME, "", rest)
    for match in (pattern.fullmatch(rest) for pattern in LIST_LINES if len(rest) < 200):
        if match and not any(
            re.fullmatch(_NO_TEAM, match[f"{n}_team"]) for n in ("first", "second")
        ):
            game = {role: cell.strip(" ,") for role, cell in match.groupdict().items() if cell}
            return game | ({"date": dated[0].strip(" ,;:-")} if dated else {})
    return {"lone_cell": text}


def _with_sites(cells: pd.DataFrame, above: Lines, told: str) -> pd.DataFrame:
    """Returns the cells with a site in every row, and with the notice of how they were read."""
    given = cells.get("site", pd.Series("", cells.index)).astype(str).str.rstrip(".")
    if not given.any():
        told += ". Nothing tells the site, so every game is neutral"
    cells["site"] = given.where(given != "", "neutral").astype(object)
    cells.attrs |= {"above": " ".join(above[-1][1]).strip() if above else "", "told": f"{told}."}
    return cells

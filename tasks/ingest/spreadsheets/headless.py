"""Files with no header: columns told apart by what is in them, and a newspaper's list of scores."""

import re
from collections.abc import Sequence
from itertools import combinations
from operator import itemgetter

import pandas as pd

from rams_core.grouping import grouped
from rams_core.names import folded
from tasks.ingest.cells import collect
from tasks.ingest.headers import HEADER_WITHIN_LINES
from tasks.ingest.rows import ORDERS, kind_of, tidy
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
_SCORES = [rf"(?P<{order}_score>{NUMBER})" for order in ORDERS]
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
            return _with_sites(
                collect(lines[at:], header, places, True),
                lines[:at],
                told="It has no header, so its columns are read by what they hold",
            )
        if sum(map(bool, map(str.strip, cells))) > 2:
            break  # a header that we do not know
    return None


def as_a_list(lines: Lines) -> pd.DataFrame | None:
    """Returns the games in lines such as Elm Falls 21, Fir Lake 7 (OT), under any dates."""
    games = {line: _listed(", ".join(filter(None, map(tidy, cells)))) for line, cells in lines}
    if 2 * sum("lone_cell" not in game for game in games.values()) < len(games) / 2 + 1:
        return None
    columns = [
        role
        for role in (
            "first_team",
            "first_score",
            "second_team",
            "second_score",
            "site",
            "notes",
            "date",
        )
        if "score" in role or any(role in game for game in games.values())
    ]
    table = pd.DataFrame(games.values(), pd.Index(games, name="line"), [*columns, "lone_cell"])
    return _with_sites(
        table.astype(object).fillna("").assign(extra_cells=0),
        [],
        told="It is read as a list of scores, each line a team and its score and then another",
    )


def _places(cells: list[str], lines: Lines) -> dict[str, int]:
    """Returns each role's place by what one row holds, or nothing if that row is no game."""
    kinds = grouped((_kind(tidy(cell)), at) for at, cell in enumerate(cells) if tidy(cell))
    numbers, scores, texts = (kinds.get(kind, []) for kind in ("number", "scores", "text"))
    teams = _team_places(texts, lines)
    if len(teams) != 2 or "other" in kinds or len(kinds.get("date", ())) > 1:
        return {}
    places: dict[str, int] = {
        role: kinds[role][0] for role in ("date", "time", "site", "overtime") if role in kinds
    }
    if len(numbers) + 2 * len(scores) == 3 and numbers[0] < min(teams + scores):
        places["week"] = numbers.pop(0)
    if len(numbers) + 2 * len(scores) != 2:
        return {}
    score_roles = ["scores_first_first"] if scores else ["first_score", "second_score"]
    places |= zip(
        ["first_team", "second_team", *score_roles], teams + numbers + scores, strict=True
    )
    places["notes"] = max(*places.values(), *texts) + 1
    return dict(sorted(places.items(), key=itemgetter(1)))


def _kind(text: str) -> str:
    return "overtime" if is_an_ending(text) else kind_of(text, KINDS) or "other"


def _team_places(texts: list[int], lines: Lines) -> list[int]:
    """Returns the two columns of text that hold the same names, as a ground's does not."""
    if not 2 < len(texts) <= MOST_TEXT_COLUMNS:
        return texts
    names = {at: {folded(row[at]) for _, row in lines if at < len(row)} - {""} for at in texts}
    shared = {(a, b): len(names[a] & names[b]) for a, b in combinations(texts, 2)}
    best, next_best = sorted(shared, key=shared.__getitem__, reverse=True)[:2]
    return list(best) if shared[best] > 2 * shared[next_best] else []


def _listed(text: str) -> dict[str, str]:
    dated = re.match(rf"{_WHOLE_DATE}\b[\s,;:-]*", text)
    rest = re.sub(HALF_TIME, "", text[dated.end() :] if dated else text)
    for match in (pattern.fullmatch(rest) for pattern in LIST_LINES if len(rest) < 200):
        if match and not any(re.fullmatch(_NO_TEAM, match[f"{order}_team"]) for order in ORDERS):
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

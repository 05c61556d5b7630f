"""Finding a table's optional columns: by a whole word of the header, or else by what they hold."""

import re
from collections.abc import Callable, Collection, Mapping

import pandas as pd

from config.errors import RamsError
from rams_core.competition.rounds import (
    is_an_exhibition,
    is_league_round,
    is_plainly_a_round,
    knockout_rounds,
    matchups_to_go,
)
from tasks.ingest.cells import UNREAD
from tasks.ingest.dates import is_a_date, time_of_day
from tasks.ingest.headers import key, words_in_order, words_of
from tasks.ingest.rows import NO, ORDERS, YES, Rows, can_read, label, season_number, tidy
from tasks.ingest.spreadsheets.endings import is_an_ending
from tasks.ingest.spreadsheets.pairs import take_shootouts, take_split_scores
from tasks.ingest.spreadsheets.results import (
    FORFEIT_WORDS,
    SCORE_COLUMNS,
    noted_status,
    stated_status,
)
from tasks.ingest.spreadsheets.sites import SITES
from tasks.ingest.spreadsheets.vocabulary import (
    AWAY_WORDS,
    HOME_WORDS,
    MORE_WORDS,
    OTHER_HEADERS,
    TRAILING_WORDS,
)

Values = Collection[str]  # a column's different cells, less the blank ones

FLAGS = (YES | NO) - {"home", "neutral"}
LEAST_SHARE_OF_ROUNDS = 0.8
MOST_KINDS = 30  # of game or division, in a column that is not named for them
ROUNDS = ("week", "round", "stage")


def _each(fits: Callable[[str], object]) -> Callable[[Values], bool]:
    return lambda values: all(can_read(fits, text) and fits(text) for text in values)


def _are_flags(values: Values) -> bool:
    return FLAGS.issuperset(map(str.lower, values))


def _are_rounds(values: Values) -> bool:
    late = knockout_rounds(values)
    known = sum(name in late or is_league_round(name) or is_an_exhibition(name) for name in values)
    return not _are_flags(values) and 2 * known >= len(values)


# What a column must hold to have a role that is only one word of its header.
BY_A_WORD: dict[str, Callable[[Values], bool]] = {
    "new_date": _each(is_a_date),
    "date": _each(is_a_date),
    "time": _each(lambda text: len(text) < len("2000-01-01 ") and time_of_day(text) is not None),
    "exhibition": _are_flags,
    "postseason": _are_flags,
    "neutral": _are_flags,
    "season": _each(lambda text: season_number(text) > 1800),
    "overtime": lambda values: _are_flags([text for text in values if not is_an_ending(text)]),
    "forfeit": lambda values: (
        _are_flags(values) or all(re.fullmatch(FORFEIT_WORDS, text, re.I) for text in values)
    ),
    "status": _each(stated_status),
    "group_name": _each(re.compile(r"(?i)(\w+ )?\w\d?|(group|pool) .*").fullmatch),
    "game_division": lambda values: len(values) <= MOST_KINDS and not _are_flags(values),
    **dict.fromkeys(ROUNDS, _are_rounds),
    "notes": lambda values: not _are_flags(values),
}


def replace_values(rows: Rows, meanings: Mapping[str, Mapping[str, str]]) -> None:
    """Puts what the user says that a column's values mean in their place."""
    for header, by_value in meanings.items():
        columns = [column for column, title in rows.titles.items() if key(title) == key(header)]
        if not columns:
            raise RamsError(f"it has no column '{header}', which values (--value) names.")
        by_text = {tidy(value).casefold(): meaning for value, meaning in by_value.items()}
        for column in columns:
            texts = rows.read(column, str.casefold)
            if absent := sorted(by_text.keys() - set(texts)):
                rows.notices.append(f"No cell of {header} is '{absent[0]}', which has a meaning.")
            rows.cells[column] = texts.map(by_text).fillna(rows.cells[column]).astype(object)


def find_optional_columns(rows: Rows, named: Mapping[str, str]) -> None:
    """Gives each unread column any role that it fits, and drops the rest.

    A role that the user has `named` takes no other column.
    """
    teams = (rows.read(f"{order}_team", str) for order in ORDERS)
    is_game = (rows.cells["lone_cell"] == "") & (sum(team != "" for team in teams) == 2)
    results = rows.columns_like(f"{SCORE_COLUMNS}|^(stated_winner|result)$")
    has_result = rows.matches(next(iter(results), "result"), r"\w")[is_game]
    unread = {
        column: cells
        for column in rows.columns_like(UNREAD)
        if len(cells := rows.read(column, label)[is_game].dropna())
    }
    if "date" not in rows and "date" not in named:
        times = rows.read("time", label).dropna().unique()
        if len(times) and all(map(is_a_date, times)):
            rows.take({"time": "date"})
    if not any(role.endswith("_score") for role in named):
        take_split_scores(rows, unread)
    if "shootout" not in named:
        take_shootouts(rows, rows.among(*unread), is_game)
    declined = [role for role, header in named.items() if not header]
    barred_headers = {word for role in declined for word in OTHER_HEADERS.get(role, "").split()}
    barred_roles = {*named, *(ROUNDS if set(declined) & set(ROUNDS) else ())}
    for column, cells in unread.items():
        if column in rows and key(rows.titles[column]) not in barred_headers:
            role = _by_a_word(rows, rows.titles[column], cells) or _by_values(
                rows, cells, has_result
            )
            if role and role not in barred_roles:
                _take(rows, column, role)
    rows.leave_out(*rows.among(*unread))
    rows.cells = rows.cells.drop(columns=rows.columns_like(UNREAD))


def _by_a_word(rows: Rows, title: str, cells: pd.Series) -> str | None:
    words, values = words_of(title), cells.unique().tolist()
    if words & (HOME_WORDS | AWAY_WORDS):  # it is one side's, and not the game's
        is_firsts = words & HOME_WORDS and words.isdisjoint({"2", "b", "win", "won"})
        return "is_home" if is_firsts and "home_first" not in rows and _are_flags(values) else None
    if words & {"not", "non", "dayof", "made", "reached"}:
        return None
    if noted_status(title.strip("? ")) in ("postponed", "canceled") and _are_flags(values):
        return "is_off"
    is_doubtful = _are_flags(values) or all(map(str.isdigit, values))
    for role, fits in BY_A_WORD.items():
        names = f"{OTHER_HEADERS[role]} {MORE_WORDS.get(role, '')}".split()
        is_named = _ends_with(title, names) if is_doubtful else words.intersection(names)
        if is_named and fits(values):
            return None if role == "group_name" and _are_flags(values) else role
    is_a_year = "year" in words and "date" not in rows and BY_A_WORD["season"](values)
    return "season" if is_a_year else None


def _ends_with(title: str, names: Collection[str]) -> bool:
    """Returns whether a header is about one of these, which flags and numbers cannot show."""
    trailing = "|".join([*TRAILING_WORDS.split(), r"\d+"])
    words = "|".join(" ?".join(name) for name in names)
    return bool(re.search(rf"\b({words})( ({trailing}))*$", " ".join(words_in_order(title))))


def _by_values(rows: Rows, cells: pd.Series, has_result: pd.Series) -> str | None:
    values = cells.unique().tolist()
    lower = set(map(str.lower, values))
    sites = {site for site, words in SITES.items() for word in words if word in lower}
    if all(any(text in words for words in SITES.values()) for text in lower):
        # Beside a home team, H and A say who won.
        is_site = lower & {"@", "at"} or ("home_first" not in rows and {"first", "second"} <= sites)
        return "site" if is_site else None
    if all(map(is_a_date, values)):
        return "date"
    finals = cells.isin([name for name in values if matchups_to_go(name) == 1])
    late = knockout_rounds(values)
    is_round = cells.isin([name for name in values if name in late or is_league_round(name)])
    has_rounds = any(map(is_plainly_a_round, values)) and is_round.mean() >= LEAST_SHARE_OF_ROUNDS
    fits = {
        "overtime": all(map(is_an_ending, values)),
        # A status is Final too, and is so for most games that have been played.
        "status": 2 * (finals & has_result[cells.index]).sum() > max(2, has_result.sum()),
        "stage": has_rounds or (len(values) <= MOST_KINDS and any(map(is_an_exhibition, values))),
        "notes": any(_is_telling(text) for text in values if len(text) > 1),
    }
    return next((role for role, is_fit in fits.items() if is_fit), None)


def _is_telling(text: str) -> bool:
    """Returns whether a text says that a game did not end in the usual way."""
    return bool(is_an_ending(text) or noted_status(text))


def _take(rows: Rows, column: str, role: str) -> None:
    """Reads a column in a role, beside any other that has it."""
    # A flag may stand for another role, with one text for yes and one for no.
    flags = {
        "is_home": ("site", "H", "A"),
        "is_off": ("status", rows.titles[column].strip("? "), ""),
    }
    if role in flags:
        role, yes, no = flags[role]
        rows.cells[column] = rows.read(column, lambda text: yes if text.lower() in YES else no)
    if role not in rows:
        rows.take({column: role})
    elif role in ROUNDS:
        rows.take({column: column.replace(UNREAD, "stage_")})
    elif role in ("postseason", "neutral", "exhibition", "overtime", "forfeit", "status", "notes"):
        first, second = rows.read(role, label), rows.read(column, label)
        if role != "notes":
            said, other = (
                cells.dropna().map(_sense).reindex(cells.index) for cells in (first, second)
            )
            rows.note(
                said.notna() & other.notna() & (said != other),
                f"The columns {rows.titles[role]} and {rows.titles[column]} disagree, "
                "and the first counts",
            )
        is_used = first.isna() | rows.read(column, _is_telling).astype(bool)
        rows.cells[role] = rows.cells[role].mask(is_used & second.notna(), second)
        rows.take({column: column.replace(UNREAD, f"{role}_")})


def _sense(text: str) -> object:
    """Returns what a flag or a status says, so that two spellings of one thing are equal."""
    if text.lower() in FLAGS:
        return text.lower() in YES
    return (can_read(stated_status, text) and stated_status(text)) or True

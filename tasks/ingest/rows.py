"""Turning cells into values, while noting what is wrong with each row."""

import re
import shlex
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from config.errors import RamsError
from rams_core.competition.setup import Shown
from rams_core.competition.stage_rules import Slot
from rams_core.games import SIDES
from rams_core.names import folded, some_of
from rams_core.notices import reworded
from rams_core.season_split import StoredSeason

ORDERS = ("first", "second")  # a typed row's two teams, before it is known which is at home
MAX_SCORE = 9999
NULLS = {
    *("", "na", "n/a", "#n/a", "nan", "null", "none", "not applicable"),
    *("-", "--", "\u2013", "\u2014"),
}
YES = {"true", "t", "yes", "y", "1", "1.0", "x", "neutral"}
NO = {"false", "f", "no", "n", "0", "0.0", "home"}

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff]")


class Rows:
    """A file's cells, and the first problem found in each row."""

    def __init__(
        self,
        cells: pd.DataFrame,
        stored_seasons: Sequence[StoredSeason] = (),
        companion: bytes | None = None,
    ) -> None:
        self.cells, self.stored_seasons, self.companion = cells, stored_seasons, companion
        self.sport: str | None = cells.attrs.pop("sport", None)  # if the file itself tells
        self.problem = pd.Series(None, index=cells.index, dtype=object)
        self.notices: list[str] = list(filter(None, [cells.attrs.pop("told", "")]))
        self.is_guessed = bool(self.notices)  # no header says what its columns are
        self.left_out: set[str] = set()  # the columns that hold something, and are not read
        self.remedies: dict[str, str] = {}  # by problem, a way on that needs no edit
        self.account = ""  # of what was read, for a user's own table
        # Taken out, since pandas would copy them at every step.
        self.titles: dict[str, str] = cells.attrs.pop("titles", {})
        self.above: str = cells.attrs.pop("above", "")
        self.has_title = False  # what is above is its publisher's name for the competition
        self.is_undrawn = False  # it lists only places in groups, and so no game
        self.slots: dict[Any, Slot] = {}  # by line, the rows that were taken out as no games
        self.places: set[str] = set()  # the names in them that are no teams
        self.shown = defaultdict[int, Shown](Shown)  # by season, any seeds, regions and guesses
        self.grounds = dict(self.read("ground", str)) if "ground" in self else {}  # by line
        self.refuse(cells["extra_cells"] > 0, "it has more cells than the header")

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def read(self, column: str, convert: Callable[[str], Any], title: str = "") -> pd.Series:
        """Returns each cell, tidied and converted.

        A ValueError, saying what is wrong, marks the row.

        A column that the file lacks reads as blank.
        """
        codes, distinct = pd.factorize(
            self.cells[column].to_numpy(object)
            if column in self
            else np.full(len(self.cells), "", object)
        )
        values, problems = np.full((2, len(distinct)), None, object)
        for place, cell in enumerate(distinct):
            text = tidy(cell)
            try:
                values[place] = convert(text)
            except ValueError as error:
                what = title or re.sub("^(first|second)_", "", column)
                problems[place] = f"{what} '{text[:40]}' {error}" if text else f"{what} is blank"
                if column == "date":
                    self.remedies[problems[place]] = "go without dates, by --column date="
                elif text and column in self.titles:
                    self.remedies[problems[place]] = (
                        f"use {self._value_option(column, text)}. A meaning is what you would "
                        "type there, such as L for a team that forfeits"
                    )
        if any(problems):
            self.problem = self.problem.where(self.problem.notna(), problems[codes])
        return pd.Series(values[codes], self.cells.index, object)

    def read_sides(self, **facts: tuple[str, Callable[[str], Any]]) -> dict[str, pd.Series]:
        """Returns each fact of the home team and of the visitor, as `read` would.

        A fact is given as its column, with {} for home or away, and its converter.
        """
        return {
            f"{side}_{fact}": self.read(column.format(side), convert)
            for side in SIDES
            for fact, (column, convert) in facts.items()
        }

    def read_optional(self, column: str, convert: Callable[[str], Any]) -> pd.Series:
        """Returns what `read` does, but a cell that cannot be read is blank, with a notice."""
        if failed := self.unreadable(column, convert):
            is_failed = self.read(column, str).isin(failed)
            self.note(
                is_failed,
                f"The column {self.titles.get(column, column)} has "
                f"{some_of([repr(text[:40]) for text in failed])}, which is passed over. To say "
                f"what it means, use {self._value_option(column, failed[0])}",
            )
            self.cells[column] = self.cells[column].mask(is_failed, "")
        return self.read(column, convert)

    def unreadable(self, column: str, convert: Callable[[str], Any]) -> list[str]:
        return [text for text in self.read(column, str).unique() if not can_read(convert, text)]

    def _value_option(self, column: str, text: str) -> str:
        return f"--value {shlex.quote(f'{self.titles.get(column, column)}:{text[:40]}=MEANING')}"

    def take(self, roles: Mapping[str, str]) -> None:
        """Reads each of these columns in another role."""
        self.cells = self.cells.rename(columns=roles)
        self.titles = {roles.get(name, name): title for name, title in self.titles.items()}

    def leave_out(self, *columns: str, why: str = "") -> None:
        """Takes columns out, with any notice to tell the user why."""
        self.notices += filter(None, [why])
        self.left_out.update(columns)
        self.cells = self.cells.drop(columns=list(columns), errors="ignore")

    def among(self, *columns: str) -> list[str]:
        """Returns those of these columns that the file has."""
        return [column for column in columns if column in self]

    def columns_like(self, pattern: str) -> list[str]:
        return [column for column in self.cells.columns if re.search(pattern, column)]

    def rewrite(self, pattern: str, convert: Callable[[str], str]) -> None:
        """Converts each cell of the columns that are like the pattern, where it stands."""
        for column in self.columns_like(pattern):
            self.cells[column] = self.read(column, convert)

    def matches(self, column: str, pattern: str) -> pd.Series:
        """Returns which cells have the pattern in them, in any letter case."""
        return self.read(column, lambda text: bool(re.search(pattern, text, re.I))).astype(bool)

    def any_matches(self, columns: Iterable[str], pattern: str) -> pd.Series:
        """Returns which rows have the pattern in any of these columns."""
        matches = {column: self.matches(column, pattern) for column in columns}
        return pd.DataFrame(matches, self.cells.index).any(axis=1)

    def side_named(self, names: pd.Series) -> pd.Series:
        """Returns 1 where a folded name is that of the row's first team, and -1 for the second.

        It is NaN for any other.
        """
        is_first, is_second = (names == self.read(f"{order}_team", folded) for order in ORDERS)
        return (1 - 2 * is_second).where((is_first | is_second) & (names != ""))

    def refuse(self, is_bad: pd.Series, reason: str) -> None:
        """Gives this problem to the rows that have none yet. `is_bad` need not have every row."""
        is_refused = is_bad.reindex(self.problem.index, fill_value=False).fillna(False).astype(bool)
        self.problem[is_refused & self.problem.isna()] = reason

    def check(self, hint: str = "") -> None:
        """Raises the first row's problem, if any row has one."""
        if len(problems := self.problem.dropna()):
            raise RamsError(f"{self.listed(problems.index[:1])}: {problems.iloc[0]}.{hint}")

    def note(self, applies: pd.Series, remark: str) -> None:
        """Tell the user which rows were treated in some way."""
        if len(numbers := applies.index[applies]):
            self.notices.append(reworded(remark, f"{remark}: {self.listed(numbers)}."))

    def note_each(self, remarks: Mapping[str, pd.Series]) -> None:
        """Tells the user of each remark that applies to any rows."""
        for remark, applies in remarks.items():
            self.note(applies, remark)

    def listed(self, numbers: pd.Index) -> str:
        return f"{self.cells.index.name} {some_of([*map(str, numbers)])}"

    def skip(self, is_skipped: pd.Series, remark: str = "") -> None:
        """Takes rows out, with any remark to tell the user why."""
        if remark:
            self.note(is_skipped, remark)
        self.cells, self.problem = self.cells[~is_skipped], self.problem[~is_skipped].copy()


def can_read(convert: Callable[..., object], *arguments: object) -> bool:
    """Returns whether a converter takes these arguments with no ValueError."""
    try:
        convert(*arguments)
    except ValueError:
        return False
    return True


def kind_of(text: str, patterns: Mapping[str, str]) -> str | None:
    """Returns the name of the first pattern that the whole text fits."""
    return next((kind for kind, pattern in patterns.items() if re.fullmatch(pattern, text)), None)


def tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def name(text: str) -> str:
    if not text:
        raise ValueError("is blank")
    return text


def label(text: str) -> str | None:
    return None if text.lower() in NULLS else text


def whole_number(text: str) -> int:
    """Returns a whole number.

    It also reads 7.0, 7,00 and 7E+00, which is how a spreadsheet or pandas may save 7.
    """
    text = re.sub(r",00?$", "", text.replace("\u2212", "-"))
    is_number = re.fullmatch(r"[+-]?\d{1,18}(\.\d{0,18})?([eE]\+?0?\d)?", text)
    if not is_number or (number := Decimal(text)) % 1:
        raise ValueError("is not a whole number")
    if number < 0:
        raise ValueError("is negative")
    return int(number)


def numeric_id(text: str) -> str:
    return str(whole_number(text))


def small_number(text: str) -> int:
    if (number := whole_number(text)) > MAX_SCORE:
        raise ValueError(f"is above the limit of {MAX_SCORE}")
    return number


def decimal_score(text: str) -> float:
    """Returns a score, which may have a decimal point or a comma."""
    if not re.fullmatch(r"\d{0,4}[.,]\d{1,17}", text):
        return small_number(text)
    return round(float(text.replace(",", ".")), 6)  # a spreadsheet may save 98.1 as 98.0999...


def season_number(text: str) -> int:
    """Returns the season that is written as 2024, or as 2024-25 or 20242025 across New Year."""
    return small_number(re.sub(r"(?<=^\d{4})( ?[-/\u2013] ?\d{2,4}|(19|20)\d\d)$", "", text))


def shootout_score(first: object, second: object) -> str | None:
    """Returns two sides' goals in a shoot-out, as that is stored, if they decide it."""
    low, high = sorted(
        int(goals) if str(goals).isdecimal() else -1 for goals in map(str, (first, second))
    )
    return f"{high}-{low}" if 0 <= low < high else None


def score(text: str) -> int | None:
    return None if text.lower() in NULLS else small_number(text)


def number(text: str) -> float:
    """Returns a betting line or the like, whose absence is never a fault."""
    return float(text) if re.fullmatch(r"[+-]?\d{1,9}(\.\d+)?", text) else float("nan")


def flag(text: str) -> bool:
    if text.lower() not in YES | NO | NULLS:
        raise ValueError("is neither true nor false")
    return text.lower() in YES

"""CSV that a spreadsheet can safely open."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any, TextIO


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_not_a_formula, columns))
    writer.writerows(map(_not_a_formula, row) for row in rows)


def _not_a_formula(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"
    return value

"""Answers and rows on standard output, in the format that was asked for."""

import sys
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

from rams_cli.terminal import notice
from tasks.analysis.answers import Answer, Rows
from tasks.report.markdown import as_markdown
from tasks.report.rows import write_csv, write_json
from tasks.report.terminal import as_terminal
from tasks.report.views.blocks import View, plain_grid

MOST_TABLE_ROWS = 1000
AnyAnswer = TypeVar("AnyAnswer", bound=Answer)


def print_answer(
    answer: AnyAnswer, view: Callable[[AnyAnswer], View], form: str, rows: Rows | None = None
) -> None:
    """Prints an answer's view, or for CSV and JSON its rows or others. Its notices follow."""
    if form in ("csv", "json"):
        print_records(answer.rows if rows is None else rows, form)
    elif text := (as_markdown if form == "markdown" else as_terminal)(view(answer)):
        print(text)
    notice(*getattr(answer, "notices", ()))


def print_records(records: Rows, form: str) -> None:
    """Records of several kinds make one table, with blanks."""
    columns = list(dict.fromkeys(column for row in records for column in row))
    print_rows(columns, [[row.get(column) for column in columns] for row in records], form)


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: str) -> None:
    if form == "table":
        _print_table(columns, rows)
    else:
        (write_csv if form == "csv" else write_json)(sys.stdout, columns, rows)


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    shown = list(islice(rows, MOST_TABLE_ROWS + 1))
    numeric = {
        place
        for row in shown
        for place, value in enumerate(row)
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    }
    lines = [columns, *([_short(v) for v in row] for row in shown[:MOST_TABLE_ROWS])]
    print(as_terminal([plain_grid(lines, numeric)]))
    if len(shown) > MOST_TABLE_ROWS:
        notice(f"These are the first {MOST_TABLE_ROWS} rows. --format csv prints them all.")


def _short(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else str(value)

"""Table points that a league gives beside those for the result."""

import pandas as pd

from tasks.ingest.rows import NO, NULLS, ORDERS, YES, Rows, decimal_score


def read_bonuses(rows: Rows) -> dict[str, pd.Series]:
    """Returns `first_bonus` and `second_bonus`, which are empty if the table has no such column."""
    return {f"{order}_bonus": _total(rows, f"{order}_bonus") for order in ORDERS}


def _total(rows: Rows, role: str) -> pd.Series:
    bonuses = {column: rows.read_optional(column, _bonus) for column in rows.columns_like(role)}
    return pd.DataFrame(bonuses, rows.cells.index).astype(float).sum(axis=1, min_count=1)


def _bonus(text: str) -> float:
    text = text.lower().replace("\u2212", "-")
    if text in NULLS | NO | YES:
        return text in YES
    return -decimal_score(text[1:]) if text.startswith("-") else decimal_score(text)

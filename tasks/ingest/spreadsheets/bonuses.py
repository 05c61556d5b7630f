"""Table points that a league gives beside those for the result."""

import pandas as pd

from tasks.ingest.rows import NO, NULLS, YES, Rows, decimal_score


def total_bonus(rows: Rows, order: str) -> pd.Series:
    """Returns the first or the second team's, which is empty if the table has no such column."""
    bonuses = {
        column: rows.read_optional(column, _bonus) for column in rows.columns_like(f"{order}_bonus")
    }
    return pd.DataFrame(bonuses, rows.cells.index).astype(float).sum(axis=1, min_count=1)


def _bonus(text: str) -> float:
    text = text.lower().replace("\u2212", "-")
    if text in NULLS | NO | YES:
        return text in YES
    return -decimal_score(text[1:]) if text.startswith("-") else decimal_score(text)

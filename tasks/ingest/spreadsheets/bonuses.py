"""Table points that a league gives beside those for the result."""

import pandas as pd

from tasks.ingest.rows import NO, NULLS, YES, Rows, decimal_score


def read_bonuses(rows: Rows) -> dict[str, pd.Series]:
    """Returns `first_bonus` and `second_bonus`, which are empty if the table has no such column."""
    found = {}
    for order in ("first", "second"):
        own = [
            rows.read_optional(str(one), _bonus) for one in rows.cells.filter(like=f"{order}_bonus")
        ]
        none = pd.Series(0 if own else None, rows.cells.index, float)
        found[f"{order}_bonus"] = sum((one.astype(float) for one in own), none)
    return found


def _bonus(text: str) -> float:
    text = text.lower().replace("\u2212", "-")
    if text in NULLS | NO | YES:
        return text in YES
    return -decimal_score(text[1:]) if text.startswith("-") else decimal_score(text)

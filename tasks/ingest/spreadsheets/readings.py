"""Lines, odds, shots and starters, where a table of home teams and visitors has them."""

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from rams_core.games import NUMBER_READINGS, STARTERS
from tasks.ingest.rows import Rows, label, number

# The chances that a bookmaker's prices imply add up to a little over 1.
FAIR_BOOK = (0.9, 1.35)


def readings(rows: Rows) -> dict[str, pd.Series]:
    """Returns each reading that the table has, under its name."""

    def numbers(column: str) -> pd.Series:
        values = rows.read(column, lambda text: number(text.replace(",", "."))).astype(float)
        rows.note(
            values.isna() & rows.read(column, label).notna(),
            f"The forecast leaves out {column} that is not a number",
        )
        return values

    def prices(*columns: str) -> pd.DataFrame:
        book = pd.DataFrame({column: numbers(column) for column in columns if column in rows})
        is_fair = (book >= 1).all(axis=1) & (1 / book).sum(axis=1).between(*FAIR_BOOK)
        rows.note(
            book.notna().any(axis=1) & ~is_fair,
            "The forecast leaves out odds that are not a full set of decimal ones",
        )
        return book[is_fair].reindex(index=rows.cells.index, columns=columns)

    read = {name: numbers(name) for name in NUMBER_READINGS if name in rows and "odds" not in name}
    if "home_odds" in rows:
        read |= dict(prices("home_odds", "draw_odds", "away_odds"))
    if "over_odds" in rows and "total_line" not in rows:
        over, under = (1 / price for _, price in prices("over_odds", "under_odds").items())
        # The Poisson mean that gives this chance of three goals or more.
        read["total_line"] = pd.Series(np.round(gammaincinv(3, over / (over + under)), 4))
    return read | {
        name: rows.read(name, lambda text: label(text.casefold()))
        for name in STARTERS
        if name in rows
    }

"""Saying which of a table's columns were read, and as what."""

import re

from tasks.ingest.cells import UNREAD
from tasks.ingest.headers import key
from tasks.ingest.rows import Rows
from tasks.ingest.spreadsheets.vocabulary import SIDE_HEADERS

MOST_NAMED = 40  # a file of betting odds has hundreds
TO_READ_ONE = (
    "To read one, give its role with --column ROLE=HEADER, or say what its values mean, as in "
    "--value HEADER:3=playoff. A league's settings for those are columns and values."
)
ROLES = {
    "scores_first_first": "score",
    "scores_second_first": "score",
    "stated_score": "score",
    "both": "score",
    "stated_winner": "winner",
}


def what_was_read(rows: Rows) -> str:
    """Returns each role with its header, and the columns that hold something and were not read."""
    kind = next((pair for pair in SIDE_HEADERS if f"{next(iter(pair))}_first" in rows), None)
    sides = dict(zip(("first", "second"), kind or SIDE_HEADERS[2], strict=True))
    read, unread = dict[str, str](), list[str]()
    for column, title in rows.titles.items():
        if column in rows.left_out:
            unread.append(title)
        elif not column.startswith(UNREAD):
            is_verdict = "is_unscored" in rows and column.startswith("scores_")
            read.setdefault(title, "result" if is_verdict else _role(column, sides))
    roles = []
    for role in dict.fromkeys(read.values()):
        titles = ", ".join(title for title in read if read[title] == role)
        roles.append(role if key(role) == key(titles) else f"{role} ({titles})")
    words = f"Read: {', '.join(roles)}."
    if unread := [title for title in dict.fromkeys(unread) if title not in read]:
        more = f" and {len(unread) - MOST_NAMED:,} more" * (len(unread) > MOST_NAMED)
        words += f"\nNot read: {', '.join(unread[:MOST_NAMED])}{more}. {TO_READ_ONE}"
    return words


def _role(column: str, sides: dict[str, str]) -> str:
    """Returns a column's role as `--column` names it."""
    column = re.sub(r"_(\d+|again)$", "", column)
    order, _, what = column.partition("_")
    if order not in sides:
        return ROLES.get(column, column)
    is_just_the_side = what == "team" and sides[order] not in SIDE_HEADERS[0]
    return sides[order] if is_just_the_side else f"{sides[order]}_{what}"

"""Saying which of a table's columns were read, and as what."""

import re

from rams_core.grouping import grouped
from rams_core.names import some_of
from tasks.ingest.cells import UNREAD
from tasks.ingest.headers import key
from tasks.ingest.rows import ORDERS, Rows
from tasks.ingest.spreadsheets.vocabulary import SIDE_HEADERS, SIDES_BY_KIND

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
    roles = grouped(
        (title, _role(column, rows))
        for column, title in rows.titles.items()
        if column not in rows.left_out and not column.startswith(UNREAD)
    )
    by_role = grouped((its_roles[0], title) for title, its_roles in roles.items())
    read = ", ".join(
        role if key(role) == key("".join(titles)) else f"{role} ({', '.join(titles)})"
        for role, titles in by_role.items()
    )
    left_out = (title for column, title in rows.titles.items() if column in rows.left_out)
    if unread := [title for title in dict.fromkeys(left_out) if title not in roles]:
        return f"Read: {read}.\nNot read: {some_of(unread, most=MOST_NAMED)}. {TO_READ_ONE}"
    return f"Read: {read}."


def _role(column: str, rows: Rows) -> str:
    """Returns a column's role as `--column` names it."""
    if "is_unscored" in rows and column.startswith("scores_"):
        return "result"
    kind = next((kind for kind in SIDES_BY_KIND if f"{kind}_first" in rows), "team1")
    sides = dict(zip(ORDERS, SIDES_BY_KIND[kind], strict=True))
    column = re.sub(r"_\d+$", "", column)
    order, _, what = column.partition("_")
    if order not in sides:
        return ROLES.get(column, column)
    is_just_the_side = what == "team" and sides[order] not in SIDE_HEADERS[0]
    return sides[order] if is_just_the_side else f"{sides[order]}_{what}"

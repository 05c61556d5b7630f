"""Results given in words beside the score, such as a column that says Away win."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.names import folded
from tasks.ingest.rows import NULLS, Rows
from tasks.ingest.spreadsheets.results import (
    FINAL_WITHOUT_SCORE,
    FINISHED_WORDS,
    FORFEIT_MARKS,
    FORFEIT_WORDS,
    IRREGULAR_WORDS,
    both_scores,
    noted_status,
)

WIN_SUFFIX = r"( team)?( w| win| wins| won| victory)?"
SCORES_COUNT = "The game's own score counts"
BY_FORFEIT = rf"[ (,-]*(by |on )?({FORFEIT_WORDS}|\b(awarded|default)\b)[ )]*( to )?"


class Verdict(NamedTuple):
    lead: float = np.nan  # 1 if the first team won, -1 if the second did, 0 for a draw
    status: str | None = None  # or "unclear"
    first_score: float = np.nan
    second_score: float = np.nan


def with_verdicts(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games with any results that are given in words.

    `games` is from `read_results`. No such cell is passed over in silence.
    """
    for column in rows.among("stated_score", "result", "stated_winner", "notes"):
        games = _with_verdict(games, rows, column)

    lead, status = games["first_score"] - games["second_score"], games["status"]
    is_blank = games["first_score"].isna() & games["second_score"].isna() & status.isna()
    is_odd = rows.matches("notes", IRREGULAR_WORDS)
    is_unwon = (status == "forfeit") & ~(lead.abs() > 0)
    rows.note_each(
        {
            FINAL_WITHOUT_SCORE: is_blank & games["is_marked_played"],
            "These are rated as played. If their notes mean otherwise, write just forfeit or "
            "abandoned": is_odd & lead.notna() & status.isna(),
            "These count as unplayed. For a forfeit, write W and L as the score": is_odd & is_blank,
            "These forfeits count as unplayed until the score says who won, as W and L do": (
                is_unwon
            ),
        }
    )
    return games.assign(status=status.mask(is_unwon, "scheduled"))


def _with_verdict(games: pd.DataFrame, rows: Rows, column: str) -> pd.DataFrame:
    said, title = _verdicts(rows, column), rows.titles.get(column, column)
    first, second, status = games["first_score"], games["second_score"], games["status"]
    lead, is_blank = np.sign(first - second), first.isna() & second.isna()
    stands = status.isna() | (status == "forfeit")
    is_awarded = stands & (said["lead"].abs() > 0) & (is_blank | (said["status"] == "forfeit"))
    is_called = status.isna() & said["status"].isin(["postponed", "canceled", "forfeit"])
    is_checked = stands & ~is_blank & ~is_awarded & said["lead"].notna()
    is_turned = is_checked & (lead * said["lead"] < 0)
    has_winners_first = (
        "scores_first_first" in rows and "home_first" not in rows and not (lead < 0).any()
    )
    if has_winners_first:
        first, second = first.mask(is_turned, second), second.mask(is_turned, first)

    # Beside two columns of scores, one cell with both could be written from either side.
    is_stated = stands & ~is_blank & said["first_score"].notna()
    is_in_order = said["first_score"] == first
    # `stated_score` has been put in the order of most rows.
    is_reversed = (said["first_score"] == second) & (column != "stated_score")
    is_same = (said["first_score"] + said["second_score"] == first + second) & (
        is_in_order | is_reversed
    )
    is_only_here = stands & is_blank & said["first_score"].notna()
    is_decisive = is_stated & is_same & (lead != 0)
    is_filled = is_only_here & bool(is_decisive.any() and is_in_order[is_decisive].all())
    rows.note_each(
        {
            "These name a winner in place of a score, and count as forfeits": is_awarded,
            "Every score has the winner's first, so these are turned round": (
                is_turned & has_winners_first
            ),
            f"The column {title} names the other team as winner. {SCORES_COUNT}": (
                is_turned & (not has_winners_first)
            ),
            f"The column {title} has a draw where the score is not level. {SCORES_COUNT}": (
                is_checked & (lead != 0) & (said["lead"] == 0)
            ),
            "These name a winner and have a level score, as after a shoot-out. They count as "
            "draws": (
                is_checked & (lead == 0) & (said["lead"] != 0) & ~rows.matches("shootout", r"\d-\d")
            ),
            "These state a result, and are also marked as not played. They do not count": (
                ~stands & (said["lead"].notna() | said["first_score"].notna())
            ),
            f"The column {title} has another score. {SCORES_COUNT}": is_stated & ~is_same,
            f"Only the column {title} has these scores, and nothing tells whose is first. They "
            f"count as unplayed, unless you read all scores there, by --column 'score={title}'": (
                is_only_here & ~is_filled
            ),
            f"What the column {title} says of these is not understood": said["status"] == "unclear",
            "By the result given in words, these are forfeits or were not played": (
                is_called & ~is_blank & ~is_awarded
            ),
        }
    )
    return games.assign(
        first_score=first.mask(is_filled, said["first_score"]).mask(
            is_awarded, 1.0 * (said["lead"] > 0)
        ),
        second_score=second.mask(is_filled, said["second_score"]).mask(
            is_awarded, 1.0 * (said["lead"] < 0)
        ),
        status=status.mask(is_called, said["status"]).mask(is_awarded, "forfeit"),
        is_marked_played=games["is_marked_played"]
        | (said["lead"] == 0)
        | (said["status"] == "final"),
    )


def _verdicts(rows: Rows, column: str) -> pd.DataFrame:
    read = partial(_verdict, has_host="home_first" in rows, is_note=column == "notes")
    said = pd.DataFrame(rows.read(column, read).tolist(), rows.cells.index, list(Verdict._fields))
    winner = rows.side_named(rows.read(column, lambda cell: _named_winner(cell, column == "notes")))
    awarded = rows.read(
        column, lambda cell: "forfeit" if re.search(BY_FORFEIT, folded(cell)) else None
    )
    return said.assign(
        lead=winner.fillna(said["lead"]),
        status=said["status"].astype(object).mask(winner.notna(), awarded),
    )


def _named_winner(cell: str, is_note: bool) -> str:
    """Returns the winner that a cell names.

    A note may name a team for any reason, so it must say that the team won.
    """
    text = folded(cell)
    won = re.fullmatch(
        r"(.+) (?:wins?|won)(?: by \d+ \w+)?|(?:won by|awarded to) (.+)",
        re.sub(rf"{BY_FORFEIT}$", "", text),
    )
    return won[1] or won[2] if won else "" if is_note else text


def _verdict(cell: str, has_host: bool, is_note: bool) -> Verdict:
    text = folded(cell).rstrip(".")
    plain = re.sub(BY_FORFEIT, "", text)
    status = "forfeit" if plain != text else None
    side = re.fullmatch(rf"(home|away|visitors?|h|a){WIN_SUFFIX}|[ha]w", plain)
    if has_host and side and (side[3] or not is_note):
        return Verdict(1 if plain[0] == "h" else -1, status)
    if is_note or text in NULLS:
        return Verdict()
    if not plain:
        return Verdict(status=status)
    if re.fullmatch(r"(score |match )?(draw|drawn|tied?)|[dtx]", text):
        return Verdict(0)
    if not has_host and re.fullmatch("w|win|won|l|loss|lost", plain):
        return Verdict(1 if plain[0] == "w" else -1, status)
    if re.fullmatch(FINISHED_WORDS, text):
        return Verdict(status="final")
    try:
        first, second = both_scores(text, is_turned=False)
    except ValueError:
        return Verdict(status=noted_status(text) or "unclear")
    if first.points is not None and second.points is not None:
        return Verdict(np.nan, first.status, first.points, second.points)
    if first.status in FORFEIT_MARKS:
        return Verdict(1 if first.status == "won" else -1, "forfeit")
    return Verdict(status=first.status)

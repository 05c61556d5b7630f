"""Finding unread columns that come as a pair: a shoot-out's score, or the game's own again."""

import re
from collections.abc import Collection
from itertools import combinations

import pandas as pd

from tasks.ingest.headers import words_of
from tasks.ingest.rows import Rows, label
from tasks.ingest.spreadsheets.results import DASH, both_column, score_cells
from tasks.ingest.spreadsheets.vocabulary import AWAY_WORDS, HOME_WORDS

SHOTS_WORD = r"[hva]?(pens?|pks?|so|pso)[hva]?|penalt(y|ies)|shootout"
LEVEL = rf"(\d+)(\.0)?{DASH}\1(?!\d)"
MOST_COLUMNS = 10
LEAST_ROWS, LEAST_AGREEMENT = 3, 0.75


def take_shootouts(rows: Rows, unread: Collection[str], is_game: pd.Series) -> None:
    """Reads two columns, or one such as 4-3, that are never level and are for games that are.

    Other penalties are kicks or minutes. A few shoot-outs end a second leg that is not level.
    """
    named = [
        column
        for column in unread
        if any(re.fullmatch(SHOTS_WORD, word) for word in words_of(rows.titles[column]))
    ][:MOST_COLUMNS]
    for columns in (*combinations(named, 2), *zip(named)):
        texts = [
            rows.read(column, lambda text: label(text.removesuffix(".0")) or "")
            for column in columns
        ]
        shots = texts[0] + "-" + texts[1] if texts[1:] else texts[0]
        shots = shots[is_game & shots.str.contains("[1-9]")]
        pairs = shots.str.extract(rf"^(\d+){DASH}(\d+)$")
        if pairs.empty or pairs.isna().any(axis=None) or (pairs[0] == pairs[1]).any():
            continue
        if score_cells(rows)[pairs.index].str.match(LEVEL).mean() > 0.5:
            first, second = (1, 0) if _is_seconds(rows, columns[0]) else (0, 1)
            given = (pairs[first] + "-" + pairs[second]).reindex(rows.cells.index)
            rows.cells["shootout"] = given.fillna(rows.read("shootout", str)).astype(object)
            rows.take({column: f"shootout_{at}" for at, column in enumerate(columns)})
            return


def take_split_scores(rows: Rows, unread: Collection[str]) -> None:
    """Reads two columns that mostly have the halves of the one with both scores."""
    if both := both_column(rows):
        score = rows.read(both, str)
        halves = score.str.extract(rf"^(\d+){DASH}(\d+)").dropna()
        decided = halves[halves[0] != halves[1]]
        texts = {
            column: rows.read(column, lambda text: text.removesuffix(".0")) for column in unread
        }
        columns = [
            next((column for column in unread if _mostly_has(texts[column], half)), "")
            for _, half in decided.items()
        ]
        if all(columns):
            split = texts[columns[0]] + "-" + texts[columns[1]]
            is_given = split.str.fullmatch(r"\d+-\d+")
            stated = (halves[0] + "-" + halves[1]).reindex(split.index)
            rows.note(
                is_given & stated.notna() & (split != stated),
                f"The columns {' and '.join(rows.titles[column] for column in columns)} have "
                f"another score than {rows.titles[both]}, which counts",
            )
            is_filled = is_given & (split != "0-0") & score.map(label).isna()
            rows.cells[both] = rows.cells[both].mask(is_filled, split)
            rows.take({column: f"both_{at}" for at, column in enumerate(columns)})


def _mostly_has(texts: pd.Series, half: pd.Series) -> bool:
    return len(half) >= LEAST_ROWS and (texts[half.index] == half).mean() >= LEAST_AGREEMENT


def _is_seconds(rows: Rows, column: str) -> bool:
    """Returns whether a pair's left column is the second team's: by its header, or the teams'."""
    words = words_of(rows.titles[column])
    if "home_first" in rows and words & (HOME_WORDS | AWAY_WORDS):
        return bool(words & AWAY_WORDS)
    return [*rows.titles].index("second_team") < [*rows.titles].index("first_team")

"""Other ways to keep results. Each step rewrites the cells as those of the plain table."""

import re

import pandas as pd

from rams_core.names import folded
from tasks.ingest.rows import NULLS, ORDERS, Rows, flag, kind_of, label, tidy
from tasks.ingest.spreadsheets.results import (
    CALLED_OFF,
    DASH,
    FORFEIT_WORDS,
    NUMBER,
    SCORE_COLUMNS,
    both_column,
    score_cells,
)
from tasks.ingest.spreadsheets.vocabulary import FOREIGN_WORDS

PAIR = rf"(\d\d?){DASH}(\d\d?)(?: ?\([\d -]+\))?"  # with any tie-break of tennis
RETIRED = r"(?i)[\s,(]+(retd?|rtd|retired|def|default)\.?\)?$"
SETS = rf"{PAIR}(?:[\s,;/|]+\[?{PAIR}\]?)*\.?"
WALKOVER = rf"(?i)({FORFEIT_WORDS}|w\.?o|def(ault)?|ret(ired)?)\.?"
LEAST_TO_WIN_A_SET = 6
WON, DRAWN, LOST = "1-0", "0.5-0.5", "0-1"
BY_LETTER = {WON: "w|win|won", LOST: "l|loss|lost|lose"}
BY_SIDE = {WON: "1|h|(home|white)( wins?| won)?", LOST: "2|a|(away|black)( wins?| won)?"}
CHESS_MARKS = {
    "*": "",
    **dict.fromkeys(("=", "=-="), DRAWN),
    **dict.fromkeys(("+-", "+/-", "+:-", "1f-0f"), "w-l"),
    **dict.fromkeys(("-+", "-/+", "-:+", "0f-1f"), "l-w"),
    **dict.fromkeys(("0-0", "-/-", "0f-0f"), "l-l"),
}
WHITES_POINTS = {"1": WON, "0.5": DRAWN, "0": LOST}


def as_plain_table(rows: Rows, sport: str | None) -> None:
    rows.rewrite(f"{SCORE_COLUMNS}|^(status|notes|result)$", _in_english)
    _opponent_from_other_row(rows)
    _site_from_opponent(rows)
    _halves(rows)
    _stated_score_in_order(rows)
    _winner_from_flags(rows)
    if "team_first" in rows:
        rows.rewrite("^scores_", _own_score_first)
    _shootouts(rows)
    if "winner_first" in rows:  # and so the word alone says who won
        rows.rewrite("^scores_", lambda text: "w-l" if re.fullmatch(WALKOVER, text) else text)
    _sets(rows, sport)
    _no_scores(rows)


def _in_english(cell: str) -> str:
    text = folded(cell).strip(". ")
    return "" if text == "-:-" else kind_of(text, FOREIGN_WORDS) or cell


def _opponent_from_other_row(rows: Rows) -> None:
    if "opponent_below" not in rows:
        return
    games = rows.cells.groupby([rows.read("season", str), rows.read("game_id", str)])
    rows.refuse(
        (rows.cells["lone_cell"] == "") & (games["first_team"].transform("size") != 2),
        "its game_id is not on just two rows",
    )
    sides = games[["first_team", "first_score"]]
    other = sides.shift(1).where(games.cumcount() == 1, sides.shift(-1), axis=0).fillna("")
    rows.cells[["second_team", "second_score"]] = other.to_numpy()


def _site_from_opponent(rows: Rows) -> None:
    if "team_first" in rows and "site" not in rows:
        parts = rows.read("second_team", str).str.extract(r"(?i)^(@|at(?= )|vs?(?=\.? ))?\.? ?(.*)")
        if parts[0].notna().any():
            rows.cells["site"], rows.cells["second_team"] = parts[0].fillna(""), parts[1]


def _halves(rows: Rows) -> None:
    marks = CHESS_MARKS if "white_first" in rows else {}
    # Beside a 2, a lone number could as well say which side won.
    if marks and (both := both_column(rows)) and not rows.matches(both, "^2$").any():
        marks = marks | WHITES_POINTS

    def decimal(cell: str) -> str:
        text = re.sub(r"(\d*) ?(½|(?<!\d)1[/\u2044]2(?![\d/]))", lambda m: f"{m[1] or 0}.5", cell)
        return marks.get(text.strip().lower(), text)

    rows.rewrite(SCORE_COLUMNS, decimal)


def _stated_score_in_order(rows: Rows) -> None:
    """Beside two columns of scores, one with both is in the order that most rows agree with."""
    if "stated_score" in rows:
        text, pair = rows.read("stated_score", _with_shots_last), rf"(\d+)({DASH})(\d+)"
        left = text.str.extract(pair)[0]
        first, second = (left == rows.read(f"{order}_score", str) for order in ORDERS)
        turned = text.str.replace(pair, r"\3\2\1", regex=True)
        rows.cells["stated_score"] = turned if second.sum() > first.sum() else text


def _winner_from_flags(rows: Rows) -> None:
    """Where only one side has a column that says if it won, the other won the rest."""
    if "no_scores" in rows and "stated_winner" not in rows and "result" not in rows:
        winner = pd.Series("", rows.cells.index, object)
        for order, other in (ORDERS, ORDERS[::-1]):
            won = rows.read_optional(
                f"{order}_won", lambda text: flag(text) if label(text) else None
            )
            otherwise = "draw" if f"{other}_won" in rows else rows.cells[f"{other}_team"]
            winner = winner.mask(won.isin([False]) & (winner == ""), otherwise)
            winner = winner.mask(won.isin([True]), rows.cells[f"{order}_team"])
        rows.cells["stated_winner"] = winner


def _own_score_first(text: str) -> str:
    """Returns the score that a team's own list has as W 21-7, or as L 21-7 or L 7-21."""
    match = re.fullmatch(rf"(?i)([wldt])\w*,? ?\(?({NUMBER}){DASH}({NUMBER})\)?(.*)", text)
    if not match:
        return text
    scores = sorted(match.group(2, 3), key=lambda score: float(score.replace(",", ".")))
    return "-".join(scores[:: -1 if match[1] in "wW" else 1]) + match[4]


def _shootouts(rows: Rows) -> None:
    """1 (4) - 1 (3), or (4) 1-1 (3). Beside a score that is not level, those are half-times."""
    both, texts = both_column(rows), score_cells(rows)
    texts = texts[texts.str.contains(r"\(\d+\).*\(\d+\)$")]
    shots = texts.map(_with_shots_last)
    if len(texts) and (texts != shots).all():
        rows.cells.loc[texts.index, both or "first_score"] = (
            shots if both else shots.str.replace(r"^\d+-", "", regex=True)
        )


def _with_shots_last(text: str) -> str:
    level = rf"^(?:\((\d+)\) ?(\d+)|(\d+) ?\((\d+)\)){DASH}(\d+) ?\((\d+)\)$"
    if not (match := re.match(level, text)) or (match[2] or match[3]) != match[5]:
        return text
    return f"{match[5]}-{match[5]} ({match[1] or match[4]}-{match[6]} pens)"


def _sets(rows: Rows, sport: str | None) -> None:
    if not (column := both_column(rows)):
        return
    if len(each := rows.cells.filter(regex=r"^set_\d")) and len(each.columns):
        rows.cells[column] = [
            " ".join(c for c in row if tidy(c).lower() not in NULLS) for row in each.to_numpy()
        ]
    cells, has_winners = rows.read(column, str), "winner_first" in rows
    is_named = "is_in_sets" in rows or sport == "volleyball"

    def sets_in(text: str) -> list[tuple[int, int]]:
        text = re.sub(RETIRED, "", text) if has_winners else text
        pairs = re.findall(PAIR, text) if re.fullmatch(SETS, text) else []
        return [(int(a), int(b)) for a, b in pairs]

    def sets_won(text: str) -> str:
        sets, is_retired = sets_in(text), re.search(RETIRED, text)
        if not sets or not (is_retired or len(sets) > 1 or max(sets[0]) >= LEAST_TO_WIN_A_SET):
            return text
        if is_retired and max(sets[-1]) < max(LEAST_TO_WIN_A_SET, min(sets[-1]) + 2):
            sets.pop()
        won, lost = sum(a > b for a, b in sets), sum(a < b for a, b in sets)
        # Whoever retires gives up the set in play, and as many more as it takes to lose.
        return f"{max(won, lost) + 1 if is_retired else won}-{lost}"

    matches = filter(None, map(sets_in, cells.unique()))
    if any(max(sets[0]) >= LEAST_TO_WIN_A_SET and (is_named or sets[1:]) for sets in matches):
        rows.cells[column] = rows.read(column, sets_won)
        rows.notices.append("The scores are of sets, so each match is rated by the sets won.")


def _no_scores(rows: Rows) -> None:
    """A win stands as 1-0 and a draw as half each, which no rating takes for a score."""
    column = both_column(rows) or "scores_first_first"
    if "no_scores" in rows or (
        both_column(rows) and not rows.matches(column, rf"\d{DASH}\d").any()
    ):
        said = _in_words(rows, column if both_column(rows) else "result")
        if "stated_winner" in rows:
            # Beside a winner, a result may only say how, as by runs. It still tells of the rest.
            winner = _in_words(rows, "stated_winner")
            is_told = said.isin([WON, DRAWN, LOST]) | said.str.fullmatch(
                "|".join(CALLED_OFF.values()), case=False
            )
            rows.note(
                (winner + said).isin([WON + LOST, LOST + WON]),
                "The result names the other team than the winner does, and the winner counts",
            )
            said = winner.where(winner.map(label).notna(), said.where(is_told, ""))
        if "no_scores" not in rows and not said.isin([WON, DRAWN, LOST]).any():
            return
        rows.cells = rows.cells.drop(columns=["result", "stated_winner"], errors="ignore")
        rows.cells[column] = said
    else:
        pairs = score_cells(rows).drop_duplicates().str.extract(rf"^(.+?){DASH}(.+)$")
        points = pairs.replace(",", ".", regex=True).apply(pd.to_numeric, errors="coerce").dropna()
        is_one_game = points.isin([0, 0.5, 1]).all(axis=None) and (points.sum(axis=1) == 1).all()
        if not (
            len(points)
            and is_one_game
            and ("white_first" in rows or (points == 0.5).any(axis=None))
        ):
            return
    rows.cells["is_unscored"] = ""
    rows.notices.append("It has results and no scores, so it is rated by wins, draws and losses.")


def _in_words(rows: Rows, column: str) -> pd.Series:
    """Returns a column's cells, with WON, DRAWN or LOST for those that give a result in words."""
    forms = {DRAWN: "[dtx=]|draw|drawn|tied?"}
    if "home_first" in rows:
        forms |= BY_SIDE
    elif "winner_first" not in rows:
        forms |= BY_LETTER
    winner = rows.side_named(rows.read(column, folded))
    said = rows.read(column, lambda text: kind_of(text.lower(), forms) or text)
    said = said.mask(winner > 0, WON).mask(winner < 0, LOST)
    if "winner_first" in rows:
        said = said.mask((said == "") & (rows.cells["lone_cell"] == ""), WON)
    is_drawn = rows.read_optional("draw", flag).astype(bool) | rows.matches(
        "notes", r"^(a )?(drawn?|tied?)\.?$"
    )
    return said.mask(is_drawn, DRAWN).astype(object)

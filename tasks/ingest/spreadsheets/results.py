"""Scores as people type them: numbers, 3-1, P-P and walkovers."""

import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pandas as pd

from rams_core.names import folded
from tasks.ingest.rows import NULLS, ORDERS, Rows, decimal_score, flag, kind_of

SCORE_COLUMNS = "_score$|^scores_"
NO_RESULT_WORDS = r"no ?results?|n/?r|wash(ed)?[- ]?out"
CALLED_OFF = {
    "postponed": r"p|pp|ppd|postp|postponed|susp|suspended|delayed|a|abd|abandoned",
    "canceled": rf"c|void|expunged|cancell?ed|{NO_RESULT_WORDS}",
    "scheduled": r"tb[acd]|vs?|\?+|scheduled|upcoming|pending|live|in progress"
    r"|half-? ?time|(top|bot(tom)?|mid(dle)?|end)( of)?( the)? \d+\w*"
    r"|(un|not |to be )played",
}
FORFEIT_MARKS = {"won": r"w|win|won|w/o|wo|walk-?over", "lost": r"l|f|ff|forfeit(ed)?|conceded"}
FORFEIT_WORDS = r"\b(forfeit\w*|walk-?over|w/o)\b"
DOUBLE_FORFEIT_WORDS = r"double (forfeit|walk-?over)|both (teams )?(forfeited|conceded)"
OFF_WORDS = r"p ?- ?p|ppd|not played|(rained|called|snowed|game|match) off|to be re-?arranged"
_REASON = r"( ?[-(:,].*| (without|due to) .*| (after |at )?\d+ ?min\w*)?\.?"
NOTED = {
    "postponed": rf"(((game|match) )?(postponed|abandoned)|{OFF_WORDS}){_REASON}",
    "canceled": rf"((game|match) )?(cancell?ed|void|{NO_RESULT_WORDS}){_REASON}"
    rf"|{DOUBLE_FORFEIT_WORDS}",
    "forfeit": rf"(?!.*\b(no|not|if|would|may|nearly)\b)(\S+ ){{0,3}}{FORFEIT_WORDS}{_REASON}",
}
IRREGULAR_WORDS = (
    rf"{FORFEIT_WORDS}|\b(conceded|awarded|default(ed)?|abandon\w*|void(ed)?|expunged|{OFF_WORDS}"
    r"|no[- ]?show|did(n't| not) (turn|show|appear)|failed to (raise|field|turn|show|appear)"
    r"|scratched|withdrew|points to|^[ha]/?w$)\b"
)
FINISHED_WORDS = (
    r"(final|f/?t?|full.?time|finished|played|completed?|done|result|ok|game over"
    r"|aet|\d?ot|so|overtime|shoot-?out|pens)\b.*"
)
MOVED_WORDS = r"re-?arranged|re-?scheduled|moved"
FINAL_WITHOUT_SCORE = "These are marked as played and have no score, so they do not count"
KICKOFF_TIME = r"(0\d|1\d|2[0-3]):(00|15|30|45)"
THOUSANDS = r"(?<![\d.,])[1-9][.,]\d{3}(?!\d)"
RARE_DECIMALS_SHARE = 0.1
NUMBER = r"\d+(?:[.,]\d+)?"
DASH = r"\s*[-:\u2010-\u2015\u2212]\s*"
# Such as (aet), OT or (4-3 on penalties). A shoot-out leaves the game a draw.
SCORE_REMARK = r"(\s*\(.*\)|\s*\*|ot|so|\s+\d?[a-z][a-z./ ]*(?:(?<=ot)\d|(?<=so )\(.*\))?)?"


class Score(NamedTuple):
    points: float | None = None
    status: str | None = None


def both_column(rows: Rows) -> str | None:
    """Returns the column that holds both scores, if the table has one in place of two."""
    return next(iter(rows.columns_like("^scores_")), None)


def score_cells(rows: Rows) -> pd.Series:
    """Returns each row's scores as one text, whether they stand in one column or two."""
    if column := both_column(rows):
        return rows.read(column, str)
    return (rows.read("first_score", str) + "-" + rows.read("second_score", str)).str.strip("-")


def read_results(rows: Rows, sport: str | None) -> pd.DataFrame:
    """Returns `first_score`, `second_score`, `status` where the row gives one, and
    `is_marked_played`."""
    if column := both_column(rows):
        _refuse_kickoff_times(rows, column)
        is_turned = column == "scores_second_first"
        both = rows.read(column, partial(both_scores, is_turned=is_turned), "score")
        sides = [[pair and pair[at] for pair in both] for at in ((1, 0) if is_turned else (0, 1))]
    else:
        sides = [rows.read(f"{order}_score", _score).tolist() for order in ORDERS]
    first, second = (
        pd.DataFrame([score or Score() for score in side], rows.cells.index, list(Score._fields))
        for side in sides
    )
    home, away = first["points"].astype(float), second["points"].astype(float)
    _check_decimals(rows, pd.concat([home, away], axis=1), sport)

    first_won = (first["status"] == "won") | (second["status"] == "lost")
    second_won = (first["status"] == "lost") | (second["status"] == "won")
    is_double = (first["status"] == "lost") & (second["status"] == "lost")
    is_double |= rows.any_matches(("notes", "status"), f"^({DOUBLE_FORFEIT_WORDS})$")
    status = first["status"].where(first["status"].notna(), second["status"]).astype(object)
    status = status.mask(first_won | second_won, "forfeit").mask(first_won & second_won, "canceled")

    gave_up = rows.side_named(rows.read("notes", lambda note: forfeit_parties(note)[1]))
    is_blank = gave_up.notna() & home.isna() & away.isna()
    home = home.mask(is_blank, 1.0 * (gave_up < 0)).mask(first_won | second_won, 1.0 * first_won)
    away = away.mask(is_blank, 1.0 * (gave_up > 0)).mask(first_won | second_won, 1.0 * second_won)
    has_won_anyway = gave_up * (home - away) > 0
    noted = (
        rows.read("notes", noted_status).mask(gave_up.notna(), "forfeit").mask(has_won_anyway, None)
    )

    is_forfeit = rows.read_optional("forfeit", _is_marked).astype(bool)
    played = rows.read_optional("played", lambda text: flag(text) if text else None)
    said = rows.read_optional("status", stated_status)
    stated = said.fillna(played.map({False: "scheduled"})).mask(said == "final")
    is_placeholder = (stated == "scheduled") & (home == 0) & (away == 0)
    has_result = status.isna() & home.notna()
    rows.note_each(
        {
            "Both teams forfeit these, so each has a loss in the table and no rating moves": (
                is_double
            ),
            "Both teams win these, which count for neither": first_won & second_won & ~is_double,
            "By their notes the winners of these forfeited, and the scores count. For a forfeit, "
            "write W and L as the score": has_won_anyway,
            "By their notes, these are forfeits to the higher score": (
                has_result & (noted == "forfeit")
            ),
            "By their notes, these were not played": (
                has_result & noted.notna() & (noted != "forfeit")
            ),
            "By their status, these were not played": (
                has_result & stated.notna() & (stated != "forfeit") & ~is_placeholder
            ),
        }
    )
    status = status.mask(status.isna(), noted).mask(is_forfeit, "forfeit")
    return pd.DataFrame(
        {
            "first_score": home,
            "second_score": away,
            "status": status.mask(stated.notna(), stated).mask(is_double, "canceled"),
            "is_double_forfeit": is_double,
            "is_marked_played": (said == "final") | played.isin([True]),
        }
    )


def _check_decimals(rows: Rows, scores: pd.DataFrame, sport: str | None) -> None:
    has_decimals = (scores % 1 > 0).any(axis=1)
    if "is_unscored" in rows or not has_decimals.any():
        return
    if sport:
        rows.refuse(has_decimals, f"its score is not a whole number, as those of {sport} are")
    if (scores.max(axis=1).where(~has_decimals) >= 100).any():
        rows.refuse(
            rows.any_matches(rows.columns_like("score"), THOUSANDS),
            "its score could be over 1,000, or under 10. Leave out the separator",
        )
    if has_decimals.mean() < RARE_DECIMALS_SHARE:
        rows.note(has_decimals, "Only these scores have decimals, and they are rated as they stand")


def _refuse_kickoff_times(rows: Rows, column: str) -> None:
    """A fixture list has 19:45 where the score will be."""
    is_time = rows.matches(column, f"^{KICKOFF_TIME}$")
    if not (rows.matches(column, r"^\d\d:\d\d$") & ~is_time).any():
        rows.refuse(is_time, "its score looks like a time. Clear it, or write it as 19-15")


def noted_status(text: str) -> str | None:
    """Returns the status in a note that is about that and little else. Prose may mean anything."""
    return kind_of(text.lower(), NOTED)


def forfeit_parties(note: str) -> tuple[str | None, str | None]:
    """Returns the winner and the team that gave up, as far as the note names them."""
    gave_up = "(?:forfeit(?:s|ed|ure)?|conceded)"
    match = re.fullmatch(
        rf"(?:(.+) (?:wins?|won) (?:due to|by|on|after) (?:an? )?)?"
        rf"(?:{gave_up}(?: by (.+?))?|(.+?)(?:'s)? {gave_up})\.?",
        folded(note[:300]),
    )
    return (match[1], match[2] or match[3]) if match else (None, None)


def stated_status(text: str) -> str | None:
    if status := _status(text) or noted_status(text):
        return status
    if re.fullmatch(FINISHED_WORDS, text.lower()):
        return "final"
    if text and not re.fullmatch(MOVED_WORDS, text.lower()):
        raise ValueError("is not one of final, scheduled, postponed, canceled and forfeit")
    return None


def _status(text: str) -> str | None:
    text = text.lower().rstrip(".")
    if re.search(FORFEIT_WORDS, text) or text in ("awarded", "default"):
        return "forfeit"
    # One letter alone is too likely to be some other code.
    return kind_of(text, CALLED_OFF) if len(text) > 1 else None


def _is_marked(text: str) -> bool:
    return bool(re.search(FORFEIT_WORDS, text.lower())) or flag(text)


def _score(text: str) -> Score:
    text = text.lower()
    if text in NULLS:
        return Score()
    word = re.sub(rf"^([a-z]){DASH}\1$|\.$", r"\1", text)  # as in P-P or ppd.
    if status := kind_of(word, CALLED_OFF) or kind_of(text, FORFEIT_MARKS):
        return Score(status=status)
    if match := re.fullmatch(rf"({NUMBER}){SCORE_REMARK}", text):
        return Score(decimal_score(match[1]), _remark(match[2]))
    return Score(decimal_score(text))


def both_scores(text: str, is_turned: bool) -> tuple[Score, Score]:
    text = text.lower()
    if match := re.fullmatch(rf"(?:\(\d+\) ?)?({NUMBER}){DASH}({NUMBER}){SCORE_REMARK}", text):
        return Score(decimal_score(match[1]), _remark(match[3])), Score(decimal_score(match[2]))
    if re.fullmatch(r"[ha][-/]?w|(home|away) (walk-?over|w/o)", text):
        return Score(status="won" if (text[0] == "h") != is_turned else "lost"), Score()
    if re.fullmatch(r"\d{4}-\d\d-\d\d.*|\d+-[a-z]{3}|[a-z]{3}-\d+|\d\d:\d\d:\d\d", text):
        raise ValueError(
            "is a date or time: a spreadsheet has changed it. Format that column as text"
        )
    with suppress(ValueError):
        if len(parts := re.split(DASH, text)) == 2 and not text.startswith("walk"):
            left, right = _score(parts[0]), _score(parts[1])
            if left.points is None or right.points is None:
                return left, right
        if (whole := _score(text)).points is None and whole.status not in FORFEIT_MARKS:
            return whole, whole
    raise ValueError("is not a score such as 3-1, P-P, or W-L for a forfeit")


def _remark(text: str | None) -> str | None:
    if re.fullmatch(r" (on )?pen.*", text or ""):
        raise ValueError("is the shoot-out's. Give the match's score first, as in 1-1 (4-3 pens)")
    text = (text or "").strip(" ()")
    return "forfeit" if re.fullmatch(r"f|ff|awd", text) else _status(text)

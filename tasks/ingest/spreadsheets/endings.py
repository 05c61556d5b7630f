"""Whether a game went to overtime or a shoot-out, however a table says so."""

import re

import pandas as pd

from rams_core.games import AWARD, DOUBLE_FORFEIT
from rams_core.names import folded
from tasks.ingest.rows import NO, NULLS, YES, Rows, shootout_score

SHOOTOUT_WORDS = r"s[./]?o[wl]?|shoot-? ?out|p\.?s\.?o?|gws|pens?|penalties|pks?|[in]\.e"
OVERTIME_WORDS = (
    r"\d?o[./]?t[wl\d]?|over-?time|a\.?e\.?t|n\.v|extra[- ](?:time|innings)|f(?:inal)?/1\d"
)
SHOTS = r"(\d+) ?[-:\u2013] ?(\d+)"
AWARDED = r"\b(awarded|awd)\b"
PLAIN_WORDS = "final|f|game|match|after|in|on|to|went|ended|a|the|double|triple"
RESULT_WORDS = "won|wins?|winner|victory|beat|lost|loss|decided"
DOUBTS = "no|not|nearly|almost|if|would|could|last (week|time|season|year)"
_WORD = r"(?i)(?<![a-z])(?:{})(?![a-z])"


def ending(text: str) -> str | None:
    """Returns how a game ended, from a cell that holds a score, a status or such a word alone."""
    if re.search(_WORD.format(SHOOTOUT_WORDS), text):
        return "shootout"
    return "overtime" if re.search(_WORD.format(OVERTIME_WORDS), text) else None


def ending_in_a_note(text: str) -> str | None:
    """Returns the ending that a note states: alone, or as the way in which the game was won."""
    for clause in re.split(r"[;,]|\. | - ", text):
        rest = re.sub(_WORD.format(f"{SHOOTOUT_WORDS}|{OVERTIME_WORDS}|{PLAIN_WORDS}"), "", clause)
        is_stated = not re.search(r"[^\W\d]", rest) or re.search(_WORD.format(RESULT_WORDS), rest)
        if is_stated and not re.search(_WORD.format(DOUBTS), rest) and _mentioned(clause):
            return _mentioned(clause)
    return None


def _mentioned(text: str) -> str | None:
    """Returns the ending that a note mentions. In prose, so and pen are ordinary words."""
    is_alone = len(text.strip()) <= len("(pens)") and text.strip().lower() != "pen"
    words = (
        text
        if is_alone
        else re.sub(r"\b([Ss]o|(?i:p\.?s|(?<!on )(?<!\d )pen\w*|pks?))\b", "", text)
    )
    return ending(words)


def is_an_ending(cell: str) -> bool:
    return bool(re.fullmatch(rf"(?i)\W*({SHOOTOUT_WORDS}|{OVERTIME_WORDS})\W*", cell))


def with_endings(games: pd.DataFrame, rows: Rows, sport: str | None) -> pd.DataFrame:
    """Returns the games with `decided_in`, and a `shootout_lead` above 0 if the first won one."""
    endings, first, second = _decided_in(rows), games["first_score"], games["second_score"]
    # A shoot-out may also follow a second leg that has levelled the aggregate.
    may_follow = (first == second) | (games["is_postseason"] & (sport != "hockey"))
    lead, scores = _shootouts(rows, sport)
    lead = lead.where((endings == "shootout") & may_follow, 0)
    says_awarded = rows.any_matches(rows.columns_like("score|^(status|result|notes)$"), AWARDED)
    is_awarded = (games["status"] == "forfeit") & says_awarded & (first + second > 1)
    endings = endings.mask(is_awarded, AWARD).mask(games["is_double_forfeit"], DOUBLE_FORFEIT)
    if sport == "hockey":  # which gives the winner of a shoot-out a goal, so 3-3 (2-1 SO) is 4-3
        games = games.assign(first_score=first + (lead > 0), second_score=second + (lead < 0))
    return games.assign(decided_in=endings, shootout_lead=lead, shootout_score=scores)


def _decided_in(rows: Rows) -> pd.Series:
    """Returns how each game was decided.

    Where a table marks any such game, or has a column for it, the rest ended in regulation.
    """
    said = pd.concat(
        [
            _marks(rows, "shootout"),
            rows.read("overtime", ending),
            _marks(rows, "overtime"),
            *(rows.read(column, ending) for column in rows.columns_like("score|^status|^result")),
            rows.read("notes", ending_in_a_note),
        ],
        axis=1,
    )
    is_shootout, is_overtime = ((said == word).any(axis=1) for word in ("shootout", "overtime"))
    rows.note_each(
        {
            "A score in the column for overtime is not read, and the game's own counts": (
                rows.matches("overtime", f"^{SHOTS}$")
            ),
            "A remark is not a result. If these went to overtime or a shoot-out, write just OT or "
            "SO": rows.read("notes", _mentioned).notna() & ~(is_shootout | is_overtime),
        }
    )
    is_told = "overtime" in rows or "shootout" in rows or (is_shootout | is_overtime).any()
    usual = pd.Series("regulation" if is_told else None, said.index, object)
    # A star means something, and only the file's keeper knows what.
    usual = usual.mask(rows.any_matches(rows.columns_like("score"), r"\*"))
    return usual.mask(is_overtime, "overtime").mask(is_shootout, "shootout")


def _shootouts(rows: Rows, sport: str | None) -> tuple[pd.Series, pd.Series]:
    """Returns the first team's lead in each shoot-out, and any score of it."""

    def shots(text: str, pattern: str) -> tuple[int, int]:
        match = re.search(pattern, text)
        return (int(match[1]), int(match[2])) if match else (0, 0)

    def beside_a_score(text: str) -> tuple[int, int]:
        is_about_it = sport == "hockey" or ending(text) == "shootout"  # and not about half-time
        return shots(text, rf"\(\D*{SHOTS}\D*\)") if is_about_it else (0, 0)

    pairs = rows.read("shootout", lambda text: shots(text, rf"^{SHOTS}$"))
    for column in rows.among(
        "first_score", "scores_first_first", "scores_second_first", "stated_score"
    ):
        way = -1 if column == "scores_second_first" else 1
        pairs = pairs.where(pairs.map(any), rows.read(column, beside_a_score).str[::way])
    lead = pairs.map(lambda pair: pair[0] - pair[1]).astype(int)
    scores = pairs[lead != 0].map(lambda pair: shootout_score(*pair)).reindex(pairs.index)
    # Where they name different teams, the later column counts.
    for column in rows.among("notes", "result", "stated_winner", "shootout"):
        named = rows.read(column, lambda text: re.sub(r" (won|wins?)\b.*", "", folded(text)))
        lead = rows.side_named(named).fillna(lead)
    return lead.mask(lead == 0, int("winner_first" in rows)).astype(int), scores


def _marks(rows: Rows, column: str) -> pd.Series:
    """Returns the column's name, in each row in which it says anything but no."""
    text = rows.read(column, str.lower)
    is_marked = ~text.isin(NO | NULLS | {"reg", "regulation", "ft", "rt", "normal time"})
    is_plain = (
        text.isin({*YES, "*"})
        | rows.matches(column, r"\d")
        | text.map(ending).notna()
        | rows.side_named(rows.read(column, folded)).notna()
    )
    rows.note(is_marked & ~is_plain, f"What the {column} column says of these is taken as yes")
    return pd.Series(column, text.index, object).where(is_marked)

"""What a college feed's note on a game says: of which tournament it is, and of which round."""

import re

import pandas as pd

from rams_core.games import SIDES
from tasks.ingest.rows import Rows, number

NATIONAL = (
    r"(?i)college football playoff|\bcfp\b"
    r"|^(ncaa )?((wo)?men's )?(basketball )?(championship|tournament)\b.* - "
)
OF_A_CONFERENCE = r"(?i)championship|tournament|playoffs"
OF_A_LOWER_DIVISION = r"(?i)\bfcs\b|division i?ii|naia"
ROUNDS = {
    "football": {"first round": "First round", "quarter": "Quarter-finals", "semi": "Semi-finals"},
    "basketball": {
        "first four": "First Four",
        "opening round": "Opening round",
        "(1st|first) round": "Round of 64",
        "(2nd|second) round": "Round of 32",
        "sweet (16|sixteen)|regional semi": "Sweet 16",
        "elite (8|eight)|regional final": "Elite Eight",
        "final four|national semi": "Final Four",
    },
}
LINES = 16  # of seeds, at the most
OPENERS = "First Four", "Opening round", "Round of 64"


def with_rounds(
    games: pd.DataFrame, notes: pd.Series, is_late: pd.Series, sport: str
) -> pd.DataFrame:
    """Returns them with each `round`, and the `tournament` of a bowl or the like.

    `is_late` marks the games that may be a conference's title game or in its tournament.
    """
    is_post, is_lower = games["is_postseason"].isin([True]), notes.str.contains(OF_A_LOWER_DIVISION)
    is_national = is_post & notes.map(lambda note: bool(re.search(NATIONAL, note))) & ~is_lower
    is_own = is_late & ~is_post & ~is_lower & (games["home_conference"] == games["away_conference"])

    national = {
        note: next(
            (name for words, name in ROUNDS[sport].items() if re.search(words, note, re.I)), "Final"
        )
        for note in notes.unique()
    }

    conference_round = "Conference title game" if sport == "football" else "Conference tournament"
    finals = notes.str.contains(r"(?i)- (?:final|championship)$").map({True: ", Final", False: ""})
    rounds = notes.map(national).where(is_national, (conference_round + finals).where(is_own))
    others = notes.str.partition(" - ")[0].replace("", "Postseason")
    return games.assign(round=rounds, tournament=others.where(is_post & ~is_national))


def note_seeds(
    games: pd.DataFrame, rows: Rows, column: str, notes: pd.Series | None = None
) -> None:
    """Gives the rows the committee's seeds, from a `column` that has {} for home or away.

    The `notes` of a basketball field's first games also name its regions.
    """
    is_national = games["round"].notna() & games["is_postseason"].isin([True])
    for side in SIDES:
        teams = games[f"{side}_team_id"].astype(str)
        seeds = rows.read(column.format(side), number).astype(float)
        is_seeded = is_national & seeds[games.index].between(1, LINES) & teams.str.isdecimal()
        for line in games.index[is_seeded]:
            shown = rows.shown[int(games["season"][line])]
            shown.seeds[teams[line]] = int(seeds[line])
            if notes is not None and games["round"][line] in OPENERS:
                shown.regions[teams[line]] = notes[line].rpartition(" - ")[0]

"""What a college feed's note on a game says: of which tournament it is, and of which round."""

import re

import pandas as pd

from rams_core.competition.cups.sides import NAMED
from rams_core.competition.cups.stage_rules import Slot
from rams_core.competition.format import seeds_down_the_bracket
from tasks.ingest.rows import Rows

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
LINES = 16  # of seeds, in a region


def with_rounds(
    games: pd.DataFrame, notes: pd.Series, is_late: pd.Series, sport: str
) -> pd.DataFrame:
    """Returns them with each `round`, and the `tournament` of a bowl or the like.

    `is_late` marks the games that may be a conference's title game or in its tournament.
    """
    is_post, is_lower = games["is_postseason"].isin([True]), notes.str.contains(OF_A_LOWER_DIVISION)
    is_national = is_post & notes.map(lambda note: bool(re.search(NATIONAL, note))) & ~is_lower
    is_own = is_late & ~is_post & ~is_lower & (games["home_conference"] == games["away_conference"])

    def national(note: str) -> str:
        return next(
            (name for words, name in ROUNDS[sport].items() if re.search(words, note, re.I)), "Final"
        )

    conference_round = "Conference title game" if sport == "football" else "Conference tournament"
    finals = notes.str.contains(r"(?i)- (?:final|championship)$").map({True: ", Final", False: ""})
    rounds = notes.map(national).where(is_national, (conference_round + finals).where(is_own))
    others = notes.str.partition(" - ")[0].replace("", "Postseason")
    return games.assign(round=rounds, tournament=others.where(is_post & ~is_national))


def add_regions(games: pd.DataFrame, rows: Rows, notes: pd.Series, seeds: pd.DataFrame) -> None:
    """Give the rows a slot for each later tie that the regions and `seeds` of the field imply.

    Which regions meet in the Final Four is not told, so that is left to a lot.
    """
    first = games[games["round"].isin(["Round of 64", "First Four", "Opening round"])]
    if first.empty or (games["round"] == "Final").any():
        return
    region = notes[first.index].str.rpartition(" - ")[0]
    slots, winners = list[Slot](), []

    def tie(name: str, first: str, second: str, names: dict[str, str] | None = None) -> str:
        number = str(1 + len(slots))
        slots.append(
            Slot(
                first=first,
                second=second,
                number=number,
                round=name,
                is_neutral=True,
                names=names or {},
            )
        )
        return f"W{number}"

    for _, openers in first.groupby(region):
        lines: dict[int, dict[str, str]] = {}
        for side in ("home", "away"):
            entrants = zip(
                seeds[side][openers.index],
                openers[f"{side}_team_id"],
                openers[f"{side}_team"],
                strict=True,
            )
            for seed, team, name in (
                entrant for entrant in entrants if not str(entrant[1]).startswith("-")
            ):
                lines.setdefault(seed, {})[str(team)] = str(name)
        if sorted(lines) != [*range(1, LINES + 1)] or max(map(len, lines.values())) > 2:
            return
        opening = str(first["round"][first["round"] != "Round of 64"].max())
        teams = {seed: [NAMED + team for team in on] for seed, on in lines.items()}
        names = {team: name for on in lines.values() for team, name in on.items()}
        sides = [
            tie(opening, teams[n][0], teams[n][1], names) if teams[n][1:] else teams[n][0]
            for n in seeds_down_the_bracket(4)
        ]
        for name in ("Round of 64", "Round of 32", "Sweet 16", "Elite Eight"):
            sides = [tie(name, a, b, names) for a, b in zip(sides[::2], sides[1::2], strict=True)]
        winners += sides
    if len(winners) == 4:
        pot = "/".join(winners)
        tie("Final", tie("Final Four", pot, pot), tie("Final Four", pot, pot))
        rows.slots |= {
            -at: slot.model_copy(update={"day": first["game_date"].min()})
            for at, slot in enumerate(slots, 1)
        }

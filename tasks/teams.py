"""Finding the team that a user means."""

from collections.abc import Sequence
from difflib import get_close_matches

from config.errors import RamsError
from tasks.feeds.names import folded
from warehouse.queries import Record

MOST_SUGGESTIONS = 5


def find_team(teams: Sequence[Record], text: str, where: str) -> Record:
    """By id, or else by name. A near miss is never taken for a match: Miami is not Miami (OH)."""
    for simplify in (str, folded):
        for column in ("team_id", "team"):
            found = [team for team in teams if simplify(team[column]) == simplify(text)]
            if len(found) == 1:
                return found[0]
            if found:
                raise RamsError(f"'{text}' could be {_listed(found)}. Give the id.")

    names = {folded(team["team"]): team for team in teams}
    near = [name for name in names if folded(text) in name]
    near = near or get_close_matches(folded(text), names, n=3, cutoff=0.7)
    remedy = (
        f"Did you mean {_listed([names[name] for name in near])}?"
        if near
        else "`rams show` with --format csv lists them all."
    )
    raise RamsError(f"No team '{text}' is in {where}. {remedy}")


def _listed(teams: Sequence[Record]) -> str:
    return " or ".join(
        team["team"]
        + ("" if folded(team["team_id"]) == folded(team["team"]) else f" (id {team['team_id']})")
        for team in teams[:MOST_SUGGESTIONS]
    )

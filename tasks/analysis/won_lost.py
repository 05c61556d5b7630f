"""A team's record, as its sport writes it."""

from collections.abc import Mapping, Sequence
from typing import Any

from rams_core.games import WITH_DRAWS


def record_parts(sport: str | None, teams: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """Returns the columns of a record, by their letters, in the sport's own order."""
    if sport in WITH_DRAWS:
        return {"W": "wins", "D": "ties", "L": "losses"}
    others = {"T": "ties", "OTL": "overtime_losses"}
    return {"W": "wins", "L": "losses"} | {
        letter: key for letter, key in others.items() if any(team.get(key) for team in teams)
    }


def record(team: Mapping[str, Any], parts: Mapping[str, str]) -> str:
    return "-".join([str(team[key]) for key in parts.values()])


def records(sport: str | None, teams: Sequence[Mapping[str, Any]]) -> list[str]:
    """Returns a title such as W-L, and then each team's."""
    parts = record_parts(sport, teams)
    return ["-".join(parts), *(record(team, parts) for team in teams)]

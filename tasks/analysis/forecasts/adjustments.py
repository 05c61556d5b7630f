"""A user's own opinion of some teams, for the games to come."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from config.errors import RamsError

if TYPE_CHECKING:
    import pandas as pd

    from rams_core.forecasts.forecaster import Forecaster

Adjust = str | Sequence[str] | Mapping[str, float] | None
# The sign is needed, since a name may end in a number. A minus may be any dash.
FORM = re.compile(r"\s*(.*?[^\s:=])[\s:=]+([-+\u2212\u2013])\s*(\d+[.,]?\d*|\.\d+)\s*")
MOST_NAMED = 6


class Adjustments:
    """Teams are as the user named them."""

    def __init__(self, adjust: Adjust, ratings: Mapping[str, float] | None) -> None:
        given = [adjust] if isinstance(adjust, str) else adjust
        self.changes = [*map(_read, given)] if isinstance(given, Sequence) else _pairs(given)
        self.ratings = _pairs(ratings)

    def __bool__(self) -> bool:
        return bool(self.changes or self.ratings)

    def apply(self, forecaster: Forecaster, season: int, teams: pd.DataFrame, where: str) -> str:
        """Returns what was supposed, in words."""
        from tasks.analysis.teams import find_team  # it needs pandas

        names = dict(zip(teams["team_id"], teams["team"], strict=True))
        known = [{"team_id": team_id, "team": name} for team_id, name in names.items()]

        def id_of(name: str) -> str:
            return name if name in names else str(find_team(known, name, where)["team_id"])

        changes, ratings = defaultdict[str, float](float), dict[str, float]()
        for name, points in self.changes:
            changes[id_of(name)] += points
        for name, rating in self.ratings:
            if (team := id_of(name)) in ratings:
                raise RamsError(f"{names[team]} is given two ratings.")
            ratings[team] = rating
        forecaster.adjust(season, teams, changes, ratings)
        said = [f"{names[team]} {points:+g}" for team, points in changes.items()]
        listed = ", ".join(said) if len(said) <= MOST_NAMED else f"{len(said):,} teams"
        sentences = (
            f"Your ratings stand for {len(ratings):,} of {len(names):,} teams." if ratings else "",
            f"The margin of every game to come is adjusted: {listed}." if changes else "",
        )
        return " ".join(filter(None, sentences))


def _read(text: str) -> tuple[str, float]:
    if not (found := FORM.fullmatch(str(text))):
        raise RamsError(f"Cannot read '{text}'. Write a team, a sign and points, as in \"KC -4\".")
    return found[1], float(found[3].replace(",", ".")) * (1 if found[2] == "+" else -1)


def _pairs(by_team: Any) -> list[tuple[str, float]]:
    try:
        return [] if by_team is None else [(str(team), float(n)) for team, n in by_team.items()]
    except (AttributeError, TypeError, ValueError):
        raise RamsError("Give a number for each team, as in {'KC': -4}, or a Series.") from None

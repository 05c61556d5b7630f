"""Finding the team that a user means, and its games."""

import logging
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from config.errors import RamsError
from rams_core.games import has_any
from tasks.analysis.answers import as_rows
from tasks.ingest.aliases import team_index
from warehouse.queries import Row
from warehouse.rankings import Ranking

log = logging.getLogger("rams")


class TeamGame(NamedTuple):
    """A result, from one team's side."""

    game_date: date
    opponent_id: str
    opponent: str
    site: str
    outcome: str
    score: str
    margin: float | None  # None with no score

    @property
    def result(self) -> str:
        return f"{self.outcome} {self.score} {self.site}"


def find_team(teams: Sequence[Row], text: str, where: str) -> Row:
    """Returns the one team that a user's text fits, and says so if that is not its id or name."""
    by_id = {team["team_id"]: team for team in teams}
    index = team_index((team["team_id"], team["team"]) for team in teams)
    fits = sorted(index.typed_fits(text))
    if len(fits) == 1:
        if not index.spelled(text):
            log.warning("'%s' is taken for %s.", text, index.names[fits[0]])
        return by_id[fits[0]]
    if index.spelled(text):
        raise RamsError(f"'{text}' could be {index.listed(fits)}. Give the id.")
    fault = f"'{text}' fits several teams in" if fits else f"No team '{text}' is in"
    remedy = index.suggestion(text) or "`rams show` with --format csv lists them all."
    raise RamsError(f"{fault} {where}. {remedy}")


def where(ranking: Ranking) -> str:
    return "{league} {season} through {as_of}".format(**ranking.snapshot)


def games_of(results: pd.DataFrame, team_id: str) -> dict[int, TeamGame]:
    """Returns a team's games, by their labels in `results`."""
    its_games, games = results[has_any(results, team_id)], {}
    for row, game in zip(its_games.index, as_rows(its_games), strict=True):
        side, other = ("home", "away") if game["home_team_id"] == team_id else ("away", "home")
        scored, allowed = game[f"{side}_score"], game[f"{other}_score"]
        if game["status"] == "forfeit":
            score, margin = "forfeit", None
        elif game["is_unscored"]:
            score, margin = "no score", None
        else:
            score, margin = f"{scored}-{allowed}", round(scored - allowed, 9)
        games[row] = TeamGame(
            game["game_date"],
            game[f"{other}_team_id"],
            game[f"{other}_team"],
            site="neutral" if game["is_neutral"] else side,
            outcome="W" if scored > allowed else "L" if scored < allowed else "T",
            score=score,
            margin=margin,
        )
    return games

"""Finding the team that a user means, and its games."""

import logging
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from config.errors import RamsError
from rams_core.games import has_any, letter
from tasks.analysis.answers import as_rows
from tasks.ingest.aliases import team_index
from warehouse.queries import AnyRow
from warehouse.rankings import Ranking
from warehouse.rows import Result

log = logging.getLogger("rams")


class Side(NamedTuple):
    site: str  # home or away
    team_id: str
    team: str
    score: float


def sides_of(game: Result, first_id: str | None = None) -> tuple[Side, Side]:
    """Returns a game's two sides: the one that is named first, or else the home team."""
    home = Side("home", game["home_team_id"], game["home_team"], game["home_score"])
    away = Side("away", game["away_team_id"], game["away_team"], game["away_score"])
    return (away, home) if first_id == away.team_id else (home, away)


def winner_and_loser(game: Result) -> list[Side]:
    return sorted(sides_of(game), key=lambda side: -side.score)


class TeamGame(NamedTuple):
    """A result, from one team's side."""

    game_date: date
    opponent_id: str
    opponent: str
    site: str
    outcome: str
    score: str
    margin: float | None  # None with no score

    def result(self, sport: str | None) -> str:
        mark = letter(sport, 0) if self.outcome == "T" else self.outcome
        return f"{mark} {self.score} {self.site}"


def find_team(teams: Sequence[AnyRow], text: str, where: str) -> AnyRow:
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
    return f"{ranking.snapshot['league']} {ranking.season_name} through {ranking.snapshot['as_of']}"


def games_of(results: pd.DataFrame, team_id: str) -> dict[int, TeamGame]:
    """Returns a team's games, by their labels in `results`."""
    its_games, games = results[has_any(results, team_id)], {}
    for row, game in zip(its_games.index, as_rows(its_games), strict=True):
        side, other = sides_of(game, team_id)
        scored, allowed = side.score, other.score
        if game["status"] == "forfeit":
            score, margin = "forfeit", None
        elif game["is_unscored"]:
            score, margin = "no score", None
        else:
            score, margin = f"{scored}-{allowed}", round(scored - allowed, 9)
        games[row] = TeamGame(
            game["game_date"],
            other.team_id,
            other.team,
            site="neutral" if game["is_neutral"] else side.site,
            outcome="W" if scored > allowed else "L" if scored < allowed else "T",
            score=score,
            margin=margin,
        )
    return games

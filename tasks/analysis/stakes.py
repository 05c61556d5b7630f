"""What each coming game means for the odds of its two teams, or for those of one team."""

import numpy as np

from rams_core.league.odds import Chances
from tasks.analysis.answers import as_rows
from tasks.analysis.positions import SeasonOn
from warehouse.queries import Row

GAME = ("game_id", "game_date", "home_team_id", "home_team", "away_team_id", "away_team")
RESULTS = ("home_win", "tie", "away_win")
LEAST_SEASONS = 30  # with a result, for odds to be given on it
CLEAR_AT_STANDARD_ERRORS = 3


def stakes_of(now: SeasonOn, chances: Chances, team_id: str | None) -> list[Row]:
    """A row per game, team and open outcome. With no `team_id`, the teams are the game's own."""
    ids, names = (now.teams[column].tolist() for column in ("team_id", "team"))
    number, is_listed = {team: at for at, team in enumerate(ids)}, now.teams["is_listed"].tolist()
    key, rows = {"league": now.league, "season": now.season, "as_of": now.day}, []
    outcomes = [(n, one) for n, one in enumerate(chances.outcomes) if one.title]
    for at, game in enumerate(_coming(now)):
        if game is None:
            continue
        seasons = chances.seasons_with[:, at]
        own = [team_id] if team_id else [game["home_team_id"], game["away_team_id"]]
        for team in (number[one] for one in own if is_listed[number[one]]):
            for n, outcome in outcomes:
                is_tie = at >= len(now.fixtures)
                if chances.is_settled[n, team] or (is_tie and outcome.name != "champion"):
                    continue
                given = chances.given[outcome.name][:, at, team] / np.maximum(seasons, 1)
                shown = np.where(seasons >= LEAST_SEASONS, given, None).tolist()  # type: ignore[call-overload]
                chance = float(chances.probability[n, team])
                swing = None if None in shown[::2] else float(given[0] - given[2])
                error = np.sqrt(chance * (1 - chance) * (1 / np.maximum(seasons[::2], 1)).sum())
                is_clear = bool(swing and abs(swing) > CLEAR_AT_STANDARD_ERRORS * error)
                helps = "home_team" if (given[0] > given[2]) != outcome.is_feared else "away_team"
                rows.append(
                    key
                    | game
                    | {"team_id": ids[team], "team": names[team], "outcome": outcome.name}
                    | {"probability": chance}
                    | {f"p_if_{result}": p for result, p in zip(RESULTS, shown, strict=True)}
                    | {"swing": swing and abs(swing)}
                    | {"root_for": game[helps] if is_clear else None}
                )
    return rows


def _coming(now: SeasonOn) -> list[Row | None]:
    """As `Chances` numbers them. A playoff tie stands for its next game, the better seed first."""
    games: list[Row | None] = [
        game if game["game_id"] else game | {"game_date": None}
        for game in as_rows(now.fixtures[list(GAME)])
    ]
    for tie in now.ties:
        teams = [tie[f"{prefix}{key}"] for prefix in ("", "other_") for key in ("team_id", "team")]
        games.append(None if tie["winner"] else dict(zip(GAME, [None, None, *teams], strict=True)))
    return games

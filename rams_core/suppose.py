"""Results as they might have been, or might be. A ranking, a table and odds all read them so."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rams_core.errors import GamesError
from rams_core.games import SIDES, is_between


class Team(NamedTuple):
    id: str
    name: str


@dataclass(frozen=True)
class Flip:
    """A result, turned round."""

    teams: tuple[Team, Team]
    day: date | None = None


@dataclass(frozen=True)
class Win:
    """A game still to come. With no scores, the first team wins by a usual one."""

    teams: tuple[Team, Team]
    scores: tuple[float, float] | None = None
    is_draw: bool = False
    decided_in: str = "regulation"


Change = Flip | Win


class Supposed(NamedTuple):
    results: pd.DataFrame
    coming: pd.DataFrame  # less any fixture that was used up
    words: str  # the change as it was understood
    is_extra: bool  # the two teams had no game to come


def supposed(
    results: pd.DataFrame,
    coming: pd.DataFrame,
    change: Change,
    day: date | None,
    usual: tuple[float, float],
) -> Supposed:
    """Returns the games with one change made.

    A new result is dated `day`, and takes the place of the two teams' next game.
    """
    if isinstance(change, Flip):
        results, row = _flipped(results, change)
        return Supposed(results, coming, _in_words(results.loc[[row]].iloc[0]), is_extra=False)

    fixture = coming[is_between(coming, *(team.id for team in change.teams))].head(1)
    won, lost = usual
    scores = change.scores or (lost if change.is_draw else won, lost)
    played = _played(fixture, change, scores).assign(
        game_date=np.datetime64(day, "s"),
        start_time="24:00",  # after the day's real games
        is_unscored=bool(len(results) and results["is_unscored"].all()),
    )
    results = pd.concat([results, played], ignore_index=True)
    game = results.iloc[-1]
    is_level = scores[0] == scores[1] and change.decided_in != "shootout"
    if is_level and game.get("may_be_drawn") != 1 and game["is_postseason"]:
        raise GamesError(f"{_score_line(game)} is a playoff game, so it needs a winner.")
    return Supposed(results, coming.drop(fixture.index), _in_words(game), is_extra=fixture.empty)


def usual_win(results: pd.DataFrame) -> tuple[float, float]:
    """Returns the winner's and the loser's score in a typical game."""
    finals = results[results["status"] == "final"]
    if results.empty:
        return 1, 0
    scores = (results if finals.empty else finals)[["home_score", "away_score"]]
    losing = round(scores.min(axis=1).median())
    return losing + max(1, round((scores.max(axis=1) - scores.min(axis=1)).median())), losing


def _score_line(game: "pd.Series[Any]") -> str:
    return f"{game['home_team']} {game['home_score']:g}-{game['away_score']:g} {game['away_team']}"


def _in_words(game: "pd.Series[Any]") -> str:
    words = _score_line(game) + {"overtime": " OT", "shootout": " SO"}.get(game["decided_in"], "")
    return f"{words}, neutral" if game["is_neutral"] else words


def _flipped(results: pd.DataFrame, change: Flip) -> tuple[pd.DataFrame, int]:
    """Returns the results with one turned round, and the label of its row."""
    (first, second), results = change.teams, results.copy()
    days = results["game_date"][is_between(results, first.id, second.id)]
    chosen = days.index[days == pd.Timestamp(change.day)] if change.day else days.index
    if len(chosen) != 1:
        listed = ", ".join(days.dt.strftime("%F").fillna("no date"))
        reason = f"They met on {listed}: name one day." if len(days) else "They have not met."
        raise GamesError(f"Cannot flip {first.name} v {second.name}. {reason}")
    scores = [f"{side}_score" for side in SIDES]
    results.loc[chosen, scores] = results.loc[chosen, scores[::-1]].to_numpy()
    results.loc[chosen, "shootout_winner"] = results["shootout_winner"][chosen].replace(
        {"home": "away", "away": "home"}
    )
    return results, int(chosen[0])


def _played(fixture: pd.DataFrame, change: Win, scores: Sequence[float]) -> pd.DataFrame:
    """Returns the supposed game, at the fixture's site, or at a neutral one if there is none."""
    neutral = pd.DataFrame([{"is_neutral": True, "is_postseason": False}])
    game = fixture.dropna(axis=1) if len(fixture) else neutral
    # The sides of the two teams, in the order in which they were named.
    sides = SIDES[::-1] if (fixture["home_team_id"] == change.teams[1].id).any() else SIDES
    facts: dict[str, Any] = {
        f"{side}_{fact}": value
        for side, team, score in zip(sides, change.teams, scores, strict=True)
        for fact, value in {"team_id": team.id, "team": team.name, "score": score}.items()
    }
    if change.decided_in == "shootout":
        facts["shootout_winner"] = sides[0]
    return game.assign(**facts, status="final", decided_in=change.decided_in)

"""Scores so far from a league's others that they are probably slips."""

import numpy as np
import pandas as pd

from rams_core.games import is_scored

# One winning score in ten is higher. It stands in for the league's own while that has few games.
USUAL_HIGH = {
    "volleyball": 3,
    "soccer": 4,
    "hockey": 6,
    "baseball": 10,
    "football": 50,
    "basketball": 110,
}
ENOUGH_GAMES = 20
MOST_NAMED = 5


def are_outlandish(games: pd.DataFrame, experience: pd.DataFrame, sport: str | None) -> pd.Series:
    """Returns, per game, whether a score is several times the usual high one, or a fraction of the
    low."""
    known = _scores(experience).dropna()
    high, low = USUAL_HIGH.get(sport or "", np.inf), 0.0
    if len(known) > 1:
        usual = known.max(axis=1).quantile(0.9, interpolation="lower")
        is_enough = len(known) >= ENOUGH_GAMES
        high = usual if is_enough else max(usual, high) if sport else 3 * usual
        low = known.min(axis=1).quantile(0.1) / 6 - 3 if is_enough else 0
    scores = _scores(games)
    return (scores.max(axis=1) > 3 * high + 5) | (scores.min(axis=1) < low)


def outlandish_scores(games: pd.DataFrame, sport: str | None) -> list[str]:
    """Returns a message for each such game.

    `games` is indexed by line, and below 0 where one was added.
    """
    odd = games[are_outlandish(games, games, sport)]
    messages = [
        f"{game['home_team']} {game['home_score']}-{game['away_score']} {game['away_team']} "
        f"({f'{games.index.name} {line}' if line > 0 else 'added'}) is far outside this league's "
        "usual scores. It is rated as it stands."
        for line, game in zip(odd.index[:MOST_NAMED], odd.to_dict("records"), strict=False)
    ]
    return (
        [*messages, f"So are {len(odd) - MOST_NAMED:,} more."]
        if len(odd) > MOST_NAMED
        else messages
    )


def _scores(games: pd.DataFrame) -> pd.DataFrame:
    return games[["home_score", "away_score"]].astype(float).where(is_scored(games), axis=0)

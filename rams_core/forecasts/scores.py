"""From a margin and a total to each side's score, and to scorelines where goals are few."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from rams_core.schedule import Floats

FEW_GOALS = 7.5  # in a game, where no sport is named
MOST_GOALS = 20  # expected of one side, in a sport of few
LEAST_EXPECTED_SCORE = 0.05
LEAST_TIE_SHARE = 0.25  # of Poisson's. With fewer, the league is one that breaks its ties
ROUNDS, GAMES_AT_ONCE, LIKELIEST = 20, 500, 5


def with_scores(made: Floats, labels: pd.Index) -> pd.DataFrame:
    """`made` has the fields of each game's `Forecast`, and its total."""
    margin, sd, p_home, p_tie, total = made.T
    # The total gives way if the weaker side's score would fall below nothing.
    total = np.maximum(total, np.abs(margin) + 2 * LEAST_EXPECTED_SCORE)
    columns = {
        "expected_margin": margin,
        "margin_sd": sd,
        "p_home_win": p_home,
        "p_tie": p_tie,
        "p_away_win": (1 - p_home - p_tie).clip(0),
        "expected_home_score": (total + margin) / 2,
        "expected_away_score": (total - margin) / 2,
        "expected_total": total,
    }
    return pd.DataFrame(columns, labels)


def with_scorelines(made: pd.DataFrame, sport: str | None) -> pd.DataFrame:
    """Adds the chances of over 2.5 goals and that both score, and the likeliest scores."""
    over, both = np.full((2, len(made)), np.nan)
    likeliest: list[Any] = [None] * len(made)
    for rows, grid in _grids(made, sport):
        goals, flat = np.arange(grid.shape[1]), grid.reshape(len(rows), -1)
        over[rows] = grid[:, goals[:, None] + goals > 2].sum(axis=1)
        both[rows] = grid[:, 1:, 1:].sum(axis=(1, 2))
        best = np.argsort(-flat.round(12), axis=1, kind="stable")[:, :LIKELIEST]
        scores = np.divmod(best, len(goals))
        columns = (one.tolist() for one in (*scores, np.take_along_axis(flat, best, 1)))
        for row, *own in zip(rows, *columns, strict=True):
            likeliest[row] = [
                {"home_score": home, "away_score": away, "probability": chance}
                for home, away, chance in zip(*own, strict=True)
            ]
    return made.assign(
        p_over_2_5=over, p_both_score=both, scorelines=pd.Series(likeliest, made.index, object)
    )


def _grids(made: pd.DataFrame, sport: str | None) -> Iterator[tuple[np.ndarray, Floats]]:
    columns = ["expected_home_score", "expected_away_score", "p_home_win", "p_tie"]
    values = made[columns].to_numpy(float)
    most = values[:, :2].max(axis=1)
    is_few = sport in ("soccer", "hockey") or (made["expected_total"] < FEW_GOALS) & (not sport)
    sizes = np.where(is_few & (most < MOST_GOALS), 4 * np.ceil((2.5 * most + 8) / 4), 0)
    for size in np.unique(sizes[sizes > 0]):
        own = np.flatnonzero(sizes == size)
        for rows in np.array_split(own, len(own) // GAMES_AT_ONCE + 1):
            yield rows, scorelines(*values[rows].T, size=int(size))  # type: ignore[misc]


def scorelines(home: Floats, away: Floats, p_home_win: Floats, p_tie: Floats, size: int) -> Floats:
    """Per game, the chance of each home score and away score below `size`.

    They are Poisson's, bent until they give both the expected scores and the stated chances.
    """
    wanted, goals = np.array([home, away]), np.arange(size)
    kinds = 1.0 * (np.sign(goals[:, None] - goals) == np.array([1, 0, -1])[:, None, None])
    stated = np.column_stack([p_home_win, p_tie, 1 - p_home_win - p_tie]).clip(1e-12)
    rates, breaks_ties = wanted, None
    for _ in range(ROUNDS):
        each = np.exp(np.log(rates)[..., None] * goals - rates[..., None] - gammaln(goals + 1))
        grid, level = each[0, :, :, None] * each[1, :, None, :], each[0] * each[1]
        if breaks_ties is None:
            breaks_ties = p_tie < LEAST_TIE_SHARE * level.sum(axis=1)
        grid[:, goals[1:], goals[:-1]] += level[:, :-1] * breaks_ties[:, None] / 2
        grid[:, goals[:-1], goals[1:]] += level[:, :-1] * breaks_ties[:, None] / 2
        grid *= np.tensordot(stated / np.tensordot(grid, kinds, ((1, 2), (1, 2))), kinds, 1)
        means = np.array([grid.sum(axis=2) @ goals, grid.sum(axis=1) @ goals])
        rates = (rates * wanted / means).clip(wanted / 4, wanted * 4)
    return np.asarray(grid)

"""Our scorelines beside penaltyblog's Dixon-Coles model: python -m benchmarks.scorelines

Both read scores alone. Dixon-Coles is fitted again each week on the last four seasons, with its
authors' fading of old games. Only games between teams that it has seen are scored.
"""

import time

import numpy as np
import pandas as pd
from penaltyblog.models import DixonColesGoalModel, dixon_coles_weights

from benchmarks.forecast_data import study
from rams_core import forecast
from rams_core.forecasts.scores import scorelines

SIZE, XI = 15, 0.0018
SIDES = ["home_score", "away_score", "home_team_id", "away_team_id"]


def dixon_coles(games: pd.DataFrame, first: int) -> dict[object, np.ndarray]:
    grids, scored = {}, games[games["season"] >= first]
    for _, week in scored.groupby(scored["game_date"].dt.to_period("W-MON")):
        age = (week["game_date"].min() - games["game_date"]).dt.days
        known = games[age.between(1, 4 * 365)]
        columns = [np.array(known[one].tolist()) for one in SIDES]
        model = DixonColesGoalModel(*columns, dixon_coles_weights(known["game_date"], XI))
        model.fit()
        for row, home, away in week[SIDES[2:]].itertuples():
            if {home, away} <= {*columns[2], *columns[3]}:
                grids[row] = np.array(model.predict(home, away, max_goals=SIZE).grid)[:SIZE, :SIZE]
    return grids


def describe(title: str, grids: np.ndarray, games: pd.DataFrame, seconds: float) -> None:
    home, away = games[SIDES[:2]].to_numpy(int).T
    goals = np.arange(SIZE)
    lead, total = goals[:, None] - goals, goals[:, None] + goals
    exact = -np.log(grids[np.arange(len(home)), home, away].clip(1e-6)).mean()
    misses = [grids[:, lead >= n].sum(axis=1) - (home - away >= n) for n in (1, 0)]
    over = grids[:, total > 2].sum(axis=1)
    print(
        f"{title}: {len(home):,} games, exact score {exact:.4f}, "
        f"RPS {np.square(misses).mean():.4f}, "
        f"over 2.5 {-np.log(np.where(home + away > 2, over, 1 - over)).mean():.4f}, {seconds:.1f} s"
    )


if __name__ == "__main__":
    games, sport, *_, first = study("epl")
    start = time.perf_counter()
    theirs = dixon_coles(games, first)
    rows = list(theirs)
    describe(
        "Dixon-Coles", np.array([*theirs.values()]), games.loc[rows], time.perf_counter() - start
    )
    for title, scores_only in (("Ours", True), ("Ours, with odds and shots", False)):
        start = time.perf_counter()
        made = forecast(games, sport=sport, constants="epl", scores_only=scores_only).past.loc[rows]
        seconds = time.perf_counter() - start
        stated = made[["expected_home_score", "expected_away_score", "p_home_win", "p_tie"]]
        describe(title, scorelines(*stated.to_numpy().T, size=SIZE), games.loc[rows], seconds)

import numpy as np
import pytest
from pytest import approx

from rams_core import rate, simulate_league


@pytest.mark.parametrize("weeks", [1, 2, 9])
def test_they_are_the_least_squares_fit_of_each_score(weeks):
    games = simulate_league(teams=12, weeks=weeks).games
    teams = rate(games).ratings.set_index("team")
    assert teams["offence"].add(teams["defence"]).to_numpy() == approx(teams["point_rating"])
    assert teams["offence"].sum() == approx(0, abs=1e-9)
    assert teams["defence_rank"].min() == teams["defence_rank"][teams["defence"].idxmax()]
    if weeks == 9:
        scorer, other = (
            np.append(games[a], games[b])[:, None] == teams.index.to_numpy()
            for a, b in (("home_team", "away_team"), ("away_team", "home_team"))
        )
        design = np.hstack([scorer, -1.0 * other])
        fit = np.linalg.lstsq(
            design, np.append(games["home_score"], games["away_score"]).astype(float)
        )[0]
        expected = fit.reshape(2, -1) - fit.reshape(2, -1).mean(axis=1, keepdims=True)
        assert approx(expected, abs=1e-8) == teams[["offence", "defence"]].to_numpy().T

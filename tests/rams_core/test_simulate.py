import pandas as pd

from rams_core import simulate_league


def test_a_seed_fixes_the_league():
    pd.testing.assert_frame_equal(simulate_league(seed=1).games, simulate_league(seed=1).games)
    assert not simulate_league(seed=1).games.equals(simulate_league(seed=2).games)


def test_only_the_last_seasons_last_weeks_are_unplayed():
    league = simulate_league(teams=41, seasons=2, weeks=5, unplayed_weeks=2)
    unplayed = league.games[league.games["home_score"].isna()]
    assert unplayed.groupby(["season", "week"]).size().to_dict() == {(2025, 4): 20, (2025, 5): 20}
    assert league.strengths.groupby("season")["team"].nunique().tolist() == [41, 41]

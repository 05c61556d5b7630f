from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from rams_core import compare, rate, simulate_league
from rams_core.settings import SPORTS
from tests import real_data
from tests.rams_core.dolphin import checks, slow
from tests.rams_core.leagues import any_league, two_divisions

REAL_DAYS = [
    ("cfb", 2015, "2015-09-12"),
    ("cfb", 2015, "2015-10-17"),
    ("cfb", 2020, "2020-11-07"),
    ("nfl", 2019, "2019-09-16"),
    ("nfl", 2024, "2024-11-03"),
]


def real_day(league, season, day):
    games, settings = real_data.season_of(league, season)
    return games[games["game_date"] <= day], settings


def assert_ranks_are_those_of_solving_every_pair(games, settings):
    ranked = rate(games, **settings).ratings.dropna(subset="blind_rank").set_index("team_id")
    table = compare(games, combinations(ranked.index, 2), **settings)
    lead = table["p_score_blind"] - 0.5
    losers = [*table["team_id"][lead < -1e-9], *table["other_team_id"][lead > 1e-9]]
    assert ranked["blind_rank"].to_dict() == {team: 1 + losers.count(team) for team in ranked.index}


@given(any_league(), st.sampled_from(list(SPORTS)), st.integers(0, 999))
def test_no_team_can_move_its_own_blind_rating_or_rank(games, sport, seed):
    rating, rank, _ = checks.largest_moves_by_own_margins(games, {"sport": sport}, 2, seed)
    assert rating < 1e-9
    assert rank == 0


def test_its_margins_do_move_its_median_likelihood():
    settings = {"sport": "football", "ranked_division": "Coast"}
    rating, rank, median = checks.largest_moves_by_own_margins(two_divisions(), settings, 8)
    assert (rating < 1e-9, rank, median > 0.01) == (True, 0, True)


@given(any_league())
def test_skipping_distant_pairs_changes_no_rank(games):
    assert_ranks_are_those_of_solving_every_pair(games, {"sport": "football"})


@pytest.mark.parametrize("weeks", [2, 7])
def test_skipping_distant_pairs_changes_no_rank_in_a_larger_league(weeks):
    games = simulate_league(teams=64, weeks=weeks).games
    assert_ranks_are_those_of_solving_every_pair(games, {"sport": "football"})


def test_blind_ratings_and_chances_agree_with_sampling():
    settings = {"sport": "football", "ranked_division": "Coast"}
    assert checks.largest_sampling_error(two_divisions(), settings, 2) < 0.01
    season = slow.Season(two_divisions(), **settings)
    for team in season.teams.index[::5]:
        ratings, weight = season.sampled([team])
        assert season.teams.at[team, "blind_rating"] == approx(np.sum(weight @ ratings), abs=0.01)


@pytest.mark.parametrize("day", REAL_DAYS)
def test_real_days_in_mid_season(shared, day):
    games, settings = real_day(*day)
    assert checks.is_finite(rate(games, **settings).ratings)
    assert_ranks_are_those_of_solving_every_pair(games, settings)
    rating, rank, _ = checks.largest_moves_by_own_margins(games, settings, 4)
    assert rating < 1e-9
    assert rank == 0


def test_sampling_on_a_real_season(shared):
    assert checks.largest_sampling_error(*real_data.season_of("cfb", 2015), 3) < 0.02

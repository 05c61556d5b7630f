import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from pytest import approx
from scipy import sparse

from rams_core import rate, simulate_league
from rams_core.methods.dolphin import matrices, no_score, strength
from tests.rams_core.leagues import any_league, two_divisions


def assert_same_by_a_large_leagues_route(games, dense_unknowns, **chosen):
    small = rate(games, sport="football", **chosen).ratings
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrices, "DENSE_UNKNOWNS", dense_unknowns)
        patch.setattr(matrices, "DENSE_SHARE", 2)
        patch.setattr(matrices.strips, "__defaults__", (3 * len(small),))
        patch.setattr(no_score, "SKETCHED_FROM", 0)
        patch.setattr(strength, "SKETCHED_FROM", 0)
        large = rate(games, sport="football", **chosen).ratings
    assert_frame_equal(large, small, rtol=0, atol=1e-7)


@settings(max_examples=25)
@given(any_league(), st.booleans(), st.integers(0, 3))
def test_sparse_elimination_sketches_and_strips_change_no_rating(games, is_neutral, dense_unknowns):
    assert_same_by_a_large_leagues_route(games.assign(is_neutral=is_neutral), dense_unknowns)


def test_nor_with_divisions_or_many_teams():
    assert_same_by_a_large_leagues_route(two_divisions(), 5, ranked_division="Coast")
    assert_same_by_a_large_leagues_route(simulate_league(teams=96, weeks=4).games, 20)


def test_a_long_chain_is_inverted():
    chain = sparse.diags_array([-1, 2.5, -1], offsets=[-1, 0, 1], shape=(1500, 1500)).tocoo()
    assert np.abs(chain @ matrices.inverse(chain) - np.eye(1500)).max() == approx(0, abs=1e-13)

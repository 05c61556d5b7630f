"""A forecast that starts from a kept state gives just what a replay does."""

from datetime import date

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from rams_core import simulate_league
from rams_core.forecasts import checkpoints
from rams_core.forecasts.checkpoints import STATE_CLASSES
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.league import forecasts_by
from rams_core.forecasts.walk import Walker
from rams_core.hashes import row_hashes
from warehouse.cache import Cache

GAMES = simulate_league(teams=6, seasons=2, weeks=10).games


def walked(games, store=None, day=date.max, **settings):
    """Returns the forecasts, and how many games had to be read for them."""
    counts, over = [], Walker.over

    def counting(self, days):
        counts.extend(len(one.site) for one in days)
        return over(self, days)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Walker, "over", counting)
        past = Forecaster(games, "football", store=store, keeps=True, **settings).through(day).past
    return past, sum(counts)


@pytest.fixture
def store(tmp_path):
    return Cache(tmp_path, STATE_CLASSES)


def test_a_night_reads_only_the_new_games(store):
    assert walked(GAMES[:-3], store)[1] == 57
    past, read = walked(GAMES, store)
    assert_frame_equal(past, walked(GAMES)[0], check_exact=True)
    assert (read, walked(GAMES, store)[1]) == (3, 0)
    assert store.names().count("57") == 0


@pytest.mark.parametrize("constants", [None, "nfl"])
def test_of_a_large_state_only_what_answers_need_is_kept(store, tmp_path, monkeypatch, constants):
    monkeypatch.setattr(checkpoints, "MOST_BYTES", 0)
    league = simulate_league(teams=40, seasons=2, weeks=6, unplayed_weeks=2).games
    league = league.assign(spread_line=league.index % 7, total_line=50)
    newcomer = league[-1:].assign(season=2026, date=pd.Timestamp("2026-09-05"), home_team="New")
    league = pd.concat([league, newcomer], ignore_index=True)
    for count in (160, 180, len(league)):
        past, read = walked(league[:count], store, constants=constants)
        assert_frame_equal(past, walked(league[:count], constants=constants)[0], check_exact=True)
        assert (read, store.names()) == (len(past), ["last"])
    assert walked(league, store, constants=constants)[1] == 0

    kept, fresh = (
        Forecaster(league, "football", constants=constants, store=start).through()
        for start in (store, None)
    )
    ours, replayed = (forecasts_by(one, one.ordered, None) for one in (kept, fresh))
    assert_frame_equal(ours.coming, replayed.coming, check_exact=True)
    assert_frame_equal(ours.teams, replayed.teams, check_exact=True)
    assert ours.pairing("New", "Elm Bay") == replayed.pairing("New", "Elm Bay")
    assert (tmp_path / "last").stat().st_size < fresh._walker.size / 4


@settings(max_examples=10)
@given(st.integers(0, 59), st.sampled_from(["home_score", "date", "gone"]), st.integers(0, 59))
def test_after_any_correction_every_day_equals_a_replay(tmp_path_factory, row, change, asked):
    store, games = Cache(tmp_path_factory.mktemp("states"), STATE_CLASSES), GAMES.copy()
    walked(games, store)
    if change == "gone":
        games = games.drop(row)
    else:
        games.loc[row, change] += 9 if change == "home_score" else pd.Timedelta(days=1)
    for day in (GAMES["date"][asked].date(), date.max):
        assert_frame_equal(
            walked(games, store, day)[0], walked(games, None, day)[0], check_exact=True
        )


def test_a_correction_in_the_last_season_spares_the_earlier_ones(store):
    walked(GAMES, store)
    games = GAMES.copy()
    games.loc[31, "away_score"] += 1
    assert walked(games, store)[1] == 30


def test_other_settings_do_not_share_a_state(store):
    walked(GAMES, store)
    assert walked(GAMES, store, constants="nfl")[1] == 60


def test_a_damaged_state_is_made_again(store, tmp_path):
    past, _ = walked(GAMES, store)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    again, read = walked(GAMES, store)
    assert_frame_equal(again, past, check_exact=True)
    assert (read, walked(GAMES, store)[1]) == (60, 0)


def test_a_file_that_names_any_other_class_is_not_read(store):
    store.put("a", 1, [date(2024, 1, 1)])
    store.put("b", 1, [print])
    assert [store.get(*one) for one in (("a", 1), ("a", 2), ("b", 1))] == [
        [date(2024, 1, 1)],
        None,
        None,
    ]


def test_a_games_hash_reads_its_values_and_not_their_types():
    one = pd.DataFrame({"a": [1, 2], "b": [2, 1], "c": [None, "x"], "d": [True, None]})
    other = pd.DataFrame({"a": [1.0], "b": pd.array([2], "Int64"), "c": [float("nan")], "d": True})
    assert row_hashes(one)[0] == row_hashes(other)[0]
    changed = [other.assign(**own) for own in ({"a": 2, "b": 1}, {"c": 0}, {"c": ""}, {"d": None})]
    assert len({row_hashes(own)[0] for own in (other, *changed)}) == 5

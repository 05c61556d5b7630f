import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from rams_core import forecast, rate, simulate_league
from rams_core.forecasts.scores import scorelines
from tests.support import parsed

LEAGUE = simulate_league(teams=16, seasons=3, weeks=12)
GAMES = LEAGUE.games
GOALS = GAMES.assign(home_score=GAMES["home_score"] // 14, away_score=GAMES["away_score"] // 14)


def readings(seed):
    rng, size = np.random.default_rng(seed), len(GAMES)
    numbers = ("total_line", "home_odds", "draw_odds", "away_odds", "home_shots", "away_shots")
    columns = {name: rng.uniform(2, 9, size) for name in (*numbers, "spread_line")}
    return pd.DataFrame(columns).mask(rng.random((size, 7)) < 0.2)


def starters(seed):
    backup = np.random.default_rng(seed).choice([" 1", " 1", " 2"], len(GAMES))
    return {f"{side}_starter": GAMES[f"{side}_team"] + backup for side in ("home", "away")}


@settings(max_examples=8)
@given(
    st.sampled_from(sorted(set(GAMES["date"]))), st.sampled_from([None, "soccer"]), st.booleans()
)
def test_no_forecast_moves_with_its_own_line_or_any_later_row(day, sport, has_earlier):
    before = GOALS.join(readings(0) * (1 if has_earlier else np.nan)).assign(**starters(0))
    after = before.copy()
    after.update(readings(1)[GAMES["date"] >= day])
    after.update(pd.DataFrame(starters(1))[GAMES["date"] > day])
    after.loc[GAMES["date"] >= day, "home_score"] = 7
    rows, columns = GAMES.index[GAMES["date"] <= day], slice(None, "p_both_score")
    made = [forecast(one, sport=sport).past.loc[rows, columns] for one in (before, after)]
    pd.testing.assert_frame_equal(*made, atol=1e-9, rtol=0)


def test_a_coming_game_reads_the_starter_that_is_named():
    games, is_last = GAMES.assign(**starters(0)), GAMES["date"] == GAMES["date"].max()
    unplayed = games.assign(
        **{key: games[key].mask(is_last) for key in ("home_score", "away_score")}
    )
    coming = forecast(unplayed).coming["expected_margin"]
    assert coming.to_numpy() == approx(forecast(games).past["expected_margin"][coming.index])


def test_scores_alone_and_the_ratings_read_none_of_it():
    read = GAMES.join(readings(0)).assign(**starters(0))
    pd.testing.assert_frame_equal(forecast(read, scores_only=True).past, forecast(GAMES).past)
    pd.testing.assert_frame_equal(
        *(rate(one.query("season == 2025")).ratings for one in (read, GAMES))
    )


@pytest.mark.parametrize("kind", ["spread_line", "odds", "shots", "starter"])
def test_each_reading_sharpens_the_forecast(kind):
    rng, games = np.random.default_rng(0), GAMES.assign(**starters(0))
    true = LEAGUE.strengths.set_index(["season", "team"])["true_strength"]
    home, away = (
        true[zip(games["season"], games[f"{side}_team"], strict=True)].to_numpy()
        for side in ("home", "away")
    )
    edge = 6 * (home - away) / true.std()
    if kind == "starter":
        games["away_starter"] = starters(1)["away_starter"]
        edge += 8 * (
            1 * games["away_starter"].str.endswith("2") - games["home_starter"].str.endswith("2")
        )
    else:
        games = games.drop(columns=["home_starter", "away_starter"])
    games["home_score"], games["away_score"] = (
        (50 + way * edge / 2 + rng.normal(0, 10, len(games))).round() for way in (1, -1)
    )
    games = games.assign(
        **{
            "spread_line": {"spread_line": edge},
            "odds": {"home_odds": 1 + np.exp(-edge / 8), "away_odds": 1 + np.exp(edge / 8)},
            "shots": {"home_shots": 100 + edge, "away_shots": 100 - edge},
        }.get(kind, {})
    )
    made = [forecast(games, constants="nfl", scores_only=alone).past for alone in (False, True)]
    errors = [(one["expected_margin"] - edge).abs().mean() for one in made]
    assert errors[0] < 0.95 * errors[1]


def test_expected_scores_follow_how_much_each_team_scores():
    is_wild = GAMES[["home_team", "away_team"]].eq("Elm Bay").any(axis=1)
    games = GAMES.assign(
        **{side: GAMES[side] + 10 * is_wild for side in ("home_score", "away_score")}
    )
    made = forecast(games, sport="football").past.tail(100)
    assert made["expected_home_score"].sub(made["expected_away_score"]).to_numpy() == approx(
        made["expected_margin"]
    )
    assert 7 < made.groupby(is_wild)["expected_total"].mean().diff().iloc[-1] < 20
    assert made["scorelines"].isna().all()


@pytest.mark.parametrize("sport", ["soccer", "hockey"])
def test_scorelines_agree_with_the_stated_chances_and_scores(sport):
    games = GOALS.copy()
    if sport == "hockey":
        games["home_score"] += games["home_score"] == games["away_score"]
    made = forecast(games, sport=sport).past.tail(60)
    stated = (
        made[["expected_home_score", "expected_away_score", "p_home_win", "p_tie"]].to_numpy().T
    )
    grid, goals = scorelines(*stated, size=20), np.arange(20)
    found = [grid.sum(axis=2) @ goals, grid.sum(axis=1) @ goals]
    found += [grid[:, goals[:, None] > goals].sum(axis=1), grid[:, goals, goals].sum(axis=1)]
    assert np.array(found) == approx(stated, abs=2e-3)
    under = sum(grid[:, home, away] for home in range(3) for away in range(3 - home))
    assert made["p_over_2_5"].to_numpy() == approx(1 - under, abs=1e-3)
    assert made["p_both_score"].to_numpy() == approx(grid[:, 1:, 1:].sum(axis=(1, 2)), abs=1e-3)
    assert [one[0]["probability"] for one in made["scorelines"]] == approx(
        grid.max(axis=(1, 2)), abs=1e-3
    )


def test_a_tables_lines_are_read_and_bad_ones_are_named():
    file = parsed(
        "Date;Home;Away;Score;Home odds;Away odds;Avg>2.5;Avg<2.5;Home shots;Away shots;Home QB\n"
        "2024-09-01;A;B;1-0;1,5;2,5;2;2;7;lots;Ann Lee\n2024-09-02;B;A;1-0;-150;130;;;;;\n"
    )
    first = file.games.iloc[0]
    assert first[["home_odds", "home_shots", "home_starter"]].tolist() == [1.5, 7, "ann lee"]
    assert first["total_line"] == approx(2.674, abs=1e-3)  # the Poisson mean whose median is 2.5
    assert file.games["home_odds"].isna().tolist() == [False, True]
    assert [notice[-7:] for notice in file.notices] == ["line 2.", "line 3."]


@pytest.mark.parametrize(
    ("sport", "score", "least", "most"),
    [("soccer", (4, 2), 2.7, 3.8), ("basketball", (31, 29), 60, 67)],
)
def test_one_result_moves_the_total_only_as_far_as_leagues_differ(sport, score, least, most):
    rows = [("2025-01-04", "A", "B", *score), ("2025-01-11", "C", "D", np.nan, np.nan)]
    columns = ["date", "home_team", "away_team", "home_score", "away_score"]
    games = pd.DataFrame(rows, columns=columns).assign(season=2025)
    made = forecast(games, sport=sport).pairing("C", "D", False)
    assert least < made["expected_home_score"] + made["expected_away_score"] < most

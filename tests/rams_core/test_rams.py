from itertools import pairwise
from string import ascii_uppercase

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from rams_core import GamesError, forecast, rate, schedule, simulate_league, tune
from rams_core.schedule import DENSE_TEAMS, MOST_FACTORED_TEAMS
from tests import real_data
from tests.support import games_of

ARMY_NAVY = games_of(*[("Army", "Navy", 13, 10)] * 4, ("Army", "Navy", 10, 12))


def test_the_sources_army_navy_example():
    ratings, fit = rate(ARMY_NAVY)
    assert list(ratings["team"]) == ["Army", "Navy"]
    assert list(ratings["point_rating"]) == approx([1, -1])
    assert list(ratings["estimated_winning_propensity"]) == approx([200, 50])
    assert list(ratings["winning_propensity"]) == approx([200, 50])
    assert fit.correlation_factor == approx(2)
    assert 10**fit.log10_lar == approx(0.08192)
    assert list(fit.lor) == approx([0.8] * 4 + [0.2])


def test_a_chain_with_no_upset_is_ranked_by_point_rating():
    ratings, fit = rate(games_of(*[(a, b, 7, 0) for a, b in pairwise(ascii_uppercase)]))
    assert list(ratings["team"]) == list(ascii_uppercase)
    assert ratings["point_rating"].iloc[0] - ratings["point_rating"].iloc[-1] == approx(175)
    assert ratings[["winning_propensity", "estimated_winning_propensity"]].isna().all(axis=None)
    assert fit.correlation_factor is fit.log10_lar is None


def test_equal_teams_share_a_rank():
    ratings, _ = rate(games_of(("A", "B", 3, 0), ("B", "C", 3, 0), ("C", "A", 3, 0)))
    assert list(ratings["rams_rank"]) == [1, 1, 1]


def test_unlinked_sets_are_centred_apart():
    ratings, _ = rate(games_of(("A", "B", 10, 0), ("B", "C", 4, 0), ("X", "Y", 2, 0)))
    by_team = ratings.set_index("team").sort_index()
    assert list(by_team["component"]) == [1, 1, 1, 2, 2]
    assert list(by_team["point_rating"]) == approx([8, -2, -6, 1, -1])


def test_only_the_ranked_division_sets_the_scales_and_gets_ranks():
    games = simulate_league(teams=16).games
    games = games.assign(
        home_division=games["home_conference"], away_division=games["away_conference"]
    )
    ratings, _ = rate(games, ranked_division="Coast")
    ranked = ratings[ratings["division"] == "Coast"]
    assert list(ranked["rams_rank"]) == list(range(1, 9))
    assert ratings["rams_rank"].isna().sum() == 8
    assert ranked["point_rating"].mean() == approx(0, abs=1e-12)
    assert np.log(ranked["winning_propensity"]).mean() == approx(np.log(100))


def test_a_forfeit_is_a_result_with_no_score_and_a_fixture_is_none():
    others = games_of(("Navy", "Army", 1, 0), ("Army", "Navy", None, None))
    games = pd.concat(
        [ARMY_NAVY.assign(status="final"), others.assign(status=["forfeit", "scheduled"])]
    )
    ratings, fit = rate(games)
    assert ratings[["wins", "losses"]].to_numpy().tolist() == [[4, 2], [2, 4]]
    assert list(ratings["point_rating"]) == approx([1, -1])
    assert fit.correlation_factor == approx(2**0.5)
    assert list(ratings["winning_propensity"]) == approx([100 * 2**0.5, 100 / 2**0.5])
    assert fit.games == 5


def test_several_seasons_are_pooled_only_when_they_are_called_one():
    games = simulate_league(teams=8, seasons=2).games
    for several in (games, games.drop(columns="season")):
        with pytest.raises(GamesError, match="several seasons"):
            rate(several)
    assert rate(games.assign(season=1)).fit.games == len(games)
    to_come = simulate_league(teams=8, seasons=2, unplayed_weeks=12).games
    assert rate(to_come).fit.games == rate(to_come.drop(columns="season")).fit.games == 48


def test_a_division_is_named_in_any_letter_case_and_must_exist():
    games = ARMY_NAVY.assign(home_division="fbs", away_division="FCS", date="2024-12-14")
    for name, ranks in (("FBS", [1, 0]), ("fcs", [1, 0])):
        ratings = rate(games, ranked_division=name).ratings
        assert list(ratings["rams_rank"].fillna(0)) == ranks
        assert ratings["division"][0].lower() == name.lower()
        teams = forecast(games, ranked_division=name).teams.set_index("team")
        assert teams.at[ratings["team"][0], "forecast_rating"] == 0
    for call in (rate, forecast, tune):
        with pytest.raises(GamesError, match="'D1'.*FCS, fbs"):
            call(games, ranked_division="D1")
        with pytest.raises(GamesError, match="no column home_team"):
            call(games.drop(columns="home_team"))


@pytest.mark.parametrize("teams", [12, DENSE_TEAMS + 20, MOST_FACTORED_TEAMS + 20])
@pytest.mark.parametrize("k", [1, 0.1])
def test_the_fit_solves_the_documented_equations(teams, k):
    games = simulate_league(teams=teams, seed=3).games
    ratings, fit = rate(games, fictitious_game_weight=k, rams_only=True)
    team = ratings.set_index("team")
    margin = (games["home_score"] - games["away_score"]).to_numpy(float)
    sides = pd.DataFrame(
        {
            "team": [*games["home_team"], *games["away_team"]],
            "opponent": [*games["away_team"], *games["home_team"]],
            "margin": [*margin, *-margin],
        }
    )
    pr, wp = team["point_rating"], team["winning_propensity"]
    own, theirs = sides["team"], sides["opponent"]
    assert (sides["margin"] + theirs.map(pr)).groupby(own).mean()[pr.index].to_numpy() == approx(pr)

    def minus_ln_lar(cf):
        p = 1 / (1 + cf ** (theirs.map(pr) - own.map(pr)))
        return -((np.sign(sides["margin"]) + 1) / 2 * np.log(p)).sum()

    best = minimize_scalar(minus_ln_lar, bounds=(1, 2), options={"xatol": 1e-10})
    assert fit.correlation_factor == approx(best.x)
    assert fit.log10_lar == approx(-best.fun / np.log(10))

    # The equation holds before WP is rescaled: find the one scale at which its sum does.
    ewp = team["estimated_winning_propensity"]
    scale = minimize_scalar(lambda s: ((1 / (1 + ewp / wp / np.exp(s))).mean() - 0.5) ** 2).x
    expected = (own.map(wp) / (own.map(wp) + theirs.map(wp))).groupby(own).sum()
    expected += k / (1 + ewp / wp / np.exp(scale))
    assert expected[wp.index].to_numpy() == approx(team["wins"] + team["ties"] / 2 + k / 2)


@pytest.mark.parametrize("weeks", [1, 2, 3, 4, 8])
def test_iterating_and_factoring_agree_however_early(weeks, monkeypatch):
    games = simulate_league(teams=300, weeks=weeks).games
    monkeypatch.setattr(schedule, "DENSE_TEAMS", 120)
    iterated = rate(games, rams_only=True).ratings.set_index("team")
    monkeypatch.setattr(schedule, "DENSE_TEAMS", 300)
    factored = rate(games, rams_only=True).ratings.set_index("team")
    pd.testing.assert_frame_equal(iterated, factored, check_like=True, rtol=1e-9, atol=1e-9)


def test_point_ratings_find_the_simulated_strengths():
    league = simulate_league(teams=64, weeks=60)
    both = rate(league.games).ratings.merge(league.strengths, on="team")
    assert both["point_rating"].corr(both["true_strength"]) > 0.95


@pytest.mark.parametrize(
    ("games", "message"),
    [
        (ARMY_NAVY.drop(columns="away_score"), "no column away_score"),
        (games_of(("A", "B", -1, 0)), r"A v B.*negative"),
        (games_of(("A", "A", 1, 0)), "plays itself"),
        (games_of(("A", None, 1, 0)), "team is missing"),
        (games_of(("A", "B", "ten", 0)), "not a number"),
        (games_of(("A", "B", None, None)), "nothing to rate"),
    ],
)
def test_bad_games_are_refused(games, message):
    with pytest.raises(GamesError, match=message):
        rate(games)


def test_a_weight_that_would_break_the_tenets_is_refused():
    with pytest.raises(ValueError, match="fictitious_game_weight"):
        rate(ARMY_NAVY, fictitious_game_weight=1.1)


def test_point_ratings_equal_pro_football_references_srs(shared):
    games = real_data.nfl().query("not is_postseason")
    for season, expected in pd.read_csv(shared / "reference/nfl_srs.csv").groupby("season"):
        ratings = rate(games[games["season"] == season]).ratings.set_index("team_id")
        found = ratings.loc[expected["team_id"], "point_rating"]
        assert list(found) == approx(list(expected["srs"]), abs=0.051)


def test_six_snapshots_equal_a_separate_implementation(shared):
    games = real_data.nfl()
    reference = pd.read_csv(shared / "reference/nfl_rams.csv").groupby(["season", "as_of"])
    assert len(reference) == 6
    for (season, as_of), expected in reference:
        so_far = games[(games["season"] == season) & (games["game_date"] <= as_of)]
        ratings, fit = rate(so_far, fictitious_game_weight=0.5)  # as the other has it
        found = ratings.set_index("team_id").loc[expected["team_id"]]
        assert fit.games == expected["games"].iloc[0]
        assert list(found["point_rating"]) == approx(list(expected["point_rating"]), abs=1e-6)
        assert [fit.correlation_factor or np.nan, *found["winning_propensity"]] == approx(
            [expected["correlation_factor"].iloc[0], *expected["winning_propensity"]],
            rel=1e-6,
            abs=0,
            nan_ok=True,
        )

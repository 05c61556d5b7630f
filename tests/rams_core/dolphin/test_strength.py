import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx
from scipy.special import ndtr

from rams_core import GamesError, rate, simulate_league
from rams_core.methods.dolphin import ratings as dolphin
from rams_core.methods.dolphin.strength import fitted_posterior
from rams_core.season import prepare
from rams_core.settings import SPORTS
from tests.rams_core.dolphin import checks, slow
from tests.rams_core.leagues import any_league, two_divisions
from tests.support import games_of


def test_strength_is_the_gaussian_posterior_about_the_ranked_average():
    season = slow.Season(two_divisions(), sport="football", ranked_division="Coast")
    widths = {name: prior.width for name, prior in season.priors.items()}
    mean, covariance, _ = season.gaussian(widths, 0.23, 0.1)
    is_ranked = (season.teams["division"] == "Coast").to_numpy()
    centre = np.eye(16) - is_ranked / 8
    assert list(season.teams["strength"]) == approx(centre @ mean[:16], abs=1e-7)
    variance = (centre @ covariance[:16, :16] @ centre.T).diagonal()
    assert list(season.teams["strength_sd"]) == approx(np.sqrt(variance))
    assert season.fit.home_advantage == approx(mean[16])

    # Each width is the root mean square of its teams' deviations, with six teams at the usual one.
    for place, (name, prior) in enumerate(season.priors.items(), start=17):
        own = np.eye(19)[:16][season.teams["division"] == name] - np.eye(19)[place]
        squares = ((own @ mean) ** 2).sum() + (own @ covariance @ own.T).trace()
        assert prior.width**2 == approx((squares + 6 * 0.83**2) / (8 + 6))
        assert prior.mean == approx(mean[place] - mean[:16][is_ranked].mean(), abs=1e-7)


def test_with_no_sport_the_constants_come_from_the_games_and_nothing_is_blind():
    ratings, fit = rate(simulate_league(teams=200, weeks=40).games)
    assert fit.score_variance == approx(3.81, rel=0.05)
    assert fit.home_advantage == approx(0.2, abs=0.04)
    assert fit.division_priors[0].width == approx(0.6, abs=0.08)
    assert ratings[["blind_rating", "blind_rank"]].isna().all(axis=None)


@pytest.mark.parametrize("weeks", [3, 12])
def test_90_percent_intervals_hold_the_truth_that_often(weeks):
    assert (
        0.87 <= checks.share_of_truths_in_90_percent_intervals(60, weeks, sport="football") <= 0.93
    )


def test_predictive_schedule_strength_and_expected_losses_follow_their_formulas():
    games = two_divisions()
    season = slow.Season(games, sport="football", form_days=20, reference_teams=3)
    teams, fit = season.teams, season.fit
    for name, team in teams.iterrows():
        own = games[(games["home_team"] == name) | (games["away_team"] == name)]
        side = np.where(own["home_team"] == name, 1, -1)
        others = teams.loc[own["away_team"].where(side == 1, own["home_team"])]
        level = others["strength"].to_numpy() - side * ~own["is_neutral"] * fit.home_advantage
        home, away = own["home_score"], own["away_score"]
        result = side * (home - away) / np.sqrt(3.81 * (home + away).clip(lower=1))
        prior = season.priors[team["division"]]
        recent, even = (
            np.average(
                [*(level + result), prior.mean],
                weights=[*(w / (1 + others["strength_sd"].to_numpy() ** 2)), prior.width**-2],
            )
            for w in (np.exp(-(games["date"].max() - own["date"]).dt.days / 20), 1)
        )
        assert team["predictive"] == approx(team["strength"] + recent - even)
        assert ndtr(team["strength"] - team["schedule_strength"]) == approx(
            ndtr(team["strength"] - level).mean()
        )
        best = teams["strength"].nlargest(3).mean()
        assert team["expected_losses"] == approx(ndtr(level - best).sum())


def test_the_share_of_games_that_a_ranking_gets_backwards():
    games = games_of(*[("A", "B", 1, 0)] * 3, ("A", "B", 0, 40), ("A", "B", 7, 7))
    shares = rate(games.assign(neutral=True), sport="football").fit.backwards_shares
    others = ["colley", "rpi", "krach", "blind_seed", "strength_of_record", "wins_above_bubble"]
    assert shares == dict.fromkeys(["rams", "standard", "blind", "no_score", *others], 0.25) | {
        "strength": 0.75,
        "predictive": 0.75,
        "offence": 0.75,
        "defence": 0.75,
    }


@pytest.mark.parametrize("settings", [{"sport": "football"}, {"score_variance": 0.01}])
@pytest.mark.parametrize(
    "games",
    [
        games_of(("A", "B", 3, 1)),
        games_of(("A", "B", 0, 0)),
        games_of(("A", "B", 9999, 0)),
        games_of(*[("A", "B", 100, 99)] * 300),
        games_of(("A", "B", 1, 1), ("B", "C", 2, 2), ("C", "A", 0, 0)),
        games_of(("A", "B", 3, 1), ("B", "C", 2, 5)).assign(neutral=True),
        games_of(("A", "B", 3, 1), ("C", "D", 2, 5), ("E", "F", 0, 0)),
    ],
)
def test_degenerate_seasons_give_finite_ratings(games, settings):
    assert checks.is_finite(rate(games, **settings).ratings)
    assert np.isfinite(rate(games).ratings["median_likelihood"]).all()


@given(any_league())
def test_any_league_gives_finite_ratings(games):
    assert checks.is_finite(rate(games, sport="soccer").ratings)


def test_forfeits_alone_and_a_division_yet_to_play_give_no_ranks():
    games = games_of(("A", "B", 1, 0))
    assert rate(games.assign(status="forfeit")).ratings["strength"].isna().all()
    fixture = games_of(("A", "C", None, None)).assign(away_division="top")
    ratings = rate(pd.concat([games, fixture]), sport="soccer", ranked_division="top").ratings
    assert ratings["strength"].notna().all()
    assert ratings.filter(like="_rank").isna().all(axis=None)


def test_past_the_limits_rams_is_still_given(monkeypatch):
    monkeypatch.setattr(dolphin, "MAX_TEAMS", 15)
    ratings, fit = rate(two_divisions(), sport="football")
    assert ratings["rams_rank"].notna().all()
    assert ratings["strength"].isna().all()
    assert fit.score_variance is None


def test_unclear_sites_dates_and_settings_are_refused():
    games = games_of(("A", "B", 1, 0))
    with pytest.raises(GamesError, match="neither True nor False"):
        rate(games.assign(neutral="no"))
    with pytest.raises(GamesError, match="not like 2024-11-30"):
        rate(games.assign(date="01/02/2024"))
    with pytest.raises(ValueError, match="sport must be one of"):
        rate(games, sport="chess")


def test_the_widths_of_a_large_league_with_divisions_are_those_that_were_simulated():
    games = simulate_league(teams=2000, weeks=10).games
    conferences = sorted(set(games["home_conference"]))
    division = {name: "ABCD"[place % 4] for place, name in enumerate(conferences)}
    for side in ("home", "away"):
        games[f"{side}_division"] = games[f"{side}_conference"].map(division)
    widths = fitted_posterior(prepare(games, None), SPORTS["football"]).prior.width
    assert list(widths) == approx([np.hypot(0.55, 0.25)] * 4, abs=0.07)

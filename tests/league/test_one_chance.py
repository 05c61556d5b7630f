"""The newest odds play each listed game by the forecast that `predict` gives it."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from config.models import League, Settings
from rams_core import simulate_league
from rams_core.suppose import Team, Win
from tasks.analysis.competition.stakes import coming_games, teams_at_stake
from tasks.analysis.file_source import FileSource
from tasks.analysis.forecasts.projections import projected

WEEKS, SIMULATIONS = 12, 20_000


def regular_season(unplayed_weeks=0):
    """Every third week, the home teams start a stand-in who costs them 21 points."""
    games = simulate_league(teams=8, seasons=2, weeks=WEEKS, unplayed_weeks=unplayed_weeks).games
    has_stand_in = games["week"] % 3 == 0
    return games.assign(
        home_starter=games["home_team"] + np.where(has_stand_in, " stand-in", " regular"),
        away_starter=games["away_team"] + " regular",
        away_score=games["away_score"] + 21 * has_stand_in,
    )


def with_listed(games, round_name, *pairs):
    """Each pair meets a week after the last, and its home team names a stand-in."""
    rows = [
        {"season": 2025, "date": games["date"].max() + pd.Timedelta(weeks=week)}
        | {"round": round_name, "home_team": home, "away_team": away}
        | {"home_starter": f"{home} stand-in", "away_starter": f"{away} regular"}
        | dict.fromkeys(["home_conference", "away_conference"], "Coast")
        for week, (home, away) in enumerate(pairs, 1)
    ]
    return pd.concat([games, pd.DataFrame(rows)], ignore_index=True).drop(columns="week")


@pytest.fixture
def history(tmp_path):
    def read(games, **settings):
        games.to_csv(tmp_path / "games.csv", index=False)
        settings = {"sport": "football", "table": {"regular_games": WEEKS}} | settings
        return FileSource(League(url=str(tmp_path / "games.csv"), **settings), Settings()).timeline

    return read


def leaders(history):
    return history(regular_season()).asked(None, None)[0].table().teams["team"].tolist()[:2]


def forecasts(timeline):
    """Returns what `predict` gives each coming game."""
    return projected(timeline, timeline.forecaster(2025).through()).coming.set_index("game_id")


def simulated_games(timeline):
    """Returns the share of the seasons that each coming game's home team won, and the odds."""
    now, through = timeline.asked(None, None)
    forecaster = timeline.forecaster(2025).through(through)
    odds = now.odds(forecaster, SIMULATIONS, teams_at_stake(now, None))
    wins = {
        game["game_id"]: odds.chances.seasons_with[::way, at][0] / SIMULATIONS
        for at, game, way, _ in coming_games(now)
    }
    return pd.Series(wins), odds


def assert_starters_count_alike(history, games, **settings):
    """Returns the forecasts and the odds, which must agree on games that the starters move."""
    timeline = history(games, **settings)
    stated, (played, odds) = forecasts(timeline), simulated_games(timeline)
    unnamed = games.copy()
    unnamed.loc[games["home_score"].isna(), ["home_starter", "away_starter"]] = None
    moves = stated["p_home_win"] - forecasts(history(unnamed, **settings))["p_home_win"]
    assert moves[played.index].abs().max() > 0.05
    assert played.to_dict() == approx(stated["p_home_win"][played.index].to_dict(), abs=0.015)
    return stated, odds


def test_a_game_of_the_table(history):
    assert_starters_count_alike(history, regular_season(unplayed_weeks=1))


@pytest.mark.parametrize("way", [1, -1])
def test_a_final_at_either_teams_home(history, way):
    pair = leaders(history)[::way]
    games = with_listed(regular_season(), "Final", pair)
    stated, odds = assert_starters_count_alike(history, games, playoffs={"places": 2})
    in_bracket = {side.team_id: side.wins for side in odds.matchups[0]}
    assert in_bracket[pair[0].lower()] == approx(stated["p_home_win"].item(), abs=0.015)


@pytest.mark.parametrize(("length", "hosts"), [({"best_of": [3]}, 3), ({"legs": [2]}, 2)])
def test_every_listed_game_of_a_longer_tie(history, length, hosts):
    pair, rules = leaders(history), {"playoffs": {"places": 2} | length}
    games = with_listed(regular_season(), "Final", *[pair, pair[::-1], pair][:hosts])
    _, odds = assert_starters_count_alike(history, games, **rules)
    games.loc[games.index[-1], "home_starter"] = f"{games['home_team'].iloc[-1]} regular"
    _, helped = simulated_games(history(games, **rules))
    last_host = (hosts - 1) % 2
    assert helped.matchups[0][last_host].wins > odds.matchups[0][last_host].wins + 0.015


def test_a_conferences_title_game(history):
    games = with_listed(regular_season(), "Conference title game", leaders(history))
    assert_starters_count_alike(history, games, conferences={"*": {"places": 2}})


def test_a_supposed_result_leaves_the_other_games_their_starters(history):
    timeline = history(regular_season(unplayed_weeks=1))
    now, _ = timeline.asked(None, None)
    first = now.owed.fixtures.iloc[0]
    teams = [Team(first[f"{side}_team_id"], first[f"{side}_team"]) for side in ("home", "away")]
    left = now.suppose([Win(tuple(teams))]).owed.fixtures
    assert left["home_starter"].tolist() == now.owed.fixtures["home_starter"].tolist()[1:]


def test_a_past_day_knows_no_starter_that_is_named_since(history):
    timeline = history(regular_season(unplayed_weeks=1))
    now, _ = timeline.asked(None, date(2025, 11, 8))
    assert len(now.coming) == 8 and now.coming["home_starter"].isna().all()


def test_only_a_starter_that_the_forecast_reads_is_in_the_fingerprint(history):
    def fingerprint(games, **settings):
        timeline = history(games, **settings)
        return timeline.fingerprint(*timeline.asked(None, None))

    named = regular_season(unplayed_weeks=1)
    changed, unnamed = named.copy(), named.copy()
    changed.loc[named.index[-1], "away_starter"] = "A newcomer"
    unnamed.loc[named["home_score"].isna(), ["home_starter", "away_starter"]] = None
    assert len({*map(fingerprint, (named, changed, unnamed))}) == 3
    assert fingerprint(named, scores_only=True) == fingerprint(changed, scores_only=True)


def test_a_changed_starter_makes_new_odds_which_then_stand(rams, history):
    rams.configure(
        '[leagues.county]\nurl = "county.csv"\nsport = "football"\n'
        f"table.regular_games = {WEEKS}\nplayoffs.places = 2"
    )
    pair = leaders(history)
    games, chances = with_listed(regular_season(), "Final", pair), []
    for starter in ("stand-in", "regular"):
        games.loc[games.index[-1], "home_starter"] = f"{pair[0]} {starter}"
        games.to_csv("county.csv", index=False)
        rams("run")
        (tie,), (game,) = rams.json("bracket", "county"), rams.json("predict", "county")
        assert tie["p_win"] == approx(game["p_home_win"], abs=0.02)
        for day in ([], ["--as-of", "2025-11-23"]):
            (paired,) = rams.json("predict", "county", *pair, *day)
            assert paired["p_home_win"] == approx(game["p_home_win"])
        chances.append(tie["p_win"])
    assert chances[1] > chances[0] + 0.05

    games.loc[games.index[-1], ["home_score", "away_score"]] = 20, 10
    games.to_csv("county.csv", index=False)
    rams("run")
    assert rams.json("bracket", "county", "--as-of", "2025-11-22")[0]["p_win"] == chances[1]

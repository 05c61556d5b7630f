"""What a run keeps in `cache/` changes how soon an answer comes, and never the answer."""

import shutil
from pathlib import Path

import pytest

from tests.flows.test_cups import NORTH, league
from tests.flows.test_odds import league as season
from tests.flows.test_odds import with_rules
from tests.league.test_cups import HEADER, listed

CACHE = Path("rams-data/cache")
PLAIN = ("standings", "bracket", "odds")


def printed(rams, *questions):
    return [(done.out, done.err) for done in (rams(*one) for one in questions)]


def afresh(rams, *questions):
    CACHE.rename("aside")
    found = printed(rams, *questions)
    shutil.rmtree(CACHE, ignore_errors=True)
    Path("aside").rename(CACHE)
    return found


def with_no_work(rams, *questions):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rams_core.forecasts.walk.Walker.over", None)
        patch.setattr("rams_core.competition.odds.simulation.play_out", None)
        patch.setattr("tasks.analysis.forecasts.trials.season_trials", None)
        return printed(rams, *questions)


def test_kept_answers_equal_fresh_ones_through_a_correction_and_a_freeze(rams, county):
    with_rules()
    games, plain = season(2), [(one, "county") for one in PLAIN]
    pair = games.loc[0, ["home_team", "away_team"]]
    asked = [*plain, ("predict", "county", *pair, "--format", "csv")]
    backtest, seen = ("backtest", "county", "--format", "csv"), []
    for correction in (0, 30):
        games.loc[1, "away_score"] += correction  # of the season before
        county(games)
        rams("run")
        rams(*backtest)
        seen.append(with_no_work(rams, *asked))
        assert seen[-1] == afresh(rams, *asked)
        assert with_no_work(rams, backtest)[0][0] == afresh(rams, backtest)[0][0]
    assert seen[0][2:] != seen[1][2:]
    assert f"Season {games['season'][1]} has changed since" in rams("diff", "county").err

    team = ("odds", "county", games["home_team"][0])
    assert with_no_work(rams, team) == afresh(rams, team)

    shutil.rmtree(CACHE)
    rams("run", "--refresh")
    assert with_no_work(rams, *asked) == seen[-1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tasks.analysis.forecasts.trials.POOL_PAYS_FROM_GAMES", 0)
        patch.setattr("tasks.analysis.forecasts.trials.cores", lambda: 2)
        in_a_pool = rams(*backtest).out
    assert in_a_pool == afresh(rams, backtest)[0][0]

    rams("freeze", "county", "--label", "Seeds")
    assert printed(rams, *plain) == afresh(rams, *plain)


def test_a_cups_odds_follow_the_league_that_it_learns_from(rams):
    header, asked = "date,home,away,score\n", [("odds", "cup"), ("bracket", "cup")]
    Path("north.csv").write_text(header + league(NORTH, 2023))
    Path("cup.csv").write_text(HEADER + listed("Semi-final,Ash,Bay", "Final,Cob,W1"))
    rams.configure("""
        [leagues.north]\nurl = "north.csv"\nsport = "soccer"\nsimulations = 100
        [leagues.cup]\nurl = "cup.csv"\nforecast_from = "north"\nsimulations = 300
    """)
    rams("run")
    before = with_no_work(rams, *asked)
    Path("north.csv").write_text(header + league(NORTH, 2023) + league(NORTH[::-1], 2024))
    rams("run", "north")
    assert before != printed(rams, *asked) == afresh(rams, *asked)

    (CACHE / f"{'0' * 12}-{'0' * 16}").mkdir()  # as of an older release
    rams.configure('[leagues.north]\nurl = "north.csv"\nsport = "soccer"\nsimulations = 100')
    rams("retire", "cup")
    rams("run")
    assert len(list(CACHE.iterdir())) == 1

"""A team that only a draw names is rated by the wider league, or else is named in a notice."""

from pathlib import Path

import pytest

from tests.flows.test_cups import league
from tests.league.test_cups import HEADER, listed

BEST_FIRST = ["Ash", "Bay", "Cob", "Dee", "Elm", "Fir"]
FROM_WIDE = "--host", "", "--sport", "soccer", "--forecast-from", "wide.csv"
AGAINST_A_PLACE = "Semi-final,Elm,Fir", "Final,{},W1"
AGAINST_A_BYE = "Semi-final,Elm,Fir", "Semi-final,{},BYE", "Final,W1,W2"
AMONG_STRANGERS = "Quarter-final,Elm,Yew", "Semi-final,W1,{}", "Semi-final,Fir,Oak", "Final,W2,W3"


def write(draw, seed):
    Path("wide.csv").write_text("date,home,away,score\n" + league(BEST_FIRST, 2023))
    Path("cup.csv").write_text(HEADER + listed(*draw).format(seed))


def title_chance(rams, team, *source):
    rows = rams.json("odds", *source, "--outcome", "champion", "--simulations", 500)
    return {row["team"]: row["probability"] for row in rows}[team]


@pytest.mark.parametrize("draw", [AGAINST_A_PLACE, AGAINST_A_BYE])
def test_a_top_seed_of_a_file_is_the_favourite(rams, draw):
    write(draw, "Ash FC")
    assert title_chance(rams, "Ash FC", "cup.csv", *FROM_WIDE) > 0.85
    rated = rams.json("rate", "cup.csv", *FROM_WIDE, "--by", "forecast_rating")
    assert [row["team"] for row in rated] == ["Ash FC", "Elm", "Fir"]


@pytest.mark.parametrize(
    ("draw", "names"), [(AGAINST_A_BYE, "Rovers"), (AMONG_STRANGERS, "Oak, Rovers, Yew")]
)
@pytest.mark.parametrize("command", [["odds"], ["bracket"], ["rate", "--by", "forecast_rating"]])
def test_one_that_the_wider_league_lacks_is_named(rams, draw, names, command):
    write(draw, "Rovers")
    assert f"learn nothing of {names} from wide.csv." in rams(*command, "cup.csv", *FROM_WIDE).err


def test_a_stored_cup_names_one_until_a_merge_matches_it(rams):
    write(AGAINST_A_PLACE, "Rovers")
    Path("names.toml").write_text("")
    rams.configure(
        '[leagues.wide]\nurl = "wide.csv"\nsport = "soccer"\nsimulations = 100\n'
        '[leagues.cup]\nurl = "cup.csv"\nforecast_from = "wide"\nhosts = []\n'
        'simulations = 500\ncorrections = "names.toml"'
    )
    assert "learn nothing of Rovers from wide." in rams("run").err
    assert title_chance(rams, "Rovers", "cup") < 0.85

    Path("names.toml").write_text('[merge]\nRovers = "Ash"')
    assert "Rovers" not in rams("run").err
    stored = "SELECT probability FROM odds WHERE team = 'Rovers' AND outcome = 'champion'"
    assert rams.sql(stored)[-1][0] > 0.85
    paired = rams("predict", "cup", "Rovers", "Fir", "--adjust", "Rovers +1", "--format", "json")
    assert "guess" not in paired.err
    assert rams.json("predict", "cup", "Rovers", "Fir")[0]["p_home_win"] > 0.85
    assert "Rovers" not in rams("odds", "cup.csv", *FROM_WIDE, "--corrections", "names.toml").err

"""Cups and combined leagues, through the nightly run."""

from datetime import date, timedelta
from itertools import permutations
from pathlib import Path

import pytest

from config.settings import load_settings, with_their_sources
from tests.league.test_cups import HEADER, groups, listed

NORTH, SOUTH = ["Ash FC", "Bay FC", "Cob FC"], ["Dee United", "Elm Town", "Fir Rovers"]


def league(teams, year):
    """The earlier team always wins, by the places between them."""
    pairs = enumerate(permutations(range(len(teams)), 2))
    day = date(year, 3, 1)
    return "".join(
        f"{day + timedelta(7 * n)},{teams[a]},{teams[b]},{2 * max(0, b - a)}-{2 * max(0, a - b)}\n"
        for n, (a, b) in pairs
    )


def test_a_draw_is_kept_as_its_places_are_filled(rams):
    rams.configure(
        'report_dir = "site"\n[leagues.cup]\nurl = "cup.csv"\nsport = "soccer"\n'
        'hosts = ["Ash"]\nsimulations = 300'
    )
    draw = ["Semi-final,1A,2B", "Semi-final,1B,2A", "Final,W7,W8"]
    # The source gives Cob the place that the table gives Bay.
    played = ["Semi-final,Ash,Elm,0-1", "Semi-final,Dee,Cob,1-0", "Final,Elm,Dee,2-1"]
    for rows in (
        [*groups(score=""), *draw],
        [*groups(), played[0], *draw[1:]],
        [*groups(), *played],
    ):
        Path("cup.csv").write_text(HEADER + listed(*rows))
        rams("run")
        assert rams.sql("SELECT count(*) FROM teams") == [(6,)]
        assert [row["round"] for row in rams.json("bracket", "cup")] == ["Semi-final"] * 2 + [
            "Final"
        ]
    assert rams.sql("SELECT team FROM champions") == [("Elm",)]
    assert rams.sql("SELECT DISTINCT home_team FROM games WHERE NOT is_neutral") == [("Ash",)]
    then = rams.json("bracket", "cup", "--as-of", "2024-06-07")
    assert (then[1]["team"], then[1]["other_team"]) == ("Dee", "Bay")
    assert "Elm" in Path("site/cup/2024/bracket.html").read_text()


def test_predict_tells_of_a_leg_that_is_still_typed_as_places(rams):
    rams.configure('[leagues.cup]\nurl = "cup.csv"\nsport = "soccer"\nsimulations = 300')
    rows = "Semi-final,Ash,Bay,2-0", "Semi-final,Dee,Elm,1-0", "Final,Ash,Dee"
    for second_leg, hosts in (("W2,W1", ["Ash"]), ("Dee,Ash", ["Ash", "Dee"])):
        Path("cup.csv").write_text(HEADER + listed(*rows, f"Final,{second_leg}"))
        rams("run")
        assert [game["home_team"] for game in rams.json("predict", "cup")] == hosts
        is_told = "1 game is listed with a place in the draw" in rams("predict", "cup").err
        assert is_told == (len(hosts) == 1)


def test_leagues_combine_and_a_cup_learns_from_them(rams):
    header = "date,home,away,score\n"
    Path("north.csv").write_text(
        header + league(NORTH, 2023) + league([*NORTH[:2], "Dee United"], 2024)
    )
    Path("south.csv").write_text(header + league(SOUTH, 2023) + league(["Cob", *SOUTH[1:]], 2024))
    shared = "1,2024-03-01,Semi-final,Ash (ENG),Bay (ENG),2-0\n"
    Path("cup.csv").write_text(
        HEADER + shared + listed("Semi-final,Cob,Fir Rovrs", "Final,W1,W2", start=2)
    )
    rams.configure("""
        [leagues.north]\nurl = "north.csv"\nsport = "soccer"\nsimulations = 100
        [leagues.south]\nurl = "south.csv"\nsimulations = 100
        [leagues.both]\ncombine = ["north", "south", "cup"]
        [leagues.cup]\nurl = "cup.csv"\nforecast_from = "both"\nhosts = []
    """)
    told = rams("run", "both").err
    assert "'Fir Rovers' and 'Fir Rovrs' are rated as two teams" in told
    assert rams.sql("SELECT count(*) FROM games WHERE league = 'both'") == [(25,)]
    moved = "SELECT division FROM teams WHERE league = 'both' AND team LIKE 'Cob%' ORDER BY season"
    assert rams.sql(moved) == [("north",), ("south",)]
    ranked = rams.json("show", "both", "--division", "north")
    assert [row["team"] for row in ranked] == ["Ash FC", "Bay FC", "Dee United"]
    assert len(rams.json("show", "both", "--by", "forecast_rating")) == 7
    assert "has no table" in rams.error("standings", "both")

    def title_chance(*options):
        rows = rams.json("odds", *options, "--outcome", "champion")
        return {row["team"]: row["probability"] for row in rows}["Ash (ENG)"]

    alone = title_chance("cup.csv", "--sport", "soccer", "--host", "")
    assert title_chance("cup") > alone + 0.03
    assert title_chance("cup.csv", "--forecast-from", "north", "--host", "") > alone + 0.03
    stored = rams.sql("SELECT count(*) FROM odds_sets")
    rams("run")
    assert rams.sql("SELECT count(*) FROM odds_sets") == stored


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            'combine = ["epl", "lalgia"]',
            "'lalgia' is no league that it can draw on. Choose from nfl,",
        ),
        ('combine = ["epl", "nfl"]', "several sports: football, soccer"),
        ('combine = ["epl"]\nurl = "x.csv"', "has no url or feed"),
        ('url = "x.csv"\nforecast_from = "mine"', "'mine' is no league"),
    ],
)
def test_a_mistaken_link_between_leagues_is_named(rams, keys, words):
    rams.configure(f"[leagues.mine]\n{keys}")
    assert words in rams.error("status")


def test_a_built_in_cup_with_a_source_of_ones_own_asks_no_other(rams):
    rams.configure('[leagues.worldcup]\nurl = "{year}.json"\n[leagues.euro]')
    assert list(with_their_sources(load_settings()).leagues) == [
        "worldcup",
        "internationals",
        "euro",
    ]
    assert load_settings().leagues["worldcup"].forecast_from is None

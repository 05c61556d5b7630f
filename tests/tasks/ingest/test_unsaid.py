"""No row, result or new date is lost or misread in silence."""

import io
from datetime import date, timedelta

import duckdb
import pandas as pd
import pytest

from config.errors import RamsError
from config.models import League
from tests.support import parsed

HEADER = "Date,Home,Away,Home Score,Away Score"
FIRST = "2024-09-14,Ash,Oak,2,1"


def told(body, **settings):
    file = parsed(body, **settings)
    return " ".join(file.remarks("the file", file.games))


def last(body, **settings):
    game = parsed(body, **settings).games.iloc[-1]
    scores = "" if pd.isna(game["home_score"]) else f" {game['home_score']}-{game['away_score']}"
    return f"{game['game_date']:%m-%d} {game['status']}{scores}"


@pytest.mark.parametrize(
    ("column", "cells", "read", "notice"),
    [
        ("Result", "3,0,Home win", "09-21 final 3-0", None),
        ("FTR", "1,1,D", "09-21 final 1-1", None),
        ("Result", "3,0,3-0", "09-21 final 3-0", None),
        ("Result", ",,P-P", "09-21 postponed", None),
        ("Result", ",,AWAY WIN", "09-21 forfeit 0-1", "count as forfeits"),
        ("Outcome", "4,0,Away walkover", "09-21 forfeit 0-1", "count as forfeits"),
        ("Winner", ",,elm", "09-21 forfeit 1-0", "count as forfeits"),
        ("Result", ",,Awarded to Fir", "09-21 forfeit 0-1", "count as forfeits"),
        ("Notes", ",,Away win", "09-21 forfeit 0-1", "count as forfeits"),
        ("Notes", ",,Elm conceded", "09-21 forfeit 0-1", "forfeits"),
        ("Notes", ",,the visitors may have conceded", "09-21 scheduled", "count as unplayed"),
        ("Result", "2,2,Home win", "09-21 final 2-2", "count as draws"),
        ("Result", "2,0,Abandoned", "09-21 postponed", "were not played"),
        ("Result", ",,Draw", "09-21 scheduled", "have no score"),
        ("Result", "2,0,W", "09-21 final 2-0", "not understood"),
        ("Notes", "0,0,Rained off", "09-21 postponed", "were not played"),
        ("Notes", "0,0,P-P", "09-21 postponed", "were not played"),
        ("Notes", "0,0,double forfeit", "09-21 canceled", "were not played"),
        ("Notes", "L,L,", "09-21 canceled", "a loss in the table"),
        ("Notes", "3,0,Fir no show", "09-21 final 3-0", "rated as played"),
        ("Notes", ",,Fir failed to raise a side", "09-21 scheduled", "count as unplayed"),
        ("Status", ",,Final", "09-21 scheduled", "have no score"),
        ("Played", ",,yes", "09-21 scheduled", "have no score"),
        ("Played", "2,0,no", "09-21 scheduled", "were not played"),
        ("Status", "2,0,Scheduled", "09-21 scheduled", "were not played"),
        ("Rearranged Date", "3,0,14/10/2024", "10-14 final 3-0", None),
        ("moved_to", ",,14 Oct 2024", "10-14 scheduled", None),
        ("New date", "3,0,TBC", "09-21 final 3-0", "keep their first"),
        ("Notes", "3,0,moved to 14 October", "09-21 final 3-0", "date in a note"),
        ("Notes", "3,0,postponed from 14 August", "09-21 final 3-0", None),
        ("Result", "3,0,Away win", "09-21 final 3-0", "names the other team as winner"),
        ("Winner", "3,0,Fir", "09-21 final 3-0", "names the other team as winner"),
        ("Result", "3,0,Draw", "09-21 final 3-0", "the score is not level"),
        ("Result", "3,0,2-0", "09-21 final 3-0", "has another score"),
        ("Result", ",,2-0", "09-21 scheduled", "nothing tells whose is first"),
        ("Result", ",,Walkover", "09-21 scheduled", "until the score says who won"),
        ("Notes", "3,1,forfeited by Elm", "09-21 final 3-1", "the winners of these forfeited"),
        ("Status", "3,0,Who knows", "09-21 final 3-0", "'Who knows', which is passed over"),
        ("Printed", "3,0,Sat 21 Sep", "09-21 final 3-0", None),
        ("Half-time result", "3,0,1-0", "09-21 final 3-0", None),
    ],
)
def test_a_cell_that_states_a_result_or_a_date(column, cells, read, notice):
    body = f"{HEADER},{column}\n{FIRST},\n2024-09-21,Elm,Fir,{cells}"
    assert last(body) == read
    assert (notice in told(body) and "line 3" in told(body)) if notice else not told(body)


@pytest.mark.parametrize(
    ("column", "cell"),
    [("Replay", "2024-10-14"), ("Committee", "Away win"), ("Amended score", "0-3")],
)
def test_an_unread_column_is_named_whatever_it_holds(column, cell):
    body = f"{HEADER},{column}\n{FIRST},\n2024-09-21,Elm,Fir,3,0,{cell}"
    assert last(body) == "09-21 final 3-0"
    assert f"Not read: {column}." in parsed(body).account


def test_an_unread_column_of_a_parquet_file_is_named_too(tmp_path):
    frame = pd.read_csv(io.StringIO(f"{HEADER},Committee\n{FIRST},agreed"))
    duckdb.from_df(frame).write_parquet(str(tmp_path / "a.parquet"))
    assert "Not read: Committee." in parsed((tmp_path / "a.parquet").read_bytes()).account


def test_a_new_date_outside_the_seasons_loaded_is_named():
    body = f"{HEADER},New Date\n{FIRST},\n2024-09-21,Elm,Fir,1,0,2025-09-20"
    assert "not loaded: line 3" in told(body, seasons=[2024], season_start="08-01")


def test_two_scores_on_one_day_are_two_games_and_are_named():
    body = f"{HEADER}\n{FIRST}\n2024-09-14,Oak,Ash,0,0"
    assert len(parsed(body).games) == 2
    assert "line 2, 3" in told(body)
    assert not told(body.replace("0,0", "4,0"), sport="baseball")
    for column in ("Time", "Game ID"):
        assert not told(f"{HEADER},{column}\n{FIRST},10:00\n2024-09-14,Oak,Ash,0,0,14:00")


@pytest.mark.parametrize(
    "body",
    [
        "Home,Score,Away\nSaturday 7 September 2024,,\n{}\nSaturday 14 September 2024,,\n{}",
        "Home,Score,Away,Round\n7 Sep 2024,,,1\n{}\n14 Sep 2024,,,2\n{}",
        "Home,Score,Away\nCup tie 7 Sep 2024\n{}\n14th September 2024 (cup) 10.30am\n{}",
        "Home,Score,Away\n7 Sep 2024 (from 2pm)\n{}\n14 Sep 2024 (moved from 8 Sep)\n{}",
        "Home,Score,Away\n7 Sep 2024\nMarlow 2nd\n{}\n14 Sept 2024\nMoved to 21 Sep\n{}",
        "Sat 7 Sep 2024\nHome,Score,Away\n{}\n\nSat 14 Sep 2024\nHome,Score,Away\n{}",
        "Home,Score,Away\nWeek 1 - 07/09/2024\n{}\nLate games\nWeek 2 - 14/09/2024\n{}",
        'Home,Score,Away,Date\n"Saturday, September 7, 2024"\n{}\n,,,2024-09-14\n{}',
    ],
)
def test_a_heading_dates_the_games_below_it(body):
    games = parsed(body.format("A,1-0,B\nC,1-0,D", "A,2-0,C")).games
    assert list(games["game_date"].dt.strftime("%F")) == ["2024-09-07"] * 2 + ["2024-09-14"]


def test_games_that_a_heading_cannot_date_are_refused():
    with pytest.raises(RamsError, match="line 2.*date is blank"):
        parsed("Home,Score,Away\nA,1-0,B\n14 September 2024\nA,2-0,C")
    with pytest.raises(RamsError, match="line 5.*'Sat 14 Setpember 2024' is not a day"):
        parsed("Home,Score,Away\n7 Sep 2024\nA,1-0,B\nSat 14 Setpember 2024\nA,2-0,C")
    assert "one before: line 5" in told("Home,Score,Away\n7 Sep 2024\nA,1-0,B\nCup\nA,2-0,C")
    assert "not games: line 3" in told("Home,Score,Away\nA,1-0,B\nCompiled 7 Sep 2024")


def test_a_mark_beside_a_name_makes_no_new_team_in_silence():
    with pytest.raises(RamsError, match="line 3.*forfeit in its name"):
        parsed(f"{HEADER}\n{FIRST}\n2024-09-21,Ash (w/o),Elm,3,0")
    for name in ("Swan (H)", "Swna"):
        assert "two teams" in told(f"{HEADER}\n2024-09-14,Swan,Oak,1,0\n2024-09-21,{name},Elm,3,0")


@pytest.mark.parametrize(
    ("days", "others", "status"),
    [(1, [], "scheduled"), (0, [], "scheduled"), (0, ["2,1"], "final"), (-1, [], "final")],
)
def test_a_0_0_is_a_draw_only_once_it_can_have_been_played(days, others, status):
    day = League(url="x").today() + timedelta(days)
    assert abs(League(url="x").today() - date.today()).days == 0  # noqa: DTZ011
    rows = [f"{day},A,B,{scores}" for scores in others] + [f"{day},C,D,0,0"]
    assert parsed("\n".join([HEADER, *rows])).games["status"].iloc[-1] == status


@pytest.mark.parametrize(
    ("usual", "odd", "sport", "is_named"),
    [
        (["2,1"], "111,0", "soccer", True),
        ([], "111,0", "soccer", True),
        (["2,1", "0,3"], "111,0", None, True),
        (["2,1", "0,3"], "9,0", "soccer", False),
        (["88,70", "61,75"] * 10, "80,7", None, True),
        (["88,70", "61,75"] * 10, "131,40", None, False),
    ],
)
def test_a_score_far_outside_the_leagues_experience_is_named(usual, odd, sport, is_named):
    rows = [f"2024-09-14,Home {n},Away {n},{scores}" for n, scores in enumerate([odd, *usual])]
    assert ("(line 2) is far outside" in told("\n".join([HEADER, *rows]), sport=sport)) == is_named

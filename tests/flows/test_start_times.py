"""A day's games are in the order of their times, in a file and in an archive."""

from pathlib import Path

import pandas as pd
import pytest

from config.clock import utc_now
from tests.support import parsed

pytestmark = pytest.mark.steps("load", "rate", "tables")

COLUMNS = ["date", "time", "home_team", "away_team", "home_score", "away_score"]
ONE_DAY = pd.DataFrame(
    [
        ["2024-06-01", "1:30 pm", "Ash", "Elm", 2, 0],
        ["2024-06-01", "11:00", "Elm", "Fir", 1, 0],
        ["2024-06-01", "9:00", "Oak", "Elm", 0, 3],
    ],
    columns=COLUMNS,
)


def elms_form(rams, *league):
    return next(row["form"] for row in rams.json("standings", *league) if row["team"] == "Elm")


@pytest.mark.parametrize(
    ("day", "time", "start_time"),
    [
        ("2024-06-01", "9.05", "09:05"),
        ("2024-06-01", "7pm", "19:00"),
        ("2024-06-01", "00:00", "00:00"),
        ("2024-06-01 19:45", "", "19:45"),
        ("2024-06-01T19:45:00+02:00", "TBC", "19:45"),
        ("45444.395833333", "", "09:30"),
        ("2024-06-01 00:00:00", "", ""),
        ("2024-06-01", "9:75", ""),
        ("2024-06-01", "after lunch", ""),
    ],
)
def test_a_time_is_read_from_its_column_or_from_the_date(day, time, start_time):
    games = parsed(f"date,time,home,away,score\n{day},{time},Elm,Oak,1-0").games
    assert games["start_time"].fillna("").tolist() == [start_time]


def test_a_place_in_the_draw_keeps_its_time():
    rows = [
        "Match,Date,Time,Home,Away,Score",
        "1,2024-06-01,9:00,Elm,Oak,1-0",
        "2,2024-06-01,9:00,Ash,Fir,",
        "3,2024-06-01,3pm,Winner Match 1,Winner Match 2,",
    ]
    assert [slot.start_time for slot in parsed("\n".join(rows)).shown[2024].slots] == ["15:00"]


def test_a_files_form_goes_by_the_times(rams):
    Path("day.csv").write_text(ONE_DAY.to_csv(index=False))
    assert elms_form(rams, "day.csv") == "WWL"


def test_times_put_a_stored_day_in_order_and_make_no_new_version(rams, county):
    versions = "SELECT (SELECT count(*) FROM snapshots), count(*) FROM game_revisions"
    county(ONE_DAY.drop(columns="time"))
    rams("run")
    assert elms_form(rams, "county") == "LWW"
    before = rams.sql(versions)

    county(ONE_DAY)
    rams("run")
    assert elms_form(rams, "county") == "WWL"
    assert rams.sql("SELECT start_time FROM readings ORDER BY ALL") == [
        ("09:00",),
        ("11:00",),
        ("13:30",),
    ]
    assert rams.sql(versions) == before


@pytest.mark.steps()
def test_the_site_lists_games_between_places_with_their_times(rams):
    today = utc_now().date()
    rows = [
        "Match,Date,Time,Round,Home,Away,Score",
        f"1,{today},9:00,Semi-final,Elm,Oak,1-0",
        f"2,{today},10:00,Semi-final,Ash,Fir,",
        f"4,{today},3pm,Final,W1,W2,",
        f"3,{today},2pm,Third place,L1,L2,",
    ]
    Path("cup.csv").write_text("\n".join(rows))
    rams.configure('report_dir = "site"\n[leagues.cup]\nurl = "cup.csv"\nsimulations = 100')
    rams("run")
    later = Path(f"site/cup/{today.year}/games.html").read_text().partition("Later in the draw")[2]
    places = [later.find(words) for words in ("14:00", "15:00", "Latest results")]
    assert 0 < places[0] < places[1] < places[2]
    assert 0 < later.find("Oak") < later.find("Loser of match 2") < later.find("Winner of match 2")


def test_a_replay_that_is_numbered_last_keeps_its_place_in_the_day(rams):
    rows = [
        "Match,Date,Time,Round,Home,Away,Score",
        "1,2024-06-01,9:00,Semi-final,Elm,Oak,1-1",
        "2,2024-06-01,9:00,Semi-final,Ash,Fir,1-0",
        "3,2024-06-01,15:00,Final,W1,W2,0-3",
        "4,2024-06-01,12:00,Semi-final replay,Oak,Elm,2-0",
    ]
    Path("cup.csv").write_text("\n".join(rows))
    final = rams.json("bracket", "cup.csv")[-1]
    assert (final["team"], final["winner"]) == ("Oak", "Ash")

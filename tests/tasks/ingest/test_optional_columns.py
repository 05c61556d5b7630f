"""Which optional columns are read, and that the user is told of the rest."""

import io
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import parsed

pytestmark = pytest.mark.steps("load", "rate", "tables")

GAMES = pd.DataFrame(
    [
        ["2024-04-06", "Ash", "Elm", 2, 0],
        ["2024-04-13", "Elm", "Oak", 3, 1],
        ["2024-04-20", "Oak", "Ash", 0, 4],
        ["2024-04-27", "Ash", "Elm", 1, 1],
    ],
    columns=["Date", "Home", "Away", "Home Score", "Away Score"],
)
OPTIONAL = """Time Season Week Round Stage Playoff Exhibition Neutral Overtime Shootout Status
Played Forfeit Notes Result Winner Site Group Division Kind"""


def with_columns(columns, **settings):
    more = {header: cells.split(",") for header, cells in columns.items()}
    return parsed(GAMES.assign(**more).to_csv(index=False), **settings)


def told(file):
    return " ".join(file.remarks("the file", file.games))


def test_each_role_is_named_with_its_column_and_then_the_rest():
    file = with_columns({"Referee": "Kim,Lee,Kim,Lee", "Cup phase": ",,,Final", "Empty": ",,,"})
    read, unread = file.account.splitlines()
    assert read == (
        "Read: date, home_team (Home), away_team (Away), home_score, away_score, stage (Cup phase)."
    )
    assert unread.startswith("Not read: Referee. ")


@pytest.mark.parametrize(
    ("columns", "fact", "last"),
    [
        ({"Is Play Off?": "N,N,N,Y"}, "is_postseason", True),
        ({"fixturePlayoff": "0,0,0,1"}, "is_postseason", True),
        ({"pitch_neutral": "no,no,no,yes"}, "is_neutral", True),
        ({"Kind": "Regular,Regular,Regular,Playoffs"}, "is_postseason", True),
        ({"Kind": "Group A,Group A,Group A,Final"}, "round", "Final"),
        ({"Week": "1,2,3,", "Round": "League,League,League,Final"}, "round", "Final"),
        ({"Stage": "Pool 1,Pool 1,Pool 1,3rd/4th"}, "is_postseason", True),
        ({"Rd": "1,2,3,GF"}, "is_postseason", True),
        ({"Cancelled?": ",,FALSE,TRUE"}, "status", "canceled"),
        ({"Status": ",,,Abandoned - rain"}, "status", "postponed"),
        ({"Notes": ",,,Washout"}, "status", "canceled"),
        ({"Outcome": ",Elm won by 2 runs,,No result (rain)"}, "status", "canceled"),
        ({"Shoot-out winner": ",,,Elm"}, "shootout_winner", "away"),
        ({"Ended": ",,,aet"}, "decided_in", "overtime"),
        ({"Home pens": ",,,3", "Away pens": ",,,5"}, "shootout_winner", "away"),
        ({"Away PK": ",,,3", "Home PK": ",,,5"}, "shootout_winner", "home"),
        ({"Penalties": ",,,4-2"}, "shootout_winner", "home"),
    ],
)
def test_a_column_is_known_by_a_word_or_by_its_values(columns, fact, last):
    file = with_columns(columns)
    *earlier, final = file.games[fact].fillna("")
    assert final == last
    assert last not in earlier
    assert "Not read" not in file.account


@pytest.mark.parametrize(
    "columns",
    [
        {"Playoff odds": "0.4,0.1,0.7,0.9"},
        {"Neutral fans": "120,40,75,300"},
        {"Season tickets": "12,14,9,11"},
        {"Non playoff": "yes,yes,yes,no"},
        {"Home penalties": "4,2,6,3", "Away penalties": "1,5,2,8"},
        {"Updated": "Kim,Lee,Kim,Lee"},
        {"Neutral umpire?": "Y,N,Y,N"},
        {"Made playoffs": "Y,N,N,Y"},
        {"Playoff spot clinched": "0,0,1,1"},
        {"Round trip (km)": "12,30,8,12"},
    ],
)
def test_a_word_is_not_enough_where_the_values_do_not_fit(columns):
    file = with_columns(columns)
    pd.testing.assert_frame_equal(file.games, with_columns({}).games)
    assert f"Not read: {', '.join(columns)}." in file.account


def test_a_score_that_is_the_other_way_round_than_the_rest_is_told():
    assert "has another score. The game's own score counts: line 3" in told(
        with_columns({"Score": "2-0,1-3,0-4,1-1"})
    )


def test_a_meaning_for_a_value_that_is_not_there_is_told():
    file = with_columns({"Code": "1,1,1,3"}, values={"Code": {"4": "playoff"}})
    assert "No cell of Code is '4'" in told(file)


def test_a_status_of_final_is_not_the_final():
    file = with_columns({"State": "Final,Final,Final,Final"})
    assert not file.games["is_postseason"].any()
    assert "status (State)" in file.account


@pytest.mark.parametrize(
    "columns",
    [{"Kind": "Exhibition,League,League,League"}, {"Preseason game": "1,0,0,0"}],
)
def test_exhibitions_are_left_out_and_told(columns):
    file = with_columns(columns)
    assert file.games["home_team"].tolist() == ["Elm", "Oak", "Ash"]
    assert "Exhibitions and preseason games count in no table or rating" in told(file)


def test_a_file_of_friendlies_alone_is_rated():
    assert len(with_columns({"Round": "Friendly,Friendly,Friendly,Friendly"}).games) == 4


@pytest.mark.parametrize(
    ("columns", "notice"),
    [
        ({"Score": "2-0,3-1,0-4,2-1"}, "The column Score has another score"),
        ({"Playoff": "no,no,no,no", "Round": ",,,Final"}, "One column has these in the playoffs"),
        (
            {"Neutral": "n,n,n,n", "Neutral ground": "n,n,n,y"},
            "Neutral and Neutral ground disagree",
        ),
        ({"Neutral": "no,no,no,perhaps"}, "'perhaps', which is passed over"),
        ({"Status": "final,final,final,checked"}, "--value Status:checked=MEANING"),
    ],
)
def test_a_disagreement_or_an_unreadable_cell_is_told_with_its_line(columns, notice):
    file = with_columns(columns)
    assert notice in told(file)
    assert "line 5" in told(file)
    assert file.games["home_score"].tolist() == [2, 3, 0, 1]


@given(
    st.dictionaries(
        st.sampled_from(OPTIONAL.split()),
        st.lists(
            st.sampled_from(["", "?", "7", "yes", "Final", "x y z", "-1.5", "Elm", "@", "2024"]),
            min_size=4,
            max_size=4,
        ).map(",".join),
        max_size=3,
    )
)
def test_no_optional_column_refuses_a_file_or_goes_unmentioned(columns):
    file = with_columns(columns)
    for header, cells in columns.items():
        assert header.lower() in file.account.lower() or not cells.strip(",")


def test_the_user_can_leave_a_role_out_name_one_and_say_what_values_mean(rams):
    GAMES.assign(Round=["1", "2", "3", "Final"], Code=[1, 2, 2, 3]).to_csv("a.csv", index=False)

    def ashs_games(*options):
        table = rams.json("standings", "a.csv", "--sport", "soccer", *options)
        return next(row["played"] for row in table if row["team"] == "Ash")

    assert "Not read: Code." in rams("standings", "a.csv").err
    assert ashs_games() == 2
    assert ashs_games("--column", "round=") == 3
    assert ashs_games("--column", "round=Code") == 3
    assert ashs_games("--value", "Code:1=preseason", "--value", "Code:2=regular") == 1
    assert "no column 'Kind'" in rams.error("standings", "a.csv", "--value", "Kind:1=playoff")


def test_a_run_says_what_it_read_only_when_that_changes(rams, county):
    said = []
    for games in (GAMES[:2], GAMES[:3], GAMES.assign(Referee="Kim"), GAMES.assign(Referee="Lee")):
        county(games)
        finished = rams("run")
        said.append(finished.out + finished.err)
    assert ["Read: date" in words for words in said] == [True, False, True, False]
    assert "Not read: Referee" in said[2]


@pytest.mark.parametrize("spelling", ["Ash.", "\uff21\uff53\uff48"])
def test_a_full_stop_or_wide_letters_make_no_new_team_and_move_no_stored_id(rams, county, spelling):
    ids = "SELECT DISTINCT home_team_id FROM games ORDER BY ALL"
    county(GAMES[:1].replace("Ash", spelling))
    rams("run")
    first = rams.sql(ids)
    county(pd.concat([GAMES[:1].replace("Ash", spelling), GAMES[1:]]))
    rams("run")
    assert {*rams.sql(ids)} == {*first, ("elm",), ("oak",)}
    assert rams.sql("SELECT count(DISTINCT game_id) FROM game_revisions") == [(4,)]


def test_a_game_with_no_result_can_earn_points(rams):
    Path("a.csv").write_text(
        "Date,Home,Away,Winner\n2024-05-04,Ash,Elm,Ash\n2024-05-11,Elm,Oak,No result\n"
        "2024-05-18,Oak,Ash,Oak\n"
    )

    def points(*options):
        table = rams.json("standings", "a.csv", "--points", "2-1-0", *options)
        return {row["team"]: row["table_points"] for row in table}

    assert points() == {"Ash": 2, "Oak": 2, "Elm": 0}
    assert points("--no-result-points", "1") == {"Oak": 3, "Ash": 2, "Elm": 1}


def test_no_tie_is_broken_on_scores_that_do_not_exist(rams):
    pairs = ["Ash,Elm", "Elm,Oak", "Elm,Fir", "Oak,Elm", "Fir,Elm", "Ash,Oak", "Oak,Ash"]
    Path("a.csv").write_text("\n".join(["Winner,Loser", *pairs]))
    steps = ["--points", "2-1-0", "--tiebreakers", "score_difference,head_to_head"]
    printed = rams("standings", "a.csv", *steps).out
    assert "difference" not in printed


def test_dates_with_no_year_take_the_seasons():
    body = "Date,Home,Away,Score\n28 Dec,Ash,Elm,1-0\n4 Jan,Elm,Ash,2-2"
    days = parsed(body, seasons=(2023,)).games["game_date"]
    assert days.dt.strftime("%F").tolist() == ["2023-12-28", "2024-01-04"]


@pytest.mark.parametrize("season", ["20232024", "Cup-2023", "2023/24"])
def test_a_seasons_label_gives_its_first_year(season):
    assert set(with_columns({"Season": ",".join([season] * 4)}).games["season"]) == {2023}


def test_a_flag_may_say_who_won():
    games = parsed("home_team,away_team,home_win\nAsh,Elm,1\nElm,Oak,0").games
    assert (games["home_score"] > games["away_score"]).tolist() == [True, False]


def test_one_nil_is_a_forfeit_only_in_american_football():
    games = GAMES.assign(**{"Home Score": [28, 35, 21, 1], "Away Score": [14, 10, 24, 0]})
    for sport, status in (("football", "forfeit"), ("soccer", "final")):
        assert parsed(games.to_csv(index=False), sport=sport).games["status"].iloc[-1] == status


def test_a_table_with_draws_and_no_sport_names_the_option_for_points(rams):
    GAMES.to_csv("a.csv", index=False)
    for options, is_hinted in (([], True), (["--sport", "football"], False)):
        finished = rams("standings", "a.csv", *options)
        assert ("usually goes by points" in finished.out + finished.err) == is_hinted


@pytest.mark.parametrize(
    ("name", "options", "column", "first"),
    [
        ("round-and-week", "--sport soccer", "played", [2, 3]),
        ("playoff-flag", "", "wins", [3, 2]),
        ("prefixed-headers", "", "wins", [2, 1, 0]),
        ("category", "--sport soccer", "group_name", ["Group A"]),
        ("exhibitions", "--sport soccer", "table_points", [9, 6, 3]),
        ("no-result-point", "--points 2-1-0 --no-result-points 1", "table_points", [4, 4, 3, 1]),
    ],
)
def test_the_shared_cases(rams, shared, name, options, column, first):
    printed = rams(
        "standings", shared / f"cases/columns/{name}.csv", *options.split(), "--format=csv"
    )
    assert pd.read_csv(io.StringIO(printed.out))[column].tolist()[: len(first)] == first


def test_any_number_of_columns_may_give_one_fact():
    file = with_columns(
        {"Neutral": "y,,,", "Neutral ground": ",y,,", "Neutral court": ",,y,", "Is neutral": ",,,n"}
    )
    assert file.games["is_neutral"].tolist() == [True, True, True, False]
    assert "Not read" not in file.account


def test_a_game_that_is_final_stands_though_it_is_marked_as_not_played():
    file = with_columns({"Status": "final,final,,", "Played": "y,n,y,n"})
    assert file.games["status"].tolist() == ["final", "final", "final", "scheduled"]


def test_a_second_status_counts_only_where_it_tells_of_something_unusual():
    file = with_columns(
        {"Status": "cancelled,final,final,final", "Game Status": "final,forfeit,final,final"}
    )
    assert file.games["status"].tolist() == ["canceled", "forfeit", "final", "final"]

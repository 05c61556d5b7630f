import pytest

from config.errors import RamsError
from tests import real_data
from tests.support import nflverse_csv, parsed


def read(*changes):
    return parsed(nflverse_csv(*changes), feed="nflverse")


def test_a_moved_team_keeps_its_id_and_has_each_seasons_name():
    games = read(
        {"home_team": "OAK", "season": 2019, "gameday": "2019-09-09"}, {"home_team": "LV"}
    ).games
    assert list(games["home_team_id"]) == ["LV", "LV"]
    assert list(games["home_team"]) == ["Oakland Raiders", "Las Vegas Raiders"]


def test_scores_sites_and_rounds():
    games = read(
        {"home_score": "24.0", "away_score": "24.0"},
        {"home_score": "", "away_score": "NA"},
        {"game_type": "SB", "location": "Neutral", "week": 21, "gameday": "2021-02-07"},
    ).games
    assert games[["status", "is_neutral", "is_postseason", "week"]].to_numpy().tolist() == [
        ["final", False, False, 1],
        ["scheduled", False, False, 1],
        ["final", True, True, 21],
    ]
    assert games["home_score"].iloc[0] == 24


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"home_score": -3}, "home_score '-3' is negative"),
        ({"away_team": "KC"}, "plays itself"),
        ({"away_score": ""}, "one score is missing"),
        ({"gameday": "2002-09-13"}, "more than a year from its season"),
        ({"gameday": "2999-09-13", "season": 2999}, "in the future"),
    ],
)
def test_an_impossible_row_is_set_aside(change, reason):
    file = read({}, change, {})
    assert list(file.games["game_id"]) == ["100", "102"]
    (row,) = file.set_aside
    assert row.message.startswith("line 3")
    assert reason in row.message


def test_many_impossible_rows_mean_a_changed_layout():
    with pytest.raises(RamsError, match="Also wrong: line 4, .*, 13"):
        read({}, *[{"home_score": "W"}] * 11)


def test_a_file_cut_off_in_a_row_is_refused():
    with pytest.raises(RamsError, match="cut off in line 3"):
        parsed(nflverse_csv({}, {})[:-7], feed="nflverse")


def test_the_real_file(shared):
    games = real_data.nfl()
    assert games["status"].value_counts().to_dict() == {"final": 7276}
    assert (games["home_score"] == games["away_score"]).sum() == 15
    assert games["home_team_id"].nunique() == 32
    assert games["home_team"].str.contains(" ").all()


@pytest.mark.parametrize("line, odds", [(150, [2.5]), (-200, [1.5]), (0, []), ("NA", [])])
def test_a_moneyline_becomes_decimal_odds_unless_it_is_no_price(line, odds):
    games = parsed(nflverse_csv({"home_moneyline": line}), feed="nflverse").games
    assert games["home_odds"].dropna().tolist() == odds

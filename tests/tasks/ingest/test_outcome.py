"""Whatever a file's shape, its teams, divisions and seasons come out as they are."""

import random
from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.errors import RamsError
from config.models import League
from rams_core import simulate_league
from rams_core.season_split import StoredSeason
from tasks.ingest.parsing import parse_file
from tests import real_data
from tests.league.support import standings
from tests.support import parsed

GAMES = simulate_league(teams=8, weeks=10).games
PLAIN = GAMES[["date", "home_team", "away_team", "home_score", "away_score"]]


def counts(file):
    games = file.games
    return len(games), len({*games["home_team_id"], *games["away_team_id"]})


def views(games):
    columns = ["date", "team", "opponent", "gf", "ga"]
    home = games.set_axis(columns, axis=1).assign(site="H")
    away = games.iloc[:, [0, 2, 1, 4, 3]].set_axis(columns, axis=1).assign(site="A")
    return pd.concat([home, away], ignore_index=True)


@given(st.sets(st.sampled_from(sorted({*PLAIN["home_team"]})), min_size=1))
def test_opponents_under_other_names_are_known_by_the_two_views(shortened):
    rows = views(PLAIN)
    rows["opponent"] = rows["opponent"].replace({one: one[:3].upper() for one in shortened})
    file = parsed(rows.to_csv(index=False))
    assert counts(file) == (40, 8)
    assert set(file.games["home_team"]) == set(PLAIN["home_team"])
    assert f"{min(shortened)[:3].upper()} is {min(shortened)}" in file.notices[0]


def test_an_opponent_from_outside_is_no_twin():
    body = (
        "date,team,opponent,gf,ga,site\n2025-03-01,Elm,Far Town,2,0,H\n2025-03-01,Elm,Oak,2,0,H\n"
    )
    assert counts(parsed(body + "2025-03-01,Oak,Elm,0,2,A")) == (2, 3)


def test_a_team_that_is_listed_twice_under_two_names_is_one():
    own = PLAIN[(PLAIN["home_team"] == "Elm Bay") | (PLAIN["away_team"] == "Elm Bay")]
    file = parsed(pd.concat([PLAIN, own.replace("Elm Bay", "The Harbour")]).to_csv(index=False))
    assert counts(file) == (40, 8)
    assert "they have the same games: The Harbour is Elm Bay" in file.notices[0]


def test_two_teams_that_lose_alike_on_one_day_stay_two():
    rows = [f"2025-03-01,{a},{b},3-0" for a in ("Ash", "Elm", "Fir") for b in ("Oak", "Yew")]
    assert counts(parsed("\n".join(["date,home,away,score", *rows]))) == (6, 5)


@pytest.mark.parametrize("between", [" / ", "/", " & ", " and "])
def test_partners_are_a_pair_in_either_order(between):
    body = "team1,team2,score\nKim+Lee,Max+Ona,21-9\nOna+Max,Lee+Kim,21-12\nKim+Max,Lee+Ona,21-3"
    assert counts(parsed(body.replace("+", between))) == (3, 4)


@pytest.mark.parametrize("form", ["{} ({}-1)", "#{1} {0}", "{1}.30 {0}"])
def test_a_record_rank_or_time_is_no_part_of_a_name(form):
    named = [form.format(team, n // 4) for n, team in enumerate(PLAIN["home_team"])]
    file = parsed(PLAIN.assign(home_team=named).to_csv(index=False))
    assert set(file.games["home_team"]) == set(PLAIN["home_team"])
    assert counts(file) == (40, 8)


@pytest.mark.parametrize(
    "marks", [("5-6", "7-8"), ("(1)", "(2)"), ("#1", "#2"), ("1-2", "3-4", "5-6")]
)
@pytest.mark.parametrize("weeks", [1, 6])
def test_a_clubs_several_teams_are_not_one(marks, weeks):
    rows = [
        f"2025-{week + 3:02}-{1 + n * (len(marks) == 2):02},Elm {mark},Oak {mark},{n}-0"
        for week in range(weeks)
        for n, mark in enumerate(marks)
    ]
    assert counts(parsed("\n".join(["date,home,away,score", *rows])))[1] == 2 * len(marks)


@pytest.mark.parametrize(
    "body",
    [
        "date,winner,loser\n2024-03-02,Pat,Dan\n2024-03-02,Pat,Dana",
        "date,winner,loser,score\n2024-03-02,Pat,Dan,3-0\n2024-03-02,Pat,Dana,3-0",
        "date,team,opponent,gf,ga\n2024-03-02,Ash,Cedar,2,0\n2024-03-02,Birch,Ash,0,2",
    ],
)
def test_one_coincidence_makes_no_twins(body):
    assert counts(parsed(body)) == (2, 3)


def test_far_more_teams_than_the_games_allow_are_refused_but_a_cup_is_not():
    words = random.Random(0)

    def noisy(names):
        return [f"{name} {''.join(words.choices('klmnop', k=5))}" for name in names]

    rows = PLAIN.assign(home_team=noisy(PLAIN["home_team"]), away_team=noisy(PLAIN["away_team"]))
    long = simulate_league(teams=8, weeks=30).games[PLAIN.columns]
    long = long.assign(home_team=noisy(long["home_team"]), away_team=noisy(long["away_team"]))
    with pytest.raises(RamsError, match="teams in 120 games"):
        parsed(long.to_csv(index=False))
    with pytest.raises(RamsError, match="48 teams in 40 games"):
        parsed(rows.assign(away_team=PLAIN["away_team"]).to_csv(index=False, header=False))

    left, lines = [f"Club {a}{b}" for a in "klmnopqr" for b in "stuvwxyz"], []
    for month in range(1, 7):
        lines += [
            f"2025-{month:02}-01,{a},2,{b},0" for a, b in zip(left[::2], left[1::2], strict=True)
        ]
        left = left[::2]
    assert counts(parsed("\n".join(lines), season_start="01-01")) == (63, 64)


def test_a_list_takes_no_time_or_half_time_for_a_name():
    with pytest.raises(RamsError, match="no column home_team"):
        parsed("15.00 Elm 2-1 (1-0) Oak\n15.00 Ash 0-0 (0-0) Fir\n15.00 Oak 1-3 (1-1) Ash")


def two_divisions():
    lower = PLAIN.replace(" Bay", " Vale", regex=True)
    return pd.concat([PLAIN.assign(Div="Premier"), lower.assign(Div="Second")])


def test_a_column_of_divisions_names_the_tables_and_without_one_the_sets_do():
    def headings(rows):
        return list(standings(parsed(rows.to_csv(index=False)).games).tables)

    assert headings(two_divisions()) == ["Premier", "Second"]
    assert headings(two_divisions().drop(columns="Div")) == ["Set 1", "Set 2"]
    assert headings(PLAIN.assign(Div="Premier")) == headings(PLAIN[:4]) == [""]


def test_divisions_that_teams_do_not_keep_to_are_told_of():
    file = parsed(PLAIN.assign(division=["A", "B", "C", "D"] * 10).to_csv(index=False))
    assert file.games["home_division"].isna().all()
    assert "teams play in several" in file.notices[0]


def labelled(*seasons):
    rows = [f"{day},{label},Elm,Oak,1-0" for label, day in seasons]
    return parsed("\n".join(["date,season,home,away,score", *rows])).games["season"].tolist()


def test_two_labels_of_one_year_are_two_seasons_only_if_a_break_parts_them():
    spring, autumn = ("2021", "2021-05-02"), ("2021/22", "2021-09-05")
    assert labelled(spring, autumn, ("2022-23", "2022-09-04")) == [2021, 2022, 2023]
    assert labelled(("2021", "2021-08-29"), autumn) == [2021, 2021]
    with pytest.raises(RamsError, match="would give 2022 to two others"):
        labelled(spring, autumn, ("2022", "2022-09-04"))


def test_a_stored_season_keeps_its_number_whatever_is_added():
    def numbers(starts, stored):
        rows = [PLAIN.assign(date=PLAIN["date"] - PLAIN["date"].min() + day) for day in starts]
        body = pd.concat(rows).to_csv(index=False).encode()
        games = parse_file(body, "f", League(url="f"), stored=stored).games
        return games["season"].unique().tolist()

    spring, winter, autumn = pd.to_datetime(["2024-03-02", "2024-11-30", "2025-11-29"])
    stored = [StoredSeason(2024, date(2024, 3, 2), date(2024, 4, 6), date(2024, 5, 4))]
    assert numbers([spring, winter], []) == [2023, 2024]
    assert numbers([spring, winter, autumn], stored) == [2024, 2025, 2026]
    assert numbers([winter], stored) == [2025]


@pytest.mark.parametrize(
    "header",
    [
        "Home Team Name,Away Team Name,Home Team Goals,Away Team Goals",
        "team_home,team_away,goals_team_home,goals_team_away",
        "homeClub,awayClub,homeFinalScore,awayFinalScore",
        "Name of Host,Name of Guest,FT Home,FT Away",
        "teamOne,teamTwo,scoreOne,scoreTwo",
        "First Player,Second Player,Player 1 Points,Player 2 Points",
    ],
)
def test_a_header_is_known_by_its_words(header):
    body = (
        f"Half-time Home Goals,Home Team Initials,{header},Event Date\n7,E,Elm,Oak,3,1,2025-03-01"
    )
    (game,) = parsed(body).games.itertuples()
    scores = {game.home_team: game.home_score, game.away_team: game.away_score}
    assert scores == {"Elm": 3, "Oak": 1}
    assert game.game_date == pd.Timestamp("2025-03-01")


@pytest.mark.parametrize(
    "header",
    [
        "Home Team Points,Away Team Points,Home,Away,Home Goals,Away Goals",
        "Home Team Points,Away Team Points,Home,Away,FTHG,FTAG",
        "Home Team Player,Away Team Player,Home,Away,Home Goals,Away Goals",
        "Home Points,Away Points,Hosts,Guests,Home Goals,Away Goals",
        "Home Goals,Away Goals,Home,Away,Home Total,Away Total",
        "Points 1,Points 2,Team 1,Team 2,Team1 Goals,Team2 Goals",
        "Club 1,Club 2,Player 1,Player 2,Score 1,Score 2",
        "First Name,Second Name,Team,Opponent,Team Score,Opponent Score",
    ],
)
def test_a_plain_header_outranks_a_wordy_one(header):
    (game,) = parsed(f"{header}\n3,0,Elm,Oak,5,4").games.itertuples()
    assert {game.home_team: game.home_score, game.away_team: game.away_score} == {
        "Elm": 5,
        "Oak": 4,
    }


def test_a_choice_between_columns_of_scores_is_told():
    file = parsed("Home,Away,Home Pts,Away Pts,Home Goals,Away Goals\nElm,Oak,3,0,5,4")
    assert "home_score (Home Goals)" in file.account
    assert "Not read: Home Pts, Away Pts." in file.account


@pytest.mark.parametrize(
    "body",
    [
        "Home,,,Away\nInter 99,3,2,Elm",
        "Inter 99 3 Elm 2\nAsh 1 Oak 0",
        "Player 1,Player 2,Score,Winner\nElm,Inter 99,3-2,Inter 99",
    ],
)
def test_scores_go_to_their_own_teams(body):
    game = next(parsed(body).games.itertuples())
    scores = {game.home_team: game.home_score, game.away_team: game.away_score}
    assert scores == {"Inter 99": 3, "Elm": 2}


def test_divisions_may_stand_as_headings():
    body = "Premier Division\nHome,Away,Score\nElm,Oak,1-0\nDivision 2,,\nElm B,Oak B,2-0"
    assert parsed(body).games["home_division"].tolist() == ["Premier Division", "Division 2"]


def test_a_ground_is_told_from_the_teams_of_a_file_with_no_header():
    games = parsed("Mill Park,Elm,Oak,2 - 1\nThe Rec,Oak,Ash,0 - 0\nQuay,Ash,Elm,1 - 3").games
    assert {*games["home_team"], *games["away_team"]} == {"Elm", "Oak", "Ash"}


def test_a_winners_column_outranks_one_that_says_how():
    body = "Team1,Team2,Won By,Winning Team\nElm,Oak,Runs,Oak\nOak,Ash,,No result"
    games = parsed(body).games
    assert games["status"].tolist() == ["final", "canceled"]
    assert games["away_score"].iloc[0] == 1


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("7-6(4) 3-6 [10-8]", [2, 1, "final"]),
        ("4-1 4-2 4-3(5)", [3, 0, "final"]),
        ("6-2 1-0 RET", [2, 0, "final"]),
        ("2-6 0-3 ret.", [2, 1, "final"]),
        ("W/O", [1, 0, "forfeit"]),
    ],
)
def test_tennis(score, expected):
    file = parsed(f"winner_id,winner_name,loser_name,score\n1,Ann,Bea,6-0 6-0\n1,Ann,Cat,{score}")
    assert file.games.iloc[1][["home_score", "away_score", "status"]].tolist() == expected
    assert not [one for one in file.notices if "winner_id" in one]


@pytest.mark.parametrize(
    ("others", "status"),
    [("28-10 17-13 21-24", "scheduled"), ("14-0 20-6 0-27", "final"), ("2-1 3-3 1-4", "final")],
)
def test_a_goalless_game_is_unplayed_only_among_high_scores(others, status):
    rows = [f"Elm,Town {n},{score}" for n, score in enumerate([*others.split(), "0-0"])]
    assert parsed("\n".join(["home,away,score", *rows])).games["status"].iloc[-1] == status


@pytest.mark.parametrize(
    ("body", "sport"),
    [
        ("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,16/08/2024,Elm,Oak,1,0", "soccer"),
        ("Date,Visitor/Neutral,PTS,Home/Neutral,PTS\n2024-10-22,Elm,99,Oak,101", "basketball"),
        ('{"matches": [{"date": "2024-09-01", "team1": "Elm", "team2": "Oak"}]}', "soccer"),
        ("date,home,away,score\n2024-09-01,Elm,Oak,1-0", None),
    ],
)
def test_a_sport_is_implied_by_a_files_source_unless_one_is_set(body, sport):
    assert (parsed(body).sport, parsed(body, sport="hockey").sport) == (sport, "hockey")


def test_real_goalless_ties_stay(shared):
    games = real_data.any_file("fivethirtyeight/nfl_games.csv").games
    assert ((games["home_score"] == 0) & (games["away_score"] == 0)).sum() == 73

"""Real seasons, against nflseedR and against what the leagues went on to do."""

from functools import cache

import pandas as pd
import pytest

from config.corrections import Corrections
from config.models import League
from rams_core.competition.season import SeasonState
from tasks.analysis.competition.bracket import playoffs_of
from tasks.analysis.competition.league_setup import setup_of
from tasks.analysis.competition.standings import standings_of
from tests import real_data

PLACES = ["group_name", "wins", "losses", "ties", "group_rank", "conference_rank"]


def table(games, rules):
    setup = setup_of(League(url="f", rules=rules), Corrections(), games)
    return standings_of(SeasonState.of(rules, games, setup))


def frame(games, rules, key="team"):
    return table(games, rules).frame().set_index(key)


def agree(games, expected):
    found = frame(games, "nfl", "team_id").loc[expected["team_id"], PLACES]
    return found.to_numpy().tolist() == expected[PLACES].to_numpy().tolist()


def test_every_real_nfl_placing_and_playoff_game(shared):
    expected = pd.read_csv(shared / "reference/nfl_standings.csv")
    assert len(expected) == 768
    for season, own in expected.groupby("season"):
        games = real_data.nfl().query(f"season == {season}")
        assert agree(games, own), season
        assert agree(games.assign(is_postseason=False), own), season
        bracket = playoffs_of(table(games, "nfl"))
        assert not bracket.notices
        assert len(bracket.rows) == (13 if season >= 2020 else 11)
        assert all(tie["winner"] for tie in bracket.rows[:-1])


@pytest.mark.parametrize(("season", "champion"), [(1999, "LA"), (2000, "BAL"), (2001, "NE")])
def test_the_nfl_had_six_divisions_until_2001(shared, season, champion):
    found = table(real_data.nfl().query(f"season == {season}"), "nfl")
    assert sorted(map(len, found.tables.values())) == [5, 5, 5, 5, 5, 6]
    assert not playoffs_of(found).notices
    assert found.state.champions() == [champion]


def test_every_invented_nfl_placing(shared):
    scores = pd.read_csv(shared / "reference/nfl_invented_scores.csv.gz")
    expected = pd.read_csv(shared / "reference/nfl_invented_standings.csv")
    fixtures = real_data.nfl().drop(columns=["home_score", "away_score"])
    assert len(expected) == 3840
    wrong = [
        trial
        for trial, own in expected.groupby("trial")
        if not agree(fixtures.merge(scores[scores["trial"] == trial], on="game_id"), own)
    ]
    assert wrong == []


@cache
def soccer(code, season):
    folder = f"{season % 100:02}{(season + 1) % 100:02}"
    return real_data.any_file(f"football-data/{folder}/{code}.csv").games


@pytest.mark.parametrize(
    ("rules", "code", "seasons"),
    [("epl", "E0", range(1993, 2025)), ("laliga", "SP1", range(2005, 2024))],
)
def test_the_relegated_are_missing_from_the_next_season(shared, rules, code, seasons):
    for season in seasons:
        found = table(soccer(code, season), rules)
        down = {team["team"] for team in found.teams if team["zone"] == "relegation"}
        if (rules, season) == ("laliga", 2014):
            assert "Elche" in found.notices.pop()
            down ^= {"Eibar", "Elche"}
        assert not found.notices
        later = soccer(code, season + 1)
        assert down == {team["team"] for team in found.teams} - {*later["home_team"]}, season


def test_deductions_and_head_to_head(shared):
    for season, team, points in (
        (1996, "Middlesbrough", 39),
        (2009, "Portsmouth", 19),
        (2023, "Everton", 40),
        (2023, "Nott'm Forest", 32),
    ):
        assert frame(soccer("E0", season), "epl").loc[team, "table_points"] == points
    named = frame(real_data.any_file("openfootball/2023-24/en.1.json").games, "epl")
    assert named["points_deducted"].sum() == 12
    first = table(soccer("SP1", 2006), "laliga").teams[0]
    assert first["team"] == "Real Madrid"
    assert first["decided_by"] == "ahead of Barcelona on head to head, 4 to 1"
    assert frame(soccer("SP1", 2014), "laliga").loc["Eibar", "group_rank"] == 18


@pytest.mark.parametrize(
    ("name", "champion"),
    [
        ("nhl_2023", "Vegas Golden Knights"),
        ("nhl_2024", "Florida Panthers"),
        ("nhl_2025", "Florida Panthers"),
        ("nba_2023", "Denver Nuggets"),
        ("nba_2025", "Oklahoma City Thunder"),
    ],
)
def test_the_seeds_give_the_playoffs_that_were_played(shared, name, champion):
    games = real_data.sports_reference(name)
    found = table(games, name[:3])
    assert {team["played"] for team in found.teams} == {82}
    bracket = playoffs_of(found)
    assert bracket.notices == found.notices  # so every playoff game has its tie
    assert bracket.rows[-1]["winner"] == champion


def test_washington_passes_detroit(shared):
    team = frame(real_data.sports_reference("nhl_2024"), "nhl").loc["Washington Capitals"]
    assert list(team[["wins", "losses", "overtime_losses", "seed"]]) == [40, 31, 11, 8]
    assert team["decided_by"].startswith("ahead of Detroit Red Wings on regulation wins, 32 to 27")


@pytest.mark.parametrize(
    ("season", "first", "second", "seeds"),
    [
        (2022, "ATL", "NYN", "HOU NYA CLE TOR SEA TBA LAN ATL SLN NYN SDN PHI"),
        (2023, "HOU", "TEX", "BAL HOU MIN TBA TEX TOR ATL LAN MIL PHI MIA ARI"),
    ],
)
def test_baseball(shared, tmp_path, season, first, second, seeds):
    log = pd.read_csv(real_data.DATA / f"retrosheet/gl{season}.txt", header=None)
    games = log[[0, 3, 6, 9, 10]].set_axis(
        ["date", "away", "home", "away_score", "home_score"], axis=1
    )
    games.rename_axis("game_id").to_csv(tmp_path / "mlb.csv")
    found = frame(real_data.any_file(str(tmp_path / "mlb.csv")).games, "mlb")
    assert found.loc[first, "decided_by"].startswith(f"ahead of {second} on head to head")
    assert (
        list(found.dropna(subset="seed").sort_values(["conference", "seed"]).index) == seeds.split()
    )


def test_a_place_in_a_division_is_explained_by_its_own_teams(shared):
    told = 0
    for season in range(2018, 2025):
        own = table(real_data.nfl().query(f"season == {season}"), "nfl")
        for team in own.teams:
            first, _, rest = own.placing(team["team_id"]).replace("St. ", "").partition(". ")
            others = [one for one in own.teams if one["group_name"] != team["group_name"]]
            assert not any(one["team"] in first for one in others)
            told += " it is behind " in rest
    assert told

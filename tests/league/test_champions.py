"""Champions of tables, and of playoffs that only a flag marks."""

from datetime import date
from itertools import permutations

import pytest

from config.models import League
from tasks.analysis.competition.histories import file_history
from tests import real_data
from tests.league.support import games_of, standings


def table_games(teams):
    """Each pair meets twice, and the earlier letter wins."""
    return [f"{a} {int(a < b)}-{int(a > b)} {b}" for a, b in permutations(teams, 2)]


def season(*playoffs, regular="ABCD", as_of=None):
    table = [game for teams in regular.split() for game in table_games(teams)]
    return standings(games_of(*table, *(f"{game} playoff" for game in playoffs)), as_of)


@pytest.mark.parametrize(("wins", "first", "champions"), [(1, "A", []), (3, "Z", ["Z"])])
def test_a_visitor_with_too_few_games_has_no_place_and_no_title(wins, first, champions):
    games = games_of(*table_games("ABCDE"), "B 1-0 A", *["Z 9-0 E"] * wins)
    state = standings(games).state
    state = type(state).of("f", games, state.setup.model_copy(update={"is_followed": True}))
    assert state.table().teams["team"].iloc[0] == first
    assert state.champions() == champions
    is_told = any(
        "too few games for a place in the table: Z" in words for words in state.table().notices
    )
    assert is_told == (not champions)
    outcomes = [outcome.name for outcome in state.odds(None, 1).chances.outcomes]
    assert ("champion" in outcomes) == bool(champions)


@pytest.mark.parametrize(
    ("playoffs", "champions"),
    [
        (["A 0-1 B"], ["B"]),
        (["A 1-0 D", "B 0-1 C", "A 0-1 C", "D 1-0 B"], ["C"]),  # third place is played last
        (["A 0-3 B", "B 0-1 A"], ["B"]),  # two legs
        (["A 0-1 B", "A 0-1 B", "B 0-1 A", "B 1-0 A"], ["B"]),  # a series
        (["A 1-1 B", "A 0-1 B"], ["B"]),  # a replay
        (["A 1-1 B"], []),
        (["A 1-0 D", "B 1-0 C"], []),  # bowls, or semi-finals with no final
        (["C 1-0 D"], []),  # against relegation
        (["A 1-0 D", "D 1-0 A", "A 1-0 D", "A 0-1 B"], []),  # the last series is cut short
    ],
)
def test_flagged_playoffs_give_a_champion_only_where_one_is_evident(playoffs, champions):
    table = season(*playoffs)
    assert table.state.champions() == champions
    words = "never knocked out is the champion" if champions else "show no champion"
    assert any(words in notice for notice in table.notices)


def test_leagues_that_never_meet_have_a_champion_each():
    assert season("A 0-1 B", "W 1-0 X", regular="ABCD WXYZ").state.champions() == ["B", "W"]
    joined = season("A 0-1 B", "W 1-0 X", "B 0-1 W", regular="ABCD WXYZ")
    assert joined.state.champions() == ["W"]


def test_playoffs_that_may_go_on_have_no_champion():
    assert season("A 1-0 D", "A 0-1 B", as_of=date(2024, 9, 13)).state.champions() == []
    state = season("A 0-1 B").state
    under_way = state.setup.model_copy(update={"is_finished": False})
    assert type(state).of("f", state.listed, under_way).champions() == []


def test_the_champions_of_professional_football(shared):
    """The names are model-recalled, and in the file's codes, which are those of today's clubs."""
    champions = {1920: "", 1929: "GB", 1933: "CHI", 1947: "ARI CLE", 1958: "IND", 1962: "GB KC"}
    champions |= {1967: "GB", 1968: "NYJ", 1982: "WSH", 2007: "NYG", 2020: "TB"}
    games = real_data.any_file("fivethirtyeight/nfl_games.csv").games
    history = file_history(League(url="f"), games[games["season"].isin(champions)], "f")
    for year, names in champions.items():
        now, _ = history.asked(year, None)
        assert sorted(now.names[team] for team in now.champions()) == names.split()

"""The notes under a table go by the tie-breaks' facts, whatever the teams are called."""

from dataclasses import replace

from tasks.report.views.table import notes_on
from tests.league.support import games_of, standings

RULES = {"points": {"win": 3}, "tiebreakers": ["score_difference"]}


def table_with(first):
    return standings(games_of(f"{first} 2-0 C", "B 1-0 C"), table=RULES)


def test_a_tie_break_is_told_once_though_a_name_has_a_semicolon():
    table = table_with("Us; Them")
    assert notes_on(table, table.teams) == ["Us; Them: ahead of B on point difference, +2 to +1."]


def test_a_tie_break_is_told_by_the_lower_team_if_the_upper_is_not_shown():
    table = table_with("A")
    assert notes_on(table, table.teams[1:]) == ["B: behind A on point difference, +1 to +2."]


def test_a_frozen_place_keeps_its_words_once_the_games_give_others():
    today = standings(games_of("A 2-0 C", "B 5-0 C"), table=RULES)
    frozen = replace(table_with("A"), reasons=today.reasons)
    assert notes_on(frozen, frozen.teams) == [
        "A: ahead of B on point difference, +2 to +1.",
        "B: behind A on point difference, +1 to +2.",
    ]

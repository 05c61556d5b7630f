"""Names as other people write them."""

import pytest

from rams_core.names import TeamIndex
from tasks.ingest.aliases import team_index
from tests import real_data


@pytest.mark.parametrize(
    ("name", "team"),
    [
        ("Boise_St", "Boise State"),
        ("C Michigan", "Central Michigan"),
        ("N Texas", "North Texas"),
        ("Northern Texas", None),
        ("Mississippi", "Ole Miss"),
        ("Miami FL", "Miami"),
        ("Virginia", None),
    ],
)
def test_a_name_with_words_cut_short_or_as_other_lists_have_it(name, team):
    teams = "Boise State,Central Michigan,North Texas,Ole Miss,Miami,Miami (OH),West Virginia"
    assert TeamIndex({one: one for one in teams.split(",")}).surely(name) == team


def test_every_name_in_masseys_lists_is_one_of_ours(shared):
    for games, theirs, rules, absent in (
        (real_data.cfb(2003), real_data.massey("fbs", 2003), "cfb", set()),
        (real_data.cfb(2015), real_data.massey("fbs", 2015), "cfb", set()),
        (
            real_data.any_file("sportsdataverse/wbb_schedule_2024.csv.gz").games,
            real_data.massey("mbb", 2018),
            "wbb",
            {"Citadel", "VMI", "Hartford", "Savannah St", "St Francis NY"},  # no team in that file
        ),
    ):
        index = team_index(games, rules)
        teams = {name: index.loosely(name) for name in {*theirs["home_team"]}}
        assert {name for name, team in teams.items() if not team} == absent
        assert len({*teams.values()} - {None}) == len(teams) - len(absent)

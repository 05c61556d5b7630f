"""The help, and options that are given twice."""

import re

import pytest

from rams_cli.arguments import build_parser
from rams_cli.command_table import COMMANDS


@pytest.mark.parametrize(
    ("command", "option", "values"),
    [
        ("bracket x.csv", "--poll", ["ap.csv", "coaches.csv"]),
        ("show x", "--conference", ["East", "West"]),
        ("show x", "--season", [2024, 2025]),
        ("odds x.csv", "--forecast-from", ["epl", "laliga"]),
        ("rate x.csv", "--corrections", ["a.toml", "b.toml"]),
        ("rate x.csv", "--column", ["home_team=Host", "home_team=Club"]),
    ],
)
def test_a_second_value_is_refused(rams, command, option, values):
    error = rams.error(*command.split(), option, values[0], option, values[1])
    assert error.startswith(option) and "two" in error


def test_an_option_that_only_shapes_the_answer_may_be_overridden():
    assert build_parser().parse_args(["show", "x", "--top", "3", "--top", "5"]).top == 5


def test_the_help_leads_with_six_commands_and_lists_each_once(rams):
    lead, rest = rams("--help").out.split("options:")
    first, others = (re.findall(r"^  (\w+)  ", part, re.MULTILINE) for part in (lead, rest))
    assert first == ["demo", "rate", "run", "show", "standings", "odds"]
    assert sorted(first + others) == sorted(COMMANDS)
    assert rams("odds", "--help").out.startswith("usage: rams odds LEAGUE [TEAM] [options]\n")

"""The list by the forecast's rating."""

from pathlib import Path

import pytest

from rams_core import simulate_league
from tests.league.test_cups import HEADER, groups, listed


@pytest.mark.parametrize(("day", "ash"), [("2024-06-07", (2, 0)), ("2024-06-30", (3, 1))])
def test_its_records_are_those_of_every_other_ranking(rams, day, ash):
    late = "Semi-final,Ash,Elm,1-0", "Semi-final,Dee,Bay,1-0", "Final,Ash,Dee,0-1"
    Path("cup.csv").write_text(HEADER + listed(*groups(), *late))

    def records(*options):
        rows = rams.json("rate", "cup.csv", "--sport", "soccer", "--as-of", day, *options)
        return {row["team"]: (row["wins"], row["losses"]) for row in rows}

    by_forecast = records("--by", "forecast_rating")
    assert by_forecast == records() and by_forecast["Ash"] == ash


def test_a_week_of_a_file_is_its_last_day(rams):
    simulate_league(teams=8, weeks=5).games.to_csv("games.csv", index=False)
    command = "rate", "games.csv", "--sport", "football", "--by", "forecast_rating"
    by_week = rams(*command, "--week", 2).out
    assert by_week == rams(*command, "--as-of", "2025-09-13").out != rams(*command).out

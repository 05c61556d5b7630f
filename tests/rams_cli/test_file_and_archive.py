"""A question has the same answer on a file as on an archive of that file."""

from pathlib import Path

import pandas as pd
import pytest

from rams_core import simulate_league
from tests.support import ROOT

# Two finished seasons, of Saturdays from 7 September 2024 and from 6 September 2025.
PLAYED = simulate_league(teams=8, seasons=2, weeks=7).games
NEXT_YEAR = PLAYED[PLAYED["season"] == 2025].assign(
    season=2026, date=lambda games: games["date"] + pd.Timedelta(weeks=52)
)
FIXTURES = NEXT_YEAR.assign(home_score=None, away_score=None)
OPTIONS = "--sport", "football", "--places", 4


@pytest.fixture
def county_file(rams, made_once):
    """The settings of a league named county, and an archive of its file with every game day."""

    def backfill(folder):
        pd.concat([PLAYED, FIXTURES]).to_csv(folder / "games.csv", index=False)
        (folder / "rams.toml").write_text(
            '[leagues.county]\nurl = "games.csv"\nsport = "football"\nplayoffs = { places = 4 }'
        )
        rams("backfill", "county", "--config", folder / "rams.toml")

    return made_once("file_and_archive", backfill)


def assert_same_rows(from_file, from_archive):
    """They differ only in the league's name, and in that a file has no moves since last week."""
    from_file, from_archive = pd.DataFrame(from_file), pd.DataFrame(from_archive)
    columns = [
        name for name in from_file if not name.endswith(("league", "previous_as_of", "_change"))
    ]
    pd.testing.assert_frame_equal(from_file[columns], from_archive[columns], check_dtype=False)


@pytest.mark.parametrize(
    ("command", "when", "season", "day"),
    [
        ("show", "", 2025, "2025-10-18"),
        ("show", "--season 2024", 2024, "2024-10-19"),
        ("show", "--as-of 2025-08-01", 2024, "2024-10-19"),
        ("show", "--as-of 2025-09-30 --conference coast", 2025, "2025-09-27"),
        ("show", "--by forecast_rating", 2026, "2026-09-04"),
        ("show", "--by forecast_rating --as-of 2024-10-01", 2024, "2024-09-28"),
        ("standings", "", 2025, "2025-10-18"),
        ("standings", "--season 2024", 2024, "2024-10-19"),
        ("standings", "--as-of 2025-08-01", 2024, "2024-10-19"),
        ("standings", "--as-of 2025-09-30", 2025, "2025-09-27"),
        ("standings", "--as-of 2020-01-01", 2024, None),
        ("standings", "--season 2026", 2026, None),
        ("odds", "--simulations 50", 2026, "2026-09-04"),
        ("odds", "--simulations 50 --as-of 2025-08-01", 2025, "2025-09-05"),
        ("odds", "--simulations 50 --as-of 2024-10-01", 2024, "2024-09-28"),
    ],
)
def test_both_take_the_same_season_and_day_and_give_the_same_rows(
    rams, county_file, command, when, season, day
):
    on_a_file = ("rate", *OPTIONS[:2]) if command == "show" else (command, *OPTIONS)
    from_file = rams.json(*on_a_file, county_file / "games.csv", *when.split())
    from_archive = rams.json(
        command, "county", "--config", county_file / "rams.toml", *when.split()
    )
    assert {(row["season"], row["as_of"]) for row in from_file} == {(season, day)}
    assert_same_rows(from_file, from_archive)


def test_both_draw_the_bracket_of_a_cup_that_has_not_begun(rams):
    cup = pd.read_csv(ROOT / "docs/example/cup.csv", dtype=str)
    next_cup = cup.assign(Date=cup["Date"].str.replace("2025", "2026"), Score=None)
    pd.concat([cup.assign(Season=2025), next_cup.assign(Season=2026)]).to_csv(
        "cups.csv", index=False
    )
    rams.configure('[leagues.cup]\nurl = "cups.csv"\nsport = "soccer"')
    rams("run")
    for command, season in (("bracket", 2026), ("standings", 2025)):
        from_file = rams.json(command, "cups.csv", "--sport", "soccer")
        assert from_file == rams.json(command, "cups.csv", "--sport", "soccer", "--season", season)
        assert_same_rows(from_file, rams.json(command, "cup"))
    assert not any(tie["winner"] for tie in rams.json("bracket", "cup"))


def test_a_short_seasons_last_list_is_final_in_both_once_another_has_begun(rams):
    games = simulate_league(teams=8, seasons=2, weeks=2).games
    games.to_csv("games.csv", index=False)
    rams.configure('[leagues.short]\nurl = "games.csv"')
    rams("backfill", "short")
    for when, is_early in (
        (["--season", 2024], False),
        (["--as-of", "2024-09-08"], True),
        (["--season", 2025], True),
    ):
        for command in (["rate", "games.csv"], ["show", "short"]):
            assert ("This list is early" in rams(*command, *when).err) == is_early


def test_a_file_is_fetched_once_for_a_bracket_and_its_chances(rams, server):
    server.files["/cup.csv"] = Path(ROOT, "docs/example/cup.csv").read_bytes()
    ties = rams.json("bracket", f"{server.url}/cup.csv", "--sport", "soccer")
    assert any(tie["p_win"] for tie in ties)
    assert len(server.requests) == 1


def test_a_file_has_nothing_official(rams):
    PLAYED.to_csv("games.csv", index=False)
    for command in ("standings", "bracket"):
        refusal = rams.error(command, "games.csv", "--official", "Final")
        assert refusal == "--official is for a league in the warehouse.\n"

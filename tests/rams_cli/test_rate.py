import os
import subprocess
import sys
from pathlib import Path

import pytest

from rams_core import simulate_league
from tasks.analysis.ratings.orderings import ORDERINGS
from tests.support import RAMS, games_of


def save(*rows):
    games_of(*rows).assign(date="2024-09-07").to_csv("games.csv", index=False)


def test_rate_prints_what_a_run_would_store(rams, county, server):
    county(simulate_league(teams=8, seasons=2, weeks=6).games)
    rams("run")
    stored = rams.json("show", "county", "--season", 2024)
    rated = rams.json("rate", f"{server.url}/games.csv", "--season", 2024, "--sport", "football")
    of_the_archive = {name for name in set(stored[0]) - set(rated[0]) if "_change" not in name}
    assert of_the_archive == {"snapshot_id", "league", "version", "previous_as_of", "forecast_rank"}
    assert rated == [{column: team[column] for column in rated[0]} for team in stored]
    assert "only in 2024 to 2025" in rams.error("rate", f"{server.url}/games.csv", "--season", 9)


def test_rate_needs_no_prefect_and_writes_nothing(rams):
    save(("A", "B", 3, 1))
    script = """import sys
from rams_cli.main import main
print(main(["rate", "games.csv"]), "prefect" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script]).endswith(b"0 False\n")
    assert [path.name for path in Path().iterdir()] == ["games.csv"]


def test_an_early_table_says_what_it_cannot_tell(rams):
    save(("A", "B", 3, 1), ("C", "D", 9, 0))
    finished = rams("rate", "games.csv")
    assert "provisional" in finished.out
    assert "cannot be compared yet" in finished.err
    assert "no upset yet" in finished.err


def test_names_stay_text(rams):
    save(("=1+1", "[red]", 3, 1))
    assert "[red]" in rams("rate", "games.csv").out
    assert ",'=1+1," in rams("rate", "games.csv", "--format", "csv").out
    assert rams.json("rate", "games.csv")[0]["team"] == "=1+1"


def test_accents_survive_an_ascii_locale(rams):
    save(("San José", "B", 3, 1))
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    for form, name in [("table", rb"San Jos\xe9"), ("csv", "San José".encode())]:
        command = [RAMS, "rate", "games.csv", "--format", form]
        assert name in subprocess.check_output(command, env=environment)


def test_a_season_past_the_limit_gets_rams_and_a_notice(rams, monkeypatch):
    monkeypatch.setattr("rams_core.methods.dolphin.ratings.MAX_TEAMS", 1)
    save(("A", "B", 3, 1))
    assert "too many teams or games" in rams("rate", "games.csv", "--format", "csv").err
    assert "too many teams or games" in rams.error("rate", "games.csv", "--by", "strength")


def test_a_missing_file_is_named(rams):
    assert "no file nothing.csv" in rams.error("rate", "nothing.csv")


@pytest.mark.parametrize("by", ORDERINGS)
def test_every_ordering_sorts_and_fits_the_width(rams, by):
    simulate_league(teams=8).games.to_csv("games.csv", index=False)
    command = ["rate", "games.csv", "--sport", "football", "--by", by]
    values = [team[by] for team in rams.json(*command)]
    assert values == sorted(values, reverse=not by.endswith(("_rank", "_seed")))
    assert max(map(len, rams(*command).out.splitlines())) <= 80


def test_the_blind_ranking_names_the_setting_that_it_needs(rams):
    save(("A", "B", 3, 1))
    assert "score-blind" not in rams("rate", "games.csv").err  # which shows none
    assert (
        "set sport (--sport) or score_variance" in rams("rate", "games.csv", "--format", "csv").err
    )
    assert "set sport" in rams.error("rate", "games.csv", "--by", "blind_rank")
    assert rams.json("rate", "games.csv", "--score-variance", 2)[0]["blind_rank"] == 1

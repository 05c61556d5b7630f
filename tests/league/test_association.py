"""The page for an association, command by command, and what happens after the freeze."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from rams_ratings import Archive
from tests.support import ROOT

PAGE = (ROOT / "docs/association.md").read_text()
OFFICIAL = ("--official", "playoffs 2025")


@pytest.fixture
def files(rams):
    shutil.copytree(ROOT / "docs/example", ".", dirs_exist_ok=True)
    return pd.read_csv("results.csv")


def test_from_a_spreadsheet_to_frozen_brackets(rams, files):
    Path("rams.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    said = {}
    for line in re.findall(r"^rams (.*)", PAGE, re.MULTILINE):
        said[line.split()[0]] = rams(*shlex.split(line)).out
    assert "Why Hazel Ridge is above Elm Bay" in said["explain"]
    assert "would swap places" in said["explain"]
    assert "Is the better team" in said["compare"]
    assert "Official: Playoffs 2025" in said["bracket"]

    archive = Archive("rams-data")
    table, ranking = archive.standings("state"), archive.ranking("state", division="3a")
    assert (len(table), set(table["division"]), table["seed"].count()) == (
        48,
        {"1A", "2A", "3A"},
        18,
    )
    assert table.query("group_rank == 1")["seed"].notna().all()
    assert list(ranking["division_rank"]) == list(range(1, 17))
    within = """SELECT team FROM ranks_within WHERE ranking = 'blind_seed' AND division = '3A'
        AND as_of = (SELECT max(as_of) FROM snapshots) ORDER BY division_rank"""
    assert list(archive.sql(within)["team"]) == list(ranking["team"])
    assert rams.sql("SELECT rams_rank FROM current_rankings WHERE team = 'Border City'") == [
        (None,)
    ]
    assert "Border City" not in rams("show", "state").out
    assert rams.sql("SELECT team, seed FROM standings ORDER BY ALL") == sorted(
        (team["team"], team["seed"]) for team in rams.json("standings", "state")
    )
    assert rams("export", "rankings", "--group", "north").out.count("\n") == 1 + 24 * 9
    assert "frozen already" in rams.error("freeze", "state", "--label", "PLAYOFFS 2025")
    assert "Choose from 1A, 2A, 3A" in rams.error("show", "state", "--division", "5A")
    assert "a source" in rams.error("export", "teams", "--out", "schools.csv")

    frozen = [rams.json(name, "state", *OFFICIAL) for name in ("show", "standings")]
    tie = rams.json("bracket", "state")[0]
    files.loc[len(files)] = ["2025-10-31", tie["team"], tie["other_team"], 0, 7]
    files.to_csv("results.csv", index=False)
    assert "frozen" not in rams("run").err
    assert rams.json("bracket", "state", *OFFICIAL)[0]["winner"] == tie["other_team"]

    best = ranking["team"][0]
    wins = files.index[(files["Home"] == best) & (files["Home Score"] > files["Away Score"])][-2:]
    files.loc[wins, "Away Score"] = 99
    files.to_csv("results.csv", index=False)
    assert "would have changed it" in rams("run").err
    assert f"{best}, seed 1 to" in rams("show", "state", *OFFICIAL).err
    assert [rams.json(name, "state", *OFFICIAL) for name in ("show", "standings")] == frozen
    assert re.search(r"(\d+) of \1", rams("verify").out)


def test_classes_in_the_games_file_and_a_least_number_of_games(rams, files):
    classes = pd.read_csv("schools.csv").set_index("School")["Class"]
    files = files.assign(**{f"{s} Class": files[s].map(classes) for s in ("Home", "Away")})
    files.loc[0, "Home Class"] = "3a"
    files.to_csv("results.csv", index=False)
    teams = rams.json("rate", "results.csv", "--min-games", 3)
    assert {team["division"] for team in teams if team["rams_rank"]} == {"1A", "2A", "3A"}
    assert [team["team"] for team in teams if not team["rams_rank"]] == ["Border City"]
    assert len(rams.json("rate", "results.csv", "--ranked-division", "3a", "--top", 16)) == 16
    early = rams.json("rate", "results.csv", "--as-of", "2025-09-05")
    assert {team["wins"] + team["losses"] for team in early} == {2}
    bracket = rams.json(
        "bracket", "results.csv", "--min-games", 3, "--places", 4, "--division", "2A"
    )
    assert [(tie["seed"], tie["other_seed"]) for tie in bracket] == [(1, 4), (2, 3), (None, None)]


def test_a_team_list_tells_of_names_that_do_not_match(rams, files):
    schools = Path("schools.csv")
    schools.write_text(schools.read_text().replace("Elm Bay", "Elm Bey"))
    told = rams("standings", "results.csv", "--team-list", schools).err
    assert "not listed: Border City, Elm Bay" in told
    assert "has these teams: Elm Bey" in told
    schools.write_text(schools.read_text() + "elm bey,9A,West\n")
    assert "line 50" in rams.error("standings", "results.csv", "--team-list", schools)


@pytest.mark.parametrize(
    ("sport", "header"),
    [("soccer", "P W D L GF GA GD Pts"), ("hockey", "GP W L OTL"), ("baseball", "Pct GB RS RA")],
)
def test_each_sports_own_terms(rams, sport, header):
    Path("r.csv").write_text("Date,Home,Away,Score\n2025-11-01,A,B,2-1 OT\n2026-01-10,B,C,3-0\n")
    printed = " ".join(rams("standings", "r.csv", "--sport", sport).out.split())
    assert header in printed
    assert ("season 2025-26" in printed) == (sport != "baseball")


def test_what_if_moves_the_table(rams):
    Path("r.csv").write_text("Date,Home,Away,Score\n2025-11-01,A,B,2-1\n2025-11-08,B,C,\n")
    changes = ("--what-if", "flip A v B", "--what-if", "C 5-0 B")
    found = rams("standings", "r.csv", "--points", "3-1-0", "--places", 2, *changes)
    assert "C, seed 2 to 1" in found.err
    assert "A, seed 1 to none" in found.err


@pytest.mark.parametrize("options", [(), ("--points", "2-1-0"), ("--tiebreakers", "wins")])
def test_hockey_keeps_its_point_for_a_shootout_loss(rams, options):
    Path("r.csv").write_text("Date,Home,Away,Score\n2025-11-01,A,B,3-3 (1-2 SO)\n")
    teams = rams.json("standings", "r.csv", "--sport", "hockey", *options)
    assert [(team["team"], team["table_points"]) for team in teams] == [("B", 2), ("A", 1)]
    supposed = rams.json("standings", "r.csv", "--sport", "hockey", "--what-if", "A 2-1 OT B")
    assert [team["table_points"] for team in supposed] == [3, 3]


def test_fixtures_alone_make_a_table(rams):
    Path("r.csv").write_text("Date,Home,Away,Score\n2025-11-01,A,B,\n")
    assert [team["played"] for team in rams.json("standings", "r.csv")] == [0, 0]


def test_an_early_season_runs_and_a_late_report_is_held_against_a_freeze(rams):
    rams.configure('[leagues.x]\nurl = "r.csv"\nsport = "soccer"\nmin_games = 2')
    rows = "Date,Home,Away,Score\n2025-10-22,A,B,1-0\n"
    Path("r.csv").write_text(rows)
    assert "lists no team yet" in rams("run").err
    Path("r.csv").write_text(rows := rows + "2025-10-23,C,B,3-0\n2025-10-24,A,C,0-1\n")
    rams("run")
    rams("freeze", "x", "--label", "End", "--as-of", "2025-10-26")
    Path("r.csv").write_text(rows + "2025-10-25,A,C,9-0\n")
    assert "would have changed it: A, place 2 to 1" in rams("run").err


def test_a_second_freeze_reaches_the_bracket_and_the_odds_with_no_run(rams):
    rams.configure(
        '[leagues.x]\nurl = "r.csv"\nsport = "soccer"\nsimulations = 100\n'
        'table.regular_games = 2\nplayoffs = { places = 2, per = "league" }'
    )
    rows = "Date,Home,Away,Score\n2025-10-22,A,B,1-0\n2025-10-23,A,C,3-0\n2025-10-24,B,C,{}\n"
    for label, score, seeded in (("First", "1-0", {"A", "B"}), ("Second", "0-4", {"A", "C"})):
        Path("r.csv").write_text(rows.format(score))
        rams("run")
        runs = rams.sql("SELECT count(*) FROM runs")
        assert "keeps to the seeds" not in rams("freeze", "x", "--label", label).err
        (final,) = rams.json("bracket", "x")
        assert {final["team"], final["other_team"]} == seeded
        sure = "SELECT team FROM odds WHERE outcome = 'playoffs' AND probability = 1"
        assert {team for (team,) in rams.sql(sure)} == seeded
        assert rams.sql("SELECT count(*) FROM runs") == runs

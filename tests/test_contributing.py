"""The recipes in docs/architecture.md, followed on a copy of the source."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from rams_core import rate, simulate_league
from tests.support import PLAIN_RAMS, ROOT
from tests.test_docs import blocks

GAMES = simulate_league(teams=8, weeks=5).games
SNAPSHOTS = "FROM snapshots JOIN team_ratings USING (snapshot_id) ORDER BY snapshot_id, team_id"


class Fork:
    """`rams`, run from a copy that the test may edit."""

    def __init__(self):
        for package in (
            "config",
            "flows",
            "rams_cli",
            "rams_core",
            "rams_ratings",
            "tasks",
            "warehouse",
        ):
            shutil.copytree(ROOT / package, f"fork/{package}")

    def follow(self, word):
        for block in blocks("docs/architecture.md", "(?:python|toml|html)"):
            if word in block:
                with Path("fork", block.split()[1]).open("a") as file:
                    file.write("\n" + block)

    def edit(self, name, old, new):
        text, count = re.subn(old, new, Path("fork", name).read_text())
        assert count == 1
        Path("fork", name).write_text(text)

    def __call__(self, *arguments):
        command = PLAIN_RAMS
        environment = os.environ | {"PYTHONPATH": str(Path("fork").absolute())}
        done = subprocess.run(
            [*command, *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json"))


@pytest.fixture
def fork(rams, county):
    county(GAMES)
    rams("run")
    return Fork()


def test_a_toy_rating_works_everywhere_and_is_filled_in_for_stored_days(rams, fork):
    before = rams.sql(SNAPSHOTS)
    fork.follow("grit")
    fork("run")
    assert rams.sql(SNAPSHOTS) == before

    teams = fork.json("show", "county", "--by", "grit", "--week", "4")
    played = GAMES[GAMES["week"] <= 4].eval("margin = home_score - away_score")
    winners = played["home_team"].where(played["margin"] > 0, played["away_team"])
    grit = (played["margin"].abs() <= 8)[played["margin"] != 0].groupby(winners).mean()
    assert [team["grit"] for team in teams] == [grit.get(team["team"], 0) for team in teams]
    assert (teams[0]["grit_rank"], teams[0]["grit"]) == (1, grit.max())
    assert any(team["grit_rank_change"] for team in teams)
    assert "Grit was" in fork("diff", "county", "--by", "grit_rank")
    assert "By Nobody" in fork("export", "county", "--format", "markdown", "--by", "grit")
    assert "5 of 5" in fork("verify")
    comment = "SELECT DISTINCT comment FROM duckdb_columns() WHERE column_name = 'grit_rank'"
    assert "close ones" in fork("sql", comment)
    fork("report", "--out", "site")
    assert sum("grit_rank" in path.read_text() for path in Path("site/files").glob("*.js")) > 5


def test_a_new_version_of_a_method_makes_snapshots_only_where_its_numbers_move(rams, fork):
    fork.follow("grit")
    fork("run")
    fork.edit("rams_core/methods/catalogue.toml", r'(grit:fit"\nversion =) 1', r"\1 2")
    assert "nothing changed" in fork("run")

    fork.edit("rams_core/methods/catalogue.toml", r'(grit:fit"\nversion =) 2', r"\1 3")
    fork.edit("rams_core/methods/grit.py", "<= 8", "<= (8 if len(season.margin) < 20 else 99)")
    assert "snapshots: 1 in a new version" in fork("run")
    assert fork.json("show", "county")[0]["previous_as_of"]
    checks = fork.json("verify")
    assert [check["verdict"] for check in checks] == ["same"] * 4 + [
        "other methods version",
        "same",
    ]
    assert checks[4]["difference"] == "made by an earlier version of grit; the rest is the same"

    # The other methods of the replaced snapshot are still checked.
    fork.edit("rams_core/methods/rams/ratings.py", r"2 \+ ln_wp", "2 + (len(gap) == 20) + ln_wp")
    with pytest.raises(AssertionError, match="2 of the snapshots cannot be rebuilt"):
        fork("verify")


def test_a_toy_feed_format_and_page_work_everywhere(rams, server):
    fork = Fork()
    for recipe in ("pinboard", "shield", "Clubs"):
        fork.follow(recipe)
    pages = "tasks/report/site/season_pages.py"
    fork.edit(pages, r'(?="games": cover.word)', '"clubs": "Clubs", ')
    fork.edit(pages, r"(?=pages\.write_teams)", 'pages.write("clubs"); ')
    names = {"season": "year", "home_team": "host", "away_team": "guest"}
    names |= {"home_score": "for", "away_score": "against"}
    games = (
        GAMES.rename(columns=names).assign(day=GAMES["date"].astype(str)).reset_index(names="match")
    )
    Path("saved.json").write_text(games.drop(columns="date").to_json(orient="records"))
    server.files["/games"] = Path("saved.json").read_bytes()
    rams.configure(
        f'report_dir = "site"\n[leagues.club]\nfeed = "pinboard"\nurl = "{server.url}/games"'
        '\nrules = "shield"'
    )
    assert "20 added" in fork("run")
    expected = list(rate(GAMES).ratings["point_rating"])
    for command in (("show", "club"), ("rate", "saved.json")):
        assert [team["point_rating"] for team in fork.json(*command)] == pytest.approx(expected)
    filled = "SELECT max(week) AS weeks, bool_or(is_neutral) AS is_neutral FROM games"
    assert fork.json("sql", filled) == [{"weeks": 5, "is_neutral": False}]
    assert "The club&#39;s pinboard" in Path("site/index.html").read_text()
    assert Path("site/club/2025/clubs.html").read_text().count("<li>") == 8
    assert "clubs.html" in Path("site/club/2025/ranking.html").read_text()
    assert [tie["round"] for tie in fork.json("bracket", "club")] == ["Eliminator", "Final"]

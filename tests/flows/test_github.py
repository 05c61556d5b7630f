"""docs/github.md, followed to a published site, with a stand-in for GitHub's runner."""

import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import yaml

from config.settings import _presets
from rams_cli import github
from rams_core import simulate_league
from tests.flows.test_check import EXTRAS
from tests.support import PLAIN_RAMS, ROOT, cfbfastr_csv, nflverse_csv
from tests.test_docs import blocks

WORKFLOW = Path(".github/workflows/ratings.yml")
CODES = ["KC", "DEN", "GB", "NE"]


def nfl_file(weeks):
    games = simulate_league(teams=4, weeks=4, last_season=2024).games.head(2 * weeks)
    games = games.replace(
        dict(zip(sorted({*games["home_team"], *games["away_team"]}), CODES, strict=True))
    )
    games = games.assign(gameday=games.pop("date").dt.date, **EXTRAS)
    return nflverse_csv(*games.to_dict("records"))


class Runner:
    """Runs the workflow's steps as GitHub would, each night in a fresh copy of the repository."""

    def __init__(self, home):
        self.home, self.releases, self.pages, self.nights = (
            home,
            home / "releases",
            home / "pages",
            0,
        )
        commands = {
            "rams": PLAIN_RAMS,
            "gh": [sys.executable, ROOT / "tests/flows/gh.py"],
            "pip": ["true"],
        }
        (home / "bin").mkdir(parents=True)
        self.releases.mkdir()
        for name, command in commands.items():
            (home / "bin" / name).write_text(
                f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"'
            )
            (home / "bin" / name).chmod(0o755)

    @property
    def saved(self):
        return sorted(self.releases.glob("rams-archive/*.tar.gz"))

    def night(self, is_killed=False):
        """Returns the names of the steps that failed."""
        self.nights += 1
        folder, job = (
            self.home / str(self.nights),
            yaml.safe_load(WORKFLOW.read_text())["jobs"]["update"],
        )
        (folder / "temp").mkdir(parents=True)
        (folder / "work").mkdir()
        facts = {
            "vars.RAMS_SOURCE": "rams.whl",
            "github.token": "made-up",
            "runner.temp": str(folder / "temp"),
        }
        own = {
            "GH_STAND_IN": self.releases,
            "RUNNER_TEMP": folder / "temp",
            "PATH": f"{self.home}/bin:{os.environ['PATH']}",
        }
        failed = []

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) .*?\}\}", lambda found: facts.get(found[1], ""), text)

        for step in job["steps"]:
            if "if" in step:
                needed = re.fullmatch(
                    r"\$\{\{ !cancelled\(\) && (\S+) == 'success' \}\}", step["if"]
                )
                if facts.get(needed[1]) != "success":
                    continue
            elif failed:
                continue
            action, status = step.get("uses", "").partition("@")[0], 0
            if action == "actions/checkout":
                shutil.copy("rams.toml", folder / "work")
            elif action == "actions/upload-pages-artifact":
                artifact = filled(step["with"]["path"])
            elif action == "actions/deploy-pages":
                shutil.rmtree(self.pages, ignore_errors=True)
                shutil.copytree(artifact, self.pages)
            elif "run" in step:
                (output := folder / "output").write_text("")
                given = {
                    name: filled(value)
                    for name, value in (job["env"] | step.get("env", {})).items()
                }
                with subprocess.Popen(
                    ["bash", "-eo", "pipefail", "-c", step["run"]],
                    cwd=folder / "work",
                    env=os.environ | given | own | {"GITHUB_OUTPUT": output},
                    stderr=subprocess.PIPE,
                    text=True,
                    start_new_session=True,
                ) as shell:
                    for line in shell.stderr:
                        print(line, end="", file=sys.stderr)
                        if is_killed and "rating" in line:
                            os.killpg(shell.pid, signal.SIGKILL)
                            return [step["name"]]
                status = shell.returncode
                for name, value in (line.split("=") for line in output.read_text().split()):
                    facts[f"steps.{step['id']}.outputs.{name}"] = value
            facts[f"steps.{step.get('id')}.outcome"] = "failure" if status else "success"
            if status:
                failed.append(step["name"])
        return failed


def published_games(runner):
    return len(duckdb.read_parquet(str(runner.pages / "lake/games/*/*/data.parquet")))


def test_from_check_to_a_published_site_over_nights_of_which_one_is_killed(
    rams, server, tmp_path, monkeypatch
):
    own = {"url": f"{server.url}/games.csv", "rules": "", "seasons": [2024], "simulations": 100}
    monkeypatch.setitem(_presets(), "nfl", _presets()["nfl"] | own)
    server.files["/games.csv"] = nfl_file(2)
    lines = [line for block in blocks("docs/github.md", "sh") for line in block.splitlines()]
    checked, started = (rams(*line.split()[1:]).out for line in lines if line.startswith("rams "))
    assert "nfl, from nflverse: ok" in checked and "RAMS_SOURCE" in started
    (added,) = (line.split()[2:] for line in lines if line.startswith("git add"))
    assert all(Path(name).exists() for name in added)
    # The workflow's own processes must be pointed at loopback too.
    settings = "".join(f"\n{key} = {json.dumps(value)}" for key, value in own.items())
    Path("rams.toml").write_text(
        Path("rams.toml").read_text().replace("[leagues.nfl]", f"[leagues.nfl]{settings}")
    )

    runner = Runner(tmp_path / "github")
    assert runner.night() == []
    assert (
        "Kansas City" in (runner.pages / "nfl/2024/ranking.html").read_text(),
        published_games(runner),
    ) == (True, 4)
    first = runner.saved

    server.files["/games.csv"] = nfl_file(3)
    assert (runner.night(is_killed=True), runner.saved, published_games(runner)) == (
        ["Run"],
        first,
        4,
    )

    for day in range(1, 8):
        (runner.releases / f"rams-archive/rams-2000010{day}T110000.tar.gz").touch()
    (runner.releases / "rams-archive/rams-99990101T110000.tar.gz.starter").touch()
    assert (runner.night(), published_games(runner)) == ([], 6)
    assert (len(runner.saved), runner.saved[-2:-1]) == (7, first)
    manifest = json.loads((runner.pages / "lake/manifest.json").read_text())
    assert all(
        (runner.pages / "lake" / entry["path"]).is_file() for entry in manifest["partitions"]
    )
    assert not (runner.pages / "lake/_versions").exists()
    assert len(duckdb.read_parquet(str(runner.pages / "lake/publications/data.parquet"))) == 2

    # No way of failing to restore lets anything be saved.
    saved = runner.saved
    for command in ("list", "view", "download"):
        (down := runner.releases / f"down-{command}").touch()
        assert (runner.night(), runner.saved) == (["Restore the archive"], saved)
        down.unlink()
    with tarfile.open(saved[-1], "w:gz"):
        pass
    assert (runner.night(), runner.saved, published_games(runner)) == (
        ["Restore the archive"],
        saved,
        6,
    )


def test_settings_that_exist_are_kept_and_a_source_with_strict_terms_is_named(rams, monkeypatch):
    origin = {"url": "https://ann:hunter2@example.org/rams.git", "vcs_info": {"commit_id": "abc"}}
    monkeypatch.setattr(
        github,
        "distribution",
        lambda _: type("Installed", (), {"read_text": lambda _: json.dumps(origin)}),
    )
    own = '[leagues.pub]\nurl = "https://example.org/pub.csv?key=hunter2"'
    Path("rams.toml").write_text(settings := 'data_dir = "my data"\n[leagues.cfbd]\n' + own)
    said = rams("init", "--github").out
    assert "cfbd will be rated and not published" in said and "RAMS_SOURCE" not in said
    assert said.count("may hold a key") == 1 and "The url of pub may" in said
    given = yaml.safe_load(WORKFLOW.read_text())["jobs"]["update"]["env"]
    assert (
        given["RAMS_SOURCE"] == "${{ vars.RAMS_SOURCE || 'git+https://example.org/rams.git@abc' }}"
    )
    assert (given["DATA_DIR"], Path("rams.toml").read_text()) == ("my data", settings)
    assert "exists already" in rams.error("init", "--github")


@pytest.mark.steps("load", "rate")
def test_a_source_whose_terms_forbid_it_is_not_published(rams):
    games = pd.read_csv(io.BytesIO(cfbfastr_csv({"home_team": "Secret State"})))
    Path("saved.json").write_text(games.rename(columns={"game_id": "id"}).to_json(orient="records"))
    Path("open.csv").write_bytes(nfl_file(1))
    rams.configure(
        '[leagues.closed]\nurl = "saved.json"\n[leagues.open]\nurl = "open.csv"\n'
        '[leagues.both]\ncombine = ["closed", "open"]'
    )
    rams("run")
    said = rams("report", "--public").err
    assert "both is left out" in said and "closed is left out" in said
    files = [path for path in Path("public").rglob("*") if path.is_file()]
    assert {path.parts[1] for path in files if len(path.parts) > 2} == {"files", "lake", "open"}
    assert {path.parts[3] for path in files if len(path.parts) == 6} == {"league=open"}
    assert not any(b"Secret" in path.read_bytes() for path in files)
    assert "is not empty" in rams.error("report", "--public")

    rams.configure('[leagues.open]\nurl = "open.csv"')
    said = rams("report", "--public", "--out", "later").err
    assert "both is left out of the public site, since the settings no longer" in said
    assert not any(b"Secret" in path.read_bytes() for path in Path("later").rglob("*.*"))

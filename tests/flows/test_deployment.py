"""docs/pipeline.md, followed with a real worker, in a project that has our modules' names."""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import duckdb
import httpx
import psutil
import pytest

from rams_core import simulate_league
from tests.feed_server import answer
from tests.support import ROOT, free_port, wait_for
from tests.test_docs import blocks

PAGE = "docs/pipeline.md"
GAMES = simulate_league(teams=4, weeks=4, last_season=2024).games
NEWSLETTER = """from pathlib import Path

from prefect import flow

from config import NAME


@flow
def newsletter(as_of: str):
    Path("sent.txt").write_text(f"{NAME} {as_of}")
"""


@pytest.fixture
def project(rams):
    """Runs a command line in it. With `background`, until the test ends."""
    for name in ("flows/__init__.py", "tasks/__init__.py"):
        Path(name).parent.mkdir()
        Path(name).touch()
    Path("config.py").write_text("NAME = 'The Gazette'")
    Path("flows/newsletter.py").write_text(NEWSLETTER)
    port = free_port()
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
        "PREFECT_HOME": str(Path("home").absolute()),
        "PREFECT_WORKER_QUERY_SECONDS": "1",
    }

    def end(process):
        for one in [*psutil.Process(process.pid).children(recursive=True), process]:
            one.kill()

    with ExitStack() as stack, httpx.Client(base_url=environment["PREFECT_API_URL"]) as api:

        def run(line, background=False):
            command = {"args": shlex.split(line), "env": environment, "stdin": subprocess.DEVNULL}
            if background:
                return stack.callback(end, stack.enter_context(subprocess.Popen(**command)))
            done = subprocess.run(**command, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        run(f"prefect server start --host 127.0.0.1 --port {port}", background=True)
        wait_for(lambda: api.get("/health").is_success, ignoring=httpx.TransportError)
        run.api = api
        yield run


def test_from_nothing_to_a_deployed_flow_an_automation_and_a_lake(project, server, capsys):
    server.files["/games.csv"] = GAMES.to_csv(index=False).encode()
    server.script = [answer(503)]
    own = f'url = "{server.url}/games.csv?key=hunter2"\nfeed = "table"\nrules = ""\n'
    Path("rams.toml").write_text(blocks(PAGE, "toml")[0] + own)
    shutil.copy(ROOT / "prefect.yaml", ".")
    deploy, work = blocks(PAGE, "sh")
    for line in deploy.splitlines():
        project(line)
    Path("ours.yaml").write_text(blocks(PAGE, "yaml")[0])
    project("prefect deploy --all --prefect-file ours.yaml")
    project(work, background=True)

    caller, reader, _ = blocks(PAGE, "python")
    Path("flows/weekly.py").write_text(caller)
    assert "4 rankings were stored." in project("python -m flows.weekly")
    wait_for(lambda: Path("sent.txt").read_text(), ignoring=OSError)
    assert Path("sent.txt").read_text() == f"The Gazette {GAMES['date'].max():%Y-%m-%d}"

    assert len(duckdb.connect().execute(blocks(PAGE, "sql")[0]).fetchall()) >= 4
    exec(reader, {})
    assert f"{2 * len(GAMES)} rows replace" in capsys.readouterr().out

    def read(kind, **body):
        found = project.api.post(f"/{kind}/filter", json=body)
        assert "hunter2" not in found.text
        return found.json()

    (nightly,) = read("deployments", deployments={"name": {"any_": ["nightly"]}})
    assert nightly["schedules"][0]["schedule"]["cron"] == "0 11 * * *"
    names = [run["name"] for run in read("flow_runs")]
    assert "nfl" in names
    assert any(name.startswith("backfill nfl 20") for name in names)
    tasks = {run["name"]: run for run in read("task_runs")}
    steps = ["fetch nfl", "load nfl", "rate and fit CF nfl 2024", "store nfl", "tables nfl"]
    steps += ["forecast nfl", "odds nfl 2024", "publish", "export"]
    steps += ["audit ratings nfl", "audit tables nfl", "audit odds nfl 2024"]
    assert {tasks[name]["state_type"] for name in steps} == {"COMPLETED"}
    logged = {line["message"] for line in read("logs")}
    assert {"nfl: fetching", "nfl: rating 2024"} <= logged
    assert any(line.startswith(f"No answer yet from {server.url}/games.csv") for line in logged)
    (summary,) = read("artifacts", artifacts={"key": {"any_": ["rams-summary"]}})
    assert f"| nfl | {len(GAMES)} | 4 | 1 | 1 |" in summary["data"]

import os
import shlex
import subprocess
from pathlib import Path

from tests.support import RAMS


def test_the_demo_runs_with_nothing_configured_and_its_hints_work(rams, prefect):
    Path("flows").mkdir()
    for name in ("tasks.py", "config.py", "flows/__init__.py"):
        Path(name).write_text("raise SystemExit('the wrong module was imported')")
    Path("home").mkdir()
    environment = {name: value for name, value in os.environ.items() if "PREFECT" not in name}
    environment["HOME"] = str(Path("home").absolute())

    demo = subprocess.run([RAMS, "demo"], env=environment, capture_output=True, text=True)
    assert demo.returncode == 0, demo.stderr
    assert "simulated" in demo.stdout
    assert all(line.endswith("...") or "Read: " in line for line in demo.stderr.splitlines()), (
        demo.stderr
    )
    assert not list(Path("home").iterdir())

    newest = max(Path("rams-demo/report/demo").glob("20*"))
    for page in ("index", "odds", "bracket"):
        assert (newest / f"{page}.html").exists()
    assert "rams-demo/report/index.html" in demo.stdout
    hints = [shlex.split(line) for line in demo.stdout.splitlines() if "rams " in line]
    assert len(hints) >= 4
    for _, *arguments in hints:
        assert rams(*arguments).out


def test_the_demo_leaves_a_users_folder_alone(rams):
    Path("mine").mkdir()
    Path("mine/rams.toml").write_text("# mine")
    assert "holds other files" in rams.error("demo", "--dir", "mine")
    assert Path("mine/rams.toml").read_text() == "# mine"

"""The last release, installed beside this checkout so that both can be timed in one run."""

import subprocess
import sys
import venv
from pathlib import Path

from tests.support import ROOT

RELEASED = "b2fae31"


def released_rams(folder: Path) -> Path:
    """Returns its `rams` command, which runs on the same Python and the same libraries."""
    source, place = folder / "released-source", folder / "released"
    if not (command := place / "bin/rams").exists():
        subprocess.run(["git", "clone", "-q", ROOT, source], check=True)
        subprocess.run(["git", "-C", source, "checkout", "-q", RELEASED], check=True)
        venv.create(place, symlinks=True)
        pip = [sys.executable, "-m", "pip", "--python", place / "bin/python", "install", "-q"]
        subprocess.run([*pip, "-c", ROOT / ".ci/constraints.txt", source], check=True)
    return command

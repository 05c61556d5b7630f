import subprocess
import sys
from pathlib import Path

from tests.support import ROOT


def test_imports_point_one_way():
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    linter = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert linter.returncode == 0, linter.stdout

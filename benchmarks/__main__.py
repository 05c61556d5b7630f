"""Every figure in docs/speed.md: python -m benchmarks"""

import subprocess
import sys

for name in ("fits", "pipeline", "scale", "odds_speed"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)

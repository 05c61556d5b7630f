"""Every figure in docs/speed.md: python -m benchmarks"""

import subprocess
import sys
import tempfile

with tempfile.TemporaryDirectory() as archive:
    alone = [[name] for name in ("fits", "scale", "odds_speed", "long_history", "picks", "answers")]
    for name, *arguments in [
        *alone,
        ["commands"],
        ["editions"],
        ["picked_rounds"],
        ["cups", "speed"],
        ["college", "speed"],
        ["pipeline", archive],
        ["site", archive],
    ]:
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)

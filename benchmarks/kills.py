"""kill -9 a writing run 50 times: python -m benchmarks.kills"""

import tempfile
from pathlib import Path

from flows.launch import using_prefect
from tests.flows.kills import kill_runs

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, using_prefect(Path(folder, "prefect")):
        before, after, reads = kill_runs(Path(folder), 50)
    print(
        f"{before} kills left the old archive and {after} the new. Every next run ended the same."
    )
    print(f"A reader polled {reads:,} times with no error.")

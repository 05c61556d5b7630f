"""Picking NFL results on a slowed phone: python -m benchmarks.picks [PICTURE]

PICTURE is where to save the README's picture of that page.
"""

import gzip
import re
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import run
from flows.launch import using_prefect
from tests import real_data
from tests.support import RAMS, free_port

GAMES = real_data.DATA / "nflverse/2025-11-10/games.csv"
SLOWER = 4  # than this machine, as in the browser's own profile of a mid-range phone
# From the click to the frame after the one that shows its answer.
TIMED_CLICK = """(button) => new Promise((done) => {
  const start = performance.now();
  button.click();
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
})"""


def pick_evens(page: Page, count: int) -> list[float]:
    """Picks the less likely side of the most even games. Returns each pick's milliseconds."""
    page.get_by_text("Pick the results").click()
    page.locator(".pick").first.wait_for()
    buttons = page.locator(".pick button").all()
    shares = [int(re.sub(r"\D", "", one.locator("small").inner_text())) for one in buttons]
    underdogs = [min(at, at + 1, key=shares.__getitem__) for at in range(0, len(buttons), 2)]
    chosen = sorted(underdogs, key=lambda at: -shares[at])[:count]
    print("Picked at", ", ".join(f"{shares[at]}%" for at in chosen))
    return [buttons[at].evaluate(TIMED_CLICK) for at in chosen]


def main(folder: Path, picture: str | None) -> None:
    (folder / "rams.toml").write_text(f'report_dir = "site"\n[leagues.nfl]\nurl = "{GAMES}"\n')
    with using_prefect(folder / "server", free_port()):
        run([RAMS, "run", "--season", "2023", "--season", "2024", "--season", "2025"], folder)
    address = (folder / "site/nfl/2025/odds.html").as_uri()
    with (
        sync_playwright() as own,
        own.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.goto(address)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
        times = pick_evens(page, 5)
        data = (folder / "site" / page.get_attribute("#picks", "data-seasons")).read_bytes()
        print(f"{len(data) / 1e6:.2f} MB, or {len(gzip.compress(data)) / 1e6:.2f} gzipped")
        print(f"The slowest pick took {max(times):.0f} ms, and the quickest {min(times):.0f}")
        if picture:
            page = browser.new_page(viewport={"width": 1200, "height": 900})
            page.goto(address)
            pick_evens(page, 2)
            top = page.locator("h1").bounding_box()["y"] - 12
            page.screenshot(path=picture, clip={"x": 0, "y": top, "width": 1200, "height": 520})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), next(iter(sys.argv[1:]), None))

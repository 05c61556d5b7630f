"""The site's odds with a round picked, beside --what-if: python -m benchmarks.picked_rounds"""

import json
import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from flows.pipeline import run_steps
from rams_ratings import Archive
from tests.real_data import DATA

ROUNDS = 3  # of picks, drawn by the games' own chances
# By team id and outcome, the chances that the page shows as open.
CHANCES = """() => [...document.querySelectorAll("#view tbody tr")].flatMap((row) =>
  [...row.closest("table").tHead.rows[0].cells]
    .filter((head) => row.cells[head.cellIndex].textContent.endsWith("%"))
    .map((head) => [row.dataset.id, head.dataset.key, +row.cells[head.cellIndex].dataset.sort]))"""


def nfl_after(week: int, folder: Path) -> str:
    games = pd.read_csv(DATA / "nflverse/2026-02-08/games.csv", dtype=str)
    games = games[games["season"].between("2022", "2024")]
    is_later = (games["season"] == "2024") & (games["week"].astype(int) > week)
    games.loc[is_later, ["home_score", "away_score", "result", "total", "overtime"]] = ""
    games[~is_later | (games["game_type"] == "REG")].to_csv(folder / "games.csv", index=False)
    return '[leagues.nfl]\nurl = "games.csv"\n'


def epl_after(matchday: int, folder: Path) -> str:
    for season in ("2020-21", "2021-22", "2022-23"):
        listed = json.loads((DATA / f"openfootball/{season}/en.1.json").read_text())
        by_date = sorted(listed["matches"], key=lambda match: match["date"])
        for match in by_date[10 * matchday :] if season == "2022-23" else ():
            del match["score"]
        (folder / f"{season}.json").write_text(json.dumps(listed))
    return '[leagues.epl]\nurl = "{season}.json"\nseasons = [2020, 2021, 2022]\n'


def pick_a_round(page: Page, random: np.random.Generator) -> list[str]:
    """Returns the picks, as --what-if takes them."""
    page.get_by_text("Pick the results").click()
    page.locator(".pick").first.wait_for()
    changes = []
    for game in page.locator(".pick").all():
        texts = game.locator("small").all_text_contents()
        shares = np.array([float(re.sub(r"[^\d.]", "", text)) for text in texts])
        names = game.locator("span").all_text_contents()
        at = random.choice(len(shares), p=shares / shares.sum())
        game.locator("button").nth(at).click()
        is_draw = 0 < at < len(names) - 1
        drawn = f"{names[0]} draws {names[-1]}"
        changes.append(drawn if is_draw else f"{names[at]} beats {names[-1 - at]}")
    return changes


def errors(page: Page, folder: Path, league: str) -> pd.DataFrame:
    (address,) = sorted(folder.glob(f"site/{league}/*/odds.html"))[-1:]
    rounds = []
    for seed in range(ROUNDS):
        page.goto(address.as_uri())
        changes = pick_a_round(page, np.random.default_rng(seed))
        shown = pd.DataFrame(page.evaluate(CHANCES), columns=["team_id", "outcome", "shown"])
        rounds.append(shown.merge(Archive(folder / "rams-data").odds(league, what_if=changes)))
    both = pd.concat(rounds)
    return both.assign(error=100 * (both["shown"] - both["probability"]).abs())


def main(scratch: Path, page: Page) -> None:
    for league, write, played in [
        ("nfl", nfl_after, 9),
        ("nfl", nfl_after, 16),
        ("epl", epl_after, 19),
        ("epl", epl_after, 36),
    ]:
        (folder := scratch / f"{league}{played}").mkdir()
        (folder / "rams.toml").write_text('report_dir = "site"\n' + write(played, folder))
        run_steps(folder)
        both = errors(page, folder, league)
        in_doubt = both["error"][both["probability"].between(0.02, 0.98)]
        print(
            f"{league} after round {played}: {both['error'].mean():.1f} points off on average,",
            f"{in_doubt.mean():.1f} between 2% and 98%, and at most {both['error'].max():.1f}",
            flush=True,
        )


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        main(Path(scratch), browser.new_page())

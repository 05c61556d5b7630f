"""How good the odds were, and the plot of that in the docs: python -m benchmarks.odds [--earlier]

With --earlier it scores only the seasons that the model's form was chosen on.
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.odds_data import history
from benchmarks.plots import calibration_plot
from rams_core.competition.format import REGULAR
from rams_core.competition.season import SeasonState
from rams_core.competition.table.owed import as_fixtures
from rams_core.forecasts.scoring import calibration_slope
from rams_core.games import STARTERS, is_played_by
from tasks.analysis.competition.chances import simulated
from tasks.analysis.competition.timeline import Timeline
from tests.real_data import DATA

SIMULATIONS = 2000
OUTCOMES = {
    "nfl": ["playoffs", "group_winner", "champion"],
    "epl": ["champion", "champions_league", "relegation"],
    "laliga": ["champion", "champions_league", "relegation"],
}


def with_next_starters(now: SeasonState) -> SeasonState:
    """Returns a past day as if it were the newest, with the next week's real starters named.

    That is a leak, since a feed only expects them, so it gives the most that starters could gain.
    """
    games, is_played = now.listed, is_played_by(now.listed, now.day)
    fixtures = as_fixtures(games[~is_played & (games["stage"] == REGULAR)])
    is_later = fixtures["game_date"] > pd.Timestamp(now.day) + pd.Timedelta(weeks=1)
    fixtures.loc[is_later, list(STARTERS)] = None
    return replace(now, listed=pd.concat([games[is_played], fixtures]))


def odds_on(
    own: Timeline, days: Iterable[tuple[int, date]], knows_starters: bool = False
) -> pd.DataFrame:
    forecaster, found = own.forecaster(0), []
    for season, day in sorted(days):
        now, through = own.asked(season, day)
        now = with_next_starters(now) if knows_starters else now
        forecaster.through(through)
        made, _ = simulated(now, forecaster, SIMULATIONS)
        found.append(made.odds.assign(season=season, as_of=day))
    return pd.concat(found, ignore_index=True)


def weekly(name: str, seasons: Iterable[int]) -> pd.DataFrame:
    """Each week's odds, with what `happened` by the season's last."""
    own = history(name)
    rows = odds_on(own, ((season, day) for season in seasons for day in own.week_ends(season)))
    days = rows.groupby("season")["as_of"]
    is_last, key = rows["as_of"] == days.transform("max"), ["season", "team_id", "outcome"]
    ends = rows[is_last].set_index(key)["probability"].rename("happened")
    rows = rows.assign(is_preseason=rows["as_of"] == days.transform("min"))[~is_last].join(
        ends, key
    )
    settled = rows[rows["is_settled"]]
    wrong = (settled["probability"] != settled["happened"]).sum()
    print(f"{name}: {len(settled):,} marks of settled, of which {wrong} failed")
    return rows[rows["outcome"].isin(OUTCOMES[name]) & ~rows["is_settled"]]


def against_538(scores_only: bool = False, knows_starters: bool = False) -> None:
    theirs = pd.read_csv(DATA.parent / "reference/nfl_odds_538.csv", parse_dates=["as_of"])
    theirs["as_of"] = theirs["as_of"].dt.date
    days = set(zip(theirs["season"], theirs["as_of"], strict=True))
    ours = odds_on(history("nfl", scores_only), days, knows_starters)
    key = ["season", "as_of", "team_id"]
    both = theirs.join(ours.pivot(index=key, columns="outcome", values="probability"), key)
    for outcome, truth in zip(
        OUTCOMES["nfl"], ("made_playoffs", "won_group", "was_champion"), strict=True
    ):
        own, other = (((both[p] - both[truth]) ** 2).mean() for p in (outcome, f"p_{outcome}"))
        title = f"{outcome}, {scores_only=}, {knows_starters=}"
        print(f"{title}: Brier {own:.4f}, FiveThirtyEight {other:.4f}")


def describe(title: str, rows: pd.DataFrame) -> None:
    stated, happened = rows["probability"], rows["happened"]
    brier = np.mean((stated - happened) ** 2)
    slope = calibration_slope(stated, happened - 0.5)
    print(f"{title}: {len(rows):,} odds, Brier {brier:.4f}, slope {slope:.2f}")


if __name__ == "__main__":
    is_earlier = "--earlier" in sys.argv
    nfl = weekly("nfl", range(2002, 2010) if is_earlier else range(2010, 2026))
    soccer = weekly("epl", range(2001, 2012) if is_earlier else range(2012, 2025))
    if not is_earlier:
        soccer = pd.concat([soccer, weekly("laliga", range(2012, 2025))])
    panels = {}
    for sport, rows in (("NFL", nfl), ("Soccer", soccer)):
        panels[f"{sport}, before the season"] = rows[rows["is_preseason"]]
        panels[f"{sport}, in season"] = rows[~rows["is_preseason"]]
    for title, rows in panels.items():
        describe(title, rows)
    if not is_earlier:
        Path(__file__).parents[1].joinpath("docs/odds.svg").write_text(calibration_plot(panels))
        against_538()
        against_538(knows_starters=True)
        against_538(scores_only=True)

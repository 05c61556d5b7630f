"""Every rating of a snapshot, beside one probit fit by choix: python -m benchmarks.dolphin_speed"""

from typing import Any

import choix
import numpy as np
import pandas as pd

from benchmarks.timing import median_seconds
from rams_core import rate
from rams_core.season import prepare
from tests import real_data


def report(name: str, games: pd.DataFrame, **settings: Any) -> None:
    season = prepare(games, None)
    sides = season.unknowns[:, :2]
    wins = np.where(season.margin[:, None] > 0, sides, sides[:, ::-1]).tolist()
    ours, theirs = median_seconds(
        lambda: rate(games, **settings),
        lambda: choix.ep_pairwise(season.schedule.size, wins, 1.0, model="probit"),
    )
    print(
        f"{name}, {season.schedule.size} teams: all ratings {ours:.2f} s, "
        f"choix {theirs:.2f} s, ratio {ours / theirs:.2f}"
    )


if __name__ == "__main__":
    report("Basketball 2018", real_data.massey("mbb", 2018), sport="basketball")
    report("FBS v FBS 2015", real_data.massey("fbs", 2015), sport="football")
    report("College football 2015", real_data.cfb(2015), **real_data.preset("cfb").rating_settings)

"""Every rating, beside one fit of choix's: python -m benchmarks.fits"""

import choix
import numpy as np

from benchmarks.timing import median_seconds, report
from rams_core import rate
from rams_core.season import prepare
from tests import real_data


def compare(title: str, league: str, year: int, sport: str, rounds: int) -> None:
    games = real_data.massey(league, year)
    season = prepare(games, None)
    teams = np.column_stack([season.schedule.home, season.schedule.away])
    wins = np.where(season.outcome[:, None] > 0, teams, teams[:, ::-1])[
        season.outcome != 0
    ].tolist()
    ours, theirs = median_seconds(
        lambda: rate(games, sport=sport),
        lambda: choix.ep_pairwise(season.schedule.size, wins, 1.0, model="probit"),
        rounds=rounds,
    )
    report(title, ours, "choix.ep_pairwise", theirs)


if __name__ == "__main__":
    compare("College basketball 2018", "mbb", 2018, "basketball", 5)
    compare("FBS 2015", "fbs", 2015, "football", 25)

"""Our fits, beside choix's and evalica's: python -m benchmarks.fits"""

import choix
import evalica
import numpy as np
import pandas as pd

from benchmarks.timing import median_seconds, report
from rams_core import rate, simulate_league
from rams_core.season import prepare
from tests import real_data

ACCURACY = 1e-8  # of a rating's logarithm. Ours is finer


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


def rams_alone(title: str, games: pd.DataFrame, rounds: int) -> None:
    """Each team also draws once with one more, as in RAMS, or an unbeaten one has no rating."""
    names = sorted({*games["home_team"], *games["away_team"]})
    winners = {1: evalica.Winner.X, -1: evalica.Winner.Y, 0: evalica.Winner.Draw}
    outcomes = [*np.sign(games["home_score"] - games["away_score"]), *[0] * len(names)]
    sides = [*games["home_team"], *names], [*games["away_team"], *[""] * len(names)]
    results = [winners[outcome] for outcome in outcomes]

    def ln_ratings(tolerance: float) -> pd.Series:
        fit = evalica.bradley_terry(*sides, results, tolerance=tolerance, limit=20_000)
        return np.log(fit.scores).sort_index()

    exact = ln_ratings(1e-11)
    tolerances = (10.0**-digits for digits in range(6, 12))
    enough = next(bar for bar in tolerances if (ln_ratings(bar) - exact).abs().max() < ACCURACY)
    ours, theirs = median_seconds(
        lambda: rate(games, rams_only=True), lambda: ln_ratings(enough), rounds=rounds
    )
    report(f"RAMS alone, {title}", ours, "evalica.bradley_terry", theirs)


if __name__ == "__main__":
    compare("College basketball 2018", "mbb", 2018, "basketball", 5)
    compare("FBS 2015", "fbs", 2015, "football", 25)
    rams_alone("365 real teams", pd.read_csv(real_data.DATA / "ncaa/men_2026.csv.gz"), 25)
    rams_alone("365 simulated teams", simulate_league(teams=365, weeks=30).games, 25)
    rams_alone("5,000 simulated teams", simulate_league(teams=5000, weeks=10).games, 1)

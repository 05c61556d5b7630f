"""A simulated football league of any size, whose true strengths are known."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from rams_core.schedule import Ints

CONFERENCE_SIZE = 8
CONFERENCES = ("Coast", "Lakes", "Plains", "Summit")
TOWNS = ("Alder", "Birch", "Cedar", "Elm", "Hazel", "Maple", "Rowan", "Willow")
SUFFIXES = (" Bay", " Falls", " Prairie", " Ridge")

# Scores follow Andy Dolphin's model, so these are in units of one game's random variation.
TEAM_SD = 0.55
CONFERENCE_SD = 0.25
HOME_ADVANTAGE = 0.2
SCORE_VARIANCE = 3.81  # as for sport="football"
MEAN_TOTAL = 54
# The correlation of a team's strength with last season's.
CARRY_OVER = 0.7


@dataclass(frozen=True, eq=False)
class SimulatedLeague:
    games: pd.DataFrame  # the plain table, with season, week and conferences
    strengths: pd.DataFrame  # season, team, conference, true_strength (on the scale of `strength`)


def simulate_league(
    *,
    teams: int = 32,
    seasons: int = 1,
    weeks: int = 12,
    unplayed_weeks: int = 0,
    last_season: int = 2025,
    seed: int = 0,
) -> SimulatedLeague:
    """Returns a league that plays a round a week: each third across conferences, the rest within.

    The last season's last `unplayed_weeks` are scheduled and have no scores. The result's `games`
    is the frame to rate, and its `strengths` are the true ones.
    """
    if teams < 2 or seasons < 1 or not 0 <= unplayed_weeks <= weeks or weeks < 1:
        raise ValueError(
            "A league needs two teams, a season and no more unplayed weeks than weeks."
        )
    rng = np.random.default_rng(seed)
    conference = np.arange(teams) // CONFERENCE_SIZE
    names, conferences = _names(teams)

    def draw() -> np.ndarray:
        shared = rng.normal(0, CONFERENCE_SD, conference[-1] + 1)[conference]
        return np.asarray(shared + rng.normal(0, TEAM_SD, teams))

    rounds, truths = [], []
    strength = draw()
    for season in range(last_season - seasons + 1, last_season + 1):
        strength = CARRY_OVER * strength + np.sqrt(1 - CARRY_OVER**2) * draw()
        truth = {"season": season, "team": names, "conference": conferences}
        truths.append(pd.DataFrame({**truth, "true_strength": strength - strength.mean()}))
        first_saturday = pd.offsets.Week(weekday=5).rollforward(pd.Timestamp(season, 9, 1))
        for week in range(1, weeks + 1):
            home, away = _pairs(rng, conference if week % 3 != 1 else np.zeros_like(conference))
            edge = strength[home] - strength[away] + HOME_ADVANTAGE
            total = rng.poisson(MEAN_TOTAL, len(home))
            margin = rng.normal(edge) * np.sqrt(SCORE_VARIANCE * total)
            home_score = np.rint((total + margin) / 2).clip(0, total)
            is_played = season < last_season or week <= weeks - unplayed_weeks
            blank = 0 if is_played else np.nan  # which, added to a score, hides it
            games = {
                "season": season,
                "week": week,
                "date": first_saturday + pd.Timedelta(weeks=week - 1),
                "home_team": names[home],
                "away_team": names[away],
                "home_score": home_score + blank,
                "away_score": total - home_score + blank,
                "home_conference": conferences[home],
                "away_conference": conferences[away],
            }
            rounds.append(pd.DataFrame(games))
    return SimulatedLeague(
        pd.concat(rounds, ignore_index=True).astype({"home_score": "Int64", "away_score": "Int64"}),
        pd.concat(truths, ignore_index=True),
    )


def _pairs(rng: np.random.Generator, pool: Ints) -> tuple[Ints, Ints]:
    """Returns home and away teams, paired at random in order of pool.

    The odd team of a pool meets one of the next, and the odd team of all has a bye.
    """
    order = np.lexsort((rng.random(len(pool)), pool))[: len(pool) // 2 * 2]
    return order[0::2], order[1::2]


def _names(teams: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns each team's name and conference. Past the first 32, names repeat with a number."""
    base = list(product(zip(SUFFIXES, CONFERENCES, strict=True), TOWNS))
    names, conferences = [], []
    for team in range(teams):
        lap, place = divmod(team, len(base))
        (suffix, conference), town = base[place]
        number = f" {lap + 1}" if lap else ""
        names.append(town + suffix + number)
        conferences.append(conference + number)
    return np.array(names), np.array(conferences)

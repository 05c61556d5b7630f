"""Audits of a ranking: its records, and the equations of RAMS (ramsrating.com)."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from rams_core.games import SIDES, is_scored
from rams_core.methods.rams.ratings import LN_10, fictitious_weight
from rams_core.schedule import Bools, Floats, Ints
from tasks.analysis.audits.findings import Findings, first_faults

TOLERANCE = 1e-5  # of a win, and of a point for each point of the largest margin


class Sides(NamedTuple):
    """Each game twice, once as each of its teams had it. Teams are numbered as their rows are."""

    team: Ints
    opponent: Ints
    margin: Floats
    is_scored: Bools

    def total(self, values: Floats | Bools, teams: pd.DataFrame) -> Floats:
        return np.bincount(self.team, values, len(teams)).astype(float)


class RankingAudit:
    """Audits the rankings of any days of some results, which are read just once."""

    def __init__(self, results: pd.DataFrame, settings: Mapping[str, Any]) -> None:
        self._settings, self._days = settings, results["game_date"].to_numpy("datetime64[D]")
        numbers, self._ids = pd.factorize(pd.concat([results[f"{s}_team_id"] for s in SIDES]))
        self._home, self._away = numbers.reshape(2, -1)
        self._margin = (results["home_score"] - results["away_score"]).to_numpy(float)
        self._is_scored = is_scored(results).to_numpy(bool)

    def of(self, teams: pd.DataFrame, snapshot: Mapping[str, Any]) -> Findings:
        """Returns the findings on a snapshot's rows. RAMS is audited only if they have it."""
        last_day = np.datetime64(snapshot["as_of"] or "NaT", "D")
        is_in = ~(self._days > last_day)
        if window := self._settings.get("window_days"):
            is_in &= self._days > last_day - np.timedelta64(window, "D")
        rows = np.full(len(self._ids) + 1, -1)  # the last is for any team that has no game
        rows[self._ids.get_indexer(teams["team_id"])] = np.arange(len(teams))
        home, away, margin = rows[self._home[is_in]], rows[self._away[is_in]], self._margin[is_in]
        sides = Sides(
            np.append(home, away),
            np.append(away, home),
            np.append(margin, -margin),
            np.tile(self._is_scored[is_in], 2),
        )
        if (sides.team < 0).any():
            return {"ranking_records": "a team that has played has no row"}
        findings = first_faults(ranking_records=_wrong_records(sides, teams))
        if "point_rating" in teams and teams["point_rating"].notna().any():
            findings |= first_faults(point_ratings=_unsolved_point_ratings(sides, teams))
            if (log10_cf := snapshot["log10_correlation_factor"]) is not None:
                weight = fictitious_weight(self._settings.get("fictitious_game_weight"), margin)
                faults = _unsolved_propensities(sides, teams, LN_10 * log10_cf, weight)
                findings |= first_faults(winning_propensities=faults)
        return findings


def _wrong_records(sides: Sides, teams: pd.DataFrame) -> Iterator[str]:
    for column, sign in (("wins", 1), ("losses", -1), ("ties", 0)):
        counted, given = sides.total(np.sign(sides.margin) == sign, teams), teams[column].to_numpy()
        for row in np.flatnonzero(counted != given):
            name = teams["team"].iloc[row]
            yield f"{name} has {given[row]} {column}, and its games give {counted[row]:.0f}"


def _unsolved_point_ratings(sides: Sides, teams: pd.DataFrame) -> Iterator[str]:
    """A team's rating is its average margin, plus its opponents' average rating."""
    rating = teams["point_rating"].to_numpy(float)
    gap = sides.margin + rating[sides.opponent] - rating[sides.team]
    games = sides.total(sides.is_scored, teams).clip(1)
    error = np.abs(sides.total(np.where(sides.is_scored, gap, 0), teams)) / games
    if not error.max() <= TOLERANCE * max(1, np.abs(sides.margin).max()):
        name = teams["team"].iloc[int(error.argmax())]
        yield f"the Point Rating of {name} is {error.max():.3g} from what its games give"


def _unsolved_propensities(
    sides: Sides, teams: pd.DataFrame, ln_cf: float, weight: float
) -> Iterator[str]:
    """A team's wins are those that its propensity expects, with its fictitious drawn game."""
    ln_propensity = LN_10 * teams["log10_winning_propensity"].to_numpy(float)
    expected = expit(ln_propensity[sides.team] - ln_propensity[sides.opponent])
    surplus = sides.total((np.sign(sides.margin) + 1) / 2 - expected, teams)
    lead = ln_propensity - max(ln_cf, 0) * np.nan_to_num(teams["point_rating"].to_numpy(float))
    # The propensities have been rescaled. The team with the least surplus tells best by how much.
    steadiest = np.abs(surplus).argmin()
    lead += logit(0.5 + surplus[steadiest] / weight) - lead[steadiest]
    error = np.abs(surplus + weight * (0.5 - expit(lead)))
    if not error.max() <= TOLERANCE:
        name = teams["team"].iloc[int(error.argmax())]
        yield f"the Winning Propensity of {name} is {error.max():.3g} wins from its record"
    shown = np.log(teams["winning_propensity"].to_numpy(float).clip(1e-200, 1e200))
    is_unlike = ~np.isclose(shown, ln_propensity.clip(-200 * LN_10, 200 * LN_10))
    for row in np.flatnonzero(is_unlike):
        yield f"the Winning Propensity of {teams['team'].iloc[row]} is not that of its logarithm"

"""From a frame of games with team names to the numbered arrays that the fits use."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rams_core.errors import GamesError
from rams_core.games import PLAYED, fewest_results
from rams_core.links import Links
from rams_core.ranks import rank_the_rated
from rams_core.schedule import Bools, Floats, Ints, Schedule

REQUIRED = ("home_team", "away_team", "home_score", "away_score")

# What a method returns: each column with a value per team, and any facts of the whole season.
Found = dict[str, Any]


@dataclass(frozen=True)
class Season:
    """Every team with a result, and every result. A forfeit is a result with no score."""

    teams: dict[str, np.ndarray]  # team_id, team, division, conference, wins, losses, ties
    labels: pd.Index  # the caller's, for each game
    schedule: Schedule
    outcome: Floats  # for the home team: 1, -1, or 0 for a tie
    is_scored: Bools
    keeps_no_scores: bool
    margin: Floats  # home score less away score; 0 in a forfeit
    total: Floats  # the two scores together
    site: Floats  # 1, or 0 at a neutral site
    dates: np.ndarray  # NaT where the games have none
    is_ranked: Bools  # per team: whether it is eligible and of the ranked division
    division: Ints  # per team, its place in `divisions`
    divisions: list[str | None]
    wants_ranks: bool = True  # some take far longer than their ratings

    @cached_property
    def days_ago(self) -> Floats:
        """Returns, per game, the days before the last one with a score."""
        days = np.where(np.isnat(self.dates), 0, self.dates.astype(float))
        return np.asarray(np.maximum(days[self.is_scored].max(initial=-np.inf) - days, 0))

    @property
    def lists(self) -> list[Ints]:
        """Returns the teams of each list that is to be ranked."""
        return self.links.lists if self.wants_ranks else []

    @cached_property
    def has_scores(self) -> Bools:
        weight = self.is_scored.astype(float)
        return self.schedule.total(weight, weight) > 0

    @cached_property
    def links(self) -> Links:
        return Links(self.schedule, self.is_ranked)

    @property
    def sets_zero(self) -> Bools:
        """Returns the teams whose average anchors a scale: the ranked ones, or all if none is."""
        return self.is_ranked | ~self.is_ranked.any()

    @property
    def sets_zero_by_scores(self) -> Bools:
        """Returns the teams that anchor a rating of scores, which no forfeit may move."""
        teams = self.is_ranked & self.has_scores
        return teams if teams.any() else self.has_scores | ~self.has_scores.any()

    def by_scores(self, rating: Floats) -> Floats:
        """Returns a rating of scores, with NaN for each team that has no game with a score."""
        return np.where(self.has_scores, rating, np.nan)

    @cached_property
    def unknowns(self) -> Ints:
        """Returns, per game, the numbers of its two teams and then that of home advantage."""
        home, away = self.schedule.home, self.schedule.away
        return np.column_stack([home, away, np.full_like(home, self.schedule.size)])

    @cached_property
    def signs(self) -> Floats:
        """Returns, per game, what each of `unknowns` is multiplied by in the home team's edge."""
        return np.column_stack([np.ones_like(self.site), -np.ones_like(self.site), self.site])

    def edges(self, rating: Floats) -> Floats:
        """Returns, per game, a - b + h, from a value for each unknown."""
        return np.asarray(np.vecdot(rating[self.unknowns], self.signs))

    def per_unknown(self, values: Floats) -> Floats:
        """Returns each game's value, added to its unknowns with their signs.

        It is the transpose of `edges`.
        """
        sums = np.bincount(self.unknowns.ravel(), (values[:, None] * self.signs).ravel())
        return sums.astype(float, copy=False)

    def by_list(self, values_of: Callable[[Ints], Floats | Ints]) -> Floats:
        """Returns, per team, what `values_of` gives it among those of its list, or else NaN."""
        values = np.full(self.schedule.size, np.nan)
        for teams in self.lists:
            values[teams] = values_of(teams)
        return values

    def ranks(self, *keys: Floats) -> Floats:
        """Returns the ranks within each list. A team that lacks the first key has no rank."""
        return self.by_list(lambda teams: rank_the_rated(*(key[teams] for key in keys)))

    @property
    def home_share(self) -> Floats:
        """Returns, per game, the home team's share of the win: 1, 0, or a half for a tie."""
        return (self.outcome + 1) / 2


def prepare(
    games: pd.DataFrame, ranked_division: str | None, min_games: int | None = None
) -> Season:
    """Returns the played games, checked, as a season whose teams are numbered in order of id."""
    games, margin, total = _results(games)
    key = "team_id" if {"home_team_id", "away_team_id"} <= set(games.columns) else "team"
    number, ids = pd.factorize(_both_sides(games, key), sort=True)
    home, away = number[0::2], number[1::2]
    _refuse(games, (home < 0) | (away < 0), "a team is missing")
    _refuse(games, home == away, "a team plays itself")

    teams: dict[str, Any] = {"team_id": ids}
    for column in ("team", "division", "conference", "is_eligible"):
        teams[column] = ids if column == key else _last_given(games, column, number)
    side_margin = np.column_stack([margin, -margin]).ravel()
    for column, sign in (("wins", 1), ("losses", -1), ("ties", 0)):
        teams[column] = np.bincount(number[np.sign(side_margin) == sign], minlength=len(ids))

    is_barred = pd.Series(teams.pop("is_eligible")).isin([False]).to_numpy()
    may_be_ranked = ~is_barred & is_of_division(teams["division"], ranked_division)
    results = np.bincount(number)
    least = fewest_results(results[may_be_ranked].tolist()) if min_games is None else min_games

    is_final = games["status"].isin(["final"]).to_numpy() if "status" in games else True
    is_unscored = games.get("is_unscored", pd.Series(False, games.index)).isin([True]).to_numpy()
    is_scored = is_final & ~is_unscored
    division, _ = pd.factorize(_lower_case(teams["division"]), sort=True, use_na_sentinel=False)
    dates = dates_of(games)
    return Season(
        teams=teams,
        labels=games.index,
        schedule=Schedule(len(ids), home, away),
        outcome=np.sign(margin),
        is_scored=is_scored,
        keeps_no_scores=bool(is_unscored.any() and not is_scored.any()),
        margin=margin * is_scored,
        total=total * is_scored,
        site=sites_of(games),
        dates=np.full(len(games), "NaT", "datetime64[D]") if dates is None else dates,
        is_ranked=may_be_ranked & (results >= least),
        division=division,
        divisions=teams["division"][np.unique(division, return_index=True)[1]].tolist(),
    )


def last_days(games: pd.DataFrame, days: int) -> pd.DataFrame:
    """Returns the games of so many days, up to the last result."""
    games, *_ = _results(games)
    if (dates := dates_of(games)) is None:
        raise GamesError("window_days needs each game's date.")
    is_in: Bools = dates > dates.max() - np.timedelta64(days, "D")
    return games[is_in]


def is_of_division(divisions: Iterable[Any], wanted: str | None) -> Bools:
    """Returns which teams are of a division, in any letter case. With none wanted, all are."""
    names = _lower_case(divisions)
    return np.asarray((names == _lower_case([wanted])[0]) | (wanted is None), dtype=bool)


def check_division(games: pd.DataFrame, wanted: str | None) -> None:
    if wanted is None:
        return
    divisions = sorted(str(name) for name in set(_both_sides(games, "division")) if pd.notna(name))
    if not is_of_division(divisions, wanted).any():
        raise GamesError(
            f"No team is in the ranked_division '{wanted}'. "
            f"The divisions are: {', '.join(divisions) or 'none'}."
        )


def check_columns(games: pd.DataFrame) -> None:
    if missing := [column for column in REQUIRED if column not in games]:
        raise GamesError(f"The games have no column {', '.join(missing)}.")


def _lower_case(names: Iterable[Any]) -> np.ndarray:
    return np.array([None if pd.isna(name) else str(name).lower() for name in names], object)


def _results(games: pd.DataFrame) -> tuple[pd.DataFrame, Floats, Floats]:
    """Returns the rows that have a result, and their margins and totals."""
    check_columns(games)
    has_result = games["home_score"].notna().to_numpy() | games["away_score"].notna().to_numpy()
    if "status" in games:
        has_result &= games["status"].isin(PLAYED).to_numpy()
    if not has_result.any():
        raise GamesError("No game has a final score, so there is nothing to rate.")
    games = games if has_result.all() else games[has_result]
    home, away = (
        pd.to_numeric(games[column], errors="coerce").to_numpy(dtype=float, na_value=np.nan)
        for column in ("home_score", "away_score")
    )
    _refuse(games, ~np.isfinite(home) | ~np.isfinite(away), "a score is missing or not a number")
    _refuse(games, (home < 0) | (away < 0), "a score is negative")
    return games, home - away, home + away


def sites_of(games: pd.DataFrame) -> Floats:
    """Returns, per game, 1 if the home team is at home, and 0 at a neutral site."""
    flags = games.get("is_neutral", games.get("neutral"))
    if flags is None:
        return np.ones(len(games))
    is_neutral = flags.isin([True]).to_numpy()
    is_home = (flags.isin([False]) | flags.isna()).to_numpy()
    _refuse(games, ~is_neutral & ~is_home, "neutral is neither True nor False")
    return is_home.astype(float)


def dates_of(games: pd.DataFrame) -> np.ndarray | None:
    dates = games.get("game_date", games.get("date"))
    if dates is None or dates.isna().all():
        return None
    # Any other text could be day first or month first, which is for the caller to know.
    if not pd.api.types.is_datetime64_dtype(dates):
        dates = pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True)
    days = dates.to_numpy("datetime64[D]")
    _refuse(games, np.isnat(days), "its date is missing, or not like 2024-11-30")
    return days


def _both_sides(games: pd.DataFrame, name: str) -> np.ndarray:
    """Returns the first game's home and away values, then the second's, and so on."""
    values = np.full(2 * len(games), None, dtype=object)
    for offset, column in enumerate((f"home_{name}", f"away_{name}")):
        if column in games:
            values[offset::2] = np.asarray(games[column].array, dtype=object)
    return values


def _last_given(games: pd.DataFrame, name: str, number: Ints) -> np.ndarray:
    """Returns each team's last value of a fact. `number` has the team of each of `_both_sides`."""
    last = np.full(number.max() + 1, None)
    if f"home_{name}" in games or f"away_{name}" in games:
        is_known = pd.notna(values := _both_sides(games, name))
        last[number[is_known]] = values[is_known]  # of a repeated index, the last value stays
    return last


def _refuse(games: pd.DataFrame, is_bad: Bools, reason: str) -> None:
    if is_bad.any():
        row = games.iloc[int(is_bad.argmax())]
        raise GamesError(f"Row {row.name} ({row['home_team']} v {row['away_team']}): {reason}.")

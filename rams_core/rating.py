"""The calls that rate a season and compare its teams."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rams_core.dolphin.ratings import COLUMNS, DivisionPrior, dolphin_ratings, is_within_limits
from rams_core.dolphin.routes import ROUTES, superiorities
from rams_core.dolphin.worth import worth_of_results
from rams_core.rams import rams_ratings
from rams_core.schedule import Floats, Ints
from rams_core.season import GamesError, Season, prepare
from rams_core.settings import Settings

# Raise this whenever a change moves the numbers: stored days then get a new version.
METHODS_VERSION = 1


@dataclass(frozen=True, eq=False)
class Fit:
    """What a rating found about the season as a whole. Before an upset there is no CF."""

    settings: Settings
    games: int  # those that entered the fit
    correlation_factor: float | None
    log10_correlation_factor: float | None
    log10_lar: float | None
    lor: pd.Series  # per fitted game, under the labels of the games frame
    score_variance: float | None
    home_advantage: float | None
    division_priors: tuple[DivisionPrior, ...]
    # By ranking, such as "rams": the share of wins between ranked teams that went to the lower.
    backwards_shares: Mapping[str, float | None]


class Result(NamedTuple):
    ratings: pd.DataFrame
    fit: Fit


def rate(games: pd.DataFrame, **settings: Any) -> Result:
    """Rate one season by RAMS (ramsrating.com) and by Andy Dolphin's methods (dolphinsim.com).

    `games` has `home_team`, `away_team`, `home_score` and `away_score`; a row with neither score
    is unplayed. It may also have `date` (or `game_date`), `neutral` (or `is_neutral`), `home_` and
    `away_` columns for `team_id`, `division` and `conference`, and a `status`. Then only `final`
    games are fitted, and a `forfeit` counts in the record alone. A team takes the last name,
    division and conference given for it. The teams come back in order of `rams_rank`.

    The keywords, all optional:

    - `rams_only`: leave Dolphin's columns null, which is about a hundred times faster.
    - `sport`: football, basketball, soccer, hockey or baseball. It sets the next four.
    - `score_variance`: K. With neither this nor a sport, K is estimated and the blind columns
      are null.
    - `prior_width`, `home_advantage`: what is expected of those before any game.
    - `form_days`: how fast old games fade from the predictive rating.
    - `ranked_division`: only that division's teams get ranks and set the scales.
    - `reference_teams`: expected losses are for the average of so many best teams, not of all.
    - `fictitious_game_weight`: up to 0.5, how hard Point Rating pulls on Winning Propensity.

    Raises `GamesError` for a missing column, a bad score or a team that plays itself.
    """
    chosen = Settings(**settings)
    season = prepare(games, chosen.ranked_division)
    rams = rams_ratings(season, chosen.fictitious_game_weight)
    dolphin = dolphin_ratings(season, chosen)
    unrated = np.full(season.schedule.size, np.nan)
    columns = rams.columns | dict.fromkeys(COLUMNS, unrated) | dolphin.columns
    backwards = {
        name.removesuffix("_rank"): _backwards_share(season, rank)
        for name, rank in columns.items()
        if name.endswith("_rank")
    }
    fit = Fit(
        settings=chosen,
        games=len(season.margin),
        correlation_factor=rams.correlation_factor,
        log10_correlation_factor=rams.log10_correlation_factor,
        log10_lar=rams.log10_lar,
        lor=pd.Series(rams.lor, index=season.fitted_games, name="lor"),
        score_variance=dolphin.score_variance,
        home_advantage=dolphin.home_advantage,
        division_priors=dolphin.division_priors,
        backwards_shares=MappingProxyType(backwards),
    )
    return Result(_table(season, rams.overall_rank, columns), fit)


def compare(
    games: pd.DataFrame, pairs: Iterable[tuple[Hashable, Hashable]], **settings: Any
) -> pd.DataFrame:
    """For each pair of team ids (or names), the chance that the first is the better team.

    `games` and the keywords are as for `rate`. The columns `p_fixed_opponents`, `p_gaussian` and
    `p_maximum_likelihood` are Andy Dolphin's three routes, and `p_score_blind` is ours.
    """
    chosen = Settings(**settings)
    season = prepare(games, chosen.ranked_division)
    table = pd.DataFrame(list(pairs), columns=["team_id", "other_team_id"])
    numbers = _numbers(season, table.to_numpy().ravel().tolist())
    if (numbers[0::2] == numbers[1::2]).any():
        raise GamesError("A team cannot be compared with itself.")
    if table.empty or not is_within_limits(season):
        return table.assign(**dict.fromkeys(ROUTES, np.nan))
    return table.assign(**superiorities(season, chosen.constants, numbers.reshape(-1, 2)))


def results_worth(games: pd.DataFrame, team: Hashable, **settings: Any) -> pd.Series:
    """For each of a team's games, how much lower its `median_likelihood` would be without it.

    Its opponents keep their strengths. `games` and the keywords are as for `rate`.
    """
    chosen = Settings(**settings)
    season = prepare(games, chosen.ranked_division)
    (number,) = _numbers(season, [team])
    if not is_within_limits(season):
        return pd.Series(dtype=float)
    own, worth = worth_of_results(season, chosen.constants, number)
    return pd.Series(worth, season.fitted_games[own])


def _numbers(season: Season, ids: list[Hashable]) -> Ints:
    numbers = pd.Index(season.teams["team_id"][season.fitted_teams]).get_indexer(pd.Index(ids))
    if (numbers < 0).any():
        raise GamesError(f"{ids[numbers.argmin()]} has played no game that counts.")
    return np.asarray(numbers)


def _backwards_share(season: Season, rank: Floats) -> float | None:
    below = (season.schedule.gap(rank) * season.margin)[season.margin != 0]
    below = below[~np.isnan(below)]
    return float((below > 0).mean()) if len(below) else None


def _table(season: Season, overall_rank: Ints, columns: dict[str, Floats]) -> pd.DataFrame:
    """The teams with their ratings: ranked teams in order, then the rest in order."""
    values = np.full((len(columns) + 1, len(season.teams["team_id"])), np.nan)
    values[:, season.fitted_teams] = [overall_rank, *columns.values()]
    order = np.lexsort((values[0], values[1 + list(columns).index("rams_rank")]))
    table: dict[str, Any] = {name: column[order] for name, column in season.teams.items()}
    for name, column in zip(columns, values[1:, order], strict=True):
        table[name] = column
        if name == "component" or name.endswith("_rank"):
            is_null = np.isnan(column)
            table[name] = pd.arrays.IntegerArray(np.where(is_null, 0, column).astype(int), is_null)
    return pd.DataFrame(table)

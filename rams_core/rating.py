"""The calls that rate a season and compare its teams."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rams_core.errors import GamesError
from rams_core.methods.catalogue import ALWAYS_RATED, COLUMNS, METHODS, PLUGINS, RANKS, with_needs
from rams_core.methods.dolphin.likelihood import worth_of_results
from rams_core.methods.dolphin.ratings import DivisionPrior, is_within_limits
from rams_core.methods.dolphin.routes import ROUTES, superiorities
from rams_core.methods.plugin_fit import PluginError, plugin_rating
from rams_core.ranks import rank_by
from rams_core.schedule import Floats, Ints
from rams_core.season import Found, Season, check_division, last_days, prepare
from rams_core.season_split import check_one_season
from rams_core.settings import RatingSettings


@dataclass(frozen=True, eq=False)
class Fit:
    """What a rating found about the season as a whole. Before an upset there is no CF."""

    settings: RatingSettings = field(repr=False)
    games: int  # those with a score
    lor: pd.Series = field(repr=False)  # per result, under the labels of the games frame
    # By ranking, such as "rams": the share of wins between ranked teams that went to the lower.
    backwards_shares: Mapping[str, float | None] = field(repr=False)
    failures: Mapping[str, str] = field(repr=False)  # by plug-in, why its columns are null
    correlation_factor: float | None = None
    log10_correlation_factor: float | None = field(default=None, repr=False)
    log10_lar: float | None = None
    score_variance: float | None = None
    home_advantage: float | None = None
    division_priors: tuple[DivisionPrior, ...] = field(default=(), repr=False)


class Result(NamedTuple):
    ratings: pd.DataFrame
    fit: Fit

    def __repr__(self) -> str:
        columns = ["rams_rank", "team", "wins", "losses", "ties", "point_rating", "strength"]
        rest = f"`ratings` has all {self.ratings.shape[1]} columns."
        return f"{self.fit}\n{self.ratings[columns]}\n{rest}"


def rate(games: pd.DataFrame, **settings: Any) -> Result:
    """Returns a season's ratings by RAMS (ramsrating.com), Andy Dolphin (dolphinsim.com) and more.

    `games` has `home_team`, `away_team`, `home_score` and `away_score`; a row with neither score
    is unplayed. It may also have `date` (or `game_date`), `neutral` (or `is_neutral`), `home_` and
    `away_` columns for `team_id`, `division` and `conference`, and a `status`. Then only `final`
    games have scores, and a `forfeit` is a win for the higher one, as is a game that
    `is_unscored`, which may also be level. A team takes the last name,
    division and conference given for it. The teams come back in order of `rams_rank`, which
    starts again in each `component` once the season is under way.

    The keywords, all optional:

    - `rams_only`: leave the other methods' columns null, which is about a hundred times faster.
    - `sport`: football, basketball, soccer, hockey, baseball or volleyball. It sets the next four.
    - `score_variance`: K. With neither this nor a sport, K is estimated and the blind columns
      are null.
    - `prior_width`, `home_advantage`: what is expected of those before any game.
    - `form_days`: how fast old games fade from the predictive rating.
    - `ranked_division`: only its teams get ranks and set the scales. Letter case is ignored.
    - `min_games`: the results that a team needs for a rank, by default a quarter of the typical
      team's. A false `home_is_eligible` or `away_is_eligible` also leaves a team with no rank.
    - `reference_teams`: expected losses are for the average of so many best teams, not of all.
    - `fictitious_game_weight`: up to 1, how hard Point Rating pulls on Winning Propensity. By
      default it is 1, or 0.5 where the games include a tie.
    - `window_days`: rate only so many days, up to the last result, whatever their seasons.
    - `rpi_weights`: of the team's winning percentage, its opponents' and theirs.

    Raises `GamesError` for a missing column, a bad score, a team that plays itself, an unknown
    division, or games of several seasons. To pool those, give them one value in a `season` column.
    """
    check_division(games, settings.get("ranked_division"))
    return rate_so_far(games, settings, ALWAYS_RATED if settings.get("rams_only") else METHODS)


def methods_for(games: pd.DataFrame, chosen: Iterable[str]) -> list[str]:
    """Returns the chosen methods, and all that they and a list of these games' teams need."""
    in_place_of_rams = ["no_score"] if games["is_unscored"].any() else []
    return with_needs([*ALWAYS_RATED, *in_place_of_rams, *chosen])


def rate_so_far(
    games: pd.DataFrame, settings: Mapping[str, Any], methods: Iterable[str] = METHODS
) -> Result:
    """Returns what `rate` does, even for a season's first games, which may have no ranked team."""
    chosen, season = _prepared(games, settings)
    outputs, failures = findings(season, chosen, methods)
    unrated = np.full(season.schedule.size, np.nan)
    columns = {name: np.asarray(outputs.get(name, unrated), float) for name in COLUMNS}
    facts = [fact for method in METHODS.values() for fact in method.facts]
    fit = Fit(
        chosen,
        int(season.is_scored.sum()),
        pd.Series(outputs.get("lor"), season.labels, float, "lor"),
        {name.removesuffix("_rank"): _backwards_share(season, columns[name]) for name in RANKS},
        failures,
        **{fact: outputs[fact] for fact in facts if fact in outputs},
    )
    return Result(_table(season, columns), fit)


def findings(
    season: Season, settings: RatingSettings, methods: Iterable[str]
) -> tuple[Found, dict[str, str]]:
    """Returns the methods' columns and facts, and why each plug-in that failed did so."""
    outputs: Found = {"component": season.links.component + 1}
    failures = {}
    for method in (METHODS[name] for name in with_needs(methods)):
        if method.name in PLUGINS:
            try:
                outputs[method.name] = plugin_rating(method, season)
            except PluginError as error:
                failures[method.name] = (
                    f"the rating '{method.name}' failed. {str(error).rstrip('.')}."
                )
        elif not (method.needs_scores and season.keeps_no_scores):
            earlier = [outputs] if method.needs else []
            outputs |= resolve_name(method.function)(season, settings, *earlier)
    for name, rank in RANKS.items():
        if name not in outputs and rank.of in outputs:
            outputs[name] = season.ranks(np.asarray(outputs[rank.of], float))
    return outputs, failures


def compare(
    games: pd.DataFrame, pairs: Iterable[tuple[Hashable, Hashable]], **settings: Any
) -> pd.DataFrame:
    """Returns, for each pair of team ids (or names), the chance that the first is the better team.

    `games` and the keywords are as for `rate`. The columns `p_fixed_opponents`, `p_gaussian` and
    `p_maximum_likelihood` are Andy Dolphin's three routes, and `p_score_blind` is ours. All are
    null for two teams that are listed apart because no games link them.
    """
    chosen, season = _prepared(games, settings)
    table = pd.DataFrame(list(pairs), columns=["team_id", "other_team_id"])
    numbers = _numbers(season, table.to_numpy().ravel().tolist())
    if (numbers[0::2] == numbers[1::2]).any():
        raise GamesError("A team cannot be compared with itself.")
    if table.empty or season.keeps_no_scores or not is_within_limits(season):
        return table.assign(**dict.fromkeys(ROUTES, np.nan))
    chances = pd.DataFrame(superiorities(season, chosen.constants, numbers.reshape(-1, 2)))
    return table.join(chances[~season.links.are_apart(numbers.reshape(-1, 2))])


def results_worth(games: pd.DataFrame, team: Hashable, **settings: Any) -> pd.Series:
    """Returns how much lower a team's `median_likelihood` would be without each of its games.

    Its opponents keep their strengths. `games` and the keywords are as for `rate`.
    """
    chosen, season = _prepared(games, settings)
    (number,) = _numbers(season, [team])
    if season.keeps_no_scores or not is_within_limits(season):
        return pd.Series(dtype=float)
    its_games, worth = worth_of_results(season, chosen.constants, number)
    return pd.Series(worth, season.labels[its_games])


def _prepared(games: pd.DataFrame, settings: Mapping[str, Any]) -> tuple[RatingSettings, Season]:
    chosen = RatingSettings(**settings)
    if chosen.window_days:
        games = last_days(games, chosen.window_days)
    season = prepare(games, chosen.ranked_division, chosen.min_games)
    if not chosen.window_days:
        check_one_season(games, season.dates)
    return chosen, season


def _numbers(season: Season, ids: list[Hashable]) -> Ints:
    numbers = pd.Index(season.teams["team_id"]).get_indexer(pd.Index(ids))
    if (numbers < 0).any():
        raise GamesError(f"{ids[numbers.argmin()]} has played no game that counts.")
    return np.asarray(numbers)


def _backwards_share(season: Season, rank: Floats) -> float | None:
    """Returns the share of wins between ranked teams that went to the one ranked lower."""
    if np.isnan(rank).all():
        return None
    below = (season.schedule.gap(rank) * season.outcome)[season.outcome != 0]
    below = below[~np.isnan(below)]
    return float((below > 0).mean()) if len(below) else None


def _table(season: Season, columns: dict[str, Floats]) -> pd.DataFrame:
    """Returns the teams with their ratings: the ranked division first, set by set and in order."""
    links = season.links
    sets = np.zeros_like(links.component) if links.is_early else links.component
    among_all = rank_by(
        *np.nan_to_num([columns["log10_winning_propensity"], columns["point_rating"]])
    )
    order = np.lexsort(
        (
            among_all,
            columns["no_score_rank" if season.keeps_no_scores else "rams_rank"],
            sets,
            ~season.is_ranked,
        )
    )
    table: dict[str, Any] = {name: column[order] for name, column in season.teams.items()}
    for name, column in columns.items():
        values, kind = column[order], COLUMNS[name].kind
        is_null = np.isnan(values)
        table[name] = values
        if kind in ("rank", "count"):
            table[name] = pd.arrays.IntegerArray(np.where(is_null, 0, values).astype(int), is_null)
        elif kind == "flag":
            table[name] = pd.arrays.BooleanArray(values > 0, is_null)
    return pd.DataFrame(table)

"""From a frame of games, as `rate` takes them, to those that the filter reads."""

import numpy as np
import pandas as pd

from rams_core.errors import GamesError
from rams_core.games import NUMBER_READINGS, PLAYED, SIDES
from rams_core.season import check_columns, dates_of, prepare, sites_of

# The filter holds two numbers for each, and their covariances.
MAX_TEAMS = 2500
MAX_STARTERS = 2500


def in_order_of_play(games: pd.DataFrame, scores_only: bool = False) -> pd.DataFrame:
    """Returns the games in order of play, with every optional column filled in, under the caller's
    labels."""
    check_columns(games)
    if (dates := dates_of(games)) is None:
        raise GamesError("Forecasts need each game's date.")
    has_score = games["home_score"].notna() | games["away_score"].notna()
    status = games.get("status", has_score.map({True: "final", False: "scheduled"}))
    if (status.isin(PLAYED) & has_score).any():
        prepare(games, None)  # for its checks
    # In a league that keeps no scores, each win is as one by a point. In any other it is a forfeit.
    is_unscored = games.get("is_unscored", pd.Series(False, games.index)).isin([True])
    if ((status == "final") & has_score & ~is_unscored).any():
        status = status.mask(is_unscored, "forfeit")
    known = games[[]] if scores_only else games
    columns = {
        **{name: pd.to_numeric(known.get(name, np.nan)) for name in NUMBER_READINGS},
        "is_postseason": games.get("is_postseason", games.get("postseason", False)),
        "decided_in": games.get("decided_in"),
        "weight": games.get("forecast_weight", 1),
        "season": games.get("season", 1),
        "game_date": dates.astype("datetime64[s]"),
        "is_neutral": sites_of(games) == 0,
        "status": status.mask(status.isin(PLAYED) & ~has_score, "scheduled"),
    }
    for side in SIDES:
        columns |= {
            f"{side}_team_id": games.get(f"{side}_team_id", games[f"{side}_team"]),
            f"{side}_team": games[f"{side}_team"],
            f"{side}_starter": known.get(f"{side}_starter"),
            f"{side}_score": pd.to_numeric(games[f"{side}_score"]).to_numpy(float, na_value=np.nan),
            **{
                f"{side}_{what}": games.get(f"{side}_{what}") for what in ("division", "conference")
            },
        }
    ordered = pd.DataFrame(columns, index=games.index)
    _check_size(ordered)
    return ordered.sort_values(["game_date", "season"], kind="stable")


def _check_size(ordered: pd.DataFrame) -> None:
    limits = (("team_id", MAX_TEAMS, "teams", 7), ("starter", MAX_STARTERS, "starters", 3))
    for column, most, what, seasons in limits:
        recent: list[set[object]] = []
        for _, season in ordered.groupby("season"):
            own = {*season[f"home_{column}"].dropna(), *season[f"away_{column}"].dropna()}
            recent = [*recent, own][-seasons:]
            if len(set().union(*recent)) > most:
                raise GamesError(
                    f"Forecasts are limited to {most:,} {what} in any {seasons} seasons."
                )

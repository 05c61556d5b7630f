"""Calling a plug-in, and checking what it returns."""

import sys
from contextlib import redirect_stdout
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from rams_core.methods.declarations import Method
from rams_core.schedule import Floats
from rams_core.season import Season


class PluginError(Exception):
    """A plug-in failed, or returned something that is no rating."""


def plugin_rating(plugin: Method, season: Season) -> Floats:
    """Returns a value for each team, which is NaN where the plug-in gives none."""
    try:
        with redirect_stdout(sys.stderr):  # since stdout may be a user's CSV
            given = resolve_name(plugin.function)(_games_of(season))
        rating = {team: np.nan if pd.isna(n) else float(n) for team, n in dict(given).items()}
    except (Exception, SystemExit) as error:
        raise PluginError(f"{type(error).__name__}: {error}") from error
    ids = season.teams["team_id"]
    if unknown := rating.keys() - set(ids):
        raise PluginError(f"It rated {unknown.pop()!r}, which is no team_id of its games")
    if np.isinf([*rating.values()]).any():
        raise PluginError("It gave a rating that is infinite")
    return np.array([rating.get(team, np.nan) for team in ids])


def _games_of(season: Season) -> pd.DataFrame:
    """Returns the games as a plug-in gets them.

    They are made anew for each call, so that no plug-in can change what another method reads.
    """
    columns = {"game_date": season.dates}
    for side, teams, sign in (
        ("home", season.schedule.home, 1),
        ("away", season.schedule.away, -1),
    ):
        score = (season.total + sign * season.margin) / 2
        columns |= {f"{side}_{key}": season.teams[key][teams] for key in ("team_id", "team")}
        columns[f"{side}_score"] = np.where(season.is_scored, score, np.nan)
    games = pd.DataFrame(columns | {"is_neutral": season.site == 0, "outcome": season.outcome})
    return games.sort_values("game_date", kind="stable", ignore_index=True)

"""A league's games as the filter reads them: day by day, in arrays."""

from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rams_core.games import SIDES
from rams_core.schedule import Floats


class Side(NamedTuple):
    team: Hashable
    division: Hashable = ""
    conference: Hashable = ""
    starter: Hashable = ""


class Seen(NamedTuple):
    """Per game, of its margin or of its total. NaN where the feed does not say."""

    score: Floats
    line: Floats
    line_lead: Floats  # what the odds imply, in units of the margin's spread
    shots: Floats


class Day(NamedTuple):
    """Games of one season on one day."""

    number: int  # days since 1970
    season: int
    home: list[Side]
    away: list[Side]
    site: Floats
    margin: Seen
    total: Seen
    lead: Floats | float = 0  # the forecast margin over its spread, for the total to read
    weight: Floats | float = 1  # of each result, in what is learned


def days_of(games: pd.DataFrame) -> list[Day]:
    """Returns the games day by day. `games` come from `in_order_of_play`."""

    def column(name: str) -> Floats:
        return games[name].to_numpy(float, na_value=np.nan)

    number = games["game_date"].to_numpy("datetime64[D]").astype(int)
    season, site = games["season"].to_numpy(int), 1 - column("is_neutral")
    home, away = (sides_of(games, f"{side}_") for side in SIDES)
    p_home, p_tie = market_chances(games)
    lead = (ndtri(p_home) + ndtri(p_home + p_tie)) / 2
    scores, shots = ([column(f"home_{one}"), column(f"away_{one}")] for one in ("score", "shots"))
    margin = np.array([np.subtract(*scores), column("spread_line"), lead, np.subtract(*shots)])
    total = np.array([np.add(*scores), column("total_line"), np.nan * site, np.add(*shots)])
    weight = column("weight")
    starts = np.flatnonzero(np.diff([number, season], prepend=np.nan).any(axis=0))
    return [
        Day(
            int(number[a]),
            int(season[a]),
            home[a:b],
            away[a:b],
            site[a:b],
            Seen(*margin[:, a:b]),
            Seen(*total[:, a:b]),
            weight=weight[a:b],
        )
        for a, b in pairwise([*starts, len(games)])
    ]


def sides_of(frame: pd.DataFrame, prefix: str = "") -> list[Side]:
    columns = [prefix + what for what in ("team_id", *Side._fields[1:])]
    cells = frame.reindex(columns=columns).to_numpy(object)
    return list(map(Side._make, np.where(pd.isna(cells), "", cells).tolist()))


def market_chances(games: pd.DataFrame) -> tuple[Floats, Floats]:
    """Returns the chances of a home win and a tie, from decimal odds, less the bookmaker's
    share."""
    prices = games[["home_odds", "draw_odds", "away_odds"]].to_numpy(float, na_value=np.nan)
    home, draw, away = 1 / np.where(prices >= 1, prices, [np.nan, np.inf, np.nan]).T
    return home / (home + draw + away), draw / (home + draw + away)

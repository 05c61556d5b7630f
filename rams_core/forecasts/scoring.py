"""How good some forecasts were."""

import numpy as np
import pandas as pd
import scipy  # which loads its optimisers on first use
from scipy.special import log_expit, logit

from rams_core.games import SIDES
from rams_core.schedule import Floats

# One certain forecast that fails would make any log loss infinite.
LEAST_CHANCE = 1e-3
FORECAST_COLUMNS = ("expected_margin", "p_home_win", "p_tie", "expected_total", "p_over_2_5")


def with_ties(rival: pd.DataFrame, played: pd.DataFrame) -> pd.DataFrame:
    """Returns a forecast of the win's share with a chance of a tie, from how common ties were
    before."""
    is_tie = played["home_score"] == played["away_score"]
    earlier = is_tie.groupby(played["game_date"]).agg(["sum", "size"]).cumsum().shift(fill_value=0)
    rate = played["game_date"].map(earlier["sum"] / earlier["size"].clip(lower=1)).clip(upper=0.45)
    # Ties are likeliest between equals, and must leave room for both wins.
    p_tie = 4.4 * rate[rival.index] * rival["share"] * (1 - rival["share"])
    return rival.assign(p_home_win=rival["share"] - p_tie / 2, p_tie=p_tie).drop(columns="share")


def losses(forecasts: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Returns the losses of each game that is forecast. In the first two, a tie is half a win."""
    forecasts = forecasts.reindex(columns=FORECAST_COLUMNS)
    home, away = (games.loc[forecasts.index, f"{one}_score"].astype(float) for one in SIDES)
    margin, total = home - away, home + away
    over = forecasts["p_over_2_5"].clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    won = (np.sign(margin) + 1) / 2
    p_home, p_tie = forecasts["p_home_win"], forecasts["p_tie"]
    share = (p_home + p_tie / 2).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    lean = (share - 0.5).round(12).fillna(forecasts["expected_margin"])
    # A draw is a miss unless it was the likeliest result. With no lean, either side is half right.
    picks_a_draw = p_tie > np.maximum(p_home, 1 - p_home - p_tie)
    picked = ((np.sign(lean * margin) + 1) / 2 * (margin != 0)).mask(
        picks_a_draw, 1.0 * (margin == 0)
    )
    return pd.DataFrame(
        {
            "log_loss": -won * np.log(share) - (1 - won) * np.log(1 - share),
            "brier_score": (share - won) ** 2,
            "ranked_probability_score": (
                (p_home - (margin > 0)) ** 2 + (p_home + p_tie - (margin >= 0)) ** 2
            )
            / 2,
            "margin_error": (forecasts["expected_margin"] - margin).abs(),
            "total_error": (forecasts["expected_total"] - total).abs(),
            "over_2_5_log_loss": -np.log(over.where(total > 2.5, 1 - over)),
            "winners_picked": picked,
        }
    )


def calibration_slope(p_home_win: pd.Series, margin: pd.Series) -> float | None:
    """Returns the slope of home wins on their stated log-odds. Below 1, the forecasts are
    too sure."""
    x = logit(p_home_win.dropna().clip(LEAST_CHANCE, 1 - LEAST_CHANCE).to_numpy())
    sign = np.where(margin[p_home_win.notna()] > 0, 1, -1)
    if len(x) < 30 or np.ptp(x) < 1e-9 or np.ptp(sign) == 0:
        return None

    def cost(line: Floats) -> float:
        return float(-log_expit(sign * (line[0] + line[1] * x)).sum())

    return float(scipy.optimize.minimize(cost, np.array([0.0, 1.0])).x[1])


def calibration_bins(p_home_win: pd.Series, margin: pd.Series) -> pd.DataFrame:
    """Returns each tenth of stated chance with its games, its mean chance, and how often that came
    true."""
    games = pd.DataFrame({"stated": p_home_win, "happened": (margin > 0).astype(float)})
    tenths = games.groupby((10 * p_home_win).clip(upper=9).astype(int))
    return tenths.mean().assign(games=tenths.size()).reset_index(drop=True)


def scorecard(forecasts: dict[str, pd.DataFrame], games: pd.DataFrame) -> pd.DataFrame:
    """Returns one row per method, on those of `games` that it forecast.

    Each `_behind` is how much worse it did than the first method, on the same games, and each
    `_behind_se` the standard error of that.
    """
    ours = losses(next(iter(forecasts.values())).loc[games.index], games)
    margin = (games["home_score"] - games["away_score"]).astype(float)
    rows = []
    for method, made in forecasts.items():
        made = made.reindex(games.index, columns=FORECAST_COLUMNS).dropna(how="all")
        if made.empty:
            continue
        own = losses(made, games)
        behind = (own - ours.loc[own.index]).drop(columns="winners_picked")
        rows.append(
            {
                "method": method,
                "games": len(made),
                **own.mean().to_dict(),
                "calibration_slope": calibration_slope(made["p_home_win"], margin[made.index]),
                **behind.mean().add_suffix("_behind").to_dict(),
                **behind.sem().add_suffix("_behind_se").to_dict(),
            }
        )
    return pd.DataFrame(rows)

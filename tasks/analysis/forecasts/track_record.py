"""How a league's forecasts have done, beside the market's on the same games."""

import pandas as pd

from rams_core.forecasts import rivals
from rams_core.forecasts.league import is_within
from rams_core.forecasts.scoring import losses
from tasks.analysis.answers import as_rows
from warehouse.queries import Row

KEY = ["season", "game_id"]
MEASURES = ("winners_picked", "log_loss", "margin_error")


def track_record(past: pd.DataFrame, ahead: pd.DataFrame, division: str | None) -> list[Row]:
    """Returns how well the forecasts have done.

    `past` has the games with their replayed forecasts, and `ahead` those that were stored.
    """
    games = past[is_within(past, division) & ~past["is_unscored"].isin([True])]
    stored = games[KEY].reset_index(names="row").merge(ahead, on=KEY).set_index("row")
    market, rows = losses(rivals.market(games, False), games), []
    # In the first season, a forecast has nothing to go by.
    is_first = (games["season"] == games["season"].min()) & (games["season"].nunique() > 1)
    for kind, made in (("ahead", stored), ("replayed", games[~is_first])):
        ours = losses(made, games)
        for measure in MEASURES:
            both = pd.DataFrame({"ours": ours[measure], "market": market[measure]})
            both = both.dropna() if len(both.dropna()) else both.dropna(subset="ours")
            if len(years := made["season"][both.index]):
                about = {"kind": kind, "measure": measure, "games": len(both)}
                rows.append(about | {"first": years.min(), "last": years.max()} | dict(both.mean()))
    return as_rows(pd.DataFrame(rows))

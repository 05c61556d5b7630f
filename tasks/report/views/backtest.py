"""How the forecasts would have done."""

from collections.abc import Mapping
from functools import partial
from operator import itemgetter
from typing import Any

from tasks.analysis.answers import as_rows
from tasks.analysis.forecasts.backtest import PAST, Backtest
from tasks.report.views.blocks import (
    Column,
    Head,
    Heading,
    View,
    figure_column,
    grid_of,
)

TITLES_AND_FORMATS = {
    "log_loss": ("Log loss", ".4f"),
    "brier_score": ("Brier", ".4f"),
    "ranked_probability_score": ("RPS", ".4f"),
    "margin_error": ("Margin", ".2f"),
    "calibration_slope": ("Slope", ".2f"),
    "winners_picked": ("Picked", "percent"),
    PAST: ("Past", "percent"),
}
TOTALS = {"total_error": ("Total", ".2f"), "over_2_5_log_loss": ("Over 2.5", ".4f")}
CALIBRATION = {
    "stated": ("Stated", "percent"),
    "happened": ("Happened", ".1%"),
    "games": ("Games", ","),
}
METHOD = Column[Any](Head("Method", "text"), itemgetter("method"))
LEGEND = (
    "Past is the share of games won by the team that ended the season ranked higher. The other "
    "columns score forecasts, and a ranking can be good at one and bad at the other. The first "
    "four are errors, so lower is better; Margin is in points of the score. A Slope of 1 is "
    "calibrated. Picked is the share of all games that ended in the likeliest result.\n\n"
    "How much worse than the forecast on the same games, with the standard error:"
)


def backtest_view(backtest: Backtest) -> View:
    card = backtest.rows
    gaps = [
        Column[Any](Head(TITLES_AND_FORMATS[key][0]), partial(_behind, key=key))
        for key in ("log_loss", "ranked_probability_score", "margin_error")
    ]
    totals = {key: how for key, how in TOTALS.items() if card[0][key] is not None}
    return [
        Heading(backtest.title),
        grid_of("", card, [METHOD, *_columns(TITLES_AND_FORMATS)]),
        LEGEND,
        grid_of("", card[1:], [METHOD, *_columns({"games": ("Games", ",")}), *gaps]),
        "The errors in forecasts of the total score:",
        grid_of(
            "", (row for row in card if row["total_error"] is not None), [METHOD, *_columns(totals)]
        ),
        "The forecast's chances of a home win:",
        grid_of("", as_rows(backtest.calibration), _columns(CALIBRATION)),
    ]


def _columns(formats: Mapping[str, tuple[str, str]]) -> list[Column[Any]]:
    return [figure_column(Head(title), key, form) for key, (title, form) in formats.items()]


def _behind(row: Mapping[str, float | None], key: str) -> str:
    gap, error, digits = row[f"{key}_behind"], row[f"{key}_behind_se"], 2 if "margin" in key else 4
    return "" if gap is None or error is None else f"{gap:+z.{digits}f} ({error:.{digits}f})"

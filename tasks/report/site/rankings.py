"""A season's newest ranking, as tables, and its fit to the results."""

from math import ceil
from operator import itemgetter
from typing import Any

import numpy as np

from rams_core.methods.catalogue import METHODS, RANKS
from rams_core.notices import counted
from tasks.analysis.ratings.orderings import ORDERINGS
from tasks.analysis.ratings.published import Published
from tasks.analysis.ratings.ranking import caveats
from tasks.report import charts
from tasks.report.site import phrases
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Column, Grid, grid_of
from tasks.report.views.ranking import (
    OVERALL,
    RANK,
    UNRANKED,
    forecast_columns,
    move_column,
    rating_columns,
    record_column,
)
from warehouse.queries import Row
from warehouse.rankings import Ranking, results_of

CURVE_STEPS = 40
ALSO_SHOWN = ("offence", "defence", "schedule_strength")
SHOWN = {name: [*dict.fromkeys([*rank.shows, *ALSO_SHOWN])] for name, rank in RANKS.items()}
RATINGS = [*dict.fromkeys(key for keys in SHOWN.values() for key in keys if key not in RANKS)]


def lists_of(day: Published) -> dict[str, list[Row]]:
    return day.lists | ({UNRANKED: day.apart} if day.apart else {})


def summary(season: SeasonSite, ranking: Ranking) -> str:
    games, since = sum(map(results_of, ranking.teams)) // 2, ranking.teams[0]["previous_as_of"]
    span = f"in the {season.window_days:,} days to" if season.window_days else "through"
    moves = f" Moves are since {phrases.day(since)}." if since else ""
    factor = ranking.snapshot["correlation_factor"]
    moves += f" The Correlation Factor is {factor:.4g}." if factor else ""
    return f"From {counted(games, 'game')} {span} {phrases.day(ranking.snapshot['as_of'])}.{moves}"


def question(rank: str) -> str:
    return f"{RANKS[rank].means} The method is {METHODS[RANKS[rank].method].credit}."


def notes(season: SeasonSite, ranking: Ranking, rank: str) -> list[str]:
    return list(caveats(ranking, ORDERINGS[rank], season.is_over and ranking is season.days[-1]))


def grids(season: SeasonSite, top: int | None = None) -> list[Grid]:
    """Returns the newest day's lists, or the top of the ranked ones.

    ranking.js draws any other day's in the same way.
    """
    day, rank, lists = season.newest, season.rank, lists_of(season.newest)
    everyone = [team for teams in lists.values() for team in teams]
    ratings = [key for key in SHOWN[rank] if any(team[key] is not None for team in everyone)]
    has_moves = not top and any(team[f"{rank}_change"] for team in everyone)
    within = {team_id: place for team_id, (_, place, _) in day.places.items()}

    def grid(title: str, teams: list[Row]) -> Grid:
        is_class = len(lists) > 1 and any(within.get(t["team_id"]) != t[rank] for t in teams)
        rows: list[Any] = day.ordering.sort(teams)[:top]
        columns: list[Column[Any]] = [
            Column(RANK, lambda team: within.get(team["team_id"]) if is_class else team[rank]),
            *forecast_columns(rows),
            *([move_column(rank)] if has_moves else []),
            season.team_column(),
            *([] if top else season.group_columns()),
            record_column(season.cover.sport, everyone),
            *([Column(OVERALL, itemgetter(rank))] if is_class else []),
            *rating_columns([] if top else ratings),
        ]
        return grid_of(title, rows, columns, line_of=season.line_of)

    return [grid(title, teams) for title, teams in (day.lists if top else lists).items()]


def fit_chart(season: SeasonSite) -> charts.Chart | None:
    """Returns the Correlation Factor, drawn against the season's results."""
    factor = season.newest.ranking.snapshot["correlation_factor"] if season.days else None
    if not (factor and (bins := season.newest.wins_by_gap(season.schedule.results))):
        return None
    step, unit = ceil(bins[-1][0] / 4) or 1, season.cover.word("points")
    curve = [(gap, 1 / (1 + factor**-gap)) for gap in np.linspace(0, 4 * step, CURVE_STEPS)]
    return charts.chart(
        "How often the higher-rated team won",
        words=f"The Correlation Factor of {season.name} is {factor:.3f}, so a team that is rated "
        f"{step} {unit.removesuffix('s') if step == 1 else unit} higher should win "
        f"{1 / (1 + factor**-step):.0%} of the time, where a level game is half a win. Each dot is "
        f"about {bins[-1][2]} games, by the gap between the two Point Ratings.",
        traces=[
            charts.Trace("Real games", [(gap, share) for gap, share, _ in bins], has_dots=True),
            charts.Trace("Correlation Factor", curve),
        ],
        across={float(n * step): f"{n * step:g}" for n in range(5)},
        up=charts.SHARES,
    )

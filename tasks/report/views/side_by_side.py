"""Several rankings, side by side."""

from operator import itemgetter
from typing import Any

from tasks.analysis.ratings.side_by_side import SideBySide
from tasks.report.views.blocks import (
    Column,
    Grid,
    Head,
    Heading,
    View,
    figure_column,
    grid_of,
    unsortable,
)
from tasks.report.views.ranking import TEAM, record_column
from tasks.report.words import rounded
from warehouse.queries import Row

MEAN = "A team that a list leaves out counts as just below it, or lower if the others put it lower."


def side_by_side_view(answer: SideBySide) -> View:
    return [Heading(answer.title), *side_by_side_grids(answer)]


def side_by_side_grids(answer: SideBySide, team: Column[Any] = TEAM) -> list[Grid]:
    """Returns the teams, how far the lists agree, and where they do not."""
    ranks = [
        Column[Row](Head(title, "", key), itemgetter(key)) for key, title in answer.titles.items()
    ]
    record = record_column(answer.listing.sport, answer.rows).headed(style="record wide")
    mean = figure_column(Head("Mean", "", "mean"), "mean_rank", ".1f")
    teams = grid_of("", answer.rows, [mean, team, record, *ranks], [MEAN])
    apart = unsortable(grid_of("The largest disagreements", answer.disagreements, [team, *ranks]))
    return [teams, _agreement(answer), *([apart] if apart.lines else [])]


def _agreement(answer: SideBySide) -> Grid:
    def correlation(other: str) -> Column[str]:
        return Column(
            Head(answer.titles[other]), lambda key: rounded(answer.correlations[key][other], ".3f")
        )

    columns: list[Column[str]] = [
        Column(Head("Ranking", "team"), answer.titles.get),
        *map(correlation, answer.titles),
        Column(Head("Backwards"), lambda key: rounded(answer.backwards_shares[key], ".1%")),
    ]
    note = (
        "Each correlation is Spearman's, over the teams that both rank. Backwards is the share of "
        f"the {answer.wins_judged:,} wins between teams in every list that went to the lower one."
    )
    return grid_of("How far they agree", answer.titles, columns, [note])

"""Why one team is above another."""

from collections.abc import Iterator

from rams_core.methods.catalogue import COLUMNS
from tasks.analysis.ratings.appeal import Appeal
from tasks.analysis.won_lost import records
from tasks.report.views.blocks import View, plain_grid
from tasks.report.words import cell, plain


def appeal_view(appeal: Appeal | None, sport: str | None) -> View:
    if not appeal:
        return []
    teams, ordering = (appeal.above, appeal.below), appeal.ordering
    above, below = (team["team"] for team in teams)
    lines = [
        ["", above, below],
        [COLUMNS[ordering.rank].title, *(cell(ordering.rank, t[ordering.rank]) for t in teams)],
        records(sport, teams),
        *([COLUMNS[key].title, *(cell(key, t[key]) for t in teams)] for key in ordering.ratings),
    ]
    title = f"Why {above} is above {below}. This ranking asks: {COLUMNS[ordering.rank].means}"
    return [
        plain_grid(lines, [1, 2], title),
        f"They share a score-blind rank, and are parted by {appeal.tiebreak}."
        if appeal.tiebreak
        else "",
        "\n".join(map(plain, _reversals(appeal, above, below, sport))),
    ]


def _reversals(appeal: Appeal, above: str, below: str, sport: str | None) -> Iterator[str]:
    """Yields the lines that say which single results decide the order."""
    if len(appeal.decisive) == appeal.candidates > 1:
        yield f"They would swap places if any one loss of {below} or win of {above} were reversed."
    elif appeal.decisive:
        yield f"Any one of these, reversed, would put {below} above {above}:"
        for team, game in appeal.decisive:
            yield f"  {game.game_date}: {team['team']} v {game.opponent}, {game.result(sport)}"
    elif appeal.tried:
        yield f"They would not swap places if one loss of {below} or win of {above} were reversed."
    if appeal.tried < appeal.candidates:
        yield f"The closest {appeal.tried} of {appeal.candidates} such results were tried."

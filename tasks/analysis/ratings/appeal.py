"""Why one team is above another in a ranking, and which results made the difference."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from rams_core.rating import rate_so_far
from tasks.analysis.answers import Answer, as_rows
from tasks.analysis.ratings.orderings import Ordering
from tasks.analysis.ratings.ranking import Listing
from tasks.analysis.teams import TeamGame, games_of
from warehouse.queries import Row, stored_settings
from warehouse.rankings import Ranking

# Each try rates the season again, so a large one gets fewer.
TRIES_TIMES_GAMES = 12_000
FEWEST_TRIES, MOST_TRIES = 4, 40


@dataclass(frozen=True)
class Appeal:
    ordering: Ordering
    above: Row
    below: Row
    tiebreak: str | None  # what parts two teams that share a score-blind rank
    decisive: list[tuple[Row, TeamGame]]  # each, if reversed, would put `below` ahead
    tried: int
    candidates: int  # the wins of `above` and the losses of `below`


@dataclass(frozen=True, repr=False, kw_only=True)
class Account(Answer):
    """An answer about some teams of one ranking."""

    listing: Listing
    appeal: Appeal | None
    placings: Sequence[str]  # in the league's table

    @property
    def ranking(self) -> Ranking:
        return self.listing.ranking

    @property
    def notices(self) -> list[str]:
        return self.listing.notices


def appeal(ranking: Ranking, results: pd.DataFrame, ordering: Ordering, *teams: Row) -> Appeal:
    """Returns why one team is above another, and what would turn them.

    `results` are in rating order.
    """
    above, below = ordering.sort(teams)
    games = {
        row: (team, game)
        for team, outcome in ((above, "W"), (below, "L"))
        for row, game in games_of(results, team["team_id"]).items()
        if game.outcome == outcome
    }
    tries = min(MOST_TRIES, max(FEWEST_TRIES, TRIES_TIMES_GAMES // len(results)))
    closest = sorted(games, key=lambda row: abs(games[row][1].margin or 0))[:tries]
    settings, scores = stored_settings(ranking.snapshot), ["home_score", "away_score"]

    def turns_them(row: int) -> bool:
        flipped = results.copy()
        flipped.loc[[row], scores] = results.loc[[row], scores[::-1]].to_numpy()
        rated = rate_so_far(flipped, settings, [ordering.method.name]).ratings.set_index("team_id")
        pair = as_rows(rated.loc[[above["team_id"], below["team_id"]]].reset_index())
        return ordering.sort(pair)[0] is pair[1]

    decisive = [games[row] for row in sorted(closest) if turns_them(row)]
    is_shared = "blind_seed" in ordering.keys and above["blind_rank"] == below["blind_rank"]
    tiebreak = _tiebreak(ranking, results, above, below) if is_shared else None
    return Appeal(ordering, above, below, tiebreak, decisive, len(closest), len(games))


def _tiebreak(ranking: Ranking, results: pd.DataFrame, above: Row, below: Row) -> str:
    sharing = {t["team_id"] for t in ranking.teams if t["blind_rank"] == above["blind_rank"]}
    outcomes = [
        [game.outcome for game in games.values() if game.opponent_id in sharing]
        for games in (games_of(results, team["team_id"]) for team in (above, below))
    ]
    if len({(own.count("W") - own.count("L")) / max(1, len(own)) for own in outcomes}) > 1:
        records = (
            "-".join(str(own.count(mark)) for mark in ("WLT" if "T" in own else "WL"))
            for own in outcomes
        )
        return f"the record among the teams that share it, {' to '.join(records)}"
    if above["is_seed_by_lot"] and below["is_seed_by_lot"]:
        return "a fixed lot"
    return (
        f"the no-scores rating, {above['no_score_rating']:+.3f} to {below['no_score_rating']:+.3f}"
    )

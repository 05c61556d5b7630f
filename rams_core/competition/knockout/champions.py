"""Who won playoffs that no rules describe."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import pandas as pd

from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.table.membership import links_of


def playoff_winners(
    games: pd.DataFrame, meetings: Sequence[Meeting], teams: pd.DataFrame, leaders: set[str]
) -> list[str | None]:
    """Returns the winner of each league's playoffs, or None where that is not evident.

    Sets of teams that no game links are leagues apart, and so are divisions that no tie crosses.
    """
    links, ids = links_of(games, [])
    linked_set = dict(zip(ids, links.component.tolist(), strict=True))
    division = dict(zip(teams["team_id"], teams["division"].fillna(""), strict=True))
    if any(division.get(tie.teams[0]) != division.get(tie.teams[1]) for tie in meetings):
        division = {}
    playoffs = defaultdict[tuple[int, str | None], list[Meeting]](list)
    for tie in meetings:
        playoffs[linked_set[tie.teams[0]], division.get(tie.teams[0])].append(tie)
    return [_sole_survivor(ties, leaders) for ties in playoffs.values()]


def _sole_survivor(ties: Sequence[Meeting], leaders: set[str]) -> str | None:
    """Returns the only team that lost no tie, so that a list of bowls has none.

    Playoffs that leave out the `leaders` of the tables are for something other than the title.
    """
    entrants = {team for tie in ties for team in tie.teams}
    unbeaten = entrants - {team for tie in ties for team in tie.teams if team != _winner(tie)}
    if len(unbeaten) != 1 or not all(map(_winner, ties)) or entrants.isdisjoint(leaders):
        return None
    (survivor,) = unbeaten
    final = next(tie for tie in reversed(ties) if survivor in tie.teams)
    # A last series that took fewer wins than an earlier one may only have been cut short.
    needed = max((_most_wins(tie) for tie in ties if len(tie.results) > 2), default=0)
    return survivor if _most_wins(final) >= needed else None


def _winner(tie: Meeting) -> str | None:
    """Returns who went on from a tie, or else won its game, its two legs or its series."""
    if tie.played_on or len(tie.results) < len(tie.games):
        return tie.played_on
    if tie.has_two_legs(1):
        return tie.winner(1)
    last = tie.results[-1].winner
    wins = Counter(game.winner for game in tie.results if game.winner)
    return last if last and 2 * wins[last] > wins.total() else None


def _most_wins(tie: Meeting) -> int:
    return max(sum(game.winner == team for game in tie.results) for team in tie.teams)

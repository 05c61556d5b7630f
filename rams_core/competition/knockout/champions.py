"""Who won playoffs that no rules describe."""

from collections.abc import Sequence

import pandas as pd

from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.table.membership import links_of
from rams_core.grouping import grouped


def playoff_winners(
    games: pd.DataFrame, meetings: Sequence[Meeting], teams: pd.DataFrame, leaders: set[str]
) -> list[str | None]:
    """Returns the winner of each league's playoffs, or None where that is not evident.

    Sets of teams that no game links are leagues apart, and so are divisions if no matchup crosses
    them.
    """
    links, ids = links_of(games, [])
    linked_set = dict(zip(ids, links.component.tolist(), strict=True))
    division = dict(zip(teams["team_id"], teams["division"].fillna(""), strict=True))
    are_apart = all(len({*map(division.get, matchup.teams)}) == 1 for matchup in meetings)
    playoffs = grouped(
        ((linked_set[m.teams[0]], division.get(m.teams[0]) if are_apart else None), m)
        for m in meetings
    )
    return [_sole_survivor(matchups, leaders) for matchups in playoffs.values()]


def _sole_survivor(matchups: Sequence[Meeting], leaders: set[str]) -> str | None:
    """Returns the only team that lost no matchup, so that a list of bowls has none.

    Playoffs that leave out the `leaders` of the tables are for something other than the title.
    """
    entrants = {team for matchup in matchups for team in matchup.teams}
    unbeaten = entrants - {
        team for matchup in matchups for team in matchup.teams if team != _winner(matchup)
    }
    if len(unbeaten) != 1 or not all(map(_winner, matchups)) or entrants.isdisjoint(leaders):
        return None
    final = next(matchup for matchup in reversed(matchups) if unbeaten & {*matchup.teams})
    # A last series that took fewer wins than an earlier one may only have been cut short.
    needed = max((max(m.wins) for m in matchups if len(m.results) > 2), default=0)
    return _winner(final) if max(final.wins) >= needed else None


def _winner(matchup: Meeting) -> str | None:
    """Returns who went on from a matchup, or else won its game, its two legs or its series."""
    if matchup.played_on or len(matchup.results) < len(matchup.games):
        return matchup.played_on
    if matchup.has_two_legs(1):
        return matchup.winner(1)
    ahead = matchup.ahead_by(matchup.wins)
    return ahead if ahead == matchup.results[-1].winner else None

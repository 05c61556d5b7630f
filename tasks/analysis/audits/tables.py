"""Audits of a season's table and of its champions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from rams_core.competition.format import REGULAR, SPLIT
from rams_core.competition.season import SeasonState
from rams_core.competition.table.membership import links_of
from rams_core.competition.table.steps import SHARED
from rams_core.games import is_played_by, pairs_of
from rams_core.names import some_of
from tasks.analysis.audits.findings import Findings, first_faults
from tasks.analysis.competition.standings import Standings
from warehouse.rows import TableTeam


def audit_table(table: Standings, champions: Sequence[str]) -> Findings:
    assert table.state
    return first_faults(
        table_records=_wrong_records(table.state, table.teams),
        one_champion=_shared_titles(table.state, champions),
    )


def _wrong_records(state: SeasonState, teams: Sequence[TableTeam]) -> Iterator[str]:
    games = state.games
    games = games[is_played_by(games, state.day) & games["stage"].isin([REGULAR, SPLIT])]
    signs = np.sign((games["home_score"] - games["away_score"]).to_numpy(float)).tolist()
    results = Counter(  # by team, and 1 for a win, 0 for a tie or -1 for a loss
        result
        for (home, away), sign in zip(pairs_of(games), signs, strict=True)
        for result in ((home, sign), (away, -sign))
    )
    for sign, counts in zip((1, 0, -1), state.places.tally.field.unplayed, strict=True):
        unplayed = np.broadcast_to(counts, len(state.teams)).tolist()  # byes and double forfeits
        results.update(
            {(team, sign): n for team, n in zip(state.teams["team_id"], unplayed, strict=True)}
        )
    for team in teams:
        wins, ties, losses = (results[team["team_id"], sign] for sign in (1, 0, -1))
        given = team["wins"], team["losses"] + team["overtime_losses"], team["ties"]
        if (*given, team["played"]) != (wins, losses, ties, wins + losses + ties):
            yield (
                f"{team['team']} is {'-'.join(map(str, given))} in {team['played']} games, "
                f"and its games give {wins}-{losses}-{ties}"
            )


def _shared_titles(state: SeasonState, champions: Sequence[str]) -> Iterator[str]:
    """A division has one title, unless it has several finals, or teams that no games link."""
    if len(champions) < 2:
        return
    division = dict(zip(state.teams["team_id"], state.teams["division"].fillna(""), strict=True))
    if not state.is_first_champion and (bracket := state.bracket()):
        titles, pools = len(bracket.knockout.champions), bracket.knockout.pools
        most = ceil(titles / max(1, len({pool.division for pool in pools})))
        is_shared = (
            len(champions) > titles or max(Counter(map(division.get, champions)).values()) > most
        )
    else:
        links, ids = links_of(state.games, [])
        linked_set = dict(zip(ids, links.component.tolist(), strict=True))
        may_share = state.is_first_champion and SHARED in state.setup.rules.table.steps(2, False)
        titles = len({(division.get(team), linked_set.get(team)) for team in champions})
        is_shared = len(champions) > titles and not may_share
    if is_shared:
        names = [state.names.get(team, team) for team in champions]
        yield f"there are more champions than titles: {some_of(names)}"

"""A poll's ranks, to set beside ours."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.names import some_of
from tasks.ingest.aliases import team_index
from tasks.ingest.polls import poll_lists
from warehouse.rankings import Ranking

LONGEST_SEASON = timedelta(180)
DAYS_TO_PUBLISH = 3  # after the games that a list is of


def with_polls(ranking: Ranking, league: League, polls: Sequence[str]) -> tuple[Ranking, list[str]]:
    """Returns the ranking with a column for each poll, and any notices.

    A lone poll's column is `poll_rank`. Each of several has its name in front, as `ap_poll_rank`.
    """
    teams, notices, stems = ranking.teams, list[str](), [Path(poll).stem for poll in polls]
    for poll, name in zip(polls, stems if len({*stems}) == len(stems) else polls, strict=True):
        column = f"{name}_poll_rank" if len(polls) > 1 else "poll_rank"
        ranks, told = _poll_ranks(ranking, league, poll)
        teams = [team | {column: ranks.get(team["team_id"])} for team in teams]
        notices += told
    return replace(ranking, teams=teams), notices


def _poll_ranks(ranking: Ranking, league: League, poll: str) -> tuple[dict[str, int], list[str]]:
    """Returns the ranks by team id in its newest list by the ranking's day, and any notices."""
    path, day = league.polls.get(poll, Path(poll)), ranking.snapshot["as_of"]
    days = pd.Series(pd.to_datetime([day - LONGEST_SEASON, day]))
    lists = poll_lists(path, league, ranking.snapshot["season"], days)
    if not (known := [one for one in lists if ((one.date or day) - day).days <= DAYS_TO_PUBLISH]):
        raise RamsError(f"{path} has no list of season {ranking.snapshot['season']} by {day}.")
    index = team_index([(team["team_id"], team["team"]) for team in ranking.teams], league.rules)
    names = max(known, key=lambda one: one.date or date.max).ranks
    ranks = {team: int(at) for name, at in names.items() if (team := index.loosely(name))}
    unknown = [name for name in names if not index.loosely(name)]
    if not unknown:
        return ranks, []
    words = f"The poll {poll} names {some_of(unknown)}, which is no rated team."
    return ranks, [f"{words} {index.suggestion(unknown[0])}".strip()]

"""A poll's ranks, to set beside ours."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from config.errors import RamsError
from rams_core.competition.rules import Poll
from rams_core.names import TeamIndex, some_of
from tasks.analysis.source import LeagueSource
from tasks.ingest.aliases import team_index
from tasks.ingest.polls import listed_names, poll_lists
from warehouse.rankings import Ranking
from warehouse.standings import stored_polls

LONGEST_SEASON = timedelta(180)
DAYS_TO_PUBLISH = 3  # after the games that a list is of


class NoListError(RamsError):
    """A poll had no list by a ranking's day."""


def with_polls(
    source: LeagueSource, ranking: Ranking, polls: Sequence[str]
) -> tuple[Ranking, list[str]]:
    """Returns the ranking with a column for each poll, and any notices.

    A lone poll's column is `poll_rank`. Each of several has its name in front, as `ap_poll_rank`.
    """
    teams, notices = ranking.teams, list[str]()
    for poll, name in poll_titles(polls).items():
        column = f"{name}_poll_rank" if len(polls) > 1 else "poll_rank"
        ranks, told = poll_ranks(source, ranking, poll)
        teams = [team | {column: ranks.get(team["team_id"])} for team in teams]
        notices += told
    return replace(ranking, teams=teams), notices


def poll_titles(polls: Sequence[str]) -> dict[str, str]:
    stems = [Path(poll).stem for poll in polls]
    return dict(zip(polls, stems if len({*stems}) == len(stems) else polls, strict=True))


def poll_ranks(
    source: LeagueSource, ranking: Ranking, poll: str
) -> tuple[dict[str, int], list[str]]:
    """Returns the ranks by team id in its newest list by the ranking's day, and any notices.

    A poll is one of the league's settings, or else one that is stored, or else a file.
    """
    season, day = ranking.snapshot["season"], ranking.snapshot["as_of"]
    path = source.league.polls.get(poll, Path(poll))
    stored = stored_polls(source.archive_for("--poll"), source.name, season)
    if poll in stored and poll not in source.league.polls:
        lists: Sequence[Poll] = [Poll(date=when, ranks=own) for when, own in stored[poll].items()]
    else:
        days = pd.Series(pd.to_datetime([day - LONGEST_SEASON, day]))
        is_past = poll in source.league.polls and season < max(source.last_results(None))
        lists = poll_lists(path, source.league, season, days, is_past)
    if not (known := [one for one in lists if ((one.date or day) - day).days <= DAYS_TO_PUBLISH]):
        raise NoListError(f"{path} has no list of season {season} by {day}.")
    names = max(known, key=lambda one: one.date or date.max).ranks
    teams, notices = teams_named(list(names), _index(source, ranking), f"The poll {poll}")
    return {team: int(names[name]) for team, name in teams.items()}, notices


def names_from(
    source: LeagueSource, ranking: Ranking, path: Path
) -> tuple[dict[str, str], list[str]]:
    """Returns, by team id, what a user's list calls the team, and any notices."""
    return teams_named(listed_names(path, source.league), _index(source, ranking), str(path))


def teams_named(
    names: Sequence[str], index: TeamIndex, whose: str
) -> tuple[dict[str, str], list[str]]:
    """Returns the first of the names that means each team, by its id, and notices of the rest."""
    teams, unknown, notices = dict[str, str](), list[str](), list[str]()
    for name in names:
        if not (team := index.loosely(name)):
            unknown.append(name)
        elif teams.setdefault(team, name) != name:
            notices.append(f"{whose} has {teams[team]} and {name}, and only the first counts.")
    if unknown:
        words = f"{whose} names {some_of(unknown)}, which is no rated team."
        notices.append(f"{words} {index.suggestion(unknown[0])}".strip())
    return teams, notices


def poll_rows(
    polls: Mapping[str, Sequence[Poll]], index: TeamIndex
) -> tuple[pd.DataFrame, list[str]]:
    """Returns a season's rows of `polls`, and notices of the names that mean no team."""
    rows, notices = [], list[str]()
    for poll, lists in polls.items():
        for listed in lists:
            teams, told = teams_named(list(listed.ranks), index, f"The poll {poll}")
            rows += [(poll, listed.date, team, listed.ranks[name]) for team, name in teams.items()]
            notices += told
    return pd.DataFrame(rows, columns=["poll", "as_of", "team_id", "rank"]), [
        *dict.fromkeys(notices)
    ]


def _index(source: LeagueSource, ranking: Ranking) -> TeamIndex:
    teams = [(team["team_id"], team["team"]) for team in ranking.teams]
    return team_index(teams, source.league.rules)

"""Other people's lists: a poll's ranks to set beside ours, and a publisher's names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from operator import itemgetter
from pathlib import Path

import pandas as pd

from config.errors import RamsError
from rams_core.competition.rules import Poll
from rams_core.names import TeamIndex, some_of
from tasks.analysis.ratings.ranking import Listing
from tasks.analysis.source import LeagueSource
from tasks.ingest.aliases import team_index
from tasks.ingest.polls import listed_names, poll_lists
from warehouse.queries import Row
from warehouse.rankings import Ranking
from warehouse.standings import stored_polls

LONGEST_SEASON = timedelta(180)
DAYS_TO_PUBLISH = 3  # after the games that a list is of


def with_polls(source: LeagueSource, listing: Listing, polls: Sequence[str]) -> Listing:
    """Returns the listing with a column for each poll.

    A lone poll's column is `poll_rank`. Each of several has its name in front, as `ap_poll_rank`.
    """
    ranks, notices = poll_ranks(source, listing.ranking, polls)
    columns = {title: f"{title}_poll_rank" if len(polls) > 1 else "poll_rank" for title in ranks}
    teams = [
        team | {column: ranks[title].get(team["team_id"]) for title, column in columns.items()}
        for team in listing.ranking.teams
    ]
    return _with_teams(listing, teams, notices)


def poll_ranks(
    source: LeagueSource, ranking: Ranking, named: Sequence[str]
) -> tuple[dict[str, dict[str, int]], list[str]]:
    """Returns, by poll's title and team id, the newest ranks by the ranking's day, and any notices.

    A poll is one of the league's settings, or else one that is stored, or else a file. With none
    named, they are those of the league's that had a list by then.
    """
    season, day = ranking.snapshot["season"], ranking.snapshot["as_of"]
    stored = stored_polls(source.archive_for("--poll"), source.name, season)
    polls = named or [*(source.league.polls or stored)]
    are_stems_apart = len({Path(poll).stem for poll in polls}) == len(polls)
    ranks, notices = dict[str, dict[str, int]](), list[str]()
    for poll in dict.fromkeys(polls):
        path, is_set = source.league.polls.get(poll, Path(poll)), poll in source.league.polls
        if poll in stored and not is_set:
            lists: Sequence[Poll] = [Poll(date=at, ranks=own) for at, own in stored[poll].items()]
        else:
            days = pd.Series(pd.to_datetime([day - LONGEST_SEASON, day]))
            is_past = is_set and season < max(source.last_results(None))
            lists = poll_lists(path, source.league, season, days, is_past)
        if known := [one for one in lists if ((one.date or day) - day).days <= DAYS_TO_PUBLISH]:
            names = max(known, key=lambda one: one.date or date.max).ranks
            teams, told = teams_named(list(names), _index(source, ranking), f"The poll {poll}")
            title = Path(poll).stem if are_stems_apart else poll
            ranks[title] = {team: int(names[name]) for team, name in teams.items()}
            notices += told
        elif named:
            raise RamsError(f"{path} has no list of season {season} by {day}.")
    return ranks, notices


def under_other_names(source: LeagueSource, listing: Listing, path: Path) -> Listing:
    """Returns the listing with its teams as a user's list calls them."""
    index = _index(source, listing.ranking)
    names, remarks = teams_named(listed_names(path, source.league), index, str(path))
    if unnamed := [row["team"] for row in listing.short_rows if row["team_id"] not in names]:
        remarks.append(f"{path} has no name for {some_of(unnamed)}, so ours stands.")
    teams = [
        team | {"team": names.get(team["team_id"], team["team"])} for team in listing.ranking.teams
    ]
    return _with_teams(listing, teams, remarks)


def _with_teams(listing: Listing, teams: list[Row], remarks: Sequence[str]) -> Listing:
    return replace(
        listing, ranking=replace(listing.ranking, teams=teams), remarks=[*listing.remarks, *remarks]
    )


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
    return team_index(map(itemgetter("team_id", "team"), ranking.teams), source.league.rules)

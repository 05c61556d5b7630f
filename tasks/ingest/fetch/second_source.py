"""Looking on a scoreboard for the results that a file lacks, on as few days as will find them."""

from datetime import date, timedelta
from itertools import permutations
from typing import NamedTuple

import pandas as pd

from config.models import League
from config.rulebooks import rules_in
from rams_core.competition.rounds import matchups_to_go
from rams_core.games import OPEN, PLAYED, games_each, pairs_of
from tasks.ingest.fetch.scoreboard import STILL_CHANGING, Scoreboard
from tasks.ingest.parsing import ParsedFile, parse_file
from tasks.ingest.reconcile.second_source import has_knockout, merged
from tasks.ingest.reconcile.second_teams import as_first_names_them

# Each round looks so many days from where a game that is still lacking was listed.
REACHES = (0, 1, 2, 3, *range(10, 400, 7))
LONGEST_SEASON = timedelta(330)


class Lack(NamedTuple):
    """A game with no result, and the days on which it may have been played."""

    listed: date
    earliest: date


def search(board: Scoreboard, first: ParsedFile, league: League, name: str) -> tuple[int, date]:
    """Has `board` read the days that may hold what `first` lacks.

    Returns how many games past their day have a result in neither source, and the day before which
    nothing more is to be asked while the file stays as it is.
    """
    today, games = league.today(), first.games
    last = min(today, games["game_date"].min().date() + LONGEST_SEASON)
    results = games["game_date"][games["status"].isin(PLAYED)]
    stalled_on = (results.max() if len(results) else games["game_date"].min()).date()

    def both() -> pd.DataFrame:
        if not board.games():
            return games
        second = parse_file(board.as_file(), "its answers", board.league).games
        return merged(games, as_first_names_them(games, second, first.team_id), league, True)[0]

    now = both()
    if _lacks(games, league, stalled_on):
        # Scores are still corrected for some days, and a game may be brought forward into them.
        taken = now["status"].isin(PLAYED) & ~now.index.isin(results.index)
        soon = games["game_date"].between(pd.Timestamp(today), pd.Timestamp(today + STILL_CHANGING))
        recent = _around(today, STILL_CHANGING.days) if soon.any() else set()
        board.read_days(name, {*now["game_date"][taken].dt.date, *(d for d in recent if d <= last)})
        now = both()
    for reach in REACHES:
        if board.is_down or not (lacks := set(_lacks(now, league, stalled_on))):
            break
        near = {
            day
            for lack in lacks
            for day in _around(lack.listed, reach)
            if lack.earliest <= day <= last
        }
        if board.read_days(name, near):
            now = both()

    is_open = ~games["status"].isin([*PLAYED, "canceled"])
    days = now["game_date"][is_open.reindex(now.index, fill_value=True)].dt.date
    lacking = len(_lacks(now, league, stalled_on))
    next_due = min((day for day in days if day >= today - STILL_CHANGING * 2), default=date.max)
    # A file that has stalled between two rounds lists none of the games that it lacks.
    is_current = board.season == board.league.current_season()
    has_a_final = any(matchups_to_go(title) == 1 for title in games["round"].dropna())
    if is_current and has_knockout(league, games) and not has_a_final:
        last_listed = games["game_date"].max().date()
        board.read_days(name, pd.date_range(last_listed, last).date[1:])
        next_due = min(next_due, last_listed)
    return lacking, today if lacking or board.errors else next_due


def _lacks(games: pd.DataFrame, league: League, stalled_on: date) -> list[Lack]:
    today, days = league.today(), games["game_date"].dt.date
    lacks = [
        Lack(day, day if status == "postponed" else min(day, stalled_on) - STILL_CHANGING)
        for day, status in zip(days, games["status"], strict=True)
        if day < today and status in OPEN
    ]
    # Where each team is host to each other once, a game that has no row is known to be lacking.
    table = rules_in(league.rules, days.min())["table"] if league.rules else {}
    if (table | (league.table or {})).get("round_robin") == 2 and days.max() < today:
        unlisted = set(permutations(games_each(games).index, 2)).difference(pairs_of(games))
        lacks += [Lack(stalled_on, stalled_on - STILL_CHANGING) for _ in unlisted]
    return lacks


def _around(day: date, reach: int) -> set[date]:
    return {day + timedelta(offset) for offset in range(-reach, reach + 1)}

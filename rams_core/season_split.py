"""Splitting games into seasons, each named by the year in which it starts.

The calendar gives a first reading. At each break in play, the fixtures and teams can overrule it.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rams_core.errors import GamesError
from rams_core.games import SIDES, pairs_of
from rams_core.season import dates_of

SHORTEST_BREAK_DAYS = 21
SHORTEST_OFF_SEASON_DAYS = 45  # the summer of 2020 had 48
REMARKED_BREAK_DAYS = 60
# Longer than the stoppages of 2020, after which seasons went on.
LONGEST_BREAK_DAYS = 150
# Counted from a season's first game: the next may begin, and a winter break is unlikely to end.
NEXT_MAY_BEGIN_DAYS = 270
NEXT_IS_DUE_DAYS = 300
# Fixtures tell something once this share of all pairs of teams have met.
ROUND_ROBIN_SHARE = 0.7
ROUND_ROBIN_TEAMS = 4
PLAYOFF_SHARE_OF_TEAMS = 0.8
MOST_LISTED = 4
REMEDY = 'a season column, or season_start (--season-start) such as "08-01"'


class UnclearSeasonsError(GamesError):
    """The games can be split in more than one way."""


# What the games after a break look like, beside the season before it.
After = Literal[
    "surely owed",  # just the fixtures that were left, far beyond chance
    "owed",
    "playoffs",
    "new teams",  # fixtures begin again, and with other teams
    "repeats",
    "untold",
]


class StoredSeason(NamedTuple):
    """A season that has its number already, and the days of its results."""

    number: int
    first: date
    middle: date
    last: date


def seasons_of(
    games: pd.DataFrame, start: str | None, stored: Sequence[StoredSeason] = ()
) -> tuple[pd.Series, str | None]:
    """Returns each game's season, and a remark wherever the split was a judgement.

    `games` has `game_date`, `home_team_id`, `away_team_id` and `is_postseason`.
    """
    days = games["game_date"]
    if start:
        month, day = map(int, start.split("-"))
        return days.dt.year - (100 * days.dt.month + days.dt.day < 100 * month + day), None
    ordered = sorted(day.date() for day in days.unique())
    breaks = [(a, b) for a, b in pairwise(ordered) if (b - a).days >= SHORTEST_BREAK_DAYS]
    longest = max(((b - a).days for a, b in breaks), default=0)
    by_calendar = _by_calendar(ordered, breaks, longest)
    games = games.sort_values("game_date", kind="stable")
    firsts = {by_calendar[0]: ordered[0]}  # each season's first day
    for (last, first), named in zip(breaks, by_calendar[1:], strict=True):
        season, began = max(firsts.items())
        opening, resuming = games["game_date"].searchsorted(pd.to_datetime([began, first]))
        after = _what_follows(games.iloc[opening:resuming], games.iloc[resuming:])
        is_new = _is_new(after, named > season, began, last, first)
        named = named if named > season else first.year
        if is_new is None or (is_new and named <= season):
            raise UnclearSeasonsError(
                f"its games from {first} may begin a new season, or go on with that of {began}. "
                f"Give {REMEDY}."
            )
        if is_new:
            firsts[named] = first

    place = pd.to_datetime(list(firsts.values())).searchsorted(days, side="right") - 1
    seasons = keeping_numbers(pd.Series(np.array(list(firsts))[place], days.index), days, stored)
    if len(firsts) == 1:
        remark = f"It is one season, with a {longest}-day break. To split it, give {REMEDY}."
        return seasons, remark if longest >= REMARKED_BREAK_DAYS else None
    spans = [f"{name} ({span.min():%F} to {span.max():%F})" for name, span in days.groupby(seasons)]
    listed = ", ".join(spans if len(spans) <= MOST_LISTED else [*spans[:2], "...", spans[-1]])
    return seasons, f"Its seasons are taken to be {listed}. To choose, give {REMEDY}."


def keeping_numbers(
    seasons: pd.Series, days: pd.Series, stored: Sequence[StoredSeason]
) -> pd.Series:
    """Returns `seasons`, numbered in order and so that each stored one keeps its number."""
    spans = days.dt.date.groupby(seasons).agg(["min", "max"])
    numbers, near = dict[int, int](), timedelta(SHORTEST_OFF_SEASON_DAYS)
    for named, first, last in spans.itertuples() if stored else ():
        within = [season for season in stored if first <= season.middle <= last]
        if len(within) > 1:
            raise UnclearSeasonsError(
                f"its games from {first} to {last} now look like one season, and are stored as "
                f"{within[0].number} and {within[1].number}. Give {REMEDY}."
            )
        earlier = [season.number for season in stored if season.last < first - near] + [
            *numbers.values()
        ]
        later = [season.number for season in stored if season.first > last + near]
        number = max(min([named, *(taken - 1 for taken in later)]), max(earlier, default=0) + 1)
        if not within and number in later:
            raise UnclearSeasonsError(
                f"its games from {first} to {last} come between two stored seasons that leave "
                f"them no number. Give {REMEDY}."
            )
        numbers[named] = within[0].number if within else number
    return seasons.map(numbers) if numbers else seasons


def check_one_season(games: pd.DataFrame, days: np.ndarray) -> None:
    """Raises `GamesError` for results of several seasons, by their `season` or else their days."""
    has_a_break = (np.diff(np.unique(days)) >= np.timedelta64(SHORTEST_BREAK_DAYS, "D")).any()
    if ("season" in games or has_a_break) and _spans_seasons(games):
        raise GamesError(
            "The games seem to be of several seasons. Pass one season at a time, or, to rate them "
            "as one, give them all the same value in a column named season."
        )


def _spans_seasons(games: pd.DataFrame) -> bool:
    is_played = games["home_score"].notna()
    if "season" in games:
        return games["season"][is_played].nunique() > 1
    games = games[is_played]
    ids = {
        f"{side}_team_id": games.get(f"{side}_team_id", games[f"{side}_team"]).to_numpy()
        for side in SIDES
    }
    try:
        frame = pd.DataFrame({"game_date": dates_of(games), **ids, "is_postseason": False})
        return seasons_of(frame, None)[0].nunique() > 1
    except UnclearSeasonsError:
        return True


def _is_new(after: After, by_calendar: bool, began: date, last: date, first: date) -> bool | None:
    """Returns whether a season begins after the break from `last` to `first`. None is unclear."""
    gap, elapsed = (first - last).days, (first - began).days
    if by_calendar:
        if after == "surely owed" and elapsed < 365 + SHORTEST_OFF_SEASON_DAYS:
            return False
        # A few rounds and then a stoppage look like the tail of an earlier season.
        was_brief = elapsed - gap < SHORTEST_BREAK_DAYS and gap < LONGEST_BREAK_DAYS
        return None if was_brief and after != "new teams" else True
    if gap < SHORTEST_OFF_SEASON_DAYS or after in ("surely owed", "owed", "playoffs"):
        return False
    if after == "new teams":
        return True if elapsed >= NEXT_MAY_BEGIN_DAYS else None
    is_winter_break = last.month >= 10 and elapsed < NEXT_MAY_BEGIN_DAYS
    begins_again = after == "repeats" and gap >= REMARKED_BREAK_DAYS and not is_winter_break
    return None if begins_again or elapsed >= NEXT_IS_DUE_DAYS else False


def _what_follows(before: pd.DataFrame, later: pd.DataFrame) -> After:
    """Returns what the games after a break look like, beside the season's games before it."""
    hosted = Counter(pairs_of(before[~before["is_postseason"]]))
    teams = {*before["home_team_id"], *before["away_team_id"]}
    # About two rounds, so that the verdict stands as the file grows.
    coming = pairs_of(later.iloc[: len(teams)])
    playing = {team for fixture in coming for team in fixture}
    if playing <= teams and (
        later["is_postseason"].iloc[: len(teams)].all()
        or len(playing) <= PLAYOFF_SHARE_OF_TEAMS * len(teams) <= len(coming)
    ):
        return "playoffs"

    pairs = len(teams) * (len(teams) - 1)  # each both ways round
    met = {pair: hosted[pair] + hosted[pair[::-1]] for a, b in hosted for pair in ((a, b), (b, a))}
    if len(teams) < ROUND_ROBIN_TEAMS or not met or len(met) < ROUND_ROBIN_SHARE * pairs:
        return "untold"
    rounds = np.quantile(list(met.values()), 0.95, method="lower")

    def is_owed(pair: tuple[str, str]) -> bool:
        more_at_home = hosted[pair] - hosted[pair[::-1]]
        return bool(more_at_home < 0 or (more_at_home == 0 and met.get(pair, 0) < rounds))

    owed = [is_owed(pair) for pair in coming if teams.issuperset(pair)]
    by_chance = (1 - sum(not is_owed(pair) for pair in met) / pairs) ** sum(owed)
    if sum(owed) >= 0.9 * len(owed) and by_chance < 0.1:
        # After one round robin, or an unbalanced schedule, a new year may well open so too.
        is_balanced = rounds > 1 and len(met) == pairs and min(met.values()) >= rounds - 1
        is_sure = by_chance < 1e-3 and is_balanced and playing <= teams
        return "surely owed" if is_sure else "owed"
    if not playing <= teams:
        return "new teams"
    return "repeats" if sum(owed) <= 2 / 3 * len(owed) else "untold"


def _by_calendar(days: list[date], breaks: list[tuple[date, date]], longest: int) -> list[int]:
    """Returns the season of each stretch of play. The `longest` break has so many days."""
    # Next season can begin a few days short of a year after this one did.
    has_next_begun = any((b - days[0]).days > 345 and (b - a).days == longest for a, b in breaks)
    if (days[-1] - days[0]).days < 365 and longest < LONGEST_BREAK_DAYS and not has_next_begun:
        return [days[0].year] * (len(breaks) + 1)

    starts, ends = [days[0], *(b for _, b in breaks)], [*(a for a, _ in breaks), days[-1]]
    stretches = list(zip(starts, ends, strict=True))
    if any((end - begin).days > 365 for begin, end in stretches):
        raise UnclearSeasonsError(
            f"its games run all year round. Set window_days (--window-days) to rate so many days "
            f"at a time, or give {REMEDY}."
        )
    cut = _opening_day([(days[0] - timedelta(longest), days[0]), *breaks])
    middles = (begin + (end - begin) / 2 for begin, end in stretches)
    return [middle.year - (f"{middle:%m-%d}" < cut) for middle in middles]


def _opening_day(breaks: list[tuple[date, date]]) -> str:
    """Returns the month and day just after which the most, and the longest, breaks end."""
    weight: Counter[str] = Counter()
    for last, first in breaks:
        length = min((first - last).days, 365)
        weight.update(
            {f"{first - timedelta(back):%m-%d}": length for back in range(min(length, 30))}
        )
    most = max(weight.values())
    return next(
        name
        for _, first in reversed(breaks)
        for back in range(366)
        if weight[name := f"{first - timedelta(back):%m-%d}"] == most
    )

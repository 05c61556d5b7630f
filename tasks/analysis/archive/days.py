"""A season's game days: the week and the fingerprint of each."""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil, inf
from typing import Any

import pandas as pd

from rams_core.games import PLAYED, RATED_FACTS, in_rating_order
from tasks.analysis.answers import as_rows
from warehouse.snapshots import Held

# All that a rating job is given of a game: what a day's fingerprint covers, and the season,
# without which one that has a long break would be refused as two.
RATING_COLUMNS = [*RATED_FACTS, "home_is_eligible", "away_is_eligible", "is_unscored", "season"]
_DIVISIONS = slice(RATED_FACTS.index("home_division"), RATED_FACTS.index("away_division") + 1)


@dataclass(frozen=True)
class GameDay:
    as_of: date
    week: int
    results: int  # how many of the season's results, in rating order, are in by this day
    fingerprint: str
    held: Held | None = None  # its snapshot of the same games, if only the methods have changed


def game_days(games: pd.DataFrame, settings: Mapping[str, Any], season: int) -> list[GameDay]:
    """Returns the days of one season's results, which must be in rating order.

    With `window_days`, the games that its windows reach back to are among them.
    """
    # Released archives hold these bytes, so this hash alone is not a `Recipe`'s. Any change to
    # it would give every stored day a new version.
    start = json.dumps([1, settings], sort_keys=True).encode()
    columns = games[RATED_FACTS].assign(game_date=games["game_date"].dt.strftime("%Y-%m-%d"))
    # The hash must not depend on the types that a frame happened to arrive in.
    rows = [list(row.values()) for row in as_rows(columns)]
    is_barred = games.filter(["home_is_eligible", "away_is_eligible"]).isin([False]).to_numpy(bool)
    flags = zip(rows, is_barred.tolist(), games["is_unscored"].isin([True]), strict=True)
    for row, barred, is_unscored in flags:
        row[_DIVISIONS] = [name and name.lower() for name in row[_DIVISIONS]]
        row += barred if any(barred) else []
        row += ["unscored"] if is_unscored else []
    weeks = games["week"].where(games["season"] == season, -1).tolist()

    is_postseason, played = games["is_postseason"].tolist(), Counter[int]()

    days: list[GameDay] = []
    digest, window, week, results = hashlib.sha256(start), deque[tuple[date, bytes]](), 0, 0
    for text, group in groupby(rows, key=lambda row: row[0]):
        day, todays = date.fromisoformat(text), list(group)
        counts = Counter(number for number in weeks[results : results + len(todays)] if number >= 0)
        played.update(counts)
        if counts:
            is_free = not days or is_postseason[results]
            week = _week(week, counts, played, inf if is_free else _by_calendar(days, day))
        results += len(todays)
        if reach := settings.get("window_days"):
            window.append((day, hashlib.sha256(json.dumps(todays).encode()).digest()))
            while (day - window[0][0]).days >= reach:
                window.popleft()
            digest = hashlib.sha256(start + b"%d" % week + b"".join(part for _, part in window))
        else:
            digest.update(json.dumps([week, todays]).encode())
        if counts:
            days.append(GameDay(day, week, results, digest.hexdigest()))
    return days


def _week(last: int, today: Counter[int], played: Counter[int], furthest: float) -> int:
    """Returns the week of most of the day's games.

    A game that is moved keeps its week, and must not lead.

    So weeks never go back, and skip only with the calendar, or to a round that is half played.
    """
    due = [
        week
        for week in sorted(today)
        if week <= max(last + 1, furthest) or 2 * played[week] > max(played.values())
    ]
    return max(last, max(due, key=today.__getitem__, default=0))


def _by_calendar(days: Sequence[GameDay], day: date) -> int:
    """Returns the furthest week that the time since the last game explains, if weeks have kept to
    it."""
    first, last = days[0], days[-1]
    has_kept_time = (last.as_of - first.as_of).days / 7 - (last.week - first.week) < 2
    return last.week + ceil((day - last.as_of).days / 7) if has_kept_time else last.week


def results_rated_in(games: pd.DataFrame, season: int, window_days: int | None) -> pd.DataFrame:
    """Returns a season's results, and any others that its windows reach, in rating order."""
    played = games[games["status"].isin(PLAYED)]
    is_in, days = played["season"] == season, played["game_date"]
    if window_days and is_in.any():
        is_in = days.between(
            days[is_in].min() - pd.Timedelta(days=window_days - 1), days[is_in].max()
        )
    return in_rating_order(played[is_in])

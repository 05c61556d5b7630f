"""The simulated seasons that the odds page applies a fan's picks to, as chances.js reads them."""

import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from rams_core.games import SIDES, tie_word
from rams_core.grouping import grouped
from rams_core.schedule import Bools
from tasks.analysis.competition.picks import Seasons
from tasks.analysis.competition.stakes import Open
from tasks.report.site import phrases
from tasks.report.site.folder import digest
from tasks.report.site.games import LEAST_TIE_SHARE, OVERDUE
from tasks.report.site.season import SeasonSite
from tasks.report.views.odds import chance_cell
from tasks.report.words import chance
from warehouse.queries import Row

MOST_BYTES = 1_000_000  # before base64, which adds a third
# With fewer, a result that none of them has could still have more than one chance in a hundred.
LEAST_SEASONS = 300
RESULTS = {"W": "win", "D": "draw", "L": "loss"}
WORD = 32  # seasons


def shipped(season: SeasonSite, seasons: Seasons) -> Row | None:
    """Returns a row of bits for each game's home win, each one's tie and each team's outcome."""
    rows, count, results = seasons.rows, seasons.count, seasons.results
    while (count := count // WORD * WORD) >= 2 * LEAST_SEASONS:
        packed = zlib.compress(np.packbits(rows[:, :count], axis=1).tobytes(), 3)
        if len(packed) <= MOST_BYTES:
            break
        count = int(0.95 * count * MOST_BYTES / len(packed))
    else:
        return None
    rounds = grouped(zip(_rounds(seasons.games), seasons.games, strict=True))
    points = season.odds[-1].standings.setup.rules.table.points or {}
    happened = rows[2 * len(seasons.games) :]
    return {
        "seasons": count,
        "points": {letter: points.get(kind, 0) for letter, kind in RESULTS.items()},
        "bits": b64encode(packed).decode(),
        "games": list(_games(season, seasons.games, results.mean(axis=2).T)),
        "rounds": [_round(games, number) for number, games in rounds.items()],
        "first": next((at for at, number in enumerate(rounds) if number), 0),
        "outcomes": [outcome[:3] for outcome in seasons.outcomes],
        "pools": list(_pools(seasons.outcomes, happened)),
        "needs": _needs(seasons.outcomes, happened),
        "shades": "".join(chance_cell(percent / 100, False).style[-1] for percent in range(1, 101)),
    }


def _pools(outcomes: Sequence[Open], happened: Bools) -> Iterator[tuple[int, list[int]]]:
    """Yields the outcomes of one name, and how many come about, if that is so in every season."""
    for members in grouped((outcome.name, at) for at, outcome in enumerate(outcomes)).values():
        places = happened[members].sum(axis=0)
        if places.min() == places.max():
            yield int(places[0]), members


def _needs(outcomes: Sequence[Open], happened: Bools) -> list[list[int]]:
    """Returns, for each outcome, the others of its team that it never comes about without."""
    packed = np.packbits(happened, axis=1)
    by_team = grouped((outcome.team_id, at) for at, outcome in enumerate(outcomes))
    return [
        [
            other
            for other in by_team[outcome.team_id]
            if other != at and packed[at].any() and not (packed[at] & ~packed[other]).any()
        ]
        for at, outcome in enumerate(outcomes)
    ]


def _games(season: SeasonSite, games: Sequence[Row], shares: np.ndarray) -> Iterator[Row]:
    """Yields the games to pick.

    A game's key does not change from day to day, so that an address keeps its picks.
    """
    seen, sport = Counter[str](), season.cover.sport
    for game, (home, tie, away) in zip(games, shares, strict=True):
        teams = [game[f"{side}_team_id"] for side in SIDES]
        seen[name := repr([game["game_id"], *teams])] += 1
        first, second = phrases.in_order(
            sport, ("h", game["home_team"], home), ("a", game["away_team"], away)
        )
        draw = [("d", tie_word(sport), tie)] if tie >= LEAST_TIE_SHARE else []
        yield {
            "key": digest(f"{name}{seen[name]}")[:6],
            "ways": [(way, text, chance(p)) for way, text, p in (first, *draw, second)],
            "teams": teams if game["is_in_table"] else [],  # whose records it moves
            "parts": "".join(season.filters_of(key) for key in teams if key in season.teams),
        }


def _rounds(games: Sequence[Row]) -> Iterator[int]:
    """Yields each game's round. A new one begins when a team plays again."""
    number, busy = 1, set[str]()
    for day, of_the_day in groupby(games, lambda game: game["game_date"]):
        pairs = [{game["home_team_id"], game["away_team_id"]} for game in of_the_day]
        if day and day < games[0]["as_of"]:
            yield from [0] * len(pairs)
            continue
        for some in [pairs] if day else [[pair] for pair in pairs]:
            if not busy.isdisjoint(teams := set().union(*some)):
                number, busy = number + 1, set()
            busy |= teams
            yield from [number] * len(some)


def _round(games: Sequence[Row], number: int) -> tuple[str, int]:
    days = dict.fromkeys(phrases.day(games[at]["game_date"], False) for at in (0, -1))
    title = " to ".join(filter(None, days)) or f"Undated games, part {number}"
    return title if number else OVERDUE, len(games)

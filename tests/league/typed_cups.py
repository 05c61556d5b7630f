"""Simulated cups, as their keeper's file stands on each night.

They have groups, byes, two legs, replays and a game for third place. The keeper writes some known
sides by name, and leaves others as places.
"""

import random
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

from config.clock import utc_now

HEADER = "Match,Date,Round,Home,Away,Score"
NAMES = [
    "Alder",
    "Birch",
    "Cedar",
    "Damson",
    "Elm",
    "Fir",
    "Gorse",
    "Hazel",
    "Ivy",
    "Juniper",
    "Larch",
    "Maple",
]
ROUNDS = {8: "Quarter-final", 4: "Semi-final", 2: "Final"}


@dataclass(frozen=True)
class Side:
    team: str
    place: str  # as the draw has it
    known_from: int = 0  # the night
    is_of_a_table: bool = False


@dataclass
class Row:
    number: int
    night: int
    round: str
    sides: tuple[Side, Side]
    score: str
    are_named: tuple[bool, bool]
    listed_from: int = 0


class TypedCup:
    def __init__(self, seed):
        self._rng = rng = random.Random(seed)
        self._rows, self._night, self.places = [], 0, Counter(champion=1)
        self._is_live = rng.random() < 0.5
        alive = self._groups(rng.choice([2, 4])) if rng.random() < 0.5 else self._with_byes()
        while len(alive) > 2:
            alive, beaten = self._round(ROUNDS[len(alive)], alive)
        if None not in beaten and rng.random() < 0.6:
            self._round("Third place", beaten, legs=1)
            self.places["third_place"] = 1
        self.champion = self._round("Final", alive)[0][0].team

    def nights(self):
        """Yields the file before the first game, and after each day's."""
        for night in range(self._night + 1):
            first = utc_now().date() - timedelta(night + 1) if self._is_live else date(2024, 6, 1)
            rows = (row for row in self._rows if row.listed_from <= night)
            yield "\n".join([HEADER, *(self._line(row, night, first) for row in rows)])

    def _line(self, row, night, first):
        is_played = row.night <= night
        sides = [
            side.team
            if (is_named and side.known_from <= night) or (is_played and side.is_of_a_table)
            else side.place
            for side, is_named in zip(row.sides, row.are_named, strict=True)
        ]
        day = first + timedelta(row.night)
        return f"{row.number},{day},{row.round},{','.join(sides)},{row.score if is_played else ''}"

    def _add(self, night, name, sides, score, listed_from=0):
        are_named = tuple(self._rng.random() < 0.5 for _ in sides)
        self._rows.append(
            Row(len(self._rows) + 1, night, name, sides, score, are_named, listed_from)
        )
        self._night = max(self._night, night)
        return len(self._rows)

    def _groups(self, count):
        """Each group ends in the order of its names. Returns the first two of each, crossed."""
        places = {}
        for at, letter in enumerate("ABCD"[:count]):
            teams = [Side(name, name) for name in NAMES[3 * at : 3 * at + 3]]
            for night, pair in enumerate(combinations(teams, 2), 1):
                self._add(night, f"Group {letter}", pair, "2-0")
            for rank in (1, 2):
                places[rank, at] = Side(teams[rank - 1].team, f"{rank}{letter}", 3, True)
        return [side for at in range(count) for side in (places[1, at], places[2, at ^ 1])]

    def _with_byes(self):
        teams = [Side(name, name) for name in NAMES[: self._rng.randint(3, 8)]]
        for at in range(2 ** (len(teams) - 1).bit_length() - len(teams)):
            teams.insert(2 * at + 1, Side("BYE", "BYE"))
        return teams

    def _round(self, name, sides, legs=None):
        legs, night = legs or self._rng.choice([1, 1, 2]), self._night + 1
        pairs = zip(sides[::2], sides[1::2], strict=True)
        ends = [self._matchup(name, pair, legs, night) for pair in pairs]
        return [winner for winner, _ in ends], [loser for _, loser in ends]

    def _matchup(self, name, pair, legs, night):
        rng, turned = self._rng, pair[::-1]
        if pair[1].team == "BYE":
            return Side(pair[0].team, f"W{self._add(night, name, pair, '')}"), None
        self.places[name.lower().replace("-", "_").replace(" ", "_")] += 2
        is_won = rng.random() < 0.5
        scores = ["0-2", "1-1 (3-4 pens)"] if is_won else ["2-0", "1-1 (4-3 pens)"]  # turned
        if legs == 2:
            first, second = rng.choice([("1-0", "0-0" if is_won else "3-0"), ("1-1", scores[0])])
            numbers = (
                self._add(night, name, pair, first),
                self._add(night + 1, name, turned, second),
            )
            number, night = rng.choice(numbers), night + 1
        elif rng.random() < 0.3:
            number, again = (
                self._add(night, name, pair, "0-0"),
                rng.choice([name, f"{name} replay"]),
            )
            self._add(night + 1, again, turned, scores[0], listed_from=night)
            night += 1
        else:
            number = self._add(night, name, turned, rng.choice(scores))
        winner, loser = pair if is_won else turned
        return Side(winner.team, f"W{number}", night), Side(loser.team, f"L{number}", night)

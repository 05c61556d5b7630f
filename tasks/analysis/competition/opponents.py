"""Whom each team of a cup is likeliest to meet in each round."""

from collections import Counter, defaultdict

import numpy as np

from rams_core.competition.odds.simulation import Batch
from rams_core.competition.season import SeasonState

MOST_OPPONENTS, LEAST_SEASONS = 3, 30
# By team id and round: opponents' ids, each with its chance if the team plays in that round.
Opponents = dict[str, dict[str, list[tuple[str, float]]]]


class Meetings:
    """Watches a day's seasons as they are played out."""

    def __init__(self, now: SeasonState) -> None:
        playoffs = now.position.playoffs
        self._matchups = playoffs.knockout.matchups if playoffs else []
        self._ids = now.position.ids
        # By round and team, the seasons in which it met each opponent.
        self._met = defaultdict[str, dict[str, Counter[str]]](lambda: defaultdict(Counter))

    def see(self, batch: Batch) -> None:
        for number, played in batch.played_out.played.items() if batch.played_out else ():
            met, size = self._met[self._matchups[number].name], len(self._ids)
            pairs, counts = np.unique(
                played.first.astype(int) * size + played.second, return_counts=True
            )
            for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
                first, second = self._ids[pair // size], self._ids[pair % size]
                met[first][second] += count
                met[second][first] += count

    @property
    def likeliest(self) -> Opponents:
        opponents: Opponents = defaultdict(dict)
        for name, met in self._met.items():
            for team, others in met.items():
                if (total := others.total()) >= LEAST_SEASONS:
                    opponents[team][name] = [
                        (key, round(count / total, 3))
                        for key, count in others.most_common(MOST_OPPONENTS)
                    ]
        return opponents

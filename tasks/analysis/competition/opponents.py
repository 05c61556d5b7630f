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
        self._seasons = defaultdict[str, Counter[int]](Counter)  # by round, and two teams' numbers

    def see(self, batch: Batch) -> None:
        for number, played in batch.played_out.played.items() if batch.played_out else ():
            pairs, counts = np.unique(
                played.first.astype(int) * len(self._ids) + played.second, return_counts=True
            )
            met = dict(zip(pairs.tolist(), counts.tolist(), strict=True))
            self._seasons[self._matchups[number].name].update(met)

    @property
    def likeliest(self) -> Opponents:
        opponents: Opponents = defaultdict(dict)
        for name, seasons in self._seasons.items():
            met = defaultdict[str, Counter[str]](Counter)
            for pair, count in seasons.items():
                first, second = (self._ids[at] for at in divmod(pair, len(self._ids)))
                met[first][second] += count
                met[second][first] += count
            for team, others in met.items():
                if (total := others.total()) >= LEAST_SEASONS:
                    most = others.most_common(MOST_OPPONENTS)
                    opponents[team][name] = [(key, round(count / total, 3)) for key, count in most]
        return opponents

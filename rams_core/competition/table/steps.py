"""The tie-break steps. Each gives a figure for every level team, and the higher is the better.

A NaN means that the step does not apply to that set of teams.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.table.tally import REGULATION, SHOOTOUT, Array, Level, ratio
from rams_core.methods.catalogue import BUILT_IN_RANKS
from rams_core.schedule import Floats, Ints

LEAST_COMMON_GAMES = 4
NAMED, LOT, WENT_ON, SHARED = "named", "lot", "went_on", "shared"


class Step(NamedTuple):
    words: str  # {point} is what the sport calls its scores
    figures: Callable[[Level], Floats]
    format: str | None = "g"  # None: the figures would tell a reader nothing
    is_negated: bool = False  # fewer is better


def _head_to_head(level: Level) -> Floats:
    if level.tally.points:
        return level.sum(level.tally.earned, level.is_mutual)
    return level.record(level.is_mutual)


def _head_to_head_even(level: Level) -> Floats:
    counts = level.is_mutual & ~level.per_game(level.tally.meetings["odd"])
    return ratio(level.sum(level.tally.earned, counts), counts.sum(axis=2))


def _all_met(level: Level) -> Floats:
    rivals = level.sum(level.tally.meetings["first"], level.is_mutual)
    return np.where(rivals == level.teams.shape[1] - 1, level.record(level.is_mutual), np.nan)


def _sweep(level: Level) -> Floats:
    record = _all_met(level)
    return np.asarray(1.0 * (record == 1) - (record == 0))


def _in_the_conference(level: Level) -> Array:
    return level.per_game(level.tally.is_in_conference)


def _against_the_best(level: Level) -> Floats:
    """Returns a figure for the records against common opponents.

    Each common opponent outweighs all that have worse records.
    """
    weight = np.exp(np.log(1e8) * (level.opponents(level.tally.conference_record) - 0.5))
    return level.sum(
        level.tally.share, weight * (level.is_common & _in_the_conference(level))
    ).round(4)


def _conference_schedule(level: Level) -> Floats:
    counts = _in_the_conference(level)
    return ratio(
        (level.opponents(level.tally.conference_record) * counts).sum(axis=2), counts.sum(axis=2)
    )


def _season_series(level: Level) -> Floats:
    opponent = level.per_game(level.tally.opponent)
    lead = 1 * level.per_game(level.tally.won) - level.per_game(level.tally.lost)
    series = (
        (lead * (opponent == rival[:, None, None])).sum(axis=2) > 0 for rival in level.teams.T
    )
    return np.asarray(sum(series, np.zeros(level.teams.shape)) == level.teams.shape[1] - 1, float)


def _record_in(part: str) -> Callable[[Level], Floats]:
    return lambda level: level.per_team(level.tally.record_within(part))


def _same_group_record(level: Level) -> Floats:
    is_one_group = np.ptp(level.per_team(level.tally.field.group), axis=1, keepdims=True) == 0
    return np.where(is_one_group, _record_in("group")(level), np.nan)


def _other_groups_record(level: Level) -> Floats:
    tally, field = level.tally, level.tally.field
    return level.record(level.per_game(tally.is_in_conference & ~tally.is_within(field.group)))


def _group_order(level: Level) -> Floats:
    group, rank = level.per_team(level.tally.field.group), level.per_team(level.tally.group_rank)
    is_ahead = (group[:, None] == group[:, :, None]) & (rank[:, None] < rank[:, :, None])
    return np.asarray(~is_ahead.any(axis=2), float)


def _enough_common_games(level: Level) -> Floats:
    is_enough = level.is_common.sum(axis=2) >= LEAST_COMMON_GAMES
    return np.where(is_enough, level.record(level.is_common), np.nan)


def _opponents_percentage(level: Level, counts: Array | bool) -> Floats:
    tally = level.tally
    wins = (level.opponents(tally.wins) * counts).sum(axis=2)
    return np.nan_to_num(ratio(wins, level.sum(tally.played[tally.opponent], counts)))


def _ranks_within(values: Floats, codes: Ints) -> Floats:
    """Returns, per season and team, 1 plus the teams of its code with a higher value."""
    return pd.DataFrame(-values.T.round(9)).groupby(codes).rank(method="min").to_numpy().T


def _scoring_places(level: Level, codes: Ints) -> Floats:
    tally, (seasons, row) = level.tally, np.unique(level.seasons, return_inverse=True)
    scored, allowed = tally.total(tally.scored[seasons]), tally.total(tally.allowed[seasons])
    both = _ranks_within(scored, codes) + _ranks_within(-allowed, codes)
    return np.asarray(-both[row[:, None], level.teams])


def _against_playoff_teams(level: Level, is_same_conference: bool) -> Floats:
    tally, conference = level.tally, level.tally.field.conference
    is_in, seasons = np.zeros(tally.percentage.shape, bool), np.unique(level.seasons)
    is_in[seasons] = _ranks_within(tally.percentage[seasons], conference) <= tally.playoff_places
    return level.record(
        level.opponents(is_in) & level.per_game(tally.is_within(conference) == is_same_conference)
    )


def _last_half(level: Level) -> Floats:
    """Returns a figure for the last half of the conference games, and then for one game further
    back at a time."""
    counts = _in_the_conference(level)
    from_end = counts[..., ::-1].cumsum(axis=2)[..., ::-1]
    half, records = from_end[..., :1] // 2, np.zeros(level.teams.shape)
    for further in range(int(half.max()) + 2):
        is_level = np.ptp(records.round(9), axis=1, keepdims=True) == 0
        records = np.where(is_level, level.record(counts & (from_end <= half + further)), records)
    return records


def _rank(name: str) -> Callable[[Level], Floats]:
    return lambda level: -np.nan_to_num(level.per_team(level.tally.field.ranks[name]), nan=np.inf)


def _named(level: Level) -> Floats:
    place = level.per_team(level.tally.field.named_place)
    return np.where(np.ptp(np.floor(place), axis=1, keepdims=True) == 0, -place, np.nan)


def _opponents_points(level: Level) -> Floats:
    """Returns, per set, team and game, what its opponent has in the table."""
    return level.opponents(level.tally.table_points if level.tally.points else level.tally.wins)


def _lot(level: Level) -> Floats:
    return level.per_team(level.tally.field.lot)


RECORD = ".3f"
EARNED = ".6g"  # table points, or a record where the table has none
STEPS = {
    "points": Step("points", lambda level: level.per_team(level.tally.table_points)),
    "points_per_game": Step(
        "points per game",
        lambda level: level.per_team(level.tally.table_points / np.maximum(level.tally.played, 1)),
        RECORD,
    ),
    "percentage": Step(
        "winning percentage", lambda level: level.per_team(level.tally.percentage), RECORD
    ),
    "fewer_games": Step(
        "fewer games played", lambda level: -level.per_team(level.tally.played), "g", True
    ),
    "wins": Step("wins", lambda level: level.sum(level.tally.won)),
    "away_wins": Step(
        "away wins", lambda level: level.sum(level.tally.won, level.per_game(level.tally.is_away))
    ),
    "regulation_wins": Step(
        "regulation wins",
        lambda level: level.sum(level.tally.won, level.per_game(level.tally.ending) == REGULATION),
    ),
    "wins_without_shootout": Step(
        "regulation and overtime wins",
        lambda level: level.sum(level.tally.won, level.per_game(level.tally.ending) != SHOOTOUT),
    ),
    "score_difference": Step(
        "{point} difference", lambda level: level.sum(level.tally.margin), "+g"
    ),
    "score_ratio": Step(
        "{point} ratio",
        lambda level: (
            level.sum(level.tally.scored) / np.maximum(level.sum(level.tally.allowed), 0.5)
        ),
        RECORD,
    ),
    "points_for": Step("{point}s scored", lambda level: level.sum(level.tally.scored)),
    "points_against": Step(
        "{point}s conceded", lambda level: -level.sum(level.tally.allowed), "g", True
    ),
    "away_points_for": Step(
        "away {point}s",
        lambda level: level.sum(level.tally.scored, level.per_game(level.tally.is_away)),
    ),
    "head_to_head": Step("head to head", _head_to_head, EARNED),
    "head_to_head_even": Step("head to head, less any odd game", _head_to_head_even, RECORD),
    "head_to_head_sweep": Step("a head-to-head sweep", _sweep, None),
    "head_to_head_all_met": Step("head to head", _all_met, RECORD),
    "common_conference_games": Step(
        "common conference opponents",
        lambda level: level.record(level.is_common & _in_the_conference(level)),
        RECORD,
    ),
    "best_common_opponent": Step(
        "its results against the best common opponent", _against_the_best, None
    ),
    "conference_schedule": Step("its conference opponents' records", _conference_schedule, RECORD),
    "season_series": Step("head to head, winning each season series", _season_series, None),
    "head_to_head_difference": Step(
        "head-to-head {point} difference",
        lambda level: level.sum(level.tally.margin, level.is_mutual),
        "+g",
    ),
    "head_to_head_points_for": Step(
        "head-to-head {point}s", lambda level: level.sum(level.tally.scored, level.is_mutual)
    ),
    "head_to_head_away_points_for": Step(
        "head-to-head away {point}s",
        lambda level: level.sum(
            level.tally.scored, level.is_mutual & level.per_game(level.tally.is_away)
        ),
    ),
    "group_winner": Step(
        "leading its {group}",
        lambda level: 1.0 * (level.per_team(level.tally.group_rank) == 1),
        None,
    ),
    "group_order": Step("the {group} tie-break", _group_order, None),
    "group_record": Step("{group} record", _record_in("group"), RECORD),
    "same_group_record": Step("{group} record", _same_group_record, RECORD),
    "other_groups_record": Step("record against the other {group}s", _other_groups_record, RECORD),
    "conference_record": Step("conference record", _record_in("conference"), RECORD),
    "conference_last_half": Step("the last half of conference games", _last_half, RECORD),
    "conference_difference": Step(
        "{point} difference in the conference",
        lambda level: level.sum(level.tally.margin, _in_the_conference(level)),
        "+g",
    ),
    "common_games": Step("common games", lambda level: level.record(level.is_common), RECORD),
    "four_common_games": Step("common games", _enough_common_games, RECORD),
    "common_games_difference": Step(
        "{point} difference in common games",
        lambda level: level.sum(level.tally.margin, level.is_common),
        "+g",
    ),
    "strength_of_victory": Step(
        "strength of victory",
        lambda level: _opponents_percentage(level, level.per_game(level.tally.won)),
        RECORD,
    ),
    "strength_of_schedule": Step(
        "strength of schedule", lambda level: _opponents_percentage(level, True), RECORD
    ),
    "buchholz": Step("Buchholz", lambda level: _opponents_points(level).sum(axis=2)),
    "sonneborn_berger": Step(
        "Sonneborn-Berger",
        lambda level: (_opponents_points(level) * level.per_game(level.tally.share)).sum(axis=2),
    ),
    "conference_scoring_ranks": Step(
        "conference ranks in {point}s for and against",
        lambda level: _scoring_places(level, level.tally.field.conference),
        is_negated=True,
    ),
    "league_scoring_ranks": Step(
        "league ranks in {point}s for and against",
        lambda level: _scoring_places(level, 0 * level.tally.field.conference),
        is_negated=True,
    ),
    "against_winning_teams": Step(
        "record against teams at .500 or better",
        lambda level: level.record(level.opponents(level.tally.percentage >= 0.5)),
        RECORD,
    ),
    "against_own_playoff_teams": Step(
        "record against its conference's playoff teams",
        lambda level: _against_playoff_teams(level, True),
        RECORD,
    ),
    "against_other_playoff_teams": Step(
        "record against the other conference's playoff teams",
        lambda level: _against_playoff_teams(level, False),
        RECORD,
    ),
    **{
        name: Step(f"{ranking.title} rank", _rank(name), "g", True)
        for name, ranking in BUILT_IN_RANKS.items()
    },
}
OF_SCORES = {name for name, step in STEPS.items() if "{point}" in step.words}
# These need what we do not store, so a lot stands in for them and no later step is reached.
UNSTORED = {
    "touchdowns": "net touchdowns",
    "fair_play": "fair play",
    "playoff": "a play-off",
    "coin": "a coin toss",
    SHARED: "a shared place",
}
EVERY_STEP = STEPS | {
    NAMED: Step("the league's ruling", _named, None),
    LOT: Step("a fixed lot", _lot, None),
    WENT_ON: Step(
        "cards, a lot or some such step, since it went through",
        lambda level: level.per_team(np.asarray(level.tally.field.went_on)),
        None,
    ),
    **{
        name: Step(f"a fixed lot, in place of {words}, which is not stored", _lot, None)
        for name, words in UNSTORED.items()
    },
}

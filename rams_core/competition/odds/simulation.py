"""Odds, by playing out a season many times through the league's own table and bracket."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rams_core.competition.knockout.play import PlayedOut
from rams_core.competition.knockout.series import Luck
from rams_core.competition.odds.outcomes import Outcome
from rams_core.competition.odds.position import Position
from rams_core.competition.odds.settled import (
    as_finishes,
    finish_bounds,
    table_finishes,
)
from rams_core.competition.selection.stand_in import ranks_stand_in
from rams_core.competition.table.places import Places
from rams_core.competition.table.split import after_split, sections_by
from rams_core.competition.table.tally import OVERTIME, SHOOTOUT, Array, Games
from rams_core.cores import cores
from rams_core.forecasts.prospects import Draws, Prospects
from rams_core.schedule import Bools, Floats, Ints

SEED = 0
GAMES_AT_ONCE = 3_000_000  # in a batch of seasons
MOST_THREADS = 4
SHOOTOUT_SHARE = 0.35  # of the games that need overtime
LIKE_GAMES = 12  # a simulated game has the bonus points of one of so many with like margins


@dataclass(frozen=True, eq=False)
class Chances:
    outcomes: list[Outcome]
    probability: Floats  # per outcome and team
    is_settled: Bools
    # Per result (a home win, a tie, an away win) and coming game: fixture, title game or matchup.
    seasons_with: Floats
    # By outcome: per result, game and watched team, the seasons in which it happened.
    given: dict[str, Floats]
    # By open matchup: per side and team, the chance that it is there; and that it then wins too.
    matchups: dict[int, Floats]
    points: Floats  # per team, the mean of its table points
    is_on: Floats  # per fixture of the prospects, the chance that it is played


class Batch(NamedTuple):
    finishes: Array  # per way, season and team
    results: Bools  # a home win, a tie and an away win, per coming game and season
    places: Places
    played_out: PlayedOut | None


def chances_of(
    position: Position,
    prospects: Prospects,
    simulations: int,
    watched: Ints | None = None,
    on_batch: Callable[[Batch], None] | None = None,
) -> Chances:
    """Returns each outcome's chances.

    `watched` has a row of teams for each coming game, whose odds are counted by its result.
    """
    field, outcomes, (best, worst) = position.field, position.outcomes, finish_bounds(position)
    is_proved = np.array([outcome.is_settled(best, worst) for outcome in outcomes])
    if not len(prospects.home) and is_proved[:, field.is_listed | ~field.is_listed.any()].all():
        simulations = 1  # every season would end alike

    size, results = len(field.group), len(position.tally.games.home)
    counts, seasons_with, given = np.zeros(()), np.zeros(()), dict[str, Floats]()
    matchups, points, is_on = dict[int, Floats](), np.zeros(size), np.zeros(len(prospects.home))
    for batch in batches(position, prospects, np.random.default_rng(SEED), simulations):
        finishes, ways, places, played_out = batch
        if on_batch:
            on_batch(batch)
        counts = counts + [outcome.happened(finishes).sum(axis=0) for outcome in outcomes]
        points += places.tally.table_points.sum(axis=0) if places.tally.points else np.nan
        is_played = places.tally.games.is_on
        is_on += places.tally.seasons if is_played is None else is_played[:, results:].sum(axis=0)
        for number, (first, second, is_won, *_) in played_out.played.items() if played_out else ():
            sides = (first, is_won), (second, ~is_won)
            seen = (
                [np.bincount(team, minlength=size) for team, _ in sides],
                [np.bincount(team, won, size) for team, won in sides],
            )
            matchups[number] = matchups.get(number, 0) + np.array(seen, "f") / simulations
        seasons_with = seasons_with + np.count_nonzero(ways, axis=2)
        if watched is not None:
            ways = ways.astype("f")
            for outcome in (outcome for outcome in outcomes if outcome.title):
                happened = outcome.happened(finishes).T.astype("f")
                both = np.stack([np.vecdot(ways, happened[teams]) for teams in watched.T], axis=2)
                given[outcome.name] = given.get(outcome.name, 0) + both.astype(float)
    probability = counts / simulations
    # A source's own draw can overrule the seeds in ways that the proof does not try.
    is_foreseen = (
        np.array([outcome.happened(best[:, None])[0] for outcome in outcomes]) == probability
    )
    return Chances(
        outcomes,
        probability,
        is_proved & is_foreseen,
        seasons_with,
        given,
        matchups,
        points / simulations,
        is_on / simulations,
    )


def batches(
    position: Position, prospects: Prospects, rng: Generator, simulations: int
) -> Iterator[Batch]:
    """Yields so many seasons, a few at a time. Each batch has its own luck, on any core."""
    size = len(position.tally.games.home) + len(prospects.home) + 8 * len(position.ids)
    ends = np.linspace(0, simulations, 1 - (-simulations * size // GAMES_AT_ONCE)).astype(int)
    counts = [int(count) for count in np.diff(ends) if count]
    with ThreadPoolExecutor(threads := min(MOST_THREADS, cores())) as pool:
        under_way = deque[Future[Batch]]()
        for job in zip([rng, *rng.spawn(len(counts))], counts, strict=False):
            under_way.append(pool.submit(play_out, position, prospects, *job))
            if len(under_way) > threads:
                yield under_way.popleft().result()
        yield from (future.result() for future in under_way)


def play_out(position: Position, prospects: Prospects, rng: Generator, seasons: int) -> Batch:
    """Returns one batch of simulated seasons.

    The prospects' fixtures are those that are owed, and then any that a split may bring.
    """
    luck, leads = None, np.zeros((0, seasons), "f")
    if len(prospects.doubt) and (len(prospects.home) or position.playoffs or position.selection):
        luck = Luck(prospects, prospects.strengths(rng, seasons), rng)
        leads = prospects.leads(rng, luck.strengths)
    games = _with_fixtures(position, prospects, rng, leads)
    field = replace(position.field, lot=rng.random((seasons, len(position.ids))))
    if position.reads_ranks and len(leads):
        today, final = map(position.schedules.resumes, (position.tally.games, games))
        field = replace(field, ranks=ranks_stand_in(today, final))
    leads = leads[: len(position.fixtures.home)]
    if position.section_fixtures and (split := position.format.split):
        is_early = np.arange(len(games.home)) < len(position.tally.games.home) + len(leads)
        before = position.places_after(field, games._replace(is_on=np.tile(is_early, (seasons, 1))))
        section = sections_by(before, split)
        field = after_split(field, before, split, section)
        games = games._replace(is_on=is_early | (section[:, games.home] == section[:, games.away]))
    places, played_out = position.places_after(field, games), None
    leads = np.vstack([leads, *position.fill_field(places, games, luck)], dtype="f")
    finishes = [table_finishes(places)]
    if position.playoffs:
        played_out = PlayedOut(position.playoffs, places, finishes[0][position.entry_way], luck)
        leads = np.vstack([leads, played_out.next_leads])
        finishes.append(as_finishes(played_out.achieved))
    if places.is_champion is not None:
        finishes.append(as_finishes(places.is_champion[None]))
    width = prospects.tie_width
    results = np.array([leads > width, np.abs(leads) <= width, leads < -width])
    return Batch(np.vstack(finishes), results, places, played_out)


def _with_fixtures(position: Position, prospects: Prospects, rng: Generator, leads: Draws) -> Games:
    real, owed, later = position.tally.games, position.fixtures, position.section_fixtures
    marks = (owed.followed_by(later) if later else owed).marks
    size, width = np.abs(leads), prospects.overtime_width
    ending = (size <= width) * np.int8(OVERTIME)
    ending[size <= SHOOTOUT_SHARE * width] = SHOOTOUT
    home_score, away_score = prospects.scores(rng, leads)
    results = [np.ascontiguousarray(values.T) for values in (home_score, away_score, ending)]
    if real.bonuses is not None:
        results.append(_bonuses(real, real.bonuses, home_score - away_score, rng).mT)
    return real.followed_by(Games(prospects.home, prospects.away, marks, *results))


def _bonuses(real: Games, bonuses: Floats, margins: Draws, rng: Generator) -> Floats:
    """Returns both sides' bonus points, as in some real game that had about the same margin."""
    margin = (real.home_score - real.away_score)[0]
    order = np.argsort(both := np.append(margin, -margin), kind="stable")
    near = np.searchsorted(both[order], margins) + rng.integers(LIKE_GAMES, size=margins.shape)
    # A winner's never come from a loser's.
    edge = len(margin)
    near = (near - LIKE_GAMES // 2).clip(
        edge * (margins > 0), np.where(margins < 0, edge, 2 * edge) - 1
    )
    return np.array([sides.ravel()[order[near]] for sides in (bonuses, bonuses[::-1])])

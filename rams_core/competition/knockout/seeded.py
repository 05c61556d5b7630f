"""The knockout that a league's seeds stand for, in which the best meet last."""

from collections.abc import Collection, Iterator, Sequence

from rams_core.competition.format import (
    Drawn,
    Entrant,
    Hosting,
    Knockout,
    Loser,
    Matchup,
    Place,
    Pool,
    Pot,
    Winner,
)
from rams_core.competition.rounds import LAST_ROUNDS
from rams_core.competition.rules import Opening, Playoffs


def seeded_knockout(rules: Playoffs, pools: Sequence[Pool], seeded: Collection[str]) -> Knockout:
    """Returns a bracket for each pool, with a place for each of its teams that is `seeded`.

    The winners of two conferences meet in a final.
    """
    knockout, has_final = Knockout(pools), rules.per == "conference" and len(pools) == 2
    winners = []
    for pool in range(len(pools)):
        count = sum(team in seeded for team in pools[pool].teams)
        entrants: list[Entrant] = [Place(pool, seed) for seed in range(1, count + 1)]
        if rules.opening and count == rules.places:
            entrants = _after_opening_games(knockout, entrants, pool, rules.opening)
        elif rules.play_in and count == rules.places:
            entrants = _after_play_in(knockout, entrants, pool)
        winners.append(add_bracket(knockout, entrants, pool, rules, later_rounds=int(has_final)))
    if has_final:
        depth = 1 + max((matchup.depth for matchup in knockout.matchups), default=0)
        final = _matchup(rules, (winners[0], winners[1]), {0, 1}, depth, 1)
        winners = [Winner(knockout.add(final))]
    knockout.champions.extend(winners)
    return knockout


def add_bracket(
    knockout: Knockout,
    entrants: Sequence[Entrant],
    pool: int,
    rules: Playoffs,
    later_rounds: int = 0,
) -> Entrant:
    """Adds the matchups of entrants that are in order of seed, and returns their winner."""
    rounds = _rounds_for(len(entrants))
    alive = [
        entrants[seed - 1] if seed <= len(entrants) else None
        for seed in seeds_down_the_bracket(rounds)
    ]
    for depth in range(1, rounds + 1):
        left = rounds - depth + 1
        if rules.reseed and depth > 1:
            slots = [tuple(range(len(alive)))] * len(alive)
            knockout.pots.append(Pot([*filter(None, alive)], slots, is_by_seed=True))
            alive = [
                Drawn(len(knockout.pots) - 1, seed - 1) for seed in seeds_down_the_bracket(left)
            ]
        alive = [
            Winner(knockout.add(_matchup(rules, (a, b), {pool}, depth, left + later_rounds)))
            if a and b
            else a
            for a, b in zip(alive[::2], alive[1::2], strict=True)
        ]
    assert alive[0]
    return alive[0]


def seeds_down_the_bracket(rounds: int) -> list[int]:
    """Returns the seeds down the bracket, so that the best meet last: 1, 8, 4, 5, 2, 7, 3, 6."""
    seeds = [1]
    for _ in range(rounds):
        seeds = [side for seed in seeds for side in (seed, 2 * len(seeds) + 1 - seed)]
    return seeds


def _rounds_for(entrants: int) -> int:
    return (entrants - 1).bit_length()


def _matchup(
    rules: Playoffs, sides: tuple[Entrant, Entrant], pools: set[int], depth: int, to_go: int
) -> Matchup:
    usual = LAST_ROUNDS[to_go - 1] if to_go <= len(LAST_ROUNDS) else f"Round {depth}"
    best_of, hosting = rules.games_in(depth), Hosting("seed" if len(pools) == 1 else "record")
    if rules.hosted_rounds is None:
        is_hosted = to_go > 1 or best_of > 1
    else:
        is_hosted = depth <= rules.hosted_rounds or best_of == 2
        hosting = hosting._replace(worst_seed=rules.hosting_seeds)
    return Matchup(
        rules.rounds[depth - 1] if depth <= len(rules.rounds) else usual,
        sides,
        depth,
        to_go,
        hosting if is_hosted else Hosting("name"),
        best_of,
        rules.away_goals,
        frozenset(pools),
    )


def _after_play_in(knockout: Knockout, seeds: list[Entrant], pool: int) -> list[Entrant]:
    """Of the last four seeds, the first two have two chances of a place, and the others one."""
    to_go = _rounds_for(len(seeds) - 2) + 1

    def game(first: Entrant, second: Entrant, depth: int, seed: int | None) -> int:
        return knockout.add(
            Matchup(
                "Play-in",
                (first, second),
                depth,
                to_go - depth,
                Hosting("seed"),
                pools=frozenset([pool]),
                is_play_in=True,
                winner_seed=seed,
            )
        )

    upper = game(seeds[-4], seeds[-3], -1, len(seeds) - 3)
    lower = game(seeds[-2], seeds[-1], -1, None)
    last = game(Loser(upper), Winner(lower), 0, len(seeds) - 2)
    return [*seeds[:-4], Winner(upper), Winner(last)]


def _after_opening_games(
    knockout: Knockout, seeds: list[Entrant], pool: int, opening: Opening
) -> list[Entrant]:
    to_go = _rounds_for(len(seeds) - (opening.at_large + opening.automatic) // 2) + 1

    def winners(entrants: list[Entrant]) -> Iterator[Entrant]:
        for sides in zip(entrants[::2], entrants[1::2], strict=True):
            game = Matchup(opening.name, sides, 0, to_go, Hosting("name"), pools=frozenset([pool]))
            yield Winner(knockout.add(game))

    start, last = opening.at_large_seed - 1, len(seeds) - opening.automatic
    end = start + opening.at_large
    return [*seeds[:start], *winners(seeds[start:end]), *seeds[end:last], *winners(seeds[last:])]

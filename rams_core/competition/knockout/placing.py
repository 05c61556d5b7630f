"""A knockout as it stands. What happened outranks what the format would give."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from rams_core.competition.format import Knockout, Matchup
from rams_core.competition.knockout.candidates import Candidates
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place, matchups_to_go, round_title
from rams_core.grouping import grouped
from rams_core.notices import Notice, count_is


@dataclass
class Bracket:
    knockout: Knockout
    pairings: list[Pairing]  # the format's, and then the others
    champions: list[str]
    overruled: list[Pairing]  # real, and not as the format gives
    # Those that are longer than the format says, or have no sure place and an unbeaten team.
    astray: list[Pairing]

    def astray_words(self, names: Mapping[str, str]) -> Notice:
        example = " v ".join(names[team] for team in self.astray[0].known_teams)
        return Notice(
            f"{count_is(len(self.astray), 'playoff tie')} beyond what the rules have room for, "
            f"such as {example}. Check that no game is missing, and check the playoffs' places "
            "and best_of (--places, --best-of).",
            "astray",
        )


def bracket_of(knockout: Knockout, candidates: Candidates, meetings: Sequence[Meeting]) -> Bracket:
    waiting, beaten = _Waiting(knockout, candidates, meetings), set[str]()
    placed: dict[int, Pairing] = {}  # in order of play
    for matchups in candidates.rounds():
        real = dict(waiting.place_round(matchups, beaten))
        for at in matchups:
            matchup = knockout.matchups[at]
            teams = tuple(map(candidates.only, matchup.sides))
            staying = [team for team in teams if team not in candidates.withdrawn]
            placed[at] = pairing = Pairing(
                matchup.name,
                teams,
                real.get(at),
                at,
                matchup,
                waiting.title_of(matchup.pools),
                tuple(candidates.seeds.get(team or "") for team in teams),
                walkover=staying[0] if len(staying) == 1 else None,
            )
            candidates.settle(at, pairing.winner)
            if pairing.winner:
                beaten |= {*pairing.known_teams} - {pairing.winner}

    others = {
        meeting: Pairing(
            round_title(meeting.round) or "Other",
            meeting.teams,
            meeting,
            pool=waiting.title_of(waiting.pools_of(meeting)),
            seeds=tuple(map(candidates.seeds.get, meeting.teams)),
        )
        for meeting in meetings
        if meeting not in waiting.teams_given
    }
    unbeaten = set(candidates.entrants).union(*(p.known_teams for p in placed.values())) - beaten
    astray = [
        pairing
        for pairing in placed.values()
        if pairing.meeting in waiting.doubtful
        or (pairing.meeting and not pairing.is_double and pairing.meeting.overruns(pairing.best_of))
    ]
    astray += [
        pairing
        for meeting, pairing in others.items()
        if unbeaten.intersection(meeting.teams) and not waiting.is_for_no_title(meeting)
    ]
    pairings = [*(placed[at] for at in sorted(placed)), *others.values()]
    won_a_final = {p.winner for p in pairings if p.meeting and matchups_to_go(p.meeting.round) == 1}
    champions = filter(None, map(candidates.only, knockout.champions))
    return Bracket(
        knockout,
        pairings,
        [team for team in champions if not astray or team in won_a_final],
        [p for p in placed.values() if p.meeting and waiting.teams_given[p.meeting] < 2],
        astray,
    )


class _Waiting:
    """The real meetings that have no place yet. Each team's are placed in the order of play."""

    def __init__(
        self, knockout: Knockout, candidates: Candidates, meetings: Sequence[Meeting]
    ) -> None:
        self._knockout, self._candidates = knockout, candidates
        self.doubtful = set[Meeting]()  # that may be of either of two rounds
        self.teams_given: dict[Meeting, int] = {}  # by the format, of each that is placed
        bracketed = {pool for matchup in knockout.matchups for pool in matchup.pools}
        self._pool = {team: pool for pool in bracketed for team in knockout.pools[pool].teams}
        self._names = {name.casefold() for name in knockout.round_marks}
        kinds = {(m.name, m.to_go, m.pools): m for m in knockout.matchups}.values()
        self._queues = grouped(
            (team, meeting)
            for meeting in meetings
            if any(self._agrees(meeting, matchup) is not False for matchup in kinds)
            for team in meeting.teams
        )

    def pools_of(self, meeting: Meeting) -> set[int]:
        return {self._pool[team] for team in meeting.teams if team in self._pool}

    def title_of(self, pools: Collection[int]) -> str | None:
        return self._knockout.pools[min(pools)].title if len(pools) == 1 else None

    def is_for_no_title(self, meeting: Meeting) -> bool:
        """Returns whether it is for a place, or is between the teams of two divisions."""
        divisions = {self._knockout.pools[pool].division for pool in self.pools_of(meeting)}
        return is_for_a_place(meeting.round) or len(divisions) > 1

    def place_round(
        self, matchups: Sequence[int], beaten: set[str]
    ) -> Iterator[tuple[int, Meeting]]:
        """Yields each matchup that has a real meeting, with that meeting.

        Meetings that have both of a matchup's teams are placed first, and then those with one.
        """
        unfilled = {at: self._knockout.matchups[at] for at in matchups}
        next_of = {
            team: queue[0]
            for team, queue in self._queues.items()
            if queue and all(self._queues[other][0] is queue[0] for other in queue[0].teams)
        }
        sides = (side for matchup in unfilled.values() for side in matchup.sides)
        resting = set(self._candidates.entrants).difference(
            beaten, *map(self._candidates.of, sides)
        )
        for least in (2, 1, 0):
            for at, matchup in list(unfilled.items()):
                near = chain(*map(self._candidates.of, matchup.sides)) if least else next_of
                for meeting in dict.fromkeys(next_of[team] for team in near if team in next_of):
                    shared, teams = self._in_order(meeting, matchup)
                    if shared >= least and self._fits(meeting, matchup, shared, resting):
                        for side, team in zip(matchup.sides, teams, strict=True):
                            self._candidates.put(side, team)
                            del self._queues[team][0], next_of[team]
                        del unfilled[at]
                        self.teams_given[meeting] = shared
                        yield at, meeting
                        break

    def _in_order(self, meeting: Meeting, matchup: Matchup) -> tuple[int, Sequence[str]]:
        """Returns how many of its teams the format gives the matchup, and both by their sides."""
        first, second = map(self._candidates.of, matchup.sides)
        orders = (meeting.teams, meeting.teams[::-1])
        shared = [(teams[0] in first) + (teams[1] in second) for teams in orders]
        return max(shared), orders[shared[1] > shared[0]]

    def _fits(self, meeting: Meeting, matchup: Matchup, shared: int, resting: set[str]) -> bool:
        agrees = self._agrees(meeting, matchup)
        if agrees is not None or shared == 2:
            return agrees is not False
        given = [self._candidates.only(side) for side in matchup.sides]
        # A game that only the format calls a playoff game is no evidence against the format.
        if not (shared and all(given) and meeting.games[0].is_marked):
            return False
        (absent,) = (team for team in given if team and team not in meeting.teams)
        if resting.intersection(meeting.teams) and not self._queues.get(absent):
            # It may be of this round, with other seeds, or of the next, after an unreported game.
            if absent not in self._candidates.withdrawn:  # which gives a walkover
                self.doubtful.add(meeting)
            return False
        return True

    def _agrees(self, meeting: Meeting, matchup: Matchup) -> bool | None:
        """Returns whether its teams' pools and its round's name are the matchup's, if they tell."""
        if matchup.pools and self.pools_of(meeting) != matchup.pools:
            return False
        name = (round_title(meeting.round) or "").casefold()
        is_named_so = name == matchup.name.casefold()
        if is_for_a_place(meeting.round) and not is_named_so:
            return not (matchup.to_go or name in self._names)
        if self._knockout.joins_pools:  # a source's "Final" could be either conference's own
            return len(matchup.pools) > 1 or None
        if name in self._names:
            return is_named_so
        said, usual = matchups_to_go(meeting.round), matchups_to_go(matchup.name)
        return said == usual if said and usual else (said == matchup.to_go or None)

"""A knockout as it stands. What happened outranks what the format would give."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rams_core.competition.format import Knockout, Matchup
from rams_core.competition.knockout.candidates import Candidates
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place, matchups_to_go, round_title
from rams_core.notices import Notice, counted


@dataclass
class Bracket:
    knockout: Knockout
    pairings: list[Pairing] = field(default_factory=list)  # the format's, and then the others
    champions: list[str] = field(default_factory=list)
    overruled: list[Pairing] = field(default_factory=list)  # real, and not as the format gives
    # Those that are longer than the format says, or have no sure place and an unbeaten team.
    astray: list[Pairing] = field(default_factory=list)

    def astray_words(self, names: Mapping[str, str]) -> Notice:
        example = " v ".join(names[team] for team in self.astray[0].known_teams)
        return Notice(
            f"{counted(len(self.astray), 'playoff tie')} beyond what the rules have room for, such "
            f"as {example}. Check that no game is missing, and check the playoffs' places and "
            "best_of (--places, --best-of).",
            "astray",
        )


def bracket_of(
    knockout: Knockout,
    candidates: Candidates,
    meetings: Sequence[Meeting],
) -> Bracket:
    bracket, pairings = Bracket(knockout), dict[int, Pairing]()
    waiting, beaten = _Waiting(knockout, candidates, meetings), set[str]()
    for matchups in candidates.rounds():
        real = dict(waiting.place_round(matchups, beaten))
        for at in matchups:
            matchup, (meeting, is_as_given) = knockout.matchups[at], real.get(at, (None, True))
            teams = tuple(map(candidates.only, matchup.sides))
            staying = [team for team in teams if team not in candidates.withdrawn]
            pairings[at] = pairing = Pairing(
                matchup.name,
                teams,
                meeting,
                at,
                matchup,
                waiting.title_of(matchup.pools),
                tuple(candidates.seeds.get(team or "") for team in teams),
                walkover=staying[0] if len(staying) == 1 else None,
            )
            candidates.settle(at, pairing.winner)
            if pairing.winner:
                beaten |= {*pairing.known_teams} - {pairing.winner}
            if not is_as_given:
                bracket.overruled.append(pairing)
            is_too_long = meeting and not matchup.is_double and meeting.overruns(matchup.best_of)
            if is_too_long or meeting in waiting.doubtful:
                bracket.astray.append(pairing)

    bracket.pairings = [pairings[at] for at in sorted(pairings)]
    playing = (team for pairing in bracket.pairings for team in pairing.known_teams)
    unbeaten = candidates.entrants.union(playing) - beaten
    for meeting in waiting.left:
        pairing = Pairing(
            round_title(meeting.round) or "Other",
            meeting.teams,
            meeting,
            pool=waiting.title_of(waiting.pools_of(meeting)),
            seeds=tuple(map(candidates.seeds.get, meeting.teams)),
        )
        bracket.pairings.append(pairing)
        if unbeaten.intersection(meeting.teams) and not waiting.is_for_no_title(meeting):
            bracket.astray.append(pairing)

    champions = [team for team in map(candidates.only, knockout.champions) if team]
    finals = (p for p in bracket.pairings if p.meeting and matchups_to_go(p.meeting.round) == 1)
    beyond_doubt = {pairing.winner for pairing in finals}
    bracket.champions = [team for team in champions if not bracket.astray or team in beyond_doubt]
    return bracket


class _Waiting:
    """The real meetings that have no place yet. Each team's are placed in the order of play."""

    def __init__(
        self, knockout: Knockout, candidates: Candidates, meetings: Sequence[Meeting]
    ) -> None:
        self._knockout, self._candidates = knockout, candidates
        self.left, self.doubtful = dict.fromkeys(meetings), set[Meeting]()
        bracketed = {pool for matchup in knockout.matchups for pool in matchup.pools}
        self._pool = {team: pool for pool in bracketed for team in knockout.pools[pool].teams}
        self._names = {name.casefold() for name in knockout.round_marks}
        self._queues = defaultdict[str, deque[Meeting]](deque)
        kinds = {(m.name, m.to_go, m.pools): m for m in knockout.matchups}.values()
        for meeting in meetings:
            if any(self._agrees(meeting, matchup) is not False for matchup in kinds):
                for team in meeting.teams:
                    self._queues[team].append(meeting)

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
    ) -> Iterator[tuple[int, tuple[Meeting, bool]]]:
        """Yields each matchup that has a real meeting, and whether the format gave its teams.

        Meetings that have both of a matchup's teams are placed first, and then those with one.
        """
        candidates, unfilled = (
            self._candidates,
            {at: self._knockout.matchups[at] for at in matchups},
        )
        next_of = {
            team: queue[0]
            for team, queue in self._queues.items()
            if queue and all(self._queues[other][0] is queue[0] for other in queue[0].teams)
        }
        sides = (side for matchup in unfilled.values() for side in matchup.sides)
        resting = (candidates.entrants - beaten).difference(*map(candidates.of, sides))
        for least in (2, 1, 0):
            for at, matchup in list(unfilled.items()):
                first, second = map(candidates.of, matchup.sides)
                near = [*first, *second] if least else list(next_of)
                for meeting in dict.fromkeys(next_of[team] for team in near if team in next_of):
                    shared, teams = self._in_order(meeting, matchup)
                    if shared >= least and self._fits(meeting, matchup, shared, resting):
                        for side, team in zip(matchup.sides, teams, strict=True):
                            candidates.put(side, team)
                            self._queues[team].popleft()
                            del next_of[team]
                        del unfilled[at], self.left[meeting]
                        yield at, (meeting, shared == 2)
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

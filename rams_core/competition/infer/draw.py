"""The draw that a season's knockout games and slots stand for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from itertools import groupby, islice
from typing import Any

from rams_core.competition import rounds
from rams_core.competition.infer.matches import ListedMatch, free_numbers, listed_matches
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.knockout.paths import Paths
from rams_core.competition.rules import Playoffs
from rams_core.competition.setup import DrawError, Guess
from rams_core.competition.sides import ANY, Outcomes, Places, Side
from rams_core.competition.stage_rules import Match, Slot, StageRule
from rams_core.competition.table.season_table import SeasonTable
from rams_core.grouping import grouped

MOST_KNOCKOUT_ROWS = 4096
FIRST_LEGS = Guess(
    "Each tie of the last round was at the home of the lower team, so those games are taken as "
    "first legs. To say otherwise, set legs (--legs).",
    is_told=True,
)


class ListedDraw:
    """The rounds that a season's knockout games and slots stand for, or else a `DrawError`.

    `table` is the season on its last day, with no knockout. `playoffs` are any that the user gave.
    """

    def __init__(
        self, table: SeasonTable, slots: Sequence[Slot], playoffs: Playoffs | None
    ) -> None:
        self._table, self._playoffs, self._has_slots = table, playoffs, bool(slots)
        self.guesses = list[Guess]()
        if (rows := len(table.meetings) + len(slots)) > MOST_KNOCKOUT_ROWS:
            raise DrawError(f"The draw has {rows:,} ties, and the limit is {MOST_KNOCKOUT_ROWS:,}.")
        self._playing = {team for meeting in table.meetings for team in meeting.teams}
        self._matches = listed_matches(table, slots)
        self._add_later_rounds()
        self._by_number = {match.number: match for match in self._matches}
        self._paths = Paths(self._matches)
        self.is_whole = self._leads_to_a_final()
        self._guess_second_finals()
        vague = {
            m.name
            for m in self._matches
            for n in m.fed_by(True)
            if self._by_number[n].name == m.name
        }
        self._names = {match.number: self._round_name(match, vague) for match in self._matches}
        self._lengths = self._guess_lengths()
        if not self.is_whole:
            self._guess(
                "The listed rounds do not lead to a final, so the knockout has no odds and no "
                "champion.",
                True,
            )
        elif not all(self._lengths.values()):
            self._guess(
                "Nothing says how long the last series is, so the knockout has no odds. "
                "Set its best_of.",
                True,
            )
            self.is_whole = False
        self.stages = list(self._stages())

    def _guess(self, reason: str, is_told: bool = False) -> None:
        self.guesses.append(Guess(reason, is_told))

    def _add_later_rounds(self) -> None:
        """Completes a bracket whose last listed matches name their rounds."""
        matches, free = self._matches, free_numbers(self._matches)
        left = {last.number: rounds.matchups_to_go(last.round) or 0 for last in Paths(matches).last}
        if not all(left.values()) or sum(Fraction(2, 2**n) for n in left.values()) != 1:
            return
        for to_go in range(max(left.values()), 1, -1):
            feeders = tuple(feeder for feeder in left if left[feeder] == to_go)
            sides: list[Side] = [Outcomes((feeder,), True) for feeder in feeders]
            if len(feeders) > 2:
                sides = [Outcomes(feeders, True)] * 2
                self._guess("The later rounds are not listed, so the odds draw them by lot.", True)
            named = (m.name for m in matches if rounds.matchups_to_go(m.round) == to_go - 1)
            name = next(named, rounds.usual_name(to_go - 1))
            for number in islice(free, len(feeders) // 2):
                matches.append(ListedMatch(name, sides, [number], date.max))
                left[number] = to_go - 1

    def _leads_to_a_final(self) -> bool:
        last, table = self._paths.last, self._table
        if said := {rounds.matchups_to_go(match.round) for match in last} - {None}:
            return 1 in said
        has_all_teams = self._playoffs and len(self._playing) == self._playoffs.places
        is_the_end = table.setup.is_finished or has_all_teams or not table.groups
        return all(match.slots for match in last) or bool(len(last) == 1 and is_the_end)

    def _guess_second_finals(self) -> None:
        """Where the losers' side has its own winner, the final may have been played twice."""
        for match in self._paths.last:
            is_beaten = [
                isinstance(side, Outcomes) and self._paths.beaten.issuperset(side.numbers)
                for side in match.sides
            ]
            is_twice = match.meeting and len(match.meeting.games) == 2
            if sum(is_beaten) == 1 and is_twice and not match.is_double:
                match.is_double = True
                self._guess("The final was played twice, so the unbeaten side had to lose both.")
            if match.is_double and is_beaten[0]:
                match.sides = match.sides[::-1]

    def _round_name(self, match: ListedMatch, vague_names: set[str | None]) -> str:
        """Returns its source's name, unless that has none or gives several rounds one."""
        paths, number = self._paths, match.number
        if match.name and match.name not in vague_names:
            return match.name
        is_beaten, depth, alike = number in paths.beaten, 0, [number]
        while alike:
            feeders = (n for at in alike for n in self._by_number[at].fed_by(True))
            alike, depth = [n for n in {*feeders} if (n in paths.beaten) == is_beaten], depth + 1
        if number not in paths.to_go:
            after_semis = {paths.to_go.get(feeder) for feeder in match.fed_by(False)} == {2}
            return "Third place" if after_semis else f"Consolation {depth}"
        if number not in paths.finals and not paths.beaten.isdisjoint(paths.to_go):
            return f"{'Losers' if is_beaten else 'Winners'}' round {depth}"
        return rounds.usual_name(paths.to_go[number]) if self.is_whole else f"Round {depth}"

    def _guess_lengths(self) -> dict[str, int]:
        """Returns the games in each match, or 0 for a series whose length nothing shows."""
        first_legs = [] if self._has_slots else seeming_first_legs(self._table)
        played_on = {n for match in self._matches if match.meeting for n in match.fed_by()}
        lengths = {
            match.number: self._shown_length(match, match.number in played_on, first_legs)
            for match in self._matches
        }
        of_round = grouped(
            (self._names[match.number], lengths[match.number])
            for match in self._matches
            if not (match.meeting and match.meeting.may_be_replayed)
        )
        for match in self._matches:
            lengths[match.number] = (
                lengths[match.number]
                or max(of_round.get(self._names[match.number], [0]))
                or self._like(match, max((lengths[n] for n in match.fed_by(True)), default=1))
            )
        return lengths

    def _shown_length(
        self, match: ListedMatch, is_played_on: bool, first_legs: Sequence[Meeting]
    ) -> int:
        """Returns the length that the settings or a match's own rows show, or else 0."""
        meeting, playoffs = match.meeting, self._playoffs
        is_over = is_played_on or self._table.setup.is_finished
        if match.is_double:
            return 1
        if playoffs and (playoffs.legs or max(playoffs.best_of) > 1):
            to_go = self._paths.to_go.get(match.number, 0) if self.is_whole else 0
            last = (playoffs.places - 1).bit_length()
            depth = max(1, last + 1 - to_go) if to_go else self._paths.depth[match.number]
            if to_go or not rounds.is_for_a_place(match.round):
                return playoffs.games_in(depth)
        if match.rows_to_come or len(match.slots) > 1:
            return max(len(match.slots), match.rows_to_come + len(meeting.games if meeting else ()))
        if meeting in first_legs:
            self.guesses.append(FIRST_LEGS)
            return 2
        if meeting and meeting.has_two_legs(1) and not meeting.may_be_replayed:
            self._guess("Two teams that meet at each one's home in turn are playing two legs.")
            return 2
        if meeting and meeting.overruns(1) and is_over:
            self._guess("A series is as long as the wins that took it show.")
            return 2 * int(max(meeting.wins)) - 1
        is_done = meeting and is_over and meeting.played_on and not meeting.may_be_replayed
        return 1 if is_done or match.slots else 0

    def _like(self, match: ListedMatch, before: int) -> int:
        """Returns the length of a match that nothing shows, by that of the round `before`."""
        meeting, is_finished = match.meeting, self._table.setup.is_finished
        if not is_finished and (before not in (1, 2) or (meeting and meeting.overruns(1))):
            return 0
        is_single = meeting and (is_finished or self._has_slots or meeting.games[0].is_neutral)
        if before != 2 or is_single or rounds.matchups_to_go(match.round) == 1:
            return 1
        self._guess("A round before the final has two legs if the round before it had.")
        return 2

    def _stages(self) -> Iterator[StageRule]:
        places = [side for m in self._matches for side in m.sides if isinstance(side, Places)]
        ranks = Counter(rank for place in places for rank in place.ranks)
        by_merit = self._rank_by_merit(ranks, places) if self.is_whole else None
        away_goals, prize = _has_away_goals(self._table.meetings), None
        if away_goals:
            self._guess("Each level tie went to the team with more away goals, so those count.")
        if self.is_whole and ranks and 1 not in ranks:
            self._guess("The knockout leaves out the table's leader, so it is not for the title.")
            prize = "Play-off winner"
        for name, alike in groupby(self._matches, lambda match: self._names[match.number]):
            ties = tuple(self._as_a_rule(match, by_merit) for match in alike)
            sides = (side for tie in ties for side in tie.sides if isinstance(side, Places))
            apart: Any = ("group",) if any(ANY in side.groups for side in sides) else ()
            yield StageRule(name=name, ties=ties, apart=apart, away_goals=away_goals, prize=prize)

    def _rank_by_merit(self, ranks: Mapping[int, int], places: Sequence[Places]) -> int | None:
        """Returns the lowest place that gets in, if that is only from the best of the groups."""
        lowest, groups = max(ranks, default=0), len(self._table.groups)
        is_even = all(ranks.get(rank) == groups for rank in range(1, lowest))
        if not (lowest > 1 and is_even and ranks[lowest] < groups):
            return None
        if any(place.room > 1 for place in places):  # a pot
            return lowest
        teams = self._table.regular_table.teams.query(f"group_rank == {lowest}")
        figure = "table_points" if teams["table_points"].any() else "win_percentage"
        rows = teams[["team_id", figure, "score_difference"]].to_numpy()
        records = grouped((team in self._playing, record) for team, *record in rows)
        if len(records) < 2 or min(records[True]) < max(records[False]):
            return None
        self._guess(f"The best teams in place {lowest} of a group went on, so those go by merit.")
        return lowest

    def _as_a_rule(self, match: ListedMatch, by_merit: int | None) -> Match:
        first, second = (
            Places(side.ranks, (ANY,))
            if isinstance(side, Places)
            and side.ranks == (by_merit,)
            and side in match.teams_at_places
            else side
            for side in match.sides
        )
        neutral, hosts, games = None, None, match.meeting.games if match.meeting else []
        if match.slots and not (games and match.rows_to_come):
            neutral, hosts = match.slots[0].is_neutral, match.slots[0].hosts
        elif games and not self._table.games["is_neutral"].mean() > 0.5:
            neutral = games[0].is_neutral
        return Match(
            first=first,
            second=second,
            number=match.number,
            games=self._lengths[match.number] or 2 * len(games) + 3,
            neutral=neutral,
            hosts=hosts,
            is_double=match.is_double,
        )


def seeming_first_legs(table: SeasonTable) -> list[Meeting]:
    """Returns the last round's meetings, if each is one game of soccer at the lower team's home."""
    last = [meeting for meeting in table.meetings if meeting.round == table.meetings[-1].round]
    are_apart = len({team for meeting in last for team in meeting.teams}) == 2 * len(last)
    are_at_the_lower = table.setup.sport == "soccer" and all(
        len(meeting.games) == 1
        and not meeting.games[0].is_neutral
        and any({*meeting.teams} <= {*group.teams} for group in table.groups)
        and table.ranks[meeting.teams[0]] > table.ranks[meeting.teams[1]]
        for meeting in last
    )
    return last if len(last) > 1 and are_apart and are_at_the_lower else []


def _has_away_goals(meetings: Sequence[Meeting]) -> bool:
    """Returns whether away goals gave each level aggregate its winner, and there was one."""
    level = [
        meeting
        for meeting in meetings
        if len(meeting.results) == 2 and meeting.has_two_legs(1) and meeting.ahead_on_away_goals
        if not meeting.ahead_by(meeting.tallies(2)) and meeting.winner(2)
    ]
    return bool(level) and all(
        meeting.winner(2) == meeting.ahead_on_away_goals and not meeting.results[-1].by_shootout
        for meeting in level
    )

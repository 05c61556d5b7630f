"""A source's knockout games and slots, as matches whose sides name the earlier matches."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from graphlib import CycleError, TopologicalSorter
from itertools import count

from rams_core.competition.knockout.meetings import Meeting, is_one_round
from rams_core.competition.knockout.paths import Paths, Step
from rams_core.competition.rounds import matchups_to_go, round_title
from rams_core.competition.setup import DrawError, Shown
from rams_core.competition.sides import Named, Outcomes, Places, Side, group_label, match_label
from rams_core.competition.stage_rules import Slot
from rams_core.competition.table.membership import index_of
from rams_core.competition.table.season_table import SeasonTable
from rams_core.grouping import grouped


@dataclass(eq=False)
class ListedMatch(Step):
    """All the rows of one matchup: its real games, and the slots that stand for games."""

    day: date
    meeting: Meeting | None = None
    slots: list[Slot] = field(default_factory=list)
    rows_to_come: int = 0  # those of its slots that are no real game yet
    is_double: bool = False
    has_the_bye: Side = None  # its team, where that is known
    teams_at_places: set[Side] = field(default_factory=set)  # sides that were given by name

    @property
    def name(self) -> str | None:
        return round_title(self.round)

    @property
    def leader(self) -> str | None:
        """Returns its winner, if none of its rows is still to be a game."""
        return self.meeting.leader if self.meeting and not self.rows_to_come else None


def listed_matches(table: SeasonTable, slots: Sequence[Slot]) -> list[ListedMatch]:
    """Returns the matches with each after its feeders, or raises `DrawError`."""
    places = _places(table)
    matches = _Gathering(_rows(table, slots), places).matches
    _refuse_two_rows_in_a_round(matches, Shown(slots=tuple(slots)).entrants | table.names)
    _link(matches, places)
    by_number = _without_resets(matches)
    order = TopologicalSorter({number: match.fed_by() for number, match in by_number.items()})
    try:
        depth = Paths([by_number[number] for number in order.static_order()]).depth
    except CycleError as error:
        first, *others = error.args[1]
        fault = "leads back to itself" if len(others) > 1 else "names its own winner or loser"
        raise DrawError(f"In the draw, match {first} {fault}.") from None
    return sorted(by_number.values(), key=lambda match: depth[match.number])


def _places(table: SeasonTable) -> dict[str, list[Places]]:
    """Returns each listed team's place as a draw writes it, and then the two beside that."""
    places, titles = dict[str, list[Places]](), Counter(group.title for group in table.groups)
    for at, (title, teams, *_) in enumerate(table.groups):
        is_plain = title and titles[title] == 1 and re.fullmatch(r"[\w ]+", title)
        label = group_label(title) if title and is_plain else f"#{at}"
        where = (label,) if len(table.groups) > 1 else ()
        for team in teams:
            near = (table.ranks[team] + step for step in (0, -1, 1))
            places[team] = [Places((rank,), where) for rank in near if 0 < rank <= len(teams)]
    return places


def _rows(table: SeasonTable, slots: Sequence[Slot]) -> list[ListedMatch]:
    """Returns a match for each meeting and each slot, by date, and each with a number."""
    facts = table.games.reindex(columns=["game_date", "match_number"])
    real = [
        ListedMatch(
            meeting.round,
            [*map(Named, meeting.teams)],
            [*map(match_label, facts["match_number"][meeting.rows].dropna())],
            min(facts["game_date"][meeting.rows].dropna().dt.date, default=date.min),
            meeting,
        )
        for meeting in table.meetings
    ]
    by_number, byes, to_come = {n: match for match in real for n in match.numbers}, [], []
    find = index_of(table.teams, table.setup).exactly
    for slot in slots:
        sides = [Named(find(s.name) or s.name) if isinstance(s, Named) else s for s in slot.sides]
        numbers = [match_label(slot.number or "")]
        if played := by_number.get(numbers[0]):  # the slot, as an archive first had it
            played.sides = played.sides if played.slots else sides
            played.slots.append(slot)
        elif None in sides:
            byes.append(ListedMatch(slot.round, sides, numbers, slot.day or date.min, None, [slot]))
        else:
            to_come.append(
                ListedMatch(slot.round, sides, numbers, slot.day or date.max, None, [slot], 1)
            )
    rows = sorted([*byes, *real, *to_come], key=lambda row: row.day)
    free = free_numbers(rows)
    for row in rows:
        row.numbers = [*filter(None, row.numbers)] or [next(free)]
    return rows


def free_numbers(matches: Sequence[ListedMatch]) -> Iterator[str]:
    """Returns the numbers that follow all of theirs."""
    taken = (int(number) for match in matches for number in match.numbers if number.isdecimal())
    return map(str, count(1 + max(taken, default=0)))


class _Gathering:
    """Joins the rows of each matchup, whether they give its sides as teams or as places."""

    def __init__(self, rows: Sequence[ListedMatch], places: Mapping[str, Sequence[Places]]) -> None:
        self.matches: list[ListedMatch] = []
        self._rows, self._by_number = rows, {n: row for row in rows for n in row.numbers}
        self._team_at: dict[Side, Side] = {near[0]: Named(team) for team, near in places.items()}
        self._latest: dict[Side, ListedMatch] = {}  # of each team, and of each other side
        named = {number for row in rows for number in row.fed_by()}
        for row in rows:
            row.sides = [*map(self._renumbered, row.sides)]
            if match := self._earlier_leg(row):
                self._join(match, row)
            else:
                self.matches.append(match := row)
                if None in row.sides:
                    row.has_the_bye = self._team_of(row.sides[0] or row.sides[1])
            self._latest |= dict.fromkeys(self._keys(row), match)
        for match in self.matches:  # each goes by the leg that the draw itself names
            match.numbers.sort(key=lambda number: number not in named)
        for match in self.matches:
            match.sides = [*map(self._renumbered, match.sides)]

    def _renumbered(self, side: Side) -> Side:
        """Returns a side that names matches by their first numbers."""
        if not isinstance(side, Outcomes):
            return side
        matches = (self._by_number.get(n) or self._by_round(n, side) for n in side.numbers)
        return Outcomes(tuple(dict.fromkeys(match.number for match in matches)), side.is_winner)

    def _by_round(self, label: str, side: Outcomes) -> ListedMatch:
        """Returns the match that the like of SF1 or Semi-final 2 names."""
        rows = [row for row in self._rows if self._by_number[row.number] is row]
        fitting = [row for row in rows if match_label(row.round or "") == label]
        if not fitting and (said := re.fullmatch(r"(.*\D)(\d+)", label)):
            to_go, nth = matchups_to_go(said[1].strip(" -#")) or 0, int(said[2])
            fitting = [row for row in rows if matchups_to_go(row.round) == to_go][nth - 1 : nth]
        if not fitting or len({frozenset(row.sides) for row in fitting}) > 1:
            raise DrawError(
                f"The draw has '{side}', and no match has that number. "
                "A column named Match Number gives each row its own."
            )
        return fitting[0]

    def _team_of(self, side: Side) -> Side:
        """Returns the team that a side stands for today, where that is known."""
        if isinstance(side, Outcomes) and side.room == 1:
            match = self._by_number[side.numbers[0]]
            if match.has_the_bye and side.is_winner:
                return match.has_the_bye
            if match.meeting and (leader := match.leader):
                return Named(leader if side.is_winner else min({*match.meeting.teams} - {leader}))
        return self._team_at.get(side, side)

    def _keys(self, row: ListedMatch) -> list[Side]:
        teams = map(Named, row.meeting.teams) if row.meeting else map(self._team_of, row.sides)
        return [side for side in (*row.sides, *teams) if side and side.room == 1]

    def _earlier_leg(self, row: ListedMatch) -> ListedMatch | None:
        """Returns the match that a row goes on with, if one has the same sides."""
        if None in row.sides:
            return None
        matches = [self._latest.get(s) or self._latest.get(self._team_of(s)) for s in row.sides]
        for side, match, other in zip(row.sides, matches, row.sides[::-1], strict=True):
            if not match or isinstance(side, Named):
                continue
            # A place or a match's winner is in one matchup, whoever the other side is said to be.
            has_a_name = any(isinstance(s, Named) for s in (other, *match.sides))
            if (side in match.sides and has_a_name) or (other and other.room > 1):
                matches = [match, match]
        match = matches[0]
        if not match or match is not matches[1] or (match.meeting and row.meeting):
            return None
        is_fed = match.number in row.fed_by()
        return match if is_one_round(match.round, row.round) and not is_fed else None

    def _join(self, match: ListedMatch, row: ListedMatch) -> None:
        teams = [*map(self._team_of, match.sides)]
        new = [s for s in row.sides if isinstance(s, Outcomes | Places) and s not in match.sides]
        for side in sorted(new, key=lambda side: side.room):
            named = [at for at in (0, 1) if isinstance(match.sides[at], Named)]
            if named:  # the draw's word for a side outranks the team that now has it
                match.sides[max(named, key=lambda at: teams[at] == self._team_of(side))] = side
        match.meeting = match.meeting or row.meeting
        match.numbers += row.numbers
        match.slots += row.slots
        match.rows_to_come += row.rows_to_come
        self._by_number |= dict.fromkeys(row.numbers, match)


def _refuse_two_rows_in_a_round(matches: Sequence[ListedMatch], names: Mapping[str, str]) -> None:
    rows_of = grouped(
        ((side.name, matchups_to_go(match.round)), match)
        for match in matches
        for side in match.sides
        if isinstance(side, Named) and matchups_to_go(match.round)
    )
    for (team, _), (first, *others) in rows_of.items():
        if clashing := [match for match in others if None in (*first.sides, *match.sides)]:
            raise DrawError(
                f"{names.get(team, team)} has both a bye and a game in the {clashing[0].name}, "
                f"as matches {first.number} and {clashing[0].number}. Remove one."
            )


def _link(matches: Sequence[ListedMatch], places: Mapping[str, Sequence[Places]]) -> None:
    """Makes each team stand for the winner or loser of its last match, or else for its place."""
    said = {side for match in matches for side in match.sides}
    last: dict[str, ListedMatch] = {}
    for match in matches:
        teams = [side.name for side in (*match.sides, match.has_the_bye) if isinstance(side, Named)]
        for at, side in enumerate(match.sides):
            if not isinstance(side, Named):
                continue
            if earlier := last.get(side.name):
                leader, winner = earlier.leader, Outcomes((earlier.number,), True)
                is_winner = leader == side.name if leader else winner not in said
                match.sides[at] = Outcomes((earlier.number,), is_winner)
            else:
                free = (place for place in places.get(side.name, ()) if place not in said)
                match.sides[at] = next(free, side)
                match.teams_at_places.add(match.sides[at])
            said.add(match.sides[at])
        last |= dict.fromkeys(match.meeting.teams if match.meeting else teams, match)


def _without_resets(matches: list[ListedMatch]) -> dict[str, ListedMatch]:
    """Returns the matches by their numbers, less any second final.

    A match of one match's winner and loser is played only if the unbeaten side has lost that.
    """
    kept, final_of = {match.number: match for match in matches}, dict[str, str]()
    for match in matches:
        winners = match.fed_by(True)
        if len(winners) == 1 and winners == match.fed_by(False) != [match.number]:
            kept[winners[0]].is_double = True
            final_of[kept.pop(match.number).number] = winners[0]
    for match in kept.values():
        match.sides = [
            replace(side, numbers=tuple(final_of.get(n, n) for n in side.numbers))
            if isinstance(side, Outcomes)
            else side
            for side in match.sides
        ]
    return kept

"""Every guess about a season's shape, where its rules do not give that, each with its reason.

They are made once, and are stored in the season's `Setup`. Nothing that reads that guesses.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from rams_core.competition import rounds
from rams_core.competition.format import CONFERENCE, PLAYOFFS, REGULAR, Format
from rams_core.competition.knockout.listed import ListedMatch, listed_matches
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.knockout.paths import Paths
from rams_core.competition.knockout.seeded import seeds_down_the_bracket
from rams_core.competition.rules import COMMITTEE, EVERY, Conference, Opening, Playoffs, Rules
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import DrawError, Guess, ListedField, Setup, Shown, Sites
from rams_core.competition.sides import ANY, Named, Outcomes, Places, Side, group_label
from rams_core.competition.stage_rules import Match, Slot, StageRule, numbered_matches
from rams_core.competition.stages import in_stage, staged
from rams_core.competition.table.membership import (
    index_of,
    links_of,
    table_parts,
    tables_of,
    teams_of,
)
from rams_core.competition.table.owed import meetings_each
from rams_core.competition.table.season_table import SeasonTable
from rams_core.competition.table.steps import OF_SCORES
from rams_core.games import LISTED, PLAYED, games_each, is_scored, pairs_of

MOST_KNOCKOUT_ROWS = 4096
MOST_GROUP_GAMES = 6  # of a team in a cup, such as home and away in a group of four
MOST_HOSTS = 3  # with more, nobody can tell who would be at home in a later round
NAMED_BEFORE = pd.Timedelta(days=5)  # its first game, an NCAA basketball field is, at the most
OPENING_SLACK = 12  # a source may leave out the opening games
LEAST_UNNAMED_GAMES = 5  # of a bracket that only its match numbers and results show to be one
LONGEST_TOURNAMENT = pd.Timedelta(days=60)
FIRST_LEGS = (
    "Each tie of the last round was at the home of the lower team, so those games are taken as "
    "first legs. To say otherwise, set legs (--legs)."
)


def inferred(
    games: pd.DataFrame, setup: Setup, shown: Shown, is_by_the_book: bool, has_ranking: bool
) -> Setup:
    """Returns the setup with whatever of its shape only its games and their source show.

    `is_by_the_book` says that the rules' knockout is a rule book's, and not the user's own.
    """
    counts_all = "bye" in (setup.rules.table.points or {})
    byes = tuple(bye for bye in shown.byes if counts_all or bye.share is not None)
    season = _Season(games, setup.model_copy(update={"byes": byes, "guesses": shown.guesses}))
    if setup.refusal or setup.rating_settings.get("window_days"):
        return season.setup
    season.skip_steps_of_scores()
    season.guess_tables()
    season.guess_split()
    season.guess_conferences()
    if is_by_the_book:
        season.drop_another_tournaments_draw()
    if season.setup.format.has_conferences and not season.rules.rounds:
        season.read_field(shown)
    else:
        season.choose_draw(shown.slots, is_by_the_book)
    season.keep_tables_apart()
    season.guess_sites()
    if not has_ranking:
        season.guess_ranking()
    return season.setup


class _Season:
    """A season's games, and its setup as far as that has been worked out."""

    def __init__(self, games: pd.DataFrame, setup: Setup) -> None:
        self.games, self.setup = games, setup
        self.is_late = games["is_postseason"].astype(bool)
        self.has_scores = is_scored(games).any() or not games["is_unscored"].any()
        self.round_names = games["round"].dropna().unique().tolist()

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    def note(self, *guesses: Guess, **fields: Any) -> None:
        every = tuple(dict.fromkeys([*self.setup.guesses, *guesses]))
        self.setup = self.setup.model_copy(update={"guesses": every, **fields})

    def skip_steps_of_scores(self) -> None:
        """Where results have no scores, no tie is broken on the 1-0 that stands in for one."""
        if self.has_scores:
            return
        table = self.rules.table
        lists = {
            "tiebreakers": table.steps(2, False),
            "tiebreakers_for_three": table.tiebreakers_for_three,
            "tiebreakers_across_groups": table.tiebreakers_across_groups,
        }
        kept = {
            key: tuple(step for step in steps if step not in OF_SCORES)
            for key, steps in lists.items()
            if steps
        }
        self.note(rules=_with(self.rules, table=table.model_copy(update=kept)))

    def guess_tables(self) -> None:
        """Teams that the schedule has parted for good, and that nothing else does, play apart."""
        table = self.rules.table
        if table.per is not None or table.groups:
            return
        regular = in_stage(staged(self.games, self.rules), REGULAR)
        teams = teams_of(regular, self.setup)[0]
        listed = teams[teams["is_listed"]]
        links, ids = links_of(regular, listed["team_id"].tolist())
        if (
            table_parts(listed, table)
            or links.is_early
            or not links.component[links.is_ranked].any()
        ):
            return
        why = (
            "No game links these sets of teams, so each has a table of its own. A column named "
            "Division or Group would name them, and per = [] in the table's settings joins them."
        )
        sets = {
            team: f"Set {number + 1}" for team, number in zip(ids, links.component, strict=True)
        }
        self.note(Guess(why, True), linked_sets=sets)

    def guess_split(self) -> None:
        """The sections are in the order of their teams' places before the split."""
        is_later = self.games["round"].isin(rounds.split_rounds(self.round_names)) & ~self.is_late
        if self.setup.format.split or not is_later.any() or (is_later | self.is_late).all():
            return
        table, later = SeasonTable.of("", self.games[~is_later], self.setup), self.games[is_later]
        if len(table.groups) != 1 or not (sizes := _section_sizes(table, later)):
            return
        times = max(Counter(map(frozenset, pairs_of(later))).values())
        split = StageRule(name="Split", split=sizes, round_robin=min(times, 20))
        self._guess_length(table)
        why = (
            "By the names of its rounds the league splits, and all points are taken to carry over."
        )
        self.note(Guess(why, True), rules=_with(self.rules, stages=[split, *self.rules.stages]))

    def guess_conferences(self) -> None:
        if any(map(rounds.is_of_a_conference, self.round_names)) and not self.rules.conferences:
            why = "Some rounds are named as a conference's own, so each conference has a champion."
            self.note(Guess(why), rules=_with(self.rules, conferences={EVERY: Conference()}))

    def drop_another_tournaments_draw(self) -> None:
        sides = (side for rule in self.rules.rounds for match in rule.ties for side in match.sides)
        drawn = {group for side in sides if isinstance(side, Places) for group in side.groups}
        listed = set(map(group_label, self.games["home_group_name"].dropna().unique()))
        if drawn - {ANY} and drawn - {ANY} != listed:
            why = "The rule book's draw is for other groups than these, so it is not used."
            self.note(Guess(why), rules=_with(self.rules, stages=()))

    def choose_draw(self, slots: Sequence[Slot], is_by_the_book: bool) -> None:
        """Slots that name places outrank the rules' knockout, which outranks one as played."""
        rules, has_no_table = self.rules, bool(self.is_late.all())
        names_places = any(isinstance(side, Places) for slot in slots for side in slot.sides)
        if rules.rounds:
            is_listed = bool(slots) and (has_no_table or names_places)
        elif rules.playoffs:
            is_listed = has_no_table or names_places
        else:
            is_named = self.games["round"][self.is_late].notna().any()
            is_listed = bool(slots or has_no_table or is_named)
        if is_listed:
            self._take_listed_draw(slots)
        elif rules.playoffs and self.is_late.any() and not is_by_the_book:
            self._guess_first_legs(rules.playoffs)
            self._guess_another_system(rules.playoffs)

    def read_field(self, shown: Shown) -> None:
        """Takes a committee's real field from the playoff games that the source lists."""
        games, playoffs = staged(self.games, self.rules), self.rules.playoffs
        late = in_stage(games, PLAYOFFS)
        if (playoffs and playoffs.by != COMMITTEE) or not 0 < len(late) <= MOST_KNOCKOUT_ROWS:
            return
        bare = _with(self.rules, playoffs=None, conferences={})
        table = SeasonTable.of("", late, self.setup.model_copy(update={"rules": bare}))
        names = {team: name for slot in shown.slots for team, name in slot.names.items()}
        entrants = len({*games_each(late).index, *names})
        least = playoffs.places - (OPENING_SLACK if playoffs.opening else 0) if playoffs else 0
        field = ListedField(known_from=_day_of_the_field(games, playoffs), seeds=shown.seeds)
        has_own_seeds = playoffs and playoffs.teams_per_seed == 1 and not playoffs.opening
        if playoffs and has_own_seeds and (shown.seeds or entrants < least):
            self._fill_seeds(field, playoffs, table.meetings)
            return
        stages, guesses = list[StageRule](), list[Guess]()
        has_regions = playoffs and shown.regions and len(playoffs.rounds) > 2
        if playoffs and has_regions and not (late["round"] == "Final").any():
            stages = _regional_draw(shown, playoffs)
        if not stages and entrants >= least:
            with suppress(DrawError, ValidationError):
                draw = _ListedDraw(table, shown.slots, None)
                stages, guesses = draw.stages if draw.is_whole else [], draw.guesses
        if stages:
            field.stages = tuple(_with_real_hosts(stages, table.meetings, playoffs))
            self.note(*guesses, listed_field=field, entrants=names)

    def keep_tables_apart(self) -> None:
        """Places such as "1 v 4" are seeds only where there is one table for them to be of."""
        if self.setup.format.seeding and self.rules.rounds and not self.setup.listed_field:
            self.note(is_unseeded=len(self._table_alone().groups) > 1)

    def guess_sites(self) -> None:
        games = self.games[self.games["status"].isin(LISTED)]
        is_neutral = games["is_neutral"].astype(bool)
        if not (self.rules.rounds and is_neutral.mean() > 0.5):
            return
        abroad = games_each(games[is_neutral & games["is_postseason"].astype(bool)]).index
        hosts = sorted(set(games["home_team_id"][~is_neutral]).difference(abroad))
        self.note(sites=Sites(True, tuple(hosts) if len(hosts) <= MOST_HOSTS else ()))
        said = (r.neutral or m.neutral for r in self.rules.rounds for m in r.ties)
        if not all(said):
            self.note(Guess("Most games are at neutral sites, so the knockout's are taken to be."))

    def guess_ranking(self) -> None:
        """Only a knockout's few games link a cup's groups, and RAMS would hang on those."""
        if self.has_scores and self._is_a_cup():
            why = (
                "It is a knockout, alone or after a few games in groups, so it is ranked as a cup."
            )
            self.note(Guess(why), ranking="standard_rank")

    def _is_a_cup(self) -> bool:
        shape, games = self.setup.format, staged(self.games, self.rules)
        table, is_begun = in_stage(games, REGULAR), len(in_stage(games, PLAYOFFS)) > 0
        has_knockout = is_begun or self.rules.rounds or self.setup.is_draw_partial
        if not has_knockout or shape.prize or shape.has_conferences:
            return False
        if table.empty:
            return True
        links, teams = links_of(table, ())
        groups = table["home_group_name"].nunique() or len(self.rules.table.groups)
        # A league's first results link few teams too, so groups must be named, or be over.
        has_groups = groups == 1 or (links.component.any() and (groups or is_begun))
        is_short = games_each(table).median() <= MOST_GROUP_GAMES
        is_small = is_begun or len(teams) <= groups * MOST_GROUP_GAMES
        return bool(has_groups and is_short and is_small)

    def _guess_length(self, table: SeasonTable) -> None:
        table_rules, regular = self.rules.table, in_stage(table.games, REGULAR)
        if table_rules.round_robin or table_rules.regular_games or regular.empty:
            return
        times, played = (
            meetings_each(regular, tables_of(table.teams, table_rules)),
            games_each(regular),
        )
        if times or played.nunique() == 1:
            length = {"round_robin": times} if times else {"regular_games": int(played.max())}
            why = "Its teams have equal schedules and a later stage, so all its games are listed."
            self.note(
                Guess(why), rules=_with(self.rules, table=table_rules.model_copy(update=length))
            )

    def _table_alone(self) -> SeasonTable:
        """Returns the season on its last day, with no knockout."""
        split = [rule for rule in self.rules.stages if rule.split]
        rules = _with(self.rules, playoffs=None, stages=split)
        return SeasonTable.of("", self.games, self.setup.model_copy(update={"rules": rules}))

    def _take_listed_draw(self, slots: Sequence[Slot]) -> None:
        table = self._table_alone()
        late = in_stage(table.games, PLAYOFFS)
        if not (len(late) or slots) or late["tournament"].nunique() > 1:
            return
        if _has_several_cups(table.meetings):
            self.note(Guess("A team plays an early round after a later one, so there is no draw."))
            return
        names = {team: name for slot in slots for team, name in slot.names.items()}
        try:
            draw = _ListedDraw(table, slots, self.rules.playoffs)
            rules = _with(
                self.rules, playoffs=None, stages=[*table.setup.rules.stages, *draw.stages]
            )
        except (DrawError, ValidationError) as error:
            why = str(error)
            if isinstance(error, ValidationError):
                why = error.errors()[0]["msg"].replace("Value error,", "The draw cannot be read:")
                why += ". Check that each team is spelled the same in every row"
            self.note(
                Guess(why.removesuffix(".") + ".", True), entrants=names, is_draw_partial=True
            )
            return
        self.note(is_draw_partial=not draw.is_whole, is_unseeded=not Format.of(self.rules).seeding)
        self.note(*draw.guesses, rules=rules, entrants=names)
        if slots:
            self._guess_length(table)
        else:
            self.note(Guess("Nothing gives the draw, so the bracket is as it was played."))

    def _guess_first_legs(self, playoffs: Playoffs) -> None:
        if playoffs.legs or max(playoffs.best_of) > 1 or self.setup.sport != "soccer":
            return
        table = SeasonTable.of("", self.games, self.setup)
        if (meetings := table.meetings) and _seeming_first_legs(table, meetings) == meetings:
            two_legs = playoffs.model_copy(update={"legs": (2, 1)})
            self.note(Guess(FIRST_LEGS, True), rules=_with(self.rules, playoffs=two_legs))

    def _guess_another_system(self, playoffs: Playoffs) -> None:
        """A league may give its number of places, and play a system with second chances."""
        late = in_stage(staged(self.games, self.rules), PLAYOFFS)
        is_longer = len({*map(frozenset, pairs_of(late))}) >= playoffs.places - 1
        if not (is_longer and len(games_each(late)) == playoffs.places):
            return
        bracket = SeasonState.of("", self.games, self.setup).bracket()
        has_one_pool = bracket and len(bracket.knockout.pools) == 1
        if not (bracket and has_one_pool and any(p.at is None for p in bracket.astray)):
            return
        by_seeds = self.setup
        self._take_listed_draw(())
        if self.setup.is_draw_partial:
            self.setup = by_seeds
        else:
            why = "The playoffs are not a plain bracket of the seeds, so they are shown as played."
            self.note(Guess(why, True))

    def _fill_seeds(
        self, field: ListedField, playoffs: Playoffs, meetings: Sequence[Meeting]
    ) -> None:
        """Takes a field once its first round is listed. A model gives the seeds that it lacks."""
        places = playoffs.places
        byes, seeds = 2 ** (places - 1).bit_length() - places, dict(field.seeds)
        listed = {*seeds, *(team for meeting in meetings for team in meeting.teams)}
        is_sound = len({*seeds.values()} & {*range(1, places + 1)}) == len(seeds)
        if len(listed) < places - byes or not is_sound:
            return
        if len(seeds) < places:
            chosen = SeasonTable.of("", self.games, self.setup, field.known_from).selection
            if not (chosen and listed <= {*(order := chosen.order_of_seeding())}):
                return
            if not seeds:  # the better seeds are at home
                first = sorted(
                    meetings[: (places - byes) // 2], key=lambda m: order.index(m.teams[0])
                )
                for at, meeting in enumerate(first):
                    seeds |= zip(meeting.teams, (byes + 1 + at, places - at), strict=True)
            others = sorted(
                (team for team in order if team not in seeds), key=lambda t: t not in listed
            )
            seeds |= zip(others, sorted({*range(1, places + 1)} - {*seeds.values()}), strict=False)
            why = "The feed has yet to give some seeds, so our model of the committee fills those."
            self.note(Guess(why, True))
        field.guessed, field.seeds = tuple(sorted(seeds.keys() - field.seeds.keys())), seeds
        self.note(listed_field=field)


class _ListedDraw:
    """The rounds that a season's knockout games and slots stand for, or else a `DrawError`.

    `table` is the season on its last day, with no knockout. `playoffs` are any that the user gave.
    """

    def __init__(
        self, table: SeasonTable, slots: Sequence[Slot], playoffs: Playoffs | None
    ) -> None:
        self._table, self._playoffs, self._has_slots = table, playoffs, bool(slots)
        self.meetings, self.guesses = table.meetings, list[Guess]()
        if (rows := len(self.meetings) + len(slots)) > MOST_KNOCKOUT_ROWS:
            raise DrawError(f"The draw has {rows:,} ties, and the limit is {MOST_KNOCKOUT_ROWS:,}.")
        places, find = _places(table), index_of(table.teams, table.setup).exactly
        names = {team: name for slot in slots for team, name in slot.names.items()} | table.names
        slots = [slot.with_teams(lambda name: find(name) or name) for slot in slots]
        self._matches = listed_matches(table.games, self.meetings, slots, places, names)
        self._add_later_rounds()
        self._by_number = {match.number: match for match in self._matches}
        self._paths = Paths([match.step for match in self._matches])
        self.is_whole = self._leads_to_a_final(has_table=bool(places))
        self._guess_second_finals()
        self._names = {match.number: self._round_name(match) for match in self._matches}
        self._lengths = self._guess_lengths()
        if not self.is_whole:
            why = "The listed rounds do not lead to a final, so the knockout has no odds"
            self._guess(f"{why} and no champion.", True)
        elif not all(self._lengths.values()):
            why = "Nothing says how long the last series is, so the knockout has no odds."
            self._guess(f"{why} Set its best_of.", True)
            self.is_whole = False
        self.stages = list(self._stages())

    def _guess(self, reason: str, is_told: bool = False) -> None:
        self.guesses.append(Guess(reason, is_told))

    def _add_later_rounds(self) -> None:
        """Completes a bracket whose last listed matches name their rounds."""
        matches = self._matches
        last = Paths([match.step for match in matches]).last
        left = {step.number: rounds.matchups_to_go(step.round) or 0 for step in last}
        if not all(left.values()) or sum(Fraction(2, 2**n) for n in left.values()) != 1:
            return
        number = max(int(n) if n.isdecimal() else 0 for match in matches for n in match.numbers)
        for to_go in range(max(left.values()), 1, -1):
            feeders = tuple(feeder for feeder in left if left[feeder] == to_go)
            sides: list[Side] = [Outcomes((feeder,), True) for feeder in feeders]
            if len(feeders) > 2:
                sides = [Outcomes(feeders, True)] * 2
                self._guess("The later rounds are not listed, so the odds draw them by lot.", True)
            named = (m.name for m in matches if rounds.matchups_to_go(m.round) == to_go - 1)
            name = next(named, rounds.usual_name(to_go - 1))
            for _ in range(len(feeders) // 2):
                matches.append(ListedMatch(name, date.max, sides, [str(number := number + 1)]))
                left[str(number)] = to_go - 1

    def _leads_to_a_final(self, has_table: bool) -> bool:
        last = [self._by_number[step.number] for step in self._paths.last]
        if said := {rounds.matchups_to_go(match.round) for match in last} - {None}:
            return 1 in said
        playing = {team for meeting in self.meetings for team in meeting.teams}
        has_all_teams = self._playoffs and len(playing) == self._playoffs.places
        is_the_end = self._table.setup.is_finished or has_all_teams or not has_table
        return all(match.slots for match in last) or bool(len(last) == 1 and is_the_end)

    def _guess_second_finals(self) -> None:
        """Where the losers' side has its own winner, the final may have been played twice."""
        for match in (self._by_number[step.number] for step in self._paths.last):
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

    def _round_name(self, match: ListedMatch) -> str:
        """Returns its source's name, unless that has none or gives several rounds one."""
        paths, number = self._paths, match.number
        if match.name and match.name not in self._vague_names:
            return match.name
        is_beaten, depth = number in paths.beaten, 1
        alike = [n for n in match.fed_by(True) if (n in paths.beaten) == is_beaten]
        while alike:
            feeders = (n for at in alike for n in self._by_number[at].fed_by(True))
            alike, depth = [n for n in {*feeders} if (n in paths.beaten) == is_beaten], depth + 1
        if number not in paths.to_go:
            after_semis = {paths.to_go.get(feeder) for feeder in match.fed_by(False)} == {2}
            return "Third place" if after_semis else f"Consolation {depth}"
        if number not in paths.finals and not paths.beaten.isdisjoint(paths.to_go):
            return f"{'Losers' if is_beaten else 'Winners'}' round {depth}"
        return rounds.usual_name(paths.to_go[number]) if self.is_whole else f"Round {depth}"

    @cached_property
    def _vague_names(self) -> set[str | None]:
        names = {match.number: match.name for match in self._matches}
        return {m.name for m in self._matches if any(names[n] == m.name for n in m.fed_by(True))}

    def _guess_lengths(self) -> dict[str, int]:
        """Returns the games in each match, or 0 for a series whose length nothing shows."""
        lengths, of_round = dict[str, int](), dict[str, int]()
        first_legs = [] if self._has_slots else _seeming_first_legs(self._table, self.meetings)
        played_on = {
            n for m in self._matches if m.meeting for way in (True, False) for n in m.fed_by(way)
        }
        for match in self._matches:
            is_over = self._table.setup.is_finished or match.number in played_on
            if length := self._shown_length(match, is_over, first_legs):
                lengths[match.number], name = length, self._names[match.number]
                if not (match.meeting and match.meeting.may_be_replayed):
                    of_round[name] = max(length, of_round.get(name, 0))
        for match in (match for match in self._matches if match.number not in lengths):
            before = max((lengths[feeder] for feeder in match.fed_by(True)), default=1)
            lengths[match.number] = of_round.get(self._names[match.number]) or self._like(
                match, before
            )
        return lengths

    def _shown_length(
        self, match: ListedMatch, is_over: bool, first_legs: Sequence[Meeting]
    ) -> int | None:
        meeting, playoffs = match.meeting, self._playoffs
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
            self._guess(FIRST_LEGS, True)
            return 2
        if meeting and meeting.has_two_legs(1) and not meeting.may_be_replayed:
            self._guess("Two teams that meet at each one's home in turn are playing two legs.")
            return 2
        if meeting and meeting.overruns(1) and is_over:
            self._guess("A series is as long as the wins that took it show.")
            return 2 * int(max(meeting.tallies(1, *meeting.teams))) - 1
        is_done = meeting and is_over and meeting.played_on and not meeting.may_be_replayed
        return 1 if is_done or match.slots else None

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
        has_pot = any(place.room > 1 for place in places)
        by_merit = self._rank_by_merit(ranks, has_pot) if self.is_whole else None
        away_goals, prize = _has_away_goals(self.meetings), None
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

    def _rank_by_merit(self, ranks: Mapping[int, int], has_pot: bool) -> int | None:
        """Returns the lowest place that gets in, if that is only from the best of the groups."""
        lowest, groups = max(ranks, default=0), len(self._table.groups)
        is_even = all(ranks.get(rank) == groups for rank in range(1, lowest))
        if not (lowest > 1 and is_even and ranks[lowest] < groups):
            return None
        if has_pot:
            return lowest
        teams = self._table.regular_table.teams.query(f"group_rank == {lowest}")
        figure = "table_points" if teams["table_points"].any() else "win_percentage"
        is_in = teams["team_id"].isin([team for meeting in self.meetings for team in meeting.teams])
        records = teams[[figure, "score_difference"]]
        got_in, left = (records[kind].to_numpy().tolist() for kind in (is_in, ~is_in))
        if not (got_in and left and min(got_in) >= max(left)):
            return None
        self._guess(f"The best teams in place {lowest} of a group went on, so those go by merit.")
        return lowest

    def _as_a_rule(self, match: ListedMatch, by_merit: int | None) -> Match:
        def side_of(side: Side) -> Side:
            is_by_merit = isinstance(side, Places) and side.ranks == (by_merit,)
            if by_merit and is_by_merit and side in match.teams_at_places:
                return Places((by_merit,), (ANY,))
            return side

        neutral, hosts, games = None, None, match.meeting.games if match.meeting else []
        if match.slots and not (games and match.rows_to_come):
            neutral, hosts = match.slots[0].is_neutral, match.slots[0].hosts
        elif games and not self._table.games["is_neutral"].mean() > 0.5:
            neutral = games[0].is_neutral
        return Match(
            first=side_of(match.sides[0]),
            second=side_of(match.sides[1]),
            number=match.number,
            games=self._lengths[match.number] or 2 * len(games) + 3,
            neutral=neutral,
            hosts=hosts,
            is_double=match.is_double,
        )


def is_one_bracket(games: pd.DataFrame, winners: pd.Series, slots: Sequence[Slot]) -> bool:
    """Returns whether a season has no table: each team is out once it has lost, or lost twice.

    `winners` has home, away or nothing for each game.
    """
    games = games[games["status"].isin(LISTED)].sort_values("game_date", kind="stable")
    early, sides = games[~games["is_postseason"]], [s for slot in slots for s in slot.sides]
    fed = [side for side in sides if isinstance(side, Outcomes)]
    is_named = bool(fed) or games["round"][games["is_postseason"]].notna().any()
    tables = early[["home_group_name", "home_division", "home_conference"]]
    if tables.notna().any(axis=None) or any(isinstance(side, Places) for side in sides):
        return False
    if not is_named and (games["match_number"].isna().any() or len(games) < LEAST_UNNAMED_GAMES):
        return False
    (links, teams), met = links_of(early, []), len({*map(frozenset, pairs_of(early))})
    if len(teams) > 2 and 2 * met == len(teams) * (len(teams) - 1):
        return False
    has_losers_side = (
        sum(not side.is_winner for side in fed) > 2
        or games["round"].astype(str).str.contains("(?i)loser|lower").any()
    )
    lives = 2 if has_losers_side or not (is_named and games["round"].notna().any()) else 1
    losses, last = Counter[str](), dict[str, frozenset[str]]()
    results = zip(pairs_of(games), winners[games.index], games["round"].fillna(""), strict=True)
    for pair, winner, name in results:
        if all(last.get(team) == frozenset(pair) for team in pair):  # a leg, or a replay
            losses[pair[0]] = losses[pair[1]] = min(losses[team] for team in pair)
        elif max(losses[team] for team in pair) >= lives and not rounds.is_for_a_place(str(name)):
            return False
        elif winner in ("home", "away"):
            losses[pair[winner == "home"]] += 1
        last |= dict.fromkeys(pair, frozenset(pair))
    if is_named:
        # With no losers' side each matchup puts a team out, so no chain comes back on itself.
        has_no_ring = met == len(teams) - len({*links.component})
        matchups = len({*map(frozenset, pairs_of(games))})
        return matchups <= lives * len(last) and (lives > 1 or has_no_ring)
    unbeaten = sum(not losses[team] for team in last)
    is_single = len(games) == len(last) - 1 and unbeaten == 1 and max(losses.values()) == 1
    is_double = 2 * len(last) - len(games) in (1, 2) and sum(losses[team] < 2 for team in last) <= 2
    return is_single or (is_double and len(last) > 3)


def is_in_one_place(games: pd.DataFrame) -> bool:
    """Returns whether this is a short tournament, in whose groups each pair meets just once."""
    days, groups = pd.to_datetime(games["game_date"]), games.groupby("home_group_name")
    sizes = [(len({*group["home_team"], *group["away_team"]}), len(group)) for _, group in groups]
    is_once = all(teams > 2 and 2 * count == teams * (teams - 1) for teams, count in sizes)
    return bool(sizes and is_once and days.max() - days.min() < LONGEST_TOURNAMENT)


def _with(rules: Rules, **changes: Any) -> Rules:
    return Rules.model_validate(dict(rules) | changes)


def _section_sizes(table: SeasonTable, later: pd.DataFrame) -> dict[str, int]:
    """Returns the sections that the `later` games name, from the top, if they part the table."""
    place = dict(zip(table.teams["team_id"], table.places.group_rank[0].tolist(), strict=True))
    size = max(place.values())
    places = {
        str(name): {place.get(team, 0) for team in games_each(games).index} - {0}
        for name, games in later.groupby(later["round"].map(rounds.round_title))
    }
    names = sorted(filter(places.get, places), key=lambda name: np.mean([*places[name]]))
    sizes = {name: len(places[name]) for name in names}
    if not names or (len(names) == 1 and sum(sizes.values()) == size):
        return {}
    if sum(sizes.values()) != size:  # some teams have no later game yet
        first = places[names[0]]
        if min(first) <= size / 2:
            top, names = (
                max(size // 2, *first),
                [names[0], names[-1] if names[1:] else "The others"],
            )
        else:
            top, names = min(first) - 1, ["The others", names[0]]
        sizes = {names[0]: top, names[1]: max(1, size - top)}
    return {name if " " in name else f"{name} group": count for name, count in sizes.items()}


def _has_several_cups(meetings: Sequence[Meeting]) -> bool:
    """Returns whether a team has played an earlier round after a later one, as on a tennis tour."""
    left: dict[str, int] = {}
    for meeting in meetings:
        if to_go := rounds.matchups_to_go(meeting.round):
            if any(left.get(team, to_go) < to_go for team in meeting.teams):
                return True
            left |= dict.fromkeys(meeting.teams, to_go)
    return False


def _places(table: SeasonTable) -> dict[str, list[Places]]:
    """Returns each listed team's place as a draw writes it, and then the two beside that."""
    places, groups = dict[str, list[Places]](), table.groups
    titles = Counter(group.title for group in groups)
    for at, (title, teams, *_) in enumerate(groups):
        is_plain = title and titles[title] == 1 and re.fullmatch(r"[\w ]+", title)
        label = group_label(title) if title and is_plain else f"#{at}"
        for team in teams:
            near = (table.ranks[team] + step for step in (0, -1, 1))
            where = (label,) if len(groups) > 1 else ()
            places[team] = [Places((rank,), where) for rank in near if 0 < rank <= len(teams)]
    return places


def _seeming_first_legs(table: SeasonTable, meetings: Sequence[Meeting]) -> list[Meeting]:
    """Returns the last round's meetings, if each is one game of soccer at the lower team's home."""
    last = [meeting for meeting in meetings if meeting.round == meetings[-1].round]
    if table.setup.sport != "soccer" or len(last) < 2 or not table.groups:
        return []
    group_of = {team: at for at, group in enumerate(table.groups) for team in group.teams}
    for meeting in last:
        home, away = meeting.teams
        is_lower = (
            group_of.get(home, -1) == group_of.get(away) and table.ranks[home] > table.ranks[away]
        )
        if len(meeting.games) > 1 or meeting.games[0].is_neutral or not is_lower:
            return []
    return (
        last if len({team for meeting in last for team in meeting.teams}) == 2 * len(last) else []
    )


def _has_away_goals(meetings: Sequence[Meeting]) -> bool:
    """Returns whether away goals gave each level aggregate its winner, and there was one."""
    level = [
        meeting
        for meeting in meetings
        if len(meeting.results) == 2 and meeting.has_two_legs(1) and meeting.ahead_on_away_goals
        if len(set(meeting.tallies(2, *meeting.teams))) == 1 and meeting.winner(2)
    ]
    return bool(level) and all(
        meeting.winner(2) == meeting.ahead_on_away_goals and not meeting.results[-1].by_shootout
        for meeting in level
    )


def _day_of_the_field(games: pd.DataFrame, playoffs: Playoffs | None) -> date | None:
    """Returns the day after the last game that a committee can have seen."""
    first = in_stage(games, PLAYOFFS)["game_date"].min()
    earlier = in_stage(games, CONFERENCE)
    earlier = earlier if len(earlier) else in_stage(games, REGULAR)
    seen = earlier["game_date"][earlier["status"].isin(PLAYED) & (earlier["game_date"] < first)]
    if seen.empty:
        return None
    day: pd.Timestamp = seen.max() + pd.Timedelta(days=1)
    if playoffs and playoffs.teams_per_seed > 1:  # a source may lack the last week
        day = max(day, first - NAMED_BEFORE)
    return day.date()


def _regional_draw(shown: Shown, playoffs: Playoffs) -> list[StageRule]:
    """Returns the draw that a field's regions and seeds stand for, once it has them all.

    Two teams with one seed meet in an opening game. Which regions meet is left to a lot.
    """
    lines = defaultdict[tuple[str, int], list[Named]](list)
    for team, region in shown.regions.items():
        lines[region, shown.seeds[team]].append(Named(team))
    regions, depth = sorted({*shown.regions.values()}), len(playoffs.rounds) - 2
    order = [lines[region, seed] for region in regions for seed in seeds_down_the_bracket(depth)]
    if len(regions) != playoffs.teams_per_seed or not {*map(len, order)} <= {1, 2}:
        return []
    openers, sides = list[Match](), list[Side]()
    for first, *second in order:
        openers += [Match(first=first, second=team) for team in second]
        sides.append(Outcomes((str(len(openers)),), True) if second else first)
    opening = StageRule(name=(playoffs.opening or Opening()).name, ties=tuple(openers))
    ties = tuple(Match(first=a, second=b) for a, b in zip(sides[::2], sides[1::2], strict=True))
    first_round, *regional, semi_finals, final = playoffs.rounds
    return [
        *([opening] if openers else []),
        StageRule(name=first_round, ties=ties),
        *(StageRule(name=name) for name in regional),
        StageRule(name=semi_finals, draw="open"),
        StageRule(name=final),
    ]


def _with_real_hosts(
    stages: Sequence[StageRule], meetings: Sequence[Meeting], playoffs: Playoffs | None
) -> Iterator[StageRule]:
    """Yields the stages with their hosts.

    A team that hosts its first round also hosts any next, if the rules say so and it wins.
    """
    hosted = [
        m for m in meetings if not m.games[0].is_neutral and rounds.matchups_to_go(m.round) != 1
    ]
    hosts = tuple(meeting.teams[0] for meeting in hosted)
    first_hosted = rounds.round_title(hosted[0].round) if hosted else None
    hosted_rounds = (playoffs and playoffs.hosted_rounds) or 0
    most = max((rounds.matchups_to_go(stage.name) or 0 for stage in stages), default=0)
    for stage in stages:
        is_early = (
            hosted_rounds > 1 and most - (rounds.matchups_to_go(stage.name) or 0) < hosted_rounds
        )
        sites = {"neutral": True, "hosts": hosts if is_early or stage.name == first_hosted else ()}
        ties = (match for rule, _, match in numbered_matches(stages) if rule is stage)
        hosted_ties = tuple(match.model_copy(update=sites) for match in ties)
        yield StageRule(name=stage.name, ties=hosted_ties)

"""What a team's season may come to. Each outcome is a range of one way to finish."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rams_core.competition import format as marks
from rams_core.competition.format import Format, Knockout, Place
from rams_core.competition.rule_model import Zones
from rams_core.competition.rules import Rules
from rams_core.competition.table.tally import Array, Field
from rams_core.schedule import Bools, Ints

# The ways to finish: a place in a table, a seed, and then each mark of the playoffs as 0 or NONE.
PLACE, SEED, MARKS = range(3)
TITLE, ENTERED = MARKS + marks.TITLE, MARKS + marks.ENTERED
CONFERENCE = -1  # the last way, where conferences have champions
NONE = 30_000  # for a team with no seed, or with no place in the bracket
MOST_PLACES = 64  # that are outcomes of their own


class Outcome(NamedTuple):
    name: str
    title: str | None  # None for one that is no headline, such as a single place or seed
    finish: int
    first: Ints | int = 0  # per team, if they differ
    last: Ints | int = 0
    is_feared: bool = False
    each: str | None = None  # the series that it is one of: place, seed, round or placing
    is_prize: bool = False  # the knockout's winner has it too

    def happened(self, finishes: Array) -> Bools:
        """Returns where the outcome came about. `finishes` are per way, season and team."""
        finish = finishes[self.finish]
        is_in = np.asarray((self.first <= finish) & (finish <= self.last))
        return is_in | (finishes[TITLE] == 0) if self.is_prize else is_in

    def is_settled(self, best: Array, worst: Array) -> Bools:
        low, high = best[self.finish], worst[self.finish]
        is_sure = (self.first <= low) & (high <= self.last)
        is_out = (high < self.first) | (self.last < low) | (self.last < self.first)
        if self.is_prize:
            return np.asarray(is_sure | (worst[TITLE] == 0) | (is_out & (best[TITLE] > 0)))
        return np.asarray(is_sure | is_out)

    @property
    def is_the_knockouts_end(self) -> bool:
        """Returns whether the outcome is the title or the prize."""
        return self.is_prize or self.finish == TITLE


def outcomes_of(
    field: Field, rules: Rules, shape: Format, knockout: Knockout | None, is_first_champion: bool
) -> list[Outcome]:
    """Returns the season's outcomes, in the order that a reader wants."""
    table, playoffs = rules.table, shape.seeding
    outcomes = [Outcome("playoffs", "Playoffs", ENTERED)] if knockout and playoffs else []
    size = np.bincount(field.group)[field.group]
    is_one_table = len(np.unique(field.group[field.is_listed])) == 1
    has_champion = is_first_champion and is_one_table
    if field.is_listed.any():
        first = "First" if is_one_table else f"Win {table.group_word}"
        is_shown = not (has_champion or rules.conferences)
        outcomes.append(Outcome("group_winner", first if is_shown else None, PLACE, 1, 1))
        if rules.conferences:
            outcomes.append(Outcome("conference_champion", "Win conference", CONFERENCE))
    if has_champion:
        outcomes.append(Outcome("champion", "Title", PLACE, 1, 1))
    zones = _zone_outcomes(field, rules, shape, size)
    if knockout:
        outcomes += _round_outcomes(knockout, is_seeded=bool(playoffs))
        prize = outcome_name(shape.prize or "champion")
        if prize in [zone.name for zone in zones]:
            zones = [zone._replace(is_prize=zone.name == prize) for zone in zones]
        else:
            outcomes.append(Outcome(prize, shape.prize or "Title", TITLE))
    outcomes += zones
    places = range(1, min(size[field.is_listed].max(initial=0), MOST_PLACES) + 1)
    outcomes += [Outcome(f"place_{n}", None, PLACE, n, n, each="place") for n in places]
    lines = [playoffs.line_of(seed) for seed in range(1, playoffs.places + 1)] if playoffs else []
    outcomes += [
        Outcome(f"seed_{n}", None, SEED, lines.index(n) + 1, lines.index(n) + count, each="seed")
        for n, count in sorted(Counter(lines).items())[:MOST_PLACES]
    ]
    return _with_distinct_names(outcomes)


def _round_outcomes(knockout: Knockout, is_seeded: bool) -> Iterator[Outcome]:
    """Yields an outcome for each round, and one for them all if teams enter in different ones."""
    entered = {
        matchup.name
        for matchup in knockout.matchups
        for side in matchup.sides
        if isinstance(knockout.entrants_of(side)[0], Place)
    }
    if len(entered) > 1:
        yield Outcome("knockout", None if is_seeded else "Knockout", ENTERED)
    play_ins = {matchup.name for matchup in knockout.matchups if matchup.is_play_in}
    for_title = {matchup.name for matchup in knockout.matchups if matchup.to_go} - play_ins
    # Seeded playoffs stand for their first round.
    stood_for = next((n for n in knockout.round_marks if is_seeded and n in for_title), None)
    series = dict.fromkeys(for_title, "round") | dict.fromkeys([*play_ins, stood_for])
    for name, mark in knockout.round_marks.items():
        title = name if name in series else f"Win {name}"
        yield Outcome(
            outcome_name(name),
            None if name == stood_for else title,
            MARKS + mark,
            each=series.get(name, "placing"),
        )


def _zone_outcomes(field: Field, rules: Rules, shape: Format, size: Ints) -> list[Outcome]:
    """Returns an outcome for each zone, and for each section of a split but the last.

    A team whose division lacks a zone has an empty range of places for it.
    """
    sections = [*Zones(top=shape.split.split).spans(0).items()][:-1] if shape.split else []
    outcomes = [
        Outcome(outcome_name(title), title, PLACE, span[0], span[-1])
        for (title, _), span in sections
    ]
    by_team = [*map(Zones.spans, map(rules.table.zones_of, field.divisions), size.tolist())]
    for title, is_feared in rules.table.every_zone.spans(0):
        spans = [by_zone.get((title, is_feared), range(0)) for by_zone in by_team]
        first, last = np.array([(span.start, span.stop - 1) for span in spans]).T
        outcomes.append(Outcome(outcome_name(title), title, PLACE, first, last, is_feared))
    return outcomes


def outcome_name(title: str) -> str:
    name = re.sub(r"\W+", "_", title.lower()).strip("_") or "zone"
    return {"relegated": "relegation", "promoted": "promotion"}.get(name, name)


def _with_distinct_names(outcomes: list[Outcome]) -> list[Outcome]:
    """Returns the outcomes with distinct names, since a zone or a round may be called what another
    outcome is."""
    by_name: dict[str, Outcome] = {}
    for outcome in outcomes:
        name = outcome.name
        while name in by_name:
            name += "_zone"
        by_name[name] = outcome._replace(name=name)
    return list(by_name.values())

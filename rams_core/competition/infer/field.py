"""A committee's real field, from the playoff games and the seeds that a source lists."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import product

import pandas as pd
from pydantic import ValidationError

from rams_core.competition import rounds
from rams_core.competition.format import CONFERENCE, PLAYOFFS, REGULAR
from rams_core.competition.infer.draw import MOST_KNOCKOUT_ROWS, ListedDraw
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.knockout.seeded import seeds_down_the_bracket
from rams_core.competition.rules import COMMITTEE, Opening, Playoffs
from rams_core.competition.setup import DrawError, Guess, ListedField, Setup, Shown
from rams_core.competition.sides import Named, Outcomes, Side
from rams_core.competition.stage_rules import Match, StageRule, matches_between, numbered_matches
from rams_core.competition.stages import in_stage, staged
from rams_core.competition.table.season_table import SeasonTable
from rams_core.games import PLAYED, games_each
from rams_core.grouping import grouped

NAMED_BEFORE = pd.Timedelta(days=5)  # its first game, an NCAA basketball field is, at the most
OPENING_SLACK = 12  # a source may leave out the opening games


def with_listed_field(listed: pd.DataFrame, setup: Setup, shown: Shown) -> Setup:
    """Returns the setup with its real field, once the source has listed enough of that."""
    games, playoffs = staged(listed, setup.rules), setup.rules.playoffs
    late = in_stage(games, PLAYOFFS)
    if (playoffs and playoffs.by != COMMITTEE) or not 0 < len(late) <= MOST_KNOCKOUT_ROWS:
        return setup
    table = SeasonTable.of("", late, setup.with_rules(playoffs=None, conferences={}))
    least = playoffs.places - (OPENING_SLACK if playoffs.opening else 0) if playoffs else 0
    has_enough = len({*games_each(late).index, *shown.entrants}) >= least
    field = ListedField(known_from=_day_of_the_field(games, playoffs), seeds=shown.seeds)
    has_own_seeds = playoffs and playoffs.teams_per_seed == 1 and not playoffs.opening
    if playoffs and has_own_seeds and (shown.seeds or not has_enough):
        return _with_seeds(listed, setup, field, playoffs.places, table.meetings)
    stages, guesses = list[StageRule](), list[Guess]()
    if playoffs and len(playoffs.rounds) > 2 and not (late["round"] == "Final").any():
        stages = _regional_draw(shown, playoffs)
    if has_enough and not stages:
        with suppress(DrawError, ValidationError):
            draw = ListedDraw(table, shown.slots, None)
            stages, guesses = draw.stages if draw.is_whole else [], draw.guesses
    field.stages = tuple(_with_real_hosts(stages, table.meetings, playoffs))
    return setup.noting(*guesses, listed_field=field, entrants=shown.entrants) if stages else setup


def _with_seeds(
    games: pd.DataFrame, setup: Setup, field: ListedField, places: int, meetings: Sequence[Meeting]
) -> Setup:
    """Takes a field once its first round is listed. A model gives the seeds that it lacks."""
    byes, seeds = 2 ** (places - 1).bit_length() - places, dict(field.seeds)
    listed = {*seeds, *(team for meeting in meetings for team in meeting.teams)}
    is_sound = len({*seeds.values()} & {*range(1, places + 1)}) == len(seeds)
    if len(listed) < places - byes or not is_sound:
        return setup
    if len(seeds) < places:
        chosen = SeasonTable.of("", games, setup, field.known_from).selection
        if not (chosen and listed <= {*(order := chosen.order_of_seeding())}):
            return setup
        if not seeds:  # the better seeds are at home
            first = sorted(meetings[: (places - byes) // 2], key=lambda m: order.index(m.teams[0]))
            seeds = {
                team: seed
                for at, meeting in enumerate(first)
                for team, seed in zip(meeting.teams, (byes + 1 + at, places - at), strict=True)
            }
        others = sorted(
            (team for team in order if team not in seeds), key=lambda t: t not in listed
        )
        seeds |= zip(others, sorted({*range(1, places + 1)} - {*seeds.values()}), strict=False)
        setup = setup.noting(
            Guess(
                "The feed has yet to give some seeds, so our model of the committee fills those.",
                True,
            )
        )
    field.guessed, field.seeds = tuple(sorted(seeds.keys() - field.seeds.keys())), seeds
    return setup.noting(listed_field=field)


def _day_of_the_field(games: pd.DataFrame, playoffs: Playoffs | None) -> date | None:
    """Returns the day after the last game that a committee can have seen."""
    first = in_stage(games, PLAYOFFS)["game_date"].min()
    earlier = in_stage(games, CONFERENCE if len(in_stage(games, CONFERENCE)) else REGULAR)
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
    lines = grouped(((where, shown.seeds[t]), Named(t)) for t, where in shown.regions.items())
    regions, depth = sorted({*shown.regions.values()}), len(playoffs.rounds) - 2
    order = [lines.get(line, []) for line in product(regions, seeds_down_the_bracket(depth))]
    if len(regions) != playoffs.teams_per_seed or not {*map(len, order)} <= {1, 2}:
        return []
    openers, sides = list[Match](), list[Side]()
    for first, *second in order:
        openers += [Match(first=first, second=team) for team in second]
        sides.append(Outcomes((str(len(openers)),), True) if second else first)
    first_round, *regional, semi_finals, final = playoffs.rounds
    opening = StageRule(name=(playoffs.opening or Opening()).name, ties=tuple(openers))
    return [
        *([opening] if openers else []),
        StageRule(name=first_round, ties=matches_between(sides)),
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
        yield StageRule(name=stage.name, ties=tuple(tie.model_copy(update=sites) for tie in ties))

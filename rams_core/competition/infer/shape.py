"""The guesses about a season's tables, split, conferences, draw, sites and ranking, in order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pydantic import ValidationError

from rams_core.competition import rounds
from rams_core.competition.format import PLAYOFFS, REGULAR, Format
from rams_core.competition.infer.draw import FIRST_LEGS, ListedDraw, seeming_first_legs
from rams_core.competition.infer.field import with_listed_field
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.rules import EVERY, Conference, Playoffs, Rules
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import DrawError, Guess, Setup, Shown, Sites
from rams_core.competition.sides import ANY, Places, group_label
from rams_core.competition.stage_rules import StageRule
from rams_core.competition.stages import in_stage, staged
from rams_core.competition.table.membership import links_of, table_parts, tables_of, teams_of
from rams_core.competition.table.owed import meetings_each
from rams_core.competition.table.season_table import SeasonTable
from rams_core.competition.table.steps import OF_SCORES
from rams_core.games import LISTED, games_each, is_scored, pairs_of
from rams_core.grouping import grouped

MOST_GROUP_GAMES = 6  # of a team in a cup, such as home and away in a group of four
MOST_HOSTS = 3  # with more, nobody can tell who would be at home in a later round


def inferred(
    games: pd.DataFrame, setup: Setup, shown: Shown, is_by_the_book: bool, has_ranking: bool
) -> Setup:
    """Returns the setup with whatever of its shape only its games and their source show.

    `is_by_the_book` says that the rules' knockout is a rule book's, and not the user's own.
    """
    counts_all = "bye" in (setup.rules.table.points or {})
    setup = setup.noting(
        *shown.guesses, byes=tuple(bye for bye in shown.byes if counts_all or bye.share is not None)
    )
    if setup.refusal or setup.rating_settings.get("window_days"):
        return setup
    has_scores = is_scored(games).any() or not games["is_unscored"].any()
    if not has_scores:
        setup = _without_steps_of_scores(setup)
    setup = _with_linked_sets(games, setup)
    setup = _with_split(games, setup)
    is_named = any(map(rounds.is_of_a_conference, games["round"].dropna().unique()))
    if is_named and not setup.rules.conferences:
        setup = setup.with_rules(
            Guess(
                "Some rounds are named as a conference's own, so each conference has a champion."
            ),
            conferences={EVERY: Conference()},
        )
    if is_by_the_book and _is_another_tournaments_draw(games, setup.rules):
        setup = setup.with_rules(
            Guess("The rule book's draw is for other groups than these, so it is not used."),
            stages=(),
        )
    if setup.format.has_conferences and not setup.rules.rounds:
        setup = with_listed_field(games, setup, shown)
    else:
        setup = _with_draw(games, setup, shown, is_by_the_book)
    if setup.format.seeding and setup.rules.rounds and not setup.listed_field:
        # Places such as "1 v 4" are seeds only where there is one table for them to be of.
        setup = setup.noting(is_unseeded=len(_table_alone(games, setup).groups) > 1)
    setup = _with_sites(games[games["status"].isin(LISTED)], setup)
    if has_scores and not has_ranking and _is_a_cup(games, setup):
        # Only a knockout's few games link a cup's groups, and RAMS would hang on those.
        setup = setup.noting(
            Guess(
                "It is a knockout, alone or after a few games in groups, so it is ranked as a cup."
            ),
            ranking="standard_rank",
        )
    return setup


def _without_steps_of_scores(setup: Setup) -> Setup:
    """Where results have no scores, no tie is broken on the 1-0 that stands in for one."""
    table = setup.rules.table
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
    return setup.with_rules(table=table.model_copy(update=kept))


def _with_linked_sets(games: pd.DataFrame, setup: Setup) -> Setup:
    """Teams that the schedule has parted for good, and that nothing else does, play apart."""
    table = setup.rules.table
    if table.per is not None or table.groups:
        return setup
    regular = in_stage(staged(games, setup.rules), REGULAR)
    listed = teams_of(regular, setup)[0].query("is_listed")
    links, ids = links_of(regular, listed["team_id"].tolist())
    if table_parts(listed, table) or links.is_early or not links.component[links.is_ranked].any():
        return setup
    return setup.noting(
        Guess(
            "No game links these sets of teams, so each has a table of its own. A column named "
            "Division or Group would name them, and per = [] in the table's settings joins them.",
            is_told=True,
        ),
        linked_sets={team: f"Set {n + 1}" for team, n in zip(ids, links.component, strict=True)},
    )


def _with_split(games: pd.DataFrame, setup: Setup) -> Setup:
    """The sections are in the order of their teams' places before the split."""
    is_late, names = games["is_postseason"].astype(bool), games["round"].dropna().unique().tolist()
    is_later = games["round"].isin(rounds.split_rounds(names)) & ~is_late
    if setup.format.split or not is_later.any() or (is_later | is_late).all():
        return setup
    table, later = SeasonTable.of("", games[~is_later], setup), games[is_later]
    if len(table.groups) != 1 or not (sizes := _section_sizes(table, later)):
        return setup
    times = max(Counter(map(frozenset, pairs_of(later))).values())
    return _with_length(table, setup).with_rules(
        Guess(
            "By the names of its rounds the league splits, and all points are taken to carry over.",
            True,
        ),
        stages=[
            StageRule(name="Split", split=sizes, round_robin=min(times, 20)),
            *setup.rules.stages,
        ],
    )


def _with_length(table: SeasonTable, setup: Setup) -> Setup:
    """A table that has a later stage is taken to be whole, if its teams have equal schedules."""
    rules, regular = setup.rules.table, in_stage(table.games, REGULAR)
    times, played = meetings_each(regular, tables_of(table.teams, rules)), games_each(regular)
    if rules.round_robin or rules.regular_games or not (times or played.nunique() == 1):
        return setup
    length = {"round_robin": times} if times else {"regular_games": int(played.max())}
    return setup.with_rules(
        Guess("Its teams have equal schedules and a later stage, so all its games are listed."),
        table=rules.model_copy(update=length),
    )


def _is_another_tournaments_draw(games: pd.DataFrame, rules: Rules) -> bool:
    sides = (side for rule in rules.rounds for match in rule.ties for side in match.sides)
    drawn = {group for side in sides if isinstance(side, Places) for group in side.groups} - {ANY}
    return bool(drawn) and drawn != {*map(group_label, games["home_group_name"].dropna().unique())}


def _with_draw(games: pd.DataFrame, setup: Setup, shown: Shown, is_by_the_book: bool) -> Setup:
    """Slots that name places outrank the rules' knockout, which outranks one as played."""
    rules, is_late = setup.rules, games["is_postseason"].astype(bool)
    names_places = any(isinstance(side, Places) for slot in shown.slots for side in slot.sides)
    outranks = names_places or (is_late.all() and (shown.slots or not rules.rounds))
    is_shown = shown.slots or games["round"][is_late].notna().any()
    if outranks or (is_shown and not (rules.playoffs or rules.rounds)):
        return _with_listed_draw(games, setup, shown)
    if rules.playoffs and is_late.any() and not is_by_the_book:
        setup = _with_first_legs(games, setup, rules.playoffs)
        return _with_another_system(games, setup, rules.playoffs.places)
    return setup


def _with_listed_draw(games: pd.DataFrame, setup: Setup, shown: Shown) -> Setup:
    table = _table_alone(games, setup)
    late = in_stage(table.games, PLAYOFFS)
    if not (len(late) or shown.slots) or late["tournament"].nunique() > 1:
        return setup
    if _has_several_cups(table.meetings):
        return setup.noting(
            Guess("A team plays an early round after a later one, so there is no draw.")
        )
    setup = setup.noting(entrants=shown.entrants)
    try:
        draw = ListedDraw(table, shown.slots, setup.rules.playoffs)
        drawn = setup.with_rules(
            *draw.guesses, playoffs=None, stages=[*table.setup.rules.stages, *draw.stages]
        ).noting(is_draw_partial=not draw.is_whole, is_unseeded=not Format.of(setup.rules).seeding)
    except DrawError as error:
        return setup.noting(Guess(str(error), True), is_draw_partial=True)
    except ValidationError as error:
        why = error.errors()[0]["msg"].replace("Value error,", "The draw cannot be read:")
        return setup.noting(
            Guess(f"{why}. Check that each team is spelled the same in every row.", True),
            is_draw_partial=True,
        )
    if shown.slots:
        return _with_length(table, drawn)
    return drawn.noting(Guess("Nothing gives the draw, so the bracket is as it was played."))


def _with_first_legs(games: pd.DataFrame, setup: Setup, playoffs: Playoffs) -> Setup:
    if playoffs.legs or max(playoffs.best_of) > 1 or setup.sport != "soccer":
        return setup
    table = SeasonTable.of("", games, setup)
    if not table.meetings or seeming_first_legs(table) != table.meetings:
        return setup
    return setup.with_rules(FIRST_LEGS, playoffs=playoffs.model_copy(update={"legs": (2, 1)}))


def _with_another_system(games: pd.DataFrame, setup: Setup, places: int) -> Setup:
    """A league may give its number of places, and play a system with second chances."""
    state = SeasonState.of("", games, setup)
    late = in_stage(state.listed, PLAYOFFS)
    is_longer = len({*map(frozenset, pairs_of(late))}) >= places - 1
    bracket = state.bracket() if is_longer and len(games_each(late)) == places else None
    if not bracket or len(bracket.knockout.pools) != 1 or all(p.matchup for p in bracket.astray):
        return setup
    as_played = _with_listed_draw(games, setup, Shown())
    why = "The playoffs are not a plain bracket of the seeds, so they are shown as played."
    return setup if as_played.is_draw_partial else as_played.noting(Guess(why, True))


def _with_sites(games: pd.DataFrame, setup: Setup) -> Setup:
    is_neutral, stages = games["is_neutral"].astype(bool), setup.rules.rounds
    if not (stages and is_neutral.mean() > 0.5):
        return setup
    abroad = games_each(games[is_neutral & games["is_postseason"].astype(bool)]).index
    hosts = sorted(set(games["home_team_id"][~is_neutral]).difference(abroad))
    if not all(rule.neutral or match.neutral for rule in stages for match in rule.ties):
        setup = setup.noting(
            Guess("Most games are at neutral sites, so the knockout's are taken to be.")
        )
    return setup.noting(sites=Sites(True, tuple(hosts) if len(hosts) <= MOST_HOSTS else ()))


def _is_a_cup(games: pd.DataFrame, setup: Setup) -> bool:
    shape, games = setup.format, staged(games, setup.rules)
    table, is_begun = in_stage(games, REGULAR), len(in_stage(games, PLAYOFFS)) > 0
    has_knockout = is_begun or setup.rules.rounds or setup.is_draw_partial
    if not has_knockout or shape.prize or shape.has_conferences:
        return False
    links, teams = links_of(table, ())
    groups = table["home_group_name"].nunique() or len(setup.rules.table.groups)
    # A league's first results link few teams too, so groups must be named, or be over.
    has_groups = groups == 1 or (links.component.any() and (groups or is_begun))
    is_short = games_each(table).median() <= MOST_GROUP_GAMES
    is_small = is_begun or len(teams) <= groups * MOST_GROUP_GAMES
    return bool(table.empty or (has_groups and is_short and is_small))


def _table_alone(games: pd.DataFrame, setup: Setup) -> SeasonTable:
    """Returns the season on its last day, with no knockout."""
    split = [rule for rule in setup.rules.stages if rule.split]
    return SeasonTable.of("", games, setup.with_rules(playoffs=None, stages=split))


def _section_sizes(table: SeasonTable, later: pd.DataFrame) -> dict[str, int]:
    """Returns the sections that the `later` games name, from the top, if they part the table."""
    size = max(table.ranks.values())
    places = {
        str(name): {table.ranks.get(team, 0) for team in games_each(games).index} - {0}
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
    rounds_left = grouped(
        (team, to_go)
        for meeting in meetings
        if (to_go := rounds.matchups_to_go(meeting.round))
        for team in meeting.teams
    )
    return any(left != sorted(left, reverse=True) for left in rounds_left.values())

"""From a league's settings, corrections and games to the `Setup` of each of its seasons."""

from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from config.corrections import Corrections, is_pending
from config.errors import RamsError
from config.models import League
from config.rulebooks import USUAL_POINTS, overlaid, rules_in, settings_in
from config.settings import validated
from rams_core.competition.format import PLAYOFFS, REGULAR
from rams_core.competition.infer.shape import inferred
from rams_core.competition.rules import COMMITTEE, Rules
from rams_core.competition.setup import LastSeason, Setup, Shown
from rams_core.competition.stages import in_stage, staged
from rams_core.games import LISTED, PLAYED, games_each
from rams_core.methods.catalogue import BUILT_IN_RANKS
from rams_core.progress import ABANDONED_AFTER, FINISHED_AFTER
from tasks.analysis.ratings.orderings import chosen_methods, ordering_by
from tasks.ingest.polls import poll_lists
from warehouse.draws import listed_draws

# A file that stops in mid-season knows nothing of the league's later rulings.
RULINGS_FOLLOW_WITHIN = timedelta(14)
MOVED_BY = timedelta(30)  # a correction may take a season's first or last game from another day
NO_OVERTIME = (
    "Its rules give a point for an overtime loss, and its source does not say which games went to "
    'overtime. Add a column named overtime, or set by = "percentage" in the table\'s settings.'
)


def setups_of(
    league: League,
    corrections: Corrections,
    games: pd.DataFrame,
    shown: Mapping[int, Shown] | None = None,
    former_names: Mapping[int, Mapping[str, str]] | None = None,
) -> dict[int, Setup]:
    """Returns the setup of each season with a table or a draw, and what its neighbours show."""
    setups, last = {}, LastSeason()
    newest = games["season"][games["status"].isin(PLAYED)].max()
    for key, its_games in () if league.combine else games.groupby("season"):
        season = int(str(key))
        setup = setup_of(
            league,
            corrections,
            its_games,
            (shown or {}).get(season),
            (former_names or {}).get(season),
            is_followed=bool(season < newest),
        )
        its_games = staged(its_games, setup.rules)
        games_a_team = games_each(in_stage(its_games, REGULAR))
        if len(games_a_team) or setup.has_own_entrants:
            setups[season] = setup.model_copy(update={"last_season": last})
        if len(games_a_team):
            last = LastSeason(
                games=games_a_team.median(),
                teams=len(games_a_team),
                had_playoffs=len(in_stage(its_games, PLAYOFFS)) > 0 and not setup.format.prize,
            )
    return setups


def setup_of(
    league: League,
    corrections: Corrections,
    games: pd.DataFrame,
    shown: Shown | None = None,
    former_names: Mapping[str, str] | None = None,
    is_followed: bool = False,
) -> Setup:
    """Returns the setup of one season's `games`. `former_names` are those that its source had."""
    season, first = games["season"].iloc[0], games["game_date"].min()
    last = date.min if pd.isna(first) else games["game_date"].max().date()
    shown = shown or Shown()
    league = league.model_copy(update={"rules": league.rules or shown.rules})
    rules = _rules(league, games)
    for kind in ("deduct", "order", "withdraw"):
        rules[kind] = [
            ruling
            for ruling in rules.get(kind, ())
            if ruling["date"] <= last + RULINGS_FOLLOW_WITHIN
        ] + [
            ruling.model_dump(exclude={"season"})
            for ruling in getattr(corrections, kind)
            if ruling.season == season and not is_pending(ruling, league)
        ]
    rules["polls"] = {
        name: poll_lists(path, league, season, games["game_date"], is_past=is_followed)
        for name, path in league.polls.items()
    }
    ranking = league.ranking or settings_in(league.rules).get("ranking")
    ordering_by(ranking or "rams_rank")
    checked = validated(Rules, rules, "The league's rules")
    endings, table = games["decided_in"][games["status"] == "final"], checked.table
    needs_endings = "overtime_loss" in (table.points or ()) and table.by != "percentage"
    lacks_endings = league.rules and needs_endings and len(endings) and endings.isna().all()
    idle = timedelta(0) if last == date.min or league.window_days else league.today() - last
    setup = Setup(
        rules=checked,
        sport=league.sport,
        contest=shown.contest,
        divisions=shown.divisions,
        date_order=league.date_order,
        ranking=ranking or "rams_rank",
        rating_settings=league.rating_settings,
        former_names={**(former_names or {}), **corrections.merge},
        overrides=_overrides(league, corrections, games),
        is_finished=idle > FINISHED_AFTER,
        is_abandoned=idle > ABANDONED_AFTER,
        is_followed=is_followed,
        refusal=NO_OVERTIME if lacks_endings else None,
    )
    is_by_the_book = bool(league.rules) and league.playoffs is None and league.stages is None
    has_ranking = bool(ranking) or "dolphin" not in chosen_methods(league)  # which a cup's needs
    return inferred(games, setup, shown, is_by_the_book, has_ranking)


def _overrides(league: League, corrections: Corrections, games: pd.DataFrame) -> tuple[str, ...]:
    """Returns the corrections that may be of this season's games, and any hosts, as text."""
    days, ids = games["game_date"].dropna(), set(games["game_id"])
    first, last = date.max, date.min
    if len(days):
        first, last = days.min().date() - MOVED_BY, days.max().date() + MOVED_BY
    texts = tuple(
        entry.kind + entry.model_dump_json(exclude={"note"}, exclude_none=True)
        for entry in (
            *corrections.add,
            *corrections.fix,
            *corrections.forfeit,
            *corrections.leave_out,
        )
        if entry.game_id in ids or (entry.date and first <= entry.date <= last)
    )
    return texts if league.hosts is None else (repr(league.hosts), *texts)


def bubble_of(league: League, games: pd.DataFrame) -> int | None:
    """Returns a season's last playoff place. College basketball has a bubble of its own."""
    try:
        rules = validated(
            Rules, _rules(league, games) | {"polls": dict.fromkeys(league.polls, ())}, ""
        )
    except RamsError:  # which its table will tell of
        return None
    if not (playoffs := rules.playoffs):
        return None
    pools = max(1, len(rules.table.conferences)) if playoffs.per == "conference" else 1
    return playoffs.committee.bubble if playoffs.teams_per_seed > 1 else playoffs.places * pools


def with_field(setup: Setup, games: pd.DataFrame, field: str | None, poll: Path | None) -> Setup:
    """Returns it with the field that a reader asks for, if that is not the league's own."""
    if poll:
        lists = poll_lists(
            poll,
            League.model_construct(date_order=setup.date_order),
            int(games["season"].iloc[0]),
            games["game_date"],
        )
        return setup.seeded_by("poll", {"poll": lists})
    ways = {"deserved": ordering_by(setup.ranking).rank} | {
        name: name for name in (COMMITTEE, *setup.rules.polls, *BUILT_IN_RANKS)
    }
    if field and field not in ways:
        raise RamsError(f"There is no field '{field}'. Choose from {', '.join(ways)}.")
    polls = {name: lists for name, lists in setup.rules.polls.items() if name == field != COMMITTEE}
    return setup.seeded_by(ways[field], polls) if field else setup


def stored_draws(db: DuckDBPyConnection, league: str) -> dict[int, Shown]:
    """Returns what the league's source has listed of each season besides its games."""
    return {
        season: Shown.model_validate_json(draw) for season, draw in listed_draws(db, league).items()
    }


def _rules(league: League, games: pd.DataFrame) -> dict[str, Any]:
    """Returns the league's own keys, over its rule book or else its sport's points."""
    first, given = games["game_date"].min(), league.table or {}
    rules: dict[str, Any] = {"table": {}}
    if league.rules:
        rules = rules_in(league.rules, None if pd.isna(first) else first.date())
    elif league.sport in USUAL_POINTS:
        rules["table"]["points"] = USUAL_POINTS[league.sport]
    changes = dict(given)
    if "tiebreakers" in given:  # the user's list is then the only one
        changes = dict.fromkeys(("tiebreakers_for_three", "tiebreakers_across_groups")) | given
    if isinstance(given.get("points"), dict) and "win" not in given["points"]:
        changes["points"] = (rules["table"].get("points") or {}) | given["points"]
    if given.get("by") == "percentage" and "points" not in given:
        changes["points"] = None
    later = league.model_dump(include={"playoffs", "stages"}, exclude_none=True)
    # A knockout of the user's own replaces the rule book's, whichever way that is written.
    replaced = {"playoffs", "stages"} - later.keys() if later else set()
    rules = overlaid(
        {k: v for k, v in rules.items() if k not in replaced},
        {"table": changes} | later | league.model_dump(include={"conferences"}, exclude_none=True),
    )

    # A file of one's own may mark just its final, so the count that its keeper gives still holds.
    is_marked = league.source.marks_playoffs or (
        games["is_postseason"].any() and "regular_games" not in given
    )
    length = rules["table"].get("regular_games")
    if isinstance(length, int) and rules["table"].get("playoffs_are_marked", is_marked):
        regular = games[games["status"].isin(LISTED) & ~games["is_postseason"]]
        listed = int(games_each(regular).median()) if len(regular) else 0
        rules["table"] |= {"playoffs_are_marked": True, "regular_games": max(length, listed)}
    return rules

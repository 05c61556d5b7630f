"""The rows of a season's snapshots, from its results alone, and how stored ones differ."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

import pandas as pd

from rams_core.methods.catalogue import COLUMNS, METHODS, METHODS_VERSION
from rams_core.rating import rate_so_far
from tasks.analysis.archive.days import GameDay
from warehouse.queries import Row
from warehouse.snapshots import cells_of

TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class SeasonJob:
    """All that rating some days of a season needs, so that it never opens the warehouse."""

    league: str
    season: int
    games: pd.DataFrame  # its results, in rating order
    days: list[GameDay]
    settings: dict[str, Any]
    methods: Sequence[str]
    bubble: int | None = None  # by its rules, and so not in the days' fingerprints


@dataclass(frozen=True, eq=False)
class RatedDay:
    day: GameDay
    snapshot: Row
    teams: pd.DataFrame
    methods: tuple[str, ...]  # without any plug-in that failed, which the next run tries again
    failures: Mapping[str, str]  # by plug-in
    bubble: int | None


def rate_days(job: SeasonJob) -> list[RatedDay]:
    rated = []
    for day in job.days:
        methods = day.held.missing if day.held and not day.held.outdated else job.methods
        teams, fit = rate_so_far(
            job.games.iloc[: day.results], {"bubble": job.bubble} | job.settings, methods
        )
        snapshot = {
            "season": job.season,
            "as_of": pd.Timestamp(day.as_of),
            "week": day.week,
            "games": fit.games,
            **{fact: getattr(fit, fact) for method in METHODS.values() for fact in method.facts},
            "division_priors": json.dumps([asdict(prior) for prior in fit.division_priors]),
            **{f"{by}_backwards_share": share for by, share in fit.backwards_shares.items()},
            "methods_version": METHODS_VERSION,
            "settings": json.dumps(job.settings, sort_keys=True),
            "fingerprint": day.fingerprint,
        }
        made = tuple(name for name in methods if name not in fit.failures)
        rated.append(RatedDay(day, snapshot, teams, made, fit.failures, job.bubble))
    return rated


def differences(
    snapshot: Mapping[str, Any], teams: pd.DataFrame, rebuilt: RatedDay, methods: Iterable[str]
) -> dict[str, str]:
    """Returns, by method, the first stored number that it does not give again. "" is for the games'
    own."""
    if sorted(teams["team_id"]) != sorted(rebuilt.teams["team_id"]):
        return {"": "its teams are not those of its games"}
    if snapshot["fingerprint"] != rebuilt.day.fingerprint:
        return {"": "its games or settings are not those that it was made from"}
    teams = teams.set_index("team_id").loc[rebuilt.teams["team_id"]]

    def unequal(columns: Sequence[str], facts: Iterable[str]) -> Iterator[str]:
        for column in columns:
            yield from _unequal(column, teams[column], rebuilt.teams[column], teams["team"])
        for fact in (name for name in facts if name in snapshot):
            was, now = [snapshot[fact]], [rebuilt.snapshot[fact]]
            if fact == "division_priors":
                was, now = (
                    [value for prior in priors for value in prior.values()]
                    for priors in (was[0], json.loads(now[0]))
                )
            yield from _unequal(fact, was, now, [])

    of_the_games = [name for name in rebuilt.teams.columns[1:] if name not in COLUMNS]
    faults = {"": unequal(of_the_games, ["week", "games"])} | {
        name: unequal([column.name for column in METHODS[name].columns], sorted(cells_of([name])))
        for name in methods
        if name in rebuilt.methods
    }
    return {name: words for name, each in faults.items() if (words := next(each, None))}


def _unequal(
    name: str, old: Iterable[Any], new: Iterable[Any], teams: Iterable[str]
) -> Iterator[str]:
    is_ratio = name == "correlation_factor" or (name in COLUMNS and COLUMNS[name].kind == "ratio")
    for was, now, team in zip_longest(old, new, teams):
        if pd.isna(was) or pd.isna(now):
            is_equal = pd.isna(was) and pd.isna(now)
        elif isinstance(now, float) and not isinstance(was, str):
            is_equal = abs(was - now) <= TOLERANCE * (abs(now) if is_ratio else 1)
        else:
            is_equal = was == now or str(was).lower() == str(now).lower()  # as 4A and 4a
        if not is_equal:
            yield f"{name}{f' of {team}' if team else ''} is {was}, and should be {now}"

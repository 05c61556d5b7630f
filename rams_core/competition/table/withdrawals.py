"""Teams that have left in mid-season: those that the league says have, and those that seem to."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from rams_core.competition.format import PLAYOFFS, REGULAR
from rams_core.competition.setup import Setup
from rams_core.competition.stages import in_stage
from rams_core.competition.table.membership import index_of, tables_of, teams_of
from rams_core.competition.table.round_robin import is_too_long, unlisted_fixtures
from rams_core.games import OPEN, PLAYED, has_any, pairs_of
from rams_core.grouping import grouped
from rams_core.names import some_of
from rams_core.notices import Notice

STRUCK = "struck"  # the stage of a game that no longer counts
MISSED_ROUNDS = 2.5  # after which a team that is owed games seems to have left
WORDS = {
    "struck": "its record is struck out",
    "stands": "its record stands, and its other games are void",
    "forfeits": "it forfeits its other games",
}


def after_withdrawals(
    games: pd.DataFrame, setup: Setup, day: date | None
) -> tuple[pd.DataFrame, set[str], list[Notice]]:
    """Returns the games as the withdrawals up to a day leave them, the ids of those teams, and a
    notice of each withdrawal."""
    withdrawn, notices, table = set[str](), list[Notice](), setup.rules.table
    if setup.rules.withdraw:
        games = games.replace({"stage": {STRUCK: REGULAR}})
    for withdrawal in (ruling for ruling in setup.rules.withdraw if ruling.holds_on(day)):
        teams, _ = teams_of(in_stage(games, REGULAR), setup, day)
        if not (team := index_of(teams, setup).loosely(withdrawal.team)):
            words = f"A withdrawal names {withdrawal.team}, which is not a team of this season."
            notices.append(Notice(words, "unknown_team"))
            continue
        tables, times = tables_of(teams, table), table.round_robin
        if times and withdrawal.record != "struck" and not is_too_long(tables, times):
            made = unlisted_fixtures(in_stage(games, REGULAR), teams, tables, times, day)
            games = pd.concat([games, made[has_any(made, team)]], ignore_index=True)
        withdrawn.add(team)
        # A record can no longer be struck out once the team has played on the strength of it.
        late = in_stage(games, PLAYOFFS)
        record = (
            "forfeits"
            if (has_any(late, team) & late["status"].isin(PLAYED)).any()
            else withdrawal.record
        )
        games = _after_withdrawal(games, team, record, withdrawal.date or day)
        name = teams["team"][teams["team_id"] == team].iloc[0]
        notices.append(Notice(f"{name} has withdrawn: {WORDS[record]}.", "withdrawn"))
    return games, withdrawn, notices


def _after_withdrawal(
    games: pd.DataFrame, team: str, record: str, day: date | None
) -> pd.DataFrame:
    has_team, is_regular = has_any(games, team), games["stage"] == REGULAR
    is_owed = has_team & games["status"].isin(OPEN)
    if record == "struck":
        games = games.assign(stage=games["stage"].mask(has_team & is_regular, STRUCK))
    is_void = is_owed & is_regular
    if record == "forfeits":
        # A game that was put off and then played is not lost as well.
        played = set(pairs_of(games[has_team & games["status"].isin(PLAYED)]))
        is_replayed = np.array([pair in played for pair in pairs_of(games)])
        is_void = is_owed & (games["status"] == "postponed") & is_replayed
    is_lost = is_owed & ~is_void
    is_home, days = games["home_team_id"] == team, games["game_date"]
    return games.assign(
        status=games["status"].mask(is_lost, "forfeit").mask(is_void, "canceled"),
        home_score=games["home_score"].mask(is_lost, 1 * ~is_home),
        away_score=games["away_score"].mask(is_lost, 1 * is_home),
        game_date=days.mask(is_lost & (days > pd.Timestamp(day)), pd.Timestamp(day))
        if day
        else days,
    ).sort_values("game_date", kind="stable", ignore_index=True)


def seeming_to_have_left(
    results: pd.DataFrame, fixtures: pd.DataFrame, teams: pd.DataFrame, day: date | None
) -> Iterator[Notice]:
    """Yields one notice that names any teams with games owed and none coming, whose divisions have
    played on without them."""
    is_coming = fixtures["game_id"].notna() & (
        fixtures["game_date"] > pd.Timestamp(day or date.max)
    )
    active = {team for pair in pairs_of(fixtures[is_coming]) for team in pair}
    owed = Counter(team for pair in pairs_of(fixtures) for team in pair if team not in active)
    listed = teams[teams["is_listed"]].fillna({"division": ""})
    division = dict(zip(listed["team_id"], listed["division"], strict=True))
    sides = grouped(
        (division[team], team) for pair in pairs_of(results) for team in pair if team in division
    )
    # Per team, the sides that its division has fielded since its own last game.
    missed = {team: len(own) - at for own in sides.values() for at, team in enumerate(own, 1)}
    size = Counter(division.values())
    names = [
        name
        for team, name in zip(division, listed["team"], strict=True)
        if owed[team] > 1 and missed.get(team, 0) >= MISSED_ROUNDS * size[division[team]]
    ]
    if names:
        yield Notice(
            f"These are owed games, yet have not played for some rounds and have none coming: "
            f"{some_of(names)}. Mark one that has withdrawn with [[withdraw]] in the corrections.",
            "seems_withdrawn",
        )

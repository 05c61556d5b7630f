"""Which games of a table are still owed on a day, and whether that is surely all of them.

A game is owed until it is played, replaced or declared void, or a later stage or season has begun.
Nor is any owed in a finished season whose tables wait for none.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.format import CONFERENCE, PLAYOFFS, REGULAR, SPLIT
from rams_core.competition.rules import Table
from rams_core.competition.setup import Setup
from rams_core.competition.stages import LATER_STAGES, in_stage
from rams_core.competition.table.membership import (
    codes,
    conference_parts,
    pool_parts,
    table_parts,
    tables_of,
)
from rams_core.competition.table.round_robin import (
    MOST_MADE_FIXTURES,
    is_too_long,
    unlisted_fixtures,
)
from rams_core.competition.table.withdrawals import STRUCK
from rams_core.games import (
    NUMBER_READINGS,
    OPEN,
    PLAYED,
    SIDES,
    games_each,
    has_any,
    is_played_by,
    pairs_of,
)
from rams_core.grouping import grouped
from rams_core.notices import Notice, count_is, that_apply
from rams_core.schedule import Bools, Ints

# A schedule may be this short of the rules' length, as the NBA's is until its cup is drawn.
MOST_UNLISTED_SHARE = 0.03
LEAST_SHARE_OF_LAST_SEASON = 0.8
HOW_TO_SAY = "set the table's round_robin or regular_games (--round-robin, --regular-games)"
MET_TOO_OFTEN = "met_too_often"  # the code of a notice
MOST_NAMED = 3  # of the games that a season lacks


class Shortfall(NamedTuple):
    """The results that a finished season's table lacks."""

    games: int = 0
    names: tuple[str, ...] = ()  # of the first few. A rule's count of games may not tell them

    def joined(self, other: "Shortfall") -> "Shortfall":
        return Shortfall(self.games + other.games, (self.names + other.names)[:MOST_NAMED])


@dataclass
class Owed:
    results: pd.DataFrame
    fixtures: pd.DataFrame  # in order of date. One that we have made has no game_id
    unlisted: Ints  # per team, games that it may still be given
    is_unsure: Bools  # per team, whether the length of its season is only inferred
    shortfall: Shortfall = field(default_factory=Shortfall)
    lacking: str | None = None  # why the fixtures cannot be taken for the rest of the season
    notices: list[Notice] = field(default_factory=list)


def owed_on(
    games: pd.DataFrame,
    teams: pd.DataFrame,
    setup: Setup,
    day: date | None,
    sections: Ints | None = None,
) -> Owed:
    """Returns the games that are still owed on a day: before any split, or else in its `sections`.

    `games` are one season's, with their stages. `teams` come from `teams_of`.
    """
    stage, table, teams = REGULAR, setup.rules.table, teams.assign(section=sections)
    if sections is not None and (split := setup.format.split):
        length = {"round_robin": split.round_robin, "regular_games": None}
        stage, table = SPLIT, table.model_copy(update=length)
    part, regular = in_stage(games, stage), in_stage(games, REGULAR)
    is_played = is_played_by(part, day)
    results, is_last_day = part[is_played], is_played.equals(part["status"].isin(PLAYED))
    tables, nothing = tables_of(teams, table, "section"), np.zeros(len(teams), int)
    if regular.empty:
        return Owed(results, as_fixtures(results), nothing, nothing > 0)
    coming = _without_replaced(results, part[~is_played], table, tables)
    # Where only a count of games finds the split, a void game is left among the regular ones.
    is_off = ~games["status"].isin([*PLAYED, *OPEN]) & (
        (games["stage"] == stage)
        | ((games["stage"] == REGULAR) & (games["game_date"] >= part["game_date"].min()))
    )
    void = games[is_off | ((games["stage"] == STRUCK) & (not table.round_robin))]
    listed = pd.concat([results, coming])
    listed = pd.concat([listed, void[~_is_listed_again(void, listed)]])

    late = in_stage(games, *{*LATER_STAGES} - {stage})
    has_begun, will_begin = (_in_playoffs(late, teams, setup, by_day) for by_day in (day, None))
    will_end = (will_begin | setup.is_followed).to_numpy()
    is_due = ~(coming["game_date"] > pd.Timestamp(day or date.max))
    is_past = is_due & coming["home_team_id"].isin(teams["team_id"][has_begun])
    # A game that was only never reported may have been played, so a later season ends no doubt.
    is_past |= (coming["status"] == "postponed") & setup.is_followed & is_last_day
    is_over, is_in_table = setup.is_finished and is_last_day, _is_in_table(coming, teams, table)
    is_past |= is_over and not (is_in_table & ~is_past).any()
    is_open = (teams["is_listed"] & ~has_begun).to_numpy()
    owed = Owed(results, as_fixtures(coming[~is_past]), nothing, is_open & ~will_end)
    open_tables, absent = tables_of(teams.assign(is_listed=is_open), table, "section"), 0
    if table.round_robin:
        shown = listed if stage == REGULAR else regular  # which tell who is in the league
        _complete_round_robin(
            owed, listed, shown, teams, open_tables, table.round_robin, setup, day
        )
    elif table.regular_games:
        absent = _check_length(owed, listed, teams, is_open, setup, will_end)
    elif owed.is_unsure.any():
        _check_unknown_length(owed, games, listed, teams[is_open], open_tables, setup, day)
    owed.fixtures = owed.fixtures.sort_values("game_date", kind="stable", ignore_index=True)
    if is_over:
        is_counted = (coming["status"] == "scheduled") | bool(table.round_robin)
        # The day of a game that we have made is only a guess.
        made = owed.fixtures[owed.fixtures["game_id"].isna()].drop(columns="game_date")
        lacked = pd.concat([coming[is_in_table & is_counted], made])
        names = (
            f"{home} v {away}" + ("" if pd.isna(when) else f" on {when:%F}")
            for home, away, when in lacked[["home_team", "away_team", "game_date"]].to_numpy()
        )
        owed.shortfall = Shortfall(len(lacked) + absent, tuple(islice(names, MOST_NAMED)))
    return owed


def _is_in_table(games: pd.DataFrame, teams: pd.DataFrame, table: Table) -> pd.Series:
    """Returns which games count in the record that orders a listed team's table."""
    is_listed = has_any(games, *teams["team_id"][teams["is_listed"]])
    if table.by not in ("conference_record", "group_record"):
        return is_listed
    parts = table_parts(teams[teams["is_listed"]], table)
    within = codes(teams, conference_parts(parts) if table.by == "conference_record" else parts)
    code_of = dict(zip(teams["team_id"], within, strict=True))
    home, away = (games[f"{side}_team_id"].map(code_of) for side in SIDES)
    return is_listed & (home == away) & ~games["is_non_conference"].isin([True])


def as_fixtures(games: pd.DataFrame) -> pd.DataFrame:
    """Returns games with nothing of their results or their lines."""
    unknown = ["home_score", "away_score", "decided_in", "shootout_winner", *NUMBER_READINGS]
    return games.assign(**dict.fromkeys(unknown, np.nan), status="scheduled")


def _in_playoffs(
    late: pd.DataFrame, teams: pd.DataFrame, setup: Setup, day: date | None
) -> pd.Series:
    """Returns which teams vie for the seeds of a later stage, once its games have a result."""
    is_in = teams["team_id"].isin(games_each(late[is_played_by(late, day)]).index)
    if not is_in.any():
        return is_in
    parts = table_parts(teams[teams["is_listed"]], setup.rules.table)
    pool = pd.Series(codes(teams.assign(is_listed=True), pool_parts(parts, setup.format.seeding)))
    return pool.isin(pool[is_in])


def _is_listed_again(games: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Returns whether the same host meets the same visitor on a later day."""
    if games.empty:
        return np.zeros(0, bool)
    listed = grouped(zip(pairs_of(others), _day_numbers(others), strict=True))
    last = {pair: max(days) for pair, days in listed.items()}
    days = zip(pairs_of(games), _day_numbers(games), strict=True)
    is_later = np.array([last.get(pair, day) > day for pair, day in days])
    return np.asarray(is_later & games["game_date"].notna().to_numpy())


def _day_numbers(games: pd.DataFrame) -> list[int]:
    """Returns each game's day as a number. One with no date has the lowest of all."""
    return list(games["game_date"].to_numpy("datetime64[D]").astype(np.int64).tolist())


def _without_replaced(
    results: pd.DataFrame, coming: pd.DataFrame, table: Table, tables: list[list[str]]
) -> pd.DataFrame:
    """Returns the games, less those that another row has replaced, or that the format has no room
    for."""
    is_put_off = coming["status"] == "postponed"
    is_doubtful = is_put_off | _is_listed_again(coming, results)
    # Fixtures past the season's length are playoffs that nothing marks.
    may_overrun = table.regular_games and not table.playoffs_are_marked
    if not (is_doubtful.any() or may_overrun):
        return coming
    is_firm = ~is_doubtful & (not may_overrun)
    firm = pd.concat([results, coming[is_firm]])
    doubtful = pd.concat([coming[~is_firm & ~is_doubtful], coming[is_doubtful]])
    met, played = Counter(map(frozenset, pairs_of(firm))), Counter(games_each(firm).to_dict())
    has_length = table.round_robin or table.regular_games
    is_even = not has_length and meetings_each(pd.concat([firm, doubtful]), tables)
    is_again, replaced = _is_listed_again(doubtful, firm), []
    for row, pair, again in zip(doubtful.index, pairs_of(doubtful), is_again, strict=True):
        if table.round_robin:
            is_replaced = met[frozenset(pair)] >= table.round_robin
        elif table.regular_games:
            is_replaced = min(played[team] for team in pair) >= table.regular_games
        else:
            is_replaced = again and is_put_off[row] and not is_even
        if is_replaced:
            replaced.append(row)
        else:
            met.update([frozenset(pair)])
            played.update(pair)
    return coming.drop(replaced)


def meetings_each(games: pd.DataFrame, tables: list[list[str]]) -> int | None:
    """Returns how often each pair of a table meets, if all meet equally often."""
    met = Counter(map(frozenset, pairs_of(games)))
    if len(met) < sum(len(members) * (len(members) - 1) // 2 for members in tables):
        return None
    times = {met[frozenset(pair)] for members in tables for pair in combinations(members, 2)}
    return (times.pop() or None) if len(times) == 1 else None


def _complete_round_robin(
    owed: Owed,
    listed: pd.DataFrame,
    regular: pd.DataFrame,
    teams: pd.DataFrame,
    tables: list[list[str]],
    times: int,
    setup: Setup,
    day: date | None,
) -> None:
    """Adds the games that a round robin's `listed` ones lack to `owed`, or notes why it cannot."""
    is_new = len(teams) < (setup.last_season.teams or np.inf) and not setup.is_followed
    hindrances = {
        f"Its round robin would have over {MOST_MADE_FIXTURES:,} games.": is_too_long(
            tables, times
        ),
        "Too few games are listed to show who is in the league. Add the fixtures.": (
            tables and is_new and games_each(regular).median() < 2
        ),
    }
    owed.lacking = next(that_apply(hindrances), None)
    if owed.lacking:
        return
    table_of = {team: number for number, members in enumerate(tables) for team in members}
    firm = listed[listed["status"].isin([*PLAYED, *OPEN])]
    met = Counter(
        frozenset((home, away))
        for home, away in pairs_of(firm)
        if table_of.get(home, -1) == table_of.get(away)
    )
    if over := [pair for pair, count in met.items() if count > times]:
        a, b = teams["team"][teams["team_id"].isin(over[0])]
        words = f"{a} and {b} meet {met[over[0]]} times in a round robin of {times}"
        words += ", so no place is marked as settled. If the league splits, give its stages."
        owed.notices.append(Notice(words, MET_TOO_OFTEN))
    owed.is_unsure &= bool(over)
    if len(made := unlisted_fixtures(listed, teams, tables, times, day, regular)):
        owed.fixtures = pd.concat([owed.fixtures, made], ignore_index=True)
        words = f"{count_is(len(made), 'game')} not listed, and added to complete the round robin."
        owed.notices.append(Notice(words, "fixtures_added"))


def _check_length(
    owed: Owed,
    listed: pd.DataFrame,
    teams: pd.DataFrame,
    is_open: Bools,
    setup: Setup,
    will_end: Bools,
) -> int:
    """Notes in `owed` the games that teams lack of the rules' length. Returns how many are absent,
    if that is more than a league would drop."""
    table, is_listed = setup.rules.table, teams["is_listed"].to_numpy(bool)
    length = table.regular_games or 0
    owed.is_unsure[:] = False
    games_listed = teams["team_id"].map(games_each(listed)).fillna(0).to_numpy(int)
    absent = (length - games_listed).clip(0) * is_listed
    is_far_short = (
        absent.sum() > MOST_UNLISTED_SHARE * length * is_listed.sum() and not setup.rules.withdraw
    )
    # Such leagues drop a game that no longer matters, and their feeds drop its row.
    short = absent * is_open * (is_far_short or ~will_end | bool(len(owed.fixtures)))
    if short.any():
        owed.unlisted = short
        worst = f"{teams['team'].iloc[short.argmax()]} has {length - short.max()} of its {length}"
        words = f"{count_is(-(-int(short.sum()) // 2), 'game')} not listed: {worst}."
        if is_far_short and not (will_end.all() and owed.fixtures.empty):
            owed.lacking = f"{words} Add the fixtures."
        else:
            owed.notices.append(
                Notice(f"{words} The odds leave out what is not listed.", "unlisted")
            )
    return -(-int(absent.sum()) // 2) if is_far_short and not table.regular_season_ends else 0


def _check_unknown_length(
    owed: Owed,
    games: pd.DataFrame,
    listed: pd.DataFrame,
    teams: pd.DataFrame,
    tables: list[list[str]],
    setup: Setup,
    day: date | None,
) -> None:
    """Notes in `owed` whether the listed games may stand for the season in the odds.

    They never do in a proof.
    """
    median, before = teams["team_id"].map(games_each(listed)).median(), setup.last_season.games
    has_coming = (owed.fixtures["game_date"] > pd.Timestamp(day or date.max)).any()
    looks_whole = 0 < before <= median or (meetings_each(listed, tables) or 0) > 1
    last_week = [
        f"{last + pd.Timedelta(days=n):%m-%d}"
        for last in listed["game_date"].dropna().nlargest(1)
        for n in range(7)
    ]
    is_closed = setup.rules.table.regular_season_ends in last_week or len(
        in_stage(games, CONFERENCE, PLAYOFFS)
    )
    if median < LEAST_SHARE_OF_LAST_SEASON * before:
        owed.lacking = (
            f"Teams have about {median:.0f} games listed, and had {before:.0f} last season. "
            f"Add the fixtures, or {HOW_TO_SAY}."
        )
    elif not (has_coming or looks_whole or is_closed):
        owed.lacking = (
            "No coming fixture is listed, and nothing says that the season is over. "
            f"Add the fixtures, or {HOW_TO_SAY}. Its regular_season_ends will also do."
        )
    else:
        owed.notices.append(
            Notice(
                f"The season is taken to end on {listed['game_date'].max().date()}, after about "
                f"{median:.0f} games a team. That is a guess, so no place is marked as settled. "
                f"To say how long it is, {HOW_TO_SAY}.",
                "unknown_length",
            )
        )

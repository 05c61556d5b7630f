"""Each game's stage: what its source says or, failing that, what the format says."""

from collections import Counter

import numpy as np
import pandas as pd

from rams_core.competition.format import CONFERENCE, CUP, PLAYOFFS, REGULAR, SPLIT, Format
from rams_core.competition.rules import Rules
from rams_core.competition.selection.title_games import are_for_a_conference, are_too_late
from rams_core.games import LISTED, OPEN, PLAYED, SIDES, pairs_of, sides_of

LATER_STAGES = PLAYOFFS, SPLIT, CONFERENCE  # each of which ends the games before it


def staged(games: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Returns one season's games in order of play, with their `stage`."""
    if games["game_date"].notna().any():
        games = games.sort_values(
            list(games.filter(["game_date", "start_time", "game_id"]).columns)
        )
    games, table, shape = games.reset_index(drop=True), rules.table, Format.of(rules)
    is_on = games["status"].isin([*PLAYED, *OPEN])
    days, is_late = games["game_date"].where(is_on), games["is_postseason"].astype(bool)
    is_cup = days.isin(pd.to_datetime(list(table.cup_finals))) & ~days.duplicated(keep=False)
    is_conference_knockout = are_for_a_conference(games, rules)
    if shape.has_conferences:  # a bowl, or another tournament
        is_cup |= is_late & games["tournament"].notna()
        games["is_non_conference"] = games["is_non_conference"].isin([True]) | are_too_late(
            games, is_conference_knockout, rules
        )
    is_cup, is_late = is_cup | is_conference_knockout, is_late & ~is_conference_knockout
    if table.regular_season_ends and days.notna().any():
        year = days.dt.year - (days.dt.strftime("%m-%d") <= table.regular_season_ends)
        is_late |= year > year.min()
    is_league, has_length = ~is_late & ~is_cup, table.regular_games or table.round_robin
    is_split = is_league & games["round"].notna() & bool(shape.split)
    if shape.split:  # by the sections that the source names, or else by the first part's length
        if has_length and not is_split.any():
            is_split = _is_past_its_length(games, is_league, rules)
    elif (
        has_length and not table.playoffs_are_marked and (table.regular_games or shape.has_playoffs)
    ):
        is_late |= _is_past_its_length(games, is_league, rules)
    if is_late.any():
        is_cup |= _is_in_mid_season(games, is_late, is_cup)
    return games.assign(
        stage=np.select(
            [is_conference_knockout, is_cup, is_late, is_split],
            [CONFERENCE, CUP, PLAYOFFS, SPLIT],
            REGULAR,
        )
    )


def in_stage(games: pd.DataFrame, *stages: str) -> pd.DataFrame:
    """Returns the games of some stages that are played or may still be."""
    return games[games["stage"].isin(stages) & games["status"].isin([*PLAYED, *OPEN])]


def _is_in_mid_season(games: pd.DataFrame, is_late: pd.Series, is_cup: pd.Series) -> pd.Series:
    """Returns which knockout games come before a league game of one of their teams."""
    is_firm = games["status"].isin(LISTED)
    league = games[is_firm & ~is_late & ~is_cup]
    last = sides_of(league, "team_id", "game_date").groupby("team_id")["game_date"].max()
    home, away = (last.reindex(games[f"{side}_team_id"]).to_numpy() for side in SIDES)
    is_before: pd.Series = (games["game_date"] < home) | (games["game_date"] < away)
    return is_late & is_firm & is_before


def _is_past_its_length(games: pd.DataFrame, is_league: pd.Series, rules: Rules) -> pd.Series:
    """Returns which games are past the regular season's length.

    A void game counts towards the length, unless it is made up before the playoffs.
    """
    is_on, pairs = games["status"].isin([*PLAYED, *OPEN]), pairs_of(games)
    is_played, is_void = is_league & games["status"].isin(PLAYED), is_league & ~is_on

    def is_past_given(is_counted: pd.Series) -> pd.Series:
        if length := rules.table.regular_games:
            return is_on & np.asarray(_games_before(games, is_counted).min(axis=1) >= length)
        return is_on & _is_past_the_round_robin(games, is_counted, is_league, rules)

    is_past = is_past_given(is_played | is_void)
    if not is_void.any():
        return is_past
    first_past = {team: row for row in np.flatnonzero(is_past)[::-1] for team in pairs[row]}
    made_up = {
        frozenset(pairs[row]): row
        for row in np.flatnonzero(is_on & is_league)
        if all(first_past.get(team, row) >= row for team in pairs[row])
    }
    is_made_up = [made_up.get(frozenset(pair), -1) > row for row, pair in enumerate(pairs)]
    return is_past_given(is_played | (is_void & ~np.array(is_made_up)))


def _games_before(games: pd.DataFrame, is_counted: pd.Series) -> np.ndarray:
    """Returns, per game and side, the counted games that its team had before it."""
    teams = games[["home_team_id", "away_team_id"]].to_numpy().ravel()
    counts = pd.Series(np.repeat(is_counted.to_numpy(), 2))
    return np.asarray((counts.groupby(teams).cumsum() - counts).to_numpy().reshape(-1, 2))


def _is_past_the_round_robin(
    games: pd.DataFrame, is_counted: pd.Series, is_league: pd.Series, rules: Rules
) -> np.ndarray:
    """Returns which games are past the round robin.

    A meeting too many is a playoff game only once both teams have had all their league games.
    """
    pairs, times = pairs_of(games), rules.table.round_robin or 0
    pair_code = pd.factorize(pd.Series([*map(frozenset, pairs)]))[0]
    is_extra = is_league & (is_counted.groupby(pair_code).cumsum() - is_counted >= times)
    if not is_extra.any():
        return np.asarray(is_extra)
    sides = sides_of(games, "team_id", "division", "conference", "group_name")
    table_of = {team: tuple(parts) for team, *parts in sides.to_numpy(object, na_value="")}
    size = Counter(table_of.values())
    rivals = np.array([[size[table_of[team]] - 1 for team in pair] for pair in pairs])
    games_had = _games_before(games, is_league & (is_league.groupby(pair_code).cumsum() <= times))
    return np.asarray(is_extra & (games_had >= times * rivals).all(axis=1))

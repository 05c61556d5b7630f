"""Knockout games that no name of a round gives away, and results typed beside a place."""

from typing import Any

import numpy as np
import pandas as pd

from rams_core.competition.infer.tournaments import is_one_bracket
from rams_core.competition.knockout.meetings import meetings_of
from rams_core.competition.setup import Guess
from rams_core.competition.sides import Outcomes, Side, match_label, side_of
from rams_core.games import SIDES, has_any
from tasks.ingest.rows import Rows
from tasks.ingest.slots import named_numbers, slots_by_season


def with_knockouts(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games with each knockout game marked. Only those keep a `match_number`."""
    numbers, is_late = games["match_number"], games["is_postseason"].copy()
    if rows.places:
        games, is_fed = _with_teams_for_places(games, rows)
        is_late |= is_fed
    is_by_weeks = (
        rows.any_matches(("week", "round"), "week|day|wk").any()
        or games["home_conference"].notna().any()
    )
    may_be_a_cup = numbers.notna().any() or games["round"].notna().any() or rows.slots
    for season, slots in slots_by_season(games, rows).items() if may_be_a_cup else ():
        is_of_season = games["season"] == season
        if named := named_numbers(slots):
            is_late |= is_of_season & numbers.map(match_label, na_action="ignore").isin(named)
        its_games = games[is_of_season].assign(is_postseason=is_late)
        is_unmarked = not (its_games["is_postseason"].all() or is_by_weeks)
        if is_unmarked and is_one_bracket(its_games, _winners(its_games), slots):
            words = "No beaten team plays on as it would in a league, so these are knockout games"
            rows.note(~its_games["is_postseason"], words)
            rows.shown[season].guesses += (Guess(f"{words}."),)
            is_late |= is_of_season
    return games.assign(is_postseason=is_late, match_number=numbers.where(is_late))


def _winners(games: pd.DataFrame) -> pd.Series:
    """Returns home, away, or nothing."""
    lead = pd.Series(np.sign(games["home_score"].astype(float) - games["away_score"].astype(float)))
    return (
        lead.map({1: "home", -1: "away"}).astype(object).where(lead != 0, games["shootout_winner"])
    )


def _with_teams_for_places(games: pd.DataFrame, rows: Rows) -> tuple[pd.DataFrame, pd.Series]:
    """Also returns which games name another's winner or loser, or are so named."""
    games, is_fed = games.copy(), pd.Series(False, games.index)
    line_of: dict[tuple[Any, str], Any] = {
        (season, match_label(name)): line
        for column in ("round", "match_number")  # a row may be named by its round, as SF1
        for line, season, name in games[["season", column]].dropna().itertuples()
    }
    byes = {
        (season, match_label(slot.number or "")): slot
        for season, slots in slots_by_season(games, rows).items()
        for slot in slots
        if slot.second is None
    }
    has_place = games[["home_team", "away_team"]].isin(rows.places).any(axis=1)
    is_named = ~has_place

    def team_of(side: Side, season: Any, is_earlier: pd.Series) -> list[str] | None:
        """Returns the id and the name of the team that a side has come to stand for."""
        if not isinstance(side, Outcomes) or side.room > 1:
            return None
        if side.is_winner and (bye := byes.get((season, side.numbers[0]))):
            return list(*bye.names.items()) or team_of(bye.first, season, is_earlier)
        if (line := line_of.get((season, side.numbers[0]))) is None or not is_named[line]:
            return None
        # One leg's winner need not be the matchup's.
        game, is_fed[line] = games.loc[line], True
        is_alike = (games["season"] == season) & (games["is_postseason"] == game["is_postseason"])
        is_theirs = has_any(games, *game[["home_team_id", "away_team_id"]])
        theirs = games[is_named & is_alike & is_theirs & (is_earlier | (games.index == line))]
        leaders = (m.leader for m in meetings_of(theirs, None, True) if line in m.rows)
        if not (leader := next(leaders, None)):
            return None
        way = SIDES[(leader == game["home_team_id"]) != side.is_winner]
        return [str(game[f"{way}_team_id"]), str(game[f"{way}_team"])]

    turn = pd.Series(range(len(games)), games.sort_values(["game_date", "start_time"]).index)
    for line in turn.index[has_place[turn.index]]:
        is_earlier = turn[games.index] < turn[line]
        for side in SIDES:
            if (name := str(games.at[line, f"{side}_team"])) not in rows.places:
                continue
            if team := team_of(side_of(name), games.at[line, "season"], is_earlier):
                games.loc[line, [f"{side}_team_id", f"{side}_team"]] = team
            else:
                rows.refuse(
                    pd.Series(True, [line]),
                    f"it has a result, and {name} is a place in the draw. Write the team's name",
                )
        is_named[line] = pd.isna(rows.problem[line])
    return games, is_fed | has_place

"""What the columns of a frame of games hold. Importing it does not wait for pandas."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from itertools import chain
from math import ceil
from statistics import median
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# What else a feed may know of a game. None of them moves a rating.
NUMBER_READINGS = (
    "spread_line",
    "total_line",
    "home_odds",
    "draw_odds",
    "away_odds",
    "home_shots",
    "away_shots",
)
STARTERS = ("home_starter", "away_starter")
# A start time is HH:MM, and a shoot-out's score is like 4-2, with the winner's first.
READINGS = (*NUMBER_READINGS, *STARTERS, "start_time", "shootout_score")
PLAYED = ("final", "forfeit")
LISTED = (*PLAYED, "scheduled")  # played, or with a day that still stands
SIDES = ("home", "away")
AWARD = "award"  # the decided_in of a forfeit whose score stands in the table
DOUBLE_FORFEIT = "double_forfeit"  # that of a canceled game which both teams lose in the table
NO_RESULT = "no_result"  # that of a canceled game for which both teams have points
# The other endings are of final games.
STATUS_OF_ENDING = {AWARD: "forfeit", DOUBLE_FORFEIT: "canceled", NO_RESULT: "canceled"}
BONUSES = ("home_bonus", "away_bonus")
OPEN = ("scheduled", "postponed")
WITH_DRAWS = ("soccer", "chess")
# Everything about a game that can show in a snapshot. Its id cannot.
RATED_FACTS = [
    "game_date",
    "home_team_id",
    "away_team_id",
    "home_score",
    "away_score",
    "is_neutral",
    "status",
    "home_team",
    "away_team",
    "home_division",
    "away_division",
    "home_conference",
    "away_conference",
]


def tie_word(sport: str | None) -> str:
    return "Draw" if sport in WITH_DRAWS else "Tie"


def letter(sport: str | None, lead: float) -> str:
    """Returns W or L for a team's result, or else its sport's letter for a level game."""
    return "W" if lead > 0 else "L" if lead else tie_word(sport)[0]


def is_scored(games: pd.DataFrame) -> pd.Series:
    """Returns which games have a score.

    A forfeit has no score of its own, and nor has a result that was given without one.
    """
    return (games["status"] == "final") & ~games["is_unscored"].isin([True])


def sides_of(games: pd.DataFrame, *facts: str) -> pd.DataFrame:
    """Returns a row for each home team and then for each visitor, under its game's label.

    A fact is the game's, as `season` is, or the side's, as `team_id` is.
    """
    import pandas as pd

    columns = ([fact if fact in games else f"{side}_{fact}" for fact in facts] for side in SIDES)
    return pd.concat(games[names].set_axis(list(facts), axis=1) for names in columns)


def games_each(games: pd.DataFrame) -> pd.Series:
    """Returns how many of the games each team has, by its id."""
    import pandas as pd

    ids: pd.Series = pd.concat([games["home_team_id"], games["away_team_id"]])
    return ids.rename("value").value_counts()


def renamed(games: pd.DataFrame, ids: Mapping[str, str], names: Mapping[str, str]) -> pd.DataFrame:
    """Returns the games with other `ids` for some teams, and with `names` by the new ids."""
    games = games.copy()
    for side in SIDES:
        team_ids, teams = games[f"{side}_team_id"], games[f"{side}_team"]
        games[f"{side}_team_id"] = team_ids = team_ids.mask(team_ids.isin(ids), team_ids.map(ids))
        games[f"{side}_team"] = teams.mask(team_ids.isin(names), team_ids.map(names))
    return games


def fewest_results(counts: Iterable[int]) -> int:
    """Returns the results that earn a rank, from each team's count: a quarter of the typical one.

    That is the median team's, weighted by its games, so that many visitors do not lower it.
    """
    by_games = [*chain.from_iterable([count] * count for count in sorted(counts))]
    return ceil(median(by_games) / 4) if by_games else 0


def in_rating_order(games: pd.DataFrame) -> pd.DataFrame:
    """Returns the games by day and then by content, so that no order of rows moves a last bit."""
    return games.sort_values(RATED_FACTS, ignore_index=True)


def is_played_by(games: pd.DataFrame, day: date | None) -> pd.Series:
    """Returns which games have a result by a day. One with no date is never too late."""
    is_later = games["game_date"] > datetime.combine(day or date.max, time())
    return games["status"].isin(PLAYED) & ~is_later


def is_between(games: pd.DataFrame, *teams: str) -> pd.Series:
    """Returns which games have two of these teams, by id."""
    return games["home_team_id"].isin(teams) & games["away_team_id"].isin(teams)


def has_any(games: pd.DataFrame, *teams: str) -> pd.Series:
    """Returns which games have at least one of these teams, by id."""
    return games["home_team_id"].isin(teams) | games["away_team_id"].isin(teams)


def pairs_of(games: pd.DataFrame) -> list[tuple[str, str]]:
    """Returns the ids of each game's home team and visitor."""
    return list(zip(games["home_team_id"].tolist(), games["away_team_id"].tolist(), strict=True))


def pair_keys(games: pd.DataFrame) -> pd.Series:
    """Returns a text for each game's two teams, which is the same whichever is at home."""
    home, away = games["home_team_id"], games["away_team_id"]
    return home.where(home < away, away) + "\n" + away.where(home < away, home)


def names_in(games: pd.DataFrame) -> list[tuple[str, str]]:
    """Returns each pair of a team's id and name that the games have, where it last stands."""
    sides = (
        zip(games[f"{side}_team_id"].tolist(), games[f"{side}_team"].tolist(), strict=True)
        for side in SIDES
    )
    pairs = [pair for side in sides for pair in side]
    return list(dict.fromkeys(reversed(pairs)))[::-1]


def endings_of(games: pd.DataFrame, sport: str | None) -> pd.Series:
    """Returns each game's `decided_in`. In volleyball, a deciding set is as overtime."""
    if sport != "volleyball":
        return games["decided_in"]
    sets = games[["home_score", "away_score"]].astype(float)
    is_close = (sets.max(axis=1) - sets.min(axis=1) == 1) & (sets.min(axis=1) > 0)
    return is_close.map({True: "overtime", False: "regulation"})

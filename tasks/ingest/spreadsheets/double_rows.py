"""Games that stand on two rows: once for each team, around a postponement, or repeated."""

import pandas as pd

from rams_core.games import PLAYED, pair_keys
from tasks.ingest.rows import Rows

NEAR_DAYS = 3


def _either_way_round(games: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with their `pair` of teams, and the scores of its `low` and `high` ids."""
    home, away = games["home_score"], games["away_score"]
    is_low = games["home_team_id"] < games["away_team_id"]
    return games.assign(
        pair=pair_keys(games), low=home.where(is_low, away), high=away.where(is_low, home)
    )


def once_per_game(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns one row for each game. The column `whose` says whose view of its game a row is."""
    seen = (
        _either_way_round(games)
        .assign(
            week=games["week"].where(games["game_date"].isna()),
            host=games["home_team_id"].mask(games["is_neutral"], ""),
        )
        .sort_values(["low", "high"], kind="stable")
    )
    meeting = ["season", "pair", "game_date", "week"]

    def twins(among: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        """Returns the rows that pair off, each with the `twin` that comes first."""
        nth = among.groupby([*keys, "whose"], dropna=False).cumcount()
        pairs = among.assign(line=among.index).groupby([*keys, nth], dropna=False)["line"]
        return among.assign(twin=pairs.transform("first"))[pairs.transform("size") == 2]

    agreed = twins(seen, [*meeting, "low", "high", "host"])
    others = twins(seen.drop(agreed.index), meeting)
    alone = twins(
        seen.drop([*agreed.index, *others.index]).dropna(subset="low"),
        ["pair", "low", "high", "host"],
    )
    same, unlike, apart = (
        paired[paired["twin"] != paired.index] for paired in (agreed, others, alone)
    )
    is_near = (apart["game_date"] - apart["twin"].map(seen["game_date"])).dt.days.abs() <= NEAR_DAYS
    twin = pd.concat([unlike.dropna(subset="low"), apart[is_near]])["twin"]
    rows.problem.loc[twin.index] = [
        f"{rows.cells.index.name} {line} has the same game with another score, site or date"
        for line in twin
    ]
    rows.notices.append(
        "Each row is read as one team's view of a game, and a game that both have counts once."
    )
    return games.drop([*same.index, *unlike.index[unlike["low"].isna()]])


def without_replaced(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the rows that still stand.

    A row that was postponed or suspended gives way to a later one of its id and teams.
    """
    is_off = games["status"].isin(["postponed", "scheduled", "canceled"])
    has_result = games["status"].isin(PLAYED) | (
        games["status"].isna() & games["home_score"].notna()
    )
    is_outdone = (
        games.assign(pair=pair_keys(games), has_result=has_result, is_on=~is_off)
        .sort_values(["has_result", "is_on", "game_date"], kind="stable")
        .duplicated(["season", "game_id", "pair"], keep="last")[games.index]
    )
    is_replaced = (
        is_outdone & games["game_id"].notna() & ~has_result & (is_off | games["home_score"].isna())
    )
    rows.note(is_replaced, "These give way to another row of the same game_id")
    return games[~is_replaced]


def without_repeats(games: pd.DataFrame, rows: Rows, sport: str | None) -> pd.DataFrame:
    """Returns the games less each row that has an earlier one's date, teams and score."""
    same, meeting = _either_way_round(games), ["season", "moment", "game_id", "pair"]
    # Two fixtures with no scores yet may be a doubleheader.
    is_repeat = same.duplicated([*meeting, "low", "high"]) & games["home_score"].notna()
    if "is_unscored" in rows or "date" not in rows:
        rows.note(
            is_repeat,
            "With no scores to tell them apart, rows that repeat count as other games"
            if "is_unscored" in rows
            else "With no dates, rows that repeat a result count as other games",
        )
        return games
    rows.note(
        is_repeat,
        "Rows that repeat an earlier row's date, teams and score count once, "
        "unless you give them different times or game_ids",
    )
    if sport != "baseball":
        results = same[~is_repeat & games["home_score"].notna() & (games["status"] != "scheduled")]
        rows.note(
            results.duplicated(meeting, keep=False),
            "The same teams have two scores on one day, which count as two games. If one row "
            "corrects the other, remove that. If not, give them different times or game_ids",
        )
    return games[~is_repeat]

"""What no real game can be, whichever feed it came from."""

from datetime import date

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.games import PLAYED, STATUS_OF_ENDING
from rams_core.notices import Notice
from tasks.ingest.dates import FIRST_YEAR, calendar_weeks
from tasks.ingest.rows import NO, YES, Rows

ENDINGS = ("regulation", "overtime", "shootout")
TOO_EARLY = Notice("it has a result, but its date is in the future", "future", may_end=True)
OUT_OF_SEASON = "its date is more than a year from its season"
SAME_ID = "another game has the same game_id"


def with_gaps_filled(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games with what their feed has left unsaid.

    Where it gives no status, a game with a score is final. Unless it gives every sound row a week,
    the weeks are the calendar's.
    """
    has_score = games["home_score"].notna() | games["away_score"].notna()
    games = games.assign(
        status=has_score.map({True: "final", False: "scheduled"}).where(
            games["status"].isna(), games["status"]
        ),
        **{
            flag: games[flag].isin([True])
            for flag in ("is_neutral", "is_postseason", "is_non_conference")
        },
    )
    lacks_a_week = games["week"].isna() & rows.problem[games.index].isna()
    if lacks_a_week.any() and games["season"].notna().any():
        games["week"] = calendar_weeks(games)
    return games


def impossibilities(games: pd.DataFrame, today: date) -> dict[str, pd.Series]:
    """Returns each thing that no game can be, with which of these games are so."""
    is_played, day = games["status"].isin(PLAYED), pd.to_datetime(games["game_date"])
    season, ending = games["season"].astype(float), games["decided_in"]
    return {
        "a team plays itself": games["home_team_id"] == games["away_team_id"],
        "one score is missing": is_played
        & (games["home_score"].isna() | games["away_score"].isna()),
        TOO_EARLY: is_played & (day > pd.Timestamp(today)),
        # A league may number its seasons 1, 2, 3 instead of by year.
        OUT_OF_SEASON: (season >= FIRST_YEAR) & ((day.dt.year - season).abs() > 1),
        f"decided_in is not in {ENDINGS}": ending.notna()
        & ~ending.isin([*ENDINGS, *STATUS_OF_ENDING]),
    }


def refuse_impossible(
    games: pd.DataFrame, rows: Rows, today: date, file_season: int | None
) -> pd.DataFrame:
    """Notes each impossible game in `rows`, and returns the games less exact repeats."""
    games = games[~games.drop(columns="start_time").duplicated() | games["game_id"].isna()]
    reasons = impossibilities(games, today) | {
        f"it is not of season {file_season}": (games["season"].dropna() != file_season)
        & (file_season is not None),
        SAME_ID: games["game_id"].notna() & games.duplicated(["season", "game_id"], keep=False),
    }
    for reason, is_so in reasons.items():
        rows.refuse(is_so, reason)
    rows.remedies |= {
        reason: f"leave that column out with --column {column}="
        for reason, column in ((OUT_OF_SEASON, "season"), (SAME_ID, "game_id"))
        if column in rows
    }
    return games


def non_conference(games: pd.DataFrame, rows: Rows, column: str) -> pd.Series:
    """Returns which games between two members of a conference `column` sets outside it.

    A source that says so of all a conference's games has simply not filled the column in.
    """
    said = rows.read(column, str.lower)[games.index]
    conference = games["home_conference"].where(
        games["home_conference"] == games["away_conference"]
    )
    is_kept_up = said.isin(YES).groupby([games["season"], conference]).transform("any").isin([True])
    return said.isin(NO) & is_kept_up & ~games["is_postseason"].isin([True])


def check_division(league: League, games: pd.DataFrame, source: str) -> None:
    divisions = {*games["home_division"].dropna(), *games["away_division"].dropna()}
    if len(games) and league.ranked_division not in (None, *map(str.lower, divisions)):
        raise RamsError(
            f"{source} has no team in the ranked_division '{league.ranked_division}'. "
            f"Its divisions are: {', '.join(sorted(divisions)) or 'nothing'}."
        )

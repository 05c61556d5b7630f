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


def with_status(games: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with their gaps filled.

    Where the feed gives no status, a game with a score is final.
    """
    games = games.assign(
        **{
            flag: games[flag].isin([True])
            for flag in ("is_neutral", "is_postseason", "is_non_conference")
        }
    )
    if games["week"].isna().all() and games["season"].notna().any():
        games["week"] = calendar_weeks(games)
    has_score = games["home_score"].notna() | games["away_score"].notna()
    implied = has_score.map({True: "final", False: "scheduled"})
    return games.assign(status=implied.where(games["status"].isna(), games["status"]))


def refuse_impossible(
    games: pd.DataFrame, rows: Rows, today: date, file_season: int | None
) -> pd.DataFrame:
    """Note each impossible game in `rows`, and return the games less exact repeats."""
    games = games[~games.drop(columns="start_time").duplicated() | games["game_id"].isna()]
    is_played = games["status"].isin(PLAYED)
    day = pd.to_datetime(games["game_date"])
    season = games["season"].astype(float)

    def refuse(is_bad: pd.Series, reason: str, because_of: str = "") -> None:
        if because_of in rows:
            rows.remedies[reason] = f"leave that column out with --column {because_of}="
        rows.refuse(is_bad.reindex(rows.problem.index, fill_value=False), reason)

    refuse(games["home_team_id"] == games["away_team_id"], "a team plays itself")
    refuse(
        is_played & (games["home_score"].isna() | games["away_score"].isna()),
        "one score is missing",
    )
    too_early = Notice("it has a result, but its date is in the future", "future", may_end=True)
    refuse(is_played & (day > pd.Timestamp(today)), too_early)
    # A league may number its seasons 1, 2, 3 instead of by year.
    refuse(
        (season >= FIRST_YEAR) & ((day.dt.year - season).abs() > 1),
        "its date is more than a year from its season",
        "season",
    )
    refuse(
        games["decided_in"].notna() & ~games["decided_in"].isin([*ENDINGS, *STATUS_OF_ENDING]),
        f"decided_in is not in {ENDINGS}",
    )
    if file_season is not None:
        refuse(season.notna() & (season != file_season), f"it is not of season {file_season}")
    refuse(
        games["game_id"].notna() & games.duplicated(["season", "game_id"], keep=False),
        "another game has the same game_id",
        "game_id",
    )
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

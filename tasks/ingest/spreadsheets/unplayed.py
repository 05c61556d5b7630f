"""Games that were not played as their cells seem to say: a 0-0, a 1-0, or one with no result."""

import numpy as np
import pandas as pd

from config.models import League
from rams_core.games import NO_RESULT
from rams_core.notices import Notice
from tasks.ingest.rows import Rows
from tasks.ingest.spreadsheets.results import NO_RESULT_WORDS

NEVER_SCORELESS = ("basketball", "baseball", "volleyball")
# A 0-0 is no result where a year's usual total is the first of these and few teams are held to
# nothing, or where it is the second. The NFL had real ones while neither was so.
HIGH_TOTAL, VERY_HIGH_TOTAL, FEW_SHUTOUTS, LEAST_OTHER_RESULTS = 20, 45, 0.1, 3


def without_false_draws(games: pd.DataFrame, rows: Rows, league: League) -> pd.DataFrame:
    """Returns the games with no score where a file holds 0-0 for one that has not been played."""
    is_final = games["status"].isna() & games["first_score"].notna()
    is_scoreless = is_final & (games["first_score"] == 0) & (games["second_score"] == 0)
    day, today = games["game_date"], pd.Timestamp(league.today())
    # Today's may be still to come, unless the file shows that today's results are in.
    has_todays = (is_final & ~is_scoreless & (day == today)).any()
    is_in = games["is_marked_played"] | bool(
        has_todays and not (is_scoreless & (day > today)).any()
    )
    is_unplayed = is_scoreless & (
        (day > today) | ((day == today) & ~is_in) | (league.sport in NEVER_SCORELESS)
    )
    is_odd = is_scoreless & ~is_unplayed & ~games["is_marked_played"]
    is_odd &= _are_high_scoring(games, is_final & ~is_scoreless)
    words = "A 0-0 that cannot be a result, or not yet, is taken as unplayed"
    rows.note(
        is_unplayed, Notice(words, "goalless", may_end=bool((is_unplayed & (day >= today)).any()))
    )
    rows.note(
        is_odd, "Among such high scores a 0-0 is taken as unplayed, unless its status is final"
    )
    return games.assign(status=games["status"].mask(is_unplayed | is_odd, "scheduled"))


def _are_high_scoring(games: pd.DataFrame, is_sure: pd.Series) -> pd.Series:
    """Returns, for each game, whether its year's sure results all but rule out a goalless one."""
    scores, years = games[["first_score", "second_score"]], games["game_date"].dt.year.fillna(0)
    totals = scores.sum(axis=1).where(is_sure).groupby(years)
    shutouts = (scores.min(axis=1) == 0).astype(float).where(is_sure).groupby(years)
    least = np.where(shutouts.transform("mean") < FEW_SHUTOUTS, HIGH_TOTAL, VERY_HIGH_TOTAL)
    return (totals.transform("median") >= least) & (
        totals.transform("count") >= LEAST_OTHER_RESULTS
    )


def with_token_forfeits(games: pd.DataFrame, rows: Rows, sport: str | None) -> pd.DataFrame:
    """Returns the games with each 1-0 of American football as the forfeit that it stands for."""
    if sport != "football":
        return games
    scores = games[["first_score", "second_score"]]
    is_final = games["status"].isna() & scores.notna().all(axis=1)
    is_token = is_final & (scores.min(axis=1) == 0) & (scores.max(axis=1) == 1)
    is_token &= _are_high_scoring(games, is_final & ~is_token)
    rows.note(is_token, "No game of football can end 1-0, so these are taken as forfeits")
    return games.assign(status=games["status"].mask(is_token, "forfeit"))


def with_no_results(games: pd.DataFrame, rows: Rows, league: League) -> pd.DataFrame:
    """Returns the games with those that have no result marked, if the league gives points for them.

    It then does not play an abandoned game again.
    """
    if NO_RESULT not in ((league.table or {}).get("points") or ()):
        return games
    words = rf"^((game|match) )?({NO_RESULT_WORDS}|abandoned|abd)\b"
    columns = rows.columns_like("score|^(status|result|stated_winner|notes)$")
    is_so = rows.any_matches(columns, words) & games["status"].isin(["postponed", "canceled"])
    rows.note(is_so, "These have no result, and each team has the points for that")
    return games.assign(
        status=games["status"].mask(is_so, "canceled"),
        decided_in=games["decided_in"].mask(is_so, NO_RESULT),
    )

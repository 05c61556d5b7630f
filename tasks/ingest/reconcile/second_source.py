"""One season's games, from the first source wherever it has a result and otherwise the second."""

import numpy as np
import pandas as pd

from config.models import League
from config.rulebooks import rules_in
from rams_core.games import PLAYED
from rams_core.names import some_of
from rams_core.notices import counted
from tasks.ingest.dates import calendar_weeks, nearest_week
from tasks.ingest.reconcile.matcher import PAIR, counterparts, is_in
from tasks.ingest.reconcile.team_facts import with_facts_of

RESULT = ["status", "home_score", "away_score", "decided_in", "shootout_winner"]


def merged(
    first: pd.DataFrame, second: pd.DataFrame, league: League, is_whole: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Returns the two sources' games as one, and what the user should know.

    `second` has the first's team ids. Unless the first `is_whole`, it adds fixtures too.
    """
    if not league.is_day_by_day and not has_knockout(league, second):
        second = second[~second["is_postseason"]]  # such as a play-off for a place in Europe
    # A postponed game may be listed again under a new id, and is then that game.
    played_on = second["game_date"].where(second["status"].isin(PLAYED))
    is_replayed = (
        played_on.groupby([second[column] for column in PAIR]).transform("max")
        > second["game_date"]
    )
    is_off = second["status"].isin(["postponed", "canceled"])
    second = second[~(is_off & is_replayed & ~second["game_id"].isin(first["game_id"]))]
    twins = counterparts(first, second, by_stage=not league.is_day_by_day)
    ours, theirs = first.loc[twins.index], second.loc[twins].set_axis(twins.index)
    has_ours, has_theirs = ours["status"].isin(PLAYED), theirs["status"].isin(PLAYED)
    is_overdue = (ours["status"] == "scheduled") & (
        ours["game_date"] < pd.Timestamp(league.today())
    )
    # What one source calls abandoned, the other may yet list as replayed under the same row.
    is_off = (theirs["status"] == "canceled") & (ours["game_id"] != theirs["game_id"])
    theirs["status"] = theirs["status"].mask(is_off, "postponed")

    scores = {"home_score": "Float64", "away_score": "Float64"}
    games, taken = first.astype(scores), twins.index[~has_ours & (has_theirs | is_overdue)]
    games.loc[taken, RESULT] = theirs.astype(scores).loc[taken, RESULT]
    # A list that has stalled keeps the days on which its games were first meant to be played.
    differ = twins.index[has_ours & has_theirs & _are_different(ours, theirs)]
    dated = twins.index[has_theirs | is_overdue].difference(differ)
    games.loc[dated, "game_date"] = theirs.loc[dated, "game_date"]

    added = second.drop(twins).astype(scores)
    if is_whole and len(first):
        # Beside a file of all the season's fixtures, another such meeting is some play-off.
        is_listed = is_in(added, first, [*PAIR, "is_postseason"]) & (not league.is_day_by_day)
        added = added[added["status"].isin(PLAYED) & ~is_listed]
        added["week"] = [nearest_week(first, day) for day in added["game_date"]]
    games = pd.concat(
        [games, added.set_axis(np.arange(len(added)) + max(first.index, default=0) + 1)]
    )
    if not league.is_day_by_day and added["is_postseason"].any():
        games["week"] = calendar_weeks(games).astype(int)  # as the first has them, with a knockout
    if not is_whole:
        # These are read off a whole schedule, which only the second has.
        facts = [
            fact
            for fact in ("division", "conference")
            if second.filter(regex=f"^(home|away)_{fact}").notna().any(axis=None)
        ]
        games = with_facts_of(second, games, facts)
    filled = (has_theirs & ~has_ours).sum() + added["status"].isin(PLAYED).sum()
    return games, _remarks(league, int(filled), ours.loc[differ], theirs.loc[differ])


def has_knockout(league: League, games: pd.DataFrame) -> bool:
    """Returns whether the rules of the season of these games end in a knockout."""
    book = (
        rules_in(league.rules, games["game_date"].min().date())
        if league.rules and len(games)
        else {}
    )
    return bool(league.stages or league.playoffs or book.get("stages") or book.get("playoffs"))


def _scores(games: pd.DataFrame) -> np.ndarray:
    return games[["home_score", "away_score"]].to_numpy(float, na_value=np.nan)


def _are_different(ours: pd.DataFrame, theirs: pd.DataFrame) -> np.ndarray:
    """Returns which results differ. Of a forfeit, only the winner counts."""
    leads = [np.sign(np.diff(_scores(source))[:, 0]) for source in (ours, theirs)]
    has_scores = ((ours["status"] == "final") & (theirs["status"] == "final")).to_numpy()
    return np.asarray(
        (leads[0] != leads[1]) | (has_scores & (_scores(ours) != _scores(theirs)).any(axis=1))
    )


def _remarks(league: League, filled: int, ours: pd.DataFrame, theirs: pd.DataFrame) -> list[str]:
    """Returns the news that the second source has `filled` in results, and that these differ."""
    first, second = league.source.title, (league.second or league).source.title
    differences = [
        f"{game['home_team']} v {game['away_team']} on {game['game_date']:%F}, "
        f"{a:g}-{b:g} against {c:g}-{d:g}"
        for game, (a, b), (c, d) in zip(
            ours.to_dict("records"), _scores(ours), _scores(theirs), strict=True
        )
    ]
    remarks = [f"{second} gave {counted(filled, 'result')} that {first} lacks."] if filled else []
    if differences:
        remarks.append(
            f"{first} and {second} differ on these results, and the first one's stand: "
            f"{some_of(differences, '; ')}."
        )
    return remarks

"""Holding back a file that is more likely broken than corrected."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from config.errors import RamsError, in_runs
from config.models import League, Reading
from rams_core.games import PLAYED, SIDES, is_scored, sides_of
from tasks.ingest.checks.outliers import are_outlandish
from tasks.ingest.reconcile.identity import score_texts
from tasks.ingest.reconcile.matcher import GAME_KEY, heirs

SMALLEST_BATCH = 3
LEAST_CHANCE = 1e-5
LEAST_EXPERIENCE = 10
# In standard errors: how far new margins may run against the teams' earlier ones.
MOST_CONTRARY = 3.5
MOST_LOST, MOST_REDATED = 5, 10  # stored results at once, unless the seasons' size says otherwise


class HeldBackError(RamsError):
    """The file was read, and is not believed."""


def check_plausible(
    source: str, stored: pd.DataFrame, games: pd.DataFrame, league: League, reading: Reading
) -> None:
    """`games` is to replace `stored`, and says which of its rows are `is_corrected`."""
    had, key = stored[stored["status"].isin(PLAYED)], [*GAME_KEY, "feed_score"]
    # On most nights every result is still there as it was, and the fixtures need no following.
    keys = [set(map(tuple, one[key].to_numpy())) for one in (had, games)]
    found = heirs(had if keys[0] <= keys[1] else stored, games, loosely=True)
    found = found[found.index.isin(had.index)]
    was, now = had.loc[found.index], games.loc[found["heir"]].set_axis(found.index)
    is_kept = now["status"].isin(PLAYED)
    lost = had.drop(found.index[is_kept | (now["status"] == "excluded")])

    problems = {}  # by the option that overrules each
    if not reading.accept_withdrawals and len(lost) > _most_lost(len(had)):
        problems["--accept-withdrawals"] = (
            f"lacks {len(lost)} stored results of season {_seasons(lost)}"
        )
    if not reading.accept_scores:
        is_feeds, sizes = is_kept & ~now["is_corrected"], had["season"].value_counts()
        rewritten = was[is_feeds & _is_rewritten(was, now, found["is_turned"])]
        redated = was[is_feeds & ((was["game_date"] - now["game_date"]).abs().dt.days > 1)]
        batch = games[is_scored(games) & ~games["is_corrected"]].drop(
            found["heir"], errors="ignore"
        )
        doubts = [
            _too_many("changes the result", rewritten, (sizes / 100).clip(sizes.map(_most_lost))),
            _too_many("changes the date", redated, (sizes / 4).clip(MOST_REDATED)),
            _doubt_of(batch, had[is_scored(had)], league.sport),
        ]
        if any(doubts):
            problems["--accept-scores"] = " and ".join(filter(None, doubts))
    if problems:
        first = games["season"].min()
        keep = (
            f" To keep them and go on, set first_season = {first} for the league."
            if len(lost) and lost["season"].max() < first
            else ""
        )
        raise HeldBackError(
            f"{source} {' and '.join(problems.values())}, so it was not loaded.{keep} If the file "
            f"is right, run again with {' '.join(problems)}."
        )


def _most_lost(results: int) -> float:
    """Returns how many of so many stored results may go at once."""
    return min(MOST_LOST, max(SMALLEST_BATCH - 1, results / 2))


def _too_many(verb: str, changed: pd.DataFrame, most: pd.Series) -> str | None:
    """Returns a complaint if any season has more such games than the `most` that it may."""
    if not changed["season"].value_counts().gt(most).any():
        return None
    game = changed.iloc[-1]
    return (
        f"{verb} of {len(changed):,} stored games of season {_seasons(changed)}, such as "
        f"{game['home_team']} v {game['away_team']} on {game['game_date']:%F}"
    )


def _is_rewritten(was: pd.DataFrame, now: pd.DataFrame, is_turned: pd.Series) -> pd.Series:
    score, new_score = was["feed_score"].astype("str"), now["feed_score"].astype("str")
    # At a neutral site, the order of the teams means nothing.
    is_reordered = is_turned & now["is_neutral"]
    reordered = new_score.str.replace(r"(.+)-(.+)", r"\2-\1", regex=True)
    is_as_fed = score == score_texts(was)
    return score.notna() & (
        (score != new_score.mask(is_reordered, reordered))
        | (is_as_fed & ((is_turned & ~is_reordered) | (was["status"] != now["status"])))
    )


def _doubt_of(batch: pd.DataFrame, known: pd.DataFrame, sport: str | None) -> str | None:
    """Returns what is implausible about some new results, given the stored ones."""
    if len(batch) < SMALLEST_BATCH:
        return None
    # Whole seasons may come at once, with the fault in the last days alone.
    last_days = batch[batch["game_date"] > batch["game_date"].max() - pd.Timedelta(days=3)]
    for games in (batch, last_days):
        score, count = next(iter(games["feed_score"].value_counts().items()))
        if (score == "0-0" or len(known) >= LEAST_EXPERIENCE) and 2 * count > len(games):
            # With little experience, any score might be as common as one in four.
            doubt = LEAST_EXPERIENCE / (LEAST_EXPERIENCE + len(known))
            rate = doubt / 4 + (1 - doubt) * (known["feed_score"] == score).sum() / max(
                1, len(known)
            )
            if count >= SMALLEST_BATCH and bdtrc(count - 2, len(games) - 1, rate) < LEAST_CHANCE:
                return f"has the score {score} in {count:,} of {len(games):,} new results"
    if len(known) < LEAST_EXPERIENCE:
        return None
    if 2 * (count := int(are_outlandish(batch, known, sport).sum())) > len(batch):
        return f"has scores far outside the league's usual ones in {count:,} new results"
    if _agreement(batch, known) < -MOST_CONTRARY:
        return f"has {len(batch):,} new results that favour the weaker teams, as if swapped"
    return None


def _agreement(batch: pd.DataFrame, known: pd.DataFrame) -> float:
    """Returns how far new margins follow the last season's averages, in standard errors."""
    last = known["season"].max()
    known, batch = known[known["season"] == last], batch[batch["season"] >= last]
    margin, new = ((g["home_score"] - g["away_score"]).astype(float) for g in (known, batch))
    usual = (
        pd.concat([margin, -margin])
        .groupby(sides_of(known, "team_id")["team_id"].to_numpy())
        .mean()
    )
    home, away = (batch[f"{side}_team_id"].map(usual).fillna(0) for side in SIDES)
    products = (home - away + margin.mean() * ~batch["is_neutral"]) * new
    return float(products.sum() / np.sqrt((products**2).sum() or 1))


def _seasons(games: pd.DataFrame) -> str:
    return in_runs(sorted({int(season) for season in games["season"]}))

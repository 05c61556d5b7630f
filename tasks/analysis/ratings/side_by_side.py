"""Several rankings of one day, ours and other people's, and how far they agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from config.errors import RamsError
from rams_core.games import SIDES
from rams_core.methods.catalogue import COLUMNS, RANKS
from rams_core.ranks import rank_the_rated
from tasks.analysis.answers import Answer, as_rows
from tasks.analysis.question import Question
from tasks.analysis.ratings.asked_ranking import ask_listing
from tasks.analysis.ratings.beside import poll_ranks
from tasks.analysis.ratings.orderings import ordering_by
from tasks.analysis.ratings.ranking import Listing, can_list
from tasks.analysis.source import LeagueSource
from warehouse.games import results_behind
from warehouse.queries import Row
from warehouse.rankings import Ranking

USUAL = ("rams_rank", "standard_rank", "predictive_rank", "no_score_rank")
MOST_DISAGREEMENTS = 5


@dataclass(frozen=True, repr=False)
class SideBySide(Answer):
    listing: Listing
    titles: dict[str, str]  # of each ranking, by its column
    teams: list[Row]  # by mean rank
    correlations: dict[str, dict[str, float | None]]  # Spearman's, over the teams that both rank
    backwards_shares: dict[str, float | None]
    wins_judged: int  # those between teams that every list ranks
    notices: Sequence[str]

    @property
    def title(self) -> str:
        return f"{self.listing.subject}: rankings side by side"

    @property
    def rows(self) -> list[Row]:
        return self.teams[: self.listing.top]

    @property
    def disagreements(self) -> list[Row]:
        apart = [team for team in self.rows if team["rank_spread"]]
        return sorted(apart, key=lambda team: -team["rank_spread"])[:MOST_DISAGREEMENTS]


def side_by_side(source: LeagueSource, asked: Question, orders: Sequence[str] = ()) -> SideBySide:
    """Returns the rankings by `orders` beside the polls asked for, or else beside the league's."""
    listing = ask_listing(source, asked.model_copy(update={"poll": ()}))
    ranking, db = listing.ranking, source.archive_for("compare")
    polls, notices = poll_ranks(source, ranking, asked.poll)
    own = [listing.by, *[by for by in USUAL if can_list(ranking, by) and not polls][:3]]
    for by in orders:
        Listing(ranking, by)  # which refuses an order that the snapshot lacks
    keys = [ordering_by(by).keys[0] for by in orders or own]
    ours = {key if key in RANKS else f"{key}_rank": key for key in keys}  # by column
    titles = {
        column: COLUMNS[key].title if key in COLUMNS else key.title()
        for column, key in ours.items()
    } | {f"{title}_poll_rank": title for title in polls}
    if len(titles) < 2:
        raise RamsError("There is one ranking. Add another with --by or --poll, or name two teams.")
    if len(ranking.lists) > 1:
        notices.append("Teams that no games link to the largest set are left out.")
    ranks = pd.DataFrame(
        {column: _ranks_by(key, ranking) for column, key in ours.items()}
        | {f"{title}_poll_rank": by_team for title, by_team in polls.items()},
        dtype=float,
    ).dropna(how="all")
    placed, teams = _with_the_unranked(ranks), {team["team_id"]: team for team in ranking.teams}
    table = ranks.astype("Int64").assign(
        mean_rank=placed.mean(axis=1), rank_spread=placed.max(axis=1) - placed.min(axis=1)
    )
    table = table.rename_axis("team_id").reset_index().sort_values(["mean_rank", "team_id"])
    about = ("league", "season", "as_of", "team_id", "team", "wins", "losses", "ties")
    rows = [
        {key: teams[row["team_id"]][key] for key in about} | row
        for row in as_rows(table[table["team_id"].isin(listing.team_ids)])
    ]
    correlations = dict(zip(titles, as_rows(ranks.corr("spearman")), strict=True))
    shares, judged = _backwards_shares(ranks, results_behind(db, ranking.snapshot))
    return SideBySide(listing, titles, rows, correlations, shares, judged, notices)


def _ranks_by(key: str, ranking: Ranking) -> pd.Series:
    """Returns the ranks of the largest set's teams, by a column of ranks or of ratings."""
    values = pd.Series(
        {team["team_id"]: team[key] for teams in ranking.lists[:1] for team in teams}, dtype=float
    )
    return values if key in RANKS else pd.Series(rank_the_rated(values.to_numpy()), values.index)


def _with_the_unranked(ranks: pd.DataFrame) -> pd.DataFrame:
    """A team that a list leaves out is just below it, or lower if that is where the rest put it."""
    mean = ranks.mean(axis=1)
    return pd.DataFrame({key: own.fillna(mean.clip(own.max() + 1)) for key, own in ranks.items()})


def _backwards_shares(
    ranks: pd.DataFrame, results: pd.DataFrame
) -> tuple[dict[str, float | None], int]:
    """Returns each list's share of wins that went to its lower team, and of how many wins."""
    home, away = (ranks.reindex(results[f"{side}_team_id"]) for side in SIDES)
    outcome = np.sign(results["home_score"] - results["away_score"]).to_numpy(float)
    below = (home.to_numpy() - away.to_numpy()) * outcome[:, None]
    below = below[(outcome != 0) & ~np.isnan(below).any(axis=1)]
    shares = [float((own > 0).mean()) if len(own) else None for own in below.T]
    return dict(zip(map(str, ranks), shares, strict=True)), len(below)

"""Why one team of a snapshot is rated as it is."""

from dataclasses import dataclass
from typing import NamedTuple

import rams_core
from rams_core.games import in_rating_order
from rams_core.methods.catalogue import RANKS
from tasks.analysis.answers import Rows, as_rows
from tasks.analysis.competition.standings import placings
from tasks.analysis.question import Question
from tasks.analysis.ratings.appeal import Account, appeal
from tasks.analysis.ratings.asked_ranking import ask_listing, table_beside
from tasks.analysis.ratings.ranking import is_ranked
from tasks.analysis.source import LeagueSource
from tasks.analysis.teams import TeamGame, find_team, games_of, where
from tasks.analysis.won_lost import records
from warehouse.games import results_behind
from warehouse.queries import Row, stored_settings

NEIGHBOURS_EACH_SIDE = 2


class Worth(NamedTuple):
    opponent_rams_rank: int | None
    opponent_point_rating: float | None
    point_rating_share: float
    median_likelihood_worth: float | None


class Neighbour(NamedTuple):
    opponent_id: str
    opponent: str
    opponent_rams_rank: int | None
    p_fixed_opponents: float | None
    p_score_blind: float | None


@dataclass(frozen=True, repr=False)
class Explanation(Account):
    """Its `appeal` is against the team just above, or for the first, the one below."""

    team: Row
    games: list[tuple[TeamGame, Worth]]
    neighbours: list[Neighbour]

    printed = ("part", "opponent", "score", "median_likelihood_worth", "p_fixed_opponents")

    @property
    def title(self) -> str:
        team, ordering = self.team, self.listing.ordering
        parts, record = records(self.listing.sport, [team])
        record += "" if parts == "W-L" else f" ({parts})"
        place, title = team[ordering.rank], RANKS[ordering.rank].title
        rank = f", {title}{' rank' * ordering.rank.endswith('_rank')} {place}" if place else ""
        return f"{self.listing.title}\n\n{team['team']}: {record}{rank}"

    @property
    def rows(self) -> Rows:
        decisive = [game for _, game in self.appeal.decisive] if self.appeal else []
        games = [
            {"part": "game"} | game._asdict() | worth._asdict() | {"is_decisive": game in decisive}
            for game, worth in self.games
        ]
        return games + [{"part": "neighbour"} | near._asdict() for near in self.neighbours]


def explain(source: LeagueSource, asked: Question, name: str) -> Explanation:
    listing = ask_listing(source, asked)
    ranking, ordering = listing.ranking, listing.ordering
    team, settings = (
        find_team(ranking.teams, name, where(ranking)),
        stored_settings(ranking.snapshot),
    )
    results = in_rating_order(results_behind(source.archive_for("explain"), ranking.snapshot))
    teams = {rated["team_id"]: rated for rated in ranking.teams}
    worth = rams_core.results_worth(results, team["team_id"], **settings).dropna().to_dict()
    played, games = games_of(results, team["team_id"]), []
    scored = sum(game.margin is not None for game in played.values())
    for row, game in played.items():
        rank, rating = (teams[game.opponent_id][key] for key in ("rams_rank", "point_rating"))
        share = 0.0 if game.margin is None else (game.margin + rating) / scored
        games.append((game, Worth(rank, rating, share, worth.get(row))))

    lists = [
        *([teams[other["team_id"]] for other in listed] for listed in listing.ranked),
        *map(ordering.sort, ranking.lists),
        ordering.sort(other for other in ranking.teams if not is_ranked(other)),
    ]
    peers = next(listed for listed in lists if team in listed)
    place, reach = peers.index(team), NEIGHBOURS_EACH_SIDE
    near = peers[max(0, place - reach) : place] + peers[place + 1 : place + reach + 1]
    pairs = [(team["team_id"], other["team_id"]) for other in near]
    chances = as_rows(rams_core.compare(results, pairs, **settings))
    neighbours = [
        Neighbour(
            other["team_id"],
            other["team"],
            other["rams_rank"],
            chance["p_fixed_opponents"],
            chance["p_score_blind"],
        )
        for other, chance in zip(near, chances, strict=True)
    ]
    rivals = peers[max(0, place - 1) :][:2]  # the first team's rival is the one below
    return Explanation(
        team,
        games,
        neighbours,
        listing=listing,
        appeal=appeal(ranking, results, ordering, *rivals)
        if team[ordering.rank] and near
        else None,
        placings=placings(table_beside(source, ranking, listing.official), team["team_id"]),
    )

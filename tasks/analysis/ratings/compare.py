"""Two teams of one snapshot, side by side."""

from dataclasses import dataclass

import rams_core
from config.errors import RamsError
from rams_core.games import in_rating_order
from rams_core.grouping import grouped
from tasks.analysis.answers import Rows, as_rows
from tasks.analysis.competition.standings import placings
from tasks.analysis.question import Question
from tasks.analysis.ratings.appeal import Account, appeal
from tasks.analysis.ratings.asked_ranking import ask_listing, table_beside
from tasks.analysis.source import LeagueSource
from tasks.analysis.teams import TeamGame, find_team, games_of, where
from warehouse.games import results_behind
from warehouse.queries import Row, stored_settings


@dataclass(frozen=True, repr=False)
class Comparison(Account):
    """Each figure is from the first team's side. Teams of different lists have no `appeal`."""

    teams: tuple[Row, Row]
    point_spread: float | None
    log10_odds: float | None
    chances: dict[str, float | None]  # by route, that it is the better team
    meetings: list[TeamGame]
    common_opponents: list[tuple[list[TeamGame], list[TeamGame]]]  # each team's games against one

    printed = ("team", "other_team", "point_spread", "p_fixed_opponents", "p_score_blind")

    @property
    def title(self) -> str:
        return self.listing.title

    @property
    def rows(self) -> Rows:
        (a, b), snapshot, odds = self.teams, dict(self.ranking.snapshot), self.log10_odds
        outcomes = [game.outcome for game in self.meetings]
        row = {
            **{key: snapshot[key] for key in ("league", "season", "as_of", "version")},
            **{key: a[key] for key in ("team_id", "team")},
            **{f"other_{key}": b[key] for key in ("team_id", "team")},
            "point_spread": self.point_spread,
            "p_rams_win": None if odds is None else 1 / (1 + 10 ** min(-odds, 300)),
            **self.chances,
            **{
                f"head_to_head_{key}": outcomes.count(key[0].upper())
                for key in ("wins", "losses", "ties")
            },
            "common_opponents": len(self.common_opponents),
            "ranking": self.listing.ordering.rank,
            "rank": a[self.listing.ordering.rank],
            "other_rank": b[self.listing.ordering.rank],
        }
        return [row]


def compare_teams(source: LeagueSource, asked: Question, *names: str) -> Comparison:
    listing = ask_listing(source, asked)
    ranking, ordering = listing.ranking, listing.ordering
    results = in_rating_order(results_behind(source.archive_for("compare"), ranking.snapshot))
    a, b = (find_team(ranking.teams, name, where(ranking)) for name in names)
    pair = a["team_id"], b["team_id"]
    try:
        chances = rams_core.compare(results, [pair], **stored_settings(ranking.snapshot))
    except rams_core.GamesError as error:
        raise RamsError(f"{a['team']} v {b['team']}: {error}") from error

    def gap(column: str) -> float | None:
        is_known = a["component"] == b["component"] and None not in (a[column], b[column])
        return a[column] - b[column] if is_known else None

    ours, theirs = (
        grouped((game.opponent_id, game) for game in games_of(results, team).values())
        for team in pair
    )
    is_one_list = any({*pair} <= {team["team_id"] for team in listed} for listed in listing.ranked)
    return Comparison(
        (a, b),
        gap("point_rating"),
        gap("log10_winning_propensity"),
        as_rows(chances.iloc[:, 2:])[0],
        ours.get(b["team_id"], []),
        [(ours[team], theirs[team]) for team in ours if team in theirs],
        listing=listing,
        appeal=appeal(ranking, results, ordering, a, b) if is_one_list else None,
        placings=placings(table_beside(source, ranking, listing.official), *pair),
    )

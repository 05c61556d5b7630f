"""One day's ranking as a league publishes it: class by class, with each team's place and case."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from statistics import fmean

import numpy as np

from rams_core.grouping import grouped
from rams_core.methods.catalogue import RANKS
from tasks.analysis.archive.schedule import has_score, lead_of
from tasks.analysis.ratings.ranking import Listing, is_ranked, ranks_among, set_names
from tasks.analysis.teams import sides_of
from warehouse.queries import Row, stored_settings
from warehouse.rankings import results_of
from warehouse.rows import Game, Member

LEAST_GAMES = 3  # for a rank within a lower division
LEAST_GAMES_IN_A_BIN, MOST_BINS = 12, 10


@dataclass(frozen=True, repr=False, kw_only=True)
class Published(Listing):
    memberships: Mapping[str, Member]  # by team id
    is_combined: bool  # of several leagues, which its divisions then are

    def __post_init__(self) -> None:
        """Falls back on a usual rank, since a past day may lack the one that was chosen since."""
        offered = (rank for rank in (self.by, "rams_rank", "no_score_rank") if rank in self.ranks)
        object.__setattr__(self, "by", next(offered, "rams_rank"))

    @cached_property
    def teams(self) -> dict[str, Row]:
        return {team["team_id"]: team for team in self.ranking.teams}

    @cached_property
    def ranks(self) -> list[str]:
        """Returns the ranks that any team has."""
        return [rank for rank in RANKS if any(team[rank] for team in self.ranking.teams)]

    @cached_property
    def lists(self) -> dict[str, list[Row]]:
        """Returns the ranked teams by heading. Unlinked sets stand apart, and so do classes."""
        lists: dict[str, list[Row]] = {}
        # In the stored order, from which any ranking's own order is taken.
        sets = [teams for teams in self.ranking.lists if is_ranked(teams[0])]
        members = [
            [self.memberships.get(team["team_id"], team) for team in teams] for teams in sets
        ]
        names = set_names(members) or [f"Set {teams[0]['component']}" for teams in sets]
        for name, teams in zip(names if len(sets) > 1 else [""], sets, strict=False):
            if self.is_combined or len({team["division"] for team in teams}) == 1:
                lists[name] = teams
            else:
                lists |= grouped(
                    (", ".join(filter(None, [name, team["division"] or "Others"])), team)
                    for team in sorted(teams, key=lambda team: team["division"] or "~")
                )
        if len(lists) > len(sets):
            return {heading: _with_own_moves(teams) for heading, teams in lists.items()}
        return lists

    @cached_property
    def places(self) -> dict[str, tuple[str, int, int]]:
        """Returns, by ranked team, its list's heading, its place there, and how many have one."""
        ranks = {
            heading: sorted(filter(None, (team[self.by] for team in teams)))
            for heading, teams in self.lists.items()
        }
        return {
            team["team_id"]: (heading, bisect_left(in_order, team[self.by]) + 1, len(in_order))
            for heading, in_order in ranks.items()
            for team in self.lists[heading]
            if team[self.by]
        }

    @cached_property
    def lower_divisions(self) -> dict[str, list[Row]]:
        """Returns each unranked division's linked teams, by the league's own rating."""
        ranked = stored_settings(self.ranking.snapshot).get("ranked_division")
        rating = self.ordering.ratings[-1 if self.by == "rams_rank" else 0]
        rating = "blind_rating" if rating in RANKS else rating
        divisions = grouped(
            (team["division"], team)
            for team in (self.ranking.teams if ranked else ())
            if str(team["division"] or ranked).lower() != ranked and team["component"] == 1
            if team[rating] is not None and results_of(team) >= LEAST_GAMES
        )
        names = sorted(divisions, key=lambda name: -fmean(team[rating] for team in divisions[name]))
        return {name: sorted(divisions[name], key=lambda team: -team[rating]) for name in names}

    @cached_property
    def neighbours(self) -> dict[tuple[str, str], tuple[str, float]]:
        """Returns, by team id and "above" or "below", that team and the chance of being better."""
        neighbours = {}
        for teams in self.ranking.lists:
            ranked = (team for team in teams if team["standard_rank"])
            for upper, lower in pairwise(
                sorted(ranked, key=itemgetter("standard_rank", "team_id"))
            ):
                if (share := upper["p_better_than_next"]) is not None:
                    neighbours[upper["team_id"], "below"] = lower["team"], share
                    neighbours[lower["team_id"], "above"] = upper["team"], 1 - share
        return neighbours

    @cached_property
    def schedules(self) -> dict[str, list[float]]:
        """Returns the strengths of each list's schedules, the hardest first."""
        return {
            heading: sorted(
                (t["schedule_strength"] or 0 for t in teams if t[self.by]), reverse=True
            )
            for heading, teams in self.lists.items()
        }

    def best_win(self, team_id: str, games: Sequence[Game]) -> tuple[int, str] | None:
        """Returns the rank and name of the best ranked team that one beat in some games."""
        beaten = (
            self.teams.get(
                game["away_team_id"] if game["home_team_id"] == team_id else game["home_team_id"]
            )
            for game in games
            if lead_of(game, team_id) > 0
        )
        return min(((t[self.by], t["team"]) for t in beaten if t and t[self.by]), default=None)

    def wins_by_gap(self, games: Sequence[Game]) -> list[tuple[float, float, int]]:
        """Returns bins of games by their gap in Point Rating.

        Each has its mean gap, the share that the higher-rated team won, and its number of games.
        """
        rating = {
            key: t["point_rating"] for key, t in self.teams.items() if t["point_rating"] is not None
        }
        pairs = [
            (rating[home.team_id] - rating[away.team_id], home.score - away.score)
            for home, away in map(sides_of, filter(has_score, games))
            if home.team_id in rating and away.team_id in rating
        ]
        if (bins := min(MOST_BINS, len(pairs) // LEAST_GAMES_IN_A_BIN)) < 2:
            return []
        gaps, leads = np.array(sorted(pairs, key=lambda pair: abs(pair[0]))).T
        gaps, won = np.abs(gaps), (1 + np.sign(gaps * leads)) / 2
        return [
            (gaps[rows].mean(), won[rows].mean(), len(rows))
            for rows in np.array_split(range(len(gaps)), bins)
        ]


def _with_own_moves(teams: list[Row]) -> list[Row]:
    """Returns a class's teams, with the places that each has gained within it."""
    within = {rank: ranks_among(teams, rank) for rank in RANKS}
    return [
        team | {f"{rank}_change": within[rank][at][1] for rank in RANKS}
        for at, team in enumerate(teams)
    ]

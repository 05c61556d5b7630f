"""A league's odds on one day, and the games that matter to them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.odds.outcomes import CONFERENCE, PLACE, outcome_name
from rams_core.competition.odds.simulation import Batch, Chances
from rams_core.competition.season import SeasonState
from rams_core.forecasts.forecaster import Forecaster
from rams_core.games import is_played_by
from rams_core.grouping import grouped
from tasks.analysis.answers import Answer, Rows, as_rows
from tasks.analysis.competition.opponents import Meetings, Opponents
from tasks.analysis.competition.picks import MOST_SEASONS, Keeping, Seasons, next_rounds
from tasks.analysis.competition.stakes import GAME, coming_games, open_outcomes
from tasks.analysis.competition.standings import Standings
from warehouse.rows import OddsDay, Stake, TeamOutlook

SO_FAR = dict.fromkeys(("wins", "losses", "ties", "overtime_losses"), "Int64") | {
    "table_points": "float64"
}
BEST_FIRST: Final = ("projected_points", "projected_wins", "forecast_rating")
GAME_CHANCES = ["p_home_win", "p_tie", "p_away_win"]
MOST_ROUNDS = 5  # that the first view of the odds has room for


class Chance(NamedTuple):
    probability: float
    is_settled: bool


class OddsSet(NamedTuple):
    """One day's odds, as stored."""

    about: OddsDay
    teams: pd.DataFrame  # of team_outlooks
    odds: pd.DataFrame  # of team_odds
    seasons: Seasons | None = None  # which are kept beside the warehouse, for the newest day
    games: pd.DataFrame | None = None  # how often the newest day's coming games had each result


@dataclass(frozen=True, repr=False)
class Odds(Answer):
    standings: Standings
    made: OddsSet
    notices: Sequence[str] = ()
    before: "Odds | None" = None  # what they are compared with
    is_supposed: bool = False
    stakes: Sequence[Stake] = ()
    team_id: str | None = None  # the one that was asked about
    outcome: str | None = None  # likewise

    printed = ("team", "outcome", "probability", "is_settled")

    @property
    def title(self) -> str:
        when = f"through {self.as_of}" if self.is_begun else "before the first game"
        return f"{self.standings.league}, season {self.standings.season_name}, {when}"

    @property
    def as_of(self) -> date:
        return self.made.about["as_of"]

    @property
    def is_begun(self) -> bool:
        state = self.standings.state
        return bool(state and is_played_by(state.games, self.as_of).any())

    @cached_property
    def _outcomes(self) -> list[tuple[str, str | None, str | None]]:
        """Returns each outcome's name, its title, and the series that it is one of."""
        return list(json.loads(self.made.about["outcome_titles"]))

    @cached_property
    def titles(self) -> Mapping[str, str | None]:
        """Returns each outcome's title, in order."""
        return {name: title and title[0].upper() + title[1:] for name, title, _ in self._outcomes}

    def each(self, *kinds: str) -> list[str]:
        """Returns the outcomes that are places, seeds, rounds or placings."""
        return [name for name, _, kind in self._outcomes if kind in kinds]

    @cached_property
    def rounds(self) -> dict[str, str | None]:
        """Returns the knockout's own name for each round that is an outcome."""
        return {name: title for name, title, kind in self._outcomes if kind == "round"}

    def of_zones(self, zones: Iterable[str]) -> list[str]:
        """Returns the outcomes of finishing in some zones of the rules."""
        return [name for zone in zones for name, title, _ in self._outcomes if title == zone]

    @cached_property
    def feared(self) -> list[str]:
        return self.of_zones(self.standings.setup.rules.table.every_zone.bottom)

    @cached_property
    def headlines(self) -> dict[str, str]:
        if self.outcome:
            return {self.outcome: self.titles[self.outcome] or self.outcome}
        return {name: title for name, title in self.titles.items() if title}

    @property
    def main_outcomes(self) -> list[str]:
        """Returns the headlines, less the earlier rounds of a league's playoffs or of a very long
        draw."""
        kept = MOST_ROUNDS if self.standings.setup.has_own_entrants else 1
        hidden = () if self.outcome else (*self.each("round")[:-kept], *self.each("placing"))
        return [name for name in self.distinct_headlines if name not in hidden]

    @cached_property
    def distinct_headlines(self) -> list[str]:
        """Returns the headlines, less any zone of the table that is just the way into a round."""

        def chances(name: str) -> list[float]:
            return [team[name].probability for team in self.chances.values() if name in team]

        zones = self.of_zones(self.standings.setup.rules.table.every_zone.top)
        rounds = [*map(chances, self.rounds)] if not self.outcome else []
        return [name for name in self.headlines if name not in zones or chances(name) not in rounds]

    @property
    def of_the_knockout(self) -> list[str]:
        end = outcome_name(self.standings.setup.format.prize or "champion")
        steps = "playoffs", "knockout", *self.each("round"), end
        return [name for name in dict.fromkeys(steps) if name in self.titles]

    @property
    def chosen_stakes(self) -> list[Stake]:
        return [
            row
            for row in self.stakes
            if row["team_id"] in self.outlooks and row["outcome"] in self.headlines
        ]

    @property
    def since(self) -> date | None:
        return self.before.as_of if self.before and not self.is_supposed else None

    @cached_property
    def outlooks(self) -> dict[str, TeamOutlook]:
        """Returns the outlook of each team that was asked about, with the best projection first."""
        teams: list[TeamOutlook] = as_rows(self.made.teams)
        if self.standings.part.chosen:
            chosen = {team["team_id"] for team in self.standings.rows}
            teams = [team for team in teams if team["team_id"] in chosen]
        teams.sort(key=lambda team: [round(team[key] or 0, 9) for key in BEST_FIRST], reverse=True)
        return {team["team_id"]: team for team in teams if self.team_id in (None, team["team_id"])}

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.made.teams["team_id"], self.made.teams["team"], strict=True))

    @cached_property
    def opponents(self) -> Opponents:
        return dict(json.loads(self.made.about.get("opponents") or "{}"))

    @property
    def fields(self) -> dict[str, list[str]]:
        """Returns what `fields_of` gave, if these odds are stored."""
        return dict(json.loads(self.made.about.get("fields") or "{}"))

    @property
    def has_games_left(self) -> bool:
        return any(team["games_left"] for team in self.outlooks.values())

    @cached_property
    def chances(self) -> Mapping[str, Mapping[str, Chance]]:
        """Returns the odds, by team and outcome."""
        chances = defaultdict[str, dict[str, Chance]](dict)
        columns = (self.made.odds[key].tolist() for key in ("team_id", "outcome", *Chance._fields))
        for team_id, outcome, *chance in zip(*columns, strict=True):
            chances[team_id][outcome] = Chance(*chance)
        return chances

    def headline_chances(self, team_id: str) -> dict[str, Chance]:
        """Returns a team's chance of each headline that it has one of."""
        return {name: own for name in self.headlines if (own := self.chances[team_id].get(name))}

    def change(self, team_id: str, outcome: str) -> float | None:
        """Returns how far a chance has moved from the odds `before`, if both have it."""
        now = self.chances[team_id].get(outcome)
        was = self.before.chances[team_id].get(outcome) if self.before else None
        return now.probability - was.probability if now and was else None

    def most_moved(self, outcomes: Iterable[str]) -> str:
        return max(
            outcomes,
            key=lambda name: sum(abs(self.change(team, name) or 0) for team in self.outlooks),
        )

    @property
    def favourites(self) -> list[TeamOutlook]:
        """Returns the teams that have a chance of the title, the best first, while it is open."""
        title = {
            key: chance for key in self.outlooks if (chance := self.chances[key].get("champion"))
        }
        if all(chance.is_settled for chance in title.values()):
            return []
        ids = sorted(title, key=lambda key: -title[key].probability)
        return [self.outlooks[key] for key in ids if title[key].probability]

    @cached_property
    def races(self) -> dict[str, list[TeamOutlook]]:
        """Returns the teams that play for each title, or else those of each table, best first.

        The best has the best projection where first place is the prize, and else goes furthest.
        """
        table = self.standings
        has_title = "champion" in self.headlines or not table.teams
        names = {
            team["team_id"]: (team["division"] or "") if has_title else table.heading_of(team)
            for team in table.teams
        }
        steps = self.of_the_knockout[::-1] if self.rounds or "playoffs" in self.headlines else []

        def merit(team: TeamOutlook) -> list[float]:
            chances = self.chances[team["team_id"]]
            likely = [
                round(chances[name].probability, 2) if name in chances else 0 for name in steps
            ]
            return [*likely, team["projected_points"] or team["projected_wins"]]

        ids = names | self.outlooks if has_title else names
        races = grouped(
            (names.get(key, ""), self.outlooks[key]) for key in ids if key in self.outlooks
        )
        for teams in races.values() if steps or self.has_games_left else ():
            teams.sort(key=merit, reverse=True)
        return {"": races.popitem()[1]} if has_title and len(races) == 1 else races

    @property
    def rows(self) -> Rows:
        return [
            {"league": self.standings.league, "season": self.standings.season, "as_of": self.as_of}
            | {"team_id": team_id, "team": team["team"], "outcome": outcome, **chance._asdict()}
            | {"probability_change": self.change(team_id, outcome), **team}
            | {"simulations": self.made.about["simulations"], "previous_as_of": self.since}
            for team_id, team in self.outlooks.items()
            for outcome in self.titles
            if (chance := self.chances[team_id].get(outcome)) and self.outcome in (None, outcome)
        ]


def simulated(
    now: SeasonState,
    forecaster: Forecaster | None,
    simulations: int,
    watched: np.ndarray | None = None,
    keeps_seasons: bool = False,
) -> tuple[OddsSet, Chances]:
    games = next_rounds(now) if keeps_seasons and simulations <= MOST_SEASONS else []
    keeping = Keeping(now, games) if games else None
    meetings = Meetings(now) if now.is_newest and not now.format.seeding else None

    def see(batch: Batch) -> None:
        if keeping:
            keeping.see(batch)
        if meetings:
            meetings.see(batch)

    chances, outlooks, ties = now.odds(forecaster, simulations, watched, see)
    teams, field = now.teams, now.position.tally.field
    last = ["projected_points", "games_left", "remaining_schedule"]
    outlooks = teams[["team_id", "team"]].join(outlooks.drop(columns=last)).join(outlooks[last])
    table = now.table().teams.set_index("team_id")
    outlooks = outlooks.join(table[[*SO_FAR]].astype(SO_FAR).add_suffix("_so_far"), on="team_id")
    # A table of four has no fifth place, though another may.
    size = np.bincount(field.group)[field.group] * field.is_listed
    has = ~np.array(
        [(outcome.each == "place") & (size < outcome.first) for outcome in chances.outcomes]
    )
    if now.setup.rules.conferences and field.has_race is not None:
        has &= field.has_race | ~np.isin(
            [[outcome.finish] for outcome in chances.outcomes], (PLACE, CONFERENCE)
        )
    outcome, team = np.nonzero(has & teams["is_in"].to_numpy(bool))
    rows = {
        "team_id": teams["team_id"].to_numpy()[team],
        "outcome": np.array([outcome.name for outcome in chances.outcomes], object)[outcome],
        "probability": chances.probability[outcome, team],
        "is_settled": chances.is_settled[outcome, team],
    }
    assert now.day
    about: OddsDay = {
        "league": now.league,
        "season": now.season,
        "as_of": now.day,
        "simulations": simulations,
        "outcome_titles": outcome_titles(now),
        "tie_chances": json.dumps(ties),
        "opponents": json.dumps(meetings.likeliest) if meetings else None,
    }
    made = OddsSet(
        about,
        outlooks[teams["is_in"]],
        pd.DataFrame(rows),
        seasons=keeping.seasons(open_outcomes(now, chances)) if keeping else None,
        games=_results_of_games(now, chances) if now.is_newest else None,
    )
    return made, chances


def outcome_titles(now: SeasonState) -> str:
    """Returns the season's outcomes, in JSON, as a set of odds stores them."""
    return json.dumps(
        [[outcome.name, outcome.title, outcome.each] for outcome in now.position.outcomes]
    )


def _results_of_games(now: SeasonState, chances: Chances) -> pd.DataFrame:
    """Returns each listed game with its share of each result. A knockout's has none of a tie."""
    coming = [game for game in coming_games(now) if game.game["game_id"]]
    seasons = np.array([chances.seasons_with[::way, at] for at, _, way, _ in coming]).reshape(-1, 3)
    seasons[[game.number >= len(now.owed.fixtures) for game in coming], 1] = np.nan
    shares = seasons / np.nansum(seasons, axis=1, keepdims=True).clip(1)
    games = pd.DataFrame([game.game for game in coming], columns=GAME)
    return games.join(pd.DataFrame(shares, columns=GAME_CHANCES)).assign(
        seasons=np.nansum(seasons, axis=1)
    )

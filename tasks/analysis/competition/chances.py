"""A league's odds on one day, and the games that matter to them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.odds.outcomes import CONFERENCE, PLACE, outcome_name
from rams_core.competition.odds.simulation import Chances
from rams_core.competition.season import SeasonState
from rams_core.forecasts.forecaster import Forecaster
from rams_core.games import is_played_by
from tasks.analysis.answers import Answer, as_rows
from tasks.analysis.competition.picks import MOST_SEASONS, Keeping, Seasons
from tasks.analysis.competition.standings import Standings
from warehouse.queries import Row
from warehouse.rows import OddsDay

SO_FAR = [f"{n}_so_far" for n in ("wins", "losses", "ties", "overtime_losses", "table_points")]
MOST_ROUNDS = 5  # that the first view of the odds has room for


class OddsSet(NamedTuple):
    """One day's odds, as stored."""

    about: OddsDay
    teams: pd.DataFrame  # of team_outlooks
    odds: pd.DataFrame  # of team_odds
    seasons: Seasons | None = None  # which are kept beside the warehouse, for the newest day


@dataclass(frozen=True, repr=False)
class Odds(Answer):
    standings: Standings
    made: OddsSet
    notices: Sequence[str] = ()
    before: OddsSet | None = None  # what the odds are compared with
    is_supposed: bool = False
    stakes: Sequence[Row] = ()
    team_id: str | None = None  # the one that was asked about
    outcome: str | None = None  # likewise

    @property
    def title(self) -> str:
        table, about = self.standings, self.made.about
        is_begun = table.state and is_played_by(table.state.games, about["as_of"]).any()
        when = f"through {about['as_of']}" if is_begun else "before the first game"
        return f"{table.league}, season {table.season_name}, {when}"

    @property
    def printed(self) -> list[str]:
        return ["team", "outcome", "probability", "is_settled"]

    @cached_property
    def titles(self) -> Mapping[str, str | None]:
        """Returns each outcome's title, in order."""
        outcomes = json.loads(self.made.about["outcome_titles"])
        return {name: title and title[0].upper() + title[1:] for name, title, _ in outcomes}

    def each(self, kind: str) -> list[str]:
        """Returns the outcomes that are places, seeds or rounds."""
        outcomes = json.loads(self.made.about["outcome_titles"])
        return [name for name, _, own in outcomes if own == kind]

    @property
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
        return [name for name in self.headlines if name not in hidden]

    @property
    def of_the_knockout(self) -> list[str]:
        end = outcome_name(self.standings.setup.format.prize or "champion")
        own = "playoffs", "knockout", *self.each("round"), end
        return [name for name in dict.fromkeys(own) if name in self.titles]

    @property
    def chosen_stakes(self) -> list[Row]:
        return [
            row
            for row in self.stakes
            if row["team_id"] in self.outlooks and row["outcome"] in self.headlines
        ]

    @property
    def since(self) -> date | None:
        return self.before.about["as_of"] if self.before and not self.is_supposed else None

    @cached_property
    def outlooks(self) -> dict[str, Row]:
        """Returns each team's outlook, with the best projection first."""
        keys = ["projected_points", "projected_wins", "forecast_rating"]
        teams = self.made.teams.round(9).sort_values(keys, ascending=False, kind="stable")
        own = {team["team_id"] for team in self.standings.rows}
        own |= set() if self.standings.part.chosen else set(teams["team_id"])
        own &= {self.team_id} if self.team_id else own
        kept = self.made.teams.loc[teams.index[teams["team_id"].isin(own)]]
        return {team["team_id"]: team for team in as_rows(kept)}

    @cached_property
    def chances(self) -> dict[tuple[str, str], Row]:
        """Returns the rows of odds, by team and outcome."""
        rows, key = self.made.odds, ["team_id", "outcome"]
        was = rows[key].merge((self.before or self.made).odds, "left", key)["probability"]
        rows = rows.assign(probability_change=rows["probability"] - was if self.before else None)
        return {(row["team_id"], row["outcome"]): row for row in as_rows(rows)}

    @property
    def rows(self) -> list[Row]:
        about = self.made.about
        key = {"league": about["league"], "season": about["season"], "as_of": about["as_of"]}
        last = {"simulations": about["simulations"], "previous_as_of": self.since}
        return [
            key | {"team_id": team_id, "team": team["team"]} | chance | team | last
            for team_id, team in self.outlooks.items()
            for outcome in self.titles
            if (chance := self.chances.get((team_id, outcome))) and self.outcome in (None, outcome)
        ]


def simulated(
    now: SeasonState,
    forecaster: Forecaster | None,
    simulations: int,
    watched: np.ndarray | None = None,
    keeps_seasons: bool = False,
) -> tuple[OddsSet, Chances]:
    keeping = Keeping(now) if keeps_seasons and simulations <= MOST_SEASONS else None
    keeping = keeping if keeping and keeping.games else None
    chances, outlooks, ties = now.odds(
        forecaster, simulations, watched, keeping.see if keeping else None
    )
    teams, tally = now.teams, now.position.tally
    last = ["projected_points", "games_left", "remaining_schedule"]
    outlooks = teams[["team_id", "team"]].join(outlooks.drop(columns=last)).join(outlooks[last])
    table = now.table().teams.set_index("team_id").reindex(teams["team_id"])
    outlooks[SO_FAR] = table[[name.removesuffix("_so_far") for name in SO_FAR]].to_numpy(float)
    size = np.bincount(tally.field.group)[tally.field.group]
    # A table of four has no fifth place, though another may.
    size *= tally.field.is_listed
    has = [~((one.each == "place") & (size < one.first)) for one in chances.outcomes]
    races = tally.field.has_race if now.setup.rules.conferences else None
    for at, one in enumerate(chances.outcomes) if races is not None else ():
        has[at] &= races | (one.finish not in (PLACE, CONFERENCE))  # type: ignore[operator]
    outcome, team = np.nonzero(has & teams["is_in"].to_numpy(bool))
    rows = {
        "team_id": teams["team_id"].to_numpy()[team],
        "outcome": np.array([one.name for one in chances.outcomes], object)[outcome],
        "probability": chances.probability[outcome, team],
        "is_settled": chances.is_settled[outcome, team],
    }
    assert now.day
    about: OddsDay = {
        "league": now.league,
        "season": now.season,
        "as_of": now.day,
        "simulations": simulations,
        "outcome_titles": json.dumps([[one.name, one.title, one.each] for one in chances.outcomes]),
        "tie_chances": json.dumps(ties),
    }
    seasons = keeping.seasons(chances) if keeping else None
    return OddsSet(about, outlooks[teams["is_in"]], pd.DataFrame(rows), seasons), chances

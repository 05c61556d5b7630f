"""A league's own table on one day, with its seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property

import pandas as pd

from rams_core.competition.format import REGULAR
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.competition.table.membership import pool_parts, table_parts
from rams_core.competition.table.reasons import Reason, in_words, reasons
from rams_core.grouping import grouped
from rams_core.names import some_of
from rams_core.season_names import named_years, season_name
from tasks.analysis.answers import Answer, as_rows
from tasks.analysis.competition.qualifying import Qualifying, qualifying_of
from tasks.analysis.question import Part
from tasks.analysis.ratings.ranking import incomplete
from warehouse.queries import Row
from warehouse.rows import TableTeam


@dataclass(frozen=True, repr=False)
class Standings(Answer):
    league: str
    season: int
    as_of: date | None  # None for a file with no dates
    setup: Setup
    teams: list[TableTeam]
    season_name: str
    notices: Sequence[str] = ()
    official: str | None = None
    part: Part = field(default_factory=Part)
    missing_games: int = 0  # the results that a finished season lacks
    state: SeasonState | None = None  # None for rows that were read as stored
    reasons: Mapping[str, Sequence[Reason]] = field(default_factory=dict)  # by team id
    frozen_at: datetime | None = None

    printed = ("group_name", "group_rank", "team", "wins", "losses", "ties", "table_points", "seed")

    @property
    def title(self) -> str:
        through = f", season {self.season_name}, through {self.as_of}" if self.as_of else ""
        through += ", incomplete" if self.missing_games else ""
        return f"{self.league}{through}" + (f"\nOfficial: {self.official}" if self.official else "")

    @property
    def rows(self) -> list[Row]:
        key = {"league": self.league, "season": self.season, "as_of": self.as_of}
        return [
            {**key, **team, "missing_games": self.missing_games}
            for team in self.part.among(self.teams)
        ]

    @property
    def seeds(self) -> dict[str, int]:
        return {team["team_id"]: team["seed"] for team in self.teams if team["seed"]}

    @cached_property
    def tables(self) -> dict[str, list[TableTeam]]:
        """Returns each table's teams, by its heading."""
        return grouped((self.heading_of(team), team) for team in self.part.among(self.teams))

    @cached_property
    def qualifying(self) -> Qualifying:
        return qualifying_of(self.state) if self.state and self.teams else Qualifying()

    @cached_property
    def _parts(self) -> Sequence[str]:
        """Returns the columns that tell its tables apart."""
        return table_parts(pd.DataFrame(self.teams), self.setup.rules.table)

    def heading_of(self, team: TableTeam) -> str:
        names = _names_in(team, self._parts)
        if "group_name" in self._parts and len(team["group_name"] or "") in (1, 2):
            names[-1] = f"{self.setup.rules.table.group_word.title()} {names[-1]}"
        return _joined(names) or ("Others" if self._parts else "")

    def pool_of(self, team: TableTeam) -> str:
        """Returns the name of the teams that it is seeded among."""
        return _joined(_names_in(team, self.pool_parts))

    @property
    def pool_parts(self) -> Sequence[str]:
        return pool_parts(self._parts, self.setup.format.seeding)

    def reasons_of(self, team: TableTeam) -> Sequence[Reason]:
        """Returns the tie-breaks that placed a team.

        Of a frozen place that today's games would not explain alike, only the words are known.
        """
        if in_words(told := self.reasons.get(team["team_id"], ())) == team["decided_by"]:
            return told
        return [Reason(team["decided_by"])] if team["decided_by"] else []

    def placing(self, team_id: str) -> str | None:
        """Returns where a team stands and, with no seed, who has the places that it missed."""
        if not (team := next((row for row in self.teams if row["team_id"] == team_id), None)):
            return None
        playoffs, told = self.setup.format.seeding, self.reasons_of(team)
        place = f"number {team['group_rank']} in {self.heading_of(team) or 'the table'}"
        words = f"{team['team']} is {place if team['group_rank'] else 'an independent'}"
        words += "".join(f", {reason}" for reason in told if not reason.scope) + "."
        # A reason that is not of its own table may name a team of another.
        words += "".join(f" {scope.capitalize()} it is {why}." for why, scope, _ in told if scope)
        if team["zone"] == "champion" and self.setup.rules.conferences:
            words += " It won its conference."
        seeded = [t for t in self.teams if t["seed"] and self.pool_of(t) == self.pool_of(team)]
        if not (playoffs and seeded):
            return words
        automatic = [t for t in seeded if 0 < (t["group_rank"] or 0) <= playoffs.group_places]
        if playoffs.is_selected:
            fate = f"seeded {playoffs.line_of(team['seed'])}" if team["seed"] else "left out"
            return f"{words} As things stand it would be {fate}."
        if team["seed"]:
            how = ", with an automatic place" if team in automatic else ""
            return f"{words} It is playoff seed {team['seed']}{how}."
        words += " It has no playoff place."
        if automatic:
            words += f" Automatic ones go to {some_of([t['team'] for t in automatic])}."
        if others := [(t["seed"], t["team"]) for t in seeded if t not in automatic]:
            words += f" The last place by {playoffs.by} goes to {max(others)[1]}."
        return words

    def telling(self, *notices: str) -> "Standings":
        return replace(self, notices=[*self.notices, *notices])


def _names_in(team: TableTeam, parts: Sequence[str]) -> list[str]:
    return [str(team.get(part)) for part in parts if team.get(part)]


def _joined(names: Sequence[str]) -> str:
    """Returns AFC and AFC East as AFC East."""
    return " ".join(name for name in names if not names[-1].startswith(f"{name} "))


def standings_of(state: SeasonState) -> Standings:
    teams, as_of, notices = state.table()
    order = {name: at for at, name in enumerate(state.setup.divisions)}
    teams = teams.sort_values("division", key=lambda names: names.map(order), kind="stable")
    years = named_years(state.games["game_date"], state.games["stage"] == REGULAR)
    return Standings(
        state.league,
        state.season,
        as_of,
        state.setup,
        as_rows(teams),
        season_name(state.season, years, state.setup.sport),
        [*notices, incomplete(*state.shortfall)] if state.shortfall.games else notices,
        missing_games=state.shortfall.games,
        state=state,
        reasons=reasons(state.places, state.teams, state.setup),
    )


def moves(before: Sequence[TableTeam], after: Sequence[TableTeam]) -> list[str]:
    """Returns each change of seed, and each other change of place, in words."""
    was, changes = {team["team_id"]: (team["seed"], team["group_rank"]) for team in before}, []
    for team in after:
        seed, place = was.get(team["team_id"], (None, None))
        for word, old, new in (("seed", seed, team["seed"]), ("place", place, team["group_rank"])):
            if old != new:
                changes.append(f"{team['team']}, {word} {old or 'none'} to {new or 'none'}")
                break
    return changes


def placings(table: Standings | None, *team_ids: str) -> list[str]:
    return list(filter(None, map(table.placing, team_ids))) if table else []

"""A league's own table on one day, with its seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import pandas as pd

from rams_core.competition.format import REGULAR
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.competition.table.membership import pool_parts, table_parts
from rams_core.competition.table.reasons import FOR_SEEDING, IN_THE_CONFERENCE
from rams_core.names import some_of
from tasks.analysis.answers import Answer, as_rows
from tasks.analysis.question import Part
from tasks.analysis.ratings.ranking import incomplete
from warehouse.queries import Row

WIDER = FOR_SEEDING, IN_THE_CONFERENCE


@dataclass(frozen=True, repr=False)
class Standings(Answer):
    league: str
    season: int
    as_of: date | None  # None for a file with no dates
    setup: Setup
    teams: list[Row]  # as in the view `standings`
    season_name: str
    notices: Sequence[str] = ()
    official: str | None = None
    part: Part = field(default_factory=Part)
    missing_games: int = 0  # the results that a finished season lacks
    state: SeasonState | None = None  # None for rows that were read as stored

    @property
    def title(self) -> str:
        through = f", season {self.season_name}, through {self.as_of}" if self.as_of else ""
        through += ", incomplete" * bool(self.missing_games)
        return f"{self.league}{through}" + (f"\nOfficial: {self.official}" if self.official else "")

    @property
    def rows(self) -> list[Row]:
        key = {"league": self.league, "season": self.season, "as_of": self.as_of}
        missing = {"missing_games": self.missing_games}
        return [key | team | missing for team in self.part.among(self.teams)]

    @property
    def printed(self) -> list[str]:
        return [
            "group_name",
            "group_rank",
            "team",
            "wins",
            "losses",
            "ties",
            "table_points",
            "seed",
        ]

    @cached_property
    def tables(self) -> dict[str, list[Row]]:
        """Returns each table's rows, by its heading."""
        columns = (
            table_parts(pd.DataFrame(self.teams), self.setup.rules.table) if self.teams else []
        )
        found: dict[str, list[Row]] = {}
        for team in self.rows:
            found.setdefault(self._heading(team, columns), []).append(team)
        return found

    def _heading(self, team: Row, columns: Sequence[str]) -> str:
        names = [team[column] for column in columns if team[column]]
        if "group_name" in columns and len(team["group_name"] or "") in (1, 2):
            names[-1] = f"{self.setup.rules.table.group_word.title()} {names[-1]}"
        words = [name for name in names if not names[-1].startswith(f"{name} ")]
        return " ".join(words) or "Others" * bool(columns)

    def placing(self, team_id: str) -> str | None:
        """Returns where a team stands and, if it has no seed, who has the places that it might have
        had."""
        if not (team := next((one for one in self.teams if one["team_id"] == team_id), None)):
            return None
        playoffs, parts = (
            self.setup.format.seeding,
            table_parts(pd.DataFrame(self.teams), self.setup.rules.table),
        )
        where = self._heading(team, parts) or "the table"
        words = f"{team['team']} is number {team['group_rank']} in {where}"
        words = words if team["group_rank"] else f"{team['team']} is an independent"
        # A reason that is not of its own table may name a team of another.
        reasons = [one.rpartition(" (") for one in (team["decided_by"] or "").split("; ") if one]
        wider = [(own, end[:-1]) for own, _, end in reasons if f" ({end}" in WIDER]
        words += "".join(f", {''.join(one)}" for one in reasons if f" ({one[2]}" not in WIDER) + "."
        words += "".join(f" {end.capitalize()} it is {own}." for own, end in wider)
        words += " It won its conference." * (
            team["zone"] == "champion" and bool(self.setup.rules.conferences)
        )
        columns = pool_parts(parts, playoffs)
        seeded = [
            one for one in self.teams if one["seed"] and all(one[c] == team[c] for c in columns)
        ]
        if not (playoffs and seeded):
            return words
        automatic = [
            one["team"] for one in seeded if 0 < (one["group_rank"] or 0) <= playoffs.group_places
        ]
        if playoffs.is_selected:
            seed = team["seed"] and playoffs.line_of(team["seed"])
            return (
                f"{words} As things stand it would be {f'seeded {seed}' if seed else 'left out'}."
            )
        if team["seed"]:
            how = ", with an automatic place" * (team["team"] in automatic)
            return f"{words} It is playoff seed {team['seed']}{how}."
        others = sorted(
            (one["seed"], one["team"]) for one in seeded if one["team"] not in automatic
        )
        words += " It has no playoff place."
        words += f" Automatic ones go to {some_of(automatic)}." if automatic else ""
        return words + (
            f" The last place by {playoffs.by} goes to {others[-1][1]}." if others else ""
        )

    def telling(self, *notices: str) -> "Standings":
        return replace(self, notices=[*self.notices, *notices])


def standings_of(state: SeasonState) -> Standings:
    teams, as_of, notices = state.table()
    shortfall, days = state.shortfall, state.games["game_date"]
    # Playoffs that run into January do not make it a season of two years.
    days = days[(state.games["stage"] == REGULAR) | (days.dt.month > 2)]
    return Standings(
        state.league,
        state.season,
        as_of,
        state.setup,
        as_rows(teams),
        season_name(
            state.season, days if len(days) else state.games["game_date"], state.setup.sport
        ),
        [*notices, incomplete(*shortfall)] if shortfall.games else notices,
        missing_games=shortfall.games,
        state=state,
    )


def season_name(season: int, days: pd.Series, sport: str | None) -> str:
    """Returns the season's name, which is like 2025-26 in the sports that say it so."""
    first, last = days.min(), days.max()
    if sport in ("football", "baseball") or season < 1000 or last.year - first.year != 1:
        return str(season)
    return f"{first.year}-{last.year % 100:02}"


def moves(before: Sequence[Row], after: Sequence[Row]) -> list[str]:
    """Returns each change of seed, and each other change of place, in words."""
    was, found = {team["team_id"]: team for team in before}, []
    for team in after:
        old = was.get(team["team_id"], {})
        for column, word in (("seed", "seed"), ("group_rank", "place")):
            if old.get(column) != team[column]:
                change = f"{old.get(column) or 'none'} to {team[column] or 'none'}"
                found.append(f"{team['team']}, {word} {change}")
                break
    return found


def placings(table: Standings | None, *teams: Row) -> list[str]:
    return [words for team in teams if table and (words := table.placing(team["team_id"]))]

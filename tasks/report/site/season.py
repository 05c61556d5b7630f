"""All that one season's pages show, read once."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.games import OPEN, PLAYED, SIDES
from rams_core.methods.catalogue import RANKS
from tasks.analysis.competition.bracket import PlayoffPicture, playoffs_of
from tasks.analysis.competition.official_seeds import official_seeds
from tasks.analysis.competition.picks import MOST_PLACES
from tasks.analysis.competition.standings import Standings, season_name
from tasks.analysis.competition.stored_tables import frozen_table, official_state
from tasks.analysis.ratings.orderings import ORDERINGS, Ordering
from tasks.analysis.ratings.ranking import incomplete
from tasks.report.site.cover import Cover
from tasks.report.site.phrases import day, search_words
from tasks.report.site.roster import Roster, roster_of
from tasks.report.views.blocks import Cell, Column, Grid
from tasks.report.views.ranking import TEAM
from warehouse import forecasts, site
from warehouse.games import league_games
from warehouse.queries import Row, stored_settings
from warehouse.rankings import Ranking, as_shown_if_early, teams_of
from warehouse.rows import OddsDay, SeasonMark, StandingSet
from warehouse.standings import find_freeze, freezes, frozen_rows, newest_sets, stored_shortfall

RECENT = timedelta(60)
PARTS = ("division", "conference", "group_name")


class Team(NamedTuple):
    team_id: str
    name: str
    href: str
    search: str
    parts: dict[str, str]  # those of PARTS that it has


class ShownOdds(NamedTuple):
    about: OddsDay
    titles: dict[str, str]  # of the outcomes that have one
    chances: dict[str, dict[str, tuple[float, bool]]]  # by team and outcome; and whether settled
    outlooks: dict[str, Row]
    kinds: dict[str, str | None]  # of every outcome: place, seed, round or placing


class Official(NamedTuple):
    table: Standings
    seeds: dict[str, int]
    words: str


def name_of(cover: Cover, mark: SeasonMark) -> str:
    years = [date(year or 1, 1, 1) for year in (mark["first_year"], mark["last_year"])]
    return season_name(mark["season"], pd.Series(years), cover.sport)


def ranks_in(ranking: Ranking) -> list[str]:
    return [rank for rank in RANKS if any(team[rank] for team in ranking.teams)]


def own_rank(cover: Cover, ranking: Ranking) -> str:
    """Returns the rank that the league has chosen, unless that day has none such."""
    usual = (cover.ranking, "rams_rank", "no_score_rank")
    return next((rank for rank in usual if any(t[rank] for t in ranking.teams)), "rams_rank")


@dataclass(frozen=True)
class SeasonSite:
    db: DuckDBPyConnection
    cover: Cover
    number: int
    name: str
    is_current: bool
    overdue_through: date | None  # the last day of a fixture whose score is late

    @cached_property
    def games(self) -> list[Row]:
        return site.season_games(self.db, self.cover.name, self.number)

    @cached_property
    def games_of(self) -> dict[str, list[Row]]:
        """Returns each team's games.

        A league that rates a window of days has those of earlier years too.
        """
        found, earlier = defaultdict(list), []
        if self.window_days:
            since = self.days[0].snapshot["as_of"] - timedelta(self.window_days)
            earlier = site.results_before(self.db, self.cover.name, self.number, since)
        for game in [*earlier, *self.games]:
            for side in SIDES:
                found[game[f"{side}_team_id"]].append(game)
        return found

    @cached_property
    def results(self) -> list[Row]:
        return [game for game in self.games if game["status"] in PLAYED]

    @cached_property
    def last_day(self) -> date | None:
        return self.results[-1]["game_date"] if self.results else None

    @cached_property
    def state(self) -> SeasonState | None:
        if not (made := self._table):
            return None
        games = league_games(self.db, self.cover.name, self.number)
        return SeasonState.of(self.cover.name, games, Setup.model_validate_json(made["setup"]))

    @cached_property
    def owed(self) -> list[Row]:
        """Returns the listed games that are still to be played."""
        games = [game for game in self.games if game["status"] in OPEN]
        if not (games and self.state):
            return games
        ids = set(self.state.owed_ids)
        return [game for game in games if game["game_id"] in ids]

    @cached_property
    def coming(self) -> list[Row]:
        return [*filter(self.is_ahead, self.owed)]

    def is_ahead(self, game: Row) -> bool:
        when, is_on = game["game_date"], game["status"] == "scheduled"
        return bool(is_on and (self.last_day or when) <= when > (self.overdue_through or date.min))

    @property
    def may_go_on(self) -> bool:
        """Returns whether more games may come.

        Playoffs may follow a season that has no fixtures left, but not years later.
        """
        rated = self.days[-1].snapshot if self.days else None
        is_recent = rated and rated["created_at"].date() - rated["as_of"] < RECENT
        return self.is_current and bool(self.owed or is_recent)

    @property
    def is_over(self) -> bool:
        return not (self.is_current and self.owed)

    @cached_property
    def forecasts(self) -> dict[str, Row]:
        made = forecasts.newest_set(self.db, self.cover.name) if self.is_current else None
        games = forecasts.coming_games(self.db, made) if made else []
        return {game["game_id"]: game for game in games if game["season"] == self.number}

    @cached_property
    def versions(self) -> list[Ranking]:
        """Returns every version of every day, in order."""
        snapshots = site.season_snapshots(self.db, self.cover.name, self.number)
        rows = groupby(teams_of(self.db, snapshots), itemgetter("snapshot_id"))
        teams = {snapshot_id: list(own) for snapshot_id, own in rows}
        rankings = (Ranking(one, teams[one["snapshot_id"]]) for one in snapshots)
        return [as_shown_if_early(self.db, ranking) for ranking in rankings]

    @cached_property
    def days(self) -> list[Ranking]:
        return [*{one.snapshot["as_of"]: one for one in self.versions}.values()]

    @cached_property
    def rated(self) -> dict[str, Row]:
        return {team["team_id"]: team for one in self.days[-1:] for team in one.teams}

    @cached_property
    def ordering(self) -> Ordering:
        return ORDERINGS[own_rank(self.cover, self.days[-1]) if self.days else self.cover.ranking]

    @cached_property
    def window_days(self) -> int | None:
        return stored_settings(self.days[-1].snapshot).get("window_days") if self.days else None

    @cached_property
    def _table(self) -> StandingSet | None:
        return newest_sets(self.db, self.cover.name).get(self.number)

    @cached_property
    def standings(self) -> Standings | None:
        if not (made := self._table):
            return None
        setup, rows = (
            Setup.model_validate_json(made["setup"]).on(None),
            frozen_rows(self.db, made["standings_id"]),
        )
        table = setup.rules.table
        if not (rows or setup.has_own_entrants):
            return None
        if self.window_days and not (table.round_robin or table.regular_games):
            return None
        if self.official:
            rows = [team | {"seed": self.official.seeds.get(team["team_id"])} for team in rows]
        found = Standings(self.cover.name, self.number, made["as_of"], setup, rows, self.name)
        return replace(found, missing_games=made["missing_games"])

    @cached_property
    def official(self) -> Official | None:
        if not (freezes(self.db, self.cover.name, self.number) and self.state):
            return None
        if not (own := official_seeds(self.db, self.cover.name, self.state.listed)):
            return None
        freeze = find_freeze(self.db, self.cover.name, own.label, self.number)
        when = f"Frozen on {day(freeze['frozen_at'])}, from results through {day(own.as_of)}."
        return Official(frozen_table(self.db, freeze), own.seeds, f"Official: {own.label}. {when}")

    @cached_property
    def is_overruled(self) -> bool:
        """Returns whether the games as now known would give other seeds than the official ones."""
        if not (self.official and self._table):
            return False
        rows = frozen_rows(self.db, self._table["standings_id"])
        return self.official.seeds != {
            team["team_id"]: team["seed"] for team in rows if team["seed"]
        }

    @cached_property
    def playoffs(self) -> PlayoffPicture | None:
        table, state = self.standings, self.state
        if self.official:
            return playoffs_of(
                self.official.table, official_state(self.db, self.official.table, None)
            )
        if not (table and state):
            return None
        has_entrants = table.setup.has_own_entrants or any(team["seed"] for team in table.teams)
        if not (has_entrants and state.bracket()):
            return None
        found = playoffs_of(table, state)
        return found.with_chances(lambda: self.odds[-1].about) if self.has_odds_today else found

    @property
    def has_odds_today(self) -> bool:
        table = self.standings
        newest = max(self.last_day or date.min, (table and table.as_of) or date.min)
        return bool(self.odds and self.odds[-1].about["as_of"] >= newest)

    @cached_property
    def champions(self) -> list[str]:
        """Returns the champions' ids."""
        if self.official and self.playoffs:
            return list(self.playoffs.winners)
        return [one["team_id"] for one in self.roster.champions if one["season"] == self.number]

    def champion(self, team_id: str) -> Cell:
        """Returns a link to one, with its class if the league has several."""
        division = self.teams[team_id].parts.get("division", "") * (len(self._divisions) > 1)
        return self.link(team_id, before=division)

    @property
    def roster(self) -> Roster:
        return roster_of(self.db, self.cover.name)

    @cached_property
    def shortfall(self) -> str | None:
        """Returns what every page of a finished season says if it lacks results."""
        if not (self.standings and self.standings.missing_games):
            return None
        return incomplete(*stored_shortfall(self.db, self.cover.name, self.number))

    @cached_property
    def placed(self) -> dict[str, Row]:
        return {team["team_id"]: team for team in self.standings.teams} if self.standings else {}

    @cached_property
    def odds(self) -> list[ShownOdds]:
        about = self.db, self.cover.name, self.number, self.has_few_places
        (sets, chances, outlooks), days = site.season_odds(*about), {}
        for one in sets if self.standings else ():
            outcomes = json.loads(one["outcome_titles"])
            titles = {
                name: f"Reach {title}" if each == "round" else title[0].upper() + title[1:]
                for name, title, each in outcomes
                if title
            }
            kinds = {name: each for name, _, each in outcomes}
            days[one["odds_id"]] = ShownOdds(one, titles, defaultdict(dict), {}, kinds)
        for odds_id, team_id, outcome, probability, is_settled in chances if days else ():
            days[odds_id].chances[team_id][outcome] = probability, is_settled
        for team in outlooks if days else ():
            days[team["odds_id"]].outlooks[team["team_id"]] = team
        return [one for one in days.values() if one.outlooks.keys() <= self.teams.keys()]

    @property
    def has_few_places(self) -> bool:
        """Returns whether the chance of each place in its table can be shown."""
        table = self.standings
        return bool(table and len(table.tables) == 1 and len(table.teams) <= MOST_PLACES)

    @cached_property
    def teams(self) -> dict[str, Team]:
        """Returns the teams that have a page. One that only replaced versions know has none."""
        rows = {team["team_id"]: team for one in self.days for team in one.teams}
        for game in self.games:
            for side in SIDES:
                own = {key: game[f"{side}_{key}"] for key in ("team", *PARTS)}
                rows[game[f"{side}_team_id"]] = own
        entrants = self.standings.setup.entrants if self.standings else {}
        rows = {key: {"team": name} for key, name in entrants.items()} | rows | self.placed

        def team(key: str, row: Row) -> Team:
            parts = {part: row[part] for part in PARTS if row.get(part)}
            others = *dict.fromkeys(self.roster.names[self.roster.franchise(key)]), *parts.values()
            href = self.cover.team_page(self.number, key)
            return Team(key, row["team"], href, search_words(key, row["team"], others), parts)

        return {key: team(key, row) for key, row in rows.items()}

    def group_of(self, team_id: str) -> str:
        """Returns its conference and group, or in a combined league its own league."""
        parts = self.teams[team_id].parts
        if self.cover.is_combined:
            return parts.get("division", "")
        conference, group = parts.get("conference", ""), parts.get("group_name", "")
        group = f"Group {group}" if 0 < len(group) < 3 else group
        return group if group.startswith(conference) else f"{conference} {group}".strip()

    def filters_of(self, team_id: str) -> str:
        parts = self.teams[team_id].parts
        division = parts.get("division", "") * (len(self._divisions) > 1)
        return f"|{division}|{parts.get('conference', '')}|{self.group_of(team_id)}|"

    @cached_property
    def filters(self) -> list[str]:
        """Returns the classes, conferences and groups that a list can be narrowed to."""
        names = {name for one in self._listed for name in self.filters_of(one).split("|") if name}
        return sorted(names) if len(names) > 1 else []

    @cached_property
    def group_title(self) -> str:
        if self.cover.is_combined or not any(
            "group_name" in one.parts for one in self.teams.values()
        ):
            return "League" if self.cover.is_combined else "Conference"
        return self.standings.setup.rules.table.group_word.title() if self.standings else "Group"

    @cached_property
    def has_groups(self) -> bool:
        return len({*map(self.group_of, self._listed)}) > 1

    @cached_property
    def _divisions(self) -> set[str | None]:
        return {self.teams[one].parts.get("division") for one in self._listed}

    @cached_property
    def has_sites(self) -> bool:
        return not all(game["is_neutral"] for game in self.games)

    def link(self, team_id: str, name: str = "", before: str = "", after: str = "") -> Cell:
        team = self.teams.get(team_id)
        return Cell(team.name if team else name, team and team.href, before=before, after=after)

    @property
    def team_column(self) -> Column:
        head = TEAM.head._replace(title=self.cover.word("Team"))
        return Column(head, lambda team: self.link(team["team_id"], team["team"]))

    def searchable(self, grid: Grid, teams: Sequence[Row]) -> Grid:
        """Returns a grid whose lines can be found by the names and groups of their `teams`."""
        lines = [
            line._replace(
                search=self.teams[key].search, data={"parts": self.filters_of(key), "id": key}
            )
            for line, key in zip(grid.lines, map(itemgetter("team_id"), teams), strict=True)
        ]
        return grid._replace(lines=lines)

    def is_listed(self, game: Row) -> bool:
        """Returns whether a game has a team that the league's lists show."""
        return not self._listed or any(game[f"{side}_team_id"] in self._listed for side in SIDES)

    @cached_property
    def _listed(self) -> set[str]:
        lists: Sequence[Sequence[Row]] = self.days[-1].lists if self.days else ()
        return {*self.placed, *(team["team_id"] for teams in lists for team in teams)}

"""The answers that one season's pages draw, each asked for once, and the teams that they link."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, TypeVar

from config.errors import RamsError
from rams_core.competition.season import SeasonState
from rams_core.errors import GamesError
from rams_core.games import SIDES
from rams_core.progress import Progress
from rams_core.season_names import season_name
from tasks.analysis.archive.roster import Roster, roster_of
from tasks.analysis.archive.schedule import Schedule
from tasks.analysis.competition.asked_odds import ask_stored_odds
from tasks.analysis.competition.asked_tables import ask_bracket, ask_table
from tasks.analysis.competition.bracket import PlayoffPicture, playoffs_of
from tasks.analysis.competition.chances import Odds
from tasks.analysis.competition.league_setup import stored_draws
from tasks.analysis.competition.official_seeds import official_seeds
from tasks.analysis.competition.standings import Standings
from tasks.analysis.forecasts.predict import ask_outlook
from tasks.analysis.question import Question
from tasks.analysis.ratings.published import Published
from tasks.analysis.ratings.ranking import incomplete
from tasks.analysis.source import ArchiveSource
from tasks.report.site.cover import Cover
from tasks.report.site.phrases import search_words
from tasks.report.views.blocks import Cell, Column, Head, Line
from warehouse.queries import Row, stored_settings
from warehouse.rankings import Ranking, every_version
from warehouse.rows import Game, Member, SeasonMark, TableTeam, Team
from warehouse.site import results_before, season_games
from warehouse.standings import progress_of

Answered = TypeVar("Answered")


class TeamWithPage(Member):
    href: str
    search: str  # the words that it may be found by


def unless_refused(ask: Callable[..., Answered], *arguments: Any) -> Answered | None:
    """Returns an answer, or None where a command would say why it has none."""
    try:
        return ask(*arguments)
    except (RamsError, GamesError):
        return None


def name_of(cover: Cover, mark: SeasonMark) -> str:
    return season_name(mark["season"], (mark["first_year"], mark["last_year"]), cover.sport)


@dataclass(frozen=True)
class SeasonSite:
    source: ArchiveSource
    cover: Cover
    number: int
    name: str
    is_current: bool
    overdue_through: date | None  # the last day of a fixture whose score is late

    @cached_property
    def progress(self) -> Progress:
        return (
            progress_of(self.source.db, self.cover.name, self.number)
            if self.is_current
            else Progress.CLOSED
        )

    @property
    def may_go_on(self) -> bool:
        return self.progress != Progress.CLOSED

    @property
    def is_over(self) -> bool:
        return self.progress.is_over

    @cached_property
    def schedule(self) -> Schedule:
        db, league = self.source.db, self.cover.name
        games, earlier = season_games(db, league, self.number), list[Game]()
        if self.window_days:
            earlier = results_before(db, league, self.number, self.rated_since(self.days[0]))
        if start := self._window_start:
            within = [game for game in earlier if game["game_date"] > start]
            games = [*within, *games, *season_games(db, league, self.number + 1)]
            earlier = earlier[: len(earlier) - len(within)]
        keys = {(game["season"], game["game_id"]) for game in games}
        outlook = unless_refused(ask_outlook, self.source, Question()) if self.is_current else None
        forecasts = {
            game["game_id"]: game
            for game in (outlook.games if outlook else ())
            if (game["season"], game["game_id"]) in keys
        }
        slots = draw.slots if (draw := stored_draws(db, league).get(self.number)) else ()
        return Schedule(games, earlier, forecasts, self.overdue_through, self._listed, slots)

    def rated_since(self, ranking: Ranking) -> date:
        """Returns the last day whose games a ranking's window has left behind."""
        days = self.window_days
        return ranking.snapshot["as_of"] - timedelta(days) if days else date.min

    @cached_property
    def _own_versions(self) -> list[Ranking]:
        return every_version(self.source.db, self.cover.name, self.number)

    @cached_property
    def _window_start(self) -> date | None:
        """Returns the day before the newest window, which the current season's pages span."""
        is_spanned = self.is_current and self.window_days
        return self.rated_since(self._own_versions[-1]) if is_spanned else None

    @cached_property
    def versions(self) -> list[Ranking]:
        """Returns its own, after each week's last of any earlier seasons that its window spans."""
        earlier, start = list[Ranking](), self._window_start
        for season, last in sorted(self.source.last_results(None).items()) if start else ():
            if start and start < last and season < self.number:
                rankings = every_version(self.source.db, self.cover.name, season)
                weeks = {one.snapshot["week"]: one.snapshot["as_of"] for one in rankings}
                earlier += [
                    one
                    for one in rankings
                    if start < one.snapshot["as_of"] == weeks[one.snapshot["week"]]
                ]
        return [*earlier, *self._own_versions]

    @cached_property
    def days(self) -> list[Ranking]:
        """Returns each day's newest ranking."""
        return [*{ranking.snapshot["as_of"]: ranking for ranking in self.versions}.values()]

    def published(self, ranking: Ranking) -> Published:
        return Published(
            ranking, self.cover.ranking, memberships=self.teams, is_combined=self.cover.is_combined
        )

    @cached_property
    def newest(self) -> Published:
        return self.published(self.days[-1])

    @property
    def rated(self) -> dict[str, Row]:
        return self.newest.teams if self.days else {}

    @property
    def rank(self) -> str:
        return self.newest.by if self.days else self.cover.ranking

    @cached_property
    def window_days(self) -> int | None:
        own = self._own_versions
        return stored_settings(own[-1].snapshot).get("window_days") if own else None

    @cached_property
    def _table(self) -> Standings | None:
        table = unless_refused(ask_table, self.source, Question(season=self.number))
        if not (table and (table.teams or table.setup.has_own_entrants)):
            return None
        rules = table.setup.rules.table
        return table if rules.round_robin or rules.regular_games or not self.window_days else None

    @property
    def _state(self) -> SeasonState | None:
        return self._table.state if self._table else None

    @cached_property
    def official(self) -> PlayoffPicture | None:
        """Returns the playoffs by the frozen seeds that they keep to, if there are any."""
        if self._state and (
            seeds := official_seeds(self.source.db, self.cover.name, self._state.listed)
        ):
            return ask_bracket(self.source, Question(season=self.number, official=seeds.label))
        return None

    @cached_property
    def standings(self) -> Standings | None:
        """Returns the table as now known, with any official seeds."""
        if not (self._table and self.official):
            return self._table
        seeds = self.official.standings.seeds
        teams = [team | {"seed": seeds.get(team["team_id"])} for team in self._table.teams]
        return replace(self._table, teams=teams)

    @property
    def is_overruled(self) -> bool:
        """Returns whether the games as now known would give other seeds than the official ones."""
        return bool(
            self._table and self.official and self.official.standings.seeds != self._table.seeds
        )

    @cached_property
    def shortfall(self) -> str | None:
        """Returns what every page of a finished season says if it lacks results."""
        return (
            incomplete(*self._state.shortfall)
            if self._state and self._state.shortfall.games
            else None
        )

    @cached_property
    def playoffs(self) -> PlayoffPicture | None:
        if self.official or not self._table:
            return self.official
        playoffs, odds = unless_refused(playoffs_of, self._table), self.odds_today
        return playoffs.with_chances(lambda: odds.made.about) if playoffs and odds else playoffs

    @cached_property
    def odds(self) -> list[Odds]:
        """Returns the odds of each day whose teams all have a page."""
        days = ask_stored_odds(self.source, self.standings) if self.standings else []
        return [odds for odds in days if odds.outlooks.keys() <= self.teams.keys()]

    @cached_property
    def odds_today(self) -> Odds | None:
        """Returns the newest odds, unless a result or a ruling has come since."""
        days = self.schedule.last_day, self.standings.as_of if self.standings else None
        newest = max(filter(None, days), default=date.min)
        return self.odds[-1] if self.odds and self.odds[-1].as_of >= newest else None

    @cached_property
    def odds_notes(self) -> list[str]:
        """Returns what the newest odds take for granted, as their command says it."""
        return [*self._state.owed.notices] if self._state and self.odds else []

    def round_of(self, game: Game) -> str:
        """Returns a game's round as the bracket calls it, or else as its source does."""
        own = game["round"] if game["stage"] != "regular" else None
        return self._rounds.get(game["game_id"]) or own or ""

    @cached_property
    def _rounds(self) -> dict[str, str]:
        if not (self.is_a_cup and self.playoffs and (state := self.playoffs.standings.state)):
            return {}
        return {
            state.games["game_id"][game.row]: tie.round
            for tie in self.playoffs.ties
            if tie.meeting
            for game in tie.meeting.games
        }

    @property
    def is_a_cup(self) -> bool:
        return bool(self.playoffs and not self.playoffs.standings.setup.format.seeding)

    @cached_property
    def champions(self) -> Sequence[str]:
        """Returns the champions' ids."""
        return self.official.winners if self.official else [*self.roster.champions[self.number]]

    @property
    def roster(self) -> Roster:
        return roster_of(self.source.db, self.cover.name)

    @cached_property
    def placed(self) -> dict[str, TableTeam]:
        return {team["team_id"]: team for team in self.standings.teams} if self.standings else {}

    @cached_property
    def teams(self) -> dict[str, TeamWithPage]:
        """Returns the teams that have a page. One that only replaced versions know has none."""
        entrants = self.standings.setup.entrants if self.standings else {}
        rows: list[Any] = [
            *({"team_id": key, "team": name} for key, name in entrants.items()),
            *(team for ranking in self.days for team in ranking.teams),
            *(
                {key: game.get(f"{side}_{key}") for key in Member.__annotations__}
                for game in self.schedule.games
                for side in SIDES
            ),
            *self.placed.values(),
        ]
        return {key: self._with_page(row) for key, row in {t["team_id"]: t for t in rows}.items()}

    def _with_page(self, team: Member) -> TeamWithPage:
        key, name = team["team_id"], team["team"]
        parts = team.get("division"), team.get("conference"), team.get("group_name")
        others = *dict.fromkeys(self.roster.names[self.roster.franchise(key)]), *parts
        return TeamWithPage(
            team_id=key,
            team=name,
            division=team.get("division"),
            conference=team.get("conference"),
            group_name=team.get("group_name"),
            href=self.cover.team_page(self.number, key),
            search=search_words(key, name, filter(None, others)),
        )

    def class_of(self, team_id: str) -> str:
        """Returns a team's division, if the listed teams have several."""
        return (self.teams[team_id]["division"] or "") if len(self._divisions) > 1 else ""

    def group_of(self, team_id: str) -> str:
        """Returns a team's conference and group, or in a combined league its own league."""
        team = self.teams[team_id]
        if self.cover.is_combined:
            return team["division"] or ""
        conference, group = team["conference"] or "", team["group_name"] or ""
        group = f"Group {group}" if 0 < len(group) < 3 else group
        return group if group.startswith(conference) else f"{conference} {group}".strip()

    def filters_of(self, team_id: str) -> str:
        conference = self.teams[team_id]["conference"] or ""
        return f"|{self.class_of(team_id)}|{conference}|{self.group_of(team_id)}|"

    @cached_property
    def filters(self) -> list[str]:
        """Returns the classes, conferences and groups that a list can be narrowed to."""
        names = {name for key in self._listed for name in self.filters_of(key).split("|") if name}
        return sorted(names) if len(names) > 1 else []

    def group_columns(self, width: str = "wide") -> list[Column[Team]]:
        """Returns the column of each team's group, if the listed teams have several."""
        if len({*map(self.group_of, self._listed)}) < 2:
            return []
        word = self.standings.setup.rules.table.group_word if self.standings else "group"
        word = word if any(team["group_name"] for team in self.teams.values()) else "conference"
        head = Head(
            "League" if self.cover.is_combined else word.title(), f"text {width} soft", "group"
        )
        return [Column(head, lambda team: self.group_of(team["team_id"]))]

    @cached_property
    def _divisions(self) -> set[str | None]:
        return {self.teams[team_id]["division"] for team_id in self._listed}

    @cached_property
    def _listed(self) -> set[str]:
        """Returns the teams that the league's table or ranking shows."""
        lists = self.days[-1].lists if self.days else []
        return {*self.placed, *(team["team_id"] for teams in lists for team in teams)}

    @cached_property
    def has_sites(self) -> bool:
        return not all(game["is_neutral"] for game in self.schedule.games)

    def link(self, team_id: str, name: str = "", before: str = "", after: str = "") -> Cell:
        team = self.teams.get(team_id)
        return Cell(
            team["team"] if team else name,
            team["href"] if team else None,
            before=before,
            after=after,
        )

    def team_column(self, marks: Mapping[str, tuple[str, str]] = {}) -> Column[Team]:
        """Returns the column of links to the teams, each with its letter in `marks`."""

        def cell(team: Team) -> Cell:
            letter, _ = marks.get(team["team_id"], ("", ""))
            return self.link(team["team_id"], team["team"], after=letter)

        return Column(Head(self.cover.word("Team"), "team", "team"), cell)

    def line_of(self, team: Team) -> Line:
        """Returns a team's line, less its cells, which can be found by its names and groups."""
        key = team["team_id"]
        return Line(
            data={"search": self.teams[key]["search"], "parts": self.filters_of(key), "id": key}
        )

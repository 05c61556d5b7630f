"""One day's odds, as shaded grids."""

from functools import partial
from typing import Any

from rams_core.methods.catalogue import RANKS
from tasks.analysis.competition.asked_odds import has_few_places
from tasks.analysis.competition.chances import Odds
from tasks.report.site.phrases import day
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell, Column, Grid, Head, grid_of, unsortable
from tasks.report.views.odds import (
    POINTS,
    chance_column,
    chance_columns,
    each_column,
    projection_column,
)
from tasks.report.views.ranking import record_column
from warehouse.rows import Team, TeamOutlook


def goal(odds: Odds, outcome: str) -> str:
    """Returns an outcome's title, which for a round is to reach it."""
    return f"Reach {odds.rounds[outcome]}" if outcome in odds.rounds else odds.headlines[outcome]


def grids(season: SeasonSite, odds: Odds) -> list[Grid]:
    table, races = odds.standings, odds.races
    has_points = bool(table.setup.rules.table.points)
    # A phone has room for the record and three chances.
    narrow = [name for name in odds.headlines if name not in odds.each("round", "placing")]
    way = 1 if table.teams and table.setup.has_own_entrants else -1
    narrow += odds.each("round")[::way][: max(0, 3 - len(narrow))]
    columns: list[Column[TeamOutlook]] = [
        season.team_column(),
        *(season.group_columns("widest") if len(races) < len(table.tables) else []),
        *_so_far(season, odds, has_points),
        Column(
            Head("Rating", "wide fixed", "rating", "The margin to expect over an average team"),
            lambda team: f"{team['forecast_rating']:+z.1f}",
        ),
    ]
    if odds.has_games_left:
        columns.append(projection_column("Proj. {unit}", has_points, "wide fixed"))
    heads = {
        name: Head(goal(odds, name), "odds" if name in narrow else "odds wide", name)
        for name in odds.distinct_headlines
    }
    if heads:
        moved = goal(odds, odds.most_moved(heads))
        means = f"The change in {moved} since {day(odds.since, False)}, in percentage points"
        columns += chance_columns(odds, heads, Head("Change", "small fixed", "change", means))
    lists = [
        grid_of(title, teams, columns, line_of=season.line_of) for title, teams in races.items()
    ]
    return (
        [*lists, _places(season, odds)] if has_few_places(table) and odds.has_games_left else lists
    )


def _so_far(season: SeasonSite, odds: Odds, has_points: bool) -> list[Column[Team]]:
    """Returns the column of each team's points or record on the day, if it has one."""
    teams: dict[str, Any] = {
        team_id: {key.removesuffix("_so_far"): value for key, value in team.items()}
        for team_id, team in odds.outlooks.items()
        if team["wins_so_far"] is not None
    }
    head, cell = (
        POINTS.headed(key="pts", means="Points")
        if has_points
        else record_column(season.cover.sport, list(teams.values()))
    )
    column = Column[Team](head, lambda team: (row := teams.get(team["team_id"])) and cell(row))
    return [column] if teams else []


def _places(season: SeasonSite, odds: Odds) -> Grid:
    """Returns where each team of a single table may finish."""
    places = [each_column(odds, f"place_{n}") for n in range(1, len(season.placed) + 1)]
    return grid_of(
        "The chance of each place, in percent",
        (team for race in odds.races.values() for team in race if team["team_id"] in season.placed),
        [season.team_column(), *places],
        line_of=season.line_of,
    )


def fields_grid(season: SeasonSite, odds: Odds) -> Grid | None:
    """Returns the field that was deserved on a day, beside the one that was expected."""
    fields, seeding = odds.fields, odds.standings.setup.rules.playoffs
    if not (fields and seeding):
        return None

    def team(field: str, other: str, seed: int) -> Cell | None:
        key = next(iter(fields[field][seed - 1 :]), None)
        return season.link(key, after="" if key in fields[other] else "only here") if key else None

    columns: list[Column[int]] = [
        Column(Head("Seed", "rank"), seeding.line_of),
        Column(Head("Deserved", "name"), partial(team, "deserved", "expected")),
        Column(Head("Expected", "name"), partial(team, "expected", "deserved")),
    ]
    note = (
        f"Deserved is by {RANKS[season.rank].title}. Expected is by those who choose the field: "
        "their own list once it is out, and until then our model of them."
    )
    return grid_of("The field on that day", range(1, len(fields["deserved"]) + 1), columns, [note])


def favourites(season: SeasonSite, top: int) -> Grid | None:
    """Returns the favourites for the title, while it is open."""
    odds = season.odds[-1] if season.odds and season.may_go_on else None
    if not (odds and (teams := odds.favourites[:top])):
        return None
    chances = chance_column(Head("Chance", "odds"), odds, "champion")
    return unsortable(grid_of("Title odds", teams, [season.team_column(), chances]))

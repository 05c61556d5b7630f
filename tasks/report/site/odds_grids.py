"""One day's odds, as shaded grids."""

from collections.abc import Sequence

from tasks.analysis.competition.standings import Standings
from tasks.analysis.competition.timeline import end_of_week_before
from tasks.report.site.phrases import day
from tasks.report.site.rankings import groups_column
from tasks.report.site.season import SeasonSite, ShownOdds
from tasks.report.views.blocks import Cell, Column, Grid, Head, Line, grid_of
from tasks.report.views.odds import chance_cell, projection_column
from tasks.report.views.ranking import record_column
from warehouse.queries import Row


def feared(table: Standings, odds: ShownOdds) -> set[str]:
    zones = {zone.lower() for zone in table.setup.rules.table.every_zone.bottom}
    return {name for name, title in odds.titles.items() if title.lower() in zones}


def label(season: SeasonSite, odds: ShownOdds) -> str:
    as_of = odds.about["as_of"]
    is_begun = season.results and season.results[0]["game_date"] <= as_of
    return day(as_of) if is_begun else "Before the season"


def _in_order(odds: ShownOdds, ids: Sequence[str]) -> list[str]:
    """Returns the teams by projection where first place is the prize, and else by the furthest
    round."""
    outcomes = (
        [*reversed(odds.titles)]
        if "round" in odds.kinds.values() or "playoffs" in odds.titles
        else []
    )
    if not _has_left(odds) and not outcomes:
        return [one for one in ids if one in odds.outlooks]

    def merit(team_id: str) -> list[float]:
        own, chances = odds.outlooks[team_id], odds.chances[team_id]
        names: list[str] = [name for name in ("champion", "playoffs") if name in outcomes]
        names[1:1] = [name for name in outcomes if name not in (*names, "group_winner")]
        return [
            *(round(chances.get(name, [0])[0], 2) for name in names),
            own["projected_points"] or own["projected_wins"],
        ]

    return sorted((one for one in ids if one in odds.outlooks), key=merit, reverse=True)


def _lists(table: Standings, odds: ShownOdds) -> dict[str, list[str]]:
    """Returns the teams of each list. Teams that play for one title stand together."""
    if "champion" not in odds.titles and table.teams:
        return {title: [t["team_id"] for t in teams] for title, teams in table.tables.items()}
    found: dict[str, list[str]] = {}
    divisions = {team["team_id"]: team["division"] for team in table.teams}
    for team_id in divisions | odds.outlooks:
        found.setdefault(divisions.get(team_id) or "", []).append(team_id)
    return found if len(found) > 1 else {"": found.popitem()[1]}


def grids(season: SeasonSite, table: Standings, odds: ShownOdds) -> list[Grid]:
    bad, lists = feared(table, odds), _lists(table, odds)
    has_points, has_left = bool(table.setup.rules.table.points), _has_left(odds)
    rounds = [name for name, kind in odds.kinds.items() if kind in ("round", "placing")]
    # A phone has room for the record and three chances.
    narrow = [name for name in odds.titles if name not in rounds]
    way = 1 if table.teams and table.setup.has_own_entrants else -1
    narrow += [name for name in rounds if odds.kinds[name] == "round"][::way][
        : max(0, 3 - len(narrow))
    ]

    def outcome(name: str, title: str) -> Column:
        def cell(team: Row) -> Cell | None:
            own = odds.chances[team["team_id"]].get(name)
            return own and chance_cell(*own, name in bad)

        return Column(Head(title, "odds" if name in narrow else "odds wide", name), cell)

    rating = Head("Rating", "wide fixed", "rating", "The margin to expect over an average team")
    projected = f"Proj. {'points' if has_points else 'wins'}"
    chances = [outcome(*one) for one in odds.titles.items()]
    if moved := _change(season, odds):
        chances.insert(1 + list(odds.titles).index(moved[0]), moved[1])
    columns = [
        season.team_column,
        *[groups_column(season, "widest")] * (len(lists) < len(table.tables) and season.has_groups),
        *_so_far(season, odds, has_points),
        Column(rating, lambda team: f"{team['forecast_rating']:+z.1f}"),
        *[projection_column(projected, has_points, "wide fixed")] * has_left,
        *chances,
    ]
    each = {
        title: [odds.outlooks[one] for one in _in_order(odds, ids)] for title, ids in lists.items()
    }
    found = [season.searchable(grid_of(title, own, columns), own) for title, own in each.items()]
    return [*found, *[_places(season, odds)] * (season.has_few_places and has_left)]


def _has_left(odds: ShownOdds) -> bool:
    return any(team["games_left"] for team in odds.outlooks.values())


def _so_far(season: SeasonSite, odds: ShownOdds, has_points: bool) -> list[Column]:
    """Returns the column of each team's points or record on the day, if it has one."""
    teams = {
        team_id: {key.removesuffix("_so_far"): value for key, value in team.items()}
        for team_id, team in odds.outlooks.items()
        if team["wins_so_far"] is not None
    }
    column = record_column(season.cover.sport, list(teams.values()))
    if has_points:
        column = Column(Head("Pts", "", "pts", "Points"), lambda team: f"{team['table_points']:g}")
    own = column._replace(cell=lambda t: (own := teams.get(t["team_id"])) and column.cell(own))
    return [own] * bool(teams)


def _change(season: SeasonSite, odds: ShownOdds) -> tuple[str, Column] | None:
    """Returns the outcome that has moved most in a week, and the column of its change."""
    by_day = {shown.about["as_of"]: shown for shown in season.odds}
    if not (earlier := end_of_week_before(odds.about["as_of"], by_day)):
        return None

    def change(team_id: str, name: str) -> float:
        now, was = (one.chances[team_id].get(name) for one in (odds, by_day[earlier]))
        return now[0] - was[0] if now and was else 0

    def cell(team: Row) -> Cell:
        points = round(100 * change(team["team_id"], name))
        is_good = (points > 0) != (
            season.standings is not None and name in feared(season.standings, odds)
        )
        return Cell(f"{points:+}" * bool(points), style="up" if is_good else "down", sort=points)

    name = max(odds.titles, key=lambda name: sum(abs(change(one, name)) for one in odds.outlooks))
    since = day(earlier, False)
    means = f"The change in {odds.titles[name]} since {since}, in percentage points"
    return name, Column(Head("Change", "small fixed", "change", means), cell)


def _places(season: SeasonSite, odds: ShownOdds) -> Grid:
    """Returns where each team of a single table may finish."""

    def column(place: int) -> Column:
        def cell(team: Row) -> Cell:
            probability, is_settled = odds.chances[team["team_id"]].get(name, (0, True))
            full = chance_cell(probability, is_settled)
            return full._replace(drawn=str(full.drawn).removesuffix("%") * (probability >= 0.005))

        return Column(Head(str(place), "place", name := f"place_{place}"), cell)

    teams = [odds.outlooks[one] for one in _in_order(odds, list(season.placed))]
    columns = [season.team_column, *map(column, range(1, len(season.placed) + 1))]
    return season.searchable(grid_of("The chance of each place, in percent", teams, columns), teams)


def favourites(season: SeasonSite, top: int) -> Grid | None:
    """Returns the favourites for the title, while it is open."""
    odds = season.odds[-1] if season.odds and season.may_go_on else None
    if not (odds and season.standings and "champion" in odds.titles):
        return None
    own = {team: odds.chances[team]["champion"] for team in odds.outlooks}
    ids = sorted((team for team in own if own[team][0]), key=lambda team: -own[team][0])
    lines = [Line([season.link(one), chance_cell(*own[one])]) for one in ids[:top]]
    is_open = not all(is_settled for _, is_settled in own.values())
    return (
        Grid("Title odds", [Head(season.cover.word("Team"), "team"), Head("Chance", "odds")], lines)
        if is_open
        else None
    )


def rows(season: SeasonSite) -> list[Row]:
    odds = season.odds[-1]
    return [
        {"as_of": odds.about["as_of"], "team_id": team_id, "team": odds.outlooks[team_id]["team"]}
        | {"outcome": outcome, "probability": probability, "is_settled": is_settled}
        for team_id, own in odds.chances.items()
        for outcome, (probability, is_settled) in own.items()
    ]

"""A season's table with its zones and clinch marks."""

from tasks.analysis.competition.standings import Standings
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell, Column, Grid, grid_of
from tasks.report.views.table import notes_on, table_columns
from warehouse.queries import Row

TOP_ZONE_COLOURS = 3


def zone_styles(table: Standings) -> dict[str, str]:
    rules = table.setup.rules.table.every_zone
    top = {name: f"zone top{at % TOP_ZONE_COLOURS}" for at, name in enumerate(rules.top)}
    return top | {name: f"zone bottom{min(at, 1)}" for at, name in enumerate(rules.bottom)}


def marks_of(season: SeasonSite, table: Standings) -> dict[str, tuple[str, str]]:
    """Returns, by team, a letter and what it means: the most telling thing that is proved."""
    if not season.has_odds_today:
        return {}
    day, rules = season.odds[-1], table.setup.rules.table
    zones = {title.lower(): name for name, title in day.titles.items()}
    first = f"won its {rules.group_word}" if len(table.tables) > 1 else "finishes first"
    entry = next((n for n, kind in day.kinds.items() if n == "knockout" or kind == "round"), None)
    kinds = [
        ("champion", True, "c", "champion"),
        ("conference_champion", True, "y", "won its conference"),
        *[("group_winner", True, "y", first)] * ("group_winner" in day.titles),
        ("playoffs", True, "x", "in the playoffs"),
        *[(entry, True, "x", "in the knockout")] * (not table.setup.format.seeding),
        *(
            (zones.get(one.lower()), True, "r", f"sure of {one.lower()}")
            for one in list(rules.bottom)[:1]
        ),
        *((zones.get(one.lower()), True, "q", "sure of its zone") for one in rules.top),
        ("playoffs", False, "e", "out of the playoffs"),
    ]
    return {
        team: (letter, means)
        for outcome, happens, letter, means in reversed(kinds)
        for team, own in day.chances.items()
        if own.get(outcome or "") == (float(happens), True)
    }


def grids(season: SeasonSite, table: Standings, top: int | None = None) -> list[Grid]:
    marks, styles = marks_of(season, table), zone_styles(table)
    # A zone that the rules do not draw, such as a conference's champion, keeps its column.
    place, team, *figures = (
        one for one in table_columns(table) if one.head.key != "zone" or not styles
    )
    if top:
        has_points = any(one.head.key == "pts" for one in figures)
        kept = ("p", "gp", "pts") if has_points else ("w", "d", "l", "t")
        figures = [one for one in figures if one.head.key in kept]
    columns = [
        Column(
            place.head._replace(title="Pos"), lambda t: Cell(place.cell(t), after=t["zone"] or "")
        ),
        Column(
            team.head, lambda t: season.link(t["team_id"], after=marks.get(t["team_id"], [""])[0])
        ),
        *figures,
    ]

    def grid(heading: str, teams: list[Row]) -> Grid:
        made = season.searchable(grid_of(heading, teams, columns), teams)
        each = zip(made.lines, teams, strict=True)
        lines = [line._replace(style=styles.get(team["zone"], "")) for line, team in each]
        zones = {styles[t["zone"]]: t["zone"] for t in teams if t["zone"] in styles}
        key = [(style, "", name[0].upper() + name[1:]) for style, name in zones.items()]
        key += key_of(marks, teams)
        return made._replace(lines=lines, notes=() if top else notes_on(teams), key=key)

    return [grid(heading, teams[:top]) for heading, teams in table.tables.items()]


def key_of(marks: dict[str, tuple[str, str]], teams: list[Row]) -> list[tuple[str, str, str]]:
    """Returns the marks that some teams have, with what each means."""
    own = {marks[team["team_id"]] for team in teams if team["team_id"] in marks}
    return [("", letter, means) for letter, means in sorted(own)]

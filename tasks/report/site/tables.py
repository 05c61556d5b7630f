"""A season's table and its playoff picture, with their zones and clinch marks."""

from collections.abc import Iterator, Sequence

from rams_core.methods.catalogue import RANKS
from tasks.analysis.competition.bracket import AUTOMATIC, PlayoffPicture
from tasks.analysis.competition.standings import Standings
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell, Column, Grid, Head, Line, grid_of, unsortable, with_cut
from tasks.report.views.odds import POINTS, chance_column
from tasks.report.views.ranking import record_column
from tasks.report.views.table import best_of_grids, notes_on, table_columns
from warehouse.rows import TableTeam

TOP_ZONE_COLOURS = 3
MOST_TABLES, MOST_LEADERS = 4, 16


def zone_styles(table: Standings) -> dict[str, str]:
    rules = table.setup.rules.table.every_zone
    return {
        **{name: f"zone top{at % TOP_ZONE_COLOURS}" for at, name in enumerate(rules.top)},
        **{name: f"zone bottom{min(at, 1)}" for at, name in enumerate(rules.bottom)},
    }


def marks_of(season: SeasonSite) -> dict[str, tuple[str, str]]:
    """Returns, by team, a letter and what it means: the most telling thing that is proved."""
    if not (odds := season.odds_today):
        return {}
    table, rules = odds.standings, odds.standings.setup.rules.table
    first = f"won its {rules.group_word}" if len(table.tables) > 1 else "finishes first"
    entry = [name for name in odds.titles if name == "knockout" or name in odds.rounds][:1]
    last = list(rules.bottom)[:1]
    kinds = [
        (["champion"], True, "c", "champion"),
        (["conference_champion"], True, "y", "won its conference"),
        (["group_winner"] if "group_winner" in odds.headlines else [], True, "y", first),
        (["playoffs"], True, "x", "in the playoffs"),
        ([] if table.setup.format.seeding else entry, True, "x", "in the knockout"),
        (odds.of_zones(last), True, "r", f"sure of {''.join(last).lower()}"),
        (odds.of_zones(rules.top), True, "q", "sure of its zone"),
        (["playoffs"], False, "e", "out of the playoffs"),
    ]
    return {
        team_id: (letter, means)
        for outcomes, happens, letter, means in reversed(kinds)
        for outcome in outcomes
        for team_id, chances in odds.chances.items()
        if chances.get(outcome) == (happens, True)
    }


def grids(season: SeasonSite, table: Standings, top: int | None = None) -> list[Grid]:
    marks, styles = marks_of(season), zone_styles(table)
    # A zone that the rules do not draw, such as a conference's champion, keeps its column.
    place, _, *figures = (
        column for column in table_columns(table) if column.head.key != "zone" or not styles
    )
    if top:
        kept = ("p", "gp", "pts") if table.setup.rules.table.points else ("w", "d", "l", "t")
        figures = [column for column in figures if column.head.key in kept]
    columns: list[Column[TableTeam]] = [
        Column(
            place.head._replace(title="Pos"),
            lambda team: Cell(place.cell(team), after=team["zone"] or ""),
        ),
        season.team_column(marks),
        *figures,
    ]

    def line_of(team: TableTeam) -> Line:
        return season.line_of(team)._replace(style=styles.get(team["zone"] or "", ""))

    def grid(heading: str, teams: list[TableTeam]) -> Grid:
        zones = {styles[zone]: zone for team in teams if (zone := team["zone"] or "") in styles}
        key = [(style, "", zone[0].upper() + zone[1:]) for style, zone in zones.items()]
        through = sum(team["team_id"] in table.qualifying.through for team in teams)
        plain = grid_of(heading, teams, columns, () if top else notes_on(table, teams), line_of)
        return with_cut(plain, through)._replace(key=key + _key_of(marks, teams))

    return [
        *(grid(heading, teams[:top]) for heading, teams in table.tables.items()),
        *(() if top else best_of_grids(table, season.team_column(marks))),
    ]


def glance(season: SeasonSite, top: int) -> list[Grid]:
    """Returns the top of each of a few tables, or the leaders of more. College has its ranking."""
    table = season.standings
    if not table or table.setup.rules.conferences or len(table.tables) > MOST_LEADERS:
        return []
    if len(table.tables) <= MOST_TABLES:
        return grids(season, table, top)
    columns: list[Column[TableTeam]] = [
        Column(Head("Table", "text soft"), table.heading_of),
        season.team_column().headed(title="Leader", key=""),
        POINTS
        if table.setup.rules.table.points
        else record_column(season.cover.sport, table.teams),
    ]
    return [grid_of("", (teams[0] for teams in table.tables.values()), columns)]


def picture(season: SeasonSite, playoffs: PlayoffPicture) -> Iterator[Grid]:
    """Yields each pool's seeds in order, and the teams that are just outside.

    Once the playoffs have a result, only official seeds are shown.
    """
    table, seeding = playoffs.standings, playoffs.standings.setup.format.seeding
    if not seeding or (any(tie.results for tie in playoffs.ties) and not table.official):
        return
    is_open = not (table.official or any(tie.meeting for tie in playoffs.ties) or season.is_over)
    marks = dict.fromkeys(
        playoffs.bubble.get(AUTOMATIC, ()), ("a", "would have an automatic place")
    )
    marks |= marks_of(season) if is_open else {}
    if seeding.group_places and len(table.tables) > len(playoffs.pools({})):
        marks |= {
            team["team_id"]: ("*", f"first in its {table.setup.rules.table.group_word}")
            for team in table.teams
            if team["group_rank"] == 1 and marks.get(team["team_id"], "x")[0] not in "cy"
        }
    columns: list[Column[TableTeam]] = [
        Column(
            Head("Seed", "rank"),
            lambda team: seeding.line_of(team["seed"]) if team["seed"] else "Next",
        ),
        season.team_column(marks),
        POINTS
        if table.setup.rules.table.points
        else record_column(season.cover.sport, table.teams),
    ]
    if is_open and season.odds_today:
        columns.append(chance_column(Head("Playoffs", "odds"), season.odds_today, "playoffs"))
    ranks = {key: team[seeding.by] for key, team in season.rated.items() if seeding.by in RANKS}
    for title, teams in playoffs.pools(ranks).items():
        teams = [
            t for t in teams if t["team_id"] in season.teams and (t["seed"] or not table.official)
        ]
        if seeds := sum(1 for team in teams if team["seed"]):
            grid = unsortable(grid_of(title, teams, columns))
            yield with_cut(grid, seeds)._replace(key=_key_of(marks, teams))


def _key_of(
    marks: dict[str, tuple[str, str]], teams: Sequence[TableTeam]
) -> list[tuple[str, str, str]]:
    """Returns the marks that some teams have, with what each means."""
    shown = {marks[team["team_id"]] for team in teams if team["team_id"] in marks}
    return [("", letter, means) for letter, means in sorted(shown)]

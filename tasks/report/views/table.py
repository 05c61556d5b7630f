"""A league's table, in its sport's own terms, and its bracket."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from rams_core.competition.table.reasons import IN_THE_CONFERENCE
from rams_core.games import WITH_DRAWS
from rams_core.notices import counted
from tasks.analysis.competition.standings import Standings
from tasks.analysis.won_lost import record_parts
from tasks.report.views.blocks import (
    Column,
    Grid,
    Head,
    Heading,
    View,
    grid_of,
    unsortable,
    with_cut,
)
from tasks.report.words import ordinal, own_word
from warehouse.rows import TableTeam

Figure = Callable[[TableTeam], object]

MEANINGS = {
    **{"P": "Played", "GP": "Games played", "W": "Wins", "D": "Draws", "L": "Losses", "T": "Ties"},
    **{"OTL": "Overtime losses", "Pct": "Winning percentage", "GB": "Games behind"},
    **{"PF": "{unit} for", "PA": "{unit} against", "Diff": "Difference", "Pts": "Points"},
    **{"RW": "Regulation wins", "Conf": "Conference record", "Form": "The last five, oldest first"},
}
STYLES = {
    **{"": "rank", "Team": "team", "Pts": "strong", "Form": "form wide", "Zone": "text"},
    **dict.fromkeys(("PF", "PA", "Home", "Away", "Neutral", "RW"), "wide"),
}


def table_view(standings: Standings) -> View:
    if not standings.teams:
        return [
            Heading(standings.title),
            "It is a knockout, with no table. `rams bracket` draws it.",
        ]
    ways_through: View = [*best_of_grids(standings), who_goes_through(standings)]
    return [
        Heading(standings.title),
        *(
            grid_of(heading, teams, table_columns(standings), notes_on(standings, teams))
            for heading, teams in standings.tables.items()
        ),
        *([] if standings.part.chosen else ways_through),
    ]


def best_of_grids(standings: Standings, team: Column[Any] | None = None) -> Iterator[Grid]:
    """Returns each table of teams in one place, such as the best thirds, with its line."""
    teams = {row["team_id"]: row for row in standings.teams}
    _, names, *figures = table_columns(standings)
    for place, ids, slots in standings.qualifying.best_of:
        columns: list[Column[Any]] = [
            Column(Head("Pos", "rank"), itemgetter("place")),
            team or names,
            Column(Head("Group", "text soft"), itemgetter("group_name")),
            *(column for column in figures if column.head.key in ("p", "gp", "gf", "gd", "pts")),
        ]
        rows = ({**teams[key], "place": at} for at, key in enumerate(ids, 1))
        title, note = f"The teams in {ordinal(place)} place", f"The first {slots} go through."
        yield with_cut(unsortable(grid_of(title, rows, columns, [note])), slots)


def who_goes_through(standings: Standings) -> str:
    through, best_of = standings.qualifying
    tables = standings.tables.values()
    counts = {sum(team["team_id"] in through for team in teams) for teams in tables}
    if len(through) == len(standings.teams) or len(counts) != 1 or not (count := counts.pop()):
        return ""
    where = f" in each {standings.setup.rules.table.group_word}" * (len(tables) > 1)
    others = "".join(
        f", with the best {one.slots} in {ordinal(one.place)} place" for one in best_of
    )
    return (
        f"The first {count}{where} go through{others}."
        if count > 1
        else f"The first{where} goes through{others}."
    )


def table_columns(standings: Standings) -> list[Column[TableTeam]]:
    setup = standings.setup
    # A narrow screen keeps the difference only beside points.
    styles = STYLES | {"Diff": "" if setup.rules.table.points else "wide"}

    def column(usual: str, figure: Figure) -> Column[TableTeam]:
        title = own_word(setup.sport, usual)
        head = Head(
            own_word(setup.contest, title),
            style=styles.get(usual, ""),
            key={"": "pos", "Group": "group_record"}.get(title, title.lower()),
            means=MEANINGS.get(usual, "").format(unit=own_word(setup.sport, "points").title()),
        )
        return Column(head, lambda team: _text(figure(team)))

    return [column(title, figure) for title, figure, is_shown in _figures(standings) if is_shown]


def _figures(standings: Standings) -> list[tuple[str, Figure, bool]]:
    """Returns each column that a table may have: its title, its figure, and whether this has it."""
    table, sport, teams = standings.setup.rules.table, standings.setup.game, standings.teams
    kinds, has_points = record_parts(sport, teams), bool(table.points)
    if "overtime_loss" in (table.points or {}) and sport != "volleyball":
        kinds["OTL"] = "overtime_losses"

    def has(*columns: str) -> bool:
        return any(team.get(column) for team in teams for column in columns)

    def has_record(part: str) -> bool:
        return has(*(f"{part}_{kind}" for kind in kinds.values()))

    def record(part: str) -> Figure:
        return lambda team: "-".join(str(team.get(f"{part}_{kind}")) for kind in kinds.values())

    has_sites = not has("zone") and (has_record("home") or has_record("away"))
    has_games_behind = table.leading_step == "percentage" and sport in ("baseball", "basketball")
    # Results without scores stand as 1-0, and those totals would mean nothing.
    has_totals = bool(standings.setup.sport) or any(
        team["points_for"] > team["wins"] + team["ties"] / 2 for team in teams
    )
    line_of = seeding.line_of if (seeding := standings.setup.format.seeding) else int
    return [
        ("", itemgetter("group_rank"), True),
        ("Team", itemgetter("team"), True),
        (
            "Conf",  # in which an independent has no rank
            lambda team: team["group_rank"] and record("conference")(team),
            table.by == "conference_record",
        ),
        (table.group_word.title(), record("group"), table.by == "group_record"),
        ("P" if sport in WITH_DRAWS else "GP", itemgetter("played"), has_points),
        *((title, itemgetter(kind), True) for title, kind in kinds.items()),
        ("Pct", lambda team: f"{team['win_percentage']:.3f}".removeprefix("0"), not has_points),
        ("GB", lambda team: team["games_behind"] or "-", has_games_behind),
        ("PF", itemgetter("points_for"), has_totals),
        ("PA", itemgetter("points_against"), has_totals),
        (
            "Diff",
            lambda team: f"{team['score_difference']:+.10g}" if team["score_difference"] else "0",
            has_totals,
        ),
        ("Pts", itemgetter("table_points"), has_points),
        ("RW", itemgetter("regulation_wins"), "regulation_wins" in table.steps(2, False)),
        ("Home", record("home"), has_sites),
        ("Away", record("away"), has_sites),
        ("Neutral", record("neutral"), has_sites and has_record("neutral")),
        ("Form", itemgetter("form"), True),
        ("Seed", lambda team: team["seed"] and line_of(team["seed"]), has("seed")),
        ("Zone", itemgetter("zone"), has("zone")),
    ]


def notes_on(table: Standings, teams: Sequence[TableTeam]) -> list[str]:
    ids = [team["team_id"] for team in teams]
    return [
        f"{team['team']}: {words}."
        for at, team in enumerate(teams)
        if (words := remarks_on(table, team, ids[:at]))
    ]


def remarks_on(table: Standings, team: TableTeam, above: Sequence[str] = ()) -> str:
    """Returns what placed a team or cost it, less the tie-breaks lost to teams `above`."""
    remarks = [
        str(reason)
        for reason in table.reasons_of(team)
        if reason.scope != IN_THE_CONFERENCE and reason.rival_above not in above
    ]
    if points := team["points_deducted"]:
        remarks.append(f"{counted(points, 'point')} deducted")
    if forfeits := team["forfeit_losses"]:
        remarks.append(f"{counted(forfeits, 'game')} forfeited")
    return "; ".join(remarks)


def _text(value: object) -> str:
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)

"""A league's table, in its sport's own terms, and its bracket."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from rams_core.competition.table.reasons import IN_THE_CONFERENCE
from tasks.analysis.competition.standings import Standings
from tasks.analysis.won_lost import WITH_DRAWS
from tasks.report.views.blocks import Column, Grid, Head, Heading, View, grid_of, with_cut
from tasks.report.words import OWN_WORDS, UNITS, counted, ordinal
from warehouse.rows import TableTeam

Figure = Callable[[TableTeam], object]

TOTALS = {"soccer": "GF GA GD", "hockey": "GF GA Diff", "baseball": "RS RA Diff"}
TOTALS |= {"volleyball": "SW SL Diff"}
SITES = ("home", "away", "neutral")
MEANINGS = {
    **{"P": "Played", "GP": "Games played", "W": "Wins", "D": "Draws", "L": "Losses", "T": "Ties"},
    **{
        "OTL": "Overtime losses",
        "Pct": "Winning percentage",
        "GB": "Games behind",
        "Pts": "Points",
    },
    **{"RW": "Regulation wins", "Conf": "Conference record", "Form": "The last five, oldest first"},
}
STYLES = {"": "rank", "Team": "team", "Pts": "strong", "Form": "form wide", "Zone": "text"}


def table_view(standings: Standings) -> View:
    if not standings.teams:
        return [
            Heading(standings.title),
            "It is a knockout, with no table. `rams bracket` draws it.",
        ]
    columns = table_columns(standings)
    ways_through: View = [*best_of_grids(standings), who_goes_through(standings)]
    return [
        Heading(standings.title),
        *(
            grid_of(heading, teams, columns)._replace(notes=notes_on(standings, teams))
            for heading, teams in standings.tables.items()
        ),
        *([] if standings.part.chosen else ways_through),
    ]


def best_of_grids(standings: Standings, team: Column[Any] | None = None) -> list[Grid]:
    """Returns each table of teams in one place, such as the best thirds, with its line."""
    teams, grids = {row["team_id"]: row for row in standings.teams}, []
    _, names, *figures = table_columns(standings)
    figures = [one for one in figures if one.head.key in ("p", "gp", "gf", "gd", "pts")]
    for place, ids, slots in standings.qualifying.best_of:
        columns: list[Column[Any]] = [
            Column(Head("Pos", "rank"), itemgetter("place")),
            team or names,
            Column(Head("Group", "text soft"), itemgetter("group_name")),
            *figures,
        ]
        columns = [one._replace(head=one.head._replace(key="")) for one in columns]
        rows = ({**teams[key], "place": at} for at, key in enumerate(ids, 1))
        grid = grid_of(f"The teams in {ordinal(place)} place", rows, columns)
        grids.append(with_cut(grid, slots)._replace(notes=[f"The first {slots} go through."]))
    return grids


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
    figures = _figures(standings)
    scored, allowed, difference = TOTALS.get(standings.setup.sport or "", "PF PA Diff").split()
    unit = UNITS.get(standings.setup.sport or "", "points").title()
    means = MEANINGS | {scored: f"{unit} for", allowed: f"{unit} against", difference: "Difference"}
    wide = {
        scored,
        allowed,
        "Home",
        "Away",
        "Neutral",
        "RW",
        *([] if "Pts" in figures else [difference]),
    }

    def column(title: str, figure: Figure) -> Column[TableTeam]:
        style, key = STYLES.get(title, "wide" if title in wide else ""), (title or "pos").lower()
        key += "_record" if key == "group" else ""
        head = Head(
            OWN_WORDS[standings.setup.contest].get(title, title), style, key, means.get(title, "")
        )
        return Column(head, lambda t: _text(figure(t)))

    return [column(title, figure) for title, figure in figures.items()]


def _figures(standings: Standings) -> dict[str, Figure]:
    table, sport, teams = standings.setup.rules.table, standings.setup.game, standings.teams
    is_soccer, has_points = sport in WITH_DRAWS, bool(table.points)

    def has(column: str) -> bool:
        return any(team.get(column) for team in teams)

    kinds = {"W": "wins", "L": "losses"} | ({"T": "ties"} if has("ties") else {})
    if is_soccer:
        kinds = {"W": "wins", "D": "ties", "L": "losses"}
    if "overtime_loss" in (table.points or {}) and sport != "volleyball":
        kinds["OTL"] = "overtime_losses"

    def record(part: str) -> Figure:
        return lambda team: "-".join(str(team.get(f"{part}_{kind}")) for kind in kinds.values())

    scored, allowed, difference = TOTALS.get(sport or "", "PF PA Diff").split()
    columns: dict[str, Figure] = {"": itemgetter("group_rank"), "Team": itemgetter("team")}
    if table.by == "conference_record":
        # An independent has no rank in its table.
        columns["Conf"] = lambda team: team["group_rank"] and record("conference")(team)
    if table.by == "group_record":
        columns[table.group_word.title()] = record("group")
    if has_points:
        columns["P" if is_soccer else "GP"] = itemgetter("played")
    columns |= {title: itemgetter(kind) for title, kind in kinds.items()}
    if not has_points:
        columns["Pct"] = lambda team: f"{team['win_percentage']:.3f}".removeprefix("0")
    if table.leading_step == "percentage" and sport in ("baseball", "basketball"):
        columns["GB"] = lambda team: team["games_behind"] or "-"
    columns |= {scored: itemgetter("points_for"), allowed: itemgetter("points_against")}
    columns[difference] = lambda team: (
        f"{team['score_difference']:+.10g}" if team["score_difference"] else "0"
    )
    if has_points:
        columns["Pts"] = itemgetter("table_points")
    if "regulation_wins" in table.steps(2, False):
        columns["RW"] = itemgetter("regulation_wins")
    is_used = {part: any(has(f"{part}_{kind}") for kind in kinds.values()) for part in SITES}
    if not has("zone") and (is_used["home"] or is_used["away"]):
        shown = SITES if is_used["neutral"] else SITES[:2]
        columns |= {part.title(): record(part) for part in shown}
    # Results without scores stand as 1-0, and those totals would mean nothing.
    if not standings.setup.sport and all(
        team["points_for"] <= team["wins"] + team["ties"] / 2 for team in teams
    ):
        columns = {
            key: figure
            for key, figure in columns.items()
            if key not in (scored, allowed, difference)
        }
    columns["Form"] = itemgetter("form")
    if has("seed"):
        line_of = seeding.line_of if (seeding := standings.setup.format.seeding) else int
        columns["Seed"] = lambda team: team["seed"] and line_of(team["seed"])
    return columns | ({"Zone": itemgetter("zone")} if has("zone") else {})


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

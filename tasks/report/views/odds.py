"""Odds, and the games that matter to them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from itertools import starmap
from operator import itemgetter
from typing import Any

from rams_core.competition.rounds import matchups_to_go
from rams_core.games import WITH_DRAWS
from tasks.analysis.competition.chances import Chance, Odds
from tasks.analysis.competition.stakes import given_each_result, to_root_for, weightiest
from tasks.report.views.blocks import (
    Cell,
    Column,
    Grid,
    Head,
    Heading,
    View,
    grid_of,
    paragraph,
    plain_grid,
)
from tasks.report.views.ranking import TEAM, record_column
from tasks.report.words import chance, move
from warehouse.rows import Stake, TableTeam, Team, TeamOutlook

MOST_GAMES, MOST_EACH, MANY_OUTCOMES = 20, 24, 7
MANY_TEAMS, LEAST_CONTENDER = 64, 0.01
IN_WORDS = "{:%a %b %d}".format
POINTS = Column[TableTeam](Head("Pts"), lambda team: f"{team['table_points']:g}")
SHORT_TITLES = {
    "Champions League": "UCL",
    "Europa League": "UEL",
    "Conference League": "UECL",
    "Win conference": "Conf",
    "Sweet 16": "S16",
    "Elite Eight": "E8",
    "Final Four": "F4",
}


def chance_cell(probability: float, is_settled: bool, is_feared: bool = False) -> Cell:
    text = chance(probability, is_settled)
    shade = 0 if probability < 0.005 else 1 + min(5, int(6 * probability**0.7))
    style = f"{'bad' if is_feared else 'good'}{shade}" if shade else "soft"
    sort = round(probability, 4) + is_settled * (1 if probability else -1)
    return Cell(text, style=style, sort=sort, drawn=text.capitalize())


def projection_column(title: str, has_points: bool, style: str = "") -> Column[TeamOutlook]:
    unit = "points" if has_points else "wins"
    head = Head(title.format(unit=unit), style, "projected", f"The {unit} to expect at the end")
    return Column(head, lambda team: f"{team.get(f'projected_{unit}') or 0:.1f}")


def chance_column(head: Head, odds: Odds, outcome: str) -> Column[Team]:
    def cell(team: Team) -> Cell | None:
        known = odds.chances[team["team_id"]].get(outcome)
        return known and chance_cell(*known, outcome in odds.feared)

    return Column(head, cell)


def chance_columns(odds: Odds, heads: Mapping[str, Head], change: Head) -> list[Column[Team]]:
    """Returns a column for each outcome, with the `change` after the one that has moved most."""
    moved = odds.most_moved(heads)

    def cell(team: Team) -> Cell:
        points = round(100 * (odds.change(team["team_id"], moved) or 0))
        is_good = (points > 0) != (moved in odds.feared)
        return Cell(move(points), style="up" if is_good else "down", sort=points)

    columns = [chance_column(head, odds, outcome) for outcome, head in heads.items()]
    if odds.before:
        columns.insert([*heads].index(moved) + 1, Column(change, cell))
    return columns


def odds_view(odds: Odds, outcomes: Sequence[str]) -> View:
    table, has_points = odds.standings, bool(odds.standings.setup.rules.table.points)
    heads = {name: Head(_short(odds.titles[name] or name)) for name in outcomes}
    points: list[Column[TableTeam]] = [
        Column(Head("P" if table.setup.sport in WITH_DRAWS else "GP"), itemgetter("played")),
        POINTS,
    ]
    has_schedule = odds.has_games_left and len(outcomes) < MANY_OUTCOMES
    left = [projection_column("Proj", has_points)] if odds.has_games_left else []
    left += [Column(Head("Sched"), _schedule)] if has_schedule else []
    chances = chance_columns(odds, heads, Head("+/-"))

    def grid(heading: str, teams: list[Any]) -> Grid:
        so_far = [*(points if has_points else [record_column(table.setup.sport, teams)]), *left]
        # A team that is only in the knockout has no row of the table.
        return grid_of(heading, teams, [TEAM, *(so_far if "played" in teams[0] else []), *chances])

    since = f"since {odds.since}" if odds.since else "from the real odds"
    moving = heads[odds.most_moved(outcomes)].title
    return [
        Heading(odds.title),
        *starmap(grid, _tables(odds)),
        paragraph(
            _basis(odds),
            f"Proj is the final {'points' if has_points else 'wins'} to expect." if left else "",
            "Sched is how much better than average the opponents left are, sites included."
            if has_schedule
            else "",
            f"+/- is the change in {moving} {since}, in percentage points." if odds.before else "",
        ),
    ]


def each_column(odds: Odds, outcome: str) -> Column[Team]:
    """Returns the column of one place or seed, in percent and with no sign."""

    def cell(team: Team) -> Cell:
        known = odds.chances[team["team_id"]].get(outcome, Chance(0, is_settled=True))
        drawn = chance(*known).capitalize().removesuffix("%") if known.probability >= 0.005 else ""
        return chance_cell(*known)._replace(text=_briefly(known), drawn=drawn)

    return Column(Head(outcome.partition("_")[2], "place", outcome), cell)


def each_view(odds: Odds, what: str) -> View:
    view: View = [Heading(odds.title)]
    for heading, teams in _tables(odds):
        chances = odds.chances[teams[0]["team_id"]]
        if columns := [
            each_column(odds, name) for name in odds.each(what)[:MOST_EACH] if name in chances
        ]:
            view.append(grid_of(heading, teams, [TEAM.headed(title=what.title()), *columns]))
    key = "In percent. A dot is under half of one, and a blank is ruled out."
    return [*view, paragraph(key, _basis(odds))]


def team_view(odds: Odds) -> View:
    if not odds.outlooks:
        return ["That team is not in the part of the league that was asked for."]
    ((team_id, team),) = odds.outlooks.items()
    lines = [
        ["Outcome", "Chance", "+/-"],
        *(
            [
                odds.headlines[name],
                chance(*known),
                move(round(100 * (odds.change(team_id, name) or 0))),
            ]
            for name, known in odds.headline_chances(team_id).items()
        ),
    ]
    chances = plain_grid(lines if odds.before else [line[:2] for line in lines], (1, 2))
    games, sport = to_root_for(odds.chosen_stakes), odds.standings.setup.sport
    rooting = rooting_grid(games, odds.headlines[games[0]["outcome"]], sport) if games else None
    points = team["projected_points"]
    end = f"{team['projected_wins']:.1f} wins" if points is None else f"{points:.1f} points"
    note = paragraph(
        f"It should end with {end}, against opponents rated {_schedule(team)}."
        if team["games_left"]
        else "",
        "No coming game clearly moves these." if odds.chosen_stakes and not games else "",
        _basis(odds),
    )
    grids = filter(None, [chances, rooting, opponents_grid(odds, team_id)])
    return [Heading(f"{team['team']}: {odds.title}"), *grids, note]


def opponents_grid(odds: Odds, team_id: str) -> Grid | None:
    rounds = {
        name: [paragraph(odds.names[key], chance(share) if share < 1 else "") for key, share in met]
        for name, met in odds.opponents.get(team_id, {}).items()
    }
    columns: list[Column[str]] = [
        Column(Head("Round", "text"), str),
        Column(Head("If it gets there", "name"), lambda name: ", ".join(rounds[name])),
    ]
    return grid_of("Likeliest opponents", rounds, columns) if rounds else None


def rooting_grid(
    games: Sequence[Stake], goal: str, sport: str | None, form: Callable[[date], str] = IN_WORDS
) -> Grid:
    def is_home(game: Stake) -> bool:
        return game["root_for"] == game["home_team"]

    columns: list[Column[Stake]] = [
        Column(Head("Day", "text wide soft"), partial(_day, form=form)),
        Column(Head("Root for", "team"), itemgetter("root_for")),
        Column(
            Head("Against", "name"),
            lambda game: game["away_team"] if is_home(game) else game["home_team"],
        ),
        *_result_columns(("If it wins", "If it draws", "If it loses"), games, sport, is_home),
    ]
    return grid_of(f"Whom to root for: {goal}", games[:MOST_GAMES], columns)


def stakes_view(odds: Odds) -> View:
    if not (games := weightiest(odds.chosen_stakes)):
        return [Heading(odds.title), "No coming game bears on anything that is still open."]
    stakes = [stake for sides in games[:MOST_GAMES] for stake in sides]
    titles = {name: SHORT_TITLES.get(title, title) for name, title in odds.headlines.items()}
    columns: list[Column[Stake]] = [
        Column(Head("Day", "text"), _day),
        TEAM,
        Column(
            Head("Opponent", "name"),
            lambda row: f"v {row['away_team']}" if is_at_home(row) else f"at {row['home_team']}",
        ),
        Column(Head("For", "text"), lambda row: titles[row["outcome"]]),
        Column(Head("Now"), lambda row: chance(row["probability"])),
        *_result_columns(("Win", "Draw", "Loss"), stakes, odds.standings.setup.sport, is_at_home),
    ]
    note = "The next week's games, the weightiest first. --format csv has them all."
    return [Heading(odds.title), grid_of("", stakes, columns), note]


def is_at_home(stake: Stake) -> bool:
    return stake["team_id"] == stake["home_team_id"]


def _result_columns(
    titles: Sequence[str],
    stakes: Sequence[Stake],
    sport: str | None,
    is_home: Callable[[Stake], bool],
) -> list[Column[Stake]]:
    """Returns the chance if one side wins, if it draws where that is shown, and if it loses."""

    def cell(result: int, stake: Stake) -> str:
        given = given_each_result(stake, is_home(stake))[result]
        return "" if given is None else chance(given)

    has_ties = sport in WITH_DRAWS and any(stake["p_if_tie"] is not None for stake in stakes)
    columns = [Column(Head(title), partial(cell, at)) for at, title in enumerate(titles)]
    return columns if has_ties else columns[::2]


def _is_a_long_list(odds: Odds) -> bool:
    """Returns whether many teams are after the places in one field."""
    table, seeding = odds.standings, odds.standings.setup.format.seeding
    is_one = seeding and seeding.per == "league" and table.setup.rules.conferences
    is_whole = not (table.part.chosen or odds.team_id or odds.outcome)
    return bool(is_one and is_whole and len(table.teams) > MANY_TEAMS)


def _tables(odds: Odds) -> list[tuple[str, list[Any]]]:
    """Returns each table in order of projection, or as it stands if no game is left.

    A team has its outlook, and its row of the table if it has one.
    """
    placed, tables = {team["team_id"]: team for team in odds.standings.teams}, []
    rows = {key: {**placed.get(key, {}), **outlook} for key, outlook in odds.outlooks.items()}

    def by_chances(ids: Iterable[str], outcomes: Sequence[str]) -> list[Any]:
        chances = {key: [odds.chances[key][name].probability for name in outcomes] for key in ids}
        return [rows[key] for key in sorted(chances, key=chances.__getitem__, reverse=True)]

    if _is_a_long_list(odds):
        ids = [
            key for key in placed if odds.chances[key]["playoffs"].probability >= LEAST_CONTENDER
        ]
        return [("", by_chances(ids, ["playoffs", "champion"]))]
    for heading, teams in odds.standings.tables.items():
        ids = [team["team_id"] for team in teams if team["team_id"] in rows]
        if any(rows[key]["games_left"] for key in ids):
            ids.sort(key=list(rows).index)
        tables += [(heading, [rows[key] for key in ids])] if ids else []
    if others := by_chances((key for key in rows if key not in placed), odds.of_the_knockout[::-1]):
        tables.append(("Only in the knockout" if tables else "", others))
    return tables


def _short(title: str) -> str:
    to_go = matchups_to_go(title) or 0
    usual = {2: "SF", 3: "QF"}.get(to_go, f"R{2**to_go}") if to_go > 1 else title
    return SHORT_TITLES.get(title, usual)


def _basis(odds: Odds) -> str:
    return paragraph(
        f"From {odds.made.about['simulations']:,} simulated seasons.",
        "Any yes or no is certain." if odds.made.odds["is_settled"].any() else "",
        "Teams under 1% are left out, and --conference shows them."
        if _is_a_long_list(odds)
        else "",
    )


def _briefly(known: Chance) -> str:
    percents = round(100 * known.probability)
    extremes = {0: "", 100: "yes"} if known.is_settled else {0: ".", 100: ">99"}
    return extremes.get(percents, str(percents))


def _day(row: Stake, form: Callable[[date], str] = IN_WORDS) -> str:
    day = row["game_date"]
    return "" if not day else "overdue" if day < row["as_of"] else form(day)


def _schedule(team: TeamOutlook) -> str:
    return "" if (rating := team["remaining_schedule"]) is None else f"{rating:+z.2f}"

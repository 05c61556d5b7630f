"""Odds, and the games that matter to them."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from operator import itemgetter
from typing import Any

from rams_core.competition.rounds import matchups_to_go
from tasks.analysis.competition.chances import Chance, Odds
from tasks.analysis.competition.stakes import given_each_result, to_root_for, weightiest
from tasks.analysis.won_lost import WITH_DRAWS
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
}


def chance_cell(probability: float, is_settled: bool, is_feared: bool = False) -> Cell:
    text = chance(probability, is_settled)
    shade = 0 if probability < 0.005 else 1 + min(5, int(6 * probability**0.7))
    style = f"{'bad' if is_feared else 'good'}{shade}" if shade else "soft"
    sort = round(probability, 4) + is_settled * (1 if probability else -1)
    return Cell(text, style=style, sort=sort, drawn=text.capitalize())


def projection_column(title: str, has_points: bool, style: str = "") -> Column[TeamOutlook]:
    unit = "points" if has_points else "wins"
    head = Head(title, style, "projected", f"The {unit} to expect at the end")
    return Column(head, lambda team: f"{team.get(f'projected_{unit}') or 0:.1f}")


def chance_column(head: Head, odds: Odds, outcome: str) -> Column[Team]:
    def cell(team: Team) -> Cell | None:
        known = odds.chances[team["team_id"]].get(outcome)
        return known and chance_cell(*known, outcome in odds.feared)

    return Column(head, cell)


def change_column(head: Head, odds: Odds, outcome: str) -> Column[Team]:
    def cell(team: Team) -> Cell:
        points = round(100 * (odds.change(team["team_id"], outcome) or 0))
        is_good = (points > 0) != (outcome in odds.feared)
        return Cell(move(points), style="up" if is_good else "down", sort=points)

    return Column(head, cell)


def odds_view(odds: Odds, outcomes: Sequence[str]) -> View:
    table, has_points = odds.standings, bool(odds.standings.setup.rules.table.points)
    chances, main = list[Column[Team]](), odds.most_moved(outcomes)
    for name in outcomes:
        chances.append(chance_column(Head(_short(odds.titles[name] or name)), odds, name))
        if name == main and odds.before:
            chances.append(change_column(Head("+/-"), odds, name))
    points: list[Column[TableTeam]] = [
        Column(Head("P" if table.setup.sport in WITH_DRAWS else "GP"), itemgetter("played")),
        POINTS,
    ]
    has_schedule = odds.has_games_left and len(outcomes) < MANY_OUTCOMES
    left = [projection_column("Proj", has_points)] if odds.has_games_left else []
    left += [Column(Head("Sched"), _schedule)] if has_schedule else []
    view: View = [Heading(odds.title)]
    for heading, teams in _tables(odds):
        so_far = []
        if "played" in teams[0]:  # and not only in the knockout
            so_far = [*(points if has_points else [record_column(table.setup.sport, teams)]), *left]
        view.append(grid_of(heading, teams, [TEAM, *so_far, *chances]))
    since = f"since {odds.since}" if odds.since else "from the real odds"
    moving = _short(odds.titles[main] or main)
    return [
        *view,
        paragraph(
            _basis(odds),
            f"Proj is the final {'points' if has_points else 'wins'} to expect." if left else "",
            "Sched is how much better than average the opponents left are, sites included."
            if has_schedule
            else "",
            f"+/- is the change in {moving} {since}, in percentage points." if odds.before else "",
        ),
    ]


def each_view(odds: Odds, what: str) -> View:
    view: View = [Heading(odds.title)]
    for heading, teams in _tables(odds):
        every = odds.each(what)[:MOST_EACH]
        names = [name for name in every if name in odds.chances[teams[0]["team_id"]]]
        if not names:
            continue
        rows = [
            [team["team"], *(_briefly(odds.chances[team["team_id"]][name]) for name in names)]
            for team in teams
        ]
        numbers = [name.removeprefix(f"{what}_") for name in names]
        view.append(
            plain_grid([[what.title(), *numbers], *rows], range(1, len(names) + 1), heading)
        )
    key = "In percent. A dot is under half of one, and a blank is ruled out."
    return [*view, paragraph(key, _basis(odds))]


def team_view(odds: Odds) -> View:
    if not odds.outlooks:
        return ["That team is not in the part of the league that was asked for."]
    ((team_id, team),) = odds.outlooks.items()
    view: View = [Heading(f"{team['team']}: {odds.title}")]
    lines = [
        [title, chance(*known), move(round(100 * (odds.change(team_id, name) or 0)))]
        for name, title in odds.headlines.items()
        if (known := odds.chances[team_id].get(name))
    ]
    lines.insert(0, ["Outcome", "Chance", "+/-"])
    view.append(plain_grid(lines if odds.before else [line[:2] for line in lines], (1, 2)))
    stakes = odds.chosen_stakes
    games = to_root_for(stakes)
    if games:
        view.append(
            rooting_grid(games, odds.headlines[games[0]["outcome"]], odds.standings.setup.sport)
        )
    view += filter(None, [opponents_grid(odds, team_id)])
    points = team["projected_points"]
    end = f"{team['projected_wins']:.1f} wins" if points is None else f"{points:.1f} points"
    note = paragraph(
        f"It should end with {end}, against opponents rated {_schedule(team)}."
        if team["games_left"]
        else "",
        "No coming game clearly moves these." if stakes and not games else "",
        _basis(odds),
    )
    return [*view, note]


def opponents_grid(odds: Odds, team_id: str) -> Grid | None:
    if not (rounds := odds.opponents.get(team_id)):
        return None
    rows = [
        [
            name,
            ", ".join(
                f"{odds.names[key]} {chance(share) if share < 1 else ''}".strip()
                for key, share in teams
            ),
        ]
        for name, teams in rounds.items()
    ]
    grid = plain_grid([["Round", "If it gets there"], *rows], (), "Likeliest opponents")
    return grid._replace(heads=[grid.heads[0], Head(grid.heads[1].title, "name")])


def rooting_grid(
    games: Sequence[Stake], goal: str, sport: str | None, form: Callable[[date], str] = IN_WORDS
) -> Grid:
    has_ties = sport in WITH_DRAWS and any(game["p_if_tie"] is not None for game in games)
    rows = [
        ["Day", "Root for", "Against", "If it wins", *["If it draws"] * has_ties, "If it loses"]
    ]
    for game in games[:MOST_GAMES]:
        is_home = game["root_for"] == game["home_team"]
        names = [game["home_team"], game["away_team"]][:: 1 if is_home else -1]
        rows.append([_day(game, form), *names, *_ifs(game, is_home, has_ties)])
    return plain_grid(rows, (3, 4, 5), f"Whom to root for: {goal}")


def stakes_view(odds: Odds) -> View:
    games = weightiest(odds.chosen_stakes)
    has_ties = odds.standings.setup.sport == "soccer" and any(
        row["p_if_tie"] is not None for sides in games for row in sides
    )
    lines = [
        ["Day", "Team", "Opponent", "For", "Now", "Win", *(["Draw"] if has_ties else []), "Loss"]
    ]
    for row in (row for sides in games[:MOST_GAMES] for row in sides):
        is_home = row["team_id"] == row["home_team_id"]
        opponent = f"v {row['away_team']}" if is_home else f"at {row['home_team']}"
        title = odds.headlines[row["outcome"]]
        words = [_day(row), row["team"], opponent, SHORT_TITLES.get(title, title)]
        lines.append([*words, chance(row["probability"]), *_ifs(row, is_home, has_ties)])
    if not games:
        return [Heading(odds.title), "No coming game bears on anything that is still open."]
    note = "The next week's games, the weightiest first. --format csv has them all."
    return [Heading(odds.title), plain_grid(lines, range(4, len(lines[0]))), note]


def _is_a_long_list(odds: Odds) -> bool:
    """Returns whether many teams are after the places in one field."""
    table, seeding = odds.standings, odds.standings.setup.format.seeding
    rules, is_one = table.setup.rules, seeding and seeding.per == "league"
    is_whole = not (table.part.chosen or odds.team_id or odds.outcome)
    return bool(is_one and rules.conferences and is_whole and len(table.teams) > MANY_TEAMS)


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
    if title in ("Sweet 16", "Elite Eight", "Final Four"):
        return {"S": "S16", "E": "E8", "F": "F4"}[title[0]]
    to_go = matchups_to_go(title) or 0
    return (
        {2: "SF", 3: "QF"}.get(to_go, f"R{2**to_go}")
        if to_go > 1
        else SHORT_TITLES.get(title, title)
    )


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
    if known.is_settled:
        return "yes" if percents else ""
    return {0: ".", 100: ">99"}.get(percents, str(percents))


def _ifs(stake: Stake, is_home: bool, has_ties: bool) -> list[str]:
    """Returns the chance if one side wins, if it draws where that is shown, and if it loses."""
    chances = given_each_result(stake, is_home)[:: 1 if has_ties else 2]
    return ["" if given is None else chance(given) for given in chances]


def _day(row: Stake, form: Callable[[date], str] = IN_WORDS) -> str:
    day = row["game_date"]
    return "" if not day else "overdue" if day < row["as_of"] else form(day)


def _schedule(team: TeamOutlook) -> str:
    return "" if (rating := team["remaining_schedule"]) is None else f"{rating:+z.2f}"

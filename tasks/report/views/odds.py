"""Odds, and the games that matter to them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from operator import itemgetter

from rams_core.competition.rounds import matchups_to_go
from tasks.analysis.competition.chances import Odds
from tasks.analysis.competition.stakes import to_root_for, weightiest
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
from tasks.report.words import chance
from warehouse.queries import Row

MOST_GAMES, MOST_EACH, MANY_OUTCOMES = 20, 24, 7
MANY_TEAMS, LEAST_CONTENDER = 64, 0.01
IN_WORDS = "{:%a %b %d}".format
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


def projection_column(title: str, has_points: bool, style: str = "") -> Column:
    unit = "points" if has_points else "wins"
    head = Head(title, style, "projected", f"The {unit} to expect at the end")
    return Column(head, lambda team: f"{team[f'projected_{unit}'] or 0:.1f}")


def odds_view(odds: Odds, outcomes: Sequence[str]) -> View:
    table, has_points = odds.standings, bool(odds.standings.setup.rules.table.points)
    has_left = any(team["games_left"] for team in odds.outlooks.values())

    def column(title: str, name: str, cell: Callable[[Row], object]) -> Column:
        return Column(
            Head(title),
            lambda team: (own := odds.chances.get((team["team_id"], name))) and cell(own),
        )

    def moved(name: str) -> float:
        return sum(
            abs(odds.chances.get((one, name), {}).get("probability_change") or 0)
            for one in odds.outlooks
        )

    chances, main = list[Column](), max(outcomes, key=moved)
    for name in outcomes:
        title = odds.titles[name] or name
        chances.append(column(_short(title), name, _cell))
        chances += [column("+/-", name, _change)] * bool(name == main and odds.before)
    points = [
        Column(Head("P" if table.setup.sport in WITH_DRAWS else "GP"), itemgetter("played")),
        Column(Head("Pts"), lambda team: f"{team['table_points']:g}"),
    ]
    has_schedule = has_left and len(outcomes) < MANY_OUTCOMES
    left = [projection_column("Proj", has_points)] * has_left + [
        Column(Head("Sched"), _schedule)
    ] * has_schedule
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
            f"Proj is the final {'points' if has_points else 'wins'} to expect." * has_left,
            "Sched is how much better than average the opponents left are, sites included."
            * has_schedule,
            f"+/- is the change in {moving} {since}, in percentage points." * bool(odds.before),
        ),
    ]


def each_view(odds: Odds, what: str) -> View:
    view: View = [Heading(odds.title)]
    for heading, teams in _tables(odds):
        every = odds.each(what)[:MOST_EACH]
        names = [name for name in every if (teams[0]["team_id"], name) in odds.chances]
        if not names:
            continue
        rows = [
            [team["team"], *(_briefly(odds.chances[team["team_id"], name]) for name in names)]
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
    own = {
        title: odds.chances[team_id, name]
        for name, title in odds.headlines.items()
        if (team_id, name) in odds.chances
    }
    lines = [
        ["Outcome", "Chance", "+/-"],
        *([t, _cell(one), _change(one)] for t, one in own.items()),
    ]
    view.append(plain_grid([line[: 2 + bool(odds.before)] for line in lines], (1, 2)))
    stakes = odds.chosen_stakes
    games = to_root_for(stakes)
    view += [rooting_grid(games, odds.headlines)] if games else []
    points = team["projected_points"]
    end = f"{team['projected_wins']:.1f} wins" if points is None else f"{points:.1f} points"
    note = paragraph(
        f"It should end with {end}, against opponents rated {_schedule(team)}."
        if team["games_left"]
        else "",
        "No coming game clearly moves these." * bool(stakes and not games),
        _basis(odds),
    )
    return [*view, note]


def rooting_grid(
    games: Sequence[Row], titles: Mapping[str, str], form: Callable[[date], str] = IN_WORDS
) -> Grid:
    rows = [["Day", "Root for", "Against", "If it wins", "If it loses"]]
    for game in games[:MOST_GAMES]:
        sides = ("home", "away")[:: 1 if game["root_for"] == game["home_team"] else -1]
        names = [game[f"{side}_team"] for side in sides]
        rows.append([_day(game, form), *names, *(_if(game, f"{side}_win") for side in sides)])
    return plain_grid(rows, (3, 4), f"Whom to root for: {titles[games[0]['outcome']]}")


def stakes_view(odds: Odds) -> View:
    games = weightiest(odds.chosen_stakes)
    has_ties = odds.standings.setup.sport == "soccer" and any(
        row["p_if_tie"] is not None for sides in games for row in sides
    )
    lines = [["Day", "Team", "Opponent", "For", "Now", "Win", *["Draw"] * has_ties, "Loss"]]
    for row in (row for sides in games[:MOST_GAMES] for row in sides):
        is_home = row["team_id"] == row["home_team_id"]
        results = ["home_win", *["tie"] * has_ties, "away_win"][:: 1 if is_home else -1]
        opponent = f"v {row['away_team']}" if is_home else f"at {row['home_team']}"
        title = odds.headlines[row["outcome"]]
        words = [_day(row), row["team"], opponent, SHORT_TITLES.get(title, title)]
        lines.append([*words, chance(row["probability"]), *(_if(row, one) for one in results)])
    if not games:
        return [Heading(odds.title), "No coming game bears on anything that is still open."]
    note = "The next week's games, the weightiest first. --format csv has them all."
    return [Heading(odds.title), plain_grid(lines, range(4, len(lines[0]))), note]


def _contenders(odds: Odds) -> list[Row]:
    def hopes(team: Row) -> list[float]:
        names = "playoffs", "champion"
        return [odds.chances[team["team_id"], name]["probability"] for name in names]

    kept = [team for team in odds.standings.teams if hopes(team)[0] >= LEAST_CONTENDER]
    return [team | odds.outlooks[team["team_id"]] for team in sorted(kept, key=hopes, reverse=True)]


def _is_a_long_list(odds: Odds) -> bool:
    """Returns whether many teams are after the places in one field."""
    table, seeding = odds.standings, odds.standings.setup.format.seeding
    rules, is_one = table.setup.rules, seeding and seeding.per == "league"
    is_whole = not (table.part.chosen or odds.team_id or odds.outcome)
    return bool(is_one and rules.conferences and is_whole and len(table.teams) > MANY_TEAMS)


def _tables(odds: Odds) -> list[tuple[str, list[Row]]]:
    """Returns each table in order of projection, or as it stands if no game is left."""
    if _is_a_long_list(odds):
        return [("", _contenders(odds))]
    found, order = [], list(odds.outlooks)
    for heading, teams in odds.standings.tables.items():
        own = [team | odds.outlooks[team["team_id"]] for team in teams if team["team_id"] in order]
        if any(team["games_left"] for team in own):
            own.sort(key=lambda team: order.index(team["team_id"]))
        found += [(heading, own)] if own else []
    placed = {team["team_id"] for team in odds.standings.teams}
    others = [team for team in odds.outlooks.values() if team["team_id"] not in placed]
    way = odds.of_the_knockout[::-1]
    others.sort(
        key=lambda team: [-odds.chances[team["team_id"], name]["probability"] for name in way]
    )
    return found + [("Only in the knockout" * bool(found), others)] * bool(others)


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
    proof = " Any yes or no is certain." * bool(odds.made.odds["is_settled"].any())
    rest = " Teams under 1% are left out, and --conference shows them." * _is_a_long_list(odds)
    return f"From {odds.made.about['simulations']:,} simulated seasons.{proof}{rest}"


def _cell(row: Row) -> str:
    return chance(row["probability"], row["is_settled"])


def _briefly(row: Row) -> str:
    percents = round(100 * row["probability"])
    if row["is_settled"]:
        return "yes" * bool(percents)
    return {0: ".", 100: ">99"}.get(percents, str(percents))


def _change(row: Row) -> str:
    points = round(100 * (row["probability_change"] or 0))
    return f"{points:+}" if points else ""


def _if(row: Row, result: str) -> str:
    return "" if (given := row[f"p_if_{result}"]) is None else chance(given)


def _day(row: Row, form: Callable[[date], str] = IN_WORDS) -> str:
    day = row["game_date"]
    return "" if not day else "overdue" if day < row["as_of"] else form(day)


def _schedule(team: Row) -> str:
    return "" if (rating := team["remaining_schedule"]) is None else f"{rating:+z.2f}"

"""Coming games, and projected records."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any

from rams_core.games import WITH_DRAWS, tie_word
from tasks.analysis.answers import SHOWN_DAYS
from tasks.analysis.forecasts.predict import Outlook
from tasks.report.views.blocks import (
    Column,
    Grid,
    Head,
    Heading,
    View,
    figure_column,
    grid_of,
    paragraph,
    plain_grid,
    without_blank_columns,
)
from tasks.report.views.ranking import TEAM, record_column
from tasks.report.words import chance, percent
from warehouse.queries import Row, stored_settings
from warehouse.rows import Forecast


def predict_view(
    outlook: Outlook, with_records: bool, is_whole: bool, is_for_a_forum: bool
) -> View:
    """Returns the forecasts, laid out.

    Unless the games are wanted whole, it has only the next week's.
    """
    sport = stored_settings(outlook.made)["sport"]
    if with_records:
        return [
            Heading(outlook.title),
            *(
                _records(season, [*teams], sport)
                for season, teams in groupby(outlook.ranked_teams, itemgetter("season"))
            ),
        ]
    return (
        [Heading(outlook.title), *_games(outlook.games, sport, is_whole, is_for_a_forum)]
        if outlook.games
        else []
    )


def _games(
    games: Sequence[Forecast], sport: str | None, is_whole: bool, is_for_a_forum: bool
) -> View:
    first = None if is_whole else games[0].get("game_date")
    shown = [
        game for game in games if not first or game["game_date"] < first + timedelta(SHOWN_DAYS)
    ]
    has_ties, has_goals = any(game["p_tie"] > 0.02 for game in shown), bool(shown[0]["scorelines"])
    chances = {"Win": "p_home_win"} | (
        {tie_word(sport): "p_tie", "Loss": "p_away_win"} if has_ties else {}
    )
    has_few = has_goals and any((game["p_over_2_5"] or 1) < 0.85 for game in shown)
    chances |= {"O2.5": "p_over_2_5", "Both": "p_both_score"} if has_few else {}
    digits = 1 if games[0]["margin_sd"] > 5 else 2
    figures = ["Goals", "Likeliest"] if has_goals else ["Margin", "Score", "Total"]
    lines = [["Home", "Away", *figures, *chances]]
    for day, games_of_day in groupby(shown, lambda game: game.get("game_date")):
        lines += [[f"{day:%a %b %d}", *[""] * (len(lines[0]) - 1)]] if day else []
        lines += [
            [
                " " * bool(day) + game["home_team"],
                game["away_team"] + " (N)" * game["is_neutral"],
                *_figures(game, has_goals, digits),
                *(_percent(game.get(key), is_brief=len(chances) > 1) for key in chances.values()),
            ]
            for game in games_of_day
        ]
    spread = sum(game["margin_sd"] for game in shown) / len(shown)
    scores = ", ".join(
        f"{_score(one)} ({chance(one['probability'])})" for one in shown[0]["scorelines"] or ()
    )
    later = len(games) - len(shown)
    note = paragraph(
        f"All from the home team's side. A margin is uncertain by about {spread:.{digits}f}.",
        "O2.5 is three goals or more, and Both is that both score." if has_few else "",
        f"The likeliest scores are {scores}." if scores and len(shown) == 1 else "",
        f"{later:,} later games are in --format csv." if later and not is_for_a_forum else "",
    )
    return [plain_grid(lines, range(2, len(lines[0]))), note]


def _figures(game: Forecast, has_goals: bool, digits: int) -> list[str]:
    home, away = game["expected_home_score"], game["expected_away_score"]
    score, total = "", ""
    if home is not None and away is not None:
        score, total = f"{home:.1f}-{away:.1f}", f"{home + away:.1f}"
    if has_goals:
        return [score, _score(game["scorelines"][0]) if game["scorelines"] else ""]
    return [f"{game['expected_margin']:+z.{digits}f}", score, total]


def _score(scoreline: Mapping[str, float]) -> str:
    return "{home_score}-{away_score}".format(**scoreline)


def _percent(probability: Any, is_brief: bool) -> str:
    return "" if probability is None else (chance if is_brief else percent)(probability)


def _records(season: int, teams: Sequence[Row], sport: str | None) -> Grid:
    kinds = ["wins", "losses", *["ties"] * any(team["projected_ties"] >= 0.5 for team in teams)]
    kinds = ["wins", "ties", "losses"] if sport in WITH_DRAWS else kinds
    columns: list[Column[Row]] = [
        TEAM,
        figure_column(Head("Rating"), "forecast_rating", "+z.2f"),
        record_column(sport, teams),
        Column(
            Head("Projected"),
            lambda team: "-".join(f"{team[f'projected_{kind}']:.1f}" for kind in kinds),
        ),
        figure_column(Head("Points"), "projected_points", ".1f"),
        Column(Head("Wins (90%)"), "{projected_wins_low} to {projected_wins_high}".format_map),
    ]
    return without_blank_columns(grid_of(f"Regular season {season}", teams, columns))

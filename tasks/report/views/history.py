"""The all-time lists."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from operator import itemgetter

from rams_core.methods.catalogue import COLUMNS
from tasks.analysis.archive.all_time import AllTime, rank_in_words
from tasks.analysis.teams import winner_and_loser
from tasks.report.views.blocks import (
    Cell,
    Column,
    Grid,
    Head,
    Heading,
    Line,
    View,
    figure_column,
    grid_of,
    without_blank_columns,
)
from tasks.report.views.ranking import TEAM, rating_columns, record_column
from warehouse.queries import Row
from warehouse.rows import Result

DOMINANCE = figure_column(
    Head(
        "Dominance",
        key="dominance",
        means="How far it stood above that season's average, in standard deviations",
    ),
    "dominance",
    "+z.2f",
)


def history_view(answer: AllTime) -> View:
    if answer.kind != "upsets":
        return [Heading(answer.title), *_seasons(answer)]
    note = "Each chance is in hindsight, by both teams' last strengths of that season."
    return [Heading(answer.title), upsets_grid(answer.rows), note]


def _seasons(answer: AllTime) -> View:
    when, then = ("Through", "Then") if answer.window_days else ("Season", "That season")
    is_chosen = answer.rating not in ("strength", "wins")
    rating = COLUMNS[answer.rating].title if is_chosen else answer.rating
    columns: list[Column[Row]] = [
        figure_column(Head("All time"), "all_time_rank", ","),
        Column(
            Head(when, "text"),
            itemgetter("as_of") if answer.window_days else partial(_season, answer),
        ),
        TEAM,
        record_column(answer.sport, answer.rows),
        DOMINANCE,
        *rating_columns([answer.rating if is_chosen else "point_rating"]),
        Column(Head(then), lambda row: rank_in_words(row["rank"], row["component"])),
    ]
    return [
        without_blank_columns(grid_of("", answer.rows, columns)),
        f"Dominance is {rating}, in standard deviations above the average team of its time.",
    ]


def _season(answer: AllTime, row: Row) -> str:
    state = ", incomplete" if row["missing_games"] else "" if row["is_finished"] else " so far"
    return f"{answer.season_names[row['season']]}{state}"


def upsets_grid(
    games: Sequence[Result],
    title: str = "",
    score: str = "Score",
    page_of: Callable[[int, str], str] | None = None,
    form: Callable[[date], str] = date.isoformat,
) -> Grid:
    """Returns a list of upsets. `page_of` gives an address from a season and a team's id."""

    def line(game: Result) -> Line:
        winner, loser = winner_and_loser(game)
        return Line(
            [
                Cell(form(game["game_date"])),
                Cell(winner.team, page_of and page_of(game["season"], winner.team_id)),
                Cell(f"{winner.score}-{loser.score}"),
                Cell(loser.team, page_of and page_of(game["season"], loser.team_id)),
                Cell("neutral" if game["is_neutral"] else winner.site),
                Cell(f"1 in {1 / max(game['p_winner'], 1e-6):,.{int(game['p_winner'] > 0.1)}f}"),
            ]
        )

    heads = [
        Head("Date", "text wide soft"),
        Head("Winner", "team"),
        Head(score),
        Head("Loser", "name"),
        Head("Site", "text widest soft"),
        Head("Chance"),
    ]
    return Grid(title, heads, [*map(line, games)])

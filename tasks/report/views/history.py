"""The all-time lists."""

from operator import itemgetter

from rams_core.methods.catalogue import COLUMNS
from tasks.analysis.archive.all_time import AllTime, rank_in_words
from tasks.analysis.teams import winner_and_loser
from tasks.report.views.blocks import (
    Column,
    Head,
    Heading,
    View,
    figure_column,
    grid_of,
    plain_grid,
    without_blank_columns,
)
from tasks.report.views.ranking import TEAM, rating_columns, record_column
from warehouse.queries import Row


def history_view(answer: AllTime) -> View:
    return [Heading(answer.title), *(_upsets if answer.kind == "upsets" else _seasons)(answer)]


def _seasons(answer: AllTime) -> View:
    when, then = ("Through", "Then") if answer.window_days else ("Season", "That season")
    is_chosen = answer.rating not in ("strength", "wins")
    rating = COLUMNS[answer.rating].title if is_chosen else answer.rating
    columns: list[Column[Row]] = [
        figure_column(Head("All time"), "all_time_rank", ","),
        Column(Head(when, "text"), itemgetter("as_of") if answer.window_days else _season),
        TEAM,
        record_column(answer.sport, answer.rows),
        figure_column(Head("Dominance"), "dominance", "+z.2f"),
        *rating_columns([answer.rating if is_chosen else "point_rating"]),
        Column(Head(then), lambda row: rank_in_words(row["rank"], row["component"])),
    ]
    return [
        without_blank_columns(grid_of("", answer.rows, columns)),
        f"Dominance is {rating}, in standard deviations above the average team of its time.",
    ]


def _season(row: Row) -> str:
    state = ", incomplete" if row["missing_games"] else "" if row["is_finished"] else " so far"
    return f"{row['season']}{state}"


def _upsets(answer: AllTime) -> View:
    lines = [["Date", "Winner", "Score", "Loser", "Site", "Chance"]]
    for game in answer.entries:
        winner, loser = winner_and_loser(game)
        site, chance = "neutral" if game["is_neutral"] else winner.site, 1 / game["p_winner"]
        score = f"{winner.score}-{loser.score}"
        lines.append(
            [str(game["game_date"]), winner.team, score, loser.team, site, f"1 in {chance:,.0f}"]
        )
    note = "Each chance is in hindsight, by both teams' strengths at the end of that season."
    return [plain_grid(lines, (2, 5)), note]

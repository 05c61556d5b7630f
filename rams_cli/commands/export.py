"""`rams sql` and `rams export`, which print or save rows."""

from argparse import Namespace
from functools import partial

from config.errors import RamsError
from config.settings import title_of
from rams_cli.options import archive_of, question_of
from rams_cli.saving import SUFFIXES, format_of, put_query, saving
from rams_cli.tables import print_answer
from rams_cli.workbook import check_fits_a_sheet
from rams_ratings import Archive
from tasks.analysis.ratings.asked_ranking import ask_ranking
from tasks.analysis.ratings.ranking import Listing
from tasks.report.views.ranking import USUAL_TOP, forecast_ranking_view, post_view
from warehouse.users_sql import view

FOR_MARKDOWN = ("as-of", "week", "version", "published-at", "official", "by", "top")


def run_query(arguments: Namespace) -> None:
    archive, form = archive_of(arguments), format_of(arguments, "table")
    with saving(archive.settings, arguments, form) as draft, archive.connect() as db:
        put_query(db, arguments.query, form, draft, "query")


def export(arguments: Namespace) -> None:
    form = format_of(arguments, "csv", SUFFIXES | {".md": "markdown"})
    _check_options(arguments, form)
    archive = archive_of(arguments)
    with saving(archive.settings, arguments, form) as draft:
        if form == "markdown":
            _print_post(archive, arguments)
            return
        with archive.connect() as db:
            chosen = arguments.league, arguments.season, question_of(arguments).part.chosen
            rows = view(db, arguments.name, *chosen)
            if form == "xlsx":
                check_fits_a_sheet(len(rows))
            put_query(db, rows.sql_query(), form, draft, arguments.name)


def _check_options(arguments: Namespace, form: str) -> None:
    if form == "markdown" and arguments.league:
        raise RamsError("--league is for a view. For Markdown, NAME is the league.")
    for option in () if form == "markdown" else FOR_MARKDOWN:
        if vars(arguments)[option.replace("-", "_")] is not None:
            raise RamsError(
                f"--{option} is for Markdown. A view is saved whole, or by --league and --season. "
                f"For one ranking, use `rams show LEAGUE --{option} ... --format csv`."
            )


def _print_post(archive: Archive, arguments: Namespace) -> None:
    asked = question_of(arguments).model_copy(update={"top": arguments.top or USUAL_TOP})
    with archive.source(arguments.name) as source:
        ranking = ask_ranking(source, asked)
    if isinstance(ranking, Listing):
        title = title_of(archive.settings, arguments.name)
        print_answer(ranking, partial(post_view, title=title), "markdown")
    else:
        print_answer(ranking, forecast_ranking_view, "markdown")

"""`rams sql` and `rams export`, which print or save rows."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from config.errors import RamsError
from config.settings import title_of
from rams_cli.options import archive_of, question_of
from rams_cli.saving import SUFFIXES, format_of, put_query, saving
from rams_cli.tables import print_answer
from rams_cli.terminal import notice
from rams_cli.workbook import check_fits_a_sheet
from tasks.analysis.answers import USUAL_TOP, as_frame
from tasks.analysis.ratings.asked_ranking import ask_ranking
from tasks.analysis.ratings.ranking import Listing
from tasks.analysis.source import ArchiveSource
from tasks.report.views.ranking import forecast_ranking_view, post_view
from warehouse.rankings import rated_seasons
from warehouse.users_sql import offered_views, view

FOR_A_LEAGUE = ("as-of", "week", "version", "published-at", "official", "by", "top", "names")


def run_query(arguments: Namespace) -> None:
    archive, form = archive_of(arguments), format_of(arguments, "table")
    with saving(archive.settings, arguments, form) as draft, archive.connect() as db:
        put_query(db, arguments.query, form, draft, "query")


def export(arguments: Namespace) -> None:
    form = format_of(arguments, "csv", SUFFIXES | {".md": "markdown"})
    archive = archive_of(arguments)
    with saving(archive.settings, arguments, form) as draft, archive.connect() as db:
        is_a_view = arguments.name in offered_views(db) or not rated_seasons(db, arguments.name)
        if form == "markdown" or not is_a_view:
            _put_ranking(
                ArchiveSource(db, arguments.name, archive.settings), arguments, form, draft
            )
            return
        chosen = arguments.league, arguments.season, question_of(arguments).part.chosen
        rows = view(db, arguments.name, *chosen)
        for option in FOR_A_LEAGUE:
            if vars(arguments)[option.replace("-", "_")] is not None:
                raise RamsError(
                    f"--{option} is for a league's ranking, as in `rams export LEAGUE`. "
                    "A view is saved whole, or by --league and --season."
                )
        if form == "xlsx":
            check_fits_a_sheet(len(rows))
        put_query(db, rows.sql_query(), form, draft, arguments.name)


def _put_ranking(source: ArchiveSource, arguments: Namespace, form: str, draft: Path) -> None:
    if arguments.league:
        raise RamsError("--league is for a view. For a ranking, NAME is the league.")
    if form == "markdown":
        arguments.top = arguments.top or USUAL_TOP
    answer = ask_ranking(source, question_of(arguments))
    if isinstance(answer, Listing):
        if arguments.names:
            from tasks.analysis.ratings.beside import under_other_names  # it needs pandas

            answer = under_other_names(source, answer, arguments.names)
        view: Any = partial(post_view, title=title_of(source.settings, source.name))
        rows = answer.short_rows
    elif arguments.names:
        raise RamsError("--names is for a stored ranking, which the forecast's is not.")
    else:
        view, rows = forecast_ranking_view, answer.rows
    if form in ("parquet", "xlsx"):
        source.db.register("ranking", as_frame(rows))
        query = "SELECT * REPLACE (as_of::DATE AS as_of) FROM ranking"
        put_query(source.db, query, form, draft, "ranking")
        notice(*answer.notices)
    else:
        print_answer(answer, view, form, rows)

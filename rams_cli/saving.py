"""Printing rows, or saving them to the file that --out names."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from config.models import Settings
from rams_cli.tables import print_rows
from rams_cli.terminal import notice
from rams_cli.workbook import write_workbook
from tasks.report.outputs import note_export, refuse_overwriting, refuse_replacing
from warehouse.files import replacing
from warehouse.users_sql import streamed, write_parquet

SUFFIXES = {".csv": "csv", ".json": "json", ".parquet": "parquet", ".xlsx": "xlsx"}


def format_of(arguments: Namespace, usual: str, suffixes: dict[str, str] = SUFFIXES) -> str:
    out: Path | None = arguments.out
    form = arguments.file_format or (suffixes.get(out.suffix.lower()) if out else usual)
    if form is None:
        raise RamsError(f"Give --format, or end the file's name in {', '.join(suffixes)}.")
    if form in ("parquet", "xlsx") and not out:
        raise RamsError(f"Name the {form} file with --out.")
    if form == "table" and out:
        raise RamsError("A table is for the terminal. Save the rows as csv, json, parquet or xlsx.")
    if out and not out.parent.is_dir():
        raise RamsError(f"There is no folder {out.parent}.")
    return str(form)


@contextmanager
def saving(settings: Settings, arguments: Namespace, form: str) -> Iterator[Path]:
    """What is printed goes to any --out. Yields the draft, for a format that is not text."""
    if not (out := arguments.out):
        yield Path()
        return
    refuse_overwriting(settings, out)
    if not arguments.force:
        refuse_replacing(settings, out)
    verb = "Replaced" if out.exists() else "Wrote"
    with replacing(out) as draft:
        if form in ("parquet", "xlsx"):
            yield draft
        else:
            # The mark tells Excel that the text is UTF-8.
            encoding = "utf-8-sig" if form == "csv" else "utf-8"
            with draft.open("w", encoding=encoding, newline="") as file, redirect_stdout(file):
                yield draft
    note_export(settings, out)
    notice(f"{verb} {out}.")


def put_query(db: DuckDBPyConnection, query: str, form: str, draft: Path, title: str) -> None:
    if form == "parquet":
        write_parquet(db, query, draft)
    elif form == "xlsx":
        write_workbook(draft, title, *streamed(db, query))
    else:
        columns, rows = streamed(db, query)
        print_rows(columns, ([*map(_whole, row)] for row in rows), form)


def _whole(value: object) -> object:
    """Scores are stored with room for decimals, so any whole number is printed as one."""
    return (
        int(value) if type(value) is float and value.is_integer() and abs(value) < 1e15 else value
    )

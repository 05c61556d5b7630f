"""Writing the report's files, so that a visitor sees either the old site or the new.

Every file but index.html is named by its content and never changes. index.html is replaced last.
"""

import hashlib
import json
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from importlib.metadata import distribution
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from filelock import FileLock

from config.errors import RamsError
from config.models import Settings
from config.settings import built_in_leagues, title_of
from tasks.analysis.orderings import ORDERINGS
from tasks.report.data import catalogue_data, outlook_data, season_data, sources_of
from tasks.report.outputs import refuse_overwriting
from warehouse.files import open_published, replacing
from warehouse.forecasts import newest_set
from warehouse.queries import Row
from warehouse.site import season_marks

log = logging.getLogger("rams")

STATE_FILE = ".rams-report.json"
LOCK_FILE = ".rams-report.lock"
OUR_FILE = re.compile(r"[0-9a-f]{20}\.(js|css)")
SCRIPTS = ("words.js", "parts.js", "charts.js", "league.js", "team.js", "method.js", "main.js")
COMING_GAMES_SHOWN = timedelta(7)


class NothingToReportError(RamsError):
    """No league has a ranking yet."""


def build_report(settings: Settings, folder: Path) -> bool:
    """Bring the site in `folder` up to date. Returns whether it needed anything."""
    for name in ("index.html", "files"):
        refuse_overwriting(settings, folder / name)
    if not (folder / STATE_FILE).exists() and (folder / "index.html").exists():
        raise RamsError(f"{folder} holds another site. Name a folder for the report alone.")
    with open_published(settings.data_dir) as db:
        # With every league retired, a site that exists must still lose them.
        if not (folder / "index.html").exists() and not season_marks(db):
            raise NothingToReportError(
                "The warehouse has no ratings yet, so there is nothing to report."
            )
    (folder / "files").mkdir(parents=True, exist_ok=True)
    # Not in data_dir, which the report needs only to read.
    with FileLock(folder / LOCK_FILE), open_published(settings.data_dir) as db:
        return _Site(folder).update(db, settings)


def refresh_report(settings: Settings) -> None:
    if settings.report_dir:
        with suppress(NothingToReportError):
            build_report(settings, settings.report_dir)


class _Site:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: Row = {"page": None, "parts": {}, "files": []}
        with suppress(OSError, ValueError):
            self._last = json.loads((folder / STATE_FILE).read_bytes())
        self._present = {path.name for path in folder.glob("files/*")}
        self._parts: Row = {}
        self._written: list[str] = []
        # A new release may lay its data out differently.
        code = files(__package__).joinpath("data.py").read_bytes()
        self._code = _hash(code + repr(catalogue_data()).encode())

    def update(self, db: DuckDBPyConnection, settings: Settings) -> bool:
        marks = season_marks(db)
        if not (self._folder / STATE_FILE).exists():
            self._replace(STATE_FILE, json.dumps(self._last))
        leagues = [
            self._league(db, settings, name, list(own))
            for name, own in groupby(marks, itemgetter("league"))
        ]
        plotly = distribution("plotly")
        path = Path(str(plotly.locate_file("plotly/package_data/plotly.min.js")))
        charts = self._part(["plotly", plotly.version], lambda: self._file(path.read_bytes(), "js"))
        names = {
            "style": self._file(_asset("style.css").encode(), "css"),
            "script": self._file("\n".join(map(_asset, SCRIPTS)).encode(), "js"),
            "site": self._keep({"leagues": leagues, "charts": charts, **catalogue_data()}),
        }
        page = _asset("index.html").format(**names)
        if page == self._last["page"] and (self._folder / "index.html").exists():
            return not self._present.issuperset(self._written)

        self._replace("index.html", page)
        # A visitor who has the last page open may still ask for its files.
        for name in self._present - {*self._written, *self._last["files"]}:
            if OUR_FILE.fullmatch(name):
                with suppress(PermissionError):  # being served, on Windows: a later build will do
                    (self._folder / "files" / name).unlink()
        self._replace(
            STATE_FILE, json.dumps({"page": page, "parts": self._parts, "files": self._written})
        )
        return True

    def _league(
        self, db: DuckDBPyConnection, settings: Settings, name: str, marks: list[Row]
    ) -> Row:
        def season(mark: Row) -> Row:
            log.info("%s: reporting %s", name, mark["season"])
            index = season_data(db, name, mark["season"], self._keep)
            return dict(json.loads(json.dumps(index, default=str)))

        def whole() -> str:
            outlook = outlook_data(db, name)
            soon = outlook and outlook["games"] | {"rows": _soonest(outlook["games"])}
            return self._keep(
                {
                    "seasons": [
                        {key: one[key] for key in ("season", "days", "details")} for one in seasons
                    ],
                    "coming": soon,
                    "outlook": self._keep(outlook),
                    "finals": self._keep({one["season"]: one["finals"] for one in seasons}),
                }
            )

        seasons = [self._part(mark, partial(season, mark)) for mark in marks]
        made = newest_set(db, name)
        league = (built_in_leagues() | settings.every_league).get(name)
        return {
            "name": name,
            "title": title_of(settings, name),
            "ranking": ORDERINGS.get(league.ranking if league else "", ORDERINGS["rams_rank"]).rank,
            "sources": [
                {key: getattr(source, key) for key in ("credit", "terms", "notice")}
                for source in sources_of(db, name, league)
            ],
            "file": self._part([marks, made and made["created_at"]], whole),
        }

    def _part(self, inputs: Any, make: Callable[[], Any]) -> Any:
        """What `make` returns, from the last build if its inputs and files are unchanged."""
        key = _hash(json.dumps([self._code, inputs], default=str).encode())
        part = self._last["parts"].get(key)
        if part and self._present.issuperset(part["files"]):
            self._written += part["files"]
        else:
            start = len(self._written)
            part = {"value": make(), "files": self._written[start:]}
        self._parts[key] = part
        return part["value"]

    def _keep(self, data: Any) -> str:
        """As a script, since a page opened from a file may not fetch JSON."""
        text = json.dumps(data, separators=(",", ":"), default=str)
        return self._file(f"provide({text});".encode(), "js")

    def _file(self, content: bytes, suffix: str) -> str:
        name = f"{_hash(content)}.{suffix}"
        if name not in self._present:
            # Not `replacing`, which would wait for the disk on each of thousands of files.
            draft = self._folder / "files" / ".draft"
            draft.write_bytes(content)
            draft.replace(self._folder / "files" / name)
        self._written.append(name)
        return name

    def _replace(self, name: str, text: str) -> None:
        with replacing(self._folder / name) as draft:
            draft.write_text(text, encoding="utf-8")


def _soonest(games: Row) -> list[Any]:
    day = games["columns"].index("game_date")
    return [row for row in games["rows"] if row[day] < games["rows"][0][day] + COMING_GAMES_SHOWN]


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]

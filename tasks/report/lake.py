"""The views as partitioned Parquet, in a folder or at an fsspec address.

Each partition has two names: one that never changes its content, for the manifest, and
data.parquet, for readers that list a folder. The manifest comes last.
"""

import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import quote
from zlib import crc32

from duckdb import DuckDBPyConnection
from fsspec import url_to_fs

from config.addresses import shown
from config.clock import utc_now
from config.errors import RamsError
from tasks.report.place import Place
from warehouse import partitions

MANIFEST, VERSIONS, PLAIN = "manifest.json", "_versions", "data.parquet"
VERSIONED = re.compile(rf"{VERSIONS}/(\w+(?:/league=[^/]*/season=\d+)?)/(\d+)\.parquet")
PUBLICATIONS = "publications"  # a table of the whole archive, which the manifest has apart
SEASONS_AT_ONCE = 4  # of a large view, which bounds the memory


class Partition(TypedDict):
    """An entry of the manifest."""

    view: str
    league: str | None
    season: int | None
    path: str
    export_id: int
    rows: int
    checksum: str  # of its rows
    bytes: int
    crc32: int  # of its file


class Export:
    """A lake as one export finds it, and the writing of whatever has changed."""

    def __init__(self, db: DuckDBPyConnection, address: str, is_thorough: bool) -> None:
        """A file of the right size is taken to be whole, unless the export `is_thorough`."""
        system, root = url_to_fs(address)
        self.db, self.place = db, Place(root.rstrip("/"), system)
        self.sizes = self.place.every_size()
        self.last = _manifest(self.place, self.sizes, partitions.archive_id(db), shown(address))
        self.held = {_folder_of(row): row for row in _entries(self.last)}
        self.versions = list(filter(None, map(VERSIONED.fullmatch, self.sizes)))
        self.export_id = 1 + max([self.last["export_id"], *(int(one[2]) for one in self.versions)])
        # The folders whose files may not be as the last manifest says.
        self.doubted = {
            *(folder for folder in self.held if not self._is_whole(folder, is_thorough)),
            *(one[1] for one in self.versions if self._is_stray(one[1], int(one[2]))),
        }
        self._written: dict[str, str] = {}  # paths, by their rows' checksum

    def _is_whole(self, folder: str, is_thorough: bool) -> bool:
        row = self.held[folder]
        return all(
            path in self.sizes
            and self.sizes[path] == row.get("bytes")
            and (not is_thorough or crc32(self.place.cat_file(path)) == row["crc32"])
            for path in (row["path"], f"{folder}/{PLAIN}")
        )

    def _is_stray(self, folder: str, export_id: int) -> bool:
        """Returns whether a version is a failed run's, which may have replaced the plain file."""
        if folder in self.held:
            return export_id > self.held[folder]["export_id"]
        return export_id > self.last["export_id"] or f"{folder}/{PLAIN}" in self.sizes

    def held_of(self, league: str) -> dict[str, Partition]:
        return {folder: row for folder, row in self.held.items() if row["league"] == league}

    def league(self, league: str, marks: dict[str, str], views: list[str]) -> dict[str, Partition]:
        """Returns the league's partitions, once those that have changed are written."""
        now = self.held_of(league)
        for view, seasons in self._to_read(league, marks, views):
            taken = partitions.take(self.db, view, league, seasons)
            for season in seasons:
                now.pop(folder := _folder(view, league, season), None)
                if season in taken:
                    now[folder] = self.partition(view, league, season, *taken[season])
        return {
            folder: row
            for folder, row in now.items()
            if row["view"] in views and str(row["season"]) in marks
        }

    def _to_read(
        self, league: str, marks: dict[str, str], views: list[str]
    ) -> Iterator[tuple[str, list[int]]]:
        """Yields each view with some of the league's seasons that may have changed."""
        for view in views:
            is_by_season = view in partitions.BY_SEASON
            seasons = [
                int(season)
                for season in sorted(marks.keys() - {partitions.WHOLE_LEAGUE})
                for part in [season if is_by_season else partitions.WHOLE_LEAGUE]
                if marks[part] != self.last["marks"].get(league, {}).get(part)
                or _folder(view, league, int(season)) in self.doubted
            ]
            size = SEASONS_AT_ONCE if is_by_season else max(1, len(seasons))
            for start in range(0, len(seasons), size):
                yield view, seasons[start : start + size]

    def partition(
        self, view: str, league: str | None, season: int | None, rows: int, checksum: str
    ) -> Partition:
        """Returns the entry of rows that were just taken, which are written if they are new."""
        folder = _folder(view, league, season)
        path, plain = f"{VERSIONS}/{folder}/{self.export_id}.parquet", f"{folder}/{PLAIN}"
        if folder not in self.doubted:
            if (old := self.held.get(folder)) and old["checksum"] == checksum:
                return old
            if not old and self.place.exists(plain):
                raise RamsError(
                    f"{plain} in export_dir is not ours. Move it, or choose another export_dir."
                )
        # Until a correction, for one, `rankings` has the same rows as `ranking_versions`.
        twin = self._written.get(checksum)
        content = self.place.cat_file(twin) if twin else partitions.as_parquet(self.db, season)
        self.place.write(path, content, twin)
        self.place.write(plain, content, path)
        self._written[checksum] = path
        return Partition(
            view=view,
            league=league,
            season=season,
            path=path,
            export_id=self.export_id,
            rows=rows,
            checksum=checksum,
            bytes=len(content),
            crc32=crc32(content),
        )

    def remove_unused(self, manifest: dict[str, Any], spared: Collection[str]) -> None:
        """Remove the files that the new manifest has no use for, but for those of some leagues."""
        now = {_folder_of(row): row for row in _entries(manifest)}
        unused = {f"{folder}/{PLAIN}" for folder in {*self.held, *self.doubted} - now.keys()}
        # Whoever has just read the last manifest still needs its files.
        needed = {row["path"] for row in (*self.held.values(), *now.values())}
        unused |= {version[0] for version in self.versions} - needed
        for path in sorted(unused & self.sizes.keys(), reverse=True):
            if not any(f"/{_league_folder(league)}/" in path for league in spared):
                self.place.rm_file(path)


def export_views(
    db: DuckDBPyConnection, address: str, is_thorough: bool = False, left_out: Collection[str] = ()
) -> tuple[list[str], dict[str, Exception]]:
    """Returns the partitions that were written, and the failure of any league that was left as it
    was."""
    export = Export(db, address, is_thorough)
    marks = {name: mark for name, mark in partitions.marks(db).items() if name not in left_out}
    if marks == export.last["marks"] and not export.doubted:
        return [], {}
    now, failures = dict[str, Partition](), dict[str, Exception]()
    views = partitions.partitioned_views(db)
    for league in list(marks):
        try:
            now |= export.league(league, marks[league], views)
        except Exception as error:
            failures[league], marks[league] = error, export.last["marks"].get(league, {})
            now |= export.held_of(league)
    manifest = export.last | {
        "export_id": export.export_id,
        "exported_at": f"{utc_now():%Y-%m-%dT%H:%M:%SZ}",
        "marks": marks,
        "partitions": [now[folder] for folder in sorted(now)],
        PUBLICATIONS: export.partition(PUBLICATIONS, None, None, *partitions.take_publications(db)),
    }
    export.remove_unused(manifest, spared=failures)
    export.place.write(MANIFEST, json.dumps(manifest).encode())
    return [folder for folder in now if now[folder]["export_id"] == export.export_id], failures


def drop_versions(folder: Path) -> None:
    """Leaves a lake with its newest files alone, for a host that swaps a whole site at once."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    for row in _entries(manifest):
        row["path"] = f"{_folder_of(row)}/{PLAIN}"
    (folder / MANIFEST).write_text(json.dumps(manifest), "ascii")
    shutil.rmtree(folder / VERSIONS, ignore_errors=True)


def _entries(manifest: dict[str, Any]) -> list[Partition]:
    return [*manifest["partitions"], *filter(None, [manifest.get(PUBLICATIONS)])]


def _league_folder(league: str) -> str:
    return f"league={quote(league, safe='')}"


def _folder(view: str, league: str | None, season: int | None) -> str:
    return view if league is None else f"{view}/{_league_folder(league)}/season={season}"


def _folder_of(partition: Partition) -> str:
    return _folder(partition["view"], partition["league"], partition["season"])


def _manifest(place: Place, files: Collection[str], archive: str, name: str) -> dict[str, Any]:
    """Returns the last manifest, or an empty one where there is none or ours was cut short."""
    text = place.cat_file(MANIFEST) if MANIFEST in files else b""
    start = json.dumps({"archive": archive}).encode().removesuffix(b"}")
    with suppress(ValueError, KeyError, TypeError):
        if (manifest := json.loads(text))["archive"] == archive:
            return dict(manifest)
    if not (text.startswith(start) or start.startswith(text)):
        raise RamsError(
            f"{name} has a {MANIFEST} that this archive did not write. "
            "Choose another export_dir, or empty that one."
        )
    return {"archive": archive, "export_id": 0, "partitions": [], "marks": {}}

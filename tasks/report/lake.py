"""The views as partitioned Parquet, in a folder or at an fsspec address.

Each partition has two names: one that never changes its content, for the manifest, and
data.parquet, for readers that list a folder. The manifest comes last.
"""

import json
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Export:
    """One export's writing of whatever has changed."""

    db: DuckDBPyConnection
    place: Place
    export_id: int
    held: dict[str, Partition]  # by folder, as the last manifest has them
    doubted: set[str]  # the folders whose files may not be as it says
    _written: dict[str, str] = field(default_factory=dict)  # paths, by their rows' checksum

    def league(self, league: str, due: Iterable[tuple[str, list[int]]]) -> dict[str, Partition]:
        """Returns the league's partitions, once those that have changed are written."""
        now = {folder: row for folder, row in self.held.items() if row["league"] == league}
        for view, seasons in due:
            taken = partitions.take(self.db, view, league, seasons)
            for season in seasons:
                now.pop(folder := _folder(view, league, season), None)
                if season in taken:
                    now[folder] = self._partition(view, league, season, *taken[season])
        return now

    def publications(self) -> Partition:
        return self._partition(PUBLICATIONS, None, None, *partitions.take_publications(self.db))

    def _partition(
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


def export_views(
    db: DuckDBPyConnection, address: str, is_thorough: bool = False, left_out: Collection[str] = ()
) -> tuple[list[str], dict[str, Exception]]:
    """Returns the partitions that were written, and the failure of any league that was left as it
    was. A file of the right size is taken to be whole, unless the export `is_thorough`."""
    system, root = url_to_fs(address)
    place = Place(root.rstrip("/"), system)
    sizes = place.every_size()
    last = _manifest(place, sizes, partitions.archive_id(db), shown(address))
    held = {_folder_of(row): row for row in _entries(last)}
    versions = list(filter(None, map(VERSIONED.fullmatch, sizes)))
    doubted = {folder for folder in held if not _is_whole(place, sizes, held[folder], is_thorough)}
    # A file that the manifest never named is a failed run's, which may have replaced the plain one.
    for folder, number in (version.groups() for version in versions):
        if folder in held:
            is_stray = int(number) > held[folder]["export_id"]
        else:
            is_stray = int(number) > last["export_id"] or f"{folder}/{PLAIN}" in sizes
        if is_stray:
            doubted.add(folder)
    marks = {name: mark for name, mark in partitions.marks(db).items() if name not in left_out}
    if marks == last["marks"] and not doubted:
        return [], {}

    export_id = 1 + max([last["export_id"], *(int(version[2]) for version in versions)])
    export = Export(db, place, export_id, held, doubted)
    now, failures = dict[str, Partition](), dict[str, Exception]()
    views = partitions.partitioned_views(db)
    for league in list(marks):
        due = _to_read(views, league, marks[league], last["marks"].get(league, {}), doubted)
        try:
            now |= {
                folder: row
                for folder, row in export.league(league, due).items()
                if row["view"] in views and str(row["season"]) in marks[league]
            }
        except Exception as error:
            failures[league], marks[league] = error, last["marks"].get(league, {})
            now |= {folder: row for folder, row in held.items() if row["league"] == league}
    manifest = last | {
        "export_id": export_id,
        "exported_at": f"{utc_now():%Y-%m-%dT%H:%M:%SZ}",
        "marks": marks,
        "partitions": [now[folder] for folder in sorted(now)],
        PUBLICATIONS: export.publications(),
    }

    unused = {f"{folder}/{PLAIN}" for folder in {*held, *doubted} - {*now, PUBLICATIONS}}
    # Whoever has just read the last manifest still needs its files.
    needed = {row["path"] for row in (*held.values(), *_entries(manifest))}
    unused |= {version[0] for version in versions} - needed
    spared = [f"/{_league_folder(league)}/" for league in failures]
    unused = {path for path in unused & sizes.keys() if not any(part in path for part in spared)}
    for path in sorted(unused, reverse=True):
        place.rm_file(path)
    place.write(MANIFEST, json.dumps(manifest).encode())
    return [folder for folder, row in now.items() if row["export_id"] == export_id], failures


def drop_versions(folder: Path) -> None:
    """Leaves a lake with its newest files alone, for a host that swaps a whole site at once."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    for row in _entries(manifest):
        row["path"] = f"{_folder_of(row)}/{PLAIN}"
    (folder / MANIFEST).write_text(json.dumps(manifest), "ascii")
    shutil.rmtree(folder / VERSIONS, ignore_errors=True)


def _entries(manifest: dict[str, Any]) -> list[Partition]:
    return [*manifest["partitions"], *filter(None, [manifest.get(PUBLICATIONS)])]


def _is_whole(place: Place, sizes: dict[str, int], partition: Partition, is_thorough: bool) -> bool:
    return all(
        path in sizes
        and sizes[path] == partition.get("bytes")
        and (not is_thorough or crc32(place.cat_file(path)) == partition["crc32"])
        for path in (partition["path"], f"{_folder_of(partition)}/{PLAIN}")
    )


def _to_read(
    views: list[str],
    league: str,
    marks: dict[str, str],
    last_marks: dict[str, str],
    doubted: set[str],
) -> Iterator[tuple[str, list[int]]]:
    """Yields each view with some of the league's seasons that may have changed."""
    for view in views:
        is_by_season = view in partitions.BY_SEASON
        seasons = [
            int(season)
            for season in sorted(marks.keys() - {partitions.WHOLE_LEAGUE})
            for part in [season if is_by_season else partitions.WHOLE_LEAGUE]
            if marks[part] != last_marks.get(part) or _folder(view, league, int(season)) in doubted
        ]
        size = SEASONS_AT_ONCE if is_by_season else max(1, len(seasons))
        for start in range(0, len(seasons), size):
            yield view, seasons[start : start + size]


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

"""An output replaces our own earlier one, and never a source, settings or the archive."""

import hashlib
import re
from contextlib import suppress
from glob import escape, glob
from itertools import filterfalse
from pathlib import Path

from config.addresses import is_address
from config.errors import RamsError
from config.feeds import FEEDS
from config.folders import EXPORTED, OWN_FOLDERS
from config.models import Settings
from config.source import SEASON_MARK
from tasks.ingest.fetch.companions import named_beside, teams_beside


def refuse_overwriting(settings: Settings, out: Path) -> None:
    if what := _role_of(settings, out):
        raise RamsError(f"{out} is {what}, and is never written over. Choose another name.")


def refuse_replacing(settings: Settings, out: Path) -> None:
    """Refuse a file that holds anything but what `note_export` last saw there."""
    if not (out.is_file() and out.stat().st_size):
        return
    with suppress(OSError):
        if _note(settings, out).read_text("ascii") == _checksum(out):
            return
    raise RamsError(
        f"{out} exists, and is not an export of ours, or has been edited since. "
        "Choose another name, or add --force to replace it."
    )


def note_export(settings: Settings, out: Path) -> None:
    with suppress(OSError):  # a reader may have no right to write there, and then needs --force
        _note(settings, out).parent.mkdir(exist_ok=True)
        _note(settings, out).write_text(_checksum(out), "ascii")


def _note(settings: Settings, out: Path) -> Path:
    return settings.data_dir / EXPORTED / hashlib.sha256(bytes(out.resolve())).hexdigest()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _role_of(settings: Settings, out: Path) -> str | None:
    places = {out.absolute(), out.resolve(), out.parent.resolve() / out.name}
    folders = [(settings.data_dir / name).resolve() for name in OWN_FOLDERS]
    for place in places:
        if re.search(r"(?i)\.duckdb(\.wal)?$", place.name):
            return "a warehouse's name"
        if any(_is_same(one, folder) for folder in folders for one in (place, *place.parents)):
            return "part of the archive"
    if any(place.suffix.lower() == ".toml" for place in places) or _is_same(out, settings.path):
        return "a settings file's name"
    for name, league in settings.every_league.items():
        urls = [url.get_secret_value() for url in (league.url, league.teams) if url]
        paths = [*filterfalse(is_address, urls), *map(str, league.own_files)]
        if not is_address(urls[0]):
            paths += [teams_beside(urls[0])] if urls[0].lower().endswith(".txt") else []
            paths += [
                named_beside(urls[0], name)
                for feed in FEEDS.values()
                for name in (feed.companion, feed.former_names)
                if name
            ]
        if any(_is_named(places, path) for path in paths):
            return f"a source of the league {name}"
    return None


def _is_same(path: Path, other: Path | None) -> bool:
    return path.samefile(other) if other and path.exists() and other.exists() else path == other


def _is_named(places: set[Path], source: str) -> bool:
    """Returns whether a path is a league's source.

    `source` may stand for a file of each season, including those still to come.
    """
    pattern = r"[\d-]+".join(map(re.escape, re.split(SEASON_MARK, str(Path(source).resolve()))))
    files = [Path(source), *map(Path, glob(re.sub(SEASON_MARK, "[0-9]*", escape(source))))]  # noqa: PTH207
    return any(
        re.fullmatch(pattern, str(place), re.IGNORECASE) or any(_is_same(place, f) for f in files)
        for place in places
    )

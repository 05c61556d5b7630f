"""Knowing, without reading a single game, that a league has nothing to do tonight."""

import hashlib
import json
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from config.models import Settings
from tasks.fetch import Fetched
from warehouse.files import open_master
from warehouse.runs import holdings, last_run

BACKFILLED = "+"  # a backfill has done all that a run would


def inputs_hash(settings: Settings, name: str, fetched: Fetched, every_day: bool) -> str:
    """Of all that decides what a run stores: files, settings, our own code, and what is stored."""
    league = settings.leagues[name]
    with open_master(settings.data_dir) as db:
        stored = holdings(db, name)
    facts = [version("rams-ratings"), repr(league), repr(fetched.files), stored]
    digest = hashlib.sha256(json.dumps(facts).encode())
    for path in [*_code(), *filter(None, [league.corrections])]:
        digest.update(path.read_bytes() if path.is_file() else b"missing")
    return digest.hexdigest() + BACKFILLED * every_day


def is_unchanged(settings: Settings, name: str, found: str) -> bool:
    with open_master(settings.data_dir) as db:
        last = last_run(db, name)
    # A notice may be of a row dated in the future, which time alone can put right.
    is_clean = last and last["is_success"] and not last["notices"]
    return bool(last and is_clean and last["inputs_hash"] in (found, found + BACKFILLED))


def _code() -> list[Path]:
    """An install from git can change the code and keep the version."""
    specs = [find_spec(package) for package in ("rams_core", "tasks")]
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    return sorted(
        path for folder in folders for kind in ("py", "toml") for path in folder.rglob(f"*.{kind}")
    )

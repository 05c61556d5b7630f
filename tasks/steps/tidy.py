"""After a run: drop or pack the files that are not read again, and name the leagues left behind."""

import logging
from contextlib import suppress

from config.models import Settings
from tasks.analysis.archive.status import left_behind
from tasks.ingest.fetch.sources import RawArchive
from warehouse.cache import drop_all_but
from warehouse.files import StorageError, attach, open_master
from warehouse.games import loaded_files, superseded_files
from warehouse.publishing import replaced_archives
from warehouse.runs import current_leagues

log = logging.getLogger("rams")


def tidy(settings: Settings) -> None:
    with open_master(settings.data_dir) as db:
        loaded, superseded = loaded_files(db), superseded_files(db)
        for notice in left_behind(db, settings):
            log.warning("%s", notice)
        drop_all_but(settings.data_dir, [*current_leagues(db, "snapshots"), *settings.leagues])
    # A restore can be undone, so what it set aside keeps its files too.
    for path in replaced_archives(settings.data_dir):
        with suppress(StorageError), attach(path, "READ_ONLY", "") as db:
            loaded |= loaded_files(db)
    archive = RawArchive(settings.data_dir)
    archive.keep_only(loaded)
    for files in superseded:
        with suppress(OSError):  # as on a full disk, where they stay as they are
            archive.pack(files)

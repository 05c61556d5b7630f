"""Running the flow from a command: the lock first, then Prefect, quietly."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from config.addresses import shown
from config.errors import RamsError
from config.models import Backfill, Reading
from config.settings import select_leagues
from flows.outcome import recording_failure
from flows.server import own_server
from flows.summary import Summary
from tasks.analysis.checked_settings import checked_settings
from warehouse.files import master_path
from warehouse.lock import locked
from warehouse.unfinished import mark_begun

log = logging.getLogger("rams")


def run_update(
    config: Path | None = None,
    leagues: Sequence[str] = (),
    seasons: Sequence[int] | None = None,
    backfill: Backfill = False,
    reading: Reading | None = None,
) -> Summary:
    """Runs the flow, and returns its summary.

    It runs on the server in PREFECT_API_URL, or else on a temporary one.
    """
    settings = select_leagues(checked_settings(config), leagues, seasons)
    # Two temporary servers on one Prefect home would race, so the lock covers Prefect too.
    with locked(settings.data_dir), ExitStack() as stack:
        mark_begun(settings.data_dir, settings.leagues)
        with recording_failure(settings):
            stack.enter_context(using_prefect(master_path(settings.data_dir).parent / "prefect"))
        from flows.update import update

        chosen = list(settings.leagues), list(seasons) if seasons else None
        summary: Summary = update(config, *chosen, backfill, **dict(reading or Reading()))
        return summary


@contextmanager
def using_prefect(home: Path, port: int | None = None) -> Iterator[None]:
    """Connects to the user's Prefect server, or else starts one.

    Prefect reads its settings when it is first imported, and the user's own take precedence.
    """
    with ExitStack() as stack:
        # Or the next run in this process would take our server for the user's.
        stack.callback(_restore_environment, dict(os.environ))
        os.environ.setdefault("PREFECT_HOME", str(home))
        if not log.isEnabledFor(logging.DEBUG):
            # The console alone: a server still gets the logs.
            os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        if url := os.environ.get("PREFECT_API_URL"):
            login = os.environ.get("PREFECT_API_AUTH_STRING")
        else:
            log.info("Starting Prefect")
            url, login = own_server(home, port)
            os.environ.update(PREFECT_API_URL=url, PREFECT_API_AUTH_STRING=login)

        from prefect.context import SyncClientContext
        from prefect.settings import temporary_settings

        stack.enter_context(temporary_settings({"api.url": url, "api.auth_string": login}))
        try:
            # The flow goes on to use this client, which first asks the server for its version.
            stack.enter_context(SyncClientContext.get_or_create())
        except RuntimeError as error:
            if error.__cause__ is None:  # it answered, but is too old or too new
                raise
            raise RamsError(
                f"Cannot reach Prefect at {shown(url)}. Start that server, or unset "
                "PREFECT_API_URL to have one started."
            ) from None
        yield


def _restore_environment(before: dict[str, str]) -> None:
    for name in os.environ.keys() - before.keys():
        del os.environ[name]
    os.environ.update(before)

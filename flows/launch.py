"""Running the flow from a command: the lock first, then Prefect, quietly."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from config.errors import RamsError
from config.models import Settings
from flows.outcome import LeagueOutcome
from tasks.download import shown
from warehouse.files import master_path, open_master

log = logging.getLogger("rams")

LOCK_WAIT_MINUTES = 30


def run_update(
    settings: Settings, *, every_day: bool = False, accept_withdrawals: bool = False
) -> list[LeagueOutcome]:
    """Run the flow on the server in PREFECT_API_URL, or else on a temporary one."""
    # Two temporary servers on one Prefect home would race, so the lock covers Prefect too.
    with _locked(settings.data_dir):
        with open_master(settings.data_dir):
            pass  # a warehouse that we cannot use is refused before Prefect's slow start
        log.info("Starting Prefect")
        _start_prefect(settings.data_dir)
        from flows.update import update

        return update(settings, every_day, accept_withdrawals)


@contextmanager
def _locked(data_dir: Path) -> Iterator[None]:
    folder = master_path(data_dir).parent
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "run.lock")
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        log.warning("Another run is using %s. Waiting for it to end.", data_dir)
        try:
            held = lock.acquire(timeout=60 * LOCK_WAIT_MINUTES)
        except Timeout:
            raise RamsError(
                f"Another run has held {data_dir} for {LOCK_WAIT_MINUTES} minutes. "
                "Run again when it has ended."
            ) from None
    with held:
        yield


def _start_prefect(data_dir: Path) -> None:
    """Prefect reads its settings when it is first imported. The user's own take precedence."""
    defaults = {
        "PREFECT_HOME": str(master_path(data_dir).parent / "prefect"),
        "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
    }
    if not log.isEnabledFor(logging.DEBUG):
        # The console alone: a server still gets the logs.
        defaults["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
    for key, value in defaults.items():
        os.environ.setdefault(key, value)
    # The temporary server and the demo's feed are on loopback, which no proxy can reach.
    bypass = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = ",".join(filter(None, (bypass, "127.0.0.1")))

    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise RamsError(
                f"Cannot reach Prefect at {shown(str(client.api_url))}. Start that server, "
                "or unset PREFECT_API_URL to use a temporary one."
            ) from error

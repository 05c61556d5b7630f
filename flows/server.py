"""A Prefect server on loopback that cannot outlive the command that started it."""

import atexit
import os
import runpy
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx

from config.errors import RamsError

HOST = "127.0.0.1"
START_SECONDS = 300
STOP_SECONDS = 10
LOGIN_VARIABLE = "PREFECT_SERVER_API_AUTH_STRING"
RUNS_KEPT_FOR = timedelta(30)
MOST_TEMPORARY_BYTES = 20_000_000
# This keeps Prefect's database small. The warehouse has the lasting record of runs.
VACUUMING = {
    "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD": str(RUNS_KEPT_FOR.total_seconds()),
}


@cache
def own_server(home: Path, port: int | None) -> tuple[str, str]:
    """Starts a server, and returns its address and login. A `port` adds a scheduler and a UI.

    It stops with this process, and not before: Prefect sends its last events as Python exits.
    """
    try:
        with socket.create_server((HOST, port or 0)) as listener:
            number = listener.getsockname()[1]
    except OSError as error:
        raise RamsError(
            f"Port {port} is not free. If a Prefect server has it, set PREFECT_API_URL to use "
            "that one. Otherwise set another port under [schedule]."
        ) from error
    address = f"http://{HOST}:{number}"
    home.mkdir(parents=True, exist_ok=True)
    home.chmod(0o700)
    login = os.environ.get(LOGIN_VARIABLE) or _login(login_path(home))
    is_our_home = os.environ["PREFECT_HOME"] == str(home)
    if is_our_home and not port:
        _forget_old_runs(home)
    environment = {
        # By default any web page that the user visits could call the API.
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
        "PREFECT_SERVER_UI_API_URL": "/api",
        **(VACUUMING if is_our_home and port else {}),
        **os.environ,
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
        LOGIN_VARIABLE: login,
    }
    command = [
        *(sys.executable, "-P", "-m", __name__, "server", "start", "--no-prompt"),
        *("--host", HOST, "--port", str(number)),
        *([] if port else ["--no-ui", "--no-services"]),
    ]
    output = home / ("server.log" if port else "temporary-server.log")
    with output.open("wb") as file:
        # In a session of its own, Ctrl-C does not stop it before the run's last words reach it.
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=file,
            stderr=file,
            start_new_session=True,
            env=environment,
        )
    atexit.register(_stop, process)
    # Prefect's own threads go by what it reads on import. With no address, they start a server.
    os.environ.update(PREFECT_API_URL=f"{address}/api", PREFECT_API_AUTH_STRING=login)
    import_module("prefect.flows")  # which takes seconds that the server's start hides
    _wait_for(process, f"{address}/api/health", output)
    return f"{address}/api", login


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=STOP_SECONDS)  # which closes its input
    process.kill()


def login_path(home: Path) -> Path:
    return home.with_name("prefect-login.txt")


def _login(path: Path) -> str:
    """Returns the login, made once. Any account can reach loopback, and a server runs code."""
    if not path.exists():
        # A temporary file is its owner's alone from the start.
        with NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
            file.write(f"rams:{secrets.token_urlsafe()}\n")
        Path(file.name).replace(path)
    if not (login := path.read_text(encoding="utf-8").strip()):
        raise RamsError(f"{path} is empty. Delete it to have a new login made.")
    return login


def _forget_old_runs(home: Path) -> None:
    """A temporary server drops no runs, and has no UI to show them in. So it starts afresh."""
    mark, files = home / "started-afresh", list(home.glob("prefect.db*"))
    is_old = not mark.exists() or time.time() - mark.stat().st_mtime > RUNS_KEPT_FOR.total_seconds()
    if is_old or sum(file.stat().st_size for file in files) > MOST_TEMPORARY_BYTES:
        with suppress(PermissionError):  # open elsewhere, on Windows
            for file in files:
                file.unlink()
            mark.touch()


def _wait_for(process: subprocess.Popen[bytes], health: str, output: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client() as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(health).is_success:
                    return
            time.sleep(0.1)
    raise RamsError(
        f"Prefect's server did not start: see {output}. Its folder holds no ratings, "
        "and may be deleted."
    )


def _stop_with_parent() -> None:
    # The pipe closes however the parent ends, kill -9 included.
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")

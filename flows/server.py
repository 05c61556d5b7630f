"""A Prefect server on loopback that cannot outlive the command that started it."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from config.errors import RamsError

HOST = "127.0.0.1"
START_SECONDS = 300
STOP_SECONDS = 10


@contextmanager
def own_server(home: Path, port: int | None) -> Iterator[None]:
    """With a `port`, a full server with its scheduler and UI. Otherwise Prefect's temporary one."""
    try:
        with socket.create_server((HOST, port or 0)) as listener:
            number = listener.getsockname()[1]
    except OSError as error:
        raise RamsError(
            f"Port {port} is not free. If a Prefect server has it, set PREFECT_API_URL to use "
            "that one. Otherwise set another port under [schedule]."
        ) from error
    address = f"http://{HOST}:{number}"
    os.environ["PREFECT_API_URL"] = f"{address}/api"
    # By default any web page that the user visits could call the API.
    os.environ.setdefault("PREFECT_SERVER_CORS_ALLOWED_ORIGINS", address)
    home.mkdir(parents=True, exist_ok=True)
    output = home / ("server.log" if port else "temporary-server.log")
    command = [sys.executable, "-P", "-m", __name__, str(number), "full" if port else "temporary"]
    with output.open("wb") as file:
        # In a session of its own, Ctrl-C does not stop it before the run's last words reach it.
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=file, stderr=file, start_new_session=True
        )
    with process:
        try:
            # Importing takes seconds, which the server's start hides.
            from prefect.events.worker import EventsWorker
            from prefect.logging.handlers import APILogWorker

            _wait_for(process, f"{address}/api/health", output)
            try:
                yield
            finally:
                APILogWorker.drain_all(timeout=STOP_SECONDS)
                EventsWorker.drain_all(timeout=STOP_SECONDS)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()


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


def _serve(port: int, is_temporary: bool) -> None:
    def stop_with_parent() -> None:
        # The pipe closes however the parent ends, kill -9 included.
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os._exit(1)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    os.environ["PREFECT_SERVER_UI_ENABLED"] = str(not is_temporary)
    os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "WARNING"
    os.environ.setdefault("PREFECT_SERVER_UI_API_URL", "/api")

    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=is_temporary, final=True)
    uvicorn.run(app, host=HOST, port=port, log_level="warning", timeout_graceful_shutdown=2)


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2] == "temporary")

"""Running the rating and odds tasks on a user's Dask cluster."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from prefect.settings import get_current_settings

from config.addresses import shown
from config.errors import RamsError
from rams_core.methods.catalogue import METHODS

CONNECT_SECONDS = 10
# For a first worker to join, or for another to replace the last one.
WORKER_SECONDS = 30


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Yields Prefect's runner for the cluster, once that has workers that can do our tasks."""
    try:
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError as error:
        raise RamsError(
            "dask_scheduler is set, so install rams-ratings with its extra [dask]."
        ) from error

    if not logging.getLogger("rams").isEnabledFor(logging.DEBUG):
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS}) as runner:
        try:
            client = runner.client
        except (OSError, ValueError) as error:
            raise RamsError(
                f"Cannot reach the Dask scheduler at {address}. Start it, or remove dask_scheduler "
                "from the settings to rate on this machine."
            ) from error
        _need_a_worker(runner)
        _check_workers(client)
        yield runner


def wait_for(runner: Any, future: Any) -> Any:
    """Returns the future once it is done, or raises if the cluster has no worker left.

    Dask would wait for ever on a cluster whose workers have all gone.
    """
    is_done = threading.Event()
    future.wrapped_future.add_done_callback(lambda _: is_done.set())
    while not is_done.wait(1):
        _need_a_worker(runner)
    return future


def _need_a_worker(runner: Any) -> None:
    try:
        runner.client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except (TimeoutError, OSError) as error:
        raise RamsError(
            f"The Dask cluster at {runner.address} has no worker, or has gone. Start one with "
            f"`dask worker {runner.address}`."
        ) from error


def _check_workers(client: Any) -> None:
    url, methods, seconds = str(get_current_settings().api.url), repr(METHODS), CONNECT_SECONDS

    # Defined here so that it is sent whole: a worker that lacks our package returns the error.
    def has_our_methods() -> bool:
        import flows.runners  # noqa: F401
        import rams_core.methods.catalogue

        httpx.get(f"{url}/health", timeout=seconds)
        return methods == repr(rams_core.methods.catalogue.METHODS)

    for worker, answer in client.run(has_our_methods, on_error="return").items():
        if isinstance(answer, httpx.HTTPError):
            raise RamsError(
                f"The Dask worker {worker} cannot reach Prefect at {shown(url)}. Set "
                "PREFECT_API_URL to a server that every worker can reach."
            )
        if answer is not True:
            raise RamsError(
                f"The Dask worker {worker} cannot run this release of rams-ratings. Install it "
                "there with the same plug-ins, and start the worker in a folder with no tasks.py "
                "or config.py."
            )

"""Our log lines, in Prefect's record of the run."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from prefect.context import FlowRunContext, TaskRunContext
from prefect.logging.handlers import APILogHandler

from config.errors import describe
from flows import SERVED_VARIABLE

log = logging.getLogger("rams")


@contextmanager
def logging_to_prefect() -> Iterator[None]:
    handlers: list[logging.Handler] = []
    if not any(isinstance(handler, APILogHandler) for handler in log.handlers):
        handlers.append(APILogHandler())
        handlers[-1].addFilter(lambda _: bool(FlowRunContext.get() or TaskRunContext.get()))
    if is_served := os.environ.get(SERVED_VARIABLE):
        handlers.append(logging.StreamHandler())
        handlers[-1].setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    level, others = log.level, log.handlers
    log.setLevel(level or logging.INFO)
    log.handlers = [*others, *handlers]
    try:
        yield
    except Exception as error:
        if is_served:
            log.error("error: %s", describe(error))
        raise
    finally:
        log.setLevel(level)
        log.handlers = others

"""Telling a webhook that a run failed or was stopped, or that a league has fallen behind."""

import html
import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import httpx

from config.errors import describe
from tasks.ingest.fetch.sources import RawArchive

log = logging.getLogger("rams")

WEBHOOK_VARIABLE = "RAMS_WEBHOOK_URL"
LONGEST_MESSAGE = 1900  # Discord refuses more than 2,000 characters

Trouble = Literal["failure", "stop", "problem"]


@contextmanager
def reporting_failure() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The flow tells of its own failures, and a command of those around the flow.
        if not vars(error).get("is_reported"):
            vars(error)["is_reported"] = True
            post(f"rams failed. {describe(error)}")
        raise


def tell_once(data_dir: Path, kind: Trouble, troubles: Mapping[str, str | None]) -> None:
    """Post each league's trouble of one kind, if it is new. One that ends may be posted again."""
    archive, lines, notes = RawArchive(data_dir), list[str](), dict[str, dict[str, str]]()
    for league, words in troubles.items():
        if not words:
            archive.forget(f"{kind} of {league}")
            continue
        # A failure that lasts names other days and counts each night.
        told: dict[str, str] = {kind: re.sub(r"[\d,]+", "", words) if kind == "failure" else words}
        if archive.recall(name := f"{kind} of {league}") != told:
            lines.append(f"{league}: {words.rstrip('.')}.")
            notes[name] = told
    opening = "rams failed. " if kind == "failure" else "rams: "
    if lines and post(opening + "\n".join(lines)):
        for name, told in notes.items():
            archive.remember(name, told)


def post(message: str) -> bool:
    """Returns whether a webhook took it. Its address is itself the key, so no log may hold that."""
    if not (url := os.environ.get(WEBHOOK_VARIABLE)):
        return False
    message = message[:LONGEST_MESSAGE]
    # A feed's text must not page a whole channel.
    body = {
        "text": html.escape(message, quote=False),  # for Slack
        "content": message,  # for Discord
        "allowed_mentions": {"parse": []},
    }
    try:
        response = httpx.post(url, json=body, timeout=15)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        log.warning("The webhook in %s was not told: %s.", WEBHOOK_VARIABLE, type(error).__name__)
        return False
    if not response.is_success:
        log.warning("The webhook in %s answered %s.", WEBHOOK_VARIABLE, response.status_code)
    return response.is_success

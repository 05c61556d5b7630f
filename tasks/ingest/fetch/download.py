"""One HTTP GET, bounded in time and size, and retried only after passing errors."""

import asyncio
import logging
import os
import re
import ssl
import time
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from importlib.metadata import version

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from config.addresses import VARIABLE, shown
from config.errors import RamsError
from config.models import Fetch

log = logging.getLogger("rams")

PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}
LONGEST_WAIT_SECONDS = 120
_PRODUCT = f"rams-ratings/{version('rams-ratings')}"

# Loading the certificates takes longer than a loopback request, so do it once.
_ssl_context = cache(httpx.create_ssl_context)


class NotFoundError(RamsError):
    """Nothing is at that address or path."""


class UnavailableError(RamsError):
    """The server is down or busy for longer than a run will wait."""


class RefusedError(RamsError):
    """The server turns us away, and would for any other file too."""


class PassingError(RamsError):
    """A fault that may be gone on the next try."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Response:
    body: bytes | None  # None: not modified
    headers: Mapping[str, str]


def retrying(limits: Fetch, name: str) -> Retrying:
    """Returns a caller that tries again after each PassingError, as often as the limits allow."""

    def wait(state: RetryCallState) -> float:
        doubled = limits.backoff_seconds * 2.0 ** (state.attempt_number - 1)
        asked: float = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
        return max(min(doubled, LONGEST_WAIT_SECONDS), asked)

    return Retrying(
        retry=retry_if_exception_type(PassingError),
        stop=stop_after_attempt(limits.attempts),
        wait=wait,
        before_sleep=lambda state: log.info(
            "No answer yet from %s: trying again in %g s", name, state.upcoming_sleep
        ),
        reraise=True,
    )


def download(
    url: str,
    limits: Fetch,
    headers: Mapping[str, str] | None = None,
    query: Mapping[str, str] | None = None,
) -> Response:
    """Returns the answer at an address, to which `query` is added once its variables are filled."""
    try:
        return retrying(limits, shown(url))(
            lambda: asyncio.run(_attempt(url, limits, headers or {}, query))
        )
    except PassingError as error:
        tries = "once" if limits.attempts == 1 else f"{limits.attempts} times"
        raise UnavailableError(
            f"{error} Tried {tries}. Check the url and the network, or run again later."
        ) from error


def check_size(size: int, name: str, limits: Fetch) -> None:
    if size > limits.max_bytes:
        raise RamsError(
            f"{name} is larger than the limit of {limits.max_megabytes:g} MB. "
            "If that is expected, raise max_megabytes under [fetch]."
        )


def _address(url: str, query: Mapping[str, str] | None) -> httpx.URL:
    """Returns an address with each ${NAME} filled in from the environment, and with the query."""
    if unset := [name for name in re.findall(VARIABLE, url) if not os.environ.get(name)]:
        raise RefusedError(f"The address {shown(url)} needs the variable {unset[0]}. Set it.")
    address = httpx.URL(re.sub(VARIABLE, lambda found: os.environ[found[1]], url))
    return address.copy_merge_params(query) if query else address


async def _attempt(
    url: str, limits: Fetch, headers: Mapping[str, str], query: Mapping[str, str] | None
) -> Response:
    """Asynchronous because only cancellation can end a server's endless drip of bytes."""
    name, is_conditional = shown(url), any(key.startswith("If-") for key in headers)
    try:
        async with (
            asyncio.timeout(limits.deadline_seconds),
            httpx.AsyncClient(
                timeout=limits.timeout_seconds,
                verify=_ssl_context(),
                headers={
                    "User-Agent": f"{_PRODUCT} (+{limits.contact})",
                    "Accept-Encoding": "gzip",
                },
            ) as client,
        ):
            # Following redirects itself, httpx would read each one's body past the cap on size.
            request = client.build_request("GET", _address(url, query), headers=headers)
            for _ in range(client.max_redirects):
                async with aclosing(await client.send(request, stream=True)) as response:
                    if response.status_code == httpx.codes.NOT_MODIFIED and is_conditional:
                        return Response(None, response.headers)
                    if not response.next_request:
                        return Response(await _body(response, name, limits), response.headers)
                    request = response.next_request
            raise RamsError(f"Cannot fetch {name}: it has too many redirects. Check the url.")
    except (TimeoutError, httpx.TimeoutException) as error:
        raise PassingError(f"{name} timed out.") from error
    except (httpx.NetworkError, httpx.RemoteProtocolError, httpx.ProxyError) as error:
        if _is_bad_certificate(error):
            raise RamsError(f"{name} has a certificate that is not trusted: {error}") from error
        reason = str(error).rstrip(".") or "the connection was dropped"
        raise PassingError(f"Cannot reach {name}: {reason}.") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # httpx quotes the part that it cannot read, which may be a password.
        reason = "it is no valid address" if isinstance(error, httpx.InvalidURL) else str(error)
        raise RamsError(f"Cannot fetch {name}: {reason.rstrip('.')}. Check the url.") from None


async def _body(response: httpx.Response, name: str, limits: Fetch) -> bytes:
    """Returns the file that came, or raises the kind of error that the answer calls for."""
    status, headers = response.status_code, response.headers
    answer = f"{name} answered {status} {httpx.codes.get_reason_phrase(status)}."
    if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise RefusedError(f"{answer} Check the url, and that you may read the file.")
    if status != httpx.codes.OK and status not in PASSING_STATUSES:
        raise (NotFoundError if status == httpx.codes.NOT_FOUND else RamsError)(
            f"{answer} Check the url."
        )
    # Layers of compression would inflate one chunk far past the cap before it could be counted.
    if "," in headers.get("Content-Encoding", ""):
        raise RamsError(f"{name} is compressed more than once, which is not supported.")
    chunks, body = response.aiter_bytes(), bytearray()
    if status == httpx.codes.TOO_MANY_REQUESTS and b"quota" in (await anext(chunks, b"")).lower():
        raise RefusedError(f"{answer} Its quota of calls is used up, until it is renewed.")
    if status in PASSING_STATUSES:
        if (seconds := _seconds_to_wait(headers.get("Retry-After", ""))) > LONGEST_WAIT_SECONDS:
            raise UnavailableError(
                f"{answer} It asks for a wait of {seconds:.0f} s. Run again later."
            )
        raise PassingError(answer, seconds)
    check_size(int(headers.get("Content-Length", 0)), name, limits)
    async for chunk in chunks:
        body += chunk
        check_size(len(body), name, limits)
    return bytes(body)


def _seconds_to_wait(header: str) -> float:
    date = parsedate_tz(header)
    return int(header) if header.isdecimal() else mktime_tz(date) - time.time() if date else 0


def _is_bad_certificate(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLCertVerificationError)
        or _is_bad_certificate(error.__cause__ or error.__context__)
    )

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
from config.models import LONGEST_WAIT_SECONDS, Fetch

log = logging.getLogger("rams")

PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}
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
        error = state.outcome and state.outcome.exception()
        usual = [*limits.waits, 0][state.attempt_number - 1]  # it is asked after the last try too
        return max(usual, error.retry_after if isinstance(error, PassingError) else 0)

    return Retrying(
        retry=retry_if_exception_type(PassingError),
        stop=stop_after_attempt(limits.attempts),
        wait=wait,
        before_sleep=lambda state: log.info(
            "No answer yet from %s: trying again in %g s", name, state.upcoming_sleep
        ),
        reraise=True,
    )


def download(url: str, limits: Fetch, headers: Mapping[str, str] | None = None) -> Response:
    try:
        return retrying(limits, shown(url))(
            lambda: asyncio.run(_attempt(url, limits, headers or {}))
        )
    except PassingError as error:
        tries = "once" if limits.attempts == 1 else f"{limits.attempts} times"
        raise UnavailableError(
            f"{error} Tried {tries}. Check the url and the network, or run again later."
        ) from error


def too_large(name: str, limits: Fetch) -> RamsError:
    return RamsError(
        f"{name} is larger than the limit of {limits.max_megabytes:g} MB. "
        "If that is expected, raise max_megabytes under [fetch]."
    )


def _with_variables(url: str) -> str:
    """Returns an address with each ${NAME} filled in from the environment."""
    if unset := [name for name in re.findall(VARIABLE, url) if not os.environ.get(name)]:
        raise RefusedError(f"The address {shown(url)} needs the variable {unset[0]}. Set it.")
    return re.sub(VARIABLE, lambda found: os.environ[found[1]], url)


async def _attempt(url: str, limits: Fetch, headers: Mapping[str, str]) -> Response:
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
            request = client.build_request("GET", _with_variables(url), headers=headers)
            for _ in range(client.max_redirects):
                async with aclosing(await client.send(request, stream=True)) as response:
                    if response.next_request:
                        request = response.next_request
                        continue
                    if response.status_code == httpx.codes.NOT_MODIFIED and is_conditional:
                        return Response(None, response.headers)
                    await _check(response, name)
                    return Response(await _read(response, name, limits), response.headers)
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


async def _check(response: httpx.Response, name: str) -> None:
    phrase = httpx.codes.get_reason_phrase(response.status_code)
    answer = f"{name} answered {response.status_code} {phrase}."
    if response.status_code == httpx.codes.NOT_FOUND:
        raise NotFoundError(f"{answer} Check the url.")
    if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise RefusedError(f"{answer} Check the url, and that you may read the file.")
    # Layers of compression would inflate one chunk far past the cap before it could be counted.
    if "," in response.headers.get("Content-Encoding", ""):
        raise RamsError(f"{name} is compressed more than once, which is not supported.")
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        words = await anext(response.aiter_bytes(), b"")
        if b"quota" in words.lower():
            raise RefusedError(f"{answer} Its quota of calls is used up, until it is renewed.")
    if response.status_code in PASSING_STATUSES:
        seconds = _seconds_to_wait(response.headers.get("Retry-After", ""))
        if seconds > LONGEST_WAIT_SECONDS:
            raise UnavailableError(
                f"{answer} It asks for a wait of {seconds:.0f} s. Run again later."
            )
        raise PassingError(answer, seconds)
    if response.status_code != httpx.codes.OK:
        raise RamsError(f"{answer} Check the url.")


def _seconds_to_wait(header: str) -> float:
    date = parsedate_tz(header)
    return int(header) if header.isdecimal() else mktime_tz(date) - time.time() if date else 0


async def _read(response: httpx.Response, name: str, limits: Fetch) -> bytes:
    if int(response.headers.get("Content-Length", 0)) > limits.max_bytes:
        raise too_large(name, limits)
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limits.max_bytes:
            raise too_large(name, limits)
    return bytes(body)


def _is_bad_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None

"""Telling an address from a path, and showing either without the key that it may hold."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

VARIABLE = r"\$\{(\w+)\}"
_BETWEEN_PARTS = "[:/@?#;&=]"
_SCHEME = r"(?i)[a-z][a-z0-9+.-]+://"
_TOKEN = r"(?<=/)(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,}(?=/|$)"


def is_address(url: str) -> bool:
    """Returns whether a league's `url` is fetched over the network, rather than being a path."""
    return re.match(_SCHEME, url) is not None


def shown(url: str | Path) -> str:
    """Returns an address as a message may show it.

    One with a slip in it is taken for a path, so paths are cut too.
    """
    text = str(url)
    scheme = re.match(_SCHEME, text)
    with suppress(OSError, ValueError):
        if not scheme and Path(text).exists():
            return text
    start, rest = (scheme[0], text[scheme.end() :]) if scheme else ("", text)
    kept = re.split(r"[?#;&]|[^/?#;&]*=", rest, maxsplit=1)[0]
    if "@" in rest[len(kept) :] and "@" not in kept and re.search(r":(?!\d+/|[/\\])", kept):
        return start + "..."  # the cut may have fallen inside a password
    kept = kept.rpartition("@")[2]
    has_host = scheme or re.search(r"\w\.[a-z]{2,}(:\d+)?/", kept)
    return start + (re.sub(_TOKEN, "...", kept) if has_host else kept)


def without_keys(text: str, url: str, shortest: int = 1) -> str:
    """Returns another program's words, less every part of `url` that `shown` leaves out."""
    parts = set(re.split(_BETWEEN_PARTS, url)) - set(re.split(_BETWEEN_PARTS, shown(url)))
    parts |= {os.environ.get(name, "") for name in re.findall(VARIABLE, url)}
    parts = {part for part in parts if len(part) >= shortest}
    for part in sorted({*parts, *map(unquote, parts), *map(quote, parts)}, key=len, reverse=True):
        text = text.replace(part, "...")
    return text

"""What kind of file has come, and which other goes with it. Nothing here waits for pandas."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from config.addresses import is_address
from config.errors import RamsError
from config.feeds import FEEDS
from config.models import League

_FIRST_ROW = rb"(\xef\xbb\xbf)?\s*\d+, *\d{8}(, *\d+, *(1|0|-1), *\d+){2}\s"

Content = TypeVar("Content")


def is_masseys(body: bytes) -> bool:
    return re.match(_FIRST_ROW, body[:200] + b"\n") is not None


def feed_of(body: bytes, league: League) -> str:
    """Returns the feed that reads a file.

    A user's file may be a saved copy of a public feed, whose traps a table would fall into.
    """
    ends = (body[:65536] + body[-65536:]).decode("latin-1")  # Parquet names its columns last
    ends = ends.replace("\x00", "") if ends.startswith(("\xff\xfe", "\xfe\xff")) else ends
    for name, feed in FEEDS.items() if not (league.source.is_public or league.columns) else ():
        if feed.looks_like and re.match(feed.looks_like, ends, re.DOTALL):
            return name
    return league.feed


def read_companions(
    league: League,
    season: int | None,
    body: bytes,
    read: Callable[[str], Content],
    instead: Callable[[str], Content | None] | None = None,
) -> tuple[Content | None, Content | None]:
    """Returns what `read` gives for the companion of a file, and for its list of former names.

    A games file of Massey's needs its teams. For any other that fails, `instead` is asked.
    """
    url, feed = league.url_for(season), FEEDS[feed_of(body, league)]

    def is_there(beside: str) -> bool:
        return beside != url and (is_address(url) or Path(beside).exists())

    def optional(name: str | None) -> Content | None:
        beside = named_beside(url, name) if name else url
        try:
            return read(beside) if is_there(beside) else None
        except RamsError:
            return instead(beside) if instead else None

    if feed.is_public or not is_masseys(body):
        return optional(feed.companion), optional(feed.former_names)
    teams = league.url_for(season, league.teams) if league.teams else teams_beside(url)
    return read(teams) if league.teams or is_there(teams) else None, None


def teams_beside(url: str) -> str:
    return re.sub(r"games(?=[^/\\]*$)", "teams", url, flags=re.IGNORECASE)


def named_beside(url: str, name: str) -> str:
    if is_address(url):
        return re.sub(r"^([^/]*//[^?#]*/)[^/?#]*", rf"\g<1>{name}", url)
    return str(Path(url).with_name(name))

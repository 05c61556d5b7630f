"""What kind of file has come, and which other goes with it. Nothing here waits for pandas."""

import re
from pathlib import Path
from typing import NamedTuple

from config.addresses import is_address
from config.feeds import FEEDS
from config.models import League

_FIRST_ROW = rb"(\xef\xbb\xbf)?\s*\d+, *\d{8}(, *\d+, *(1|0|-1), *\d+){2}\s"


class Companion(NamedTuple):
    url: str
    is_needed: bool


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


def companion_of(league: League, season: int | None, body: bytes) -> Companion | None:
    """Returns where the names are for a games file of Massey's, or a feed's own companion."""
    url = league.url_for(season)
    if name := FEEDS[feed_of(body, league)].companion:
        return _if_there(Companion(named_beside(url, name), False), url)
    if league.source.is_public or not is_masseys(body):
        return None
    if league.teams:
        return Companion(league.url_for(season, league.teams), True)
    return _if_there(Companion(teams_beside(url), True), url)


def former_names_of(league: League, season: int | None, body: bytes) -> Companion | None:
    url, name = league.url_for(season), FEEDS[feed_of(body, league)].former_names
    return _if_there(Companion(named_beside(url, name), False), url) if name else None


def _if_there(beside: Companion, url: str) -> Companion | None:
    return beside if beside.url != url and (is_address(url) or Path(beside.url).exists()) else None


def teams_beside(url: str) -> str:
    return re.sub(r"games(?=[^/\\]*$)", "teams", url, flags=re.IGNORECASE)


def named_beside(url: str, name: str) -> str:
    if is_address(url):
        return re.sub(r"^([^/]*//[^?#]*/)[^/?#]*", rf"\g<1>{name}", url)
    return str(Path(url).with_name(name))

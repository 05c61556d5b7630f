"""Whether a season that a feed lacks is an error, or simply not published yet."""

import logging
from collections.abc import Collection, Sequence

from config.errors import RamsError, in_runs
from config.models import League

log = logging.getLogger("rams")


def check_absent(
    name: str, league: League, source: str, absent: Sequence[int], stored: Collection[int]
) -> None:
    """Refuse the absence of a stored season, or of a named one that is past or years away."""
    year = league.today().year
    if gone := [season for season in absent if season in stored]:
        raise RamsError(
            f"Season {in_runs(gone)} is stored, but is now missing from {source}. "
            "The stored games stay. Check the url, or leave the season out of 'seasons'."
        )
    if league.seasons and (
        unknown := [season for season in absent if season not in (year, year + 1)]
    ):
        raise RamsError(f"There is no season {in_runs(unknown)} at {source}. Check the season.")
    if absent:
        log.warning("%s: the feed has not published season %s.", name, in_runs(absent))

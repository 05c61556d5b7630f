"""A user's own file of results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from config.errors import RamsError
from config.models import League, Settings
from config.settings import load_settings, validated
from rams_ratings.keywords import Season, as_rams_errors, question_of, season_of
from tasks.analysis.answers import framed
from tasks.analysis.forecasts.adjustments import Adjust
from tasks.analysis.question import Question

if TYPE_CHECKING:
    import pandas as pd

    from tasks.analysis.file_source import FileSource


def read_games(source: str | Path, season: Season | None = None, **settings: Any) -> pd.DataFrame:
    """Returns what `rams rate` reads from a path or an address, ready for `rams_core.rate`.

    That is one season, by default the last with a result, or "all". The keywords are a league's
    settings, such as `sport`, `columns` and `corrections`. Notices go to the logger `rams`.
    """
    if not isinstance(source, str | PathLike):
        raise RamsError("read_games takes a path or an address. A frame goes straight to rate.")
    league, number = _opened(source, None if season == "all" else season, settings, "read_games")
    return league.file.take() if season == "all" else league.rated_games(Question(season=number))


@as_rams_errors()
def read_standings(
    source: str | Path,
    season: Season | None = None,
    as_of: date | str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Returns a file's table. The keywords are a league's settings, such as `rules` and `table`."""
    from tasks.analysis.competition.asked_tables import ask_table

    league, number = _opened(source, season, settings, "read_standings")
    return framed(ask_table(league, question_of({"season": number, "as_of": as_of})))


@as_rams_errors()
def read_odds(
    source: str | Path,
    season: Season | None = None,
    as_of: date | str | None = None,
    what_if: Sequence[str] = (),
    *,
    adjust: Adjust = None,
    ratings: Mapping[str, float] | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Returns a file's odds.

    The keywords are a league's settings, such as `rules` and `simulations`.
    """
    from tasks.analysis.competition.asked_odds import ask_odds

    league, number = _opened(source, season, settings, "read_odds")
    asked = question_of(
        {"season": number, "as_of": as_of, "what_if": what_if, "adjust": adjust, "ratings": ratings}
    )
    return framed(ask_odds(league, asked))


def _opened(
    address: str | Path, season: Season | None, keywords: Mapping[str, Any], caller: str
) -> tuple[FileSource, int | None]:
    """Returns the file as a league, and the number that it gives the season."""
    from tasks.analysis.file_source import FileSource

    league = validated(League, {"url": str(address), **keywords}, caller)
    settings = load_settings() if league.forecast_from else Settings()
    number = season_of(season, lambda: {caller: FileSource(league, settings).season_years()})
    return FileSource(league, settings, number), number

"""From a caller's keywords to a `Question`, and the one kind of error that callers are promised."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from difflib import get_close_matches
from typing import Any

from config.errors import RamsError
from config.settings import validated
from rams_core.errors import GamesError
from tasks.analysis.question import Question
from warehouse.rankings import When

# The keywords that each kind of call takes.
OF_A_DAY = ("division", "conference", "group", "season", "as_of")
OF_A_SNAPSHOT = (*OF_A_DAY, "week", "version", "published_at", "official", "by")
OF_A_RANKING = (*OF_A_SNAPSHOT, "top", "what_if", "poll")
OF_A_TABLE = (*OF_A_DAY, "field", "poll", "official", "what_if")
OF_ODDS = (*OF_A_DAY, "adjust", "ratings", "field", "poll", "what_if", "simulations")
OF_FORECASTS = ("adjust", "ratings", "as_of", "week", "top")


def question_of(keywords: Mapping[str, Any], taken: Sequence[str] = ()) -> Question:
    """Returns a call's keywords, checked. `taken` are those that a caller may choose among."""
    for key in keywords.keys() - taken if taken else ():
        (nearest,) = get_close_matches(key, taken, n=1, cutoff=0)
        raise RamsError(
            f"unknown setting '{key}'. The nearest known one is '{nearest}'. "
            f"This call takes {', '.join(taken)}."
        )
    return validated(Question, dict(keywords), "")


def snapshot_of(choice: Mapping[str, Any] | str | date | None) -> When:
    """Returns which snapshot is meant, by keywords or by text as `rams diff` takes it: a day, a day
    and @version, or @version."""
    if isinstance(choice, str | date):
        day, at, version = str(choice).partition("@")
        choice = ({"as_of": day} if day or not at else {}) | ({"version": version} if at else {})
    return question_of(choice or {}, list(When.__annotations__)).when


def season_of(season: Any) -> int | None:
    return question_of({"season": season}).season


def seasons_of(seasons: Any) -> list[int]:
    is_single = isinstance(seasons, str) or not hasattr(seasons, "__iter__")
    return list(filter(None, map(season_of, [seasons] if is_single else seasons)))


@contextmanager
def as_rams_errors() -> Iterator[None]:
    """Turns the errors of rams_core into `RamsError`."""
    try:
        yield
    except GamesError as error:
        raise RamsError(str(error)) from error

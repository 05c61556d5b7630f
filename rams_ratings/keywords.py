"""From a caller's keywords to a `Question`, and the one kind of error that callers are promised."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from difflib import get_close_matches
from typing import Any

from config.errors import RamsError
from config.settings import built_in_leagues, validated
from rams_core.errors import GamesError
from rams_core.season_names import Years, first_of_two_years, numbers_for
from tasks.analysis.question import Question
from warehouse.rankings import When

Season = int | str  # a number, or a name such as 2025-26
YearsByLeague = Mapping[str, Mapping[int, Years]]  # and then by season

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


def season_of(season: Any, years_by_league: Callable[[], YearsByLeague]) -> int | None:
    """Returns a season's number. A name such as 2025-26 goes by the years of the leagues meant."""
    if not (first := first_of_two_years(season)):
        return question_of({"season": season}).season
    numbers = set[int]()
    for name, seasons in years_by_league().items():
        preset = built_in_leagues().get(name)
        numbers |= numbers_for(first, seasons, preset.season_is_end_year if preset else None)
    if len(numbers) != 1:
        raise RamsError(f"That could be season {first} or {first + 1}. Give one of those years.")
    return numbers.pop()


def seasons_of(seasons: Any, years_by_league: Callable[[], YearsByLeague]) -> list[int]:
    is_single = isinstance(seasons, str) or not hasattr(seasons, "__iter__")
    numbers = (
        season_of(season, years_by_league) for season in ([seasons] if is_single else seasons)
    )
    return list(filter(None, numbers))


@contextmanager
def as_rams_errors() -> Iterator[None]:
    """Turns the errors of rams_core into `RamsError`."""
    try:
        yield
    except GamesError as error:
        raise RamsError(str(error)) from error

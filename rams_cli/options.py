"""From the options that commands share to a league's source, and the question that it is asked."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from config.addresses import is_address
from config.errors import RamsError
from config.models import League, Settings
from config.rulebooks import USUAL_POINTS
from config.settings import built_in_leagues, validated
from rams_ratings import Archive
from rams_ratings.keywords import YearsByLeague, seasons_of
from tasks.analysis.checked_settings import checked_settings
from tasks.analysis.question import Question
from tasks.analysis.source import LeagueSource

Result = TypeVar("Result")
More = ParamSpec("More")


def archive_of(arguments: Namespace) -> Archive:
    settings = checked_settings(arguments.config)
    return Archive(settings.data_dir, settings)


def question_of(arguments: Namespace) -> Question:
    options = vars(arguments)
    return Question(**{key: options[key] for key in Question.model_fields if key in options})


def ask(
    arguments: Namespace,
    answer: Callable[Concatenate[LeagueSource, Question, More], Result],
    *more: More.args,
    **named: More.kwargs,
) -> Result:
    """Returns the answer to a command's question, from the league or the file that it names."""
    asked = question_of(arguments)
    with source_of(arguments, asked.season) as source:
        return answer(source, asked, *more, **named)


@contextmanager
def source_of(arguments: Namespace, season: int | None = None) -> Iterator[LeagueSource]:
    archive = archive_of(arguments)
    if is_a_file(arguments, archive.settings):
        from tasks.analysis.file_source import FileSource  # it needs pandas

        given = {"url": arguments.league, **file_options(arguments)}
        yield FileSource(validated(League, given, "The options"), archive.settings, season)
    else:
        with archive.source(arguments.league) as source:
            yield source


def number_seasons(arguments: Namespace) -> None:
    """Puts its league's number in the place of each --season that is given as two years."""
    archive, options = archive_of(arguments), vars(arguments)
    names = filter(None, options.get("leagues") or [options.get("league")])
    years_by_league = partial(archive.season_years, [*names])
    if is_a_file(arguments, archive.settings):
        years_by_league = partial(_years_of_the_file, arguments)
    numbers = seasons_of(arguments.season, years_by_league)
    arguments.season = numbers if isinstance(arguments.season, list) else numbers[0]


def _years_of_the_file(arguments: Namespace) -> YearsByLeague:
    with source_of(arguments) as source:
        return {source.name: source.season_years()}


def file_options(arguments: Namespace) -> dict[str, Any]:
    """Returns the options that were given for a file, as a league's settings."""

    def given(**values: Any) -> dict[str, Any]:
        return {key: value for key, value in values.items() if value not in (None, {})}

    options = vars(arguments)
    for key in ("seed_by", "legs", "away_goals"):
        if options.get(key) and not options.get("places") and not arguments.rules:
            raise RamsError(f"--{key.replace('_', '-')} needs --places.")
    columns: dict[str, str] = {}
    for role, header in arguments.column:
        if columns.setdefault(role, header) != header:
            raise RamsError(f"--column gives {role} two headers, {columns[role]} and {header}.")
    meanings: dict[str, dict[str, str]] = {}
    for header, value, meaning in arguments.value:
        meanings.setdefault(header, {})[value] = meaning
    points, usual = options.get("points"), USUAL_POINTS.get(arguments.sport, {})
    if points and "overtime_loss" in usual:  # hockey's 2-1-0
        points = {"overtime_loss": points["draw"]} | points
    points = given(**points or {}, no_result=options.get("no_result_points"))
    rules = given(
        tiebreakers=options.get("tiebreakers"),
        round_robin=options.get("round_robin"),
        regular_games=options.get("regular_games"),
        top=given(promotion=options.get("promoted")),
        bottom=given(relegation=options.get("relegated")),
    )
    return given(
        **{
            key: value
            for key, value in options.items()
            if key in League.model_fields.keys() - {"simulations"}
        },
        columns=columns,
        values=meanings,
        table=given(points=points, **rules),
        playoffs=given(
            places=options.get("places"),
            by=options.get("seed_by"),
            **{key: options.get(key) for key in ("best_of", "legs", "away_goals")},
        ),
    )


def is_a_file(arguments: Namespace, settings: Settings) -> bool:
    if arguments.command not in ("standings", "bracket", "odds"):
        return bool(arguments.command == "rate")
    name = arguments.league
    is_league = name in built_in_leagues() | settings.leagues
    if not is_league and (is_address(name) or Path(name).is_file() or Path(name).suffix):
        return True
    if options := file_options(arguments):
        raise RamsError(f"For a league, set {', '.join(options)} in rams.toml, and run it.")
    return False

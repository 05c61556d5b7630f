"""From the options that commands share to a league's source, and the question that it is asked."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from config.addresses import is_address
from config.errors import RamsError
from config.models import League, Settings
from config.rulebooks import USUAL_POINTS
from config.settings import built_in_leagues, validated
from rams_core.grouping import grouped
from rams_ratings import Archive
from rams_ratings.keywords import YearsByLeague, seasons_of
from tasks.analysis.checked_settings import checked_settings
from tasks.analysis.question import Question
from tasks.analysis.source import LeagueSource

if TYPE_CHECKING:
    from tasks.analysis.file_source import FileSource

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
    asked, archive = question_of(arguments), archive_of(arguments)
    if is_a_file(arguments, archive.settings):
        return answer(_file_of(arguments, archive.settings, asked.season), asked, *more, **named)
    with archive.source(arguments.league) as source:
        return answer(source, asked, *more, **named)


def number_seasons(arguments: Namespace) -> None:
    """Puts its league's number in the place of each --season that is given as two years."""
    numbers = seasons_of(arguments.season, partial(_season_years, arguments))
    arguments.season = numbers if isinstance(arguments.season, list) else numbers[0]


def _season_years(arguments: Namespace) -> YearsByLeague:
    archive, options = archive_of(arguments), vars(arguments)
    if is_a_file(arguments, archive.settings):
        return {"file": _file_of(arguments, archive.settings).season_years()}
    return archive.season_years([*filter(None, options.get("leagues") or [options.get("league")])])


def _file_of(arguments: Namespace, settings: Settings, season: int | None = None) -> "FileSource":
    from tasks.analysis.file_source import FileSource  # it needs pandas

    given = {"url": arguments.league, **file_options(arguments)}
    return FileSource(validated(League, given, "The options"), settings, season)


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
    points, usual = options.get("points"), USUAL_POINTS.get(arguments.sport, {})
    if points and "overtime_loss" in usual:  # hockey's 2-1-0
        points = {"overtime_loss": points["draw"]} | points
    table = given(
        points=given(**points or {}, no_result=options.get("no_result_points")),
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
        values={header: dict(meanings) for header, meanings in grouped(arguments.value).items()},
        table=table,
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

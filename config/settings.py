"""Reading rams.toml, over the built-in leagues."""

import tomllib
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from config.addresses import is_address, shown
from config.errors import RamsError
from config.links import forecast_sources, linked
from config.models import League, Settings

DEFAULT_PATH = Path("rams.toml")
PATH_KEYS = ("url", "history_url", "lines_url", "teams", "corrections", "team_list", "former_names")
OTHER_SOURCES = ("history_url", "second_url", "lines_url", "combine")

Model = TypeVar("Model", bound=BaseModel)


def load_settings(named: Path | None = None, folder: Path = Path()) -> Settings:
    """Returns the settings in a named file, or in rams.toml if there is one, with all paths
    absolute."""
    path = folder / (named or DEFAULT_PATH)
    values = read_toml(path, "settings") if named or path.exists() else {}
    if isinstance(leagues := values.get("leagues"), dict):
        leagues |= {
            name: _with_paths_beside(path, _preset_for(name, given, leagues) | given)
            for name, given in leagues.items()
            if isinstance(given, dict)
        }
    if isinstance(lake := values.get("export_dir"), str) and lake and not is_address(lake):
        values["export_dir"] = str(_beside(path, lake))
    settings = validated(Settings, values, str(path))
    known = known_leagues(settings)
    leagues = {name: linked(name, known, str(path)) for name in settings.leagues}
    folders = {
        key: _beside(path, given)
        for key, given in (("data_dir", settings.data_dir), ("report_dir", settings.report_dir))
        if given
    }
    settings._path = path.absolute()
    return settings.model_copy(update={"leagues": leagues, **folders})


def _with_paths_beside(path: Path, league: dict[str, Any]) -> dict[str, Any]:
    """Returns a league's keys, with its files looked for beside the settings at `path`."""
    for key in PATH_KEYS:
        if isinstance(url := league.get(key), str) and (url := url.strip()):
            league[key] = url if is_address(url) else str(_beside(path, url))
    if isinstance(polls := league.get("polls"), dict):
        league["polls"] = {poll: _beside(path, str(polls[poll])) for poll in polls}
    return league


def _preset_for(name: str, given: Collection[str], listed: Collection[str]) -> dict[str, Any]:
    """Returns what a league takes from the built-in one of its name, by the keys it was `given`."""
    preset = _presets().get(name, {})
    if "combine" in given and "url" in preset:
        return {}
    if "url" not in given and "feed" not in given:
        return preset
    # Whoever has chosen a source does not expect another to be asked as well.
    return {
        key: value
        for key, value in preset.items()
        if key not in OTHER_SOURCES and (key != "forecast_from" or value in listed)
    }


def select_leagues(
    settings: Settings, names: Sequence[str], seasons: Sequence[int] | None = None
) -> Settings:
    """Returns the settings narrowed to some leagues, built in or not. No names means the file's."""
    known = built_in_leagues() | settings.leagues
    if not names and not settings.leagues:
        raise RamsError(f"Name a league ({', '.join(known)}), or list your leagues in rams.toml.")
    if unknown := [name for name in names if name not in known]:
        raise RamsError(
            f"Unknown league '{unknown[0]}'. Choose from {', '.join(known)}, "
            f"or add [leagues.{unknown[0]}] to rams.toml."
        )
    narrowed = {"seasons": tuple(seasons)} if seasons else {}
    return settings.only(
        {name: known[name].model_copy(update=narrowed) for name in names or settings.leagues}
    )


def validated(model: type[Model], values: dict[str, Any], source: str) -> Model:
    """Returns a `model`, or raises one message that names the source and the first bad setting."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        steps = (f" number {at + 1}" if isinstance(at, int) else f".{at}" for at in first["loc"])
        key = "".join(steps).removeprefix(".")
        reason = {
            "missing": "this setting is required",
            "tuple_type": "expected a list, such as [2023, 2024]",
            "list_type": f"expected entries headed [[{key}]], with double brackets",
            "model_type": "expected a [section] of settings",
        }.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise RamsError(": ".join(filter(None, (source, key, f"{reason}.")))) from None


def built_in_leagues() -> dict[str, League]:
    known = {name: League(**preset) for name, preset in _presets().items()}
    return known | {name: linked(name, known, name) for name in known if known[name].combine}


def known_leagues(settings: Settings) -> dict[str, League]:
    return built_in_leagues() | settings.every_league


def with_their_sources(settings: Settings) -> Settings:
    """Returns them with the leagues that theirs draw on, each before any that needs it."""
    known, seen = known_leagues(settings), set[str]()

    def in_order(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            if name not in seen:
                seen.add(name)
                yield from in_order([*known[name].combine, *forecast_sources(known, name)])
                yield name

    return settings.only({name: known[name] for name in in_order(settings.leagues)})


def title_of(settings: Settings, name: str) -> str:
    league = known_leagues(settings).get(name)
    return league.title if league and league.title else name


def write_starter(path: Path | None, leagues: Sequence[str], has_a_site: bool = True) -> Path:
    names = select_leagues(Settings(), leagues).leagues if leagues else ()
    text = _packaged("starter.toml").format(
        leagues="".join(f"[leagues.{name}]\n" for name in names) or "# [leagues.nfl]\n",
        unless="" if has_a_site else "# ",
    )
    path = path or DEFAULT_PATH
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise RamsError(f"{path} exists already. Edit it, or name another with --config.") from None
    return path


@cache
def _presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads(_packaged("leagues.toml"))


def _packaged(name: str) -> str:
    return files("config").joinpath(name).read_text(encoding="utf-8")


def read_toml(path: Path, what: str) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise RamsError(f"Cannot read the {what} in {shown(path)}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise RamsError(f"{path} is not in UTF-8, which TOML requires. Save it so.") from error
    except tomllib.TOMLDecodeError as error:
        raise RamsError(f"{path} is not valid TOML: {error}.") from error


def _beside(settings_path: Path, path: str | Path) -> Path:
    return settings_path.absolute().parent / Path(path).expanduser()

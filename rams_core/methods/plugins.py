"""Ratings from other packages. Each is known by its entry point, and imported only to rate."""

import re
import zlib
from collections.abc import Mapping
from importlib.metadata import entry_points

from rams_core.methods.declarations import Column, Method

GROUP = "rams_ratings.ratings"
# Columns that stand beside the ratings in some view or answer, less any _rank, home_ or away_.
TAKEN = {
    "snapshot_id", "league", "season", "week", "as_of", "version", "previous_as_of", "rowid",
    "team", "team_id", "division", "conference", "group", "group_name", "overall", "list",
    "wins", "losses", "ties", "record", "score", "rank", "ranking", "rating", "seed", "table",
    "advantage", "forecast", "forecast_rating", "elo", "market", "lor", "games", "dominance",
    "missing_games",
}  # fmt: skip


def plugin_method(
    name: str, credit: str, means: str, function: str = "", version: int = 0
) -> Method:
    title = name.replace("_", " ").capitalize()
    columns = [
        Column(name, name, title, means, format=",.3f"),
        Column(f"{name}_rank", name, title, means, "rank", of=name, shows=[name]),
    ]
    return Method(name, credit, "own-rating.md", function, version, columns)


def is_free(name: str, ours: Mapping[str, Method]) -> bool:
    """Returns whether a plug-in may have the name, which goes into SQL and addresses as it is."""
    columns = (column.name for method in ours.values() for column in method.columns)
    taken = {*TAKEN, *ours, *(column.removesuffix("_rank") for column in columns)}
    taken |= {fact for method in ours.values() for fact in method.facts}
    is_plain = re.fullmatch("[a-z][a-z0-9_]{0,39}", name)
    return bool(is_plain) and name not in taken and not name.endswith(("_rank", "_change"))


def installed(ours: Mapping[str, Method]) -> tuple[dict[str, Method], list[str]]:
    """Returns the plug-ins by name, and why any other is left out."""
    plugins, refused = dict[str, Method](), list[str]()
    for point in sorted(entry_points(group=GROUP), key=lambda point: (point.name, point.value)):
        assert point.dist
        about = point.dist.metadata.json
        if not is_free(point.name, ours) or point.name in plugins:
            refused.append(
                f"the rating '{point.name}' of {about['name']} is left out. Give it a name that no "
                "column or other rating has, in small letters, digits and underscores."
            )
            continue
        author = f", by {about['author']}" if about.get("author") else ""
        credit = f"the package {about['name']}{author}"
        means = str(about.get("summary") or f"A rating from {about['name']}.")
        if not means.endswith((".", "?", "!")):
            means += "."
        version = zlib.crc32(f"{about['version']} {point.value}".encode()) >> 1
        plugins[point.name] = plugin_method(point.name, credit, means, point.value, version)
    return plugins, refused

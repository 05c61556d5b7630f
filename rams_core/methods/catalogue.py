"""Every rating method. Reading it imports no numerical library, so queries may."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

from rams_core.methods.declarations import Column, Method
from rams_core.methods.plugins import installed


def _read() -> dict[str, Method]:
    text = files(__package__).joinpath("catalogue.toml").read_text(encoding="utf-8")
    methods = {}
    for name, entry in tomllib.loads(text).items():
        columns = []
        for key, facts in entry.pop("columns").items():
            usual = {"kind": "rank", "shows": [facts.get("of")]} if key.endswith("_rank") else {}
            columns.append(Column(key, name, **usual | facts))
        methods[name] = Method(name, columns=columns, **entry)
    return methods


BUILT_IN = _read()
PLUGINS, REFUSED_PLUGINS = installed(BUILT_IN)
METHODS = BUILT_IN | PLUGINS
COLUMNS = {column.name: column for method in METHODS.values() for column in method.columns}
RANKS = {name: column for name, column in COLUMNS.items() if column.kind == "rank"}
# A stored table must open without any plug-in, so only these can seed teams or break ties.
BUILT_IN_RANKS = {name: rank for name, rank in RANKS.items() if rank.method in BUILT_IN}
# It rises with any method's version, and a new method leaves it as it is.
METHODS_VERSION = 1 + sum(method.version - 1 for method in BUILT_IN.values())
# Every list rests on these two, which take next to no time.
ALWAYS_RATED = ("rams", "links")


def with_needs(names: Iterable[str]) -> list[str]:
    """Returns those methods and the ones that they need, in the order in which they are run."""
    wanted = {needed for name in names for needed in (name, *METHODS[name].needs)}
    return [name for name in METHODS if name in wanted]

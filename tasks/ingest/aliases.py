"""An index of some teams, with the aliases of their league."""

from collections.abc import Iterable, Mapping

import pandas as pd

from config.rulebooks import RULEBOOKS, rules_in
from rams_core.games import names_in
from rams_core.names import TeamIndex


def team_index(
    teams: pd.DataFrame | Iterable[tuple[str, str]],
    rules: str | None = None,
    former: Mapping[str, str] | None = None,
) -> TeamIndex:
    """Returns an index of the teams of some games, or of pairs of an id and a name.

    Its aliases are those of the rule book `rules`. With none named, they are those of any rule
    book of whose listed teams at least half are here.
    """
    pairs = names_in(teams) if isinstance(teams, pd.DataFrame) else list(teams)
    if rules:
        return TeamIndex(pairs, rules_in(rules, None).get("aliases"), former)
    aliases: dict[str, list[str]] = {}
    for listed in filter(None, (rules_in(book, None).get("aliases") for book in RULEBOOKS)):
        index = TeamIndex(pairs, listed)
        if 2 * sum(1 for name in listed if index.surely(name)) >= len(listed):
            aliases |= listed
    return TeamIndex(pairs, aliases, former)

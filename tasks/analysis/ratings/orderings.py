"""Each way to list a ranking, from the catalogue."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from config.errors import RamsError
from config.models import League
from rams_core.methods.catalogue import COLUMNS, METHODS, RANKS, with_needs
from rams_core.methods.declarations import Column, Method
from warehouse.queries import AnyRow

# It is no part of a snapshot, and is worked out when asked for.
FORECAST_RATING = "forecast_rating"


class Ordering(NamedTuple):
    keys: Sequence[str]
    rank: str
    ratings: Sequence[str]

    @property
    def method(self) -> Method:
        return METHODS[RANKS[self.rank].method]

    @property
    def methods(self) -> set[str]:
        """Returns the methods of the columns that a list in this order prints or goes by."""
        names = *self.keys, self.rank, *self.ratings
        return {COLUMNS[name].method for name in names if name in COLUMNS}

    @property
    def goes_by_rank(self) -> bool:
        """Returns False for a rating that has no rank of its own."""
        return self.keys[0] == self.rank

    @property
    def rank_title(self) -> str:
        """Returns the rank's heading.

        A rank that is not the table's order must say which one it is.
        """
        return "Rank" if self.goes_by_rank else RANKS[self.rank].title

    @property
    def rating(self) -> str:
        """Returns the rating that it goes by, or the nearest. Of a ratio, that is any log."""
        rating = next(key for key in (*self.keys, *self.ratings) if key not in (*RANKS, "team_id"))
        return f"log10_{rating}" if f"log10_{rating}" in COLUMNS else rating

    def sort(self, teams: Iterable[AnyRow]) -> list[AnyRow]:
        """Returns the teams with the best first. Equals keep their order."""

        def place(team: AnyRow, key: str) -> tuple[bool, Any]:
            value = team[key] or 0
            return team[key] is None, value if key in (*RANKS, "team_id") else -value

        return sorted(teams, key=lambda team: [place(team, key) for key in self.keys])


def _by_rank(rank: Column) -> Ordering:
    return Ordering([rank.name, *filter(None, [rank.then or rank.of])], rank.name, rank.shows)


def _by_rating(rating: Column) -> Ordering:
    own = [rank for rank in RANKS.values() if rank.method == rating.method]
    rank = (
        RANKS[rating.rank] if rating.rank else min(own, key=lambda one: one.shows[0] != rating.name)
    )
    if rank.of == rating.name:
        return _by_rank(rank)
    is_shown = rating.name in rank.shows or rating.kind == "ratio"
    return Ordering(
        [rating.name], rank.name, [*rank.shows] if is_shown else [*rank.shows, rating.name]
    )


ORDERINGS = {
    **{name: _by_rank(rank) for name, rank in RANKS.items()},
    **{
        name: _by_rating(one)
        for name, one in COLUMNS.items()
        if one.kind in ("rating", "ratio") and one.lists_teams
    },
    "wins": Ordering(["wins"], "rams_rank", RANKS["rams_rank"].shows),
}


def ordering_by(column: str) -> Ordering:
    if column not in ORDERINGS:
        raise RamsError(f"Cannot order by '{column}'. Choose from {', '.join(ORDERINGS)}.")
    return ORDERINGS[column]


def chosen_methods(league: League) -> list[str]:
    """Returns the methods of the setting `ratings` and of the league's own ranking, or else all."""
    names = list(METHODS) if league.ratings is None else [*map(str.lower, league.ratings)]
    if unknown := [name for name in names if name not in METHODS]:
        raise RamsError(
            f"The setting ratings has no method '{unknown[0]}'. Choose from {', '.join(METHODS)}."
        )
    own = ORDERINGS.get(league.ranking or "")
    return with_needs([*names, own.method.name] if own else names)

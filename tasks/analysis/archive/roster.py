"""A league's teams across its seasons, through their changes of name."""

from collections import defaultdict
from functools import lru_cache

from duckdb import DuckDBPyConnection

from tasks.analysis.archive.renames import renames
from warehouse.site import champions, team_names


class Roster:
    def __init__(self, db: DuckDBPyConnection, league: str) -> None:
        rows, self.renames = team_names(db, league), renames(db, league)
        self.champions = champions(db, league)  # by season, the name of each id
        last = {team_id: season for season, team_id, _ in rows}
        # An id that plays on is another team's, whatever became of it in one season.
        self._heirs = {
            rename.team_id: rename.heir_id
            for rename in self.renames
            if rename.heir_id != rename.team_id
            and last.get(rename.team_id, rename.season - 1) < rename.season
        }
        self.names = defaultdict[str, list[str]](list)  # by franchise, the newest last
        self._ids: dict[tuple[str, int], str] = {}
        for season, team_id, name in rows:
            self.names[self.franchise(team_id)].append(name)
            self._ids[self.franchise(team_id), season] = team_id

    def franchise(self, team_id: str) -> str:
        """Returns the id that a team has now."""
        for _ in self._heirs:  # no line of heirs is longer
            team_id = self._heirs.get(team_id, team_id)
        return team_id

    def titles_of(self, team_id: str) -> list[int]:
        return [
            season for season, ids in self.champions.items() if self.id_in(season, team_id) in ids
        ]

    @property
    def names_now(self) -> dict[str, str]:
        """Returns the newest name of every id that there has been."""
        return {key: self.names[franchise][-1] for (franchise, _), key in self._ids.items()}

    def id_in(self, season: int, team_id: str) -> str | None:
        """Returns the id that a team had in a season, if it played then."""
        return self._ids.get((self.franchise(team_id), season))


roster_of = lru_cache(1)(Roster)

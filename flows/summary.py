"""What a run hands back to whoever called it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from config.errors import RamsError, in_runs
from warehouse.games import GameChanges
from warehouse.snapshots import StoredSnapshot

MADE_KINDS = ("ratings", "tables", "forecasts", "odds")


@dataclass(frozen=True)
class LeagueSummary:
    league: str
    games: list[GameChanges]  # one for each season whose games changed
    snapshots: list[StoredSnapshot]  # the rankings that were stored
    tables: int  # this and the next two count the sets that were stored
    forecasts: int
    odds: int
    notices: list[str]
    error: str | None
    problem: str | None = None  # what makes `rams status` fail, though this run did not
    ratings: int = 0  # the methods that were stored, in new snapshots and old ones

    @property
    def game_counts(self) -> dict[str, int]:
        return {
            "added": sum(season.added for season in self.games),
            "newly played": sum(season.played for season in self.games),
            "changed": sum(season.changed for season in self.games),
            "withdrawn": sum(season.withdrawn for season in self.games),
        }

    def __str__(self) -> str:
        behind = f"\n{self.league} is not up to date: {self.problem}." if self.problem else ""
        if not self.games and not self.snapshots:
            made = [kind for kind in MADE_KINDS if getattr(self, kind)]
            words = f"no game changed, and it has new {', '.join(made)}"
            return f"{self.league}: {words if made else 'nothing changed'}.{behind}"
        games = _counts(self.game_counts, [season.season for season in self.games])
        revised = sum(snapshot.version > 1 for snapshot in self.snapshots)
        snapshots = _counts(
            {"new": len(self.snapshots) - revised, "in a new version": revised},
            [snapshot.season for snapshot in self.snapshots],
        )
        return f"{self.league} games: {games}.\n{self.league} snapshots: {snapshots}.{behind}"


@dataclass(frozen=True)
class Summary:
    run_id: int  # of the table `runs`
    leagues: dict[str, LeagueSummary]
    exported: list[str]  # the partitions that were written, under export_dir

    @property
    def has_changes(self) -> bool:
        return any(
            league.games or league.ratings or league.tables or league.forecasts or league.odds
            for league in self.leagues.values()
        )

    def __str__(self) -> str:
        return "\n".join(map(str, self.leagues.values()))


class RunError(RamsError):
    """Part of a run failed. The rest was published, and is in `summary`."""

    def __init__(self, message: str, summary: Summary | None = None) -> None:
        super().__init__(message)
        self.summary = summary
        self.is_reported = True  # the run has told any webhook of each league's failure


def _counts(counts: Mapping[str, int], seasons: Sequence[int]) -> str:
    words = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"{words} ({in_runs(sorted(set(seasons)))})" if words else "no change"

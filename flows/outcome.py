"""What a run did."""

from dataclasses import dataclass, field

from config.errors import RamsError, describe
from warehouse.games import GameChanges
from warehouse.snapshots import StoredSnapshot


@dataclass
class LeagueOutcome:
    league: str
    games: list[GameChanges] = field(default_factory=list)
    snapshots: list[StoredSnapshot] = field(default_factory=list)
    errors: list[Exception] = field(default_factory=list)


class RunError(RamsError):
    """Part of a run failed. The rest was published."""

    def __init__(self, outcomes: list[LeagueOutcome]) -> None:
        super().__init__("\n".join(_failure(outcome) for outcome in outcomes if outcome.errors))
        self.outcomes = outcomes


def _failure(outcome: LeagueOutcome) -> str:
    first, *others = outcome.errors
    more = f" {len(others)} more of its files or seasons failed too." if others else ""
    return f"{outcome.league}: {describe(first)}{more}"

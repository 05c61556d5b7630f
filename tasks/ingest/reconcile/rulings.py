"""The corrections of a table that no table applies."""

from collections.abc import Collection

from config.corrections import Corrections, Ruling, is_pending
from config.errors import in_runs
from config.models import League
from rams_core.notices import Notice


def idle_rulings(
    league: League, corrections: Corrections, seasons: Collection[int] | None
) -> list[Notice]:
    """Returns a notice for each. `seasons` are all that there are."""
    rulings: list[Ruling] = [*corrections.deduct, *corrections.order, *corrections.withdraw]
    return [
        Notice(
            f"a correction of the table names season {ruling.season}, which has no games. "
            f"There are games in {in_runs(sorted(seasons))}.",
            "unknown_season",
        )
        for ruling in rulings
        if seasons and ruling.season not in seasons
    ] + [
        Notice(
            f"a correction of the table waits for {ruling.date}.", "pending_ruling", may_end=True
        )
        for ruling in rulings
        if is_pending(ruling, league)
    ]

"""Name a snapshot as official, with its table and seeds."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

import pandas as pd

from config.clock import utc_now
from config.errors import RamsError
from config.models import Settings
from rams_core.notices import all_but
from tasks.analysis.competition.standings import Standings, standings_of
from tasks.analysis.competition.stored_tables import stored_state
from tasks.analysis.ratings.ranking import gap_in
from tasks.steps.outputs import amending
from warehouse.appending import append_row
from warehouse.files import open_published
from warehouse.rankings import find_ranking
from warehouse.standings import add_standings, freezes

LONGEST_LABEL = 200


def freeze(
    settings: Settings,
    league: str,
    label: str,
    season: int | None,
    as_of: date | None,
    follow_up: Callable[[], None],
) -> Standings:
    if not 0 < len(label := label.strip()) <= LONGEST_LABEL:
        raise RamsError(f"Give a label of 1 to {LONGEST_LABEL} characters.")
    with open_published(settings.data_dir) as db:
        find_ranking(db, league)  # so that a mistyped name makes no folder and takes no lock
    with amending(settings, follow_up) as db:
        ranking = find_ranking(db, league, season=season, as_of=as_of)
        snapshot = ranking.snapshot
        if gap := gap_in(ranking):
            raise RamsError(f"Nothing was frozen. {gap}")
        if any(
            earlier["label"].casefold() == label.casefold()
            for earlier in freezes(db, league, snapshot["season"])
        ):
            raise RamsError(f"'{label}' is frozen already, and never changes. Choose another.")
        table = standings_of(stored_state(db, league, snapshot["season"], as_of))
        number = add_standings(
            db,
            table.setup,
            {"team_standings": pd.DataFrame(table.teams)},
            league=league,
            season=table.season,
            as_of=as_of or max(snapshot["as_of"], table.as_of or date.min),
            fingerprint="",
            missing_games=table.missing_games,
        )
        append_row(
            db,
            "freezes",
            label=label,
            snapshot_id=snapshot["snapshot_id"],
            standings_id=number,
            created_at=utc_now(),
        )
    # The bracket no longer keeps to any earlier freeze.
    table = replace(table, notices=all_but(table.notices, "official_seeds"))
    if table.as_of and table.as_of < snapshot["as_of"]:
        return table.telling(
            f"The frozen ranking counts playoff games, through {snapshot['as_of']}. For the one "
            f"behind the seeds, freeze with --as-of {table.as_of}."
        )
    return table

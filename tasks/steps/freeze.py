"""Name a snapshot as official, with its table and seeds."""

from datetime import date

import pandas as pd

from config.errors import RamsError
from config.models import Settings
from tasks.analysis.competition.standings import Standings, standings_of
from tasks.analysis.competition.stored_tables import stored_state
from tasks.analysis.ratings.ranking import gap_in
from tasks.steps.outputs import refresh_outputs
from warehouse.files import open_master, open_published
from warehouse.lock import locked
from warehouse.publishing import check_master, publish
from warehouse.rankings import find_ranking
from warehouse.standings import add_freeze, add_standings, freezes

LONGEST_LABEL = 200


def freeze(
    settings: Settings, league: str, label: str, season: int | None, as_of: date | None
) -> Standings:
    if not 0 < len(label := label.strip()) <= LONGEST_LABEL:
        raise RamsError(f"Give a label of 1 to {LONGEST_LABEL} characters.")
    with open_published(settings.data_dir) as db:
        find_ranking(db, league)  # so that a mistyped name makes no folder and takes no lock
    with locked(settings.data_dir):
        check_master(settings.data_dir)
        with open_master(settings.data_dir) as db:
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
            day = as_of or max(snapshot["as_of"], table.as_of or date.min)
            setup, rows = (
                table.setup.model_dump_json(exclude_defaults=True),
                pd.DataFrame(table.teams),
            )
            number = add_standings(
                db, league, table.season, day, setup, "", rows, table.missing_games
            )
            add_freeze(db, label, snapshot["snapshot_id"], number)
        publish(settings.data_dir)
        refresh_outputs(settings)
    if table.as_of and table.as_of < snapshot["as_of"]:
        return table.telling(
            f"The frozen ranking counts playoff games, through {snapshot['as_of']}. For the one "
            f"behind the seeds, freeze with --as-of {table.as_of}."
        )
    return table

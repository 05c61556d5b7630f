"""Store several leagues' games as those of one."""

from config.corrections import load_corrections
from config.errors import RamsError
from config.models import Settings
from tasks.ingest.reconcile.across import as_one_league, joined
from tasks.ingest.reconcile.corrections import Corrector
from tasks.ingest.reconcile.identity import with_feed_scores
from tasks.steps.load import Loaded
from warehouse.files import open_master
from warehouse.games import COMBINED, record_games, stored_seasons
from warehouse.readings import games_with_readings, record_readings


def combine(settings: Settings, name: str) -> Loaded:
    """Returns what changed in a combined league.

    Each team's division is the longest league that it is in that season.
    """
    league = settings.leagues[name]
    corrections = load_corrections(league.corrections)
    with open_master(settings.data_dir) as db:
        members = {member: games_with_readings(db, member) for member in league.combine}
        if not (stored := {member: games for member, games in members.items() if len(games)}):
            raise RamsError(f"None of {', '.join(members)} has a game to combine.")
        games, divisions, doubts = joined(stored, corrections.merge)
        games = as_one_league(games[~games["is_repeat"]], divisions)
        every = sorted({*games["season"].tolist(), *stored_seasons(db, name)})
        seasons = [
            season for season in league.seasons or every if season >= (league.first_season or 0)
        ]

        corrector = Corrector(corrections.model_copy(update={"merge": {}}), league)
        games = corrector.apply(with_feed_scores(games), None, seasons)
        changes = record_games(db, name, seasons, games, [], [], (COMBINED, None))
        record_readings(db, name, games)
    absent = [
        f"{member} has no games yet, so it is left out."
        for member in members
        if member not in stored
    ]
    return Loaded(changes, [*absent, *doubts, *corrector.remarks()], league.sport)

"""Take a league out of the current views and the site. Its history stays."""

from config.errors import RamsError
from config.models import Settings
from tasks.steps.outputs import amending
from warehouse.files import open_published
from warehouse.runs import current_leagues, record_retirement


def retire(settings: Settings, league: str) -> None:
    with open_published(settings.data_dir) as db:
        current = sorted({*current_leagues(db, "snapshots"), *current_leagues(db, "runs")})
    if league not in current:
        raise RamsError(
            f"'{league}' is not a current league. Those are: {', '.join(current) or 'none'}."
        )
    with amending(settings) as db:
        record_retirement(db, league)

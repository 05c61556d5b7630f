"""Parse one fetched file, and record how its games differ from the stored ones."""

import pandas as pd
from prefect import task
from prefect.cache_policies import NO_CACHE

from config.errors import RamsError, in_runs
from config.models import League, Settings
from tasks.corrections import Corrector
from tasks.feeds import ParsedFile, parse_file
from tasks.fetch import FeedFile
from tasks.seasons import check_absent
from tasks.sources import RawArchive
from warehouse.files import open_master
from warehouse.games import GameChanges, record_games, stored_seasons

# A feed that loses more results than this at once is more likely broken than corrected.
MOST_RESULTS_LOST = 5


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="load {file.source}")
def load(
    settings: Settings, name: str, file: FeedFile, corrector: Corrector, accept_withdrawals: bool
) -> tuple[list[GameChanges], list[str]]:
    """Store the file's games as corrected, all or none. Also says which rows were set aside."""
    league = settings.leagues[name]
    body = RawArchive(settings.data_dir).read(file.sha256)
    parsed = parse_file(body, file.source, league, file.season)
    _check_division(league, parsed.games, file)
    games = corrector.apply(parsed.games)

    with open_master(settings.data_dir) as db:
        seasons = _seasons_covered(name, league, file, parsed, stored_seasons(db, name))
        set_aside = [row for row in parsed.set_aside if row.season in (None, *seasons)]
        changes = record_games(
            db,
            name,
            seasons,
            games[games["season"].isin(seasons)],
            [row.game_id for row in parsed.set_aside if row.game_id],
            [file.sha256],
        )
        lost = sum(season.results_lost for season in changes)
        if lost > MOST_RESULTS_LOST and not accept_withdrawals:
            where = in_runs([season.season for season in changes if season.results_lost])
            raise RamsError(
                f"{file.source} lacks {lost} stored results of season {where}, so it was not "
                "loaded. If they are really gone, run again with --accept-withdrawals."
            )
    return changes, [f"set aside a row of {file.source}, {row.message}" for row in set_aside]


def _seasons_covered(
    name: str, league: League, file: FeedFile, parsed: ParsedFile, stored: list[int]
) -> list[int]:
    """The seasons for which this file is the whole truth: a game that it lacks is withdrawn."""
    present = {int(season) for season in parsed.games["season"].unique()}
    if file.season is not None:
        if not present:
            check_absent(name, league, file.source, [file.season], stored)
        return [file.season]
    if not present:
        raise RamsError(f"{file.source} has a header and no games.")
    if not league.seasons:
        return sorted(present.union(stored))
    source = f"{file.source}, which has {in_runs(sorted(present))}"
    check_absent(name, league, source, sorted(set(league.seasons) - present), stored)
    return sorted(league.seasons)


def _check_division(league: League, games: pd.DataFrame, file: FeedFile) -> None:
    divisions = {*games["home_division"].dropna(), *games["away_division"].dropna()}
    if len(games) and league.ranked_division not in (None, *divisions):
        raise RamsError(
            f"{file.source} has no team in the ranked_division '{league.ranked_division}'. "
            f"Its divisions are: {', '.join(sorted(divisions)) or 'nothing'}."
        )

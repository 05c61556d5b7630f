"""Parse one fetched file, and record how its games differ from the stored ones."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from config.errors import RamsError, in_runs
from config.models import League, Settings
from tasks.corrections import Corrector
from tasks.feeds import ParsedFile, parse_file
from tasks.feeds.checks import check_division
from tasks.feeds.identity import with_feed_scores, with_stored_ids
from tasks.fetch import FeedFile
from tasks.seasons import check_absent
from tasks.sources import RawArchive
from warehouse.files import open_master
from warehouse.games import GameChanges, feed_scores, record_games, stored_seasons

# A feed that loses more results than this at once is more likely broken than corrected.
MOST_RESULTS_LOST = 5


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="load {file.source}")
def load(
    settings: Settings, name: str, file: FeedFile, corrector: Corrector, accept_withdrawals: bool
) -> tuple[list[GameChanges], list[str]]:
    """Store the file's games as corrected, all or none. Also returns what the user should know."""
    league, archive = settings.leagues[name], RawArchive(settings.data_dir)
    teams = archive.read(file.teams_sha256) if file.teams_sha256 else None
    parsed = parse_file(archive.read(file.sha256), file.source, league, file.season, teams)
    if parsed.games.empty and not file.is_whole:
        return [], []
    if parsed.games["game_date"].isna().any():
        raise RamsError(f"{file.source} has no date column. Add one, or rank it with `rams rate`.")
    check_division(league, parsed.games, file.source)

    with open_master(settings.data_dir) as db:
        seasons = _seasons_covered(name, league, file, parsed, stored_seasons(db, name))
        games = with_feed_scores(parsed.games)
        if league.feed == "table":
            games = with_stored_ids(games, feed_scores(db, name, seasons))
        games = corrector.apply(games, parsed.team_id)
        games = games[games["season"].isin(seasons)]
        kept = [row.game_id for row in parsed.set_aside if row.game_id] if file.is_whole else None
        hashes = [sha256 for sha256 in (file.sha256, file.teams_sha256) if sha256]
        changes = record_games(db, name, seasons, games, kept, hashes)
        if not accept_withdrawals:
            _refuse_losses(file, parsed, changes)
    return changes, parsed.remarks(file.source, games, seasons)


def _refuse_losses(file: FeedFile, parsed: ParsedFile, changes: list[GameChanges]) -> None:
    if (lost := sum(season.results_lost for season in changes)) <= MOST_RESULTS_LOST:
        return
    where, keep = [season.season for season in changes if season.results_lost], ""
    if file.season is None and max(where) < (first := parsed.games["season"].min()):
        keep = f" To keep them and go on, set first_season = {first} for the league."
    raise RamsError(
        f"{file.source} lacks {lost} stored results of season {in_runs(where)}, so it was not "
        f"loaded.{keep} To withdraw them, run again with --accept-withdrawals."
    )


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
        return sorted(present.union(one for one in stored if one >= (league.first_season or 0)))
    source = f"{file.source}, which has {in_runs(sorted(present))}"
    check_absent(name, league, source, sorted(set(league.seasons) - present), stored)
    return sorted(league.seasons)

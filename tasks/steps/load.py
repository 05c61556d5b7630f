"""Parse one fetched file, and record how its games differ from the stored ones."""

from config.errors import RamsError, in_runs
from config.feeds import FEEDS
from config.models import League, Reading, Settings
from tasks.ingest.checks import check_division
from tasks.ingest.corrections import Corrector
from tasks.ingest.following import Follower
from tasks.ingest.handover import handed_over
from tasks.ingest.identity import with_feed_scores, with_stored_ids
from tasks.ingest.names import namesakes
from tasks.ingest.parsing import ParsedFile, parse_file
from tasks.ingest.plausibility import check_plausible
from tasks.ingest.seasons import check_absent
from tasks.ingest.sources import RawArchive
from tasks.ingest.team_list import with_team_list
from tasks.steps.fetch import FeedFile
from tasks.steps.step import step
from warehouse.corrections import corrected_games, record_corrected
from warehouse.files import open_master
from warehouse.games import (
    GameChanges,
    games_by_kind_of_feed,
    record_games,
    stored_games,
    stored_seasons,
    team_spans,
)
from warehouse.readings import record_readings

ARCHIVES = [name for name, feed in FEEDS.items() if feed.is_archive]


def league_of(settings: Settings, name: str, file: FeedFile) -> League:
    league = settings.leagues[name]
    return (file.is_history and league.history) or league


@step(task_run_name="load {file.source}")
def load(
    settings: Settings, name: str, file: FeedFile, corrector: Corrector, reading: Reading
) -> tuple[list[GameChanges], list[str]]:
    """Store the file's games as corrected, all or none. Also returns what the user should know."""
    league, archive = league_of(settings, name, file), RawArchive(settings.data_dir)
    teams = archive.read(file.teams_sha256) if file.teams_sha256 else None
    parsed = parse_file(archive.read(file.sha256), file.source, league, file.season, teams)
    if parsed.games.empty and not file.is_whole:
        return [], []
    if parsed.games["game_date"].isna().any():
        raise RamsError(f"{file.source} has no date column. Add one, or rank it with `rams rate`.")

    with open_master(settings.data_dir) as db:
        seasons = _seasons_covered(name, league, file, parsed, stored_seasons(db, name))
        stored, games = stored_games(db, name, seasons), with_feed_scores(parsed.games)
        games = with_stored_ids(games, stored[stored["feed_score"].notna()])
        kinds, results = games_by_kind_of_feed(db, name, seasons, ARCHIVES)
        is_archive, of_sources = FEEDS[parsed.feed].is_archive, list[str]()
        if kinds - {is_archive}:
            others = {game for game, kind in results.items() if kind != is_archive}
            games, of_sources = handed_over(stored, games, others)
        # A game that is absent only because its row or its day could not be read stays as it is.
        kept = [row.game_id for row in parsed.set_aside if row.game_id] if file.is_whole else None
        if kept is not None and kinds - {is_archive} and is_archive:
            kept += stored["game_id"][
                stored["is_postseason"] | (stored["status"] != "scheduled")
            ].tolist()
        is_absent = ~stored["game_id"].isin(games["game_id"])
        stays = is_absent & (kept is None or stored["game_id"].isin(kept))
        follower = Follower(stored, corrected_games(db, name), stored.index[stays])
        games = corrector.apply(games, parsed.team_id, seasons, follower)
        games, of_teams = with_team_list(games, league)
        check_division(league, games if league.team_list else parsed.games, file.source)
        check_plausible(file.source, stored[~stays], games, league, reading)
        hashes = [sha256 for sha256 in (file.sha256, file.teams_sha256) if sha256]
        changes = record_games(db, name, seasons, games, kept, hashes, parsed.feed)
        record_corrected(db, name, follower.applied)
        record_readings(db, name, games)

        remarks = parsed.rows_set_aside(file.source, seasons) + of_sources
        # Nobody can mend a public feed, so its oddities are told once, as they come in.
        changed = [one.season for one in changes]
        if changed or not parsed.is_public:
            told = games[games["season"].isin(changed)] if parsed.is_public else games
            remarks += parsed.remarks(file.source, told, league.sport)
        if changed:
            remarks += of_teams
        if changed and parsed.team_id:
            remarks += namesakes(team_spans(db, name), changed)
    return changes, remarks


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
    years = -(-(league.window_days or 0) // 365)
    return sorted(
        {*league.seasons, *(one - back for one in league.seasons for back in range(years + 1))}
        & {*present, *league.seasons}
    )

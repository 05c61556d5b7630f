"""Parse one fetched file, and record how its games differ from the stored ones."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple, cast

import pandas as pd
from duckdb import DuckDBPyConnection

from config.clock import utc_now
from config.errors import RamsError, in_runs
from config.feeds import FEEDS
from config.models import League, Reading, Settings
from rams_core.competition.setup import Shown
from rams_core.season_split import StoredSeason
from tasks.analysis.competition.league_setup import stored_draws
from tasks.analysis.ratings.ranking import still_offered
from tasks.ingest.cells import cells_of
from tasks.ingest.checks.impossible import check_division
from tasks.ingest.checks.losses import Contents, contents_of, losses
from tasks.ingest.checks.plausibility import HeldBackError, check_plausible
from tasks.ingest.fetch.seasons import check_absent
from tasks.ingest.fetch.sources import RawArchive
from tasks.ingest.names import namesakes
from tasks.ingest.parsing import ParsedFile
from tasks.ingest.reconcile.corrections import Corrector
from tasks.ingest.reconcile.draws import with_first_slots
from tasks.ingest.reconcile.following import Follower
from tasks.ingest.reconcile.former_names import with_former_names
from tasks.ingest.reconcile.handover import handed_over
from tasks.ingest.reconcile.identity import with_feed_scores, with_stored_ids, with_stored_teams
from tasks.ingest.reconcile.matcher import counterparts
from tasks.ingest.reconcile.team_list import with_team_list
from tasks.ingest.rows import Rows
from tasks.steps.assemble import assembled
from tasks.steps.fetched import FeedFile
from tasks.steps.notify import post
from warehouse.draws import add_draw
from warehouse.files import open_master
from warehouse.games import (
    GameChanges,
    corrected_games,
    games_by_kind_of_feed,
    last_feed,
    record_corrected,
    record_games,
    season_spans,
    stored_games,
    stored_seasons,
    team_names_before,
    team_spans,
)
from warehouse.history import rated_with
from warehouse.readings import record_readings
from warehouse.runs import last_runs

LAST_SEASON = 10_000  # which is after any that can be stored
ARCHIVES = [name for name, feed in FEEDS.items() if feed.is_archive]


def league_of(settings: Settings, name: str, file: FeedFile) -> League:
    league = settings.leagues[name]
    return (file.is_history and league.history) or league


class Loaded(NamedTuple):
    changes: list[GameChanges]
    remarks: list[str]  # what the user should know
    sport: str | None  # the league's, or else the one that the file implies


def load(
    settings: Settings, name: str, file: FeedFile, corrector: Corrector, reading: Reading
) -> Loaded:
    """Store the file's games as corrected, all or none. Returns what changed."""
    league, archive = league_of(settings, name, file), RawArchive(settings.data_dir)
    with open_master(settings.data_dir) as db:
        spans = [] if file.season else [StoredSeason(*row) for row in season_spans(db, name)]
        earlier = {} if file.sha256 else team_names_before(db, name, file.season or 0)
    parsed, of_sources = assembled(archive, league, file, spans, earlier)
    if parsed.games.empty and not file.is_whole:
        return Loaded([], [], parsed.sport)
    if parsed.games["game_date"].isna().any():
        raise RamsError(
            f"{file.source} has no date column. Name one in the setting columns, or rank the file "
            f"with `rams rate`."
        )
    with open_master(settings.data_dir) as db:
        if lost := _lost(db, archive, name, league, file.season, parsed):
            if parsed.is_public and not reading.accept_scores:
                raise HeldBackError(
                    f"{file.source} has lost {lost}, so it was not loaded. "
                    "If the file is right, run again with --accept-scores."
                )
            of_sources.append(
                f"{file.source} has lost {lost}, and its games are stored without that."
            )

        seasons = _seasons_covered(name, league, file, parsed, stored_seasons(db, name))
        stored, games = stored_games(db, name, seasons), with_feed_scores(parsed.games)
        if not parsed.is_public:
            games = with_stored_teams(games, team_names_before(db, name, LAST_SEASON))
        listed = archive.read(file.former_names_sha256) if file.former_names_sha256 else None
        games, of_names = with_former_names(games, league, listed, parsed.team_id)
        games = with_stored_ids(games, stored[stored["feed_score"].notna()])
        if file.second_sha256:
            twins = counterparts(games, stored)
            games.loc[twins.index, "game_id"] = stored.loc[twins, "game_id"].to_numpy()
        if league.second and not file.is_whole:  # a result may be from the source that has failed
            had = stored["game_id"][stored["feed_score"].notna()]
            games = games[games["feed_score"].notna() | ~games["game_id"].isin(had)]
        kinds, results = games_by_kind_of_feed(db, name, seasons, ARCHIVES)
        is_archive = FEEDS[parsed.feed].is_archive
        # A game that is absent only because its row or its day could not be read stays as it is.
        kept = [row.game_id for row in parsed.set_aside if row.game_id] if file.is_whole else None
        if kinds - {is_archive}:
            others = {game for game, kind in results.items() if kind != is_archive}
            games, differences = handed_over(stored, games, others)
            of_sources += differences
            if kept is not None and is_archive:
                kept += stored["game_id"][
                    stored["is_postseason"] | (stored["status"] != "scheduled")
                ].tolist()
        stays = ~stored["game_id"].isin(games["game_id"]) & (
            kept is None or stored["game_id"].isin(kept)
        )
        follower = Follower(stored, corrected_games(db, name), stored.index[stays])
        games = corrector.apply(games, parsed.team_id, seasons, follower)
        corrector.note_draws(parsed.shown.values())
        games, of_teams = with_team_list(games, league, corrector.merges)
        check_division(league, games if league.team_list else parsed.games, file.source)
        check_plausible(file.source, stored[~stays], games, parsed.settled(league), reading)
        feeds = parsed.feed, league.second.feed if league.second and file.second_sha256 else None
        changes = record_games(db, name, seasons, games, kept, file.hashes, feeds)
        record_corrected(db, name, follower.applied)
        record_readings(db, name, games)
        if file.sha256:
            _record_draws(db, name, seasons, parsed.shown, games)

        remarks = parsed.rows_set_aside(file.source, seasons) + of_sources + of_names
        last_read = last_contents(archive, name, league, file.season)
        if parsed.account and parsed.account != (last_read and last_read.get("account")):
            remarks.append(parsed.account.replace("\n", " "))
        # Nobody can mend a public feed, so its oddities are told once, as they come in.
        changed = [change.season for change in changes]
        if changed or not parsed.is_public:
            told = games[games["season"].isin(changed)] if parsed.is_public else games
            remarks += parsed.remarks(file.source, told)
        if changed:
            remarks += of_teams
        if changed and parsed.team_id:
            remarks += namesakes(team_spans(db, name), changed)
    if lost and not reading.accept_scores:  # this happens once, and the run does not fail
        post(f"rams: {name}: {file.source} has lost {lost}, and its games are stored without that.")
    if parsed.contents["results"]:
        archive.remember(_contents_note(name, league, file.season), parsed.contents)
    return Loaded(changes, remarks, parsed.sport)


def _lost(
    db: DuckDBPyConnection,
    archive: RawArchive,
    name: str,
    league: League,
    season: int | None,
    parsed: ParsedFile,
) -> str | None:
    """Returns what the file lacks of what it had. A new season's is held to the one before."""
    contents, last_read = parsed.contents, last_contents(archive, name, league, season)
    if contents["results"] and last_read and archive.recall(_contents_note(name, league, season)):
        return losses(last_read, contents)
    # On a first run there is nothing to go by: a publisher's old files differ among themselves.
    if not contents["results"] or last_runs(db, name)["is_success"] is None:
        return None
    stored = stored_games(db, name, list(map(int, contents["results"])))
    is_as_fed = last_feed(db, name) == parsed.feed and not (league.team_list or league.second)
    if len(stored) and is_as_fed:  # as after an upgrade, or a restore on another machine
        return losses(contents_of(Rows(cells_of([], ())), stored), contents)
    is_new = season and season >= utc_now().year - 1
    return losses(last_read, contents) if last_read and is_new else None


def last_contents(
    archive: RawArchive, name: str, league: League, season: int | None
) -> Contents | None:
    """Returns what a season's file held when it was last loaded, or else the season before's."""
    notes = (_contents_note(name, league, known) for known in (season, (season or 0) - 1))
    return cast(Contents | None, next(filter(None, map(archive.recall, notes)), None))


def _contents_note(name: str, league: League, season: int | None) -> str:
    return f"contents of {name} {league.feed} {season}"


def _record_draws(
    db: DuckDBPyConnection,
    name: str,
    seasons: list[int],
    listed: Mapping[int, Shown],
    games: pd.DataFrame,
) -> None:
    stored = stored_draws(db, name)
    for season in seasons:
        was, shown = stored.get(season, Shown()), listed.get(season, Shown())
        if (
            shown != was
            and (now := with_first_slots(shown, was, games[games["season"] == season])) != was
        ):
            add_draw(db, name, season, now.model_dump_json(exclude_defaults=True))


def as_loaded(settings: Settings, name: str, loaded: Loaded | None) -> Settings:
    """Returns the settings with the feed and sport that the league's own file has shown.

    On a night when no file could be read, the sport is the one that it was last rated with.
    """
    league = settings.leagues[name]
    with open_master(settings.data_dir) as db:
        feed = league.feed if league.source.is_public else last_feed(db, name) or league.feed
        sport = league.sport or (loaded.sport if loaded else rated_with(db, name).get("sport"))
        ranking = league.ranking and still_offered(db, league.ranking)
    settled = league.model_copy(
        update={"feed": feed if feed in FEEDS else league.feed, "sport": sport, "ranking": ranking}
    )
    return settings.model_copy(update={"leagues": settings.leagues | {name: settled}})


def _seasons_covered(
    name: str, league: League, file: FeedFile, parsed: ParsedFile, stored: list[int]
) -> list[int]:
    """Returns the seasons for which this file is the whole truth: a game that it lacks is
    withdrawn."""
    present = {int(season) for season in parsed.games["season"].unique()}
    if file.season is not None:
        absent = [] if present else [file.season]
        check_absent(name, league, file.source, absent, [] if parsed.is_undrawn else stored)
        return [file.season]
    if not present:
        raise RamsError(f"{file.source} has a header and no games.")
    if not league.seasons:
        return sorted(
            present.union(season for season in stored if season >= (league.first_season or 0))
        )
    source = f"{file.source}, which has {in_runs(sorted(present))}"
    check_absent(name, league, source, sorted(set(league.seasons) - present), stored)
    years_back = range(ceil((league.window_days or 0) / 365) + 1)
    in_windows = {season - back for season in league.seasons for back in years_back}
    return sorted({*league.seasons, *(in_windows & present)})

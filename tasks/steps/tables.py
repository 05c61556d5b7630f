"""Store each season's table, stages and champions, whenever its games or rules have changed."""

import hashlib

import pandas as pd
from duckdb import DuckDBPyConnection

from config.corrections import load_corrections
from config.models import Settings
from rams_core import METHODS_VERSION, GamesError
from rams_core.competition import TABLE_VERSION
from rams_core.competition.season import SeasonState
from rams_core.competition.table.rows import RULES_NOTE
from rams_core.games import OPEN
from rams_core.hashes import row_hashes
from rams_core.notices import Notice, reworded
from tasks.analysis.archive.renames import former_names
from tasks.analysis.competition.league_setup import setups_of, stored_draws
from tasks.analysis.competition.official_seeds import official_seeds
from tasks.analysis.competition.standings import standings_of
from tasks.analysis.competition.stored_tables import official
from tasks.ingest.reconcile.rulings import idle_rulings
from warehouse.files import open_master
from warehouse.games import league_games
from warehouse.standings import add_outcome, add_standings, freezes, newest_sets


def store_tables(settings: Settings, name: str) -> list[str]:
    """Returns what the user should know of the tables that are new."""
    league, notices = settings.leagues[name], list[str]()
    corrections = load_corrections(league.corrections)
    with open_master(settings.data_dir) as db:
        stored, every_game = newest_sets(db, name), league_games(db, name)
        seasons = every_game["season"].unique().tolist()
        notices += idle_rulings(league, corrections, None if league.seasons else seasons)
        setups = setups_of(
            league, corrections, every_game, stored_draws(db, name), former_names(db, name)
        )
        frozen, hashes = {one["season"] for one in freezes(db, name)}, row_hashes(every_game)
        for season in sorted(set(setups).intersection(league.seasons or seasons)):
            games, setup = every_game[every_game["season"] == season], setups[season]
            if season in frozen:
                setup = setup.model_copy(update={"official": official_seeds(db, name, games)})
            described = setup.model_dump_json(exclude_defaults=True)
            versions = TABLE_VERSION, METHODS_VERSION * bool(setup.rules.ranks)
            inputs = f"{versions} {described} {hashes[games.index].tolist()}"
            fingerprint = hashlib.sha256(inputs.encode()).hexdigest()
            if season in stored and stored[season]["fingerprint"] == fingerprint:
                continue
            try:
                notices += _store(db, SeasonState.of(name, games, setup), described, fingerprint)
            except GamesError as error:
                if setup.refusal and season in stored:
                    add_standings(db, name, season, None, described, fingerprint, None, 0)
                notices.append(f"season {season} has no new table. {error}")
    return notices


def _store(db: DuckDBPyConnection, state: SeasonState, setup: str, fingerprint: str) -> list[str]:
    table, champions, season = standings_of(state), state.champions(), state.season
    made = table.as_of, setup, fingerprint, pd.DataFrame(table.teams), *state.shortfall
    titles = state.teams[state.teams["team_id"].isin(champions)][["division", "team_id", "team"]]
    closed = set(state.listed["game_id"][state.listed["status"].isin(OPEN)]) - set(state.owed_ids)
    games = state.games.assign(is_owed=~state.games["game_id"].isin(closed))
    add_outcome(db, add_standings(db, state.league, season, *made), games, titles)
    told = [one for one in table.notices if not isinstance(one, Notice) or one.code != RULES_NOTE]
    return [
        *(reworded(one, f"season {season}: {one}") for one in told),
        *(one for own in freezes(db, state.league, season) for one in official(db, own)[1].notices),
    ]

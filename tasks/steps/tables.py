"""Store each season's table, stages and champions, whenever its games or rules have changed."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from config.corrections import load_corrections
from config.models import Settings
from rams_core import GamesError
from rams_core.competition.season import SeasonState
from rams_core.competition.table.owed import Shortfall
from rams_core.competition.table.rows import RULES_NOTE
from rams_core.games import OPEN, names_in
from rams_core.names import TeamIndex
from rams_core.notices import all_but, reworded
from rams_core.progress import Progress
from tasks.analysis.archive.renames import former_names
from tasks.analysis.competition.league_setup import setups_of, stored_draws
from tasks.analysis.competition.official_seeds import official_seeds
from tasks.analysis.competition.standings import Standings, standings_of
from tasks.analysis.competition.stored_tables import official
from tasks.analysis.competition.timeline import TableRecipe, table_versions
from tasks.analysis.ratings.beside import poll_rows
from tasks.ingest.reconcile.rulings import idle_rulings
from warehouse.files import open_master
from warehouse.games import league_games
from warehouse.standings import add_standings, freezes, newest_sets


class MadeTable(NamedTuple):
    standings: Standings
    shortfall: Shortfall
    progress: Progress
    games: pd.DataFrame  # each one's stage and whether it is owed, where its own row does not say
    titles: pd.DataFrame


def make_table(recipe: TableRecipe) -> MadeTable:
    state = SeasonState.of(recipe.league, recipe.games, recipe.setup)
    standings, champions = standings_of(state), state.champions()
    titles = state.teams[state.teams["team_id"].isin(champions)][["division", "team_id", "team"]]
    closed = set(state.listed["game_id"][state.listed["status"].isin(OPEN)]) - set(state.owed_ids)
    games = state.games.assign(is_owed=~state.games["game_id"].isin(closed))
    flagged = games["is_postseason"].map({True: "playoffs", False: "regular"})
    is_told = ((games["stage"] != flagged) | ~games["is_owed"]) & games["game_id"].notna()
    stages = games[is_told][["game_id", "stage", "is_owed"]]
    return MadeTable(standings, state.shortfall, state.progress, stages, titles)


Tables = dict[TableRecipe, MadeTable | None]  # None for one that is to be taken back


def make_tables(settings: Settings, name: str) -> tuple[Tables, list[str]]:
    """Returns the tables whose games or rules have changed, and why any cannot be made."""
    league = settings.leagues[name]
    corrections = load_corrections(league.corrections)
    with open_master(settings.data_dir) as db:
        stored, every_game = newest_sets(db, name), league_games(db, name)
        seasons = every_game["season"].unique().tolist()
        notices = list[str](idle_rulings(league, corrections, None if league.seasons else seasons))
        setups = setups_of(
            league, corrections, every_game, stored_draws(db, name), former_names(db, name)
        )
        frozen = {freeze["season"] for freeze in freezes(db, name)}
        tables = Tables()
        for season in sorted(set(setups).intersection(league.seasons or seasons)):
            games, setup = every_game[every_game["season"] == season], setups[season]
            if season in frozen:
                setup = setup.model_copy(update={"official": official_seeds(db, name, games)})
            recipe = TableRecipe(name, season, games, setup, table_versions(setup))
            if season in stored and stored[season]["fingerprint"] == recipe.fingerprint:
                continue
            try:
                tables[recipe] = make_table(recipe)
            except GamesError as error:
                notices.append(f"season {season} has no new table. {error}")
                if setup.refusal:
                    tables[recipe] = None
    return tables, notices


def store_tables(data_dir: Path, tables: Tables) -> list[str]:
    """Returns what the user should know of them, and of their seasons' frozen tables."""
    notices = list[str]()
    with open_master(data_dir) as db:
        for recipe, made in tables.items():
            league, season, setup = recipe.league, recipe.season, recipe.setup
            about = {"league": league, "season": season, "fingerprint": recipe.fingerprint}
            if not made:
                if season in newest_sets(db, league):
                    add_standings(db, setup, {}, **about)
                continue
            index = TeamIndex(names_in(recipe.games), setup.rules.aliases, setup.former_names)
            polls, unknown_teams = poll_rows(setup.rules.polls, index)
            add_standings(
                db,
                setup,
                {
                    "team_standings": pd.DataFrame(made.standings.teams),
                    "game_stages": made.games,
                    "titles": made.titles,
                    "poll_ranks": polls,
                },
                **about,
                as_of=made.standings.as_of,
                missing_games=made.shortfall.games,
                missing_names=made.shortfall.names,
                progress=made.progress.value,
            )
            notices += [
                reworded(notice, f"season {season}: {notice}")
                for notice in all_but([*made.standings.notices, *unknown_teams], RULES_NOTE)
            ]
            for freeze in freezes(db, league, season):
                notices += official(db, freeze)[1].notices
    return notices

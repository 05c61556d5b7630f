"""An archive's tables: as the last run left them, or as frozen."""

from dataclasses import replace
from datetime import date

import pandas as pd
from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from rams_core import GamesError
from rams_core.competition.format import PLAYOFFS
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.competition.stages import in_stage, staged
from rams_core.names import some_of
from tasks.analysis.competition.official_seeds import season_goes_on
from tasks.analysis.competition.standings import Standings, moves, standings_of
from tasks.analysis.ratings.orderings import ORDERINGS
from warehouse.games import COMBINED, last_feed, league_games
from warehouse.rankings import Ranking, When, find_ranking
from warehouse.rows import Freeze, StandingSet
from warehouse.standings import newest_sets, table_rows_of


def required_sets(db: DuckDBPyConnection, league: str) -> dict[int, StandingSet]:
    if not (sets := newest_sets(db, league)):
        find_ranking(db, league)  # which names the leagues that there are
        if last_feed(db, league) == COMBINED:
            raise RamsError(
                f"{league} combines several leagues, and has no table or odds of its own."
            )
        raise RamsError(
            f"{league} has no table yet. `rams run {league}` makes one, or says why not."
        )
    return sets


def stored_setup(db: DuckDBPyConnection, league: str, season: int) -> Setup:
    if season not in (sets := required_sets(db, league)):
        raise RamsError(f"{league} has no table for season {season}. It has {in_runs(list(sets))}.")
    return Setup.model_validate_json(sets[season]["setup"])


def stored_state(
    db: DuckDBPyConnection, league: str, season: int, as_of: date | None
) -> SeasonState:
    """Returns a stored season on a day, by the rules of the last run."""
    setup = stored_setup(db, league, season)
    return SeasonState.of(league, league_games(db, league, season), setup, as_of)


def official(db: DuckDBPyConnection, freeze: Freeze) -> tuple[Ranking, Standings]:
    """Returns the ranking and the table as frozen.

    The table's notices say whether today's games would give the same.
    """
    league, season, label = freeze["league"], freeze["season"], freeze["label"]
    day: When = {"season": season, "as_of": freeze["snapshot_as_of"], "version": freeze["version"]}
    ranking = replace(find_ranking(db, league, **day), unrated_day=None)
    frozen = Standings(
        league,
        season,
        freeze["as_of"],
        Setup.model_validate_json(freeze["setup"]),
        table_rows_of(db, freeze["standings_id"]),
        ranking.season_name,
        official=label,
        missing_games=freeze["missing_games"],
        frozen_at=freeze["frozen_at"],
    )
    try:
        now = standings_of(stored_state(db, league, season, freeze["as_of"]))
        newest = find_ranking(db, league, season=season, as_of=freeze["as_of"])
    except (RamsError, GamesError):
        return ranking, frozen.telling(f"'{label}' stands, though its games are gone.")
    frozen = replace(frozen, reasons=now.reasons)
    if not frozen.seeds:  # as a release froze a draw or a committee's field
        now = replace(now, teams=[team | {"seed": None} for team in now.teams])
    rank = ORDERINGS.get(frozen.setup.ranking, ORDERINGS["rams_rank"]).rank  # a plug-in may go
    was = {team["team_id"]: team[rank] for team in ranking.teams}
    moved = moves(frozen.teams, now.teams) + [
        f"{team['team']}, {rank} {was.get(team['team_id']) or 'none'} to {team[rank] or 'none'}"
        for team in newest.teams
        if was.get(team["team_id"]) != team[rank]
    ]
    if moved:
        frozen = frozen.telling(
            f"'{label}' stands as frozen. Later corrections would have changed it: "
            f"{some_of(moved, '; ')}. `--as-of {freeze['as_of']}` shows that day as now known."
        )
    elif (
        newest.snapshot["snapshot_id"] != ranking.snapshot["snapshot_id"]
        or now.teams != frozen.teams
    ):
        frozen = frozen.telling(
            f"'{label}' stands as frozen. Later corrections would change no rank, place or seed."
        )
    return ranking, frozen


def official_state(db: DuckDBPyConnection, frozen: Standings, as_of: date | None) -> SeasonState:
    """Returns the season with its official seeds.

    Where no game is marked as a playoff, those after the official seeds' day are, if they can be.
    """
    games = league_games(db, frozen.league, frozen.season)
    if games.empty:
        raise RamsError(f"The games of {frozen.league} {frozen.season_name} are gone.")
    rules, day = frozen.setup.rules, frozen.as_of or date.max
    is_marked = len(in_stage(staged(games, rules), PLAYOFFS)) > 0
    if not (is_marked or season_goes_on(games, rules, day, frozen.seeds)):
        games = games.assign(is_postseason=games["game_date"] > pd.Timestamp(day))
    return SeasonState.of(frozen.league, games, frozen.setup, as_of)

"""The games of other leagues that a league's forecasts learn from."""

from collections.abc import Mapping
from typing import TypedDict

import pandas as pd
from duckdb import DuckDBPyConnection

from config.corrections import load_corrections
from config.links import forecast_sources
from config.models import League, Settings
from config.settings import known_leagues
from rams_core.competition.setup import Setup
from rams_core.competition.table.membership import only_in_the_draw
from rams_core.forecasts.forecaster import Wider
from rams_core.games import SIDES, names_in, sides_of
from rams_core.names import last_name, some_of
from tasks.ingest.reconcile.across import joined
from warehouse.readings import games_with_readings

DAYS_IN_A_SEASON = 365


class Sources(TypedDict):
    """What `forecast_from` comes to. It is stored with the forecasts."""

    leagues: list[str]
    merge: dict[str, str]


def sources_of(settings: Settings, name: str, league: League) -> Sources | None:
    if not league.forecast_from:
        return None
    known = known_leagues(settings) | {name: league}
    source = known.get(league.forecast_from)
    merge = load_corrections(source.corrections).merge if source and source.combine else {}
    return {"leagues": forecast_sources(known, name), "merge": dict(merge)}


def stored_wider(
    db: DuckDBPyConnection,
    games: pd.DataFrame,
    sources: Sources | None,
    setups: Mapping[int, Setup] | None = None,
) -> Wider | None:
    if not sources:
        return None
    others = {name: games_with_readings(db, name) for name in sources["leagues"]}
    return wider_than(games, others, sources["merge"], setups)


def wider_than(
    games: pd.DataFrame,
    others: Mapping[str, pd.DataFrame],
    merges: Mapping[str, str],
    setups: Mapping[int, Setup] | None = None,
) -> Wider:
    """Returns the others' results that `games` lack, under the ids and seasons of `games`.

    The teams that only the draws of `setups` name are matched too.
    """
    stored = {name: own for name, own in others.items() if len(own)}
    absent = some_of([name for name in others if name not in stored])
    notices = [f"Its forecasts go without {absent}, of which no game is stored."] if absent else []
    if games.empty or not stored:
        return Wider(games[:0], {}, notices)
    shift = _seasons_ahead(games, pd.concat(stored.values(), ignore_index=True))
    stored = {name: own.assign(season=own["season"] + shift) for name, own in stored.items()}
    entrants = _entrants_as_games(games, setups or {})
    every, divisions, doubts = joined({"": pd.concat([games, entrants]), **stored}, merges)

    is_own = every["league"] == ""
    own_ids: dict[str, str] = dict(sides_of(every[is_own], "team_id", "own_id").to_numpy().tolist())

    def as_own(team: str) -> str:
        return own_ids.get(team, f"wider {team}")

    wider = every[~is_own & ~every["is_repeat"] & (every["status"] == "final")]
    ids = {f"{side}_team_id": wider[f"{side}_team_id"].map(as_own) for side in SIDES}
    levels = {(season, as_own(team)): league for (season, team), league in divisions.items()}
    newest = games[games["season"] == games["season"].max()]
    names, setup = dict(names_in(newest)), (setups or {}).get(newest["season"].iloc[0])
    names |= only_in_the_draw(newest, setup) if setup else {}
    if unmatched := names.keys() - {team for teams in ids.values() for team in teams}:
        every_name = ", ".join(sorted(names[team] for team in unmatched))
        notices.append(
            f"The forecasts learn nothing of {every_name} from {some_of(list(stored))}. If one "
            "has another name there, give it that name under [merge] in a corrections file."
        )
    notices += [doubt for doubt in doubts if any(name in doubt for name in names.values())]
    return Wider(wider.assign(**ids)[games.columns].reset_index(drop=True), levels, notices)


def _entrants_as_games(games: pd.DataFrame, setups: Mapping[int, Setup]) -> pd.DataFrame:
    """Returns a game against itself for each team that only a draw has, since games are matched."""
    rows = [games[:0]]
    for season, setup in setups.items():
        listed = games[games["season"] == season] if setup.entrants else games[:0]
        if len(listed) and (names := only_in_the_draw(listed, setup)):
            ids, merged = list(names), [last_name(n, setup.former_names) for n in names.values()]
            rows.append(
                listed.iloc[[0] * len(ids)].assign(
                    home_team_id=ids, away_team_id=ids, home_team=merged, away_team=merged
                )
            )
    return pd.concat(rows)


def _seasons_ahead(games: pd.DataFrame, others: pd.DataFrame) -> int:
    """Returns how much higher a league numbers its last season than the others do that time."""
    season = games["season"].max()
    middle = games["game_date"][games["season"] == season].median()
    gaps = (middle - others["game_date"]).dt.days
    nearest = gaps.abs().idxmin()
    return int(season - others["season"][nearest] - round(gaps[nearest] / DAYS_IN_A_SEASON))

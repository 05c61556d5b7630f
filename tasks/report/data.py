"""The data that the report's pages load, as tables of columns and rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from config.feeds import FEEDS, Feed
from config.models import League
from rams_core.methods.catalogue import COLUMNS, METHODS, RANKS
from tasks.analysis.orderings import ORDERINGS
from tasks.analysis.predict import outlook
from tasks.analysis.ranking import caveats
from warehouse import forecasts, site
from warehouse.queries import Row
from warehouse.rankings import Ranking

TEAM = ("team_id", "team", "conference", "wins", "losses", "ties", "component")
RATINGS = list(dict.fromkeys(name for rank in RANKS.values() for name in rank.shows))
GAME = ("game_date", "home_team_id", "home_team", "away_team_id", "away_team", "is_neutral")
# Those that a page shows are stored as shown, so that nothing is rounded twice.
DIGITS = {"lor": 6, "trend": 2} | {
    name: int(one.format[-2]) if re.search(r"\df$", one.format) else 9
    for name, one in COLUMNS.items()
}
TREND_WEEKS = 10
CURVE_BINS = 10

Keep = Callable[[Any], str]  # stores some data, and returns the name that loads it


def catalogue_data() -> Row:
    return {
        "columns": {name: asdict(COLUMNS[name]) for name in (*RANKS, *RATINGS)},
        "credits": {name: method.credit for name, method in METHODS.items()},
    }


def sources_of(db: DuckDBPyConnection, name: str, league: League | None) -> list[Feed]:
    """Those that its games came from."""
    names = [one or (league and league.feed) for one in site.feeds_used(db, name)]
    return [FEEDS[one] for one in dict.fromkeys(names) if one in FEEDS and FEEDS[one].credit]


def table(rows: Iterable[Row], columns: Sequence[str]) -> Row:
    return {
        "columns": columns,
        "rows": [[_short(row[key], key) for key in columns] for row in rows],
    }


def _short(value: Any, key: str) -> Any:
    if isinstance(value, list):
        return [_short(item, key) for item in value]
    digits = DIGITS.get(key, 6 if key.startswith(("p_", "projected", "expected")) else 3)
    return round(value, digits) if isinstance(value, float) else value


def season_data(db: DuckDBPyConnection, league: str, season: int, keep: Keep) -> Row:
    """Store a file for each snapshot, and one for the teams' pages. Returns the season's index."""
    rows = groupby(site.season_teams(db, league, season), itemgetter("snapshot_id"))
    teams = {snapshot_id: list(own) for snapshot_id, own in rows}
    days, history = [], []
    weekly: defaultdict[str, dict[int, float | None]] = defaultdict(dict)
    for as_of, group in groupby(site.season_snapshots(db, league, season), itemgetter("as_of")):
        versions = []
        for snapshot in group:
            everyone = teams[snapshot["snapshot_id"]]
            ranking = Ranking(snapshot, everyone)
            ranked = [team for teams in ranking.lists for team in teams]
            for team in ranked:
                own = weekly[team["team_id"]]
                if team["strength"] is not None:
                    own[snapshot["week"]] = team["strength"]
                team["trend"] = list(own.values())[-TREND_WEEKS:]
            changes = [f"{rank}_change" for rank in RANKS]
            page = {
                "games": snapshot["games"],
                "created_at": snapshot["created_at"],
                "is_apart": len(ranking.lists) > 1,
                "caveats": {
                    rank: words for rank in RANKS if (words := caveats(ranking, ORDERINGS[rank]))
                },
                "previous_as_of": everyone[0]["previous_as_of"],
                "teams": table(ranked, [*TEAM, *RANKS, *changes, *RATINGS, "trend"]),
            }
            versions.append(keep(page))
        days.append({"as_of": as_of, "week": snapshot["week"], "versions": versions})
        history += ranked

    games = site.season_games(db, league, season)
    rating = {team["team_id"]: team["point_rating"] for team in everyone}
    for game in games:
        game["home_rating"], game["away_rating"] = (
            rating.get(game[f"{side}_team_id"]) for side in ("home", "away")
        )
    results = [*GAME, "home_score", "away_score", "status", "lor", "home_rating", "away_rating"]
    details = {
        "history": table(
            history, ["team_id", "as_of", "strength", "strength_sd", "rams_rank", "blind_rank"]
        ),
        "games": table(games, results),
        "correlation_factor": snapshot["correlation_factor"],
        "curve": _win_rates(games),
    }
    finals = table(ranked, [*TEAM, *RANKS, *RANKS["rams_rank"].shows, "strength"])
    return {"season": season, "days": days, "details": keep(details), "finals": finals}


def _win_rates(games: Sequence[Row]) -> list[Row]:
    """In equal groups by Point Rating gap: how often the higher-rated team won."""
    found = []
    for game in games:
        if game["lor"] is not None:
            gap, margin = (
                game["home_rating"] - game["away_rating"],
                game["home_score"] - game["away_score"],
            )
            found.append((abs(gap), 0.5 if gap * margin == 0 else float(gap * margin > 0)))
    found.sort()
    size = max(10, -(-len(found) // CURVE_BINS))
    bins = [found[start : start + size] for start in range(0, len(found), size)]
    return [
        {"gap": sum(gaps) / len(gaps), "won": sum(wins) / len(wins), "games": len(gaps)}
        for gaps, wins in (zip(*one, strict=True) for one in bins)
    ]


def outlook_data(db: DuckDBPyConnection, league: str) -> Row | None:
    if forecasts.newest_set(db, league) is None:
        return None
    chances = ("expected_margin", "p_home_win", "p_tie", "p_away_win")
    projected = [
        f"projected_{what}" for what in ("wins", "losses", "ties", "wins_low", "wins_high")
    ]
    now = outlook(db, league)
    teams = now.ranked_teams
    ids = {team["team_id"] for team in teams}
    games = [game for game in now.games if {game["home_team_id"], game["away_team_id"]} & ids]
    return {
        "games": table(games, ["season", *GAME, *chances]),
        "teams": table(teams, ["team_id", "season", *projected]),
        "calibration": now.made["calibration"],
    }

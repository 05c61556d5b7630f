"""Two teams of one snapshot, side by side."""

from dataclasses import dataclass

import pandas as pd

import rams_core
from config.errors import RamsError
from tasks.days import in_rating_order
from tasks.teams import find_team
from warehouse.queries import Ranking, Record, stored_settings


@dataclass(frozen=True)
class Comparison:
    teams: tuple[Record, Record]
    figures: Record  # each from the first team's side
    log10_odds: float | None
    meetings: list[Record]
    common_opponents: list[tuple[list[Record], list[Record]]]  # each team's games against one


def compare(ranking: Ranking, results: pd.DataFrame, names: list[str]) -> Comparison:
    snapshot = ranking.snapshot
    where = f"{snapshot['league']} {snapshot['season']} through {snapshot['as_of']}"
    a, b = (find_team(ranking.teams, name, where) for name in names)
    pair = a["team_id"], b["team_id"]
    results = in_rating_order(results)
    try:
        chances = rams_core.compare(results, [pair], **stored_settings(snapshot)).iloc[0, 2:]
    except rams_core.GamesError as error:
        raise RamsError(f"{a['team']} v {b['team']}: {error}") from error

    log10_odds = p_win = None
    if snapshot["correlation_factor"] is not None:
        log10_odds = a["log10_winning_propensity"] - b["log10_winning_propensity"]
        p_win = 1 / (1 + 10 ** min(-log10_odds, 300))
    ours, theirs = (_by_opponent(results, team) for team in pair)
    meetings, common = ours.get(b["team_id"], []), [team for team in ours if team in theirs]
    figures = {
        **{key: snapshot[key] for key in ("league", "season", "as_of", "version")},
        "team_id": a["team_id"],
        "team": a["team"],
        "other_team_id": b["team_id"],
        "other_team": b["team"],
        "point_spread": a["point_rating"] - b["point_rating"],
        "p_rams_win": p_win,
        **{str(route): None if pd.isna(p) else float(p) for route, p in chances.items()},
        **{
            f"head_to_head_{count}": sum(game["outcome"] == outcome for game in meetings)
            for count, outcome in (("wins", "W"), ("losses", "L"), ("ties", "T"))
        },
        "common_opponents": len(common),
    }
    return Comparison((a, b), figures, log10_odds, meetings, [(ours[t], theirs[t]) for t in common])


def _by_opponent(results: pd.DataFrame, team_id: str) -> dict[str, list[Record]]:
    """A team's games, from its own side."""
    found: dict[str, list[Record]] = {}
    own_games = results[(results["home_team_id"] == team_id) | (results["away_team_id"] == team_id)]
    for game in own_games.to_dict("records"):
        own, other = ("home", "away") if game["home_team_id"] == team_id else ("away", "home")
        score, against = game[f"{own}_score"], game[f"{other}_score"]
        found.setdefault(game[f"{other}_team_id"], []).append(
            {
                "game_date": game["game_date"].date(),
                "opponent": game[f"{other}_team"],
                "site": "neutral" if game["is_neutral"] else own,
                "outcome": "W" if score > against else "L" if score < against else "T",
                "score": "forfeit" if game["status"] == "forfeit" else f"{score}-{against}",
            }
        )
    return found

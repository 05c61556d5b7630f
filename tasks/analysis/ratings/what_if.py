"""Ranking a snapshot's games again, with results flipped or added. Nothing is stored."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import cast

from duckdb import DuckDBPyConnection

from rams_core.games import SIDES, in_rating_order
from rams_core.methods.catalogue import RANKS
from rams_core.rating import methods_for, rate_so_far
from rams_core.suppose import supposed, usual_win
from tasks.analysis.answers import as_rows
from tasks.analysis.changes import changes_in
from tasks.analysis.teams import where
from warehouse.games import games_after, results_behind
from warehouse.queries import Snapshot, stored_settings
from warehouse.rankings import Ranking


def suppose(
    db: DuckDBPyConnection, ranking: Ranking, changes: Sequence[str], chosen: Collection[str]
) -> tuple[Ranking, list[str]]:
    """Returns the new ranking, with its moves from the real one, and each change as it was
    understood."""
    results, schedule = results_behind(db, ranking.snapshot), games_after(db, ranking.snapshot)
    games, understood, usual = in_rating_order(results), list[str](), usual_win(results)
    sides = [part[[f"{s}_team_id", f"{s}_team"]] for part in (schedule, games) for s in SIDES]
    names = {team_id: name for side in sides for team_id, name in side.to_numpy()}
    for change in changes_in(changes, names, where(ranking)):
        games, schedule, words, _ = supposed(
            games, schedule, change, ranking.snapshot["as_of"], usual
        )
        understood.append(words)
    methods = methods_for(games, chosen)
    ratings, fit = rate_so_far(
        games,
        {"bubble": ranking.teams[0]["bubble_place"]} | stored_settings(ranking.snapshot),
        methods,
    )
    real, teams = {team["team_id"]: team for team in ranking.teams}, as_rows(ratings)
    teams = [
        {key: ranking.teams[0][key] for key in ("league", "season", "week", "as_of")} | team
        for team in teams
    ]
    for team in teams:
        for rank in RANKS:
            was = real.get(team["team_id"], {}).get(rank)
            team[f"{rank}_change"] = was - team[rank] if was and team[rank] else None
    snapshot = cast(
        Snapshot, ranking.snapshot | vars(fit) | {"settings": ranking.snapshot["settings"]}
    )
    return replace(ranking, snapshot=snapshot, teams=teams, methods=methods), understood

"""Ranking a snapshot's games again, with results flipped or added. Nothing is stored."""

from dataclasses import replace
from itertools import product
from typing import cast

from rams_core.games import in_rating_order, names_in
from rams_core.methods.catalogue import RANKS
from rams_core.rating import methods_for, rate_so_far
from rams_core.suppose import supposed, usual_win
from tasks.analysis.answers import as_rows
from tasks.analysis.changes import changes_in
from tasks.analysis.competition.asked_tables import supposing
from tasks.analysis.competition.standings import Standings
from tasks.analysis.question import Question
from tasks.analysis.ratings.ranking import Listing
from tasks.analysis.source import LeagueSource
from tasks.analysis.teams import where
from warehouse.games import games_after, results_behind
from warehouse.queries import Snapshot, stored_settings


def supposed_listing(
    source: LeagueSource, listing: Listing, asked: Question, table: Standings | None
) -> Listing:
    """Returns the listing as it would be, with its moves from the real one and those in `table`."""
    db, ranking = source.archive_for("--what-if"), listing.ranking
    results, schedule = results_behind(db, ranking.snapshot), games_after(db, ranking.snapshot)
    games, understood, usual = in_rating_order(results), list[str](), usual_win(results)
    names = dict([*names_in(schedule), *names_in(games)])
    for change in changes_in(asked.what_if, names, where(ranking)):
        games, schedule, words, _ = supposed(
            games, schedule, change, ranking.snapshot["as_of"], usual
        )
        understood.append(words)
    methods = methods_for(games, asked.methods_shown(listing.by).intersection(ranking.methods))
    ratings, fit = rate_so_far(
        games,
        {"bubble": ranking.teams[0]["bubble_place"]} | stored_settings(ranking.snapshot),
        methods,
    )
    real = {team["team_id"]: team for team in ranking.teams}
    teams = [
        {key: ranking.teams[0][key] for key in ("league", "season", "week", "as_of")} | team
        for team in as_rows(ratings)
    ]
    for team, rank in product(teams, RANKS):
        was = real.get(team["team_id"], {}).get(rank)
        team[f"{rank}_change"] = was - team[rank] if was and team[rank] else None
    snapshot = cast(
        Snapshot, ranking.snapshot | vars(fit) | {"settings": ranking.snapshot["settings"]}
    )
    return replace(
        listing,
        ranking=replace(ranking, snapshot=snapshot, teams=teams, methods=methods),
        supposing=understood,
        remarks=[supposing(table, asked.what_if)[1]] if table else [],
    )

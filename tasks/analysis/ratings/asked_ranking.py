"""The ranking that a reader asks for. One that is printed as stored never waits for pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tasks.analysis.question import Question
from tasks.analysis.ratings.orderings import FORECAST_RATING
from tasks.analysis.ratings.ranking import Listing, still_offered
from tasks.analysis.source import LeagueSource
from warehouse.rankings import Ranking
from warehouse.rows import Member
from warehouse.standings import find_freeze, newest_sets

if TYPE_CHECKING:
    from tasks.analysis.competition.standings import Standings
    from tasks.analysis.forecasts.forecast_ranking import ForecastRanking


def ask_ranking(source: LeagueSource, asked: Question) -> Listing | ForecastRanking:
    if asked.by != FORECAST_RATING:
        return ask_listing(source, asked)
    from tasks.analysis.forecasts.forecast_ranking import ask_forecast_ranking

    return ask_forecast_ranking(source, asked)


def ask_listing(source: LeagueSource, asked: Question) -> Listing:
    supposed, remarks, label = list[str](), list[str](), None
    members: Sequence[Member]
    if asked.official:
        from tasks.analysis.competition.stored_tables import official

        db = source.archive_for("--official")
        others = "as_of", "week", "version", "published_at", "what_if"
        asked.refuse("An official ranking is fixed", *others)
        ranking, frozen = official(db, find_freeze(db, source.name, asked.official, asked.season))
        by = asked.by or still_offered(db, frozen.setup.ranking)
        label, remarks, members = frozen.official, [*frozen.notices], frozen.teams
    else:
        ranking = source.ranking(asked)
        by = asked.by or source.usual_order(ranking)
        members = source.members(ranking) if asked.part.chosen else []
    if asked.what_if:
        from tasks.analysis.competition.asked_tables import supposing
        from tasks.analysis.ratings.what_if import suppose

        real, db = ranking, source.archive_for("--what-if")
        methods = asked.methods_shown(by).intersection(real.methods)
        ranking, supposed = suppose(db, real, asked.what_if, methods)
        if table := table_beside(source, real):
            remarks.append(supposing(table, asked.what_if)[1])
    if asked.poll:
        from tasks.analysis.ratings.beside import with_polls

        ranking, unknown_teams = with_polls(source, ranking, asked.poll)
        remarks += unknown_teams
    return Listing(ranking, by, asked.top, supposed, asked.part, members, label, remarks)


def table_beside(
    source: LeagueSource, ranking: Ranking, official: str | None = None
) -> Standings | None:
    """Returns the table of a stored ranking's day. An older version of the ranking has none."""
    from tasks.analysis.competition.asked_tables import ask_table

    season, as_of = ranking.snapshot["season"], ranking.snapshot["as_of"]
    has_table = season in newest_sets(source.archive_for("A stored ranking"), source.name)
    if official or (has_table and ranking.snapshot["version"] == ranking.newest_version):
        return ask_table(source, Question(season=season, as_of=as_of, official=official))
    return None

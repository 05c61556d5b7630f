"""The ranking that a reader asks for. One that is printed as stored never waits for pandas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tasks.analysis.question import Question
from tasks.analysis.ratings.orderings import FORECAST_RATING
from tasks.analysis.ratings.ranking import Listing, still_offered
from tasks.analysis.source import LeagueSource
from warehouse.rankings import Ranking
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
    if asked.official:
        from tasks.analysis.competition.stored_tables import official

        db = source.archive_for("--official")
        others = "as_of", "week", "version", "published_at", "what_if"
        asked.refuse("An official ranking is fixed", *others)
        ranking, frozen = official(db, find_freeze(db, source.name, asked.official, asked.season))
        by = asked.by or still_offered(db, frozen.setup.ranking)
        listing = Listing(
            ranking, by, asked.top, (), asked.part, frozen.teams, frozen.official, frozen.notices
        )
    else:
        listing = source.listing(asked)
    if asked.what_if:
        from tasks.analysis.ratings.what_if import supposed_listing

        listing = supposed_listing(source, listing, asked, table_beside(source, listing.ranking))
    if asked.poll:
        from tasks.analysis.ratings.beside import with_polls

        listing = with_polls(source, listing, asked.poll)
    return listing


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

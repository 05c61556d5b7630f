"""Rank one file at once, with no Prefect and no warehouse."""

import logging

import rams_core
from config.errors import RamsError, in_runs
from config.models import Fetch, League
from tasks.days import game_days, in_rating_order
from tasks.feeds import parse_file
from tasks.sources import read_source, source_name
from warehouse.games import PLAYED
from warehouse.queries import Ranking

log = logging.getLogger("rams")


def rate_file(league: League, season: int | None, limits: Fetch) -> Ranking:
    """The ranking of `season`, or of the file's last season that has a result."""
    url = league.url.get_secret_value()
    source = source_name(url)
    games = parse_file(read_source(url, limits), source, league).games
    games = games[games["status"].isin(PLAYED)]
    seasons = sorted({int(number) for number in games["season"]})
    if not seasons:
        raise RamsError(f"{source} has no game with a final score, so there is nothing to rate.")
    if season is None:
        season = seasons[-1]
        if others := seasons[:-1]:
            log.warning("Rating season %s. --season picks another: %s.", season, in_runs(others))
    elif season not in seasons:
        raise RamsError(f"{source} has no results in season {season}, only in {in_runs(seasons)}.")

    games = in_rating_order(games[games["season"] == season])
    day = game_days(games, league.rating_settings)[-1]
    ratings, fit = rams_core.rate(games, **league.rating_settings)
    key = {"season": season, "week": day.week, "as_of": day.as_of}
    teams = ratings.astype(object).where(ratings.notna(), None).to_dict("records")
    return Ranking(
        {"league": source, **key, **vars(fit)},
        [key | {str(column): value for column, value in team.items()} for team in teams],
    )

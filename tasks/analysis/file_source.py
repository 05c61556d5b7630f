"""A user's file of results as a league. It is read once, and nothing is stored."""

import json
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import cast

import pandas as pd
from pydantic import SecretStr

from config.addresses import is_address, shown
from config.errors import RamsError, in_runs
from config.links import INHERITED
from config.models import League, Settings
from config.settings import built_in_leagues, known_leagues
from rams_core import GamesError
from rams_core.competition.format import REGULAR
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.games import in_rating_order, is_played_by
from rams_core.methods.catalogue import METHODS, REFUSED_PLUGINS
from rams_core.rating import methods_for, rate_so_far
from rams_core.season_names import named_years
from tasks.analysis.answers import as_rows
from tasks.analysis.archive.days import game_days
from tasks.analysis.audits.findings import require
from tasks.analysis.audits.ratings import RankingAudit
from tasks.analysis.competition.histories import file_history
from tasks.analysis.competition.league_setup import bubble_of, setup_of, setups_of
from tasks.analysis.competition.timeline import Timeline
from tasks.analysis.forecasts.wider import sources_of
from tasks.analysis.question import Question
from tasks.analysis.ratings.ranking import Listing
from tasks.analysis.source import LeagueSource
from tasks.ingest.results_file import ResultsFile
from warehouse.files import open_published, published_path
from warehouse.queries import Row, Snapshot, unknown_league
from warehouse.rankings import Ranking
from warehouse.readings import games_with_readings
from warehouse.rows import Member

log = logging.getLogger("rams")

SLOW_FROM_GAMES = 10_000


class FileSource(LeagueSource):
    """`season` says which file to read, where the league keeps one for each."""

    def __init__(self, league: League, settings: Settings, season: int | None = None) -> None:
        self.file, self.settings = ResultsFile(league, season, settings.fetch), settings
        self.name, self.league = self.file.name, self.file.league
        self._setups: dict[int, Setup] = {}

    def season_meant(self, asked: Question) -> int:
        if asked.as_of and self.file.games["game_date"].isna().any():
            raise RamsError(f"{self.name} has no dates, so it cannot be read as of a day.")
        season = super().season_meant(asked)
        others = sorted(self.last_results(None).keys() - {season})
        if others and not (asked.season or asked.as_of or self.league.window_days):
            log.warning("Taking season %s. --season picks another: %s.", season, in_runs(others))
        return season

    @cached_property
    def seasons(self) -> list[int]:
        return sorted(set(self.file.games["season"].tolist()))

    def last_results(self, as_of: date | None) -> Mapping[int, date]:
        results = self.file.games[is_played_by(self.file.games, as_of)]
        return cast(dict[int, date], results.groupby("season")["game_date"].max().dt.date.to_dict())

    def season_years(self) -> dict[int, tuple[int, int]]:
        """Returns the first and the last year of each season's games."""
        games = self.file.games
        years = games["game_date"].dt.year.dropna().groupby(games["season"]).agg(["min", "max"])
        return {season: (first, last) for season, first, last in years.itertuples()}

    def games_in(self, season: int) -> pd.DataFrame:
        return self.file.take(self.file.games["season"] == season)

    def setup_in(self, season: int) -> Setup:
        if season not in self._setups:
            # A season's setup goes by the one before it, and by whether a later one has begun.
            before = max((other for other in self.seasons if other < season), default=season)
            neighbours = before, season, max([season, *self.last_results(None)])
            games = self.file.take(self.file.games["season"].isin(neighbours), quiet=True)
            corrections, listed = self.file.corrections, self.file.shown
            setup = setups_of(self.league, corrections, games, listed).get(season)
            self._setups[season] = setup or setup_of(  # one with no table may still be ranked
                self.league, corrections, self.games_in(season), listed.get(season)
            )
        return self._setups[season]

    @cached_property
    def timeline(self) -> Timeline:
        """Returns its history, with any stored league or other file that its forecasts learn from.

        It takes that one's sport if need be.
        """
        games, league, listed = self.file.take(), self.league, self.file.shown
        if not (name := league.forecast_from):
            return file_history(league, games, self.name, listed)
        if is_address(name) or Path(name).is_file():
            file = ResultsFile(League(url=SecretStr(name)), None, self.settings.fetch)
            presets = built_in_leagues().values()
            like = {preset.forecast_like for preset in presets if preset.feed == file.league.feed}
            wider = file.league.model_copy(
                update={"forecast_like": like.pop() if len(like) == 1 else None}
            )
            others, merges = {file.name: file.take(quiet=True)}, {}
        else:
            sources = sources_of(self.settings, "", league)
            assert sources
            with open_published(published_path(self.settings.data_dir)) as db:
                others = {other: games_with_readings(db, other) for other in sources["leagues"]}
                if all(stored.empty for stored in others.values()):
                    raise unknown_league(db, name)
            wider, merges = known_leagues(self.settings).get(name, league), sources["merge"]
        taken = {key: getattr(league, key) or getattr(wider, key) for key in INHERITED}
        return file_history(
            league.model_copy(update=taken), games, self.name, listed, others, merges
        )

    def rated_games(self, asked: Question) -> pd.DataFrame:
        """Returns the games of the season meant, and any others that its last window reaches."""
        season, last_days = self.season_meant(asked), self.last_results(asked.as_of)
        if not last_days:
            by = f" by {asked.as_of}" if asked.as_of else ""
            raise RamsError(
                f"{self.name} has no game with a final score{by}, so there is nothing to rate."
            )
        if season not in last_days:
            raise RamsError(
                f"{self.name} has no results in season {season}, "
                f"only in {in_runs(sorted(last_days))}."
            )
        is_rated = self.file.games["season"] == season
        if window := self.league.window_days:
            age = pd.Timestamp(last_days[season]) - self.file.games["game_date"]
            is_rated |= age.dt.days.between(0, window - 1)
        return self.file.take(is_rated)

    def listing(self, asked: Question) -> Listing:
        season = self.season_meant(asked)
        as_of = asked.as_of if asked.week is None else self._end_of_week(season, asked.week)
        games = self.rated_games(Question(season=season, as_of=as_of))
        by = asked.by or self.setup_in(season).ranking
        ranking = rate_games(self.league, games, as_of, asked.methods_shown(by))
        state = self.state(Question(season=ranking.snapshot["season"], as_of=as_of))
        missing_games, missing_names = state.shortfall
        years = named_years(state.games["game_date"], state.games["stage"] == REGULAR)
        ranking = replace(
            ranking, missing_games=missing_games, missing_names=missing_names, years=years
        )
        with suppress(GamesError):  # a file may have a ranking and no table
            if ranking.is_early:
                ranking = ranking.marked_if_final(self.last_results(None), bool(state.champions()))
        members = _members(ranking, state) if asked.part.chosen else []
        return Listing(ranking, by, asked.top, part=asked.part, members=members)

    def _end_of_week(self, season: int, week: int) -> date:
        games = self.rated_games(Question(season=season))
        if games["game_date"].isna().any():
            raise RamsError(f"{self.name} has no dates, so it has no ranking of a week.")
        results = in_rating_order(games[is_played_by(games, None)])
        ends = {day.week: day.as_of for day in game_days(results, {}, season)}
        if week not in ends:
            raise RamsError(f"{self.name} has no week {week}, only {in_runs(sorted(ends))}.")
        return ends[week]


def _members(ranking: Ranking, state: SeasonState) -> list[Member]:
    """Returns the table's teams, and any that a window of days rates with no game in the season."""
    teams = *(team | {"group_name": None} for team in ranking.teams), *as_rows(state.table().teams)
    return list({team["team_id"]: cast(Member, team) for team in teams}.values())


def rate_games(
    league: League, games: pd.DataFrame, as_of: date | None, chosen: Iterable[str] = METHODS
) -> Ranking:
    games = in_rating_order(games[is_played_by(games, as_of)])
    settings, methods = league.rating_settings, methods_for(games, chosen)
    key: Row = {"season": int(games["season"].iloc[-1]), "week": None, "as_of": None}
    if games["game_date"].notna().all():
        day = game_days(games, settings, key["season"])[-1]
        key |= {"week": day.week, "as_of": day.as_of}
    if len(games) > SLOW_FROM_GAMES and "dolphin" in methods:
        log.info("Rating %s games, which can take minutes", f"{len(games):,}")
    ratings, fit = rate_so_far(games, {"bubble": bubble_of(league, games)} | settings, methods)
    for words in (*REFUSED_PLUGINS, *fit.failures.values()):
        log.warning("%s", words[0].upper() + words[1:])
    source = {"league": shown(league.url_for(key["season"])), "settings": json.dumps(settings)}
    findings = RankingAudit(games, settings).of(ratings, key | vars(fit))
    require(findings, f"The ranking of {source['league']}")
    teams = [key | team for team in as_rows(ratings)]
    return Ranking(cast(Snapshot, key | vars(fit) | source), teams, methods=methods)

"""The forecast and every rating, tried on a league's stored games: scored, or tuned."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import count

import numpy as np
import pandas as pd
from pydantic import SecretStr

import rams_core
from config.errors import RamsError, in_runs
from config.models import League
from config.settings import built_in_leagues, select_leagues
from rams_core.forecasts import rivals, scoring
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.league import is_within
from rams_core.forecasts.ordering import in_order_of_play
from rams_core.forecasts.projection import teams_and_records
from rams_core.forecasts.rating_trials import TRIALS, Trials, as_forecast
from rams_core.forecasts.scores import with_scorelines
from rams_core.forecasts.walk import candidates
from rams_core.games import is_scored
from rams_core.hashes import row_hashes
from rams_core.schedule import Floats
from tasks.analysis.answers import Answer, Rows, as_rows
from tasks.analysis.competition.histories import STATES
from tasks.analysis.forecasts.trials import started_trials
from tasks.analysis.forecasts.wider import sources_of, stored_wider
from tasks.analysis.source import ArchiveSource
from warehouse.cache import Kind
from warehouse.history import rated_with
from warehouse.queries import stored_settings, unknown_league
from warehouse.rankings import find_ranking
from warehouse.readings import games_with_readings

log = logging.getLogger("rams")

TRIALS_KEPT = Kind("trials")
PAST = "past_winners_picked"
PER_GAME = [
    *("season", "game_id", "game_date", "home_team", "away_team", "home_score", "away_score"),
    *("expected_margin", "p_home_win", "p_tie"),
    *("expected_home_score", "expected_away_score", "expected_total", "p_over_2_5", "p_both_score"),
]


@dataclass(frozen=True, repr=False)
class Backtest(Answer):
    league: str
    seasons: list[int]
    scorecard: pd.DataFrame  # one row per method, ours first
    calibration: pd.DataFrame

    printed = ("method", "games", "log_loss", "margin_error", "winners_picked", PAST)

    @property
    def title(self) -> str:
        return (
            f"{self.league}, season {in_runs(self.seasons)}: each game forecast from earlier days"
        )

    @property
    def rows(self) -> Rows:
        return as_rows(self.scorecard)


def backtest(source: ArchiveSource, seasons: Sequence[int]) -> Backtest:
    league, games = _on_trial(source, seasons)
    stored = sorted(set(games["season"]))
    # In the first season no method has any history, so by default that one is not scored.
    is_judged = games["season"].isin(seasons or stored[1:] or stored)
    is_judged &= is_within(games, league.ranked_division)
    if not (years := sorted(set(games["season"][is_judged]))):
        raise RamsError("No game is between two ranked teams, so there is nothing to score.")
    forecaster, final_leads = _forecaster(source, league, games), []
    memory, hashes = TRIALS_KEPT.beside(source.db, source.name), row_hashes(games)
    trials = started_trials(games, league, years, memory)
    for last, season in sorted((games["game_date"][games["season"] == y].max(), y) for y in years):
        read = league.forecast_settings, hashes[games["game_date"] <= last].sum()
        make = partial(_leads, forecaster, season, last.date())
        signs = make() if league.forecast_from else memory.of(f"leads-{season}", read, make)
        final_leads.append(pd.Series(signs, games.index[games["season"] == season]))
    games = games.join(with_scorelines(forecaster.through().past, league.sport))
    scored = games[is_judged]
    forecasts, leads = all_forecasts(games, league, trials)

    margin = (scored["home_score"] - scored["away_score"]).astype(float)
    leads = leads.assign(Forecast=pd.concat(final_leads)).loc[scored.index]
    past = ((leads.mul(np.sign(margin), axis=0) + 1) / 2).mul(margin != 0, axis=0).mean()
    card = scoring.scorecard(forecasts, scored)
    card.insert(card.columns.tolist().index("winners_picked") + 1, PAST, card["method"].map(past))
    return Backtest(
        source.name, years, card, scoring.calibration_bins(scored["p_home_win"], margin)
    )


def _on_trial(source: ArchiveSource, seasons: Sequence[int]) -> tuple[League, pd.DataFrame]:
    """Returns the league as the settings now have it, or else as it was last rated, and its final
    games through the last of `seasons`."""
    db, name = source.db, source.name
    if source.settings.path or name in built_in_leagues():
        league = select_leagues(source.settings, [name]).leagues[name]
        sport = league.sport or rated_with(db, name).get("sport")  # as its file implied
        league = league.model_copy(update={"sport": sport})
    else:
        league = League(url=SecretStr(name), **stored_settings(find_ranking(db, name).snapshot))
    games = games_with_readings(db, name).query("status == 'final'")
    if games.empty:
        raise unknown_league(db, name)
    games = games[is_scored(games) | (not is_scored(games).any())]
    stored = sorted(set(games["season"]))
    if absent := sorted(set(seasons) - set(stored)):
        raise RamsError(
            f"{name} has no results in season {in_runs(absent)}, only in {in_runs(stored)}."
        )
    return league, games[games["season"] <= max(seasons or stored)]


def _forecaster(source: ArchiveSource, league: League, games: pd.DataFrame) -> Forecaster:
    db, name = source.db, source.name
    sources = sources_of(source.settings, name, league)
    wider = stored_wider(db, games_with_readings(db, name), sources) if sources else None
    return Forecaster(games, **league.forecast_settings, wider=wider, store=STATES.beside(db, name))


def _leads(forecaster: Forecaster, season: int, last: date) -> Floats:
    """Returns 1 or -1 for each game, as the forecast ends up rating its home team."""
    games = forecaster.through(last).played.query(f"season == {season}").sort_index()
    teams = teams_and_records(games)
    rating = pd.Series(forecaster.rater(season, teams)(), teams["team_id"])
    gap = games["home_team_id"].map(rating) - games["away_team_id"].map(rating)
    return np.asarray(np.sign(gap))


def past_forecasts(source: ArchiveSource, seasons: Sequence[int]) -> pd.DataFrame:
    """Returns each final game, as today's model forecasts it from earlier days."""
    league, games = _on_trial(source, seasons)
    past = _forecaster(source, league, games).through().past
    games = games.join(with_scorelines(past, league.sport))
    return games.loc[games["season"].isin(seasons or games["season"]), PER_GAME]


def tune(source: ArchiveSource, through: int | None) -> tuple[dict[str, float], int]:
    """Returns the forecast's constants, and the last season that they were fitted on."""
    league, games = _on_trial(source, [through] if through else [])
    rounds = count(1)
    constants = rams_core.tune(
        games,
        **{key: value for key, value in league.forecast_settings.items() if key != "scores_only"},
        on_round=lambda: log.info("%s: fitting, round %d", source.name, next(rounds)),
    )
    return constants, int(games["season"].max())


def all_forecasts(
    games: pd.DataFrame, league: League, trials: Iterable[Trials]
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Returns the forecasts by method, ours first, and each rating's `leads`."""
    by_season = list(trials)
    gaps = pd.concat(trial.gaps for trial in by_season).sort_index()
    known = pd.concat(trial.known for trial in by_season).sort_index()
    leads = pd.concat(trial.leads for trial in by_season)
    failures = {name: why for trial in by_season for name, why in trial.failures.items()}
    for why in failures.values():
        log.warning("It is not scored, since %s", why)
    shares = {
        title: as_forecast(gaps[title], known, games)
        for title, trial in TRIALS.items()
        if leads[title].notna().any() and trial.rating not in failures
    }
    sets = candidates(league.sport, league.forecast_settings["constants"])
    shares["Elo"] = rivals.elo(in_order_of_play(games), sets)
    others = {name: scoring.with_ties(rival, games) for name, rival in shares.items()}
    market = rivals.market(games, bool(games["p_over_2_5"].notna().any()))
    return {"Forecast": games, **others, "Market": market}, leads

"""Cups, and forecasts from a wider league: python -m benchmarks.cups [PART ...]"""

import sys
from datetime import date

import numpy as np
import pandas as pd

from benchmarks.odds_data import history
from benchmarks.odds_speed import position
from benchmarks.timing import median_seconds, on_one_core, report
from config.models import League
from rams_core.competition.odds.simulation import chances_of
from rams_core.competition.rounds import matchups_to_go
from rams_core.forecasts import tracker
from rams_core.forecasts.constants import FITTED_SETS, FittedSet
from rams_core.forecasts.days import days_of
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.ordering import in_order_of_play
from rams_core.forecasts.tuning import tuned
from rams_core.forecasts.walk import ln_likelihoods, walk
from rams_core.names import shared_id
from tasks.analysis.competition.histories import file_history
from tasks.analysis.competition.timeline import Timeline
from tasks.analysis.forecasts.wider import wider_than
from tests import real_data
from tests.support import SHARED

ROUNDS = {4: "round_of_16", 3: "quarter_finals", 2: "semi_finals", 1: "final", None: "champion"}
FINALS = ("FIFA World Cup", "UEFA Euro", "Copa América", "African Cup of Nations", "AFC Asian Cup")
FIRST_GAMES = 10
FITTED = (
    "level_sd",
    "level_keep",
    "season_sd",
    "drift",
    "newcomer_sd",
    "win_bonus",
    "sharpness",
    "mismatch",
)


def ranked_probability_score(games: pd.DataFrame) -> float:
    margin = (games["home_score"] - games["away_score"]).astype(float)
    first = games["p_home_win"] - (margin > 0)
    second = games["p_home_win"] + games["p_tie"] - (margin >= 0)
    return float(((first**2 + second**2) / 2).mean())


def forecast(league: League, games: pd.DataFrame, others: list[str]) -> pd.DataFrame:
    sources = {name: real_data.clubs(name) for name in others}
    wider = wider_than(games, sources, {}) if others else None
    past = Forecaster(games, **league.forecast_settings, wider=wider).through().past
    return games.join(past, how="inner")


def world_cup(name: str) -> Timeline:
    file = real_data.any_file(f"openfootball/worldcup/{name}.json")
    others = {"internationals": real_data.internationals()}
    return file_history(real_data.preset("worldcup"), file.games, name, file.shown, others)


def friendlies() -> None:
    """Scored on games of 1994 to 2013, before any tournament that is tested."""
    games = real_data.internationals().query("1974 <= season <= 2013")
    for weight in (0.25, 0.5, 0.75, 1, 1.5):
        own = games.assign(forecast_weight=np.where(games["tournament"] == "Friendly", weight, 1))
        made = forecast(real_data.preset("internationals"), own, []).query("season >= 1994")
        kinds = made["tournament"] != "Friendly", made["tournament"].isin(FINALS)
        every, finals = (ranked_probability_score(made[kind]) for kind in kinds)
        print(f"A friendly at {weight}: {every:.4f} on all other games, {finals:.4f} on finals")


def constants() -> None:
    """Fits those of the internationals on games to 2013. A week is one day, for speed."""
    games = real_data.internationals().query("1986 <= season <= 2013 and status == 'final'")
    print(
        _fitted(FITTED_SETS["internationals"], games, "season >= 1996 and tournament != 'Friendly'")
    )


def _fitted(start: FittedSet, games: pd.DataFrame, is_scored: str) -> dict[str, float]:
    monday = games["game_date"].dt.to_period("W").dt.start_time
    played = in_order_of_play(
        games.assign(
            game_date=monday.where(monday.dt.year == games["game_date"].dt.year, games["game_date"])
        )
    )
    days, margin = days_of(played), (played["home_score"] - played["away_score"]).to_numpy()
    counts = games.eval(is_scored)[played.index].to_numpy()

    def ln_likelihood(trial: dict[str, float]) -> float:
        own = tracker.Tracker(start.margin._replace(**trial), start.margin_readings, "soccer")
        return float(ln_likelihoods(walk(days, own), margin)[counts].sum())

    return tuned(ln_likelihood, {key: getattr(start.margin, key) for key in FITTED})


def world_cups() -> None:
    theirs = pd.read_csv(SHARED / "reference/tournament_odds_538.csv").query(
        "league == 'world_cup'"
    )
    ours = {}
    for (season, as_of), _ in theirs.groupby(["season", "as_of"]):
        own = world_cup(str(season))
        now, through = own.asked(season, date.fromisoformat(as_of))
        chances = now.odds(own.forecaster(season).through(through), 20_000).chances
        for outcome, each in zip(chances.outcomes, chances.probability, strict=True):
            if outcome.each == "round" or outcome.name == "champion":
                keys = (
                    (season, shared_id(t), ROUNDS[matchups_to_go(outcome.title)])
                    for t in now.teams["team"]
                )
                ours |= zip(keys, each, strict=True)
    keys = zip(theirs["season"], theirs["team"].map(shared_id), theirs["outcome"], strict=True)
    stated = pd.DataFrame({"ours": [ours[key] for key in keys]}, theirs.index)
    errors = (
        stated.assign(FiveThirtyEight=theirs["probability"]).sub(theirs["happened"], axis=0) ** 2
    )
    print(
        "World Cups, Brier on the eve", errors.groupby(theirs["season"]).mean().round(4), sep="\n"
    )
    print(errors.mean().round(4).to_string())


def champions_league() -> None:
    others = [name for name in real_data.OPENFOOTBALL if name != "ucl"]
    alone, wider = (
        ranked_probability_score(
            forecast(real_data.preset("ucl"), real_data.clubs("ucl"), own).query("season >= 2020")
        )
        for own in ([], others)
    )
    own = real_data.preset("ucl").model_copy(update={"forecast_like": None})
    alone = min(
        alone,
        ranked_probability_score(forecast(own, real_data.clubs("ucl"), []).query("season >= 2020")),
    )
    print(
        f"Champions League from 2020-21: {alone:.4f} alone, "
        f"{wider:.4f} with europe, {1 - wider / alone:.1%} better"
    )


def promoted() -> None:
    games = real_data.clubs("epl")
    members = games.groupby("season")["home_team_id"].agg(set)
    first = [
        own[(own["home_team_id"] == team) | (own["away_team_id"] == team)]
        .nsmallest(FIRST_GAMES, "game_date")
        .index
        for season, own in games.query("season > 2018").groupby("season")
        for team in members[season] - members[season - 1]
    ]
    rows = np.unique(np.concatenate(first))
    every = [name for name in real_data.OPENFOOTBALL if name != "epl"]
    for title, others in (
        ("alone", []),
        ("with the second tier", ["championship"]),
        ("with europe", every),
    ):
        score = ranked_probability_score(forecast(real_data.preset("epl"), games, others).loc[rows])
        print(f"{len(rows)} first games of promoted clubs, {title}: {score:.4f}")


def speed() -> None:
    on_one_core()
    cup = position(world_cup("2026-before"), date(2026, 6, 1))
    opening, week_9 = (
        position(history("nfl"), day) for day in (date(2024, 9, 1), date(2024, 11, 5))
    )
    ours, *nfl = median_seconds(
        *(lambda own=own: chances_of(*own, 10_000) for own in (cup, opening, week_9)), rounds=3
    )
    report("10,000 World Cups of 48 teams", ours, "NFL seasons from the start", nfl[0])
    report("The same", ours, "NFL seasons from week 9", nfl[1])


if __name__ == "__main__":
    parts = {
        one.__name__: one
        for one in (friendlies, constants, world_cups, champions_league, promoted, speed)
    }
    for name in sys.argv[1:] or parts:
        parts[name]()

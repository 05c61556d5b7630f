"""College playoffs and tournaments: python -m benchmarks.college [PART ...]"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks import odds_data
from benchmarks.odds_speed import position
from benchmarks.timing import median_seconds, on_one_core, report
from config.models import League
from rams_core.competition import rules
from rams_core.competition.format import CONFERENCE, REGULAR
from rams_core.competition.odds.simulation import chances_of, play_out
from rams_core.competition.season import SeasonState
from rams_core.competition.selection.choosing import terms_of
from rams_core.competition.table.membership import index_of
from rams_core.forecasts.forecaster import Forecaster
from rams_core.rating import rate_so_far
from tasks.analysis.competition.histories import file_history
from tasks.analysis.competition.timeline import Timeline
from tests import real_data
from tests.support import SHARED

SCORED = {
    "cfb": range(2014, 2022),
    "men": range(2014, 2019),
    "women": (*range(2015, 2020), 2021, 2022),
}
TERMS = {
    "cfb": ["colley", "strength", "losses", "champion", "major"],
    "basketball": ["strength", "good_wins", "colley"],
}
# Of each weight, and ten times that for Colley's small figures. Football has few picks to fit on.
PRIOR_SD = {"cfb": 1.5, "men": 5, "women": 5}
CONTENDERS = 120  # a basketball committee's choice is fitted among so many


@cache
def history(name: str) -> Timeline:
    if name == "cfb":
        return file_history(real_data.preset("cfb"), real_data.college_football(), name)
    code = {"men": "mbb", "women": "wbb"}[name]
    return file_history(
        League(url=name, rules=code, forecast_like=code), real_data.ncaa(name).games, name
    )


def selection_day(name: str, season: int) -> SeasonState:
    own = history(name)
    games = own.on(season, date.max).games
    day = games["game_date"][games["stage"] == CONFERENCE].max().date()
    setup = own.setups[season].seeded_by(rules.COMMITTEE, {})
    return replace(own.on(season, day), setup=setup)


@cache
def contenders(name: str, season: int) -> pd.DataFrame:
    """Each listed team's terms, with its real seed or 0."""
    now = selection_day(name, season)
    chosen, playoffs = now.selection, now.setup.rules.playoffs
    terms = terms_of(
        chosen.resumes, now.places.is_champion, chosen.is_major, playoffs.committee.bubble
    )
    teams = now.teams.assign(**{term: values()[0] for term, values in terms.items()}).query(
        "is_listed"
    )
    path = "reference/cfp_fields.csv" if name == "cfb" else f"data/ncaa/{name}_seeds.csv"
    real = pd.read_csv(SHARED / path).query(f"season == {season}").set_index("team")
    teams = teams.assign(seed=teams["team"].map(real["seed"]).fillna(0))
    if name == "cfb":
        return teams
    teams = teams[~teams["team"].isin(real.index[real["is_automatic"]])]
    return teams.nlargest(CONTENDERS, "wins_above_bubble")


def fitted(name: str, seasons: list[int], terms: list[str]) -> np.ndarray:
    """Four seeds are taken as picked one by one. A large field's teams are each in or out."""
    each = [contenders(name, season) for season in seasons]
    each = [(own[terms].to_numpy(float), own["seed"].to_numpy()) for own in each]
    widths = PRIOR_SD[name] * np.where(np.array(terms) == "colley", 10, 1)

    def cost(weights: np.ndarray) -> float:
        total = ((weights[: len(terms)] / widths) ** 2).sum() / 2
        for at, (values, seed) in enumerate(each):
            merit = values @ weights[: len(terms)]
            if name == "cfb":
                total += sum(
                    logsumexp(merit[(seed == 0) | (seed >= n)]) - merit[seed == n].sum()
                    for n in range(1, 5)
                )
            else:
                total += np.logaddexp(
                    0, np.where(seed > 0, -1, 1) * (merit - weights[len(terms) + at])
                ).sum()
        return float(total)

    return minimize(cost, np.zeros(len(terms) + len(each) * (name != "cfb")), method="L-BFGS-B").x[
        : len(terms)
    ]


def seasons_of(name: str) -> list[int]:
    return list(SCORED[name]) if name == "cfb" else [s for s in history(name).setups if s != 2020]


def terms_for(name: str) -> list[str]:
    return TERMS.get(name, TERMS["basketball"])


def held_out(name: str, season: int, terms: list[str]) -> np.ndarray:
    return fitted(name, [one for one in seasons_of(name) if one != season], terms)


def committees() -> None:
    for name, scored in SCORED.items():
        terms, named, places = terms_for(name), 0, 0
        for season in scored:
            own = contenders(name, season)
            merit, is_in = own[terms] @ held_out(name, season, terms), own["seed"] > 0
            named += is_in[merit.nlargest(is_in.sum()).index].sum()
            places += is_in.sum()
        weights = fitted(name, seasons_of(name), terms).round(2).tolist()
        print(f"{name}: {named} of {places}, each season left out of its fit.")
        print(f"  On all seasons: {dict(zip(terms, weights, strict=True))}")


def _odds(name: str, theirs: pd.DataFrame) -> Iterator[pd.DataFrame]:
    own, terms = history(name), terms_for(name)
    forecaster = own.forecaster(min(SCORED[name]))
    for (season, as_of), rows in theirs.groupby(["season", "as_of"]):
        now, through = own.asked(season, date.fromisoformat(as_of))
        if name == "cfb":
            playoffs, weights = (
                now.setup.rules.playoffs,
                dict(zip(terms, held_out(name, season, terms), strict=True)),
            )
            playoffs = playoffs.model_copy(
                update={"committee": playoffs.committee.model_copy(update={"weights": weights})}
            )
            now = replace(
                now,
                setup=now.setup.model_copy(
                    update={"rules": now.setup.rules.model_copy(update={"playoffs": playoffs})}
                ),
            )
        chances = now.odds(forecaster.through(through), 2000 if name == "cfb" else 10_000).chances
        ours = pd.DataFrame(
            chances.probability, [one.name for one in chances.outcomes], now.teams["team_id"]
        )
        teams = rows["team"].map(index_of(now.teams, now.setup).loosely)
        yield rows.assign(ours=[ours.at[key] for key in zip(rows["outcome"], teams, strict=True)])


def odds() -> None:
    for name, theirs in pd.read_csv(SHARED / "reference/tournament_odds_538.csv").groupby("league"):
        if name in SCORED:
            both = pd.concat(_odds(name, theirs))
            ours, their = (
                ((both[one] - both["happened"]) ** 2).mean() for one in ("ours", "probability")
            )
            print(f"{name}, Brier: {ours:.4f}; FiveThirtyEight: {their:.4f}", flush=True)


def margins() -> None:
    games, settings = real_data.college_football(), real_data.preset("cfb").forecast_settings
    market = pd.read_csv(SHARED / "reference/cfb_spreads.csv", dtype={"game_id": str}).set_index(
        "game_id"
    )
    is_late = games["game_date"].dt.month.isin([10, 11, 12]) & games["season"].isin(
        [2015, 2017, 2019]
    )
    for title, own in (
        ("with earlier lines", games),
        (
            "with the file stopping each other October",
            games.assign(spread_line=games["spread_line"].mask(is_late)),
        ),
        ("with none", games.assign(spread_line=np.nan)),
    ):
        own = own.query("season <= 2019")
        own = own.join(Forecaster(own, **settings).through().past).query(
            "season >= 2015 and status == 'final'"
        )
        own = (
            own.assign(market=own["game_id"].map(market["home_spread"]))
            .query("home_division == away_division == 'fbs'")
            .dropna(subset="market")
        )
        margin = own["home_score"] - own["away_score"]
        gap = (margin - own["expected_margin"]).abs().mean() - (margin - own["market"]).abs().mean()
        print(
            f"{len(own):,} games of 2015 to 2019, {title}: {gap:.2f} points behind the market",
            flush=True,
        )


def stand_ins(seasons: int = 20, top: int = 12) -> None:
    """How near each quick rating comes to the real ranking, in simulated ends of a season."""
    now, through = history("cfb").asked(2019, date(2019, 10, 6))
    prospects = (
        history("cfb")
        .forecaster(2019)
        .through(through)
        .prospects(2019, now.teams, now.owed.fixtures)
    )
    games = play_out(now.position, prospects, np.random.default_rng(0), seasons).places.tally.games
    quick = now.position.schedules.resumes(games)
    frame, listed = (
        pd.concat([now.owed.results, now.owed.fixtures]).assign(status="final", stage=REGULAR),
        now.teams["is_listed"].to_numpy(),
    )
    found = []
    for at in range(seasons):
        own = frame.assign(home_score=games.home_score[at], away_score=games.away_score[at])
        real = (
            rate_so_far(own, now.setup.rating_settings)
            .ratings.set_index("team_id")
            .reindex(now.teams["team_id"])[listed]
        )
        for rank in ("standard_rank", "blind_rank", "rams_rank"):
            for name in ("colley", "win_loss"):
                ours, theirs = (
                    (-getattr(quick, name)[at, listed]).argsort().argsort() + 1,
                    real[rank].to_numpy(float),
                )
                found.append(
                    (
                        rank,
                        name,
                        (ours[theirs <= top] <= top).mean() * top,
                        np.abs(ours - theirs)[theirs <= 25].mean(),
                    )
                )
    print(
        pd.DataFrame(found, columns=["rank", "by", f"of the top {top}", "places off"])
        .groupby(["rank", "by"])
        .mean()
        .round(2)
    )


def speed() -> None:
    on_one_core()
    days = (
        (odds_data.history("nfl"), date(2024, 11, 5)),
        (history("cfb"), date(2019, 10, 6)),
        (history("men"), date(2018, 2, 1)),
    )
    each = [partial(chances_of, *position(*one), 10_000) for one in days]
    nfl, *others = median_seconds(*each, rounds=1)
    for title, seconds in zip(
        ("football seasons from October", "basketball seasons from February"), others, strict=True
    ):
        report(f"10,000 college {title}", seconds, "NFL seasons from week 9", nfl)


if __name__ == "__main__":
    parts = {one.__name__: one for one in (committees, odds, margins, stand_ins, speed)}
    for part in sys.argv[1:] or parts:
        parts[part]()

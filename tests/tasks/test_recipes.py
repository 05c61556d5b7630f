"""A job's result depends on its recipe alone, and a recipe's fingerprint on all that it holds."""

import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from pydantic import BaseModel

from rams_core import simulate_league
from rams_core.recipe import Recipe, fingerprint_of
from tasks.analysis.archive import snapshots
from tasks.analysis.archive.days import RATING_COLUMNS
from tasks.steps import forecast, simulate, tables
from tests.flows.test_odds import with_rules
from tests.support import ROOT
from warehouse.files import open_master
from warehouse.holdings import holdings

GAMES = simulate_league(teams=6, weeks=6, unplayed_weeks=2).games
BREAK = pd.Timedelta(days=240)
JOBS = {
    (snapshots, "rate_days"): lambda days: [(day.snapshot, day.teams) for day in days],
    (tables, "make_table"): lambda made: (made.standings.teams, made.games, made.titles),
    (forecast, "make_forecasts"): tuple,
    (simulate, "simulate_season"): lambda sets: [odds[:3] for odds in sets],
}


class Rules(BaseModel):
    places: int = 4


@dataclass(frozen=True, eq=False)
class Example(Recipe):
    games: pd.DataFrame
    rules: Rules
    teams: frozenset[str]
    cache: object = field(default=None, compare=False)


EXAMPLE = Example(GAMES, Rules(), frozenset(GAMES["home_team"]))


def printed(value):
    whole = ("display.max_rows", None, "display.max_columns", None, "display.precision", 15)
    with pd.option_context(*whole):
        return repr(value)


def test_each_job_gives_the_same_from_a_copy_of_its_argument_and_nothing_else(rams, county):
    calls = []

    def recorded(job, contents):
        def call(argument):
            copy, result = pickle.dumps(argument), job(argument)
            calls.append((job, contents, copy, printed(contents(result))))
            return result

        return call

    with_rules()
    county(GAMES)
    with pytest.MonkeyPatch.context() as patch:
        for (module, name), contents in JOBS.items():
            patch.setattr(module, name, recorded(getattr(module, name), contents))
        rams("run")
    assert [job.__name__ for job, *_ in calls] == [name for _, name in JOBS]
    rating, table, forecasts, odds = (pickle.loads(copy) for _, _, copy, _ in calls)
    assert list(rating.games) == RATING_COLUMNS
    stored = [
        rams.sql(f"SELECT fingerprint FROM {kind}_sets")[0][0]
        for kind in ("standing", "forecast", "odds")
    ]
    assert stored == [table.fingerprint, forecasts.fingerprint, odds.days[0].recipe.fingerprint]

    shutil.rmtree("rams-data")
    Path("rams.toml").unlink()
    for job, contents, copy, result in calls:
        assert printed(contents(job(pickle.loads(copy)))) == result, job.__name__


def test_todays_odds_follow_any_change_to_the_seasons_games_and_past_ones_stand(rams, county):
    with_rules()
    county(GAMES)
    rams("backfill", "county")
    count = "SELECT count(*) FROM odds_sets GROUP BY as_of ORDER BY as_of"
    assert rams.sql(count) == [(1,)] * 5
    county(GAMES.assign(week=GAMES["week"].replace(6, 7)))
    rams("backfill", "county")
    assert rams.sql(count) == [(1,)] * 4 + [(2,)]


def test_every_field_moves_the_fingerprint_but_a_cache():
    changes = [
        {"games": GAMES.assign(week=1)},
        {"games": GAMES.rename(columns={"week": "round"})},
        {"games": GAMES[::-1]},
        {"rules": Rules(places=2)},
        {"teams": frozenset()},
    ]
    recipes = [EXAMPLE, *(replace(EXAMPLE, **change) for change in changes)]
    assert len({recipe.fingerprint for recipe in recipes}) == 6
    assert replace(EXAMPLE, cache=object()).fingerprint == EXAMPLE.fingerprint


def test_a_fingerprint_is_the_same_in_another_process_and_after_json():
    script = "from tests.tasks.test_recipes import EXAMPLE; print(EXAMPLE.fingerprint)"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    there = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
    assert there.decode().strip() == EXAMPLE.fingerprint
    assert fingerprint_of({"a": (1, date(2025, 1, 2))}) == fingerprint_of({"a": [1, "2025-01-02"]})


def test_a_value_of_unknown_content_is_refused():
    with pytest.raises(TypeError, match="cannot hold a function"):
        fingerprint_of([lambda: 1])


@pytest.mark.steps("load", "rate")
def test_the_holdings_of_a_season_move_only_with_that_season(rams, county):
    def held_after_a_run(games):
        county(games)
        rams("run")
        with open_master(Path("rams-data")) as db:
            return set(holdings(db, "county"))

    games = simulate_league(teams=4, seasons=2, weeks=3).games
    before = held_after_a_run(games)
    assert held_after_a_run(games) == before
    games.loc[0, "home_score"] += 1
    moved = held_after_a_run(games) - before
    assert {(holding.season, holding.kind) for holding in moved} == {
        (2024, "games"),
        (2024, "ratings"),
    }


def test_a_night_with_nothing_new_does_not_import_pandas(rams):
    GAMES.to_csv("games.csv", index=False)
    rams.configure("""report_dir = "site"\nexport_dir = "lake"
        [leagues.north]\nurl = "games.csv"\nsport = "football"\nsimulations = 50
        [leagues.cup]\nurl = "games.csv"\nforecast_from = "north"\nsimulations = 50""")
    rams("run")
    script = """import sys, duckdb
from flows.pipeline import run_steps
assert not run_steps().has_changes
# DuckDB 1 imports pandas itself, to bind a parameter.
assert "pandas" not in sys.modules or duckdb.__version__.startswith("1.")"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.steps("load", "rate")
def test_a_season_with_a_long_break_is_rated_as_one(rams, county):
    games = simulate_league(teams=6, weeks=10).games
    county(games.assign(date=games["date"].mask(games["week"] > 5, games["date"] + BREAK)))
    rams("run")
    assert rams.sql("SELECT DISTINCT season, max(games) FROM snapshots GROUP BY 1") == [(2025, 30)]

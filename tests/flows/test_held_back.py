"""Files that are read and not believed."""

import shutil

import pandas as pd
import pytest

from config.clock import utc_now
from rams_core import simulate_league
from tests.support import cfbfastr_csv

pytestmark = pytest.mark.steps("load")

GAMES = simulate_league(teams=16, weeks=16).games
SCORES, TEAMS = ["home_score", "away_score"], ["home_team", "away_team"]
IS_NEW = GAMES["week"] > 6
STORED = GAMES.assign(**{score: GAMES[score].mask(IS_NEW) for score in SCORES})


def swapped(games, columns):
    return games.rename(columns=dict(zip(columns, columns[::-1], strict=True)))


def with_new(games):
    return pd.concat([GAMES[~IS_NEW], games[IS_NEW]])


BROKEN = [
    (
        STORED.assign(home_score=0 * STORED["home_score"], away_score=0 * STORED["home_score"]),
        "changes the result of 48",
    ),
    (swapped(STORED, SCORES), "changes the result of 4"),
    (swapped(STORED, TEAMS), "changes the result of 4"),
    (STORED.assign(date=STORED["date"] - pd.Timedelta(days=30)), "changes the date of 48"),
    (with_new(GAMES.assign(home_score=1, away_score=1)), "score 1-1 in 80 of 80"),
    (with_new(GAMES.assign(home_score=GAMES["home_score"] + 900)), "far outside"),
    (with_new(swapped(GAMES, SCORES)), "as if swapped"),
]


@pytest.mark.parametrize("has_ids", [False, True])
def test_a_broken_file_is_held_back_until_it_is_accepted(rams, county, has_ids):
    def serve(games):
        county(games.assign(game_id=games.index) if has_ids else games)

    serve(STORED)
    rams("run")
    before = rams.sql("FROM game_revisions ORDER BY ALL")
    for games, message in BROKEN[: 4 if has_ids else None]:
        serve(games)
        error = rams.error("run")
        assert message in error
        assert "--accept-scores" in error
    assert rams.sql("FROM game_revisions ORDER BY ALL") == before
    serve(BROKEN[-1][0])
    assert "last run failed" in rams.error("status")
    rams.error("run", "--accept-withdrawals")
    assert "80 newly played" in rams("run", "--accept-scores").out


def test_real_results_a_few_corrections_and_a_renaming_flow(rams, county):
    county(STORED)
    rams("run")
    games = GAMES.replace("Elm Bay", "Elm Harbour")
    games.loc[:3, "home_score"] += 3
    county(games)
    rams("run")
    assert rams.sql("SELECT count(*), sum(home_score) FROM games") == [
        (128, games["home_score"].sum())
    ]
    county(games.assign(home_team=sorted(games["home_team"])).query("home_team != away_team"))
    assert "lacks" in rams.error("run")


def test_earlier_seasons_are_not_judged_by_todays_form(rams, county):
    county(GAMES)
    rams("run")
    past = swapped(GAMES, SCORES).assign(date=GAMES["date"] - pd.Timedelta(days=364))
    county(pd.concat([past.assign(season=past["season"] - 1), GAMES]))
    rams("run")
    assert rams.sql("SELECT count(*) FROM games") == [(256,)]


def test_a_first_file_of_nothing_but_0_0_is_held_back(rams, county):
    county(GAMES.assign(home_score=0, away_score=0))
    assert "score 0-0 in 128 of 128" in rams.error("run")


COLLEGE = [
    {"home_id": team, "home_team": f"Team {team}", "neutral_site": team % 2 == 0}
    for team in range(10, 18)
]


@pytest.mark.parametrize(
    ("spoil", "lost"),
    [
        (
            lambda file: file.replace(b"neutral_site", b"is_neutral"),
            "the column neutral_site, and the neutral sites of season 2019",
        ),
        (lambda file: file.replace(b",True,", b",False,"), "the neutral sites of season 2019"),
        (lambda file: file.replace(b"Hill", b"NA"), "the conferences of season 2019"),
    ],
)
def test_a_public_feed_that_has_lost_a_column_or_a_fact_is_held_back(rams, server, spoil, lost):
    rams.configure(f'[leagues.cfb]\nurl = "{server.url}/{{season}}.csv"\nseasons = [2019]')
    server.files["/2019.csv"] = cfbfastr_csv(*COLLEGE)
    rams("run")
    server.files["/2019.csv"] = cfbfastr_csv(COLLEGE[0] | {"neutral_site": False}, *COLLEGE[1:])
    assert "1 changed" in rams("run").out
    before = rams.sql("FROM game_revisions ORDER BY ALL")
    server.files["/2019.csv"] = spoil(cfbfastr_csv(*COLLEGE))
    assert f"has lost {lost}, so it was not loaded" in rams.error("run")
    shutil.rmtree("rams-data/answers")  # the stored games then show what it had
    assert " of season 2019, so it was not loaded" in rams.error("run")
    assert rams.sql("FROM game_revisions ORDER BY ALL") == before
    assert "last run failed" in rams.error("status")
    assert "changed" in rams("run", "--accept-scores").out
    assert "has lost" not in rams("run", "--refresh").err


def test_a_new_seasons_file_is_held_to_the_last_ones_columns(rams, server):
    year = utc_now().year - 1
    rams.configure(f'[leagues.cfb]\nurl = "{server.url}/{{season}}.csv"\nfirst_season = {year - 1}')
    for season, header in ((year - 1, b"neutral_site"), (year, b"site")):
        games = (
            game | {"season": season, "start_date": f"{season}-09-01T19:30:00.000Z"}
            for game in COLLEGE
        )
        server.files[f"/{season}.csv"] = cfbfastr_csv(*games).replace(b"neutral_site", header)
        finished = rams.attempt("run")
        assert ("has lost the column neutral_site" in finished.err) == (season == year)
    assert rams.sql("SELECT DISTINCT season FROM games") == [(year - 1,)]


def test_a_users_own_file_that_has_lost_a_column_is_loaded_and_they_are_told(rams, county):
    games = GAMES[~IS_NEW].assign(neutral=lambda games: games.index == 0)
    county(games)
    rams("run")
    county(games.drop(columns="neutral"))
    assert "has lost the column neutral" in rams("run").err
    assert "has lost the column neutral" in rams("status").out
    assert rams.sql("SELECT bool_or(is_neutral) FROM games") == [(False,)]

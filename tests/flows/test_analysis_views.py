"""team_games, game_ratings and forecast_ratings, and a user's own opinion."""

from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from rams_core import forecast, rate, simulate_league
from rams_ratings import Archive, RamsError
from tests.test_docs import blocks

GAMES = simulate_league(teams=6, seasons=2, weeks=6, unplayed_weeks=1).games
BACKFILL = ("backfill", "county")


def known_before(archive):
    rows = archive.view("game_ratings").set_index(["game_date", "game_id"]).sort_index()
    return rows.drop(columns=["home_score", "away_score", "snapshot_id"])


def test_no_row_of_game_ratings_reads_its_own_day_or_later(rams, stored, county):
    stored(GAMES, *BACKFILL)
    before = known_before(archive := Archive())
    for day in GAMES["date"].unique()[[9, 6, 2]]:
        county(GAMES.assign(home_score=GAMES["home_score"] + 11 * (GAMES["date"] >= day)))
        rams("run", "--accept-scores")
        now = known_before(archive)
        pd.testing.assert_frame_equal(now.loc[:day], before.loc[:day], rtol=0, atol=1e-9)
        later = now.index.get_level_values("game_date") > day
        assert (now["expected_margin"] != before["expected_margin"])[later].all()


def test_game_ratings_has_the_day_befores_ratings_and_the_backtests_forecast(rams, stored):
    stored(GAMES, *BACKFILL)
    rows = (archive := Archive()).view("game_ratings")
    assert len(rows) == len(GAMES)
    assert rows["expected_margin"].notna().all()
    assert list(rows["week"][rows["home_point_rating"].isna()].unique()) == [1]
    for game in rows[rows["week"].isin([4, 6]) & (rows["season"] == 2025)].itertuples():
        earlier = GAMES[(GAMES["season"] == 2025) & (GAMES["date"] < game.game_date)]
        teams = rate(earlier, sport="football").ratings.set_index("team")
        assert game.home_strength == approx(teams.loc[game.home_team, "strength"])
        assert game.away_blind_rank == teams.loc[game.away_team, "blind_rank"]
        listed = archive.ranking("county", by="forecast_rating", as_of=game.as_of.date())
        listed = listed.set_index("team")["forecast_rating"].to_dict()
        assert game.away_forecast_rating == approx(listed[game.away_team])
        kept = archive.sql(
            "SELECT team, forecast_rating FROM forecast_ratings WHERE as_of = ?", [game.as_of]
        )
        assert dict(kept.to_numpy()) == approx(listed)
    both = rows.merge(archive.past_forecasts("county"), on=["season", "game_id"])
    assert list(both["p_home_win_x"]) == approx(list(both["p_home_win_y"]))


def test_a_night_adds_only_the_replays_that_are_new(rams, stored, county):
    stored(GAMES, *BACKFILL)
    county(GAMES.fillna({"home_score": 20, "away_score": 10}))
    rams("run")
    assert rams.sql("SELECT count(*) FROM game_replays") == [(len(GAMES),)]
    assert rams.sql("SELECT count(*) FROM team_replays") == [(6 * 12,)]


def test_the_analysts_page_runs(rams, stored, capsys, monkeypatch):
    stored(GAMES, *BACKFILL)
    monkeypatch.setenv("MPLBACKEND", "agg")
    exec("\n".join(blocks("docs/analysis.md", "python")).replace('"nfl"', '"county"'), page := {})
    assert "The forecast misses by" in capsys.readouterr().out
    assert page["weights"][0] > 0
    assert Path("my-model.png").read_bytes().startswith(b"\x89PNG")


def test_team_games_and_the_internationals_tournaments_and_shootouts(rams, server):
    server.files[
        "/data/results.csv"
    ] = b"""date,home_team,away_team,home_score,away_score,tournament,city,country,neutral
2021-12-20,Aland,Bree,2,0,Friendly,X,Aland,FALSE
2022-01-05,Bree,Aland,1,1,Isles Cup,X,Corin,TRUE
2022-01-09,Corin,Aland,0,1,Isles Cup,X,Corin,FALSE
2022-01-15,Corin,Bree,NA,NA,Isles Cup,X,Corin,FALSE
"""
    shootouts = (
        "date,home_team,away_team,winner\n2022-01-05,Aland,Bree,Aland\n2022-01-09,Corin,Aland,Corin"
    )
    server.files["/data/shootouts.csv"] = shootouts.encode()
    rams.configure(
        f'[leagues.internationals]\nurl = "{server.url}/data/results.csv"\nmin_games = 1'
    )
    query = """SELECT competition, team_id, opponent_id, site, points_for, points_against, result,
        winner_team_id FROM team_games WHERE team_id != 'corin' ORDER BY game_date, team_id"""
    for _ in range(2):
        rams("backfill", "internationals", "--refresh")
        assert rams.sql(query) == [
            ("Friendly", "aland", "bree", "home", 2, 0, "win", "aland"),
            ("Friendly", "bree", "aland", "away", 0, 2, "loss", "aland"),
            ("Isles Cup", "aland", "bree", "neutral", 1, 1, "tie", "aland"),
            ("Isles Cup", "bree", "aland", "neutral", 1, 1, "tie", "aland"),
            ("Isles Cup", "aland", "corin", "away", 1, 0, "win", "aland"),
            ("Isles Cup", "bree", "corin", "away", None, None, None, None),
        ]
        server.files.pop("/data/shootouts.csv", None)  # its last answer stands in
    carried = "SELECT as_of, home_point_rating FROM game_ratings WHERE game_date = '2022-01-05'"
    assert rams.sql(carried) == [("2021-12-20", -1)]


def test_predict_as_of_is_what_a_run_on_that_day_would_have_said(rams, stored, county):
    day = GAMES["date"].unique()[8]
    so_far = GAMES.assign(
        **{s: GAMES[s].mask(GAMES["date"] > day) for s in ("home_score", "away_score")}
    )
    asked = [
        [],
        ["--records"],
        ["Elm Bay", GAMES["home_team"][GAMES["home_team"] != "Elm Bay"].iloc[0]],
    ]
    county(so_far)
    rams("run")
    then = [rams.json("predict", "county", *one) for one in asked]
    Path("rams-data").rename("then")
    stored(GAMES, *BACKFILL)
    for one, expected in zip(asked, then, strict=True):
        found = rams.json("predict", "county", *one, "--as-of", f"{day:%Y-%m-%d}")
        assert found == [approx({key: row[key] for key in found[0]}) for row in expected]


def test_adjusting_a_team_moves_its_games_by_so_many_points_and_no_others(rams, stored):
    stored(GAMES, *BACKFILL)
    usual = rams.json("predict", "county")
    team, other = usual[0]["home_team"], usual[0]["away_team"]
    for text in (f"{team} -4", f"{team.upper()}: \u22124,0"):
        found = rams.json("predict", "county", "--adjust", text)
        moves = [
            a["expected_margin"] - b["expected_margin"] for a, b in zip(found, usual, strict=True)
        ]
        assert moves == approx([-4, 0, 0], abs=1e-9)

    archive, early = Archive(), {"as_of": "2025-09-10", "simulations": 2000}
    weaker = archive.odds("county", adjust={team: -10}, **early).query("outcome == 'place_1'")
    assert list(weaker["team"][weaker["probability_change"] < -0.02]) == [team]
    assert "-10" in rams("odds", "county", "--adjust", f"{team} -10").err
    own = pd.Series({team: 5, other: -2})
    (game,) = archive.predict("county", team, other, neutral=True, ratings=own).games
    assert game["expected_margin"] == approx(7)
    made = forecast(GAMES, sport="football", ratings=own, adjust={other: 3})
    assert made.pairing(team, other, neutral=True)["expected_margin"] == approx(4)

    said = rams("predict", "county", "--adjust", f"{team[:-1]} -4").err
    assert said.count(f"is taken for {team}") == 1
    assert "a sign and points" in rams.error("predict", "county", "--adjust", f"{team} 4")
    assert "No team 'Nobody'" in rams.error("odds", "county", "--adjust", "Nobody -4")
    with pytest.raises(RamsError, match="in points of the score"):
        archive.odds("county", ratings={team: 1650})


def test_a_query_is_saved_by_the_rules_for_exports(rams, stored):
    stored(GAMES, *BACKFILL)
    query = """SELECT '=1+1' AS "=sum", 1.5 AS n, game_date FROM games LIMIT 2"""
    readers = {"csv": pd.read_csv, "json": pd.read_json, "xlsx": pd.read_excel}
    readers["parquet"] = lambda name: Archive().sql(f"FROM '{name}'")
    for suffix, read in readers.items():
        assert "Wrote" in rams("sql", query, "--out", f"rows.{suffix}").err
        mark = "'" * (suffix == "csv")
        assert read(f"rows.{suffix}").iloc[0, :2].to_dict() == {
            f"{mark}=sum": f"{mark}=1+1",
            "n": 1.5,
        }
    assert "Replaced" in rams("sql", "FROM rankings, range(20)", "--out", "rows.csv").err
    assert len(pd.read_csv("rows.csv")) > 1000
    Path("mine.csv").write_text("mine")
    assert "--force" in rams.error("sql", query, "--out", "mine.csv")
    assert "settings" in rams.error(
        "sql", query, "--out", "rams.toml", "--format", "csv", "--force"
    )
    assert "read-only" in rams.error("sql", "COPY games TO 'x.csv'", "--out", "x.parquet")
    assert "failed" in rams.error("sql", "FROM nothing", "--out", "rows.parquet")
    assert len(readers["parquet"]("rows.parquet")) == 2

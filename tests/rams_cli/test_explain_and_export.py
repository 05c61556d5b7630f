import csv
import html
import re
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from openpyxl import load_workbook
from pytest import approx

from rams_core import compare, rate, results_worth, simulate_league
from tests.rams_core.dolphin import slow

AWKWARD = ["<b>A&M</b>", "=1+1", "../x", "[red](x)", "O'Brien", "San José", "a|b *c*"]
GAMES = simulate_league(teams=8, weeks=8, unplayed_weeks=1).games
GAMES = GAMES.replace(dict(zip(sorted(set(GAMES["home_team"])), AWKWARD, strict=False)))
PLAYED = GAMES.dropna()


@pytest.fixture
def archive(rams, stored):
    stored(GAMES)


def test_what_a_result_is_worth_agrees_with_quadrature():
    season, worth = (
        slow.Season(PLAYED, sport="football"),
        results_worth(PLAYED, "=1+1", sport="football"),
    )
    whole = slow.median(season.likelihood("=1+1"))
    season.games.pop(worth.index[0])
    assert worth.iloc[0] == approx(whole - slow.median(season.likelihood("=1+1")), abs=1e-6)


def test_explain_adds_up(rams, archive):
    teams = rams.json("show", "county")
    team, rows = teams[3], rams.json("explain", "county", teams[3]["team"])
    games = [row for row in rows if row["part"] == "game"]
    assert sum(game["point_rating_share"] for game in games) == approx(
        team["point_rating"], abs=1e-12
    )
    assert all(
        (game["median_likelihood_worth"] > 0) == (game["margin"] > 0)
        for game in games
        if game["margin"]
    )
    others = [one["team"] for one in teams[1:3] + teams[4:6]]
    chances = compare(PLAYED, [(team["team"], other) for other in others], sport="football")
    assert [row["p_score_blind"] for row in rows[len(games) :]] == approx(
        list(chances["p_score_blind"])
    )

    text = rams("explain", "county", team["team"]).out
    margin, schedule, total = map(
        float, re.findall(r"^[ +=] \w.* ([+-][\d.]+)$", text, re.MULTILINE)
    )
    assert margin + schedule == approx(total) == round(team["point_rating"], 2)
    assert "Best wins" in text
    assert max(map(len, text.splitlines())) <= 80


def test_what_if_ranks_again_and_stores_nothing(rams, archive):
    before, real = Path("rams-data/rams.duckdb").read_bytes(), rams.json("show", "county")
    first, coming = GAMES.iloc[0], GAMES.iloc[-1]
    changes = [
        f"flip {first['away_team']} v {first['home_team']} on {first['date']:%F}",
        f"{coming['away_team']} 40-3 {coming['home_team']}",
    ]
    supposed = rams.json("show", "county", *(f"--what-if={change}" for change in changes))

    games = GAMES.copy()
    games.loc[0, ["home_score", "away_score"]] = [first["away_score"], first["home_score"]]
    games.loc[coming.name, ["date", "home_score", "away_score"]] = [PLAYED["date"].max(), 3, 40]
    expected = rate(games, sport="football").ratings
    assert [team["predictive"] for team in supposed] == approx(list(expected["predictive"]))
    was = {team["team"]: team["rams_rank"] for team in real}
    assert [t["rams_rank_change"] for t in supposed] == [
        was[t["team"]] - t["rams_rank"] for t in supposed
    ]

    best, worst = real[0], real[-1]
    upset = rams.json("show", "county", "--what-if", f"{worst['team']} beats {best['team']}")
    assert {team["team"]: team["wins"] for team in upset}[worst["team"]] == worst["wins"] + 1
    assert "Write " in rams.error("show", "county", "--what-if", "it rains")
    assert "Cannot flip" in rams.error("show", "county", "--what-if", changes[0][:-2] + "30")
    assert Path("rams-data/rams.duckdb").read_bytes() == before


def test_a_view_in_each_format(rams, archive):
    for suffix in ("parquet", "csv", "xlsx"):
        rams("export", "current_rankings", "--league", "county", "--out", f"out.{suffix}")
    stored = pd.DataFrame(rams.json("sql", "FROM current_rankings ORDER BY ALL"))
    parquet = duckdb.read_parquet("out.parquet").df()
    assert (
        parquet[["team", "strength"]].to_numpy().tolist()
        == stored[["team", "strength"]].to_numpy().tolist()
    )

    header, *cells = load_workbook("out.xlsx").active.iter_rows()
    assert [cell.value for cell in header] == list(stored)
    names = [row[list(stored).index("team")] for row in cells]
    assert [(cell.value, cell.data_type) for cell in names] == [
        (name, "s") for name in stored["team"]
    ]
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert [row["team"] for row in csv.DictReader(file)] == list(
            stored["team"].replace("=1+1", "'=1+1")
        )

    offered = rams.error("export", "game_revisions").partition("from ")[2].partition(";")[0]
    assert {"games", "champions", "runs"} < {*offered.split(", ")}
    for name in offered.split(", "):
        rams("export", name, "--out", "any.xlsx")
    assert "no view 'x; DROP'" in rams.error("export", "x; DROP")
    assert "no rows for league it's" in rams.error("export", "games", "--league", "it's")
    assert "--out" in rams.error("export", "games", "--format", "xlsx")
    for option in ("--week", "--version", "--top"):
        assert f"{option} is for a league's ranking" in rams.error("export", "rankings", option, 1)


def test_a_markdown_table_keeps_names_as_text(rams, archive):
    text = rams("export", "county", "--format", "markdown", "--week", 5).out
    page = MarkdownIt().enable("table").render(text)
    cells = [html.unescape(cell) for cell in re.findall(r"<td[^>]*>([^<]*)</td>", page)]
    teams = rams.json("show", "county", "--week", 5)
    assert cells[1::6] == [team["team"] for team in teams]
    assert [int(cell or 0) for cell in cells[5::6]] == [team["rams_rank_change"] for team in teams]


@pytest.mark.steps("load", "rate", "forecast")
@pytest.mark.parametrize(("sport", "word"), [("soccer", "Draw"), ("hockey", "Tie")])
def test_a_level_game_has_its_sports_name(rams, sport, word):
    Path("games.csv").write_text(
        "date,home,away,home_score,away_score\n"
        "2024-05-01,Ash,Bay,1,1\n2024-05-08,Bay,Cob,2,0\n2024-05-15,Cob,Ash,0,1\n"
    )
    rams.configure(f'[leagues.town]\nurl = "games.csv"\nsport = "{sport}"')
    rams("run")
    assert f"{word[0]} 1-1 home" in rams("compare", "town", "Ash", "Bay").out
    assert f"{word[0]} 1-1 home" in rams("explain", "town", "Ash").out
    assert f" {word} " in rams("predict", "town", "Ash", "Bay").out

"""The setting `ratings` chooses the methods that a league stores."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from rams_core import simulate_league
from rams_ratings import Archive
from tests.league.test_cups import HEADER, listed
from warehouse.files import open_master

GAMES = simulate_league(teams=8, weeks=7, unplayed_weeks=1).games
STORED = "SELECT DISTINCT method FROM snapshot_methods ORDER BY ALL"


def choose(*methods, more=""):
    setting = f"ratings = {list(methods)}" if methods else ""
    Path("rams.toml").write_text(
        f'[leagues.county]\nurl = "games.csv"\nsport = "football"\nsimulations = 100\n'
        f"playoffs.places = 4\n{setting}\n{more}"
    )


def everything():
    archive = Archive()
    snapshots = archive.sql("FROM snapshots ORDER BY snapshot_id").drop(columns="created_at")
    snapshots["division_priors"] = snapshots["division_priors"].map(str)
    return snapshots, archive.sql("FROM rank_changes ORDER BY snapshot_id, team_id")


@pytest.mark.steps("load", "rate", "tables")
def test_methods_that_are_added_later_are_filled_in_as_a_fresh_archive_has_them(rams):
    GAMES.to_csv("games.csv", index=False)
    choose("Colley", "seed")
    rams("run")
    assert [*zip(*rams.sql(STORED), strict=True)] == [
        ("blind", "colley", "links", "no_score", "rams", "seed")
    ]
    counts = "SELECT count(strength), count(rpi), count(colley), count(blind_seed) FROM rankings"
    assert rams.sql(counts) == [(0, 0, 48, 48)]
    assert 'add "dolphin"' in rams.error("show", "county", "--by", "standard_rank")
    assert 'add "scoring"' in rams.error("show", "county", "--by", "offence")
    assert "Dolphin" not in rams("show", "county").err
    rams("verify")

    choose()
    run = rams("run")
    assert "Filled in dolphin, case, rpi, krach, scoring for 6 stored days" in run.err
    assert "no game changed, and it has new ratings" in run.out
    assert "6 of 6 snapshots" in rams("verify").out
    filled = everything()

    choose("rams")
    rams("run")
    assert rams.sql("SELECT count(*), count(home_advantage) FROM snapshots") == [(6, 6)]

    shutil.rmtree("rams-data")
    choose()
    rams("run")
    for ours, fresh in zip(filled, everything(), strict=True):
        pd.testing.assert_frame_equal(ours, fresh)


@pytest.mark.steps("load", "rate")
@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE team_ratings SET strength = strength + 1",
        "UPDATE team_ratings SET strength = NULL",
        "UPDATE snapshots SET home_advantage = 3",
        "DELETE FROM team_ratings WHERE rams_rank = 1",
    ],
)
def test_a_published_number_of_a_method_that_can_be_filled_in_is_never_replaced(rams, edit):
    GAMES.to_csv("games.csv", index=False)
    choose()
    rams("run")
    with open_master(Path("rams-data")) as db:
        db.execute(edit)
    assert "or was edited: it lacks rows of" in " ".join(rams.error("run").split())


def test_every_command_and_the_site_work_with_rams_alone(rams):
    GAMES.to_csv("games.csv", index=False)
    choose("rams")
    rams("run")
    assert rams.sql(STORED) == [("links",), ("rams",)]
    for words in (
        *([command] for command in ("show", "standings", "odds", "predict", "diff", "export")),
        ["show", "--what-if", "Elm Bay beats Alder Bay"],
        ["explain", "Elm Bay"],
        ["compare", "Elm Bay", "Alder Bay"],
        ["compare", "--by", "rams_rank", "--by", "point_rating"],
    ):
        printed = rams(words[0], "county", *words[1:])
        assert "Elm Bay" in printed.out
        assert "None" not in printed.out and "too many" not in printed.err
    assert "Dominance is Point Rating" in rams("history", "county").out
    assert all(row["dominance"] is not None for row in rams.json("history", "county"))
    assert "has no strength" in rams.error("history", "county", "--by", "strength")
    assert "Colley" not in rams("compare", "county", "Elm Bay", "Alder Bay").out
    assert 'add "dolphin"' in rams.error("history", "county", "--upsets")
    rams("report", "--out", "site")
    pages = [page.read_text() for page in Path("site").rglob("*.html")]
    assert len(pages) > 8 and not any("None" in page for page in pages)
    method_page = Path("site/county/method.html").read_text()
    assert "<dt>RAMS" in method_page and "<dt>Colley" not in method_page


@pytest.mark.steps("load", "rate")
def test_history_names_its_seasons_and_says_which_lack_strength(rams):
    first = GAMES.dropna(subset="home_score").assign(season=2020)
    days = pd.to_datetime(first["date"])
    first["date"] = pd.Timestamp("2020-12-10") + (days - days.min())
    second = first.assign(season=2021, date=first["date"] + pd.DateOffset(years=1))
    for games, methods in ((first, "['dolphin']"), (pd.concat([first, second]), "['rams']")):
        games.to_csv("games.csv", index=False)
        rams.configure(f'[leagues.county]\nurl = "games.csv"\nratings = {methods}')
        rams("run")
    printed = rams("history", "county").out
    assert "Dominance is Point Rating" in printed and "2020-21" in printed
    # The two seasons have the same results, so on one scale they are level.
    by_season = Archive().view("team_seasons").pivot(index="team_id", columns="season")["dominance"]
    assert by_season[2020].tolist() == pytest.approx(by_season[2021].tolist())

    assert "no strength for 2021-22" in rams.error("history", "county", "--by", "strength")
    assert "no strength for 2021-22" in rams("history", "county", "--upsets").err
    printed = rams("history", "county", "--by", "standard_rank")
    assert "no median_likelihood for 2021-22" in printed.err
    assert "2020-21" in printed.out and "2021-22" not in printed.out


@pytest.mark.steps("load", "rate", "tables")
def test_a_league_stores_what_its_own_list_needs(rams):
    GAMES.to_csv("games.csv", index=False)
    choose("rams", more='ranking = "krach"')
    rams("run")
    assert "KRACH" in rams("show", "county").out

    Path("wins.csv").write_text("date,winner,loser\n2024-05-01,Ash,Bay\n2024-05-08,Bay,Cob\n")
    semis = "Semi-final,Ash,Bay,2-1", "Semi-final,Cob,Dun,1-0", "Final,Ash,Cob,1-0"
    Path("cup.csv").write_text(HEADER + listed(*semis))
    rams.configure("""
        [leagues.wins]\nurl = "wins.csv"\nratings = ["rams"]
        [leagues.cup]\nurl = "cup.csv"\nratings = ["rams"]
    """)
    rams("run")
    assert rams.json("show", "wins")[0]["no_score_rank"] == 1
    assert "By RAMS" in rams("show", "cup").out

    choose("elo")
    assert "has no method 'elo'. Choose from rams, links, dolphin" in rams.error("run")


@pytest.mark.parametrize(
    ("by", "methods"),
    [
        ("rams_rank", set()),
        ("standard_rank", {"dolphin"}),
        ("offence", {"scoring"}),
        ("blind_seed", {"dolphin", "blind", "no_score", "seed"}),
    ],
)
def test_a_printed_ranking_runs_only_the_methods_that_it_shows(rams, monkeypatch, by, methods):
    from rams_core import rating
    from rams_core.methods.catalogue import BUILT_IN

    GAMES.to_csv("games.csv", index=False)
    names, called = {method.function: name for name, method in BUILT_IN.items()}, set()
    resolve = rating.resolve_name
    monkeypatch.setattr(rating, "resolve_name", lambda it: called.add(names[it]) or resolve(it))
    asked = "rate", "games.csv", "--sport", "football", "--by", by
    table = rams(*asked).out
    assert called == {"rams", "links", *methods}
    teams = [row["team"] for row in rams.json(*asked)]
    assert called == set(BUILT_IN)
    assert teams == sorted(teams, key=table.index)

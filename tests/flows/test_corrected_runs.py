import json
from pathlib import Path

import pytest

HEADER = "date,home_team,away_team,home_score,away_score\n"
FIX = '[[fix]]\ngame_id = "2024-06-01 a v b"\nhome_score = 6\naway_score = 2\n'
SCORES = "SELECT feed_score, home_score, away_score FROM games ORDER BY ALL"


@pytest.fixture
def own(rams, prefect):
    def configure(corrections, settings='url = "own.csv"'):
        rams.configure(f'[leagues.own]\n{settings}\ncorrections = "fixes.toml"')
        Path("fixes.toml").write_text(corrections)

    Path("own.csv").write_text(HEADER + "2024-06-01,A,B,5,2\n2024-06-02,B,C,3,1\n")
    return configure


@pytest.mark.parametrize(
    ("entry", "first"),
    [(FIX, ("5-2", 6, 2)), ('[[leave_out]]\ngame_id = "2024-06-01 a v b"', ("5-2", None, None))],
)
def test_a_correction_stays_with_its_game_when_that_becomes_a_doubleheader(rams, own, entry, first):
    own(entry)
    rams("run")
    with Path("own.csv").open("a") as file:
        file.write("2024-06-01,A,B,1,9\n")
    rams("run")
    assert rams.sql(SCORES) == [("1-9", 1, 9), ("3-1", 3, 1), first]


def test_a_correction_saved_during_a_run_is_applied_by_the_next_and_then_all_is_skipped(
    rams, own, monkeypatch
):
    from flows import league

    def forecast_and_edit(*_):
        own(FIX)
        return []

    own("")
    with monkeypatch.context() as patch:
        patch.setattr(league, "forecast", forecast_and_edit)
        rams("run")
    assert "own: loading" in rams("run").err
    assert rams.sql(SCORES)[1] == ("5-2", 6, 2)
    assert "own: loading" not in rams("run").err


def test_an_id_that_each_seasons_table_has_needs_its_season(rams, own):
    for year in (2023, 2024):
        Path(f"{year}.csv").write_text(f"game_id,{HEADER}1,{year}-06-01,A,B,5,2\n")
    files = 'url = "{season}.csv"\nseasons = [2023, 2024]'
    own("[[leave_out]]\ngame_id = 1", files)
    assert "Give the season too" in rams.error("run")
    own("[[leave_out]]\ngame_id = 1\nseason = 2023", files)
    rams("run")
    assert rams.sql("SELECT status FROM games ORDER BY season") == [("excluded",), ("final",)]


def test_in_soccer_an_id_is_one_seasons_and_a_merge_spans_seasons(rams, own):
    for year, team in ((2023, "Elms FC"), (2024, "Elm Falls FC")):
        match = {"date": f"{year}-09-01", "team1": team, "team2": "Oak", "score": {"ft": [1, 0]}}
        other = match | {"team1": "Ash", "date": f"{year}-09-08"}
        Path(f"{year}.json").write_text(json.dumps({"matches": [match, other]}))
    own(
        '[[leave_out]]\ngame_id = "2023 ash v oak"\n[merge]\n"Elms FC" = "Elm Falls FC"',
        'feed = "openfootball"\nurl = "{year}.json"\nseasons = [2023, 2024]',
    )
    rams("run")
    query = "SELECT season, home_team_id FROM games WHERE status = 'final' ORDER BY ALL"
    assert rams.sql(query) == [(2023, "elm falls"), (2024, "ash"), (2024, "elm falls")]

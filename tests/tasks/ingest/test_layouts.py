"""The same games, in every layout and file type that people have."""

import io
from datetime import date, timedelta

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from config.errors import RamsError
from config.models import League
from rams_core import simulate_league
from tasks.ingest.names import near_duplicates
from tasks.ingest.parsing import parse_file
from tasks.ingest.reconcile.identity import with_feed_scores, with_stored_ids
from tests.support import parsed

HEADER = "date,home_team,away_team,home_score,away_score\n"
FACTS = ["game_date", "home_team", "away_team", "home_score", "away_score", "is_neutral", "status"]
CLEAN = f"{HEADER}2024-09-14,Alder,Birch,3,1\n2024-09-21,Cedar,Alder,0,2\n"


def facts(body, **settings):
    return parsed(body, **settings).games[FACTS].to_numpy(na_value=None).tolist()


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "body",
    [
        "Date,Visitor,PTS,Home,PTS\n2024-09-14,Birch,1,Alder,3\n2024-09-21,Alder,2,Cedar,0",
        "Date,Home,Score,Away\n2024-09-14,Alder,3-1,Birch\n2024-09-21,Cedar,0 \u2013 2 (aet),Alder",
        "Date,Team 1,Team 2,Score1,Score2\n2024-09-14,Alder,Birch,3,1\n2024-09-21,Cedar,Alder,0,2",
        "Date,Home,Score,,Away\n2024-09-14,Alder,3,1,Birch\n,,,,\n2024-09-21,Cedar,0,2,Alder",
        "Date,Team A,Team B,Score,Venue\n2024-09-14,Alder,Birch,3-1,Birch\n"
        "2024-09-21,Cedar,Alder,0-2,The Rec\n2024-09-21,Birch,Bye,3-0,",
        "Date,Winner,Loser,Score,Site\n2024-09-14,Alder,Birch,3-1,H\n2024-09-21,Alder,Cedar,0-2,A",
        "Date,Winner,W Pts,Loser,L Pts,Location\n"
        "2024-09-14,Alder,3,Birch,1,alder\n2024-09-21,Alder,2,Cedar,0,Cedar",
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS\n"
        "X,14/09/24,Alder,Birch,3,1,9,9,,\nX,21/09/2024,Cedar,Alder,0,2\n,,,,",
        "Week,Date,Winner/tie,,Loser/tie,Date,Pts,Pts\n1,Sep 14 2024,(3)\xa0Alder,,Birch,box,3,1\n"
        "Week,Date,Winner/tie,,Loser/tie,Date,Pts,Pts\n,Playoffs,,,,,,\n"
        "Final,Sep 21 2024,(12) Alder,@,Cedar,box,2,0",
        "Date,Home,Away,Home Goals,Away Goals,Venue\n"
        "Week 1,,,,,\n2024-09-14,Alder,Birch,3,1,The Rec\n2024-09-14,Cedar,BYE,,,\n"
        "2024-09-21,Cedar,Alder,0,2 (OT),Away End\nTBC,Birch,TBC,,,",
        workbook(
            Notes=[["Kept by the secretary"]],
            Results=[
                ["County league"],
                [],
                [None, "Date", "Home", "Away", "Score"],
                [None, date(2024, 9, 14), "Alder", "Birch", "3-1", None, "a remark"],
                [None, "21 Sep 2024", "Cedar", "Alder", "0-2"],
            ],
        ),
    ],
)
def test_a_layout_is_recognised_by_its_header(body):
    assert facts(body) == facts(CLEAN)


def test_one_score_after_the_visitor_is_ambiguous_until_named():
    body = "Date,Away,Home,Result\n2024-09-14,Birch,Alder,1:3\n2024-09-21,Alder,Cedar,2:0"
    with pytest.raises(RamsError, match="either way round.*away_home_score=Result"):
        facts(body)
    assert facts(body, columns={"away_home_score": "Result"}) == facts(CLEAN)
    assert facts(body, columns={"score": "Result"})[0][3:5] == [1, 3]


def test_parquet(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    duckdb.read_csv(str(tmp_path / "a.csv")).write_parquet(str(tmp_path / "a.parquet"))
    assert facts((tmp_path / "a.parquet").read_bytes()) == facts(CLEAN)


def test_masseys_pair_of_files():
    games = b"739509,20240914, 1, 1, 3, 2,-1, 1\r\n739516,20240921, 1,-1, 2, 3, 1, 0"
    teams = b"  1, Alder\r\n  2, Birch\r\n  3, Cedar"
    found = parse_file(games, "games", League(url="x"), companion=teams).games
    assert found[FACTS].to_numpy().tolist() == facts(CLEAN)
    with pytest.raises(RamsError, match="needs its teams file"):
        parsed(games)
    with pytest.raises(RamsError, match="line 2: team 3 is not in"):
        parse_file(games, "games", League(url="x"), companion=teams[:22])
    with pytest.raises(RamsError, match="set team_list"):
        parse_file(CLEAN.encode(), "games", League(url="x", teams="schools.csv"))


def test_the_user_names_other_columns():
    body = "Dzien;Gospodarz;Gosc;Wynik\n14.09.2024;Alder;Birch;3:1\n21.09.2024;Cedar;Alder;0:2"
    with pytest.raises(RamsError, match="Its header reads: Dzien, Gospodarz.*--column"):
        facts(body)
    columns = {"date": "dzien", "home_team": "Gospodarz", "away_team": "Gosc", "score": "Wynik"}
    assert facts(body, columns=columns) == facts(CLEAN)
    with pytest.raises(RamsError, match="no column 'Datum'"):
        facts(body, columns=columns | {"date": "Datum"})
    with pytest.raises(RamsError, match="'host' is not a column to name"):
        facts(body, columns={"host": "Gosc"})


@pytest.mark.parametrize(
    ("name", "encoding", "setting"),
    [("Old\xa0Mill", "cp1252", None), ("Спартак", "cp1251", None), ("Łódź", "cp1250", "cp1250")],
)
def test_encodings(name, encoding, setting):
    text = simulate_league(teams=4).games.replace("Elm Bay", name).to_csv(index=False)
    assert facts(text.encode(encoding), encoding=setting) == facts(text)


def test_the_order_of_a_neutral_games_teams_does_not_tell_who_won():
    file = parsed("Date,Winner,Loser,Score\n2024-09-14,Birch,Alder,3-1\n2024-09-21,Alder,Birch,2-0")
    assert file.games[FACTS[1:6]].to_numpy().tolist() == [
        ["Alder", "Birch", 1, 3, True],
        ["Alder", "Birch", 2, 0, True],
    ]
    assert "every game is neutral" in file.notices[0]


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("0-0", [0, 0, "final"]),
        ("1-1 (4-3 pens)", [1, 1, "final"]),
        ("", [None, None, "scheduled"]),
        ("v", [None, None, "scheduled"]),
        ("P-P", [None, None, "postponed"]),
        ("Postponed", [None, None, "postponed"]),
        ("A-A", [None, None, "postponed"]),
        ("1-0 (abandoned)", [None, None, "postponed"]),
        ("L-W", [0, 1, "forfeit"]),
        ("H-W", [1, 0, "forfeit"]),
        ("Away walkover", [0, 1, "forfeit"]),
        ("3-0 (w/o)", [3, 0, "forfeit"]),
        ("0-3 forfeit", [0, 3, "forfeit"]),
    ],
)
def test_one_score_column(score, expected):
    (game,) = facts(f"Date,Home,Away,Score\n2024-09-14,A,B,{score}", sport="soccer")
    assert [*game[3:5], game[6]] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("P,P,", [None, None, "postponed"]),
        ("P-P,,", [None, None, "postponed"]),
        ("W/O,,", [1, 0, "forfeit"]),
        ("FF,W,", [0, 1, "forfeit"]),
        ("20,0,B forfeited", [20, 0, "forfeit"]),
        ("20,0,Conceded by b.", [20, 0, "forfeit"]),
        ("20,0,no forfeit", [20, 0, "final"]),
        ("20,0,B said that they would forfeit next time", [20, 0, "final"]),
        ("20,10,Abandoned - rain", [None, None, "postponed"]),
        ("20,10,postponed from August", [20, 10, "final"]),
        ("0,0,", [None, None, "scheduled"]),
    ],
)
def test_two_score_columns(cells, expected):
    (game,) = facts(f"{HEADER.strip()},notes\n2024-09-14,A,B,{cells}", sport="basketball")
    assert [*game[3:5], game[6]] == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Date,Home,Away,Score\n2024-09-14,A,B,03-Jan", "line 2.*a spreadsheet has changed it"),
        ("Home,Away,Score\nA,B,x\nA,C,1-0\nB,C,y\nC,A,z", "line 2.*Also wrong: line 4, 5"),
        ("Date,Home,Away,Score\n2024-09-14,A,B,W/O", "line 2.*W-L for a forfeit"),
        ("Date,Home,Away,Score\n2024-09-14,A,B,2-1\n2024-09-21,A,B,19:45", "line 3.*like a time"),
        ("Date,Home,Away,Score\n2024-09-14,A,B,4-3 pens", "shoot-out"),
        (
            workbook(A=[HEADER.strip().split(","), ["2024-09-14", "A", "B", "=1+2", "=1"]]),
            "formulas",
        ),
        ("Date,Home,Away,Score\n2024-09-14,A,B,31", "line 2.*not a score"),
        ("Date,Winner,Pts,Loser,Pts\n2024-09-14,A,1,B,2", "line 2.*winner has the lower score"),
        (CLEAN + "2024-09-28 Alder 2 Birch 1", "line 4.*everything in one cell"),
        (CLEAN + "2024-09-21,Elm,Oak,1,1\n,Alder,Birch,2,1", "line 5.*date is blank"),
        (CLEAN + "2024-09-28,Alder,,2,1", "line 4.*team is blank"),
        (b"PK\x03\x04 cut off", "not an xlsx workbook"),
        (workbook(A=[HEADER.strip().split(",")], B=[HEADER.strip().split(",")]), "Set sheet"),
    ],
)
def test_a_row_or_file_that_cannot_be_read_is_refused(body, message):
    with pytest.raises(RamsError, match=message):
        parsed(body)


def test_a_date_given_once_serves_the_games_below_it():
    file = parsed(f"{HEADER}2024-09-14,A,B,1,0\n,C,D,1,0\n2024-09-21,A,C,1,0\n,B,D,1,0")
    assert list(file.games["game_date"].dt.day) == [14, 14, 21, 21]
    assert file.notices == ["A blank date is taken to be the one above: line 3, 5."]


def test_a_workbooks_pitfalls_are_pointed_out(caplog):
    rows = [
        HEADER.strip().split(","),
        [date(2024, 7, 9), "A", "B", 1, 0],
        ["14/09/2024", "A", "B", 1, 0],
    ]
    with pytest.raises(RamsError, match="2024-07-09 would fit better as 2024-09-07"):
        parsed(workbook(Sept=rows))
    rows[1][0] = date(2024, 9, 7)
    assert not parsed(workbook(Sept=rows, Oct=rows[1:])).notices
    assert "No header of games is in 'Oct'" in caplog.text


def test_a_sheet_can_be_named():
    rows = [line.split(",") for line in CLEAN.splitlines()]
    assert facts(workbook(Old=rows[:2], New=rows), sheet="new") == facts(CLEAN)


@given(st.permutations(range(12)), st.integers(1, 12))
def test_inserting_or_reordering_rows_changes_no_games_identity(order, count):
    rows = [f"2024-06-0{1 + n // 6},A,{'BC'[n % 2]},{n},{n // 3}\n" for n in range(12)]
    stored = parsed(HEADER + "".join(rows[n] for n in order[:count])).games
    whole = parsed(HEADER + "".join(rows)).games
    games = with_stored_ids(with_feed_scores(whole), with_feed_scores(stored))
    assert games["game_id"].is_unique
    assert len(stored.merge(games, on=["game_id", "home_score"])) == count


@pytest.mark.parametrize(
    ("name", "other", "is_alike"),
    [
        ("Elm Falls", "Elm Fals", True),
        ("Elm Falls", "Elm Flals", True),
        ("Elm Falls", "Elm Falls F.C.", True),
        ("San José", "San Jose", True),
        ("Manchester United", "Man Utd", True),
        ("The Crown", "Crown", True),
        ("Elm Falls A", "Elm Falls B", False),
        ("Elm Falls U12", "Elm Falls U13", False),
        ("Manchester United", "Manchester City", False),
    ],
)
def test_a_near_duplicate_is_pointed_out_and_not_merged(name, other, is_alike):
    days = (date(2024, 9, 1) + timedelta(n) for n in range(3))
    rows = "".join(f"{next(days)},{team},Oak,1,0\n" for team in (name, name, other))
    games = parsed(HEADER + rows).games
    assert games["home_team_id"].nunique() == 2
    endings = [message.endswith(f'"{other}" = "{name}"') for message in near_duplicates(games)]
    assert endings == [True] * is_alike
    assert not near_duplicates(games.assign(game_date=games["game_date"].min()))


@pytest.mark.parametrize(
    ("column", "text", "status", "notice"),
    [
        ("Notes", "abandoned 60 mins", "postponed", "By their notes, these were not played"),
        ("Status", "void", "canceled", "By their status, these were not played"),
        ("Notes", "away team conceded late", "final", "These are rated as played"),
        ("Notes", "awarded", "final", "These are rated as played"),
    ],
)
def test_a_score_that_may_not_stand_is_pointed_out(column, text, status, notice):
    file = parsed(f"Home,Away,Score,{column}\nA,B,3-1,{text}\nB,C,2-0,\n")
    assert list(file.games["status"]) == [status, "final"]
    assert [text.endswith("line 2.") for text in file.notices if notice in text] == [True]

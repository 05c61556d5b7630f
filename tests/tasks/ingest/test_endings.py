"""How a game was decided, from each source that tells."""

import json

import pytest

from tests import real_data
from tests.flows.espn_server import event
from tests.support import cfbfastr_csv, nflverse_csv, parsed

REGULATION, OVERTIME, SHOOTOUT = "regulation", "overtime", "shootout"


def endings(body, **settings):
    file = parsed(body, **settings)
    assert not [one for one in file.notices if "its sport is" not in one]
    return file.games["decided_in"].to_numpy(na_value=None).tolist()


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("Notes", "3-2 (OT),", OVERTIME),
        ("Notes", "3-2 2ot,", OVERTIME),
        ("Notes", "3-2OT,", OVERTIME),
        ("Notes", "3-2 a.e.t.,", OVERTIME),
        ("Notes", "3-2 O.T.,", OVERTIME),
        ("Notes", "3-2 OT2,", OVERTIME),
        ("Notes", "3-2,OT winner by the captain", OVERTIME),
        ("Notes", "3-2 SO,", SHOOTOUT),
        ("Notes", "3-2 SO (2-1),", SHOOTOUT),
        ("Notes", "3-2,Final/SO", SHOOTOUT),
        ("Notes", "3-2,two penalties missed", None),
        ("Notes", "1-1 (4-3 pens),", SHOOTOUT),
        ("Notes", "3-2,after extra time", OVERTIME),
        ("Notes", "1-1,C won on penalties", SHOOTOUT),
        ("Notes", "3-2,so cold that a pen froze", None),
        ("Status", "3-2,Final/SO", SHOOTOUT),
        ("Status", "3-2,Final/11", OVERTIME),
        ("Overtime", "3-2,yes", OVERTIME),
        ("OT", "3-2,SO", SHOOTOUT),
        ("Decided in", "3-2,Regulation", REGULATION),
        ("Shootout", "3-2,x", SHOOTOUT),
        ("OT", "3-2,*", OVERTIME),
        ("", "3-2,3OT", OVERTIME),
    ],
)
def test_a_typed_table(column, cells, expected):
    body = f"Home,Away,Score,{column}\nA,B,1-0,\nC,D,{cells}\nA,C,,"
    assert endings(body) == [expected and REGULATION, expected, None]


@pytest.mark.parametrize("note", ["goalie hurt in OT", "almost won in overtime", "no OT this time"])
def test_a_remark_is_not_a_result(note):
    file = parsed(f"Home,Away,Score,Notes\nA,B,1-0,\nC,D,2-1,{note}", sport="hockey")
    assert file.games["decided_in"].isna().all()
    assert file.notices[0].startswith("A remark is not a result")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Score", "2(3)\u20132(5)"),
        ("Score", "(3) 2-2 (5)"),
        ("Score", "2-2 (3-5 pens)"),
        ("Home Goals,Away Goals", "2 (3),2 (5)"),
        ("Score,Shootout", "2-2,3-5"),
        ("Score,Notes", "2-2,Oak won 5-3 on penalties"),
    ],
)
def test_a_shootout_leaves_a_draw_and_has_its_winner(header, cells):
    body = f"Home,Away,{header}\nElm,Oak,{cells}"
    columns = ["home_score", "away_score", "decided_in", "shootout_winner"]
    assert parsed(body).games[columns].to_numpy().tolist() == [[2, 2, SHOOTOUT, "away"]]
    assert parsed(body, sport="hockey").games["away_score"].tolist() == [3]


def test_half_time_goals_in_brackets_are_no_shootout():
    games = parsed("Home,Away,Home Goals,Away Goals\nA,B,2 (1),2 (0)\nC,D,3 (1),1 (0)").games
    assert games["decided_in"].isna().all()


def test_other_text_in_such_a_column_is_a_mark_and_is_told():
    file = parsed("Home,Away,Score,Shootout\nA,B,1-0,\nC,D,1-1,tense")
    assert list(file.games["decided_in"]) == [REGULATION, SHOOTOUT]
    assert file.notices == ["What the shootout column says of these is taken as yes: line 3."]


def test_the_public_feeds():
    rows = [{"overtime": 0}, {"overtime": 1}, {"overtime": "NA"}]
    assert endings(nflverse_csv(*rows)) == [REGULATION, OVERTIME, None]
    lines = ["[7, 7, 7, 7]", "[7, 7, 7, 0, 7]", ""]
    rows = [{"home_line_scores": one, "away_id": n + 2} for n, one in enumerate(lines)]
    assert endings(cfbfastr_csv(*rows)) == [REGULATION, OVERTIME, None]

    scores = [{"ft": [1, 0]}, {"ft": [1, 1], "et": [2, 1]}, {"ft": [1, 1], "p": [4, 3]}, {}]
    matches = [{"date": "2024-09-01", "team1": "A", "team2": "B", "score": one} for one in scores]
    assert endings(json.dumps({"matches": matches})) == [REGULATION, OVERTIME, SHOOTOUT, None]

    events = [event(n, "2024-11-01", "A", "B", (3, 2), 2025) for n in range(4)]
    for one, detail in zip(events, ["Final", "Final/2OT", "Final/SO", "FT-Pens"], strict=True):
        one["competitions"][0]["status"]["type"]["detail"] = detail
    assert endings(json.dumps({"events": events})) == [REGULATION, OVERTIME, SHOOTOUT, SHOOTOUT]


@pytest.mark.parametrize("name", ["nhl_2025", "nba_2025"])
def test_sports_references_unnamed_column(shared, name):
    text = (real_data.DATA / f"sports-reference/{name}.csv").read_text()
    counts = real_data.sports_reference(name)["decided_in"].value_counts()
    assert (counts[OVERTIME], counts.get(SHOOTOUT, 0)) == (text.count("OT,"), text.count(",SO,"))


@pytest.mark.parametrize("other", ["winner", "result", "notes"])
def test_the_shootouts_own_column_names_its_winner_before_any_other(other):
    header = f"date,home,away,home score,away score,shootout,{other}"
    games = parsed(f"{header}\n2024-09-07,Elm,Oak,1,1,Elm,Oak won\n").games
    assert games["shootout_winner"].tolist() == ["home"]

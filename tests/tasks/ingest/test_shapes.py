import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config.errors import RamsError
from tasks.ingest.names import near_duplicates
from tests.league.support import games_of
from tests.support import parsed

ASH, BOX, YEW = "Ash Vale", "Box Hill 04", "Yew Cross"
GAMES = [
    ("2024-03-16", ASH, 3, BOX, 1),
    ("2024-03-23", BOX, 0, YEW, 2),
    ("2024-03-30", YEW, 2, ASH, 3),
]
SETS = {3: ["25-20", "25-9", "26-24"], 2: ["25-23"] * 2, 1: ["25-18"], 0: []}


def results(file):
    games = file.games[file.games["status"] == "final"]
    columns = [games[one] for one in ("home_team", "home_score", "away_team", "away_score")]
    rows = zip(games["game_date"].dt.strftime("%F"), *columns, strict=True)
    return sorted((day, *sorted([(a.title(), x), (b.title(), y)])) for day, a, x, b, y in rows)


def expected(games):
    return sorted((day, *sorted([(a, x), (b, y)])) for day, a, x, b, y in games)


def letter(x, y):
    return "W" if x > y else "L"


def sets(x, y):
    return " ".join([*SETS[x], *("-".join(one.split("-")[::-1]) for one in SETS[y])])


BOTH_VIEWS = [
    *((*game, "H") for game in GAMES),
    *((d, b, y, a, x, "A") for d, a, x, b, y in GAMES[:2]),
]
SHAPES = {
    "no header": [list(game) for game in GAMES],
    "no header, one score": [[day, a, f"{x}-{y}", b] for day, a, x, b, y in GAMES],
    "no header, teams first": [[7, day, a, b, x, y] for day, a, x, b, y in GAMES],
    "per team": [["Date", "Team", "PF", "Opponent", "PA", "H/A"], *BOTH_VIEWS],
    "per team, in words": [
        ["Date", "School", "Opp", "Result"],
        *(
            [
                day,
                a,
                f"{'at' if site == 'A' else 'vs.'} {b}",
                f"{letter(x, y)} {max(x, y)}-{min(x, y)}",
            ]
            for day, a, x, b, y, site in BOTH_VIEWS
        ),
    ],
    "two rows of an id": [
        ["Game ID", "Date", "Team", "Points"],
        *([n, game[0], *game[at : at + 2]] for n, game in enumerate(GAMES) for at in (1, 3)),
    ],
    "sets": [["Date", "Home", "Away", "Sets"], *([d, a, b, sets(x, y)] for d, a, x, b, y in GAMES)],
    "a column a set": [
        ["Date", "Home", "Away", *(f"Set {n}" for n in range(1, 6))],
        *([d, a, b, *sets(x, y).split()] for d, a, x, b, y in GAMES),
    ],
    "a total": [["Date", "Home", "Pts", "Away", "Pts"], *GAMES, ["Total", "", 5, "", 6]],
    "totals by name": [["Date", "Home", "Pts", "Away", "Pts"], *GAMES, ["", "TOTALS", 5, "", 6]],
    **{
        header: [header.split(";"), *GAMES]
        for header in (
            "Datum;Heim;Tore Heim;Gast;Tore Gast",
            "Fecha;Equipo local;Goles local;Equipo visitante;Goles visitante",
            "Date;Équipe à domicile;Buts domicile;Extérieur;Buts extérieur",
            "Data;Squadra di casa;Gol casa;Ospite;Gol ospite",
            "Data;Mandante;Gols mandante;Visitante;Gols visitante",
            "Datum;Thuisploeg;Doelpunten thuis;Uitploeg;Doelpunten uit",
        )
    },
    "Ergebnis": [
        ["Datum", "Heimmannschaft", "Auswärts", "Ergebnis"],
        *([d, a, b, f"{x}:{y}"] for d, a, x, b, y in GAMES),
    ],
}
NO_SCORES = {
    "winners": [["Date", "Winner", "Loser"], ["2024-03-16", ASH, BOX], ["2024-03-23", YEW, BOX]],
    "a winner's column": [
        ["Date", "Home", "Away", "Winner"],
        *(
            ["2024-03-16", ASH, BOX, ASH],
            ["2024-03-23", BOX, YEW, YEW],
            ["2024-03-30", YEW, ASH, "Draw"],
        ),
    ],
    "letters": [
        ["Date", "Home", "Away", "Result"],
        *(
            ["2024-03-16", ASH, BOX, "H"],
            ["2024-03-23", BOX, YEW, "A"],
            ["2024-03-30", YEW, ASH, "D"],
        ),
    ],
    "chess": [
        ["Date", "White", "Black", "Result"],
        *(["2024-03-16", ASH, BOX, "1-0"], ["2024-03-23", BOX, YEW, "0\u20131"]),
        *(["2024-03-30", YEW, ASH, "½ - ½"], ["2024-04-06", ASH, BOX, "*"]),
    ],
}
WON_AND_DRAWN = [
    (GAMES[0][0], ASH, 1, BOX, 0),
    (GAMES[1][0], BOX, 0, YEW, 1),
    (GAMES[2][0], YEW, 0.5, ASH, 0.5),
]
HABITS = st.tuples(
    st.sampled_from([",", ";", "\t", "xlsx"]),
    st.sampled_from([str, str.upper, str.lower]),
    st.sampled_from(["%F", "%d/%m/%Y", "%d %B %Y", "%b %d, %Y"]),
    st.booleans(),
)


def saved(rows, separator, case, dates, has_title):
    def cell(value):
        text = str(value)
        return case(f"{pd.Timestamp(text):{dates}}" if text.startswith("2024-") else text)

    width = max(map(len, rows))
    title = [[text, *[""] * (width - 1)] for text in ("Spring league", "")]
    frame = pd.DataFrame(
        title * has_title + [[*map(cell, row)] + [""] * (width - len(row)) for row in rows]
    )
    if separator != "xlsx":
        return frame.to_csv(sep=separator, header=False, index=False)
    frame.to_excel(book := io.BytesIO(), header=False, index=False)
    return book.getvalue()


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=6)
@given(HABITS)
def test_each_shape_gives_the_plain_tables_games(shape, habits):
    assert results(parsed(saved(SHAPES[shape], *habits))) == expected(GAMES)


@pytest.mark.parametrize("shape", NO_SCORES)
@settings(max_examples=6)
@given(HABITS)
def test_results_with_no_scores(shape, habits):
    file = parsed(saved(NO_SCORES[shape], *habits))
    assert results(file) == expected(WON_AND_DRAWN[: len(NO_SCORES[shape]) - 1])
    assert file.games["is_unscored"].equals(file.games["status"] == "final")


@pytest.mark.parametrize(
    "line",
    [
        "{a} {x}, {b} {y}",
        "{a} {x} {b} {y}.",
        "{a} {x}-{y} {b}",
        "No. 2 {a} {x}; {b} {y} (2OT)",
        "{a} {x}\t{b} {y}",
    ],
)
@pytest.mark.parametrize(
    "heading", ["{day:%A, %B %d, %Y}\n", "Week 3\n{day:%a %d %b %Y}\n", "{day:%F} "]
)
def test_a_newspapers_list(line, heading):
    games = [(day, a.removesuffix(" 04"), x, b.removesuffix(" 04"), y) for day, a, x, b, y in GAMES]
    text = "".join(
        (heading + line).format(day=pd.Timestamp(day), a=a, x=x, b=b, y=y) + "\n\n"
        for day, a, x, b, y in games
    )
    file = parsed(f"County scores\n{text}")
    assert results(file) == expected(games)
    assert file.games["is_neutral"].all()
    assert "read as a list of scores" in file.notices[0]
    assert (file.games["decided_in"] == "overtime").all() == ("OT" in line)


def test_a_line_of_a_list_that_cannot_be_read_is_named():
    with pytest.raises(RamsError, match="line 3"):
        parsed("Ash 2, Box 1\nBox 3, Yew 0\nAsh 1 1, 7 Yew\n")


def test_an_unknown_header_is_not_taken_for_a_title():
    with pytest.raises(RamsError, match="Name your columns"):
        parsed("Dzien,Gospodarz,Bramki,Gosc,Bramki\n2024-03-16,Ash,3,Box,1\n")


@pytest.mark.parametrize(
    "other", ["2024-03-16,Box,Ash,A,2,3", "2024-03-16,Box,Ash,H,1,3", "2024-03-17,Box,Ash,A,1,3"]
)
def test_two_views_of_a_game_that_disagree_are_named(other):
    with pytest.raises(RamsError, match=r"line 3.*line 2 has the same game"):
        parsed(f"Date,Team,Opponent,Site,GF,GA\n2024-03-16,Ash,Box,H,3,1\n{other}\n")


def test_a_doubleheader_in_two_views_is_two_games():
    rows = ["Ash,Box,H,3,1", "Ash,Box,H,2,5", "Box,Ash,A,5,2", "Box,Ash,A,1,3"]
    text = "Date,Team,Opponent,Site,RS,RA\n" + "".join(f"2024-03-16,{row}\n" for row in rows)
    assert parsed(text, sport="baseball").games["home_score"].tolist() == [3, 2]


def test_decimals():
    header = "Week;Home;Away;Home score;Away score\n"
    games = parsed(f"{header}1;A;B;101,25;101.2\n1;C;D;99;87,5\n").games
    assert games["home_score"].sub(games["away_score"]).round(9).tolist() == [0.05, 11.5]
    with pytest.raises(RamsError, match="not a whole number, as those of soccer are"):
        parsed(f"{header}1;A;B;2.1;1\n", sport="soccer")
    with pytest.raises(RamsError, match="could be over 1,000"):
        parsed(f"{header}1;A;B;1,204;1,187\n1;C;D;987;950\n")


def test_a_final_replaces_a_postponed_or_suspended_row_of_its_id():
    rows = [
        "1,2024-05-01,A,B,,,Postponed",
        "1,2024-05-02,A,B,2,2,Suspended",
        "1,2024-05-03,A,B,4,2,Final",
    ]
    header = "game_id,date,home,away,home_score,away_score,status\n"
    for order in (rows, rows[::-1]):
        assert parsed(header + "\n".join(order)).games["home_score"].tolist() == [4]
    with pytest.raises(RamsError, match="same game_id"):
        parsed(header + "\n".join([*rows, "1,2024-05-03,A,B,5,2,Final"]))


def test_names_that_look_alike_are_two_teams_if_each_has_a_full_schedule():
    names = ["Zambia", "Gambia", "Eastern Michigan", "Western Michigan"]
    games = games_of(*(f"{name} 1-0 {other}" for name in names for other in "WXYZ"))
    assert near_duplicates(games) == []
    (notice,) = near_duplicates(
        games.replace({"home_team": {"Gambia": "Togo"}}).assign(
            home_team=lambda own: own["home_team"].mask(own.index == 0, "Zambya")
        )
    )
    assert '"Zambya" = "Zambia"' in notice


@pytest.mark.parametrize(
    ("name", "games"),
    [
        *((name, 3) for name in ("resumed.csv", "per-team.csv", "no-header.csv", "sets.csv")),
        *((name, 6) for name in ("wins-only.csv", "chess.csv", "decimal.csv")),
        ("scoreboard.txt", 4),
    ],
)
def test_the_shared_cases(shared, rams, name, games):
    teams = rams.json("rate", shared / "cases" / name)
    assert sum(team["wins"] + team["losses"] + team["ties"] for team in teams) == 2 * games


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (
            "Heim;Gast;Ergebnis;Bemerkung\nA;B;2:1;\nB;C;0:0;abgesagt\nC;A;-:-;",
            ["final", "postponed", "scheduled"],
        ),
        (
            "Domicile;Score;Extérieur;Remarque\nA;3 - 0;B;forfait\nB;0 - 0;C;Reporté",
            ["forfeit", "postponed"],
        ),
        ("Thuis;Uit;Uitslag;Status\nA;B;2-1;gespeeld\nB;C;1-0;gestaakt", ["final", "postponed"]),
        ("Casa;Ospite;Risultato\nA;B;2-1\nB;C;rinviata", ["final", "postponed"]),
        ("White,Black,Result\nA,B,1-0\nB,C,0-0\nC,A,=", ["final", "canceled", "final"]),
    ],
)
def test_games_that_were_not_played_in_other_words(text, games):
    assert parsed(text).games["status"].tolist() == games


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("Ash (1) 3, Box (0) 1\nBox 2, Ash 2 (Box won 4-3 on pens)", [(3, 1), (2, 2)]),
        ("2024-03-01,15:00,Ash,3-1,Box\n2024-03-08,19:45,Box,0-4,Ash", [(3, 1), (4, 0)]),
        ("Team,Opponent,H/A,Score\nAsh,Box,H,3-1", [(3, 1)]),
        ("Winner,Loser,Notes\nAsh,Box,\nAsh,Box,Draw", [(1, 0), (0.5, 0.5)]),
        ("White,Black,Result\nAsh,Box,0\nAsh,Box,0.5", [(0, 1), (0.5, 0.5)]),
    ],
)
def test_what_stands_beside_a_score_makes_no_team_and_turns_no_result(text, scores):
    games = parsed(text).games
    assert {*games["home_team"], *games["away_team"]} == {"Ash", "Box"}
    assert list(zip(games["home_score"], games["away_score"], strict=True)) == scores


def test_only_the_line_at_fault_is_named():
    with pytest.raises(RamsError, match="line 1"):
        parsed("Ash 2, Box 1; Yew 0, Elm 3\nBox 3, Yew 0\nAsh 1, Yew 1\nElm 2, Ash 0")
    rows = "1,A,B,,Postponed\n1,A,B,1-0,Final\n2,B,C,1-x,Final"
    with pytest.raises(RamsError, match=r"line 4(?!.*Also)"):
        parsed(f"game_id,Home,Away,Score,Status\n{rows}")


@pytest.mark.parametrize("score", ["1-2", "1-2 (aet)", "1\u20132", "1:2"])
def test_a_score_with_the_visitors_first_counts_beside_places_and_byes(score):
    body = (
        "Match,Date,Round,Away,Home,Score\n"
        "1,2024-05-01,Semi-final,Birch,Alder,0-2\n"
        "2,2024-05-01,Semi-final,Damson,Cedar,1-3\n"
        f"3,2024-05-08,Final,W2,W1,{score}\n"
        f"4,2024-04-01,,BYE,Birch,{score}\n"
    )
    file = parsed(body, columns={"away_home_score": "Score"})
    final = file.games.iloc[-1][["home_team", "away_team", "home_score", "away_score"]]
    assert final.tolist() == ["Alder", "Cedar", 2, 1]
    assert [slot.share for slot in (*file.shown[2024].slots, *file.shown[2024].byes)] == [1]

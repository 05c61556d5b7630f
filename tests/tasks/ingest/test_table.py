import pandas as pd
import pytest

from config.errors import RamsError
from tasks.ingest import cells
from tests.support import parsed

HEADER = "date,home_team,away_team,home_score,away_score\n"
CLEAN = f"""{HEADER}2024-11-30,San José,Old Mill,2,1
2024-12-07,Old Mill,O'Brien,0,0
2025-01-18,O'Brien,San José,,
"""


def games(body, **settings):
    return parsed(body, **settings).games.reset_index(drop=True)


def dated(*days):
    return (
        CLEAN.replace("2024-11-30", days[0])
        .replace("2024-12-07", days[1])
        .replace("2025-01-18", days[2])
    )


def test_a_clean_file():
    assert games(CLEAN)[["season", "week", "home_team", "status"]].to_numpy().tolist() == [
        [2024, 1, "San José", "final"],
        [2024, 2, "Old Mill", "final"],
        [2024, 8, "O'Brien", "scheduled"],
    ]


@pytest.mark.parametrize(
    "untidy",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", "\n,,,,\n", ",,\n")),
        f"County league, results\n\n{CLEAN}",
        CLEAN.replace("2024-12-07", f"{HEADER}2024-12-07"),
        CLEAN.replace(HEADER, "Date,Home Team,AWAY TEAM,Home-Score,awayscore\n"),
        CLEAN.replace("Old Mill,2,1", "OLD\xa0 MILL,2.0,1.0E+00"),
        dated("30/11/2024", "07/12/2024", "18/01/2025"),
        dated("11/30/24", "12/7/24", "1/18/25"),
        dated("30 Nov 2024", "Sat 7 December 2024", '"Jan 18, 2025"'),
        dated("2024/11/30 15:00", "20241207", "45675"),
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(untidy):
    read, clean = (games(body).drop(columns="start_time") for body in (untidy, CLEAN))
    pd.testing.assert_frame_equal(read, clean)


def test_ambiguous_dates_name_the_setting_that_decides():
    body = dated("01/02/2024", "01/03/2024", "01/04/2024")
    with pytest.raises(RamsError, match="ambiguous.*date_order"):
        games(body)
    assert list(games(body, date_order="mdy")["game_date"].dt.day) == [2, 3, 4]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "it is empty"),
        ("<!DOCTYPE html><html>Sign in</html>", "HTML page"),
        (CLEAN.replace("away_score", "goals"), "no column away_score"),
        (CLEAN.replace("2,1", "-2,1"), r"line 2 \(San José v Old Mill\).*negative"),
        (CLEAN.replace("2,1", "2,"), "line 2.*one score is missing"),
        (CLEAN.replace("2,1", "2,1,9"), "line 2.*more cells"),
        (CLEAN.replace("Old Mill,O'Brien", "Old Mill,old mill"), "line 3.*plays itself"),
        (CLEAN.replace("2024-12-07", "December 7"), "line 3.*not a day, month and year"),
        (CLEAN.replace("2024-11-30", "2204-11-30"), "line 2.*in the future"),
        (CLEAN.replace("Old Mill,2", '"Old Mill,2'), "line 2 is not valid CSV"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(body, message):
    with pytest.raises(RamsError, match=f"the file: .*{message}"):
        games(body)


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(cells, "MAX_ROWS", 2)
    with pytest.raises(RamsError, match="limit of 2 rows"):
        games(CLEAN)


def test_seasons_split_at_the_longest_gap_unless_told_where():
    body = dated("2023-10-01", "2024-02-01", "2024-10-05")
    assert list(games(body)["season"]) == [2023, 2023, 2024]
    assert list(games(body, season_start="01-01")["season"]) == [2023, 2024, 2024]


def test_a_doubleheader_is_two_games_and_a_repeated_row_is_one():
    rows = ["2024-06-01,A,B,3,1\n", "2024-06-01,A,B,0,2\n", "2024-06-01,A,B,3,1\n"]
    forwards, backwards = (games(HEADER + "".join(order)) for order in (rows, rows[:0:-1]))
    assert len(forwards) == 2
    assert parsed(HEADER + "".join(rows)).notices[0].endswith("line 4.")
    assert dict(zip(forwards["game_id"], forwards["home_score"], strict=True)) == dict(
        zip(backwards["game_id"], backwards["home_score"], strict=True)
    )


@pytest.mark.parametrize(
    "row, notice",
    [
        ("2024-09-07,Elm,TBC,,", "fixtures with no opponent are not games: line 2."),
        ("2024-09-07,Elm,BYE,,", "Byes with no score are not games"),
        (",Total,,3,4", "A row of totals is not a game: line 2."),
        ("Week 1", "Headings, byes"),
    ],
)
def test_a_table_whose_rows_are_no_games_has_none(row, notice):
    file = parsed(f"{HEADER}{row}\n")
    assert file.games.empty
    assert notice in " ".join(file.notices)

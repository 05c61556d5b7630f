import csv
import io
import subprocess
import sys
from importlib.metadata import version

import pytest

from rams_core import simulate_league


@pytest.fixture
def archive(rams, stored):
    stored(simulate_league(teams=8, seasons=2, weeks=6).games)


def test_show_chooses_a_snapshot(rams, archive):
    def chosen(*options):
        return {(team["season"], team["week"]) for team in rams.json("show", "county", *options)}

    assert chosen() == {(2025, 6)}
    assert chosen("--season", 2024) == chosen("--as-of", "2025-06-01") == {(2024, 6)}
    assert chosen("--week", 2) == chosen("--as-of", "2025-09-15") == {(2025, 2)}

    top = rams.json("show", "county", "--by", "point_rating", "--top", 3)
    best = rams.sql("SELECT team FROM current_rankings ORDER BY point_rating DESC LIMIT 3")
    assert [(team["team"],) for team in top] == best

    for options, message in [
        (["nfl"], "no ratings for league 'nfl'. It has: county"),
        (["county", "--season", 1999], "no ratings for season 1999. It has 2024 to 2025"),
        (["county", "--season", 2024, "--week", 2], "rams backfill county --season 2024"),
        (["county", "--as-of", "2020-01-01"], "no snapshot on or before 2020-01-01"),
        (["county", "--as-of", "soon"], "'soon' is not a date"),
        (["county", "--version", 2], "no version 2"),
        (["county", "--by", "luck"], "luck"),
    ]:
        assert message in rams.error("show", *options)


def test_sql_reads_at_full_precision_and_cannot_write(rams, archive):
    query = "FROM current_rankings ORDER BY rams_rank"
    rows = list(csv.DictReader(io.StringIO(rams("sql", query, "--format", "csv").out)))
    shown = csv.DictReader(io.StringIO(rams("show", "county", "--format", "csv").out))
    assert rows == [{column: row[column] for column in rows[0]} for row in shown]
    assert [float(row["point_rating"]) for row in rows] == [
        team["point_rating"] for team in rams.json("sql", query)
    ]
    assert rams("sql", "SELECT 'x' AS name, 1 / 3 AS third").out.splitlines() == [
        "name     third",
        "----  --------",
        "x     0.333333",
    ]
    assert "\x1b" not in rams("sql", "SELECT chr(27) || '[2J'").out
    assert "read-only" in rams.error("sql", "DELETE FROM snapshots")
    noon = "SET TimeZone = 'Asia/Tokyo'; SELECT hour(TIMESTAMPTZ '2024-01-01 03:00:00Z') AS hour"
    assert rams.json("sql", noon) == [{"hour": 12}]
    assert "nonesuch" in rams.error("sql", "FROM nonesuch")


def test_queries_import_neither_prefect_nor_pandas(rams, archive):
    script = """import sys
from rams_cli.main import main
assert main(["show", "county", "--as-of", "2025-09-15"]) == main(["sql", "FROM games"]) == 0
import duckdb
# DuckDB 1 imports pandas itself, to bind a parameter.
slow = {"prefect"} if duckdb.__version__.startswith("1.") else {"prefect", "pandas"}
print(slow & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script]).endswith(b"set()\n")


def test_an_all_time_list_does_not_wait_for_scipy(rams, archive):
    script = """import sys
from rams_cli.main import main
assert main(["history", "county"]) == 0 and "scipy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_query_with_no_warehouse_says_how_to_make_one(rams):
    assert "rams run LEAGUE" in rams.error("show", "nfl")


def test_debug_lets_the_traceback_through(rams):
    with pytest.raises(Exception, match="no archive"):
        rams("show", "nfl", "--debug")


def test_version(rams):
    assert rams("--version").out == f"rams {version('rams-ratings')}\n"

"""What people type for a team or a season, where it has one meaning."""

from pathlib import Path

import pytest

WINTERS = """date,home,away,score,season
2024-11-02,UConn Huskies,Miami (OH),70-60,{}
2025-02-01,Miami (OH),Iowa State,60-50,{}
2025-11-01,Iowa State,UConn Huskies,61-60,{}
2026-02-07,Iowa Wesleyan,Iowa State,66-60,{}
"""


@pytest.mark.parametrize("first", [2024, 2025])
def test_two_years_name_the_season_that_spans_them(rams, first):
    Path("a.csv").write_text(WINTERS.format(first, first, first + 1, first + 1))
    for label, season in (("2024-25", first), ("2025/2026", first + 1)):
        assert rams("rate", "a.csv", "--season", label) == rams("rate", "a.csv", "--season", season)


def test_a_name_with_one_match_is_taken_and_any_other_is_asked_about(rams):
    Path("a.csv").write_text(WINTERS.format(*[2025] * 4))

    def supposing(name):
        return rams.attempt("standings", "a.csv", "--what-if", f"{name} 80-60 Iowa State")

    assert supposing("uconn").out == supposing("UConn Huskies").out != ""
    assert "'uconn' is taken for UConn Huskies" in supposing("uconn").err
    assert supposing("husk").out == supposing("uconn").out
    assert "No team 'conn'" in supposing("conn").err  # as Kansas is not Arkansas
    assert "fits several teams" in supposing("Iowa").err
    assert "Did you mean Iowa" in supposing("Iowa").err
    assert "Did you mean Miami (OH)" in supposing("Miami").err

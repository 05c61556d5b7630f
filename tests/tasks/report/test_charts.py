"""Charts across seasons: their axes, and one that is saved as a page."""

import pytest

from tasks.report.history_charts import team_chart
from tasks.report.notebook import Plot


def chart_of(seasons):
    rows = [{"season": season, "team": "Elm", "point_rating": season % 7} for season in seasons]
    return team_chart(rows, titles=())


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        (1872, 2026, "1872 1900 1950 2000 2026"),
        (1999, 2025, "1999 2010 2020 2025"),
        (2023, 2025, "2023 2024 2025"),
    ],
)
def test_the_axis_runs_from_the_first_season_to_the_last(first, last, labels):
    across = chart_of(range(first, last + 1)).across
    assert " ".join(across.values()) == labels
    assert (min(across), max(across)) == (0, 100)


def test_a_saved_chart_goes_dark_and_one_in_a_notebook_leaves_its_page_alone(page, tmp_path):
    html = Plot(chart_of([2024, 2025])).html
    page.emulate_media(color_scheme="dark")
    for text, ink in ((html, "rgb(255, 255, 255)"), (f"<main>{html}</main>", "rgb(0, 0, 0)")):
        (path := tmp_path / "chart.html").write_text(text)
        page.goto(path.as_uri())
        assert page.locator("h2").evaluate("heading => getComputedStyle(heading).color") == ink

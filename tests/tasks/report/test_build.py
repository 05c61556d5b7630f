import re
from pathlib import Path

import pytest

from rams_core import simulate_league
from tasks.report import build


def league(unplayed_weeks):
    return simulate_league(teams=8, seasons=2, weeks=6, unplayed_weeks=unplayed_weeks).games


def stamps():
    return {path: path.stat().st_mtime_ns for path in Path("site").rglob("*")}


def reachable(text):
    """Every file that a page could ask for. Reading one that is missing fails."""
    names = set(re.findall(r"[0-9a-f]{20}\.(?:js|css)", text))
    contents = (Path("site/files", name).read_text(encoding="utf-8") for name in names)
    return names.union(*(reachable(one) for one in contents if one.startswith("provide(")))


@pytest.fixture
def site(rams, county):
    Path("rams.toml").write_text('report_dir = "site"\n' + Path("rams.toml").read_text())
    county(league(3))
    rams("run")
    return Path("site/index.html")


def test_a_night_rebuilds_only_what_changed_and_spares_an_open_page(rams, county, site):
    before, first = stamps(), site.read_text()
    assert "reporting" not in rams("run").err
    assert "up to date" in rams("report").out
    assert stamps() == before

    county(league(2))
    assert re.findall(r"reporting (\d+)", rams("run").err) == ["2025"]
    second = site.read_text()
    assert reachable(first) != reachable(second)
    county(league(1))
    rams("run")
    kept = {path.name for path in Path("site/files").iterdir()}
    assert kept == reachable(second) | reachable(site.read_text())


def test_a_build_that_fails_leaves_the_old_site_and_a_lost_file_is_replaced(
    rams, county, site, monkeypatch
):
    page = site.read_text()
    county(league(2))
    with monkeypatch.context() as broken:
        broken.setattr(build, "outlook_data", lambda *_: 1 / 0)
        rams.error("run")
    assert site.read_text() == page
    assert reachable(page)

    rams("report")
    for name in sorted(reachable(site.read_text()))[::3]:
        Path("site/files", name).unlink()
    assert "Wrote" in rams("report").out
    assert reachable(site.read_text())


def test_someone_elses_site_is_left_alone(rams, site):
    Path("index.html").write_text("mine")
    assert "holds another site" in rams.error("report", "--out", ".")
    assert Path("index.html").read_text() == "mine"

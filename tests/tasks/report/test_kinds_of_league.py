"""The site of an association, a cup, a college and a chess ladder."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.tasks.report.test_site import names, rows


@pytest.fixture
def visit(kinds, page):
    return lambda address: page.goto(f"{(kinds / 'site').as_uri()}/{address}")


def test_official_seeds_outlast_a_ruling_and_each_class_prints_on_a_sheet(visit, page, kinds):
    top = (kinds / "top").read_text()
    visit("state/2025/bracket.html")
    assert re.search(
        r"Official: Final seeding\. Frozen on .* through 24 Oct 2025", page.inner_text("main")
    )
    assert "The official ones stand" in page.inner_text("main")
    assert page.locator(".bracket .side").first.inner_text().split("\n")[0].strip() == f"1 {top}"
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 3
    page.select_option("[name=group]", "2A")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
    page.select_option("[name=group]", "1A")
    page.get_by_role("link", name=top).first.click()
    facts = " ".join(page.locator(".facts").first.inner_text().split())
    assert "12 points deducted" in facts and "Playoff seed 1 official" in facts
    assert page.locator("#odds dd").first.inner_text() == "Yes"


def test_a_class_shows_its_own_moves(visit, page):
    visit("state/2025/ranking.html")
    for teams in page.locator("#view .list").all():
        moves = teams.locator("td.small").evaluate_all("own => own.map((td) => +td.dataset.sort)")
        assert sorted(at + move for at, move in enumerate(moves)) == [*range(len(moves))]


def test_a_cup_has_legs_a_shoot_out_lines_and_chances(visit, page):
    visit("cup/2025/bracket.html")
    first, _, final = page.locator(".bracket .game").all_inner_texts()
    assert "1 Jun at Alder: 1-0" in first and "8 Jun at Elm: 1-0" in first
    assert "Elm won the shoot-out 4-3" in first
    assert sum(map(int, re.findall(r"(\d+)%", final))) in (99, 100, 101)
    assert page.get_attribute(".bracket path", "d").count("M") == 2
    visit("cup/2025/odds.html")
    assert set(names(page)[:2]) == {"Elm", "Fir"}
    for team, words in (("elm", "W 1-0 won 4-3 on pens"), ("alder", "L 0-1 lost 3-4 on pens")):
        visit(f"cup/2025/{team}.html")
        assert words in " ".join(page.inner_text("[data-results]").split())
    assert "beaten by Elm" in page.inner_text("main")
    visit("cup/index.html")
    assert page.locator("main h2").first.inner_text() == "The knockout"


def test_groups_have_their_line_their_best_thirds_and_their_likely_opponents(visit, page):
    visit("groups/index.html")
    assert "The first 2 in each group go through, with the best 2 in 3rd" in page.inner_text(
        "#view"
    )
    cuts = page.locator("#view tr.cut").evaluate_all("rows => rows.map(row => row.rowIndex)")
    assert cuts == [3, 3, 3, 3]
    visit("groups/2025/bracket.html")
    assert "Loser of match" in page.inner_text("main")
    assert not re.search(r"\b(3[A-C]/|L\d)", page.inner_text("main"))
    visit("groups/2025/games.html")
    assert "3rd in group A, B or C" in page.inner_text("main")
    visit("groups/2025/town-a1.html")
    assert page.locator("#opponents tbody tr").count() == 4


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_bracket_prints_on_one_sheet(visit, page, paper):
    for season in ("cup/2025", "groups/2025", "college/2023"):
        visit(f"{season}/bracket.html")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, season


def test_a_college_has_its_bubble_its_cases_and_its_lower_division(visit, page):
    visit("college/2023/bracket.html")
    assert all(words in page.inner_text("main") for words in ("committee", "First four out"))
    assert [row[0] for row in rows(page)] == [*"1234", *["Next"] * 4]
    page.locator(".seeds a").first.click()
    assert "Wins above bubble" in page.inner_text("main")
    visit("college/2023/ranking.html")
    page.locator("section:has(h2:text('FCS')) a").first.click()
    expect(page.locator("#why")).to_contain_text("Ranked 1st of 5 in FCS")
    assert page.inner_text("[data-of=point_rating]")
    page.get_by_label("Date").select_option(index=1)
    expect(page.locator("#past")).to_contain_text("as of")
    expect(page.locator("#why")).to_contain_text("of 5 in FCS")


def test_a_college_has_its_title_games_and_both_fields(visit, page, rams, kinds, monkeypatch):
    monkeypatch.chdir(kinds)
    visit("college/2023/bracket.html")
    (title_game,) = page.locator("#title-games tbody tr").all_inner_texts()
    assert all(name in title_game for name in ("Hills", "Heath", "Glen"))
    page.locator(".once a").last.click()
    assert "First four out" in page.inner_text("main")
    visit("college/2023/odds.html")
    for at, field in ((2, "deserved"), (3, "committee")):
        seeded = [row for row in rams.json("standings", "college", "--field", field) if row["seed"]]
        shown = page.locator(f"#field td:nth-child({at}) a").all_text_contents()
        assert shown == [row["team"] for row in sorted(seeded, key=lambda row: row["seed"])]


def test_a_chess_ladder_keeps_last_years_games_in_its_own_terms(visit, page):
    visit("ladder/2026/anna.html")
    assert [(row[0], row[2], row[4]) for row in rows(page)[:2]] == [
        ("1 Dec 2025", "W", "L 0-1"),
        ("8 Dec 2025", "B", "D \u00bd-\u00bd"),
    ]
    visit("ladder/2026/ranking.html")
    assert "Player" in page.inner_text("thead") and "Team" not in page.inner_text("main")
    expect(page.locator(".notice li")).to_contain_text("2025-12-01 Anna")
    assert "8 Dec 2025" in page.inner_text("[name=date]")
    visit("ladder/2026/games.html")
    assert all(day in page.content() for day in ("1 Dec 2025", "9 Jan 2027"))


def test_named_divisions_and_a_rename_between_seasons(visit, page):
    visit("pools/2024/ranking.html")
    assert sorted(page.locator("#view h2").all_text_contents()) == ["Northern", "Southern"]
    visit("pools/2025/north1.html")
    page.wait_for_url("**/polar.html")
    page.click("[rel=prev]")
    assert page.url.endswith("2024/north1.html")
    assert "Sets" in page.inner_text("thead")
    page.get_by_role("link", name="All its seasons").click()
    expect(page.locator("h1")).to_contain_text("Polar")
    assert page.locator("tbody th a").all_text_contents() == ["2024"]


def test_these_pages_are_accessible_and_fit_a_phone(visit, page):
    page.set_viewport_size({"width": 360, "height": 800})
    for address in (
        "state/2025/bracket",
        "cup/2025/bracket",
        "college/2023/odds",
        "ladder/2026/anna",
    ):
        visit(f"{address}.html")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        found = Axe().run(page)
        assert found.violations_count == 0, address + found.generate_report()


def test_a_team_that_is_in_no_table_has_no_projected_points(kinds, rams):
    printed = rams("predict", "state", "--records", "--config", str(kinds / "rams.toml")).out
    assert re.search(r"Border City .* 1\.0-0\.0 +1 to 1", printed)
    assert re.search(r"Cedar Valley .* 0\.0-9\.0 +0\.0 +0 to 0", printed)

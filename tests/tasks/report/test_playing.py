"""What a fan can do on the site: pick results, travel to a past day, and get about."""

import csv
import re
from pathlib import Path

from playwright.sync_api import expect
from pytest import approx

from tasks.report.words import chance
from tests.tasks.report.test_site import AM, names, rows

ODDS = "county/2025/odds.html"


def column(page, key):
    """By team, each figure of a column as it is sorted."""
    return page.evaluate(
        """(key) => { const head = document.querySelector(`#view th[data-key="${key}"]`);
        const figure = (cell) => +(cell.dataset.sort ?? cell.textContent);
        return Object.fromEntries([...head.closest("table").tBodies[0].rows].map((row) =>
            [row.cells[0].textContent, figure(row.cells[head.cellIndex])])) }""",
        key,
    )


def pick(page, number):
    """Returns the favourite of a game, whom it picks, and the other team."""
    buttons = page.locator(".pick").nth(number).locator("button")
    buttons.first.wait_for()  # the games are drawn only once their seasons have loaded
    shares = [
        float(re.sub(r"[^\d.]", "", one)) for one in buttons.locator("small").all_text_contents()
    ]
    teams, at = buttons.locator("span").all_text_contents(), shares.index(max(shares))
    buttons.nth(at).click()
    return teams[at], teams[-1 - at]


def test_odds_after_picks_agree_with_what_if_and_the_address_holds_them(visit, page, rams):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    visit(ODDS)
    seasons, before = page.get_attribute("#picks", "data-seasons"), column(page, "playoffs")
    assert not any(url.endswith(seasons) for url in loaded)
    page.get_by_text("Pick the results").click()
    changes = [("--what-if", "{} beats {}".format(*pick(page, n))) for n in (0, 1)]
    left, total = re.search(r"leave ([\d,]+) of ([\d,]+)", page.inner_text("#left")).groups()
    assert 1000 < int(left.replace(",", "")) < int(total.replace(",", ""))

    picked = column(page, "playoffs")
    odds = rams.json("odds", "county", *sum(changes, ()), "--simulations", 10_000)
    supposed = {one["team"]: one["probability"] for one in odds if one["outcome"] == "playoffs"}
    is_open = {team for team, p in before.items() if 0 <= p <= 1}
    assert {team: picked[team] for team in is_open} == approx(
        {team: supposed[team] for team in is_open}, abs=0.05
    )
    assert max(abs(picked[team] - before[team]) for team in is_open) > 0.05

    page.reload()
    expect(page.locator("[aria-pressed=true]")).to_have_count(2)
    assert column(page, "playoffs") == picked
    page.get_by_role("button", name="Clear").click()
    assert column(page, "playoffs") == before
    assert "picks" not in page.url


def test_a_whole_round_can_be_picked(visit, page, rams):
    visit(f"{ODDS}?picks=gone00h&sort=-playoffs")
    expect(page.locator("#left")).to_contain_text("no longer open")
    before, changes = {row[0]: row[2] for row in rows(page)}, []
    for game in page.locator(".pick").all():
        game.locator("button").first.click()
        winner, *_, loser = game.locator("span").all_text_contents()
        changes += ["--what-if", f"{winner} beats {loser}"]
    assert len(changes) == 16
    expect(page.locator("#left")).to_contain_text("approximate")
    assert "~" in page.inner_text("#view")

    picked = column(page, "playoffs")
    assert list(picked.values()) == sorted(picked.values(), reverse=True)
    supposed = [
        one for one in rams.json("odds", "county", *changes) if one["outcome"] == "playoffs"
    ]
    errors = [abs(min(max(picked[one["team"]], 0), 1) - one["probability"]) for one in supposed]
    assert sum(errors) / len(errors) < 0.04
    records = {row[0]: row[2] for row in rows(page)}
    for one in supposed:
        assert records[one["team"]].startswith(f"{one['wins_so_far']:g}-{one['losses_so_far']:g}")
        assert records[one["team"]] != before[one["team"]]


def test_every_game_can_be_picked_and_the_odds_still_agree(visit, page):
    visit(ODDS)
    page.get_by_text("Pick the results").click()
    page.locator(".pick").first.wait_for()
    keys = page.eval_on_selector_all("#view th[data-key]", "all => all.map(th => th.dataset.key)")
    before = {key: column(page, key) for key in keys[keys.index("playoffs") :]}
    for number in range(page.locator("[name=round] option").count()):
        page.locator("[name=round]").select_option(index=number)
        page.eval_on_selector_all(".pick [value=h]", "all => all.forEach(one => one.click())")

    def total(chances):
        return sum(min(max(chance, 0), 1) for chance in chances.values())

    for key, chances in before.items():
        assert total(column(page, key)) == approx(total(chances), abs=0.05), key
    titles, playoffs = column(page, "champion"), column(page, "playoffs")
    assert titles != before["champion"]
    assert all(titles[team] <= playoffs[team] for team in titles if 0 <= playoffs[team] <= 1)
    assert not re.search(r"[<>]\d", page.inner_text("#view table"))


def test_picks_show_while_they_apply_and_keep_their_day(visit, page):
    visit("town/2025/odds.html")
    page.get_by_text("Pick the results").click()
    before = column(page, "pts")
    page.locator(".pick [value=d]").last.click()
    assert sorted(column(page, "pts")[team] - before[team] for team in before) == [0, 0, 0, 1, 1]
    assert "date=2025-09-20" in page.url
    games = page.locator(".pick:visible").count()
    page.get_by_label("Find a team").fill("nobody")
    assert page.locator(".pick:visible").count() == games > 0

    page.get_by_text("Pick the results").click()
    expect(page.locator("#picked")).to_contain_text("level with")
    expect(page.locator("#picked")).to_be_visible()
    page.locator("[name=date]").select_option(index=1)
    expect(page.locator("#trouble")).to_contain_text("without the picks")
    expect(page.locator("#picked")).to_be_hidden()


def test_the_front_page_finds_a_team_of_any_league(visit, page):
    visit("index.html")
    page.get_by_label("Find a team").fill("man utd")
    expect(page.locator("#found a")).to_have_text("Manchester United")
    page.keyboard.press("Enter")
    page.wait_for_url("**/town/**")
    assert "Correlation Factor" in page.content() and "town/2025" in page.url


def test_a_replaced_version_of_a_teams_page_has_no_corrected_game(visit, page):
    visit(f"{AM}?date=2025-09-27&version=1")
    expect(page.locator("[data-results]")).to_contain_text("corrected since")
    assert page.locator("[data-results] tr").count() == 0


def test_whom_to_root_for_is_as_the_command_has_it(visit, page, rams):
    odds = [one for one in rams.json("odds", "county") if one["outcome"] == "playoffs"]
    team = min(odds, key=lambda one: abs(one["probability"] - 0.5))["team"]
    lines = rams("odds", "county", team, "--format", "markdown").out.partition("Whom to")[2]
    printed = re.findall(r"\| *([<>\d.%]+%) *\| *([<>\d.%]+%) *\|", lines.replace("\\", ""))
    visit(ODDS)
    page.get_by_role("link", name=team, exact=True).first.click()
    shown = [
        [one.text_content() for one in line.locator("td").all()[-2:]]
        for line in page.locator("#rooting tbody tr").all()
    ]
    assert shown == [list(one) for one in printed] != []


def test_a_past_day_of_a_teams_page_has_nothing_of_a_later_one(visit, page, rams):
    visit(AM)
    page.get_by_label("Date").select_option("2025-09-20")
    expect(page.locator("#past")).to_contain_text("as of 20 Sep 2025")
    then = {one["team"]: one for one in rams.json("show", "county", "--as-of", "2025-09-20")}
    own = then["<b>A&M</b>"]
    assert re.match(rf"Ranked {own['blind_seed']}\w\w of 16", page.inner_text("#why"))
    assert page.inner_text("[data-of=point_rating]") == f"{own['point_rating']:+.2f}"
    games = [row for row in rows(page) if len(row) == 6][:3]
    for _, name, _, rank, result, likely in games:
        assert int(rank) == then[name]["blind_seed"]
        ours, theirs = (one["estimated_winning_propensity"] for one in (own, then[name]))
        share = (ours if result[0] == "W" else theirs) / (ours + theirs)
        assert float(likely.strip("<>%")) == approx(100 * share, abs=1.1)
    odds = rams.sql("""SELECT probability, is_settled FROM odds WHERE league = 'county'
        AND team = '<b>A&M</b>' AND as_of = '2025-09-20' AND outcome = 'playoffs'""")
    assert page.locator("#odds dd").first.inner_text() == chance(*odds[0])
    assert page.locator("svg:visible, #rooting:visible").count() == 0

    page.get_by_role("link", name="Odds", exact=True).click()
    expect(page.locator("#basis")).to_contain_text("20 Sep 2025")
    assert page.locator("#picks").is_hidden()
    visit("town/2025/odds.html?date=2025-09-07")
    expect(page.locator("#basis")).to_contain_text("6 Sep 2025")
    assert "The chance of each place" in page.inner_text("#view")


def test_a_choice_pins_the_day_and_a_download_is_the_view(visit, page):
    visit("county/2025/ranking.html?sort=team")
    page.get_by_label("Ranking", exact=True).first.wait_for()
    page.select_option("[name=by]", "rams_rank")
    page.select_option("[name=group]", "Coast")
    assert "date=2025-10-04" in page.url and "sort" not in page.url
    expect(page.locator("#view")).to_contain_text("Win Prop.")
    with page.expect_download() as download:
        page.click("button[data-save]")
    assert download.value.suggested_filename.endswith("Coast-2025-10-04.csv")
    with Path(download.value.path()).open(encoding="utf-8-sig") as file:
        saved = list(csv.DictReader(file))
    assert [row["Team"].lstrip("'") for row in saved] == names(page)
    assert (len(saved), saved[0]["As of"]) == (8, "2025-10-04")
    page.select_option("[name=group]", "")
    page.get_by_label("Find a team").fill("lakes")
    assert len(names(page)) == 8


def test_the_arrows_keep_the_page_and_the_team(visit, page):
    for address in (AM, ODDS, "county/2025/bracket.html"):
        visit(address)
        page.click("[rel=prev]")
        assert page.url.endswith(address.replace("2025", "2024"))


def test_a_phone_keeps_the_column_that_orders_a_list_and_its_headings(visit, page):
    page.set_viewport_size({"width": 360, "height": 250})
    visit("county/2025/ranking.html?by=rams_rank&group=Lakes")
    expect(page.locator(".fits [data-key=log10_winning_propensity]")).to_be_visible()
    page.locator("tbody tr:visible").last.scroll_into_view_if_needed()
    assert page.locator("thead th").first.bounding_box()["y"] == approx(0, abs=1)
    page.get_by_text("What the columns mean").click()
    assert "3 to 1 favourite" in page.inner_text(".meanings")


def test_without_scripts_a_dated_link_says_that_it_shows_the_newest(built, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        for address in (AM, ODDS, "county/2025/ranking.html"):
            page.goto(f"{(built / 'site').as_uri()}/{address}?date=2025-09-20")
            assert "shows the newest day, 4 Oct 2025" in page.inner_text("main")

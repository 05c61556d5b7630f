"""A figure that several pages show is the same on each, and is the command's."""

import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from rams_core.methods.catalogue import COLUMNS, RANKS
from rams_ratings import Archive
from tasks.analysis.competition.asked_odds import ask_odds
from tasks.analysis.question import Question
from tasks.report.site.cover import slug
from tasks.report.site.odds_grids import goal
from tasks.report.words import cell, chance
from tests.support import PLAIN_RAMS

# Each figure of a page, with whose it is, its section and its heading.
FIGURES = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const text = (node) => (node.firstChild?.textContent ?? "").trim();
  const id = (link) => link.href.split("/").at(-1).split(".")[0];
  const section = (node) => node.closest("section")?.querySelector("h2")?.textContent ?? "";
  const own = document.querySelector("[data-team]") && id(location);
  return [
    ...all("tbody tr:has(th a)").flatMap((row) => [...row.cells].map((cell, at) => {
      const [team, heads] = [id(row.querySelector("th a")), row.closest("table").rows[0].cells];
      const head = heads[at].textContent, day = text(row.cells[0]);
      if (head === "Chance to win") return [own, "", `Against ${team} ${day}`, text(cell)];
      return [team, section(row), head, text(cell)];
    })),
    ...all(own ? "section > dl dt" : "none").map((term) =>
      [own, section(term), term.textContent, text(term.nextElementSibling)]),
    ...all(".game:has(.bar)").flatMap((game) => all(".side:has(a)", game).map((side, at, sides) => {
      const [team, other] = [side, sides[1 - at]].map((one) => id(one.querySelector("a")));
      const day = text(game.querySelector(".when span")).replace(/ \\d{4}$/, "");
      return [team, "", `Against ${other} ${day}`, text(side.lastElementChild)];
    })),
  ];
}"""
SAME = {
    "Playoff seed": "Seed",
    "Dolphin strength": COLUMNS["strength"].title,
    "Winning Propensity": COLUMNS["log10_winning_propensity"].title,
}
RATINGS = "point_rating", "log10_winning_propensity", "strength", "offence", "defence"


@pytest.fixture(scope="session")
def real(shared, made_once):
    def make(folder):
        (folder / "rams.toml").write_text(f"""report_dir = "site"
            [leagues.nfl]
            url = "{shared}/data/nflverse/2025-11-10/games.csv"
            seasons = [2025]
            simulations = 500
            [leagues.ucl]
            url = "{shared}/data/openfootball/{{season}}/cl.txt"
            seasons = [2024]""")
        subprocess.run([*PLAIN_RAMS, "run"], cwd=folder, check=True, capture_output=True)

    return made_once("real site", make)


def figure_named(page, section, head, own_rank):
    """One name for each fact, whatever a page calls it."""
    is_ranking = page in ("ranking", "compare") or section.endswith(" ranking")
    if head.startswith("W-"):
        return f"{head} {'in all games' if is_ranking else 'in the table'}"
    if section == "In each ranking" or page == "compare":
        return f"Rank by {head}"
    if head == "Its rank" or (head == "Rank" and is_ranking):
        return f"Rank by {own_rank}"
    return "Title" if (section, head) == ("Title odds", "Chance") else SAME.get(head, head)


def as_the_commands_have_them(rams, league):
    for row in rams.json("show", league):
        for key in RATINGS:
            yield row["team_id"], COLUMNS[key].title, cell(key, row[key])
        for key, rank in RANKS.items():
            yield row["team_id"], f"Rank by {rank.title}", row[key]
    for row in rams.json("standings", league):
        if row["table_points"] is not None:
            yield row["team_id"], "Pts", f"{row['table_points']:g}"
    for tie in rams.json("bracket", league):
        yield from ((tie[f"{side}team_id"], "Seed", tie[f"{side}seed"]) for side in ("", "other_"))
    with Archive().source(league) as source:
        odds = ask_odds(source, Question())
    for row in rams.json("odds", league):
        if row["outcome"] in odds.headlines:
            shown = chance(row["probability"], row["is_settled"]).capitalize()
            yield row["team_id"], goal(odds, row["outcome"]), shown
    for game in Archive().predict(league).games:
        day = f"{game['game_date'].day} {game['game_date']:%b}"
        for side, other in (("home", "away"), ("away", "home")):
            name = f"Against {slug(game[f'{other}_team_id'])} {day}"
            yield game[f"{side}_team_id"], name, chance(game[f"p_{side}_win"])


@pytest.mark.parametrize(
    ("site", "league", "season"),
    [
        ("real", "nfl", 2025),
        ("real", "ucl", 2024),
        ("kinds", "college", 2023),
        ("kinds", "groups", 2025),
        ("built", "county", 2025),
    ],
)
def test_pages_and_commands_agree(request, rams, page, monkeypatch, site, league, season):
    monkeypatch.chdir(request.getfixturevalue(site))
    own_rank = RANKS[Archive().listing(league).ordering.rank].title
    figures = defaultdict(lambda: defaultdict(set))
    for path in sorted(Path("site", league, str(season)).absolute().glob("*.html")):
        page.goto(path.as_uri())
        for team, section, head, text in page.evaluate(FIGURES):
            is_a_name = head in ("Team", "Opponent", "Date", "Day", "Site", "Result", "Pos", "LOR")
            is_its_own = section.startswith(("Whom to root", "Seasons")) or text == "Next"
            if text and not (is_a_name or is_its_own):
                figures[team, figure_named(path.stem, section, head, own_rank)][text].add(path.stem)
    for team, name, value in as_the_commands_have_them(rams, league):
        if team and value and (slug(team), name) in figures:
            figures[slug(team), name][str(value)].add("the command")

    assert {key: dict(values) for key, values in figures.items() if len(values) > 1} == {}
    thrice = [key for key, values in figures.items() for where in values.values() if len(where) > 2]
    assert len({name for _, name in thrice}) > 5

import re
from pathlib import Path

import pandas as pd
from pytest import approx

from rams_core import simulate_league
from rams_ratings import Archive, read_odds
from tasks.report.words import chance

RULES = """simulations = 500
table = { regular_games = 6 }
playoffs = { places = 4, per = "league" }
"""
HEADLINES = {"playoffs": "Playoffs", "group_winner": "First", "final": "Final", "champion": "Title"}
ROUNDS = {outcome: title for outcome, title in HEADLINES.items() if title != "First"}
DAYS = "SELECT season, as_of FROM newest_odds_sets ORDER BY ALL"


def league(unplayed_weeks):
    return simulate_league(teams=8, seasons=2, weeks=6, unplayed_weeks=unplayed_weeks).games


def with_rules(text=RULES):
    path = Path("rams.toml")
    path.write_text(path.read_text().replace("[fetch]", f"{text}[fetch]"))


def test_nights_store_the_odds_that_a_backfill_and_a_past_day_give(rams, monkeypatch, county):
    monkeypatch.setattr("tasks.steps.simulate.GAMES_IN_A_JOB", 1)  # so a season is several jobs
    with_rules()
    for weeks in (6, 4, 3, 3):
        county(league(weeks))
        rams("run")
    assert rams.sql(DAYS)[1:] == [(2025, "2025-09-05"), (2025, "2025-09-13"), (2025, "2025-09-20")]
    assert rams.sql("SELECT count(*) FROM odds_sets") == [(4,)]
    sums = "SELECT sum(probability) FROM odds WHERE outcome = 'playoffs' GROUP BY season, as_of"
    assert [total for (total,) in rams.sql(sums)] == approx([4] * 4)

    archive, key = Archive("rams-data"), ["team_id", "outcome"]
    stored = archive.sql("FROM odds WHERE as_of = '2025-09-13'").set_index(key)["probability"]
    Path("games.csv").write_text(league(3).to_csv(index=False))
    rules = {"table": {"regular_games": 6}, "playoffs": {"places": 4, "per": "league"}}
    afresh = read_odds("games.csv", as_of="2025-09-15", sport="football", simulations=500, **rules)
    assert afresh.set_index(key)["probability"].to_dict() == stored.to_dict()
    now = archive.odds("county").set_index(key)
    assert (now["probability"] - now["probability_change"]).to_dict() == approx(stored.to_dict())

    rams("backfill", "county")
    assert len(rams.sql(DAYS)) == 7 + 4 == rams.sql("SELECT count(*) FROM odds_sets")[0][0]
    county(league(3).replace("Elm Bay", "Elm Harbour"))
    rams("run")
    assert rams.sql("FROM odds WHERE team = 'Elm Bay'") == []
    county(league(4))
    rams("run", "--accept-withdrawals", "--accept-scores")
    assert rams.sql(DAYS)[-1] == (2025, "2025-09-13")


def test_the_command(rams, county):
    with_rules()
    county(league(2).replace("Elm Bay", "<b>|Elm"))
    rams("run")
    odds = {(row["team"], row["outcome"]): row for row in rams.json("odds", "county")}
    afresh = rams.json("odds", "county", "--simulations", "50")
    assert {type(row["wins_so_far"]) for row in (*odds.values(), *afresh)} == {int}

    def printed(*options):
        """Each table's header and rows, as cells."""
        blocks = (
            block.splitlines() for block in rams("odds", "county", *options).out.split("\n\n")
        )
        tables = [block for block in blocks if block[1:] and block[1].startswith("--")]
        spans = [[one.span() for one in re.finditer("-+", table[1])] for table in tables]
        return [
            [[line[a:b].strip() for a, b in own] for line in (table[0], *table[2:])]
            for table, own in zip(tables, spans, strict=True)
        ]

    def shown(team, outcome):
        return chance(odds[team, outcome]["probability"], odds[team, outcome]["is_settled"])

    for options, titles in (((), HEADLINES), (("--each", "round"), ROUNDS)):
        ((header, *rows),) = printed(*options)
        assert header == ["Team", "W-L", "Proj", "Sched", *titles.values()]
        assert {row[0]: row[4:] for row in rows} == {
            team: [shown(team, outcome) for outcome in titles] for team, _ in odds
        }
    assert "&#60;b&#62;&#124;Elm" in rams("odds", "county", "--format", "markdown").out
    team = max(rams.json("odds", "county", "--stakes"), key=lambda row: row["swing"] or 0)["team"]
    chances, rooting = printed(team)
    assert chances[1:] == [[title, shown(team, outcome)] for outcome, title in HEADLINES.items()]
    assert rooting[0] == ["Day", "Root for", "Against", "If it wins", "If it loses"]
    assert team in [row[1] for row in rooting]
    ((header, *rows),) = printed("--stakes")
    named = {title: outcome for outcome, title in HEADLINES.items()}
    assert header == ["Day", "Team", "Opponent", "For", "Now", "Win", "Loss"]
    assert [row[4] for row in rows] == [shown(row[1], named[row[3]]) for row in rows] != []
    ((header, *rows),) = printed("--each", "seed")
    assert (header, len(rows)) == (["Seed", "1", "2", "3", "4"], 8)
    seeds = rams.json("odds", "county", "Alder Bay", "--each", "seed")
    assert [row["outcome"] for row in seeds] == ["seed_1", "seed_2", "seed_3", "seed_4"]
    game = rams.json("odds", "county", "--stakes", "--outcome", "champion")[0]
    change = "{home_team} beats {away_team}".format(**game)
    supposed = rams.json("odds", "county", game["home_team"], "--what-if", change)
    assert supposed[0]["games_left"] == 1
    assert "Choose from playoffs" in rams.error("odds", "county", "--outcome", "cup")
    assert "from 1 to" in rams.error("odds", "county", "--simulations", 10**9)
    assert "in rams.toml" in rams.error("odds", "county", "--places", 2)

    Path("cut.csv").write_text(league(3).dropna(subset="home_score").to_csv(index=False))
    assert "had 6 last season" in rams.error("odds", "cut.csv")
    rows = rams.json("odds", "cut.csv", "--round-robin", 3, "--relegated", 1, "--simulations", 50)
    assert sum(row["probability"] for row in rows if row["outcome"] == "relegation") >= 1


def test_projections_count_the_regular_season_in_points(rams, county):
    with_rules("table = { points = { win = 3, draw = 1 }, regular_games = 6 }\n")
    games = league(2).assign(playoff=False, status="")
    final = games.tail(1).assign(playoff=True, date=pd.Timestamp("2025-11-30"))
    put_off = games.tail(1).assign(status="postponed", date=pd.Timestamp("2025-09-10"))
    county(pd.concat([games, final, put_off]))
    rams("run")
    teams = pd.DataFrame(rams.json("predict", "county", "--records"))
    record = teams[["projected_wins", "projected_ties", "projected_losses"]]
    assert record.sum(axis=1).to_numpy() == approx(6)
    assert teams["projected_points"].to_numpy() == approx(record @ [3, 1, 0])
    assert teams["projected_points"].is_monotonic_decreasing
    by_odds = {row["team"]: row["projected_points"] for row in rams.json("odds", "county")}
    assert teams.set_index("team")["projected_points"].to_dict() == approx(by_odds)
    assert len(rams.json("predict", "county")) == 9


def test_a_preseason_list_and_a_weeks_games(rams, county):
    county(league(6))
    rams("run")
    listed = rams.json("show", "county", "--by", "forecast_rating")
    assert [(team["season"], team["forecast_rank"]) for team in listed][-1] == (2025, 8)
    stored = dict(rams.sql("SELECT team, forecast_rating FROM projections WHERE season = 2025"))
    assert {team["team"]: team["forecast_rating"] for team in listed} == approx(stored)
    county(league(3))
    rams("run")
    then = Archive("rams-data").ranking("county", by="forecast_rating", as_of="2025-08-01")
    assert then["forecast_rating"].tolist() == approx([team["forecast_rating"] for team in listed])
    assert (
        "| 1 |" in rams("export", "county", "--format", "markdown", "--by", "forecast_rating").out
    )
    assert "no version" in rams.error("show", "county", "--by", "forecast_rating", "--version", 1)

    for week in (2, 5):
        assert [g["week"] for g in rams.json("predict", "county", "--week", week)] == [week] * 4
    best = rams.json("show", "county", "--by", "forecast_rating", "--top", 1)[0]["team"]
    (game,) = rams.json("predict", "county", "--week", 5, "--top", 1)
    assert best in (game["home_team"], game["away_team"])
    assert "| Home | Away |" in rams("predict", "county", "--format", "markdown").out
    assert "No game of week 9" in rams.error("predict", "county", "--week", 9)

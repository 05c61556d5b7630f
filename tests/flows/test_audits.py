"""Each audit fails on output that is spoiled for it, in a run, on a file and in `rams verify`."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from config.models import League, Settings
from flows.pipeline import run_steps
from rams_core import rate
from rams_core.competition.season import SeasonState
from rams_core.competition.table import rows
from rams_core.methods.rams import ratings
from tasks.analysis.audits.odds import _marks_taken_back, audit_odds
from tasks.analysis.audits.ratings import RankingAudit
from tasks.analysis.audits.tables import audit_table
from tasks.analysis.competition.chances import simulated
from tasks.analysis.competition.standings import standings_of
from tasks.analysis.file_source import FileSource
from tasks.analysis.forecasts import wider
from tasks.analysis.forecasts.projections import projected
from tasks.steps import forecast
from tests.feed_server import answer
from tests.flows.test_odds import league, with_rules
from tests.league.test_entrants import AGAINST_A_BYE, FROM_WIDE, write
from warehouse.files import open_master
from warehouse.publishing import publish

RULES = {"table": {"regular_games": 6}, "playoffs": {"places": 4, "per": "league"}}
ON_A_FILE = "games.csv", "--regular-games", 6, "--places", 4
FAILED = "SELECT audit FROM audits WHERE NOT is_passed ORDER BY run_id, audit"


def failed(findings):
    return [audit for audit, fault in findings.items() if fault]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    league(1).to_csv(path := tmp_path_factory.mktemp("audits") / "games.csv", index=False)
    return FileSource(League(url=str(path), sport="football", **RULES), Settings()).timeline


@pytest.fixture(scope="module")
def days(history):
    """The season's last two days, each with its odds."""
    forecaster = history.forecaster(2025)
    states = [history.on(2025, day) for day in history.days(2025)[-2:]]
    return [(now, simulated(now, forecaster.through(now.day), 2000)[0]) for now in states]


@pytest.mark.parametrize(
    ("column", "change", "audits"),
    [
        ("wins", 0, []),
        ("wins", 1, ["ranking_records"]),
        ("point_rating", 0.01, ["point_ratings", "winning_propensities"]),
        ("log10_winning_propensity", 0.001, ["winning_propensities"]),
        ("winning_propensity", 1, ["winning_propensities"]),
    ],
)
def test_a_ranking_that_is_spoiled(history, column, change, audits):
    games = history.games[(history.games["season"] == 2024)]
    teams, fit = rate(games, rams_only=True)
    teams.loc[3, column] += change
    findings = RankingAudit(games, {}).of(teams, vars(fit) | {"as_of": None})
    assert (len(findings), failed(findings)) == (3, audits)


def test_a_table_that_is_spoiled(history):
    table = standings_of(state := history.on(2024, history.days(2024)[-1]))
    first, second, *rest = table.teams
    assert failed(audit_table(table, [first["team_id"]])) == []
    assert failed(audit_table(table, [first["team_id"], second["team_id"]])) == ["one_champion"]
    no_playoffs = state.setup.rules.model_copy(update={"playoffs": None})
    by_table = standings_of(
        replace(state, setup=state.setup.model_copy(update={"rules": no_playoffs}))
    )
    assert failed(audit_table(by_table, [first["team_id"], second["team_id"]])) == ["one_champion"]
    spoiled = replace(table, teams=[first | {"wins": first["wins"] - 1}, second, *rest])
    assert failed(audit_table(spoiled, [])) == ["table_records"]


def test_odds_that_are_spoiled(history, days):
    (_, before), (now, made) = days
    forecasts = projected(history, history.forecaster(2025).through()).coming

    def findings(odds=made.odds, before=before, forecasts=forecasts):
        return audit_odds(now, made._replace(odds=odds), before, forecasts)

    def with_chances(outcome, change):
        odds = made.odds.copy()
        rows = odds[odds["outcome"] == outcome].sort_values("probability").index
        odds.loc[rows, "probability"] = change(odds["probability"][rows].to_numpy())
        return odds

    assert findings() == dict.fromkeys(
        ["odds_add_up", "rounds_in_order", "settled_marks", "game_chances"]
    )
    for outcome in ("champion", "final", "place_3", "seed_2", "group_winner"):
        assert "odds_add_up" in failed(
            findings(with_chances(outcome, lambda chances: 0.99 * chances))
        )
    assert failed(findings(with_chances("champion", lambda chances: chances[::-1]), None)) == [
        "rounds_in_order"
    ]
    turned = forecasts.assign(
        p_home_win=forecasts["p_away_win"], p_away_win=forecasts["p_home_win"]
    )
    assert failed(findings(forecasts=turned)) == ["game_chances"]

    too_sure = before._replace(
        odds=before.odds.assign(is_settled=before.odds["outcome"] == "final")
    )
    assert failed(findings(before=too_sure)) == ["settled_marks"]
    with_a_game_fewer = too_sure._replace(teams=too_sure.teams.assign(games_left=1))
    assert "settled_marks" not in findings(before=with_a_game_fewer)


@pytest.fixture
def spoil(monkeypatch):
    """`spoil(name)` makes the code that gives rankings, tables or odds give them wrong."""

    def after(owner, name, change):
        right = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: change(right(*arguments)))

    def with_lower_chances(odds):
        lower = odds.chances.probability * (0.9 + 0.1 * odds.chances.is_settled)
        return odds._replace(chances=replace(odds.chances, probability=lower))

    return lambda name: {
        "point_ratings": lambda: after(ratings, "point_ratings", lambda rating: 1.1 * rating),
        "table_records": lambda: after(
            rows, "_records", lambda made: made | {"wins": made["wins"] + 1}
        ),
        "odds_add_up": lambda: after(SeasonState, "odds", with_lower_chances),
    }[name]()


@pytest.mark.parametrize(
    ("audit", "command", "current"),
    [
        ("point_ratings", ["rate", "games.csv"], (False, True, True)),
        ("table_records", ["standings", *ON_A_FILE], (True, False, False)),
        ("odds_add_up", ["odds", *ON_A_FILE, "--simulations", 100], (True, True, False)),
    ],
)
def test_what_fails_is_not_published_and_the_rest_is(
    rams, stored, county, server, spoil, monkeypatch, audit, command, current
):
    def are_current():
        views, last = ("rankings", "standings", "odds"), "SELECT max(game_date) FROM game_days"
        return tuple(bool(rams.sql(f"FROM {view} WHERE as_of = ({last})")) for view in views)

    with_rules()
    stored(league(2))
    assert rams.sql("SELECT count(DISTINCT audit), bool_and(is_passed) FROM audits") == [(8, True)]
    county(league(1))
    Path("rams.toml").write_text('report_dir = "site"\n' + Path("rams.toml").read_text())
    league(1).to_csv("games.csv", index=False)
    server.files["/hook"] = answer(200)
    monkeypatch.setenv("RAMS_WEBHOOK_URL", f"{server.url}/hook")
    spoil(audit)

    said = rams.error("run")
    assert said.startswith("county: The ") and f"failed the audit {audit}: " in said
    assert (are_current(), rams.sql(FAILED)) == (current, [(audit,)])
    assert f"what failed the audit {audit}" in Path("site/county/2025/ranking.html").read_text()
    assert f"county: what failed the audit {audit}" in rams.error("status")
    (post,) = (json.loads(request.body) for request in server.requests if request.command == "POST")
    assert said.strip() in post["content"]
    assert f"failed the audit {audit}: " in rams.error(*command)


def test_a_run_holds_its_odds_to_the_marks_and_the_forecasts_that_are_stored(
    rams, stored, county, monkeypatch
):
    def turned(recipe, right=forecast.make_forecasts):
        made = right(recipe)
        return made._replace(coming=made.coming.assign(p_home_win=1.0, p_away_win=0.0))

    with_rules()
    stored(league(2))
    with open_master(Path("rams-data")) as db:
        db.execute("UPDATE team_odds SET is_settled = true")
    publish(Path("rams-data"), force=True)
    county(league(1))
    monkeypatch.setattr(forecast, "make_forecasts", turned)
    said = rams.error("run")
    assert rams.sql(FAILED) == [("game_chances",), ("settled_marks",)]
    assert "game_chances" in said and "settled_marks" in said


PLAYED = ["1,,Ash,Box,3-1,0", "1,,Elm,Fir,3-1,0", "2,,Ash,Elm,3-1,0", "2,,Box,Fir,1-2,0"]
TO_A_FINAL = ["3,,Ash,Fir,1-0,0", "3,,Box,Elm,0-1,0", "5,Final,Ash,Elm,1-0,0"]


@pytest.mark.parametrize(
    ("rules", "first_night", "next_night"),
    [
        ("playoffs.places = 2", TO_A_FINAL, [*TO_A_FINAL, "6,Final,Elm,Ash,3-0,0"]),
        (
            "table.points = {win = 4, draw = 2, loss = 0}",
            ["3,,Ash,Fir,,", "3,,Box,Elm,,"],
            ["3,,Ash,Fir,1-2,0", "3,,Box,Elm,9-1,5"],
        ),
    ],
    ids=["a final that proves to be a series", "a larger bonus than any before"],
)
def test_what_no_mark_could_foresee_is_no_fault(tmp_path, rules, first_night, next_night):
    def odds_after(games):
        rows = [f"2025-03-0{game},0" for game in (*PLAYED, *games)]
        header = "date,round,home,away,score,home_bonus,away_bonus"
        (path := tmp_path / "games.csv").write_text("\n".join([header, *rows]))
        settings = tomllib.loads(f"table.round_robin = 1\n{rules}")
        history = FileSource(League(url=str(path), sport="soccer", **settings), Settings()).timeline
        now = history.on(2025, history.days(2025)[-1])
        return now, simulated(now, history.forecaster(2025).through(now.day), 200)[0]

    (_, before), (now, made) = odds_after(first_night), odds_after(next_night)
    assert list(_marks_taken_back(now, made, before))
    assert failed(audit_odds(now, made, before)) == []


def test_a_past_day_that_failed_is_tried_again(rams, stored, county, spoil, monkeypatch):
    with_rules()
    stored(league(2))
    county(league(1))
    rams("run")
    Path("rams.toml").write_text(Path("rams.toml").read_text().replace("places = 4", "places = 2"))
    right = SeasonState.odds
    spoil("odds_add_up")
    rams.error("run")
    monkeypatch.setattr(SeasonState, "odds", right)
    rams("run")
    assert rams.sql("SELECT count(DISTINCT as_of) FROM odds") == [(2,)]


def test_odds_that_fail_in_prefects_own_thread_are_taken_back(rams, county, prefect, monkeypatch):
    with_rules()
    county(league(2))
    rams("run")
    county(league(1))
    monkeypatch.setattr(SeasonState, "odds", lambda *_, **__: 1 / 0)
    assert "ZeroDivisionError" in rams.error("run")
    newest = "SELECT refusal FROM last_odds_sets WHERE season = 2025 ORDER BY as_of DESC LIMIT 1"
    assert rams.sql(newest) == [("The last run could not make them.",)]
    assert rams.sql("FROM odds WHERE season = 2025") == []


def test_verify_passes_over_a_table_that_is_only_outdated(rams, stored, county):
    stored(league(2))
    county(league(1))
    run_steps("rams.toml", steps=["load", "rate"])
    assert "are the same" in rams("verify").out


def test_a_team_that_is_neither_matched_nor_named(rams, monkeypatch):
    right = wider.wider_than

    def silent(*arguments):
        return right(*arguments)._replace(notices=[])

    monkeypatch.setattr(wider, "wider_than", silent)
    monkeypatch.setattr("tasks.analysis.competition.histories.wider_than", silent)
    write(AGAINST_A_BYE, "Rovers")
    rams.configure(
        '[leagues.wide]\nurl = "wide.csv"\nsport = "soccer"\nsimulations = 100\n'
        '[leagues.cup]\nurl = "cup.csv"\nforecast_from = "wide"\nhosts = []'
    )
    words = "failed the audit teams_matched: nothing tells that no game was found for Rovers."
    assert words in rams.error("run")
    assert rams.sql("SELECT league FROM forecast_sets") == [("wide",)]
    assert words in rams.error("odds", "cup.csv", *FROM_WIDE, "--simulations", 100)


def test_verify_audits_what_is_stored(rams, stored):
    with_rules()
    stored(league(2))
    rams("verify")
    with open_master(Path("rams-data")) as db:
        db.execute(
            """UPDATE team_ratings SET point_rating = 1.1 * point_rating WHERE snapshot_id = 1;
            UPDATE team_standings SET wins = wins + 1 WHERE group_rank = 1;
            INSERT INTO titles SELECT standings_id, NULL, team_id, team FROM team_standings;
            UPDATE team_odds SET probability = 1 WHERE outcome = 'champion';
            UPDATE game_forecasts SET p_home_win = 1, p_away_win = 0"""
        )
    publish(Path("rams-data"), force=True)
    finished = rams.attempt("verify")
    assert finished.status == 1
    audits = (
        "point_ratings",
        "table_records",
        "one_champion",
        "odds_add_up",
        "rounds_in_order",
        "game_chances",
    )
    assert [audit for audit in audits if f"failed the audit {audit}: " not in finished.err] == []
    assert f"{finished.err.count('failed the audit ')} audits failed." in finished.err

"""Conference titles, and fields that are chosen by a ranking, a committee or a poll."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from config.models import League, Settings
from config.rulebooks import rules_in
from rams_core.competition.rules import Playoffs
from rams_core.competition.selection.field import Claims, chosen_from
from rams_core.competition.setup import OfficialSeeds
from rams_ratings import read_standings
from tasks.analysis.file_source import FileSource
from tasks.ingest.polls import poll_lists
from tests.league import college
from tests.league.college import CONFERENCES, TITLE_DAY, as_known_on, game, with_games

OWN = {
    "sport": "football",
    "table": {"by": "conference_record", "per": ["conference"]},
    "conferences": {"*": {"places": 2}, "FBS Independents": {"is_independent": True}},
    "playoffs": {"places": 4, "per": "league", "champions": 2, "by": "standard_rank"},
}
COMMITTEE = OWN | {"playoffs": OWN["playoffs"] | {"by": "committee"}}


@pytest.fixture
def asked(tmp_path):
    def state(games, day=None, **settings):
        games.to_csv(tmp_path / "college.csv", index=False)
        own = FileSource(League(url=str(tmp_path / "college.csv"), **settings), Settings()).timeline
        now, through = own.asked(None, day and date.fromisoformat(day))
        return now, own.forecaster(now.season).through(through)

    return state


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Each runner-up wins its title game, and then a playoff begins."""
    games, path = college.regular_season(), tmp_path_factory.mktemp("college") / "games.csv"
    games.to_csv(path, index=False)
    table = read_standings(path, **OWN).set_index(["conference", "group_rank"])["team"]
    tops = [(table[name, 1], table[name, 2]) for name in [*CONFERENCES][:3]]
    titles = [game(TITLE_DAY, *top, 10, 17, "Conference Championship") for top in tops]
    semi = game("2023-12-30", tops[0][1], "Priory", 30, 3, "Semi-final")
    return with_games(games, *titles, semi)


def odds_of(now, forecaster):
    chances = now.odds(forecaster, 500).chances
    each = zip(chances.outcomes, chances.probability, strict=True)
    return {one.name: dict(zip(now.teams["team"], own, strict=True)) for one, own in each}


def test_a_title_game_decides_the_champion_and_stays_out_of_the_table(asked, whole):
    now, forecaster = asked(whole[:-1], **OWN)
    before = asked(whole[:-4], **OWN)[0].table().teams.set_index("team")
    after, kept = now.table().teams.set_index("team"), ["wins", "losses", "group_rank"]
    assert after[kept].equals(before[kept])
    assert after["group_rank"][CONFERENCES["FBS Independents"]].isna().all()
    won = {team for team, p in odds_of(now, forecaster)["conference_champion"].items() if p == 1}
    assert won == set(whole["Away"][-4:-1])
    assert after["seed"][list(won)].notna().sum() >= 2
    assert sorted(after["seed"].dropna()) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "rules",
    [
        OWN,
        COMMITTEE,
        {"rules": "cfb"},
        {
            "rules": "mbb",
            "playoffs": {
                "places": 8,
                "opening": {"at_large": 0, "automatic": 0, "at_large_seed": 1},
            },
        },
    ],
)
@pytest.mark.parametrize("day", ["2023-10-14", "2023-11-18"])
def test_a_past_days_odds_do_not_know_who_earned_a_later_game(asked, whole, rules, day):
    rules = {"conferences": OWN["conferences"]} | rules
    then = odds_of(*asked(as_known_on(whole, day), day, **rules))
    later = odds_of(*asked(whole, day, **rules))
    assert later.keys() == then.keys()
    assert all(later[name] == approx(then[name], abs=0.08) for name in then)


@pytest.mark.parametrize("rules", [OWN, COMMITTEE])
def test_the_odds_add_up_from_the_preseason(asked, rules):
    odds = odds_of(*asked(as_known_on(college.regular_season(), "2023-01-01"), **rules))
    totals = {name: sum(own.values()) for name, own in odds.items()}
    assert [totals[name] for name in ("playoffs", "final", "champion")] == approx([4, 2, 1])
    assert [totals[f"seed_{n}"] for n in range(1, 5)] == approx([1] * 4)
    for name, teams in CONFERENCES.items():
        won = sum(odds["conference_champion"][team] for team in teams)
        assert won == approx(0 if "Independents" in name else 1)


def playoffs_in(rules, season):
    return Playoffs(**rules_in(rules, date(season - (rules == "mbb"), 11, 1))["playoffs"])


def seeds_of(rules, champions, size, assured=(), independents=(), protected=()):
    """Of teams that are numbered from 1 in order of merit."""
    teams = np.arange(size)
    is_champion, is_assured, is_alone, is_kept = (
        np.isin(teams + 1, own) for own in (champions, assured, independents, protected)
    )
    claims = Claims(is_assured, ~is_assured & ~is_alone, is_kept)
    chosen = chosen_from(teams, -1.0 * teams[None], is_champion[None], claims, rules)
    return dict(sorted((s, t + 1) for t, s in zip(teams, chosen.seed[0], strict=True) if s))


@pytest.mark.parametrize(
    ("season", "field"),
    [
        (2023, [1, 2, 3, 4]),
        (2024, [1, 9, 14, 16, 2, 3, 4, 5, 6, 7, 8, 20]),
        (2025, [*range(1, 10), 14, 16, 20]),
        # The best of the other conferences need not be a champion, and Notre Dame is twelfth.
        (2026, [*range(1, 8), 9, 12, 13, 16, 20]),
    ],
)
def test_the_football_playoff_by_season(season, field):
    majors = [n for n in range(1, 26) if n not in (12, 13, 14)]
    rules = playoffs_in("cfb", season)
    promised = (majors, [12], [12]) if rules.assured and rules.protected else ()
    found = seeds_of(rules, [1, 9, 14, 16, 20], 25, *promised)
    assert list(found.values()) == field


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.sets(st.integers(1, 200), min_size=31, max_size=32), st.sampled_from([2026, 2027]))
def test_a_basketball_field_has_every_champion_and_four_teams_on_each_line(champions, season):
    rules = playoffs_in("mbb", season)
    seeds = seeds_of(rules, list(champions), 200)
    assert list(seeds) == [*range(1, {2026: 69, 2027: 77}[season])]
    others = [team for team in range(1, 201) if team not in champions]
    assert set(seeds.values()) == champions | set(others[: len(seeds) - len(champions)])
    lines = np.bincount([rules.line_of(seed) for seed in seeds])[1:]
    assert (len(lines), lines.min(), lines.sum() - 64) == (16, 4, {2026: 4, 2027: 12}[season])


def test_three_fields_of_one_season_and_a_poll_beside_our_ranking(rams, whole):
    whole[:-1].to_csv("college.csv", index=False)
    Path("ap.csv").write_text("Rk;School\n2;oxbow\n1;Quarry\nT3;Dune\n4;Isla\n5;Nowhere\n")
    rams.configure(
        '[leagues.college]\nurl = "college.csv"\nrules = "cfb"\npolls = { ap = "ap.csv" }\n'
        "conferences = { Coast.places = 2, Hills.places = 2, Plains.places = 2 }"
    )
    rams("run")

    def field(*options):
        rows = rams.json("standings", "college", *options)
        return [row["team"] for row in sorted(rows, key=lambda row: row["seed"] or 9)[:4]]

    ranked = [row["team"] for row in rams.json("show", "college")]
    assert field("--field", "deserved") == ranked[:4]
    assert (
        field("--field", "ap") == field("--poll", "ap.csv") == ["Quarry", "Oxbow", "Dune", "Isla"]
    )
    assert field() == field("--field", "committee") != field("--field", "ap")
    drawn = rams("bracket", "college", "--field", "ap")
    assert "Nowhere" in drawn.err and "Last four in: Quarry, Oxbow, Dune, Isla." in drawn.out
    assert "First four out: " in drawn.out
    assert "Choose from deserved, committee, ap" in rams.error("bracket", "college", "--field", "x")

    def playoffs(*options):
        rows = rams.json("odds", "college", "--simulations", 400, *options)
        return {r["team"]: r["probability"] for r in rows if r["outcome"] == "playoffs"}

    assert {team for team, p in playoffs("--field", "ap").items() if p} == {*field("--field", "ap")}
    assert sum(0.02 < p < 0.98 for p in playoffs().values()) > 1  # a committee is in doubt

    polled = {row["team"]: row["poll_rank"] for row in rams.json("show", "college", "--poll", "ap")}
    assert (polled["Quarry"], polled["Oxbow"], polled["Alder"]) == (1, 2, None)
    Path("coaches.csv").write_text("1. Alder\n2. Quarry\n")
    both = "show", "college", "--poll", "ap", "--poll", "coaches.csv"
    polled = {r["team"]: (r["ap_poll_rank"], r["coaches_poll_rank"]) for r in rams.json(*both)}
    assert (polled["Quarry"], polled["Alder"]) == ((1, 2), (None, 1))
    assert "Rank  ap  coaches" in rams(*both).out
    sheet = rams("explain", "college", "Alder").out
    assert all(
        words in sheet for words in ("Strength of record", "Wins above bubble", "Quadrant 4")
    )


def test_a_game_after_the_title_game_is_outside_the_conference(asked, whole):
    late = game("2023-12-09", "Dune", "Estuary", 9, 0)
    before, after = (
        asked(games, **OWN)[0].table().teams.set_index("team").loc["Dune"]
        for games in (whole[:-1], with_games(whole[:-1], late))
    )
    assert (after["wins"], after["conference_wins"]) == (
        before["wins"] + 1,
        before["conference_wins"],
    )


@pytest.mark.parametrize(
    "name",
    ["{} Championship", "{} Conference Title Game", "Conference Final", "{} Tournament Final"],
)
def test_a_round_that_names_the_conference_is_its_own(asked, whole, name):
    games = whole.copy()
    is_title = games["Date"] == TITLE_DAY
    games.loc[is_title, "Round"] = games["Home Conference"][is_title].map(name.format)
    stages = asked(games, **OWN)[0].games["stage"].value_counts()
    assert (stages["conference"], stages["playoffs"]) == (3, 1)


def test_listed_title_games_have_odds_and_stakes(rams, whole):
    games = whole[:-1].copy()
    games.loc[games["Date"] == TITLE_DAY, ["Home Score", "Away Score"]] = None
    games.to_csv("college.csv", index=False)
    rows = rams.json("odds", "college.csv", "--rules", "cfb", "--stakes", "--simulations", 4000)
    won = [row for row in rows if row["outcome"] == "conference_champion"]
    assert len(won) == 6
    for row in won:
        is_home = row["team_id"] == row["home_team_id"]
        assert (row["p_if_home_win"], row["p_if_away_win"]) == (is_home, not is_home)


def test_playoff_games_leave_a_rankings_seeds_and_an_earlier_days_odds(asked, whole):
    before = asked(whole[:-1], **OWN)
    seeds = before[0].table().teams.set_index("team")["seed"].dropna().sort_values()
    left_out = next(team for team in college.OF_TEAM if team not in seeds)
    games = with_games(whole[:-1], game("2023-12-30", seeds.index[0], left_out, 9, 0, "Semi-final"))
    after = asked(games, **OWN)[0].table().teams.set_index("team")["seed"].dropna().sort_values()
    assert after.equals(seeds)
    assert odds_of(*asked(games, TITLE_DAY, **OWN)) == odds_of(*before)


@pytest.mark.parametrize(
    "text",
    [
        "Our poll\n1. Oak (6-1)\n2) Elm 5-2\nT-2. Ash [5-2]\n4 Fir (3)\n",
        "Rank,Team\n1,Oak\n2,Elm\n,Ash\n4,Fir\nRV,Yew\n",
        "Team,Points\nAsh,80\nElm,80\nFir,12\nOak,99\n",
        "Last Week,Team,This Week\n1,Ash,2\n2,Elm,2\n3,Fir,4\n4,Oak,1\n",
        "Poll Date,Rank,Team\nOct 6 2025,1,Fir\nOct 13 2025,1,Oak\n,2,Elm\n,2,Ash\n,4,Fir\n",
    ],
)
def test_polls_as_people_save_them(tmp_path, text):
    (path := tmp_path / "poll.csv").write_text(text)
    lists = poll_lists(path, League(url="x"), 2025, pd.Series(pd.to_datetime(["2025-10-01"])))
    assert lists[-1].ranks == {"Oak": 1, "Elm": 2, "Ash": 2, "Fir": 4}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Rank,Team\n", "ranks no team"),
        ("Week,Rank,Team\n1,1,Alder\n2,1,Alder\n", "ranks Alder twice"),
        ("Team\nAlder\nBayview\nCove\nDune\nFell\nGlen\n", "alphabetical order"),
        ("Team\nAldur\nCove\n", "Is Aldur Alder?"),
    ],
)
def test_a_poll_that_could_seed_wrongly_is_refused(rams, whole, text, words):
    whole.to_csv("college.csv", index=False)
    Path("poll.csv").write_text(text)
    assert words in rams.error("bracket", "college.csv", "--rules", "cfb", "--poll", "poll.csv")


def test_the_bracket_and_the_odds_keep_to_official_seeds(asked, whole):
    now, forecaster = asked(whole[:-1], **OWN)
    ids = dict(zip(now.teams["team"], now.teams["team_id"], strict=True))
    seeds = {ids[team]: at for at, team in enumerate(["Oxbow", "Dune", "Isla", "Lark"], 1)}
    official = OfficialSeeds(label="Final", as_of=date.fromisoformat(TITLE_DAY), seeds=seeds)
    now = replace(now, setup=now.setup.model_copy(update={"official": official}))
    assert now.bracket().pairings[0].teams == (ids["Oxbow"], ids["Lark"])
    assert {ids[team] for team, p in odds_of(now, forecaster)["champion"].items() if p} == {*seeds}
    earlier = replace(now, day=date.fromisoformat(college.LAST_REGULAR_DAY))
    assert ids["Oxbow"] not in earlier.bracket().pairings[0].teams

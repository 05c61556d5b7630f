"""One name means one team, wherever it is written."""

import random
from pathlib import Path

import pandas as pd
import pytest

from config.corrections import Corrections
from config.errors import RamsError
from config.models import League
from rams_core.competition.season import SeasonState
from rams_core.competition.table.membership import index_of
from rams_core.games import names_in
from rams_core.names import TeamIndex, club_id
from tasks.analysis.competition.league_setup import setup_of
from tasks.analysis.teams import find_team
from tasks.ingest.aliases import team_index
from tasks.ingest.reconcile.across import joined
from tasks.ingest.reconcile.corrections import Corrector
from tasks.ingest.reconcile.second_teams import as_first_names_them
from tasks.report.site.phrases import search_words
from tests.league.support import games_of
from tests.support import parsed

TEAMS = ["Liverpool FC", "Buffalo Bills", "Bayern München", "Tottenham Hotspur", "Ohio State"]
SETTINGS = """[leagues.town]
url = "games.csv"
sport = "soccer"
corrections = "corrections.toml"
polls = { press = "poll.csv" }
table = { points = { win = 3, draw = 1, loss = 0 } }
"""
CORRECTIONS = """[[deduct]]
team = "{name}"
season = 2024
points = 7

[[fix]]
date = {day}
home_team = "{name}"
away_team = "Yew"
home_score = 9
away_score = 0
"""


def day_of(number):
    return f"2024-09-{number + 1:02}"


def against_yew(teams):
    """Returns a file in which each team beats Yew, on a day of its own."""
    rows = [f"{day_of(number)},{team},Yew,1,0" for number, team in enumerate(teams)]
    return "\n".join(["date,home_team,away_team,home_score,away_score", *rows, ""])


def corrected(games, **entries):
    corrector = Corrector(Corrections(**entries), League(url="unused"))
    return corrector.apply(games, None), corrector


def index_among(*names):
    return TeamIndex({name: name for name in names})


@pytest.mark.parametrize(
    ("name", "number"),
    [("FC Liverpool", 0), ("Buffalo", 1), ("Bayern Munich", 2), ("Spurs", 3), ("Ohio St.", 4)],
)
def test_a_name_means_one_team_in_a_command_a_rule_a_correction_and_a_poll(rams, name, number):
    team = TEAMS[number]
    Path("games.csv").write_text(against_yew(TEAMS))
    Path("rams.toml").write_text(SETTINGS)
    Path("poll.csv").write_text(f"rank,team\n1,{name}\n")
    Path("corrections.toml").write_text(CORRECTIONS.format(name=name, day=day_of(number)))
    rams("run")

    assert f"{team}: 1-0" in rams("explain", "town", name).out
    (row,) = (row for row in rams.json("standings", "town") if row["table_points"] == 3 - 7)
    assert row["team"] == team
    assert rams.json("sql", "from games where home_score = 9")[0]["home_team"] == team
    polled = [
        row["team"] for row in rams.json("show", "town", "--poll", "press") if row["poll_rank"]
    ]
    assert polled == [team]


@pytest.mark.parametrize("seed", range(8))
def test_any_form_of_a_name_means_one_team_everywhere_or_nowhere(seed):
    lot = random.Random(seed)
    towns = lot.choices(["Alder", "Birch", "Cédar", "Hazel", "Maple", "Rowan", "Willow"], k=6)
    kinds = lot.choices(["Rovers", "United", "Hawks", "FC", "Owls", "Town"], k=6)
    teams = sorted({f"{town} {kind}" for town, kind in zip(towns, kinds, strict=True)})
    games = parsed(against_yew(teams)).games
    rows = [{"team_id": team_id, "team": team} for team_id, team in names_in(games)]
    league = League(url="unused", table={"points": {"win": 3, "draw": 1, "loss": 0}})
    in_polls = index_of(pd.DataFrame(rows), setup_of(league, Corrections(), games))
    forms = [form for team in teams for form in (team.upper(), f"FC {team}", *team.split())]

    for name in lot.sample([form for form in forms if form != "FC"], 6):
        try:
            in_a_command = [find_team(rows, name, "town")["team"]]
        except RamsError:
            in_a_command = []
        fits = [team for team in teams if name in (team.upper(), f"FC {team}", *team.split())]
        if len(fits) == 1:
            assert in_a_command == fits, name

        deduction = Corrections(deduct=[{"team": name, "season": 2024, "points": 7}])
        table = SeasonState.of("town", games, setup_of(league, deduction, games)).table()
        in_a_rule = table.teams["team"][table.teams["table_points"] < 0].tolist()
        entries = [
            {"date": day_of(number), "home_team": name, "away_team": "Yew"}
            for number in range(len(teams))
        ]
        left, _ = corrected(games, leave_out=entries)
        in_a_correction = left["home_team"][left["is_corrected"]].tolist()
        in_a_poll = [row["team"] for row in rows if row["team_id"] == in_polls.loosely(name)]
        assert in_a_command == in_a_rule == in_a_correction == in_a_poll, name


def test_explain_takes_a_part_of_a_visitors_name(rams):
    Path("games.csv").write_text(against_yew(["Border City (TX)", "Kansas Owls", "Arkansas Elks"]))
    Path("rams.toml").write_text('[leagues.town]\nurl = "games.csv"\n')
    rams("run")
    assert "Border City (TX): 1-0" in rams("explain", "town", "Border").out
    assert "Kansas Owls: 1-0" in rams("explain", "town", "Kansas").out


@pytest.mark.parametrize(
    ("name", "team"),
    [
        ("Michigan", "Michigan State"),
        ("Texas", "Texas A&M"),
        ("Miami", "Miami (OH)"),
        ("Elm", "Elm U19"),
        ("Player 12", "Player 13"),
        ("Oak (URU)", "Oak (ENG)"),
        ("-", "Elm"),
    ],
)
def test_a_team_that_is_absent_is_not_taken_for_one_with_a_like_name(name, team):
    assert index_among(team, "Yew").loosely(name) is None


def test_a_leagues_aliases_hold_in_commands_and_only_in_that_league():
    clubs = ["Nottingham Forest FC", "Middlesbrough FC", "New York Yankees"]
    rows = [{"team_id": str(number), "team": club} for number, club in enumerate(clubs)]
    assert find_team(rows, "Nott'm Forest", "epl")["team"] == "Nottingham Forest FC"
    pairs = [(row["team_id"], row["team"]) for row in rows]
    assert team_index(pairs, "mlb").surely("NYY") == "2"
    assert team_index(pairs).surely("NYY") is None


def test_a_correction_with_an_ambiguous_name_names_the_candidates():
    games = parsed(against_yew(["Elm Bay", "Elm Falls"])).games
    entry = {"date": day_of(0), "home_team": "Elm", "away_team": "Yew"}
    left, corrector = corrected(games, leave_out=[entry])
    assert not left["is_corrected"].any()
    assert corrector.remarks()[0].endswith("'Elm' could be Elm Bay or Elm Falls.")


@pytest.mark.parametrize(
    ("name", "team"), [("FC Elm", "Elm FC"), ("Elm AFC", "Elm AFC"), ("Yewdale", "Yewdale")]
)
def test_an_added_game_takes_a_whole_name_and_may_bring_in_a_team(name, team):
    games = parsed(against_yew(["Elm FC", "Yewdale Pilots"])).games
    left, _ = corrected(games, add=[{"date": day_of(20), "home_team": name, "away_team": "Yew"}])
    assert left["home_team"][left["is_corrected"]].tolist() == [team]


def test_two_teams_of_a_second_source_never_become_one(caplog):
    first = games_of("Elm 1-0 Yew")
    second = games_of("Elm FC 1-0 Yew", "Elm AFC 2-0 Yew")
    second["game_date"] += pd.Timedelta(days=100)
    assert as_first_names_them(first, second, club_id).empty
    assert "Elm AFC may or may not be Elm" in caplog.text
    alone = as_first_names_them(first[:0], second, club_id)
    assert alone["home_team_id"].tolist() == ["elm fc", "elm afc"]


def test_leagues_say_so_when_they_join_names_that_may_be_two_clubs():
    leagues = {"north": games_of("Elm FC 1-0 Yew"), "south": games_of("Elm AFC 1-0 Ash")}
    assert "'Elm FC' and 'Elm AFC' are rated as one team" in joined(leagues, {}).doubts[0]


def test_the_sites_search_has_the_names_that_commands_have():
    assert {"munich", "munchen"} <= set(search_words("1", "FC Bayern München", []).split())
    assert "spurs" in search_words("2", "Tottenham Hotspur FC (ENG)", []).split()

"""Changes of the built-in rules from 2024 on, on made-up seasons."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from config.rulebooks import rules_in
from rams_core.competition.odds.outcomes import PLACE
from rams_core.competition.odds.settled import places_by_lots
from rams_core.competition.table.proof import finishes_possible
from tests.league.support import games_of, standings, table_of


def in_season(games, year):
    return games.assign(
        season=year, game_date=games["game_date"] + pd.DateOffset(years=year - 2024)
    )


@pytest.mark.parametrize(("year", "points"), [(2025, [3, -2]), (2026, [-1, 0]), (2027, [3, 0])])
def test_the_championships_deductions(year, points):
    games = in_season(games_of("Southampton 1-0 West"), year)
    games = games.assign(away_team="West Bromwich Albion FC", home_team="Southampton FC")
    games["game_date"] += pd.DateOffset(months=8)
    table = table_of(games, rules="championship")["table_points"]
    assert table[["Southampton FC", "West Bromwich Albion FC"]].tolist() == points


@pytest.mark.parametrize(("year", "places"), [(2025, [2, 3]), (2026, [3, 2])])
def test_portugal_takes_a_champions_league_place_from_the_netherlands(year, places):
    tables = [rules_in(name, date(year, 8, 8))["table"] for name in ("primeira", "eredivisie")]
    assert [table["top"]["Champions League"] for table in tables] == places


def conference(name, year, records, *meetings):
    """Returns a season in which the teams have those meetings, and reach their records against
    opponents that each play once."""
    results = list(meetings)
    for team, (wins, losses) in records.items():
        wins -= sum(game.startswith(f"{team} ") for game in meetings)
        losses -= sum(game.endswith(f" {team}") for game in meetings)
        results += [f"{team} 30-10 {team}w{n}" for n in range(wins)]
        # Two losses keep such an opponent below the teams that are compared.
        results += [f"{team}l{n} 20-17 {team}" for n in range(losses)]
        results += [f"{other} 9-3 {team}l{n}" for n in range(losses) for other in "YZ"]
    results += [f"Y 3-9 {team}w0" for team in records] + [f"Z 3-9 {team}w1" for team in records]
    games = in_season(games_of(*results), year)
    games["game_date"] = games["game_date"].min() + pd.to_timedelta(games.index, "h").floor("D")
    return games.assign(home_conference=name, away_conference=name)


def order(games, teams):
    return [team for team in table_of(games, rules="cfb").index if team in teams]


@pytest.mark.parametrize(
    ("records", "meeting", "before", "since"),
    [
        ({"A": (9, 0), "B": (8, 1), "C": (7, 1)}, "C 21-20 B", "ABC", "ACB"),  # as many losses
        ({"A": (9, 0), "B": (7, 1), "C": (7, 2)}, "C 21-20 B", "ABC", "ACB"),  # as many wins
        ({"A": (9, 0), "B": (8, 1), "C": (7, 2)}, "C 21-20 B", "ABC", "ABC"),  # as many games
        ({"A": (7, 0), "B": (6, 1), "C": (5, 1)}, "C 21-20 B", "ABC", "ABC"),  # in mid-season
    ],
)
def test_the_acc_counts_uneven_records_as_level_from_2026(records, meeting, before, since):
    orders = [order(conference("ACC", year, records, meeting), records) for year in (2025, 2026)]
    assert orders == [list(before), list(since)]


@pytest.mark.parametrize(("year", "places"), [(2025, (3, 2)), (2026, (2, 3))])
def test_no_place_is_proved_that_an_uneven_record_could_still_take(year, places):
    records = {"A": (9, 0), "B": (7, 1), "C": (7, 2)}
    games = conference("ACC", year, records, "C 21-20 B")
    last = games.index[(games["home_team"] == "C") & (games["away_team"] == "Cw5")]
    games.loc[last, ["status", "home_score", "away_score"]] = "scheduled", None, None
    games.loc[last, ["away_team", "away_team_id"]] = "Y"
    games.loc[last, "game_date"] = pd.Timestamp(year, 11, 28)
    state = standings(games, rules="cfb").state
    now = state.position
    bounds = finishes_possible(now.tally, now.fixtures, now.owed.unlisted, now.rules.table, None)
    best, worst = (ends[PLACE] for ends in bounds)
    number = state.teams["team"].tolist().index
    assert (best[number("C")], worst[number("B")]) == places


@pytest.mark.parametrize(
    ("name", "year", "step"),
    [
        ("ACC", 2025, "common conference opponents"),
        ("Mid-American", 2025, "common conference opponents"),
        *[(name, 2026, "no-scores rank") for name in ("ACC", "American", "Conference USA")],
        ("Mountain West", 2024, "no-scores rank"),
    ],
)
def test_what_parts_two_teams_that_have_not_met(name, year, step):
    games = conference(name, year, {"A": (7, 1), "B": (7, 1)}, "A 21-20 X", "X 21-20 B")
    assert step in table_of(games, rules="cfb").at["A", "decided_by"]


def test_the_rating_that_breaks_ties_needs_no_scores():
    games = conference("ACC", 2026, {"A": (7, 1), "B": (7, 1)}, "A 1-0 X", "X 1-0 B")
    table = table_of(games.assign(is_unscored=True), rules="cfb")
    assert "no-scores rank" in table.at["A", "decided_by"]


def test_simulated_seasons_go_by_uneven_records_too():
    games = conference("ACC", 2026, {"A": (9, 0), "B": (8, 1), "C": (7, 1)}, "C 21-20 B")
    state = standings(games, rules="cfb").state
    places = places_by_lots(state.position, np.random.default_rng(0).random((5, len(state.teams))))
    numbers = [state.teams["team"].tolist().index(team) for team in "ACB"]
    assert places.group_rank[:, numbers].tolist() == [[1, 2, 3]] * 5

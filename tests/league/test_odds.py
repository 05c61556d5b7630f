from datetime import date
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from config.models import League
from rams_core import GamesError
from rams_core.competition.odds.outcomes import PLACE
from rams_core.competition.rules import Rules
from rams_core.competition.setup import Setup
from rams_core.competition.table.arrays import field_of, games_as_arrays
from rams_core.competition.table.membership import teams_of
from rams_core.competition.table.proof import finishes_possible
from rams_core.competition.table.tally import Tally
from tasks.analysis.competition.asked_odds import ask_odds
from tasks.analysis.competition.histories import file_history
from tasks.analysis.file_source import FileSource
from tasks.analysis.question import Question
from tests.league.support import games_of, table_of

GROUPS = {"North": ["A", "B", "C"], "South": ["D", "E", "F"]}
POINTS = {"win": 3, "draw": 1, "loss": 0}
FORMATS = [
    {"table": {"points": POINTS, "top": {"promotion": 2}, "bottom": {"relegation": 1}}},
    {"table": {"groups": GROUPS}, "playoffs": {"places": 3, "group_places": 1, "reseed": True}},
    {
        "table": {"groups": GROUPS, "points": POINTS | {"overtime_win": 2, "overtime_loss": 1}},
        "playoffs": {"places": 4, "group_places": 1, "group_seeds": "by_merit", "best_of": [3]},
    },
    {"table": {"by": "group_record", "groups": GROUPS}, "playoffs": {"places": 2, "per": "group"}},
    {"table": {}, "playoffs": {"places": 5, "play_in": True}},
    {"table": {}, "playoffs": {"places": 2, "by": "colley_rank"}},
]


def season(seed=0, teams="ABCDEF"):
    """A double round robin with a game a day."""
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(permutations(teams, 2)))
    scores = rng.poisson([[2.5 - teams.index(team) / 3 for team in pair] for pair in pairs])
    rows = zip(pairs, scores, strict=True)
    return games_of(*(f"{a} {x}-{y} {b}{' OT' * bool(x == y + 1 == 2)}" for (a, b), (x, y) in rows))


def unplayed(games, first):
    is_later = games.index >= first
    blank = {
        name: games[name].mask(is_later) for name in ("home_score", "away_score", "decided_in")
    }
    return games.assign(**blank, status=games["status"].mask(is_later, "scheduled"))


class GamesAtHand(FileSource):
    """A source of games that are read already. It serves only for odds."""

    def __init__(self, league, games):
        self.league, self.timeline = league, file_history(league, games, "f")


def odds_of(games, simulations=400, question=(), team=None, stakes_in=None, **league):
    league = League(url="f", sport="soccer", simulations=simulations, **league)
    return ask_odds(GamesAtHand(league, games), Question(**dict(question)), team, stakes_in)


def grid(odds, column="probability"):
    return odds.frame().pivot(index="team", columns="outcome", values=column)


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(12, 29), st.sampled_from(FORMATS))
def test_odds_add_up_and_nothing_settled_fails(seed, played, rules):
    whole = season(seed)
    odds = odds_of(unplayed(whole, played), 100, **rules)
    chance, is_settled, playoffs = grid(odds), grid(odds, "is_settled"), rules.get("playoffs", {})
    tables = 2 if "groups" in rules["table"] else 1
    pools = tables if playoffs.get("per") else 1
    on_offer = {"group_winner": tables, "place_2": tables, "champion": pools}
    on_offer |= {"promotion": 2, "relegation": 1} if not playoffs else {"seed_1": pools}
    if playoffs:
        on_offer["playoffs"] = pools * playoffs["places"] - 2 * playoffs.get("play_in", False)
    assert chance.sum()[list(on_offer)].to_dict() == approx(on_offer)
    assert chance.filter(like="place_").sum(axis=1).to_numpy() == approx(1)
    assert chance[is_settled].stack().dropna().isin([0, 1]).all()

    # The real end, and wild ones in which one team wins every game left and another loses them.
    rng = np.random.default_rng(seed)
    for best, worst in [(None, None), *rng.permutation(list(permutations("ABCDEF", 2)))[:2]]:
        end, is_later = whole.copy(), whole.index >= played
        for side, other in (("home", "away"), ("away", "home")):
            is_won = (end[f"{side}_team"] == best) | (end[f"{other}_team"] == worst)
            end.loc[is_later & is_won, [f"{side}_score", f"{other}_score"]] = 99, 0
        table = table_of(end, sport="soccer", **rules)
        for column, word in (("group_rank", "place"), ("seed", "seed")):
            for name in chance.filter(like=f"{word}_"):
                happened = (table[column] == int(name[-1])).fillna(False)
                assert ((chance[name] == happened.sort_index()) | ~is_settled[name]).all()


def test_a_place_that_only_trying_every_result_can_prove():
    # B and C could each pass A's 3 points, but they have only each other left.
    games = games_of("A 1-0 D", "B 0-0 D", "C 0-0 D", "A 0-1 E", "B 0-1 E", "C 0-1 E", "B 0-0 C")
    rules = Rules(table={"points": POINTS})
    teams, _ = teams_of(
        games, setup := Setup(rules=rules, sport=None, ranking="", rating_settings={})
    )
    field = field_of(teams, games[:-1], setup, None, [])
    tally = Tally(field, games_as_arrays(games[:-1], teams, None), rules.table)
    left = games_as_arrays(games[-1:], teams, None)
    best, worst = finishes_possible(tally, left, np.zeros(5, int), rules.table, None)
    assert (best[PLACE, 0], worst[PLACE, 0]) == (2, 3)


def test_a_near_certainty_is_not_called_settled():
    games = games_of("A 50-0 B", "A 0-0 B")
    odds = odds_of(unplayed(games, 1), table={"points": POINTS, "round_robin": 1})
    assert grid(odds).loc["A", "champion"] == 1
    assert not grid(odds, "is_settled").loc["A", "champion"]


def test_a_finished_table_is_settled_but_for_a_lot():
    rules = {"table": {"points": POINTS, "round_robin": 1, "bottom": {"relegation": 1}}}
    odds = odds_of(games_of("A 1-1 B", "A 1-0 C", "B 1-0 C"), **rules)
    assert grid(odds)["champion"].tolist() == approx([0.5, 0.5, 0], abs=0.08)
    assert grid(odds, "is_settled")["champion"].tolist() == [False, False, True]
    assert grid(odds, "is_settled")["relegation"].all()


def test_the_simulated_games_have_the_forecasts_chances():
    games = unplayed(season(), 20)
    history = file_history(League(url="f", sport="soccer"), games, "f")
    now, through = history.asked(None, None)
    (forecaster := history.forecaster(now.season)).through(through)
    prospects = forecaster.prospects(now.season, now.teams, now.owed.fixtures)
    rng = np.random.default_rng(0)
    home, away = prospects.scores(rng, prospects.leads(rng, prospects.strengths(rng, 40_000)))
    assert (home > away).mean(axis=1) == approx(prospects.made[:, 2], abs=0.01)
    assert (home == away).mean(axis=1) == approx(prospects.made[:, 3], abs=0.01)
    assert (home + away).mean(axis=1) == approx(prospects.made[:, 4], abs=0.45)


def test_a_past_day_reads_nothing_later_but_the_fixtures():
    whole = season().assign(spread_line=np.arange(30) / 9, home_starter=list("xyz" * 10))
    day, cut = date(2024, 9, 15), unplayed(whole, 15)
    cut.loc[15:, ["spread_line", "home_starter"]] = None
    then = odds_of(whole, question={"as_of": day}, **FORMATS[1])
    pd.testing.assert_frame_equal(then.frame(), odds_of(cut, **FORMATS[1]).frame())
    assert "before the first game" in odds_of(whole, question={"as_of": date(2024, 8, 1)}).title


def test_the_playoffs_go_on_from_the_real_results():
    rules = {"table": {"round_robin": 2}, "playoffs": {"places": 4, "best_of": [3]}}
    one, two, three, four = table_of(season(), sport="soccer", **rules).index[:4]
    series = [f"{one} 0-1 {four}", f"{four} 1-0 {one}", f"{three} 1-0 {two}"]
    late = games_of(*(f"{game} playoff" for game in series))
    late = late.assign(game_date=late["game_date"] + pd.Timedelta(days=40), game_id=list("xyz"))
    games = pd.concat([season(), late], ignore_index=True)
    odds = odds_of(games, 4000, stakes_in="season", **rules)
    chance, is_settled = grid(odds)["final"], grid(odds, "is_settled")
    assert chance[[one, four]].tolist() == [0, 1]
    assert is_settled["final"][[one, four, two, three]].tolist() == [True, True, False, False]
    assert is_settled["champion"][[one, four]].tolist() == [True, False]
    assert chance[three] > grid(odds_of(games[:-1], 4000, **rules))["final"][three] + 0.15
    (stake,) = (row for row in odds.stakes if row["team"] == two)
    assert (stake["home_team"], stake["p_if_home_win"]) == (three, 0)
    supposed = odds_of(games, question={"what_if": [f"{three} beats {two}"]}, **rules)
    assert grid(supposed)["final"][three] == 1


def test_stakes_average_to_the_odds_and_name_the_helpful_side():
    games, rules = unplayed(season(1), 16), FORMATS[0]
    team = grid(odds_of(games, **rules))["relegation"].sub(0.5).abs().idxmin()
    odds = odds_of(games, 5000, team=team, stakes_in="season", **rules)
    stakes = pd.DataFrame(odds.stakes).query("outcome == 'relegation'")
    assert len(stakes) == 14
    each = stakes.filter(like="p_if_")
    assert stakes["probability"].between(each.min(axis=1), each.max(axis=1)).all()
    own = stakes[(stakes["home_team"] == team) | (stakes["away_team"] == team)]
    assert set(own["root_for"]) == {team}
    game = own.iloc[0]
    change = {"what_if": [f"{game['home_team']} draws {game['away_team']}"]}
    supposed = odds_of(games, 5000, change, **rules)
    assert grid(supposed)["relegation"][team] == approx(game["p_if_tie"], abs=0.08)
    assert supposed.outlooks[team]["games_left"] == len(own) - 1
    with pytest.raises(GamesError, match="no game to come"):
        odds_of(games, question={"what_if": ["A beats B"] * 3}, **rules)


def test_a_round_robin_is_completed():
    rules = {"table": FORMATS[0]["table"] | {"round_robin": 2}}
    listed, made = (odds_of(g, 4000, **rules) for g in (unplayed(season(), 18), season()[:18]))
    assert made.notices == [
        "This season is incomplete. Its last listed game is past, and it lacks 12 results, "
        "among them C v E; F v C; B v F.",
        "12 games are not listed, and added to complete the round robin.",
    ]
    assert grid(made).to_numpy() == approx(grid(listed).to_numpy(), abs=0.05)
    points = [one.made.teams["projected_points"].to_numpy() for one in (made, listed)]
    assert points[0] == approx(points[1], abs=0.3)


@pytest.mark.parametrize(
    ("games", "table", "lack"),
    [
        (season()[:18], {}, "No coming fixture is listed"),
        (unplayed(season(), 10)[:18], {"regular_games": 10}, "12 games are not listed"),
        (season()[:1], {"round_robin": 2}, "who is in the league"),
        (
            pd.concat(
                [
                    season().assign(season=2023, game_date=pd.Timestamp("2023-09-01")),
                    unplayed(season(), 10)[:18],
                ],
                ignore_index=True,
            ),
            {},
            "had 10 last season",
        ),
    ],
)
def test_half_a_schedule_has_no_odds(games, table, lack):
    with pytest.raises(GamesError, match=lack):
        odds_of(games, table=table)


def test_a_cancelled_game_that_is_played_again_displaces_no_fixture():
    games = unplayed(games_of("A 0-0 B", "A 1-0 C", "B 3-0 C", "A 0-0 B"), 3)
    games.loc[0, "status"] = "canceled"
    assert odds_of(games, table={"regular_games": 2}).outlooks["A"]["games_left"] == 1
    assert odds_of(games, table={"round_robin": 2}).outlooks["A"]["games_left"] == 3


def test_one_divisions_playoffs_end_no_others_season():
    upper = games_of("X 1-0 Y", "Y 0-1 X", "X 0-2 Y playoff").assign(game_id=list("xyz"))
    parts = [
        one.assign(home_division=name, away_division=name)
        for name, one in (("1", upper), ("2", unplayed(season(), 11)))
    ]
    rules = {"table": {"round_robin": 2}, "playoffs": {"places": 2}}
    odds = odds_of(pd.concat(parts, ignore_index=True), **rules)
    assert sum(team["games_left"] for team in odds.outlooks.values()) == 2 * 19
    assert grid(odds)["champion"][["X", "Y"]].tolist() == [0, 1]


def test_only_a_teams_own_playoff_game_shows_how_a_lot_went():
    results = [f"{a} {int(a < 'D')}-0 {b}" for a, b in combinations("ABCDE", 2)]
    rules = {"table": {"round_robin": 1}, "playoffs": {"places": 4}}
    fourth, fifth = table_of(games_of(*results), **rules).index[3:]
    odds = odds_of(games_of(*results, "B 1-0 C playoff"), **rules)
    assert grid(odds)["playoffs"][fifth] == approx(0.5, abs=0.1)
    odds = odds_of(games_of(*results, f"A 0-1 {fourth} playoff"), **rules)
    assert grid(odds)["final"][fourth] == 1
    odds = odds_of(games_of(*results, f"A 0-1 {fifth} playoff"), **rules)
    assert grid(odds)["playoffs"][[fourth, fifth]].tolist() == [0, 1]
    assert grid(odds, "is_settled")["final"][[fourth, fifth]].all()


def test_the_table_gives_no_title_where_a_playoff_is_listed():
    final = unplayed(games_of("A 0-0 B playoff"), 0).assign(game_date=pd.Timestamp("2024-11-01"))
    games = pd.concat([season(), final], ignore_index=True)
    assert "champion" not in grid(odds_of(games, table={"round_robin": 2}))


def test_fixtures_for_only_the_next_days_settle_nothing():
    odds = odds_of(unplayed(season(), 20)[:21], **FORMATS[0])
    assert not odds.frame()["is_settled"].any()
    assert "taken to end on 2024-09-21" in odds.notices[-1]


@pytest.mark.parametrize("table", [{}, {"round_robin": 2}, {"regular_games": 10}])
@pytest.mark.parametrize("is_listed_again", [False, True])
def test_a_postponed_game_counts_once(table, is_listed_again):
    games = unplayed(season(), 20)
    put_off = games.tail(1).assign(status="postponed", game_id="x", game_date=games["game_date"][5])
    games = pd.concat([games if is_listed_again else games[:-1], put_off], ignore_index=True)
    teams = odds_of(games, 10, table=table | {"points": POINTS}).made.teams
    record = teams[["projected_wins", "projected_losses", "projected_ties"]]
    assert record.sum(axis=1).to_numpy() == approx(10)


def test_the_odds_are_the_same_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr("rams_core.competition.odds.simulation.GAMES_AT_ONCE", 2000)
    found = []
    for count in (1, 4):
        monkeypatch.setattr(
            "rams_core.competition.odds.simulation.cores", lambda count=count: count
        )
        odds = odds_of(unplayed(season(), 12), playoffs={"places": 4}, table={"round_robin": 2})
        found.append(odds.rows)
    assert found[0] == found[1]

"""Each kind of rule, on a season small enough to work out by hand."""

from datetime import date

import pandas as pd
import pytest

from config.errors import RamsError
from config.models import League
from config.rulebooks import RULEBOOKS, rules_in
from rams_core import rate, simulate_league
from rams_core.competition.rules import Playoffs, Rules, Table
from rams_core.competition.table.steps import STEPS, UNSTORED
from rams_core.methods.catalogue import RANKS
from tasks.analysis.competition.bracket import playoffs_of
from tasks.analysis.file_source import rate_games
from tasks.analysis.ratings.appeal import appeal
from tasks.analysis.ratings.orderings import ordering_by
from tests.league.support import games_of, standings, table_of
from tests.support import ROOT

CYCLE = games_of("A 1-0 B", "B 5-0 C", "C 1-0 A")


def order(games, **table):
    return "".join(table_of(games, table=table).index)


def test_points_for_each_kind_of_result():
    games = games_of("A 3-2 B OT", "A 1-1 C", "C 1-0 B forfeit", "B 4-0 A", "C 2-1 B SO")
    points = {"win": 3, "overtime_win": 2, "overtime_loss": 1, "draw": 1.5, "forfeit_loss": -1}
    found = table_of(games, table={"points": points, "forfeit_score": 3})
    columns = ["wins", "losses", "ties", "overtime_losses", "points_for", "table_points", "form"]
    assert found[[*columns, "games_in_hand", "home_wins"]].to_numpy().tolist() == [
        [2, 0, 1, 0, 6, 6.5, "TWW", 1, 2],
        [1, 1, 0, 2, 7, 4, "OLWO", 0, 1],
        [1, 1, 1, 0, 4, 3.5, "WTL", 1, 1],
    ]
    plain = table_of(games, sport="baseball")
    assert list(plain["games_behind"]) == [0, 1, 2]
    assert plain["table_points"].isna().all()


def test_those_still_level_go_on_or_start_again():
    steps = ["head_to_head", "score_difference", "points_against"]
    games = games_of("B 1-0 A", "A 1-0 C", "C 1-0 B", "C 9-0 D", "A 2-0 D", "B 5-3 D")
    assert order(games, tiebreakers=steps) == "CABD"
    assert order(games, tiebreakers=steps, restart=True) == "CBAD"
    assert order(CYCLE, tiebreakers=steps) == "BAC"
    assert order(CYCLE, tiebreakers=steps, one_at_a_time=True) == "BCA"
    assert order(CYCLE, tiebreakers=["wins"], tiebreakers_for_three=["points_against"])[2] == "C"


def test_head_to_head_may_wait_for_the_return_game():
    games = games_of("A 1-0 B", "B 5-0 C", "D 1-0 C", "D 1-0 C")
    rules = {"points": {"win": 3}, "tiebreakers": ["head_to_head", "score_difference"]}
    assert order(games, **rules) == "DABC"
    assert order(games, **rules, least_meetings=2) == "DBAC"
    assert list(table_of(games, table=rules)["decided_by"].dropna()) == [
        "ahead of B on head to head, 3 to 0",
        "behind A on head to head, 0 to 3",
    ]


def test_head_to_head_is_passed_over_for_a_team_that_has_met_none():
    games = games_of("A 1-0 B", "B 1-0 D", "C 9-0 D")
    assert order(games, points={"win": 3}, tiebreakers=["head_to_head", "points_for"])[0] == "C"


def test_the_odd_game_is_left_out():
    games = games_of("A 1-0 B", "A 1-0 B", "B 9-0 A", "B 1-0 C", "C 1-0 A", "A 1-0 C", "B 1-0 C")
    rules = {"points": {"win": 2}}
    assert order(games, **rules, tiebreakers=["head_to_head", "score_difference"])[0] == "A"
    assert order(games, **rules, tiebreakers=["head_to_head_even", "score_difference"])[0] == "B"


def test_a_step_that_is_not_stored_says_so_until_a_correction_names_the_order():
    games, table = games_of("A 1-1 B"), {"tiebreakers": ["wins", "fair_play", "points_for"]}
    found = table_of(games, table=table)
    assert "fair play, which is not stored" in found["decided_by"].iloc[0]
    ruling = {"order": [{"season": 2024, "teams": list(found.index[::-1])}]}
    named = table_of(games, None, ruling, table=table)
    assert list(named.index) == list(found.index[::-1])
    assert "the league's ruling" in named["decided_by"].iloc[0]


def test_a_deduction_counts_from_its_day():
    deduct = [{"team": "b", "season": 2024, "points": 2, "date": date(2024, 10, 1)}]
    found = [
        table_of(CYCLE, day, {"deduct": deduct}, sport="soccer")
        for day in (date(2024, 9, 30), None)
    ]
    assert [one.loc["B", "table_points"] for one in found] == [3, 1]
    stray = {"deduct": [deduct[0] | {"team": "Z"}]}
    assert "names Z" in standings(CYCLE, None, stray, sport="soccer").notices[0]


LADDER = [f"{a} 1-0 {b}" for n, a in enumerate("ABCDEF") for b in "ABCDEF"[n + 1 :]]
GROUPS = {"groups": {"Strong": ["A", "B", "C", "D"], "Weak": ["E", "F"]}, "bottom": {"down": 1}}


@pytest.mark.parametrize(
    ("playoffs", "seeds"),
    [
        ({}, "ABC"),
        ({"group_places": 1}, "AEB"),
        ({"group_places": 1, "group_seeds": "by_merit"}, "ABE"),
        ({"by": "colley_rank"}, "ABC"),
    ],
)
def test_automatic_places(playoffs, seeds):
    found = table_of(games_of(*LADDER), table=GROUPS, playoffs={"places": 3, **playoffs})
    assert "".join(found["seed"].dropna().sort_values().index) == seeds
    assert list(found["zone"].dropna().index) == ["D", "F"]


@pytest.mark.parametrize(
    ("groups", "places", "words"),
    [({"Weak": ["E", "Ff"]}, 1, "none of the rules' groups"), ({}, 2, "4 teams have an automatic")],
)
def test_rules_that_do_not_fit_give_a_table_and_no_seeds(groups, places, words):
    games = games_of(*LADDER).assign(home_group_name="Old", away_group_name="Old")
    rules = {"table": {"groups": GROUPS["groups"] | groups}}
    found = standings(games, **rules, playoffs={"places": 3, "group_places": places})
    assert words in found.notices[0]
    assert [team["seed"] for team in found.teams] == [None] * 6


def test_a_team_is_told_who_has_the_places():
    found = standings(games_of(*LADDER), table=GROUPS, playoffs={"places": 3, "group_places": 1})
    assert found.placing("C") == (
        "C is number 3 in Strong. It has no playoff place. Automatic ones go to A, E. "
        "The last place by table goes to B."
    )


def ties(playoffs, *results):
    games = games_of(*LADDER, *(f"{one} playoff" for one in results))
    found = playoffs_of(standings(games, playoffs={"places": 6, **playoffs}))
    rows = [(t["team"], t["other_team"], t["result"], t["winner"]) for t in found.rows]
    return rows, found.notices


def test_byes_reseeding_series_and_a_drawn_game():
    rows, _ = ties({}, "F 1-0 C", "D 2-2 E", "E 1-0 A")
    assert rows[:4] == [
        ("D", "E", "2-2", "E"),
        ("C", "F", "0-1", "F"),
        ("A", "E", "0-1", "E"),
        ("B", "F", None, None),
    ]
    rows, _ = ties({"reseed": True}, "F 1-0 C", "D 1-0 E")
    assert [row[:2] for row in rows[2:]] == [("A", "F"), ("B", "D"), (None, None)]
    rows, notices = ties({"best_of": [3]}, "F 1-0 C", "C 1-0 F", "C 1-0 F", "D 1-0 E", "A 1-0 F")
    assert rows[:2] == [("D", "E", "1-0", None), ("C", "F", "2-1", "C")]
    assert "A v F" in notices[0]


def test_a_play_in():
    rows, _ = ties({"play_in": True}, "D 1-0 C", "F 1-0 E", "F 1-0 C")
    assert [row[:2] for row in rows[:5]] == [
        ("C", "D"),
        ("E", "F"),
        ("C", "F"),
        ("A", "F"),
        ("B", "D"),
    ]


@pytest.mark.parametrize("table", [{"regular_games": 5}, {"regular_season_ends": "09-15"}])
def test_unmarked_playoffs_move_no_place_or_seed(table):
    rules = {"table": table, "playoffs": {"places": 4, "by": "rams_rank"}}
    more = games_of(*LADDER, "D 50-0 A", "D 50-0 B")
    assert table_of(more, **rules).equals(table_of(games_of(*LADDER), **rules))


def test_rules_are_lent_by_name_and_a_stranger_stops_the_seeds():
    games = games_of("Buffalo Bills 3-0 KC", "Detroit Lions 3-0 Bears")
    found = table_of(games, rules="NFL")
    assert list(found["group_name"]) == ["AFC East", "AFC West", "NFC North", "NFC North"]
    assert list(found["seed"]) == [1, 2, 1, 2]
    odd = standings(games.replace("KC", "Elm"), rules="nfl")
    assert "Elm" in odd.notices[0]
    assert not any(team["seed"] for team in odd.teams)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"table": {"tiebreakers": ["head_2_head"]}}, "'head_2_head' is not .* head_to_head,"),
        ({"table": {"tiebreaker": []}}, "not a rule. Choose from .*tiebreakers"),
        ({"table": {"points": {"wins": 3}}}, "Choose from win, draw"),
        ({"playoffs": {"places": 4, "by": "luck"}}, "Choose from table, committee, rams_rank"),
        ({"ranking": "luck"}, "Choose from rams_rank"),
    ],
)
def test_a_mistyped_rule_gets_the_valid_ones(settings, words):
    with pytest.raises(RamsError, match=words):
        standings(CYCLE, **settings)


@pytest.mark.parametrize("name", RULEBOOKS)
def test_built_in_rules_are_valid_in_every_season(name):
    for year in range(1990, 2031):
        assert Rules(**rules_in(name, date(year, 10, 1))).table.tiebreakers


def test_every_rule_and_step_is_documented():
    page = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("rules", "college"))
    for name in {*Table.model_fields, *Playoffs.model_fields, *STEPS, *UNSTORED} - {*RANKS}:
        assert f"`{name}`" in page


def test_the_blind_seed_is_strict_and_follows_the_blind_rank():
    for weeks in (1, 3, 8):
        teams = rate(simulate_league(teams=16, weeks=weeks).games, sport="football").ratings
        for _, own in teams.groupby(teams["component"] * ~teams["is_provisional"]):
            own = own.sort_values("blind_seed")
            assert list(own["blind_seed"]) == list(range(1, len(own) + 1))
            assert own["blind_rank"].is_monotonic_increasing
    level = rate(CYCLE.assign(home_score=1, is_neutral=True), sport="football").ratings
    assert (sorted(level["blind_seed"]), level["is_seed_by_lot"].all()) == ([1, 2, 3], True)


def test_two_rulings_say_nothing_of_each_others_teams():
    orders = [{"season": 2024, "teams": list(teams)} for teams in ("AB", "CD")]
    games = games_of("B 5-0 C", "C 1-0 D", "A 1-0 B")
    assert "".join(table_of(games, None, {"order": orders}).index) == "ABCD"


def test_a_ruling_waits_for_its_day():
    deduct = [{"team": "B", "season": 2024, "points": 2, "date": date(2999, 1, 1)}]
    assert table_of(CYCLE, None, {"deduct": deduct}, sport="soccer")["table_points"].min() == 3
    early = games_of("Everton 1-0 B").assign(game_date=pd.Timestamp("2023-09-01"))
    assert table_of(early, rules="epl").loc["Everton", "table_points"] == 3


def test_a_drawn_semi_final_is_not_won_by_playing_for_third_place():
    rows, _ = ties({"places": 4}, "A 1-1 D", "B 1-0 C", "A 1-0 C", "D 1-0 B")
    assert [row[3] for row in rows] == ["D", "B", "D", "A"]


def test_with_no_dates_the_rows_are_in_order_of_play():
    games = games_of(*LADDER, "F 9-0 A").assign(game_date=pd.NaT, game_id=range(16, 0, -1))
    assert table_of(games, table={"regular_games": 5}).loc["A", "form"] == "WWWWW"


def test_an_appeal_names_just_the_results_that_would_turn_two_teams():
    games = games_of(*LADDER, "C 1-0 F", "C 1-0 E")
    ranking = rate_games(League(url="f"), games, None)
    teams = {team["team"]: team for team in ranking.teams}
    found = appeal(ranking, games, ordering_by("colley"), teams["C"], teams["A"])
    assert (found.above["team"], found.tried) == ("A", 6)
    turning = []
    for row in games.index:
        flipped = games.copy()
        flipped.loc[row, ["home_score", "away_score"]] = 0, 1
        colley = rate(flipped).ratings.set_index("team")["colley"]
        turning += [games.loc[row, "game_date"].date()] * bool(colley["C"] > colley["A"] + 1e-9)
    assert [game.game_date for _, game in found.decisive] == turning != []

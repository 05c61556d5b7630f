"""Draws that a fixture list or the settings give, and brackets as they were played."""

import random
from datetime import date
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from config.models import League, Settings
from rams_core.competition.odds.simulation import play_out
from rams_core.competition.sides import Outcomes, Places, side_of
from rams_core.games import pairs_of
from rams_ratings import read_standings
from tasks.analysis.file_source import FileSource

HEADER = "Match,Date,Round,Home,Away,Score\n"
GROUPS = {"A": ["Ash", "Bay", "Cob"], "B": ["Dee", "Elm", "Fir"], "C": ["Gum", "Hop", "Ivy"]}


def listed(*rows, start=1):
    """A day for each row, which is its round, its two sides and any score."""
    days = (date.fromordinal(date(2024, 6, 1).toordinal() + n) for n in range(start, 999))
    each = zip(range(start, 999), days, rows, strict=False)
    return "".join(f"{n},{day},{row}{',' * (3 - row.count(','))}\n" for n, day, row in each)


def groups(names="AB", score="2-1"):
    """Each in the order of GROUPS, if they are played."""
    return [f"Group {g},{a},{b},{score}" for g in names for a, b in combinations(GROUPS[g], 2)]


@pytest.fixture
def season(tmp_path):
    def history(*rows, as_of=None, **settings):
        (tmp_path / "cup.csv").write_text(HEADER + listed(*rows))
        league = League(url=str(tmp_path / "cup.csv"), **{"sport": "soccer"} | settings)
        own = FileSource(league, Settings()).timeline
        now, through = own.asked(None, as_of)
        return now, own.forecaster(now.season).through(through)

    return history


def odds_of(now, forecaster, count=2000):
    chances = now.odds(forecaster, count).chances
    assert not (chances.is_settled & (chances.probability % 1 > 0)).any()
    each = zip(chances.outcomes, chances.probability, strict=True)
    return {one.name: dict(zip(now.teams["team"], own, strict=True)) for one, own in each}


def places_in(odds):
    return {name: round(sum(own.values()), 6) for name, own in odds.items() if "place_" not in name}


def ties_of(now):
    return [
        (one.round, *(now.names.get(team) for team in (*one.teams, one.winner)))
        for one in now.bracket().pairings
    ]


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("1A", Places((1,), ("a",))),
        ("Runner-up Group B", Places((2,), ("b",))),
        ("Winner Group C", Places((1,), ("c",))),
        ("3A/B/C/D", Places((3,), tuple("abcd"))),
        ("3rd Group A/B", Places((3,), ("a", "b"))),
        ("9/10", Places((9, 10), ())),
        ("W74", Outcomes(("74",), True)),
        ("Winner Match 49", Outcomes(("49",), True)),
        ("loser of game 07", Outcomes(("7",), False)),
        ("Wolves", None),
    ],
)
def test_what_a_side_stands_for(text, side):
    assert side_of(text) == side


def test_crossed_groups_give_odds_for_every_round(season):
    draw = "Semi-final,1A,2B", "Semi-final,Winner Group B,Runner-up Group A"
    now, forecaster = season(*groups(score=""), *draw, "Third place,L7,L8", "Final,W7,W8")
    assert sorted(now.teams["team"]) == GROUPS["A"] + GROUPS["B"]
    assert places_in(odds_of(now, forecaster)) == {
        **{"group_winner": 2, "semi_final": 4, "third_place": 1, "final": 2, "champion": 1}
    }
    first, second = now.odds(forecaster, 500).chances.matchups[0][0]
    assert first[3:].sum() == second[:3].sum() == 0


def test_a_plain_bracket_agrees_with_the_sum_over_its_paths(season):
    teams = [*GROUPS["A"], *GROUPS["B"], "Gum", "Hop"]
    first = [f"Quarter-final,{a},{b}" for a, b in zip(teams[::2], teams[1::2], strict=True)]
    now, forecaster = season(*first, ",W1,W2", ",W3,W4", ",W5,W6", hosts=[], sport="basketball")
    rating = dict(zip(map(str.lower, teams), [9, 2, -4, 0, 5, -7, 1, 3], strict=True))
    forecaster.adjust(now.season, now.teams, {}, rating)
    prospects = forecaster.prospects(now.season, now.teams, now.owed.fixtures)
    strengths = prospects.strengths(np.random.default_rng(1), 20_000)
    at = [now.teams["team"].tolist().index(team) for team in teams]

    def winners(own):
        """Per draw of the strengths, each team's exact chance to come through."""
        if len(own) == 1:
            return {own[0]: 1}
        halves, found = (winners(own[: len(own) // 2]), winners(own[len(own) // 2 :])), {}
        for (a, p), (b, q) in product(halves[0].items(), halves[1].items()):
            wins = prospects.chance(strengths, np.full(20_000, a), np.full(20_000, b), 0)
            found[a] = found.get(a, 0) + p * q * wins
            found[b] = found.get(b, 0) + p * q * (1 - wins)
        return found

    odds, exact = odds_of(now, forecaster, 40_000), winners(at)
    assert [odds["champion"][t] for t in teams] == pytest.approx(
        [exact[n].mean() for n in at], abs=0.01
    )
    assert odds["champion"]["Ash"] > 2 * odds["champion"]["Fir"]


@pytest.mark.parametrize("size", [3, 5, 6, 11, 16])
def test_any_bracket_with_byes_is_played_night_by_night(season, size):
    rng, rows = random.Random(size), []
    sides = [f"Club {chr(65 + n)}x" for n in range(size)]
    for at in range(2 ** (size - 1).bit_length() - size):
        sides.insert(2 * at + 1, "BYE")
    while len(sides) > 1:
        rows.append([sides.pop(0), sides.pop(0), ""])
        sides.append(f"W{len(rows)}")
    for row in (row for row in rows if "BYE" not in row):
        now, forecaster = season(*(",".join(["", *one]) for one in rows))
        assert len(now.teams) == size and not now.champions()
        assert places_in(odds_of(now, forecaster, 200))["champion"] == 1
        row[2] = rng.choice(["1-0", "0-2"])
    names = {}
    for number, (first, second, score) in enumerate(rows, 1):
        winner = second if score == "0-2" else first
        names[f"W{number}"] = names.get(winner, winner)
    now, _ = season(*(",".join(["", *one]) for one in rows))
    assert [now.names[team] for team in now.champions()] == [names[f"W{len(rows)}"]]


def test_a_losers_side_gives_a_second_life_and_a_final_that_may_be_played_twice(season):
    rows = [",Ash,Bay,0-1", ",Cob,Dee,1-0", ",W1,W2", ",L1,L2", ",L3,W4", ",W3,W5", ",W6,L6"]
    odds = odds_of(*season(*rows, hosts=[]))
    assert places_in(odds)["champion"] == 1
    assert 0 < odds["champion"]["Ash"] < odds["champion"]["Bay"] / 2
    played = [*rows[:2], ",Bay,Cob,1-0", ",Ash,Dee,1-0", ",Cob,Ash,0-1", ",Bay,Ash,0-1"]
    now, _ = season(*played, ",Bay,Ash,0-1")
    assert now.champions() == ["ash"]


def test_teams_with_names_like_places_stay_teams(season):
    classes = ["1A", "2B", "W1", "L2"]
    rows = [f"1,{a},{b},{'' if a != '1A' else '1-0'}" for a, b in combinations(classes, 2)]
    now, _ = season(*rows)
    assert sorted(now.table().teams["team"]) == sorted(classes) and not now.bracket()


def test_the_best_thirds_take_only_slots_that_are_open_to_their_groups(season):
    draw = ["1A,3B/C", "1B,3A/C", "1C,2A", "2B,2C"]
    now, forecaster = season(*groups("ABC", ""), *(f"Quarter-final,{one}" for one in draw))
    assert "by lot" in " ".join(now.table().notices)
    assert places_in(odds_of(now, forecaster))["quarter_final"] == 8
    matchups = now.odds(forecaster, 2000).chances.matchups
    assert matchups[0][0, 1, :3].sum() == matchups[1][0, 1, 3:6].sum() == 0


def test_a_finished_tournament_needs_no_settings(season):
    late = "Semi-final,Ash,Elm,0-1", "Semi-final,Dee,Bay,1-1 (3-4 pens)", "Final,Bay,Elm,2-0"
    now, _ = season(*groups(), *late)
    assert ties_of(now) == [
        ("Semi-final", "Ash", "Elm", "Elm"),
        ("Semi-final", "Dee", "Bay", "Bay"),
        ("Final", "Bay", "Elm", "Bay"),
    ]
    assert now.champions() == ["bay"]
    before = odds_of(*season(*groups(), *late, as_of=date(2024, 6, 1)))
    assert all(0 < chance < 1 for chance in before["semi_final"].values())


def test_who_played_on_shows_how_a_lot_fell(season):
    level = [f"Group A,{a},{b},0-0" for a, b in combinations(GROUPS["A"], 2)]
    for team in GROUPS["A"]:
        now, _ = season(*level, *groups("B"), f"Final,{team},Dee,1-0")
        first = now.table().teams.iloc[0]
        assert first["team"] == team and "went through" in first["decided_by"]


LEAGUE = [f"1,{a},{b},2-1" for a, b in combinations([*GROUPS["A"], *GROUPS["B"]], 2)]


@pytest.mark.parametrize(("away_goals", "winner"), [(True, "Fir"), (False, None)])
def test_two_legs_go_by_the_aggregate_and_any_away_goals(season, away_goals, winner):
    stages = [
        {"name": "Semi-finals", "ties": ["6 v 3", "5 v 4"], "legs": 2, "away_goals": away_goals},
        {"name": "Final", "prize": "promotion"},
    ]
    settings = {"stages": stages, "table": {"round_robin": 1, "top": {"promotion": 2}}}
    legs = "Semi-final,Fir,Cob,1-0", "Semi-final,Elm,Dee,0-6", "Semi-final,Cob,Fir,2-1"
    now, forecaster = season(*LEAGUE, *legs, **settings)
    assert [tie[-1] for tie in ties_of(now)] == [winner, None, None]
    odds = odds_of(now, forecaster)
    assert places_in(odds)["promotion"] == 3 and odds["final"]["Dee"] > 0.97
    assert now.champions() == ["ash"]


def test_a_lot_keeps_groups_apart(season):
    stages = [{"name": "Semis", "ties": ["2* v 1*"] * 2, "apart": ["group"]}, {"name": "Final"}]
    now, forecaster = season(*groups(), stages=stages, table={"round_robin": 1})
    rng = np.random.default_rng(0)
    prospects = forecaster.prospects(now.season, now.teams, now.owed.fixtures)
    first, second, *_ = play_out(now.position, prospects, rng, 200).played_out.played[0]
    assert {*zip(first, second, strict=True)} == {(1, 3), (4, 0)}


@pytest.mark.parametrize(("carry", "points"), [("all", 15), ("half_up", 8), ("none", 0)])
def test_no_team_leaves_its_section_after_a_split(season, carry, points):
    stages = [{"name": "Split", "split": {"Top": 3, "Bottom": 3}, "carry": carry}]
    settings = {"stages": stages, "table": {"round_robin": 1}}
    now, forecaster = season(*LEAGUE, "2,Dee,Elm,9-0", "2,Dee,Fir,9-0", **settings)
    table = now.table().teams
    assert table["team"].tolist()[3] == "Dee" and table["table_points"].iloc[0] == points
    assert sum(odds_of(now, forecaster)["place_3"][team] for team in GROUPS["A"]) == pytest.approx(
        1
    )
    early, forecaster = season(*LEAGUE, as_of=date(2024, 6, 4), **settings)
    found = early.odds(forecaster, 500)
    assert places_in(odds_of(early, forecaster))["top"] == 3
    assert (early.position.tally.played + found.outlooks["games_left"] == 7).all()


def test_zones_may_differ_by_division(rams):
    rows = [
        f"2024-06-0{n + 1},{d},{a},{b},1-0"
        for d, g in (("Upper", "A"), ("Lower", "B"))
        for n, (a, b) in enumerate(combinations(GROUPS[g], 2))
    ]
    Path("two.csv").write_text("date,division,home,away,score\n" + "\n".join(rows))
    table = {"bottom": {"relegation": 1}, "divisions": {"lower": {"top": {"promotion": 1}}}}
    zones = read_standings("two.csv", table=table).dropna(subset="zone").set_index("team")["zone"]
    assert zones.to_dict() == {"Cob": "relegation", "Dee": "promotion"}


@pytest.mark.parametrize(
    ("stage", "words"),
    [
        ('name = "F"\nleggs = 2', "'leggs' is not a rule. Choose from name, ties, draw"),
        ('name = "F"\nties = ["1 v 2"]\nbest_of = 2', "For home and away, set legs = 2"),
        ('name = "F"\nties = ["W1 v 2"]', "W1 names no earlier tie"),
        ('name = "F"\nties = ["1A v 1A"]', "1A has a place in another tie"),
        ('name = "F"\ndraw = "random"', "'in_order' or 'open'"),
    ],
)
def test_a_mistake_in_the_stages_is_told_when_the_settings_are_read(rams, stage, words):
    rams.configure(f'[leagues.cup]\nurl = "cup.csv"\n[[leagues.cup.stages]]\n{stage}')
    assert words in rams.error("status")


def test_a_draw_that_names_no_such_place_says_what_there_is(rams):
    Path("cup.csv").write_text(HEADER + listed(*groups(), "Final,Winner Group A,Winner Group Z"))
    assert "The tables are A, B." in rams.error("bracket", "cup.csv")
    Path("cup.csv").write_text(HEADER + listed(*groups(), "Final,Ash,Winner Match 99"))
    assert "no match has that number" in rams.error("bracket", "cup.csv")


def test_a_first_leg_puts_nobody_out(season):
    legs = "Semi-final,Dee,Ash,1-0", "Semi-final,Cob,Bay,0-1"
    for settings in ({}, {"playoffs": {"places": 4}}):
        now, forecaster = season(*LEAGUE, *legs, **settings)
        assert 0.1 < odds_of(now, forecaster)["final"]["Ash"] < 0.9
        assert "first legs" in " ".join(now.table().notices)


def test_a_bracket_is_drawn_within_the_terminal(rams):
    teams = [f"Borough of {letter * 20}" for letter in "abcdefghijklmnop"]
    rows = [f",{a},{b}" for a, b in zip(teams[::2], teams[1::2], strict=True)]
    rows += [f",W{n},W{n + 1}" for n in range(1, 15, 2)]
    Path("cup.csv").write_text(HEADER + listed(*rows))
    lines = rams("bracket", "cup.csv").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.count("\u2510") for line in lines) == 15
    rows = rams.json("bracket", "cup.csv")
    assert rows[0]["p_win"] + rows[0]["other_p_win"] == pytest.approx(1, abs=1e-3)
    assert (rows[-1]["place"], rows[-1]["team"]) == ("W13", None)


@pytest.mark.parametrize(
    "text",
    [
        "Group,Home,Away,Score\nGold,Ash,Bay,1-0\nBronze,Dee,Elm,1-0\nBronze,Elm,Fir,1-0\n",
        "Game ID,Home,Away,Score\n1,Ash,Bay,1-0\n2,Dee,Elm,1-0\n3,Ash,Dee,1-0\n",
        "No,Round,Home,Away,Score\n1,Week 1,Ash,Bay,1-0\n2,Week 1,Dee,Elm,1-0\n3,Final,Ash,Dee,\n",
    ],
)
def test_a_league_that_looks_a_little_like_a_cup_keeps_its_table(rams, text):
    Path("games.csv").write_text(text)
    assert {"Ash", "Elm"} <= {row["team"] for row in rams.json("standings", "games.csv")}


def test_a_name_that_is_filled_in_early_takes_the_place_that_the_draw_lacks(season):
    rows = [*groups()[:2], *groups(score="")[2:], "Semi-final,Elm,2A", "Semi-final,1A,2B"]
    rows[2:5] = "Group A,Bay,Cob,", "Group B,Dee,Elm,0-0", "Group B,Dee,Fir,1-0"
    assert places_in(odds_of(*season(*rows, "Final,W7,W8")))["semi_final"] == 4


@pytest.mark.parametrize(("reset", "champion"), [("2-3", ["nova"]), ("", [])])
def test_a_final_that_is_reset_on_the_same_day_goes_to_whoever_wins_that(rams, reset, champion):
    rows = ["WB 1,Nova,Flux,2-0", "WB 1,Apex,Zen,1-2", "WB 2,Nova,Zen,2-1", "LB 1,Flux,Apex,0-2"]
    rows += ["LB 2,Zen,Apex,2-0", "Final,Nova,Zen,1-3", f"Final reset,Zen,Nova,{reset}"]
    Path("cup.csv").write_text(
        HEADER + "\n".join(f"{n},2024-06-01,{row}" for n, row in enumerate(rows, 1))
    )
    assert (
        FileSource(League(url="cup.csv"), Settings()).timeline.asked(None, None)[0].champions()
        == champion
    )


def test_a_named_runner_up_is_not_the_best_one(season):
    now, _ = season(*groups("ABC"), "Semi-final,1A,Runner-up B", "Semi-final,1B,1C")
    assert ties_of(now)[0] == ("Semi-final", "Ash", "Elm", None)


SECTIONS = ["Top,Ash,Bay,1-0", "Top,Ash,Cob,1-0", "Bottom,Dee,Elm,1-0", "Bottom,Dee,Fir,1-0"]


@pytest.mark.parametrize(
    ("rows", "owed"),
    [
        (["Top,Bay,Cob,postponed", "Bottom,Elm,Fir,1-0"], ["Bay"]),
        (["Top,Bay,Cob,postponed", "Bottom,Elm,Fir,1-0", "Top,Bay,Cob,1-0"], []),
        (["Top,Bay,Cob,postponed", "Bottom,Elm,Fir,1-0", "Top,Bay,Cob"], ["Bay"]),
        (["Top,Bay,Cob,cancelled", "Bottom,Elm,Fir,1-0"], []),
        (["Top,Bay,Cob,postponed", "Bottom,Elm,Fir,1-0", "Final,Ash,Bay,1-0"], []),
    ],
)
def test_a_game_after_a_split_is_owed_as_any_other_is(season, rows, owed):
    stages = [
        {"name": "Split", "split": {"Top": 3, "Bottom": 3}},
        {"name": "Final", "ties": ["1 v 2"]},
    ]
    now, _ = season(*LEAGUE, *SECTIONS, *rows, stages=stages, table={"round_robin": 1})
    assert now.owed.fixtures["home_team"].tolist() == owed


def test_a_finished_season_lacks_the_unreported_games_after_its_split(season):
    stages = [{"name": "Split", "split": {"Top": 3, "Bottom": 3}}]
    rows = *LEAGUE, *SECTIONS, "Top,Bay,Cob", "Bottom,Elm,Fir,1-0"
    now, _ = season(*rows, stages=stages, table={"round_robin": 1})
    assert now.shortfall == (1, ("Bay v Cob on 2024-06-21",))


def test_a_table_says_that_teams_met_more_often_than_its_round_robin_has_them(season):
    now, _ = season(*LEAGUE, "2,Ash,Bay,1-0", table={"round_robin": 1})
    assert "meet 2 times in a round robin of 1" in " ".join(now.table().notices)


def test_a_void_game_is_not_owed_where_only_a_count_finds_the_split(season):
    rows = ["2,Ash,Bay,1-0", "2,Bay,Cob,cancelled", "2,Ash,Cob,1-0", "2,Dee,Elm,1-0"]
    stages = [{"name": "Split", "split": {"Top": 3, "Bottom": 3}}]
    now, _ = season(*LEAGUE, *rows, stages=stages, table={"round_robin": 1})
    assert sorted(map(sorted, pairs_of(now.owed.fixtures))) == [["dee", "fir"], ["elm", "fir"]]

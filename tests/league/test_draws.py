"""Draws that are typed half as names and half as places, or that cannot be right."""

import json
import tomllib
from itertools import combinations
from pathlib import Path

import pytest

from config.models import League, Settings
from rams_core.competition.infer import draw
from rams_ratings import RamsError, read_odds
from tasks.analysis.file_source import FileSource
from tests.league.test_cups import HEADER, LEAGUE, groups, listed

SEMIS = "Semi-final,Ash,Bay,2-0", "Semi-final,Dee,Elm,1-0"
PAGE_SYSTEM = [
    f"Playoff,{game}" for game in ("Ash,Bay,2-1", "Cob,Dee,2-1", "Bay,Cob,0-1", "Ash,Cob,0-1")
]


@pytest.fixture
def cup(rams):
    def ask(command, rows, *options):
        Path("cup.csv").write_text(HEADER + listed(*rows))
        return rams.json(command, "cup.csv", "--sport", "soccer", *options)

    return ask


def marks(rows, outcome):
    """By team: yes or no if that is settled, or else None."""
    rows = (row for row in rows if row["outcome"] == outcome)
    return {row["team"]: bool(row["probability"]) if row["is_settled"] else None for row in rows}


def ties(rows):
    return [(row["team"], row["other_team"], row["best_of"], row["winner"]) for row in rows]


def test_second_legs_that_are_still_places_belong_to_the_first(cup):
    legs = (
        "Semi-final,Elm,Ash,0-1",
        "Semi-final,Bay,Dee,0-1",
        "Semi-final,1A,2B",
        "Semi-final,1B,2A",
    )
    rows = *groups(), *legs, "Final,W9,W10"
    assert ties(cup("bracket", rows))[:2] == [("Elm", "Ash", 2, None), ("Bay", "Dee", 2, None)]
    finalists = dict.fromkeys(["Ash", "Bay", "Dee", "Elm"]) | {"Cob": False, "Fir": False}
    assert marks(cup("odds", rows), "final") == finalists


@pytest.mark.parametrize("second_leg", ["W2,W1", "Dee,W1", "W2,Ash"])
def test_a_final_may_be_half_typed(cup, second_leg):
    *_, final = cup("bracket", [*SEMIS, "Final,Ash,Dee,0-1", f"Final,{second_leg}"])
    assert (ties([final]), final["result"]) == ([("Ash", "Dee", 2, None)], "0-1")


@pytest.mark.parametrize("final", ["W3,W4", "W1,W2"])
def test_a_score_beside_places_is_of_the_winners_over_both_legs(cup, final):
    rows = *SEMIS, "Semi-final,Bay,Ash,1-0", "Semi-final,Elm,Dee,0-0", f"Final,{final},1-0"
    assert ties(cup("bracket", rows))[-1] == ("Ash", "Dee", 1, "Ash")


@pytest.mark.parametrize("numbers", [("1", "2"), ("3", "4"), ("1", "4")])
def test_two_legs_go_by_the_number_that_the_draw_names(cup, numbers):
    legs = *SEMIS, "Semi-final,Bay,Ash", "Semi-final,Elm,Dee"
    *semis, final = cup("bracket", [*legs, "Final,W{},W{}".format(*numbers)])
    assert tuple(row["match"] for row in semis) == numbers
    assert (final["place"], final["other_place"]) == tuple(f"W{number}" for number in numbers)


def test_a_score_beside_a_rounds_winner_makes_no_team_of_those_words(rams, cup):
    rows = "SF1,Ash,Bay,2-0", "SF2,Dee,Elm,1-0", "Final,Winner SF1,Winner SF2,0-1"
    assert ties(cup("bracket", rows))[-1] == ("Ash", "Dee", 1, "Dee")
    Path("cup.csv").write_text(HEADER + listed(*SEMIS, rows[-1]))
    assert "Winner SF1 is a place in the draw" in rams.error("bracket", "cup.csv")


def test_one_replay_gives_no_other_tie_a_second_leg(cup):
    rows = "Semi-final,Ash,Bay,1-1", SEMIS[1], "Semi-final,Bay,Ash,2-0", "Final,W1,W2"
    finalists = {"Ash": False, "Bay": True, "Dee": True, "Elm": False}
    assert marks(cup("odds", rows), "final") == finalists


@pytest.mark.parametrize("command", ["bracket", "odds"])
@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["Semi-final,Ash,BYE", *SEMIS], "Ash has both a bye and a game in the Semi-final"),
        ([*SEMIS, "Final,W1,W3"], "match 3 names its own winner"),
        ([*groups(), "Semi-final,1A,1*", "Semi-final,2A,2B"], "one team or place in two ties"),
    ],
)
def test_a_draw_that_cannot_be_right_is_refused_with_its_cause(rams, command, rows, words):
    Path("cup.csv").write_text(HEADER + listed(*rows))
    assert words in rams.error(command, "cup.csv")


def test_a_draw_past_the_limit_is_refused_with_the_limit(rams, monkeypatch):
    monkeypatch.setattr(draw, "MOST_KNOCKOUT_ROWS", 2)
    Path("cup.csv").write_text(HEADER + listed(*SEMIS, "Final,W1,W2"))
    assert "has 3 ties, and the limit is 2." in rams.error("odds", "cup.csv")


def test_one_team_is_third(cup):
    rows = cup("odds", [*SEMIS, "Third place,L1,L2,0-1", "Final,W1,W2"])
    assert marks(rows, "third_place") == {"Ash": False, "Bay": False, "Dee": False, "Elm": True}


def test_teams_that_only_a_lot_parts_are_not_shown_as_sure_of_their_ties(cup, rams):
    level = "Group A,Ash,Bay,1-1", "Group A,Ash,Cob,2-0", "Group A,Bay,Cob,2-0"
    clear = "Group B,Dee,Elm,1-0", "Group B,Dee,Fir,2-0", "Group B,Elm,Fir,2-0"
    *semis, _ = cup(
        "bracket", [*level, *clear, "Semi-final,1A,2B", "Semi-final,1B,2A", "Final,W7,W8"]
    )
    assert [row["p_win"] + row["other_p_win"] for row in semis] == pytest.approx([1, 1])
    printed = " ".join(rams("bracket", "cup.csv", "--sport", "soccer").out.split())
    assert "a lot may yet move them" in printed
    assert "likeliest team" not in printed


def test_playoffs_with_second_chances_are_shown_as_played(cup):
    rows = cup("bracket", [*LEAGUE, *PAGE_SYSTEM], "--places", 4)
    assert (len(rows), rows[-1]["round"], rows[-1]["winner"]) == (4, "Final", "Cob")
    assert (rows[-1]["seed"], rows[-1]["other_seed"]) == (1, 3)


def test_the_legs_that_are_given_hold_for_a_file_with_no_table(cup):
    rows = *SEMIS, "Final,Ash,Dee,4-0", "Final,Ash,Dee,0-1"
    assert ties(cup("bracket", rows, "--places", 4, "--legs", "1,2"))[-1] == (
        "Ash",
        "Dee",
        2,
        "Ash",
    )


def test_a_final_between_two_brackets_is_named_as_having_no_room(rams):
    Path("cup.csv").write_text(HEADER + listed(*groups(), "Final,Ash,Dee,1-0"))
    rams.configure(
        'report_dir = "site"\n[leagues.cup]\nurl = "cup.csv"\n'
        'playoffs = { places = 2, per = "group" }'
    )
    assert "beyond what the rules have room for, such as Ash v Dee" in rams("run").err
    assert Path("site/cup/2024/bracket.html").exists()


@pytest.mark.parametrize("places", [4, 6])
def test_playoffs_and_the_same_stages_give_the_same_odds(rams, places):
    Path("cup.csv").write_text(HEADER + listed(*LEAGUE[:9], *(row[:-3] for row in LEAGUE[9:])))
    stages = [{"name": "Semi-finals", "ties": ["1 v 4", "2 v 3"]}, {"name": "Final"}]
    if places == 6:
        stages[:1] = (
            {"name": "Quarter-finals", "ties": ["4 v 5", "3 v 6"]},
            {"name": "Semi-finals", "ties": ["1 v W1", "2 v W2"]},
        )
    league = {"sport": "soccer", "table": {"round_robin": 1}, "simulations": 4000}
    seeded, written = (
        read_odds("cup.csv", **league, **knockout).set_index(["outcome", "team"])
        for knockout in ({"playoffs": {"places": places}}, {"stages": stages})
    )
    names = {"playoffs", "semi_finals", "final", "champion", "seed_1", f"seed_{places}"}
    assert names <= set(seeded.index.levels[0])
    assert seeded["is_settled"].to_dict() == written["is_settled"].to_dict()
    # Only the stages always put the winner of the first named side at home.
    assert dict(seeded["probability"]) == pytest.approx(dict(written["probability"]), abs=0.05)


def test_two_teams_are_through_if_their_chasers_must_meet(cup):
    rows = []
    for group in "ABCDEFGH":
        a, b, c, d = (f"{name} {group}x" for name in ("Ash", "Bay", "Cob", "Dee"))
        played = (
            {(a, c): "1-0", (a, d): "1-0", (b, c): "1-0", (b, d): "1-0"} if group == "A" else {}
        )
        rows += [
            f"Group {group},{x},{y},{played.get((x, y), '')}"
            for x, y in combinations((a, b, c, d), 2)
        ]
    rows += [f"Round of 16,1{x},2{y}" for x, y in zip("ABCDEFGH", "BADCFEHG", strict=True)]
    through = marks(cup("odds", rows, "--simulations", 100), "round_of_16")
    assert [through[f"{name} Ax"] for name in ("Ash", "Bay", "Cob", "Dee")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (["Semi-final,Ash,Dee", "Semi-final,Bay,Cob", "Final,W1,W2"], ()),
        ([*groups(), "Semi-final,1A,1B", "Semi-final,2A,2B", "Final,W7,W8"], ()),
        ([*LEAGUE, "Semi-final,1st,4th", "Semi-final,2nd,3rd", "Final,W16,W17"], ()),
        (LEAGUE, ("--places", 4, "--round-robin", 1)),
        ([*LEAGUE, "Semi-final,Ash,Dee", "Semi-final,Bay,Cob"], ("--places", 4)),
    ],
)
def test_a_team_that_loses_a_knockout_game_in_a_what_if_is_out(cup, rows, options):
    odds = cup("odds", rows, *options, "--what-if", "Dee beats Ash")
    assert (marks(odds, "champion")["Ash"], marks(odds, "final")["Dee"]) == (False, True)


@pytest.mark.parametrize("score", ["", "2-0"])
def test_a_flip_takes_the_beaten_team_out_of_a_final_that_is_listed(cup, score):
    odds = cup("odds", [*SEMIS, f"Final,Ash,Dee,{score}"], "--what-if", "flip Ash v Bay")
    assert marks(odds, "champion") == {"Ash": False, "Bay": None, "Dee": None, "Elm": False}


def test_a_rematch_does_not_change_who_won_the_first_game(cup):
    rows = ["WB 1,Ash,Bay,1-0", "WB 1,Dee,Elm,1-0", "WB 2,W1,W2,0-1", "LB 1,L1,L2,1-0"]
    rows += ["LB 2,Bay,Ash,3-0", "Final,W3,W5", "Final,W6,L6", "Challenge,W7,Fir"]
    placed = ties(cup("bracket", rows))
    assert ("Ash", "Dee", 1, "Dee") in placed and ("Dee", "Bay", 1, None) in placed


def test_a_team_is_named_after_a_bye_that_a_place_had(cup):
    byes = ["Quarter-final,1st,BYE", "Quarter-final,4th,5th", "Quarter-final,2nd,3rd"]
    rows = [*LEAGUE, *byes, "Semi-final,Ash,W17", "Final,W18,W19"]
    assert marks(cup("odds", rows), "knockout")["Ash"] is True


def test_a_loser_whose_opponent_would_have_lost_a_bye_keeps_its_own_place(cup):
    winners = "WB 1,1st,BYE", "WB 1,2nd,3rd", "WB 2,W16,W17"
    rows = cup("bracket", [*LEAGUE, *winners, "LB 1,L16,L17", "LB 2,W19,L18", "Final,W18,W20"])
    places = {row["match"]: (row["place"], row["other_place"]) for row in rows}
    assert (places["18"], places["20"]) == (("place 1", "W17"), ("L17", "L18"))


def test_a_second_leg_may_name_a_best_third(cup):
    legs = "Quarter-final,Ash,Fir,3-0", "Quarter-final,3B/C,1A"
    others = ["Quarter-final,1B,3A/C", "Quarter-final,1C,2A", "Quarter-final,2B,2C"]
    assert ties(cup("bracket", [*groups("ABC"), *legs, *others]))[0] == ("Ash", "Fir", 2, None)


def test_places_with_no_group_are_no_seeds_among_several_tables(rams):
    Path("cup.csv").write_text(HEADER + listed(*groups()))
    with pytest.raises(RamsError, match="The tables are A, B"):
        read_odds("cup.csv", table={"round_robin": 1}, stages=[{"name": "F", "ties": ["1 v 2"]}])


def test_a_walkover_leaves_the_next_round_in_no_doubt(rams):
    Path("cup.csv").write_text(HEADER + listed(*LEAGUE, "Playoff,Ash,Dee,1-0"))
    ruling = 'season = 2024\nteam = "Elm"\nrecord = "stands"\ndate = 2024-06-17'
    Path("out.toml").write_text(f"[[withdraw]]\n{ruling}")
    seeds = {"ash": 1, "bay": 2, "cob": 3, "dee": 4, "elm": 5}
    league = League(url="cup.csv", playoffs={"places": 5}, corrections="out.toml")
    bracket = FileSource(league, Settings()).timeline.asked(None, None)[0].bracket(seeds)
    assert (bracket.pairings[0].walkover, bracket.astray) == ("dee", [])


def test_a_supposed_game_follows_the_numbered_games_of_its_day(cup):
    odds = cup("odds", [*SEMIS, "Final,W1,W2"], "--what-if", "Ash beats Dee")
    assert marks(odds, "champion") == {"Ash": True, "Bay": False, "Dee": False, "Elm": False}


@pytest.mark.parametrize(
    "rows",
    [
        [*groups(), "Semi-final,Ash,Elm,0-1", "Semi-final,Dee,Bay,2-1", "Final,Dee,Elm,2-0"],
        [*SEMIS, "Semi-final,Bay,Ash,1-0", "Semi-final,Elm,Dee,0-0", "Final,Ash,Dee"],
        ["Semi-final,Ash,BYE", SEMIS[1], "Final,W1,W2"],
        [*LEAGUE, "Semi-final,Fir,Cob,1-0", "Semi-final,Dee,Elm,1-0", "Final,Dee,Fir,1-0"],
    ],
)
def test_the_settings_that_explain_prints_give_the_same_bracket(rams, cup, rows):
    guessed = cup("bracket", rows)
    *reasons, settings = cup("bracket", rows, "--explain")
    assert reasons and {row["kind"] for row in reasons} == {"guess"}
    assert (
        reasons[0]["text"][:40] in rams("bracket", "cup.csv", "--sport", "soccer", "--explain").out
    )
    assert tomllib.loads(settings["text"])["leagues"]["NAME"]["stages"]
    pinned = settings["text"].replace("NAME", "cup")
    rams.configure(
        f'[leagues.cup]\nurl = "cup.csv"\nsport = "soccer"\nranking = "rams_rank"\n{pinned}'
    )
    rams("run")
    assert ties(rams.json("bracket", "cup")) == ties(guessed)
    assert "Nothing was guessed." in rams("bracket", "cup", "--explain").out


def test_a_published_table_pairs_the_best_thirds(rams):
    teams = {
        group: [f"{name} {group}x" for name in ("Ash", "Bay", "Cob", "Dee")] for group in "ABCDEF"
    }
    # The third team of a group wins its one game by more, the later the group.
    matches = [
        {
            **{"round": "Matchday 1", "group": f"Group {group}", "date": f"2024-06-{14 + day}"},
            **{"team1": a, "team2": b, "score": {"ft": [1 + at * a.startswith("Cob"), 0]}},
        }
        for at, group in enumerate(teams)
        for day, (a, b) in enumerate(combinations(teams[group], 2))
    ]
    Path("euro.json").write_text(json.dumps({"name": "Euro 2024", "matches": matches}))
    opponents = {row["team"]: row["other_team"] for row in rams.json("bracket", "euro.json")}
    assert [opponents[f"Ash {group}x"] for group in "BCEF"] == [f"Cob {group}x" for group in "FEDC"]


@pytest.mark.parametrize(
    ("name", "options", "last"),
    [
        ("final-half-typed", "--sport soccer", ("Alder", "Cedar", 2, None)),
        ("score-beside-places", "--sport soccer", ("Alder", "Cedar", 1, "Alder")),
        ("one-replay", "--sport soccer", ("Birch", "Cedar", 1, None)),
        ("second-legs-as-places", "--sport soccer", (None, None, 1, None)),
        ("second-chance", "--places 4", ("Aldmoor", "Corvale", 1, "Corvale")),
        ("two-week-final", "--places 4 --legs 1,2", ("Aldmoor", "Birchwood", 2, "Aldmoor")),
    ],
)
def test_the_shared_cases(rams, shared, name, options, last):
    rows = rams.json("bracket", shared / f"cases/draws/{name}.csv", *options.split())
    assert ties(rows)[-1] == last

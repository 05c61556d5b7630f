"""Stages, games that are owed, and real ties, through the command and with whole outputs."""

from pathlib import Path
from textwrap import dedent

import pytest

from rams_core.competition.rounds import knockout_rounds, matchups_to_go

LEAGUE = """date,round,home,away,score,neutral
2024-03-02,1,Oak,Pine,3-0,
2024-03-02,1,Rowan,Sloe,2-0,
2024-03-09,2,Oak,Rowan,2-1,
2024-03-09,2,Pine,Sloe,1-0,
2024-03-16,3,Sloe,Oak,0-1,
2024-03-16,3,Rowan,Pine,0-2,
"""
SEMIS = "2024-03-23,SF,Oak,Sloe,1-1 (2-4 pens),\n2024-03-23,SF,Pine,Rowan,2-0,\n"
OPTIONS = ("games.csv", "--sport", "soccer", "--round-robin", 1)


@pytest.fixture
def ask(rams):
    def ask(command, text, *options):
        Path("games.csv").write_text(text)
        return rams(command, *OPTIONS, *options)

    return ask


@pytest.fixture
def odds(rams):
    def odds(text, outcome, *options):
        """By team: a chance, or True or False if it is settled."""
        Path("games.csv").write_text(text)
        rows = rams.json("odds", *OPTIONS, "--outcome", outcome, *options)
        return {
            r["team"]: bool(r["probability"]) if r["is_settled"] else r["probability"] for r in rows
        }

    return odds


def is_open(chance):
    return not isinstance(chance, bool)


def test_shoot_outs_decide_ties_and_third_place_is_no_league_game(ask, odds):
    text = f"{LEAGUE}{SEMIS}2024-03-29,Third place,Rowan,Oak,5-0,\n"
    text += "2024-03-30,Final,Pine,Sloe,0-0 (5-3 pens),"
    assert ask("bracket", text, "--places", 4).out == dedent("""\
        games.csv, season 2024, through 2024-03-30

        Semi-finals     Final
        -----------     -----------
        (1) Oak   1 ┐
                    ├── (4) Sloe  0 ┐
        (4) Sloe 1p ┘               │
                                    │
        (2) Pine  2 ┐               │
                    ├── (2) Pine 0p ┘
        (3) Rowan 0 ┘

        Third place
        -----------
        (3) Rowan 5 ┐
                    │
        (1) Oak   0 ┘

        Champion: Pine

        Sloe won the shoot-out against Oak, 4-2.
        Pine won the shoot-out against Sloe, 5-3.

        A side marked p won the shoot-out.
        """)
    assert ask("standings", text).out == dedent("""\
        games.csv, season 2024, through 2024-03-16

           Team   P  W  D  L  GF  GA  GD  Pts   Home   Away  Form
        -  -----  -  -  -  -  --  --  --  ---  -----  -----  ----
        1  Oak    3  3  0  0   6   1  +5    9  2-0-0  1-0-0  WWW
        2  Pine   3  2  0  1   3   3   0    6  1-0-0  1-0-1  LWW
        3  Rowan  3  1  0  2   3   4  -1    3  1-0-1  0-0-1  WLL
        4  Sloe   3  0  0  3   0   4  -4    0  0-0-1  0-0-2  LLL
        """)
    assert ask("odds", text, "--places", 4).out == dedent("""\
        games.csv, season 2024, through 2024-03-30

        Team   P  Pts  Playoffs  First  Final  Title
        -----  -  ---  --------  -----  -----  -----
        Oak    3    9       yes    yes     no     no
        Pine   3    6       yes     no    yes    yes
        Rowan  3    3       yes     no     no     no
        Sloe   3    0       yes     no    yes     no

        From 10,000 simulated seasons. Any yes or no is certain.
        """)


@pytest.mark.parametrize(
    "row",
    [
        "2024-03-16,3,Oak,Pine,abandoned,",
        "TBC,3,Oak,Pine,,",
        ",,Oak,Pine,,",
        "2024-03-16,3,Oak,Pine,P-P,",
    ],
)
def test_a_deciding_game_is_owed_until_it_is_played_or_void(odds, row):
    rest = LEAGUE.replace("2024-03-02,1,Oak,Pine,3-0,\n", "")
    assert all(is_open(odds(rest + row, "champion")[team]) for team in ("Oak", "Pine"))
    assert odds(f"{rest}{row}\n2024-04-06,,Oak,Pine,0-1,", "champion")["Pine"] is True
    assert (
        odds(f"{rest}2024-03-16,3,Oak,Pine,void,", "relegation", "--relegated", 1)["Sloe"] is True
    )


def test_a_guessed_length_settles_nothing_until_a_later_season_begins(rams):
    twice = LEAGUE + LEAGUE.partition("\n")[2].replace("2024-03", "2024-04")
    Path("games.csv").write_text(twice)
    assert not any(row["is_settled"] for row in rams.json("odds", "games.csv"))
    Path("games.csv").write_text(twice + LEAGUE.partition("\n")[2].replace("2024", "2025"))
    assert all(row["is_settled"] for row in rams.json("odds", "games.csv", "--season", 2024))


def test_more_meetings_than_the_rules_say_settle_nothing(odds):
    assert is_open(odds(LEAGUE + "2024-03-23,4,Pine,Oak,1-0,", "champion")["Oak"])


def test_unmarked_games_past_the_round_robin_are_its_playoffs(odds):
    text = (LEAGUE + SEMIS).replace("SF", "") + "2024-03-30,,Sloe,Pine,1-0,"
    assert odds(text, "champion", "--places", 4)["Sloe"] is True


def test_a_real_tie_outranks_the_seeds(ask, odds):
    text = f"{LEAGUE}2024-03-23,Final,Rowan,Oak,1-0,"
    found = ask("bracket", text, "--places", 2)
    assert found.out.endswith("Rowan   1 ┘\n\nChampion: Rowan\n")
    assert found.err.endswith("the seeds give other ties: Oak v Rowan.\n")
    assert odds(text, "playoffs", "--places", 2) == {
        "Oak": True,
        "Pine": False,
        "Rowan": True,
        "Sloe": False,
    }
    assert odds(text, "champion", "--places", 2)["Rowan"] is True


def test_ties_that_the_rules_have_no_room_for_crown_nobody(rams):
    Path("games.csv").write_text(LEAGUE + SEMIS.replace("SF", "Playoff"))
    assert "beyond what the rules have room for" in rams.error("odds", *OPTIONS, "--places", 2)


def test_a_first_leg_decides_nothing(odds):
    first = f"{LEAGUE}2024-03-23,Final 1st leg,Pine,Oak,1-0,\n"
    assert 0.2 < odds(first, "champion", "--places", 2)["Oak"] < 0.8
    assert (
        odds(first + "2024-03-30,Final 2nd leg,Oak,Pine,3-1,", "champion", "--places", 2)["Oak"]
        is True
    )


def test_the_bracket_and_the_odds_read_a_what_if_alike(ask, odds):
    changes = (
        "--what-if",
        "Rowan 2-1 Pine",
        "--what-if",
        "Oak beats Sloe",
        "--what-if",
        "Rowan beats Oak",
    )
    assert ask("bracket", LEAGUE, "--places", 4, *changes).out.endswith("Champion: Rowan\n")
    assert odds(LEAGUE, "champion", "--places", 4, *changes)["Rowan"] is True


def test_a_listed_tie_keeps_its_site(odds):
    sites = ("Oak,Sloe,,", "Oak,Sloe,,yes", "Sloe,Oak,,")
    each = (odds(f"{LEAGUE}2024-03-23,SF,{site}", "final", "--places", 4)["Oak"] for site in sites)
    home, neutral, away = each
    assert home > neutral + 0.02 > away + 0.04


@pytest.mark.parametrize(
    ("record", "points"),
    [
        ("struck", {"Oak": 6, "Pine": 3, "Rowan": 0}),
        ("stands", {"Oak": 6, "Rowan": 3, "Pine": 3, "Sloe": 0}),
        ("forfeits", {"Oak": 9, "Pine": 6, "Rowan": 3, "Sloe": 0}),
    ],
)
def test_a_team_that_has_withdrawn(rams, odds, record, points):
    text = "\n".join(line for line in LEAGUE.splitlines() if "Sloe" not in line or "03-02" in line)
    Path("fixes.toml").write_text(
        f'[[withdraw]]\nseason = 2024\nteam = "Sloe"\nrecord = "{record}"'
    )
    options = ("--corrections", "fixes.toml", "--places", 4)
    assert odds(text, "place_1", *options)["Oak"] is True
    rows = rams.json("standings", *OPTIONS, *options)
    assert {row["team"]: row["table_points"] for row in rows} == points
    assert sorted(row["team"] for row in rows if row["seed"]) == ["Oak", "Pine", "Rowan"]


def test_a_table_with_no_result_has_no_seeds_or_zones(rams):
    Path("games.csv").write_text("date,home,away,score\n2099-03-07,A,B,\n2099-03-07,C,D,")
    options = ("standings", "games.csv", "--places", 2, "--relegated", 1)
    assert {(row["seed"], row["zone"]) for row in rams.json(*options)} == {(None, None)}
    assert "in order of lot" in rams(*options).err


def test_a_round_with_an_unknown_name_is_pointed_out(ask):
    assert (
        "The round 'Plate 1' is not known as a playoff round"
        in ask("standings", f"{LEAGUE}2024-03-23,Plate 1,Oak,Pine,1-0,").err
    )


def test_the_names_of_rounds():
    late = {
        "Round of 16",
        "Last 8",
        "QF",
        "Semi Finals",
        "3rd place",
        "Bronze",
        "1/8",
        "R32",
        "Play offs",
    }
    assert knockout_rounds({*late, "Round 16", "R15", "R16", "3rd round", "Group F"}) == late
    names = [
        "Final",
        "Semi-final 2nd leg",
        "Playoffs, Quarter Finals",
        "Round of 16",
        "Conference finals",
    ]
    assert [*map(matchups_to_go, names)] == [1, 2, 3, 4, None]


@pytest.mark.parametrize(
    ("name", "options", "outcome", "team", "chance"),
    [
        ("decider-abandoned", "--sport soccer", "champion", "Alder", 0.79),
        ("decider-tbc", "--sport soccer", "champion", "Alder", 0.79),
        ("round-rained-off", "--sport soccer", "champion", "Birch", 0),
        ("four-night1", "", "champion", "Alder", 1),
        ("cup-night2", "--places 4", "champion", "Fir", True),
        ("pens-semi", "--places 4", "final", "Alder", False),
        ("final-on-penalties", "--places 4 --round-robin 1", "champion", "Birchel", True),
        ("neutral-semis", "--sport basketball --round-robin 6 --places 4", "final", "Damson", 0.51),
        ("unmarked", "--places 4 --round-robin 2", "champion", "Birch", True),
        ("third-place", "--places 4", "place_3", "Corvale", True),
    ],
)
def test_the_shared_cases(rams, shared, name, options, outcome, team, chance):
    rows = rams.json(
        "odds", shared / f"cases/seasons/{name}.csv", *options.split(), "--outcome", outcome
    )
    (row,) = (row for row in rows if row["team"] == team)
    assert row["is_settled"] == isinstance(chance, bool)
    assert row["probability"] == pytest.approx(float(chance), abs=0.02)


def test_a_team_that_seems_to_have_left_is_named(rams):
    others = "".join(
        f"2024-0{m}-{d},,{a},{b},1-0,\n"
        for m in (4, 5)
        for d, a, b in [(10, "Oak", "Pine"), (17, "Pine", "Rowan"), (24, "Rowan", "Oak")]
    )
    Path("games.csv").write_text(LEAGUE + others)
    assert "have none coming: Sloe." in rams("standings", "games.csv", "--round-robin", 3).err


def test_a_past_day_reads_no_later_tie(odds):
    legs = (
        "2024-03-23,SF,Sloe,Oak,1-0,\n2024-03-30,SF,Oak,Sloe,3-0,\n2024-04-06,Final,Oak,Pine,1-0,"
    )
    text = LEAGUE + "2024-03-23,SF,Pine,Rowan,2-0,\n" + legs
    assert is_open(odds(text, "final", "--places", 4, "--as-of", "2024-03-24")["Oak"])
    early = ("playoffs", "--places", 2, "--as-of", "2024-03-02")
    assert odds(LEAGUE + "2024-04-06,Final,Oak,Rowan,1-0,", *early) == odds(LEAGUE, *early)


@pytest.mark.parametrize(
    "games",
    [
        ["Final,Oak,Pine,3-0", "Final replay,Oak,Pine,0-1"],
        ["Final,Oak,Pine,1-1", "Final,Oak,Pine,0-1"],
        ["Final,Pine,Oak,1-0", "Final,Oak,Pine,1-0 (2-4 pens)"],
    ],
)
def test_a_replay_or_a_second_legs_shoot_out_decides(odds, games):
    text = LEAGUE + "".join(f"2024-04-0{day},{game},\n" for day, game in enumerate(games, 1))
    assert odds(text, "champion", "--places", 2)["Pine"] is True


def test_a_series_that_outruns_the_rules_has_no_winner_until_they_say_its_length(rams, odds):
    scores = ["1-0", "1-0", "0-1", "0-1", "0-1"]
    text = LEAGUE + "".join(f"2024-04-0{n},Final,Oak,Pine,{s},\n" for n, s in enumerate(scores, 1))
    assert odds(text, "champion", "--places", 2, "--best-of", 5)["Pine"] is True
    assert "--best-of" in rams.error("odds", *OPTIONS, "--places", 2, "--best-of", 3)
    Path("games.csv").write_text(LEAGUE + "2024-04-01,Final Game 1,Oak,Pine,1-0,")
    assert "--best-of" in rams.error("odds", *OPTIONS, "--places", 2)


@pytest.mark.parametrize("name", ["", "Cup Final"])
def test_a_game_in_mid_season_begins_no_playoffs(odds, name):
    first, second, _ = (LEAGUE.splitlines()[at : at + 2] for at in (1, 3, 5))
    rows = [
        LEAGUE.partition("\n")[0],
        *first,
        f"2024-03-05,{name},Oak,Pine,0-1,",
        *second[: 2 * bool(name)],
    ]
    assert is_open(odds("\n".join([*rows, second[0]]), "champion", "--places", 2)["Oak"])


def test_a_void_game_does_not_hide_unmarked_playoffs(odds):
    text = LEAGUE.replace("Oak,Pine,3-0", "Oak,Pine,void") + "2024-03-23,,Oak,Rowan,1-0,\n"
    text += "2024-03-23,,Pine,Sloe,1-0,\n2024-03-30,,Oak,Pine,0-1,"
    assert odds(text, "champion", "--places", 4)["Pine"] is True


def test_rounds_on_one_day_are_taken_in_their_order(odds):
    text = f"{LEAGUE}2024-03-23,Final,Pine,Sloe,1-0,\n{SEMIS}"
    assert odds(text, "champion", "--places", 4)["Pine"] is True


def test_a_team_that_withdraws_in_the_playoffs_gives_a_walkover(odds):
    ruling = 'season = 2024\nteam = "Pine"\nrecord = "struck"\ndate = 2024-03-25'
    Path("fixes.toml").write_text(f"[[withdraw]]\n{ruling}")
    found = odds(LEAGUE + SEMIS, "champion", "--places", 4, "--corrections", "fixes.toml")
    assert found == {"Oak": False, "Pine": False, "Rowan": False, "Sloe": True}

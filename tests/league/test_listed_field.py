"""A committee's real field keeps its seeds and its paths."""

import json
from pathlib import Path

import pandas as pd
import pytest

from config.corrections import Corrections
from config.models import League
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Shown
from tasks.analysis.competition.league_setup import setup_of
from tests.league import college
from tests.league.support import games_of

# No model would choose these: the weakest teams have the best seeds.
SEEDS = [
    "Estuary",
    "Juniper",
    "Oxbow",
    "Quarry",
    "Dune",
    "Isla",
    "Newfield",
    "Cove",
    "Heath",
    "Meadow",
    "Bayview",
    "Glen",
]
IDS = {team: at for at, team in enumerate([*college.OF_TEAM, "TBD"], 1)}
ASKED = "games.json", "--rules", "cfb"


def as_the_feed_has_it(at, day, home, away, scores=(None, None), **more):
    game = {"id": at, "season": 2024, "week": 1, "seasonType": "regular"}
    game |= {"startDate": f"{day}T18:00:00.000Z", "completed": scores[0] is not None}
    for side, team, points in zip(("home", "away"), (home, away), scores, strict=True):
        game |= {f"{side}Id": IDS[team], f"{side}Team": team, f"{side}Points": points}
        game[f"{side}Conference"] = college.OF_TEAM.get(team)
    return game | more


def write_feed(with_seeds=True, with_byes=True):
    games = [
        as_the_feed_has_it(at, f"2024{day[4:]}", home, away, scores)
        for at, day, home, away, *scores, _, _, _ in college.regular_season().itertuples()
    ]
    ties = [(seed, 17 - seed, "First Round") for seed in (8, 5, 7, 6)]
    ties += [(seed, None, "Quarterfinal") for seed in (1, 2, 3, 4) if with_byes]
    for at, (home, away, name) in enumerate(ties, 1000):
        playoff = {"roundName": name, "homeSeed": home, "awaySeed": away} if with_seeds else None
        teams = SEEDS[home - 1], SEEDS[away - 1] if away else "TBD"
        about = {"seasonType": "postseason", "playoff": playoff}
        notes = None if with_seeds else f"College Football Playoff {name}"
        games.append(as_the_feed_has_it(at, "2024-12-21", *teams, **about, notes=notes))
    Path("games.json").write_text(json.dumps(games))


def chances(rams, outcome):
    rows = rams.json("odds", *ASKED, "--outcome", outcome, "--simulations", 200)
    return {row["team"]: (row["probability"], row["is_settled"]) for row in rows}


def test_the_feeds_seeds_give_the_bracket_and_nobody_else_has_a_chance(rams):
    write_feed()
    rows = rams.json("bracket", *ASKED)
    seeds = [(row["seed"], row["other_seed"]) for row in rows]
    assert seeds[:8] == [
        (8, 9),
        (5, 12),
        (7, 10),
        (6, 11),
        (1, None),
        (4, None),
        (2, None),
        (3, None),
    ]
    assert [row["team"] for row in rows[:8]] == [SEEDS[seed - 1] for seed, _ in seeds[:8]]
    assert chances(rams, "playoffs") == {team: (team in SEEDS, True) for team in college.OF_TEAM}
    assert "First four out" not in rams("bracket", *ASKED).out
    final = chances(rams, "final")
    one_half = [SEEDS[seed - 1] for seed in (1, 8, 9, 4, 5, 12)]
    assert sum(final[team][0] for team in one_half) == pytest.approx(1)


@pytest.mark.parametrize("with_seeds", [True, False])
def test_a_first_round_alone_is_in_and_a_model_gives_the_byes(rams, with_seeds):
    write_feed(with_seeds, with_byes=False)
    first_round = rams.json("bracket", *ASKED)[:4]
    assert {row["seed"] for row in first_round} == ({5, 6, 7, 8} if with_seeds else {None})
    assert "our model of the committee fills those" in rams("bracket", *ASKED).err
    playoffs = chances(rams, "playoffs")
    assert {playoffs[team] for team in SEEDS[4:]} == {(1, True)}
    others = sorted(chance for team, chance in playoffs.items() if team not in SEEDS[4:])
    assert others == [(0, False)] * 5 + [(1, False)] * 4


def test_basketballs_regions_and_seeds_give_its_paths():
    teams = {f"{region}{seed}": (region, seed) for region in "NESW" for seed in range(1, 17)}
    pairs = [
        f"{region}{seed} 70-60 {region}{17 - seed}" for region in "NESW" for seed in range(1, 9)
    ]
    games = games_of(*pairs, *(f"{pair} playoff" for pair in pairs))
    games["round"] = pd.Series("Round of 64", games.index[games["is_postseason"]])
    shown = Shown(
        seeds={team: seed for team, (_, seed) in teams.items()},
        regions={team: region for team, (region, _) in teams.items()},
    )
    setup = setup_of(League(url="f", rules="mbb"), Corrections(), games, shown)
    pairings = SeasonState.of("f", games, setup).bracket().pairings
    second_round = [(tie.teams, tie.seeds) for tie in pairings if tie.round == "Round of 32"]
    assert second_round[:2] == [(("E1", "E8"), (1, 8)), (("E4", "E5"), (4, 5))]
    assert len(pairings) == 63

"""What must hold of any table, and of many seasons sorted at once."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config.rulebooks import RULEBOOKS, rules_in
from rams_core.competition.format import Pool
from rams_core.competition.knockout.candidates import Candidates
from rams_core.competition.knockout.seeded import seeded_knockout
from rams_core.competition.rules import Playoffs, Rules, Table
from rams_core.competition.table.places import places_of
from rams_core.competition.table.sorting import Depth
from rams_core.competition.table.steps import STEPS
from rams_core.competition.table.tally import Field, Games, Marks
from rams_core.methods.catalogue import RANKS
from tests.league.support import games_of, table_of

PAIRS = [(a, b) for a in "ABCDEF" for b in "ABCDEF" if a != b]
RESULT = st.tuples(st.sampled_from(PAIRS), st.integers(0, 2), st.integers(0, 2))
GAMES = st.lists(RESULT, min_size=4, max_size=24).map(
    lambda rows: games_of(*(f"{a} {x}-{y} {b}" for (a, b), x, y in rows))
)
TABLES = st.fixed_dictionaries(
    {
        "points": st.sampled_from([None, {"win": 3, "draw": 1}]),
        "tiebreakers": st.lists(st.sampled_from([s for s in STEPS if s not in RANKS]), max_size=5),
        "restart": st.booleans(),
        "one_at_a_time": st.booleans(),
        "ties_count": st.booleans(),
        "per": st.just([]),
    }
)
few = settings(max_examples=30)


@few
@given(GAMES, TABLES, st.permutations("ABCDEF"), st.randoms())
def test_rows_and_names_change_no_place_but_by_lot(games, table, names, random):
    found = table_of(games, table=table)
    shuffled = games.iloc[random.sample(range(len(games)), len(games))]
    assert table_of(shuffled, table=table).equals(found)
    new = dict(zip("ABCDEF", names, strict=True))
    renamed = table_of(games.replace(new), table=table).loc[found.index.map(new)]
    # A lot at the top can decide whom the rest are then compared with.
    if not (found["decided_by"].str.contains("lot").any() and table["one_at_a_time"]):
        is_drawn = found["decided_by"].fillna("").str.contains("lot")
        level = found["table_points"].fillna(found["win_percentage"])
        is_fixed = ~level.isin(level[is_drawn]).to_numpy()
        assert list(renamed["group_rank"][is_fixed]) == list(found["group_rank"][is_fixed])
    assert sorted(found["group_rank"]) == list(range(1, len(found) + 1))


@few
@given(GAMES, st.sampled_from(["soccer", "hockey"]), st.sampled_from(["", " OT", " forfeit"]))
def test_a_win_never_lowers_a_teams_points(games, sport, how):
    team, other = games.iloc[0][["home_team", "away_team"]]
    more = pd.concat([games, games_of(f"{team} 1-0 {other}{how}").assign(game_id="new")])
    before, after = (table_of(one, sport=sport).loc[team] for one in (games, more))
    assert after["table_points"] > before["table_points"]


@few
@given(GAMES, TABLES, st.integers(0, 3))
def test_a_table_as_of_a_day_reads_nothing_later(games, table, at):
    day = games["game_date"].iloc[at]
    unplayed = games.copy()
    unplayed.loc[games["game_date"] > day, ["status", "home_score", "away_score"]] = (
        "scheduled",
        None,
        None,
    )
    later = {"deduct": [{"team": "A", "season": 2024, "points": 3, "date": date(2025, 1, 1)}]}
    rules = {"table": table, "playoffs": {"places": 2}}
    then, alone = table_of(games, day.date(), later, **rules), table_of(unplayed, **rules)
    assert then.drop(columns="missing_games").equals(alone.drop(columns="missing_games"))


@pytest.mark.parametrize("name", RULEBOOKS)
def test_many_seasons_at_once_are_placed_and_played_as_each_alone(name):
    rules = rules_in(name, None)
    rules = Rules(table=rules["table"], playoffs=rules.get("playoffs"))
    random, size, seasons = np.random.default_rng(1), 20, 40
    home, away = np.nonzero(~np.eye(size, dtype=bool) & (random.random((size, size)) < 0.3))
    team = np.arange(size)
    pool = team // 10 * bool(rules.playoffs and rules.playoffs.per == "conference")
    field = Field(team >= 0, team // 5, team // 10, pool, 0.0 * team, np.nan * team, 1.0 * team)
    draws = random.integers(0, 3, (3, seasons, len(home)))

    def outcome(rows):
        games = Games(home, away, Marks(*[home < 0] * 4), *draws[:, rows])
        found = places_of(field, games, rules.table, rules.playoffs)
        parts = [found.group_rank, found.conference_rank, found.seed]
        return np.hstack(parts).tolist()

    assert outcome(slice(None)) == [outcome([one])[0] for one in range(seasons)]


@given(st.integers(2, 40), st.booleans())
def test_if_the_better_seed_always_wins_the_best_two_meet_last(places, reseed):
    seeds = {f"{seed:02}": seed for seed in range(1, places + 1)}
    rules = Playoffs(places=places, reseed=reseed)
    knockout, met = seeded_knockout(rules, [Pool(None, list(seeds))], seeds), []
    ranks = {team: range(seed, seed + 1) for team, seed in seeds.items()}
    candidates = Candidates(knockout, ranks, {}, (), seeds)
    for at in (at for matchups in candidates.rounds() for at in matchups):
        met.append(sorted(map(candidates.only, knockout.matchups[at].sides)))
        candidates.settle(at, met[-1][0])
    assert met[-1] == ["01", "02"]
    assert sorted(loser for _, loser in met) == list(seeds)[1:]


@pytest.mark.parametrize(("depth", "bottom"), [(1, 0), (7, 0), (2, 3)])
@pytest.mark.parametrize("one_at_a_time", [False, True])
def test_the_places_within_a_depth_are_those_of_the_whole_table(depth, bottom, one_at_a_time):
    random, team = np.random.default_rng(2), np.arange(20)
    home, away = np.nonzero(np.triu(random.random((20, 20)) < 0.3, 1))
    field = Field(team >= 0, 0 * team, 0 * team, 0 * team, 0.0 * team, np.nan * team, -1.0 * team)
    games = Games(home, away, Marks(*[home < 0] * 4), *random.integers(0, 3, (3, 40, len(home))))
    table = Table(one_at_a_time=one_at_a_time)
    whole, top = (
        places_of(field, games, table, None, False, d).group_rank
        for d in (Depth(), Depth(depth, bottom))
    )
    is_read = (whole <= depth) | (whole > 20 - bottom)
    assert (whole == top)[is_read].all()
    assert (whole != top).any()


def test_two_teams_that_draw_the_same_lot_are_still_placed():
    team, one = np.arange(2), np.ones((1, 1))
    field = Field(team >= 0, 0 * team, 0 * team, 0 * team, 0.0 * team, np.nan * team, 0.0 * team)
    games = Games(team[:1], team[1:], Marks(*[team[:1] < 0] * 4), one, one, 0 * one)
    assert places_of(field, games, Table()).group_rank.tolist() == [[1, 2]]

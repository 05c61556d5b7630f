"""Real college seasons, and every real league's past days."""

from datetime import date
from functools import cache

import pandas as pd
import pytest

from config.models import League
from rams_core.competition.format import CONFERENCE, REGULAR
from rams_core.games import PLAYED
from tasks.analysis.competition.histories import file_history
from tasks.analysis.competition.league_setup import with_field
from tasks.ingest.parsing import parse_file
from tests import real_data
from tests.support import SHARED

pytestmark = pytest.mark.usefixtures("shared")
COMMITTEES_LIST = """Oregon, Georgia, Texas, Penn State, Notre Dame, Ohio State, Tennessee, Indiana,
Boise State, SMU, Alabama, Arizona State, Miami, Ole Miss, South Carolina, Clemson, BYU, Army"""


@cache
def games_of(league):
    if league == "cfbd":
        body = (real_data.DATA / "cfbd/games_2024.json").read_bytes()
        return parse_file(body, league, real_data.preset(league)).games
    return {
        "nfl": lambda: real_data.nfl().query("season == 2024"),
        "cfb": lambda: real_data.cfb(2019),
        "wbb": lambda: real_data.women(2025),
        "mbb": lambda: real_data.ncaa("men").games.query("season == 2018"),
        "nba": lambda: real_data.sports_reference("nba_2025"),
        "nhl": lambda: real_data.sports_reference("nhl_2025"),
        "championship": lambda: real_data.clubs(league).query("season == 2023"),
        "ucl": lambda: real_data.clubs(league).query("season == 2024"),
    }[league]()


@cache
def history(league):
    own = real_data.preset(league)
    if league in ("mbb", "nba", "nhl"):  # whose files are not their feeds'
        own = League(url=league, rules=league)
    return file_history(own, games_of(league), league)


@pytest.mark.parametrize(
    ("league", "day"),
    [
        *[("nfl", "2024-11-05"), ("cfb", "2019-11-05"), ("cfbd", "2024-11-05")],
        *[("wbb", "2025-02-01"), ("mbb", "2018-02-01"), ("nba", "2025-02-01")],
        *[("nhl", "2025-02-01"), ("championship", "2024-02-01"), ("ucl", "2024-11-01")],
    ],
)
def test_no_game_that_was_earned_later_is_a_fixture(league, day):
    now, _ = history(league).asked(None, date.fromisoformat(day))
    assert (now.games["stage"][now.games["status"].isin(PLAYED)] != REGULAR).any()
    assert set(now.coming["stage"]) == {REGULAR}
    assert not now.known_pairings
    assert not now.setup.guesses
    races = now.selection.races if now.selection else ()
    assert not any(race.listed or race.is_decided for race in races)


def test_the_committees_list_gives_the_real_seeds_of_2024(tmp_path):
    (path := tmp_path / "cfp.csv").write_text("Team\n" + COMMITTEES_LIST.replace(",", "\n"))
    now = history("cfbd").on(2024, date(2024, 12, 8))
    assert len(now.games.query(f"stage == '{CONFERENCE}' and home_division == 'fbs'")) == 9
    table = type(now).of(
        "cfbd", now.listed, with_field(history("cfbd").setups[2024], now.games, None, path), now.day
    )
    seeds = table.table().teams.dropna(subset="seed").sort_values("seed")
    real = pd.read_csv(SHARED / "reference/cfp_fields.csv").query("season == 2024")
    assert seeds["team"].tolist() == real["team"].tolist()
    assert len(table.open_pairings) == 4


def test_a_listed_field_is_the_bracket():
    now = history("wbb").on(2025, date.max)
    ties = now.bracket().pairings
    assert (len(ties), [now.names[team] for team in now.champions()]) == (67, ["UConn Huskies"])
    eve = history("wbb").on(2025, date(2025, 3, 17))
    assert len(eve.open_pairings) == 4 + 28


def test_title_games_are_between_the_winners_of_divisions():
    now = history("cfb").on(2019, date.max)
    titles, rows = now.games.query(f"stage == '{CONFERENCE}'"), now.table().teams.set_index("team")
    assert len(titles) == 10
    ranks = rows["group_rank"][[*titles["home_team"], *titles["away_team"]]]
    assert ranks[ranks > 1].to_dict() == {"Baylor": 2}  # the Big 12 had no divisions


def test_a_game_that_a_hurricane_cancelled_leaves_2024_complete():
    now = history("cfbd").on(2024, date.max)
    assert now.games.query("status == 'scheduled'")["home_team"].tolist() == ["App State", "Taylor"]
    assert (now.shortfall.games, now.owed_ids) == (0, [])


def test_the_tie_breaks_give_the_title_games_of_2024_and_those_move_no_place():
    eve, end = (history("cfbd").on(2024, date(2024, 12, day)) for day in (1, 8))
    titles = end.games.query(f"stage == '{CONFERENCE}' and home_division == 'fbs'")
    before, after = (now.table().teams.set_index("team")["group_rank"] for now in (eve, end))
    assert sorted(before[[*titles["home_team"], *titles["away_team"]]]) == [1] * 10 + [2] * 8
    assert before.to_dict() == after.to_dict()

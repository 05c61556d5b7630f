import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rams_ratings import Archive, RamsError, read_odds, read_standings
from tests.league.troubled import TroubledSeason
from tests.league.typed_cups import TypedCup

KEY = ["team", "outcome"]


def show(season, text):
    Path("games.csv").write_text(text)
    Path("fixes.toml").write_text(season.corrections)
    return season.settings | {"corrections": "fixes.toml"}


def nights(season):
    def seeds_of(text):
        table = read_standings("games.csv", **show(season, text))
        return table.dropna(subset="seed").sort_values("seed")["team"]

    return (show(season, text) for text in season.nights(seeds_of))


def odds_or_none(ask):
    try:
        return ask().set_index(KEY)[["probability", "is_settled"]].sort_index()
    except RamsError as error:
        assert "no odds" in str(error)
        return None


class Marks(dict):
    def hold(self, odds):
        """Nothing that was settled is ever contradicted."""
        chances = odds["probability"].to_dict()
        assert {key: chances.get(key, was) for key, was in self.items()} == self
        self |= odds["probability"][odds["is_settled"]].to_dict()
        assert set(self.values()) <= {0, 1}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=16)
@given(st.integers(0, 9999))
def test_no_settled_mark_is_ever_contradicted(rams, seed):
    season, marks = TroubledSeason(seed), Marks()
    for league in nights(season):
        odds = odds_or_none(lambda league=league: read_odds("games.csv", **league))
        if odds is not None:
            marks.hold(odds)
    if season.has_playoffs:
        assert marks[season.champion, "champion"] == 1
    elif season.knows_length:
        assert odds["is_settled"][odds["probability"].isin([0, 1])].all()
    else:
        assert not marks


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=16)
@given(st.integers(0, 9999))
def test_a_typed_cup_takes_no_mark_back_and_each_round_adds_up(rams, seed):
    cup, marks = TypedCup(seed), {}
    for text in cup.nights():
        Path("cup.csv").write_text(text)
        odds = read_odds("cup.csv", sport="soccer", simulations=100).set_index(KEY)
        places = odds["probability"].groupby("outcome").sum()
        assert dict(places[list(cup.places)]) == pytest.approx(dict(cup.places))
        before, marks = marks, odds["probability"][odds["is_settled"]].to_dict()
        assert before.items() <= marks.items()
    assert marks[cup.champion, "champion"] == 1 and odds["is_settled"].all()


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(one)}' for key, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value)


@pytest.mark.parametrize("seed", [6, 35])
def test_the_command_python_the_views_and_the_site_agree_each_night(rams, seed):
    season, marks, has_had_odds = TroubledSeason(seed), Marks(), False
    for league in nights(season):
        own = as_toml(league | {"url": "games.csv"})
        rams.configure(f'report_dir = "site"\nleagues.cup = {own}')
        rams("run")
        archive, page = Archive(), Path("site/cup/2024")
        tables = [
            read_standings("games.csv", **league),
            archive.standings("cup"),
            archive.view("standings"),
            pd.DataFrame(rams.json("standings", "cup")),
            pd.read_csv(page / "table.csv"),
        ]
        rows = [one.sort_values("group_rank")[["team", "played", "table_points"]] for one in tables]
        assert all(one.to_numpy().tolist() == rows[0].to_numpy().tolist() for one in rows)

        odds = odds_or_none(lambda league=league: read_odds("games.csv", **league))
        stored = archive.sql("FROM odds QUALIFY as_of = max(as_of) OVER ()")
        health = rams.attempt("status").out
        assert ("odds are out of date" in health) == (has_had_odds and odds is None)
        if odds is None:
            assert stored.empty
            assert not (page / "odds.html").exists()
            assert "no odds" in rams.error("odds", "cup")
            continue
        has_had_odds = True
        marks.hold(odds)
        printed, drawn = pd.DataFrame(rams.json("odds", "cup")), pd.read_csv(page / "odds.csv")
        for other in (archive.odds("cup"), stored, printed, drawn):
            pd.testing.assert_frame_equal(
                odds_or_none(lambda other=other: other),
                odds,
                check_dtype=False,
                check_index_type=False,
            )
        won = [team for (team, what), one in marks.items() if what == "champion" and one]
        assert archive.view("champions")["team"].tolist() == won
        if season.has_playoffs:
            winners = pd.read_csv(page / "bracket.csv")["winner"].dropna().tolist()
            assert archive.bracket("cup")["winner"].dropna().tolist() == winners
    assert has_had_odds

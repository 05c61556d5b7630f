"""Real tournaments give the teams that really went through."""

import json
from datetime import date

import pytest

from config.models import League, Settings
from rams_core.competition.format import PLAYOFFS
from rams_core.competition.stages import in_stage
from rams_core.names import club_id, shared_id
from tasks.analysis.competition.histories import file_history
from tasks.analysis.file_source import FileSource
from tasks.ingest.parsing import parse_file
from tasks.ingest.reconcile.second_teams import as_first_names_them
from tests import real_data
from tests.flows.espn_server import event

WORLD_CUPS = dict(
    zip(
        range(1998, 2023, 4),
        ["France", "Brazil", "Italy", "Spain", "Germany", "France", "Argentina"],
        strict=True,
    )
)
CLUBS = dict(
    zip(
        range(2018, 2025),
        ["Liverpool", "Bayern", "Chelsea", "Real", "Manchester", "Real", "Paris"],
        strict=True,
    )
)
CHAMPIONS = {
    **{f"worldcup/{year}.json": team for year, team in WORLD_CUPS.items()},
    **{f"{year}-{year - 1999}/cl.txt": team for year, team in CLUBS.items()},
    "euro/2020.json": "Italy",
}


def last_day(path, **settings):
    league = League(url=str(real_data.DATA / "openfootball" / path), **settings)
    return FileSource(league, Settings()).timeline.asked(None, None)[0]


@pytest.mark.parametrize("path", CHAMPIONS)
def test_the_tables_give_the_real_knockout_and_champion(shared, path):
    now = last_day(path)
    bracket, table = now.bracket(), now.table().teams
    assert [now.names[team].split()[0] for team in now.champions()] == [CHAMPIONS[path]]
    assert len(now.setup.guesses) == (path == "2023-24/cl.txt")  # which does not name its groups
    assert not bracket.overruled and all(one.meeting and one.matchup for one in bracket.pairings)
    went_on = {*in_stage(now.games, PLAYOFFS)[["home_team_id", "away_team_id"]].stack()}
    surely = table["team_id"][table["group_rank"] <= (24 if "2024" in path else 2)]
    assert {*surely} <= went_on and len(went_on) - len(surely) == 4 * ("euro" in path)
    by_lot = table["team"][table["decided_by"].fillna("").str.contains("lot")].tolist()
    assert by_lot == ["Japan", "Senegal"] * (path == "worldcup/2018.json")


@pytest.mark.parametrize("path", [path for path in CHAMPIONS if path.endswith("json")])
def test_only_a_host_is_at_home(shared, path):
    games, every = last_day(path).games, real_data.internationals()
    same = every[every["game_date"].between(games["game_date"].min(), games["game_date"].max())]
    same = same[same["tournament"].isin(["FIFA World Cup", "UEFA Euro"])]
    ours, theirs = (
        sorted(own["home_team"][~own["is_neutral"]].map(shared_id)) for own in (games, same)
    )
    # That source has Wales at home in Amsterdam.
    assert ours == [team for team in theirs if team != "wales"]


@pytest.mark.parametrize(
    ("season", "winner"),
    [
        ("2021-22", "nottingham forest"),
        ("2022-23", "luton town"),
        ("2023-24", "southampton"),
        ("2024-25", "sunderland"),
    ],
)
def test_the_second_tiers_play_offs(shared, season, winner):
    for settings in ({}, {"rules": "championship"}):
        now = last_day(f"{season}/en.2.json", **settings)
        assert now.bracket().champions == [winner] != now.champions()
        assert not now.bracket().overruled


def test_scotland_splits(shared):
    table = last_day("2024-25/sco.1.json").table().teams
    assert table[["team", "table_points"]].to_numpy().tolist()[5:7] == [
        ["St. Mirren FC", 50],
        ["Heart of Midlothian", 52],
    ]


@pytest.mark.parametrize("league", ["championship", "eredivisie", "primeira"])
def test_the_relegated_are_missing_from_the_next_season(shared, league):
    games = real_data.clubs(league)
    history = file_history(real_data.preset(league), games, league)
    for season in range(2018, 2024):
        table = history.asked(season, None)[0].table().teams
        stayed = {*table["team_id"][table["zone"] == "relegation"]} & {
            *games["home_team_id"][games["season"] == season + 1]
        }
        assert stayed == ({"portimonense"} if (league, season) == ("primeira", 2019) else set())


def test_the_draw_of_2026_gives_each_round_its_places(shared, rams):
    rows = rams.json(
        "odds", real_data.DATA / "openfootball/worldcup/2026-before.json", "--simulations", 500
    )
    rounds = ["round_of_32", "round_of_16", "quarter_final", "semi_final", "final", "champion"]
    sums = [sum(row["probability"] for row in rows if row["outcome"] == one) for one in rounds]
    assert sums == pytest.approx([32, 16, 8, 4, 2, 1])
    assert len({row["team"] for row in rows}) == 48


def test_the_scoreboard_alone_gives_the_champions_leagues_table_and_bracket():
    league, real = real_data.preset("ucl"), real_data.clubs("ucl").query("season == 2024")
    events = []
    for at, game in enumerate(real.fillna({"round": "league phase"}).itertuples()):
        slug = game.round.replace("Finals, ", "").lower().replace(" ", "-")
        slug = "knockout-round-playoffs" if slug.startswith("playoffs") else slug
        names = (name.rpartition(" (")[0] for name in (game.home_team, game.away_team))
        entry = event(at, game.game_date, *names, (game.home_score, game.away_score), 2024)
        entry |= {"date": f"{game.game_date:%F}T19:00Z", "uid": "s:600~l:1"}
        entry["season"] |= {"type": 14000, "slug": slug}
        if game.decided_in == "shootout":
            entry["competitions"][0]["status"]["type"]["name"] = "STATUS_FINAL_PEN"
            for side in entry["competitions"][0]["competitors"]:
                side["winner"] = side["homeAway"] == game.shootout_winner
        events.append(json.loads(json.dumps(entry, default=int)))
    second = parse_file(json.dumps({"events": events}).encode(), "espn", league.second).games
    earlier = dict(zip(real["home_team_id"], real["home_team"], strict=True))
    second = as_first_names_them(real[:0], second, club_id, earlier)

    def outcome(games):
        now = file_history(league, games, "ucl").on(2024, date.max)
        table = now.table()
        return table.teams["team_id"].tolist(), now.champions(), table.notices, now.owed_ids

    assert outcome(second) == outcome(real)
    assert outcome(second)[1] == ["paris saint germain fra"]

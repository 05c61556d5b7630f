"""Whatever a user changes, the next run leaves the archive as a fresh one would be."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from config.corrections import Corrections
from config.models import Competition, Forecasting, Presentation
from rams_core import simulate_league
from rams_ratings import Archive
from tests.flows.test_seasons_by_night import as_toml

DAY = pd.Timedelta(days=1)
GAMES = simulate_league(teams=6, seasons=2, weeks=4, unplayed_weeks=2, seed=1).games
# The first season is played in one week, so that it has few days of odds.
GAMES["date"] = GAMES["date"].mask(
    GAMES["season"] == 2024, GAMES["date"][0] + GAMES["week"] // 2 * DAY
)
GAMES["spread_line"] = GAMES.index % 7 - 2.5
TEAMS = sorted({*GAMES["home_team"]})
LEAGUE = {
    "url": "games.csv",
    "sport": "football",
    "simulations": 40,
    "corrections": "fixes.toml",
    "table": {"regular_games": 4, "per": []},
    "playoffs": {"places": 4, "per": "league"},
}
CONSTANTS = dict.fromkeys(
    (
        *("level_sd", "level_keep", "season_sd", "season_keep", "conference_sd", "drift"),
        *("newcomer_sd", "absent_keep", "home_drift", "surprise_cap", "win_bonus", "sharpness"),
    ),
    0.4,
)
POINTS = {"win": 3, "draw": 1, "loss": 0}
# Each list is played in turn on one archive, and each change adds to those before it.
SETTINGS = {
    "ratings": [
        {"sport": "basketball"},
        {"fictitious_game_weight": 0.25},
        {"score_variance": 2},
        {"prior_width": 0.2},
        {"home_advantage": 1},
        {"form_days": 5},
        {"reference_teams": 2},
        {"bubble": 2},
        {"rpi_weights": [0.5, 0.5, 0]},
        {"ratings": ["rams"], "fictitious_game_weight": 0.75},  # fewer alone would remove nothing
        {"ratings": ["rams", "dolphin"]},
    ],
    "teams": [
        {"min_games": 2},
        {"ineligible": TEAMS[:1]},
        {"team_list": "teams.csv"},
        {"ranked_division": "A"},
        {"hosts": TEAMS[1:3]},
        {"window_days": 400},
        {"former_names": "former.csv"},
    ],
    "forecasts": [
        {"forecast_like": "nfl"},
        {"scores_only": True},
        {"forecast": CONSTANTS},
        {"simulations": 20},
        {"simulations": 30},
        {"ranking": "colley_rank"},
    ],
    "rules": [
        {"playoffs": {"places": 2, "per": "league"}},
        {"playoffs": {"places": 2, "per": "league", "by": "strength_rank"}},
        {"prior_width": 0.05},
        {
            "polls": {"coaches": "poll.csv"},
            "playoffs": {"places": 2, "per": "league", "by": "coaches"},
        },
        {"table": {"regular_games": 4, "per": [], "points": POINTS, "bottom": {"relegation": 1}}},
        {"playoffs": None, "stages": [{"name": "Final", "ties": ["1 v 3"]}]},
        {"stages": None, "table": {"regular_games": 4}, "conferences": {"*": {"places": 2}}},
        {"conferences": None, "rules": "college"},
    ],
}
VIEWS = (
    *("games", "teams", "rankings", "standings", "champions", "team_seasons"),
    *("odds", "projections", "forecast_ratings", "upsets"),
)
BOOKKEEPING = ["snapshot_id", "version", "forecast_id", "revision", "load_id", "loaded_at"]


def entry(kind, row, more=""):
    game = GAMES.loc[row]
    sides = f'home_team = "{game["home_team"]}"\naway_team = "{game["away_team"]}"'
    return f"[[{kind}]]\ndate = {game['date']:%F}\n{sides}\n{more}\n"


CORRECTIONS = {
    "fix": entry("fix", 0, "home_score = 70\naway_score = 0"),  # of the earlier season
    "leave_out": entry("leave_out", 4),
    "forfeit": entry("forfeit", 13, f'winner = "{GAMES["away_team"][13]}"'),
    "add": entry("add", 14, "home_score = 9\naway_score = 3").replace("09-06", "09-13"),
    "deduct": f'[[deduct]]\nteam = "{TEAMS[0]}"\nseason = 2025\npoints = 4\n',
    "order": f"[[order]]\nseason = 2025\nteams = {TEAMS}\n",
    "withdraw": f'[[withdraw]]\nteam = "{TEAMS[1]}"\nseason = 2025\nrecord = "forfeits"\n',
    "merge": f'[merge]\n"{TEAMS[2]}" = "Renamed"\n',
}


def contents(folder):
    with Archive(folder).connect() as db:
        frames = {view: db.sql(f"FROM {view}").df() for view in VIEWS}
    for view in VIEWS:
        rows = frames[view].drop(columns=BOOKKEEPING, errors="ignore")
        keys = rows.columns.intersection(["season", "as_of", "game_id", "team_id", "outcome"])
        frames[view] = rows.sort_values([*keys], ignore_index=True)
    return frames


def play(rams, changes, games=GAMES):
    games.to_csv("games.csv", index=False)
    classes = {"Team": TEAMS, "Class": [*"AAAAAB"]}
    pd.DataFrame(classes).to_csv("teams.csv", index=False)
    pd.DataFrame({"Rank": range(1, 7), "Team": TEAMS}).to_csv("poll.csv", index=False)
    Path("former.csv").write_text(f"current,former,end_date\n{TEAMS[3]},Old Boys,2024\n")
    league, fixes, last = {}, "", None
    for settings, correction in changes:
        league, fixes = league | settings, fixes + correction
        Path("fixes.toml").write_text(fixes)
        keys = as_toml({key: value for key, value in league.items() if value is not None})
        Path("rams.toml").write_text(f"leagues.own = {keys}")
        Path("fresh.toml").write_text(f'data_dir = "fresh"\nleagues.own = {keys}')
        if last is None:
            rams("backfill", "own")
            last = contents("rams-data")
            continue
        rams("run")
        shutil.rmtree("fresh", ignore_errors=True)
        rams("backfill", "own", "--config", "fresh.toml")
        updated, fresh = contents("rams-data"), contents("fresh")
        for view in VIEWS:
            pd.testing.assert_frame_equal(updated[view], fresh[view], obj=f"{view} {settings}")
        has_moved = any(not updated[view].equals(last[view]) for view in VIEWS)
        assert has_moved or "ranking" in settings, (settings, correction)
        last = updated
    return last


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("ratings", marks=pytest.mark.steps("load", "rate")),
        "teams",
        "forecasts",
        "rules",
    ],
)
def test_each_setting_and_rule(rams, kind):
    games = GAMES if kind == "teams" else GAMES[GAMES["season"] == 2025]  # for the window of days
    play(rams, [(settings, "") for settings in (LEAGUE, *SETTINGS[kind])], games)


def test_each_correction_and_a_past_days_odds_are_those_of_the_view(rams):
    league = LEAGUE | {"table": LEAGUE["table"] | {"points": POINTS}}
    stored = play(rams, [(league, ""), *(({}, text) for text in CORRECTIONS.values())])["odds"]
    GAMES.loc[:20].to_csv("games.csv", index=False)  # neither change moves a past day
    Path("rams.toml").write_text(Path("rams.toml").read_text().replace("{", '{title = "T", ', 1))
    rams("run")
    for day, odds in stored[stored["as_of"] < stored["as_of"].max()].groupby("as_of"):
        asked = Archive().odds("own", season=odds["season"].iloc[0], as_of=day.date())
        asked = asked.sort_values(["team_id", "outcome"])
        assert asked["probability"].tolist() == odds["probability"].tolist()


def test_no_setting_or_correction_is_left_untried():
    tried = {key for changes in SETTINGS.values() for change in changes for key in change}
    settings = {*Forecasting.model_fields, *Competition.model_fields, *Presentation.model_fields}
    # The first two move no number, and test_cups.py changes what a league learns from.
    assert settings - tried == {"title", "colour", "forecast_from", "corrections"}
    assert CORRECTIONS.keys() == Corrections.model_fields.keys()

from pathlib import Path

import pytest

from config.errors import RamsError, in_runs
from config.models import League
from config.settings import load_settings, select_leagues
from rams_core.settings import ALLOWED_RANGES

SHEET = "https://docs.google.com/spreadsheets/d/KEY"


@pytest.fixture
def settings_of(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "rams.toml").write_text(text, encoding=encoding)
        return load_settings(tmp_path / "rams.toml")

    return load


def test_a_built_in_league_needs_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = select_leagues(load_settings(), ["cfb"])
    assert settings.data_dir == tmp_path / "rams-data"
    assert settings.leagues["cfb"].ranked_division == "fbs"


def test_a_key_overrides_the_preset_and_keeps_the_rest(settings_of):
    league = settings_of("[leagues.cfb]\nseasons = [2003, 2015]", "utf-8-sig").leagues["cfb"]
    assert (league.feed, league.seasons) == ("cfbfastr", (2003, 2015))


def test_paths_are_relative_to_the_settings_file(settings_of, tmp_path):
    settings = settings_of('data_dir = "d"\n[leagues.county]\nurl = "results.csv"')
    assert settings.data_dir == tmp_path / "d"
    assert Path(settings.leagues["county"].url.get_secret_value()) == tmp_path / "results.csv"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('datadir = "x"', "unknown setting 'datadir'.*'data_dir'"),
        ("[leagues.nfl]\nseason = [2020]", "leagues.nfl: unknown setting 'season'.*'seasons'"),
        ("[leagues.nfl]\nseasons = 2020", "leagues.nfl.seasons: expected a list"),
        ("[leagues.nfl]\nfictitious_game_weight = 1.5", "fictitious_game_weight.*equal to 1"),
        ('[leagues.nfl]\ntimezone = "Mars"', "'Mars' is not a time zone"),
        ('[leagues.nfl]\nsport = "chess"', "sport.*'football'"),
        ('[leagues.nfl]\nseason_start = "13-01"', "month and day"),
        ('[leagues.own]\nsport = "soccer"', "leagues.own.url: this setting is required"),
        ('[leagues.own]\nurl = "{season}.csv"', "needs 'seasons' or 'first_season'"),
        ("[leagues", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(settings_of, text, message):
    with pytest.raises(RamsError, match=message):
        settings_of(text)


@pytest.mark.parametrize("password", ["Zx9/hunter2", "99/hunter2", "Zx9?hunter2", "Z@x9/hunter2"])
def test_a_password_that_would_pass_for_a_path_is_refused_unseen(settings_of, password):
    with pytest.raises(RamsError, match="write / as %2F") as refusal:
        settings_of(f'[leagues.own]\nurl = "http://me:{password}@127.0.0.1/games.csv"')
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["http://me:a%2Fb@127.0.0.1:9/g", "http://localhost/g@main/a", "http://[::1]:9/?to=a@b"]
)
def test_other_addresses_with_an_at_sign_are_taken(url):
    assert League(url=url).url_for(None) == url


def test_named_settings_must_exist(tmp_path):
    with pytest.raises(RamsError, match=r"Cannot read the settings in .*other.toml"):
        load_settings(tmp_path / "other.toml")


def test_an_unknown_league_is_refused_with_the_known_ones(settings_of):
    with pytest.raises(RamsError, match=r"Unknown league 'nlf'.*nfl"):
        select_leagues(settings_of(""), ["nlf"])
    with pytest.raises(RamsError, match="Name a league"):
        select_leagues(settings_of(""), [])


@pytest.mark.parametrize(
    ("feed", "url", "expected"),
    [
        ("table", "{season}/{yyzz}/E0.csv", "1999/9900/E0.csv"),
        ("openfootball", "{season}/{year}", "1999-00/1999"),
        ("table", f"{SHEET}/edit?usp=sharing#gid=7", f"{SHEET}/export?format=csv&gid=7"),
        ("table", f"{SHEET}/pubhtml", f"{SHEET}/pub?output=csv"),
        ("table", f"{SHEET}/pub?output=xlsx", f"{SHEET}/pub?output=xlsx"),
    ],
)
def test_the_address_that_is_asked(feed, url, expected):
    assert League(feed=feed, url=url, seasons=[1999]).url_for(1999) == expected


def test_runs_of_seasons_are_shortened():
    assert in_runs([1999, 2000, 2001, 2010]) == "1999 to 2001, 2010"


@pytest.mark.parametrize("name", ALLOWED_RANGES)
def test_the_settings_allow_no_value_that_the_ratings_refuse(name):
    least, most = ALLOWED_RANGES[name]
    assert getattr(League(url="games.csv", **{name: least}), name) == least
    for value in {least - 1, most + 1} - {float("inf")}:
        with pytest.raises(ValueError, match=name):
            League(url="games.csv", **{name: value})

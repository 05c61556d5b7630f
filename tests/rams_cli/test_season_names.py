"""A season of two years has one name everywhere, and can be asked for by it."""

from pathlib import Path

import pandas as pd
import pytest

from rams_core import simulate_league
from rams_ratings import Archive, RamsError, read_games, read_standings

pytestmark = pytest.mark.steps("load", "rate", "tables")

GAMES = simulate_league(teams=6, seasons=2, weeks=10).games.drop(columns=["season", "week"])
WINTERS = GAMES.assign(date=GAMES["date"] + pd.Timedelta(weeks=12))


@pytest.fixture
def archive(rams):
    WINTERS.assign(season=[2025] * 30 + [2026] * 30).to_csv("games.csv", index=False)
    Path("rams.toml").write_text('[leagues.winter]\nurl = "games.csv"\nsport = "basketball"')
    rams("run")
    return Archive()


def test_rankings_name_a_season_as_tables_do(rams, archive):
    for command in ("show", "standings", "diff"):
        assert "winter, season 2025-26" in rams(command, "winter").out
    for command in ("rate", "standings"):
        assert "season 2025-26," in rams(command, "games.csv", "--sport", "basketball").out
        assert "season 2026," in rams(command, "games.csv", "--sport", "football").out
    assert "of 2025-26" in rams("export", "winter", "--format", "markdown").out


def test_python_takes_a_season_by_its_name(archive):
    for ask in (archive.ranking, archive.standings, archive.games, archive.teams):
        pd.testing.assert_frame_equal(ask("winter", season="2024-25"), ask("winter", season=2025))
    assert set(archive.games(season="2025/26")["season"]) == {2026}
    assert {check.season for check in archive.verify("winter", "2024-25").checks} == {2025}
    assert set(read_games("games.csv", "2024-25")["season"]) == {2025}
    assert set(read_standings("games.csv", "2024-25")["season"]) == {2025}
    with pytest.raises(RamsError, match="season"):
        archive.ranking("winter", season="2024-26")


def test_diff_gives_the_rating_that_rams_goes_by(rams, archive):
    assert "Win Prop. was" in rams("diff", "winter").out
    now = archive.ranking("winter").set_index("team_id")["winning_propensity"]
    moves = [row for row in rams.json("diff", "winter") if row["change"] == "moved"]
    assert len(moves) == 6
    for move in moves:
        assert move["winning_propensity"] == pytest.approx(now[move["team_id"]])
        assert move["winning_propensity_before"] != move["winning_propensity"]

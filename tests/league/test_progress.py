"""How far a season has got, as a run stores it."""

from datetime import timedelta
from pathlib import Path

import pytest

from config.clock import utc_now

pytestmark = pytest.mark.steps("load", "rate", "tables")
PAIRS = "Ash,Bay", "Bay,Cob", "Cob,Ash"


@pytest.mark.parametrize(
    ("scores", "idle_days", "progress"),
    [
        (["", "", ""], -7, "not_begun"),
        (["1-0", "1-0", ""], -1, "under_way"),
        (["1-0", "1-0", ""], 90, "under_way"),  # its feed has stalled
        (["1-0", "1-0"], 30, "under_way"),  # a break, in a file with no fixtures
        (["1-0", "1-0"], 90, "closed"),
        (["1-0", "1-0", "1-0"], 3, "played_out"),
        (["1-0", "1-0", "1-0"], 30, "closed"),
    ],
)
def test_a_seasons_progress(rams, scores, idle_days, progress):
    last = utc_now().date() - timedelta(idle_days)
    rows = [
        f"2026,{last - timedelta(3 * (len(scores) - 1 - at))},{PAIRS[at]},{score}"
        for at, score in enumerate(scores)
    ]
    earlier = [f"2020,2020-03-0{at},{pair},2-1" for at, pair in enumerate(PAIRS, 1)]
    Path("games.csv").write_text("\n".join(["season,date,home,away,score", *earlier, *rows]))
    rams.configure('[leagues.cup]\nurl = "games.csv"\ntable = { round_robin = 1 }')
    rams("run")
    stored = "SELECT progress FROM {} ORDER BY season"
    assert rams.sql(stored.format("season_progress")) == [("closed",), (progress,)]
    assert rams.sql(stored.format("newest_standing_sets")) == [("closed",), (progress,)]
    finished = rams.sql("SELECT DISTINCT is_finished FROM team_seasons WHERE season = 2026")
    assert finished == ([] if progress == "not_begun" else [(progress != "under_way",)])

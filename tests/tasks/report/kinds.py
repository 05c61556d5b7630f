"""An association, two cups, a college, a chess ladder and pools, all simulated or typed."""

import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pandas as pd

from tests.league import college
from tests.support import PLAIN_RAMS

EXAMPLES = Path(__file__).parents[3] / "docs" / "example"
SETTINGS = """report_dir = "site"
[leagues.state]
url = "results.csv"
sport = "football"
team_list = "schools.csv"
corrections = "rulings.toml"
simulations = 300
table = { regular_season_ends = "10-25", points = { win = 2 } }
playoffs = { places = 4 }

[leagues.cup]
url = "cup.csv"
sport = "soccer"
simulations = 300

[leagues.college]
url = "college.csv"
rules = "cfb"
ranked_division = "fbs"
simulations = 300
conferences = { Hills = { places = 2 } }

[leagues.ladder]
url = "ladder.csv"
window_days = 90

[leagues.groups]
url = "groups.csv"
sport = "soccer"
simulations = 300

[leagues.pools]
url = "pools.csv"
sport = "volleyball"
"""
CUP = """Match,Date,Round,Home,Away,Score
1,2025-06-01,Semi-final 1st leg,Alder,Elm,1-0
2,2025-06-02,Semi-final 1st leg,Fir,Oak,2-2
3,2025-06-08,Semi-final 2nd leg,Elm,Alder,1-0 (4-3 pens)
4,2025-06-09,Semi-final 2nd leg,Oak,Fir,0-1
5,2099-06-20,Final,Elm,Fir,
"""
LADDER = """Date,White,Black,Result
2025-12-01,Anna,Carl,1-0
2025-12-08,Eve,Anna,1/2-1/2
2026-01-12,Carl,Eve,0-1
2027-01-09,Anna,Eve,
"""
GROUPS = "Match,Date,Round,Home,Away,Score\n" + "".join(
    [
        *(
            f",2025-06-0{day},Group {group},Town {group}{a},Town {group}{b},{score * (day < 6)}\n"
            for group, lead in zip("ABC", (1, 2, 3), strict=True)
            for day, (a, b) in enumerate(combinations("1234", 2), 1)
            for score in [f"{lead + day % 2}-0"]
        ),
        *(
            f"{number},2025-06-{10 + number},{name},{sides},\n"
            for number, (name, sides) in enumerate(
                [
                    *(
                        ("Quarter-final", one)
                        for one in ("1A,3A/B/C", "1B,3A/B/C", "1C,2A", "2B,2C")
                    ),
                    *(("Semi-final", one) for one in ("W1,W3", "W2,W4")),
                    ("Third place", "L5,L6"),
                    ("Final", "W5,W6"),
                ],
                1,
            )
        ),
    ]
)
POOLS = "Date,Home,Away,Score,Division\n" + "".join(
    f"{year}-09-{day},{pool}{a},{pool}{b},{score if year == 2024 or day < 9 else ''},{pool}ern\n"
    for year in (2024, 2025)
    for pool in ("North", "South")
    for day, (a, b, score) in enumerate(
        zip("112233", "231312", ["3-0", "3-1", "2-3", "3-2", "0-3", "1-3"], strict=True), 10
    )
)


def make_kinds(folder):
    """The seeds are frozen. Then a top seed is docked, a ladder corrected and a club renamed."""

    def rams(*arguments):
        done = subprocess.run([*PLAIN_RAMS, *arguments], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    for name in ("results.csv", "schools.csv"):
        shutil.copy(EXAMPLES / name, folder)
    games = college.as_known_on(college.regular_season(), "2023-11-11")
    for side in ("Home", "Away"):
        games[f"{side} Division"] = games[f"{side} Conference"].map({"Plains": "fcs"}).fillna("fbs")
    games.to_csv(folder / "college.csv", index=False)
    files = {
        "rams.toml": SETTINGS,
        "rulings.toml": "",
        "ladder.csv": LADDER,
        "pools.csv": POOLS,
        "groups.csv": GROUPS,
    }
    for name, text in (files | {"cup.csv": CUP.replace("2099", "2025")}).items():
        (folder / name).write_text(text)
    rams("run")
    rams("freeze", "state", "--label", "Final seeding")
    table = pd.read_csv(folder / "site/state/2025/table.csv").query("division == '1A'")
    (folder / "top").write_text(top := table.loc[table["seed"].idxmin(), "team"])
    ruling = f'[[deduct]]\nteam = "{top}"\nseason = 2025\npoints = 12\ndate = 2025-10-01\n'
    (folder / "rulings.toml").write_text(ruling)
    (folder / "ladder.csv").write_text(LADDER.replace("Carl,1-0", "Carl,0-1"))
    first, later = POOLS.split("2025-", 1)
    (folder / "pools.csv").write_text(f"{first}2025-{later.replace('North1', 'Polar')}")
    rams("run")

"""Simulated and typed leagues for the site's tests."""

from rams_core import simulate_league

AWKWARD = [
    "<b>A&M</b>",
    "=1+1",
    "../x",
    'a href="/b',
    "O'Brien",
    "San José",
    "</script><img src=x>",
]
AWKWARD += ["Index", "Łódź Gießen", "Llanfairpwllgwyngyll Athletic Reserves"]
GAMES = simulate_league(teams=16, seasons=2, weeks=7, unplayed_weeks=2).games
GAMES = GAMES.replace(dict(zip(sorted(set(GAMES["home_team"])), AWKWARD, strict=False)))

SETTINGS = """report_dir = "site"
report_title = "The <Gazette>"

[leagues.town]
title = "Town League"
colour = "#f2c200"
url = "town.csv"
sport = "soccer"
simulations = 2000
table = { points = { win = 3, draw = 1, loss = 0 }, round_robin = 1, bottom = { Relegation = 1 } }

[leagues.county]
url = "county.csv"
sport = "football"
ranking = "blind_seed"
simulations = 2000
table = { regular_games = 7 }
playoffs = { places = 4, per = "league" }

[leagues.cup]
url = "cup.csv"
sport = "football"
ranked_division = "upper"
"""
TOWN = """Date,Home,Away,Score,Notes
6 Sep 2025,Manchester United,Ash,5-0,
6 Sep 2025,Box,Yew,1-1,
13 Sep 2025,Box,Manchester United,0-4,
13 Sep 2025,Yew,Ash,P-P,
20 Sep 2025,Manchester United,Yew,3-0,
20 Sep 2025,Ash,Absent,3-0,forfeit
27 Sep 2025,Ash,Box,,
27 Sep 2025,Absent,Yew,,
"""
CUP = """Date,Home,Away,Score,Home Division,Away Division
6 Sep 2025,A,B,21-7,upper,upper
6 Sep 2025,C,D,14-7,upper,upper
13 Sep 2025,A,Minnow,50-0,upper,lower
"""


def write_files(folder, is_later):
    games = GAMES.assign(home_score=GAMES["home_score"] + 20 * is_later * (GAMES.index == 80))
    games.to_csv(folder / "county.csv", index=False)
    (folder / "town.csv").write_text(TOWN.replace("Box", "Box Hill" if is_later else "Box"))
    (folder / "cup.csv").write_text(CUP)

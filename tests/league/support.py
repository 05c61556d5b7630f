"""Small made-up seasons, and their tables."""

import re

import pandas as pd

from config.corrections import Corrections
from config.models import League
from rams_core.competition.season import SeasonState
from tasks.analysis.competition.league_setup import setup_of
from tasks.analysis.competition.standings import standings_of
from warehouse.games import GAME_COLUMNS


def games_of(*results):
    """One a day, from the like of "A 2-1 B", which may end in OT, SO, forfeit or playoff."""
    rows = []
    for number, text in enumerate(results):
        home, scored, allowed, away, how = re.fullmatch(
            r"(.+) (\d+)-(\d+) (\S+) ?(.*)", text
        ).groups()
        rows.append(
            {
                "game_id": f"{number:03}",
                "game_date": pd.Timestamp("2024-09-01") + pd.Timedelta(days=number),
                **dict.fromkeys(["home_team", "home_team_id"], home),
                **dict.fromkeys(["away_team", "away_team_id"], away),
                "home_score": int(scored),
                "away_score": int(allowed),
                "status": "forfeit" if how == "forfeit" else "final",
                "decided_in": {"OT": "overtime", "SO": "shootout"}.get(how, "regulation"),
                "is_postseason": how == "playoff",
            }
        )
    games = pd.DataFrame(rows).reindex(columns=GAME_COLUMNS)
    return games.assign(season=2024, week=1, is_neutral=False).astype(
        {"home_score": "Int64", "away_score": "Int64"}
    )


def standings(games, as_of=None, corrections=(), **settings):
    setup = setup_of(League(url="f", **settings), Corrections(**dict(corrections)), games)
    return standings_of(SeasonState.of("f", games, setup, as_of))


def table_of(*arguments, **settings):
    return standings(*arguments, **settings).frame().set_index("team")

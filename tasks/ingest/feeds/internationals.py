"""Men's international soccer from 1872, by Mart Jürisoo (CC0): one file, with no seasons or ids."""

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.games import SIDES
from rams_core.season_split import seasons_of
from tasks.ingest.cells import read_cells
from tasks.ingest.headers import named
from tasks.ingest.reconcile.identity import made_ids
from tasks.ingest.rows import Rows, flag, label, name, score
from tasks.ingest.spreadsheets.dating import moments

REQUIRED = ("date", "home_team", "away_team", "home_score", "away_score", "neutral")
SHOOTOUTS = ("date", "home_team", "away_team", "winner")


def read(body: bytes, league: League) -> pd.DataFrame:
    return read_cells(body, named(REQUIRED, ["tournament"]), league)


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    days = moments(rows, league.date_order, league.timezone).dt.normalize()
    games = pd.DataFrame(
        {
            "game_date": days,
            "is_neutral": rows.read("neutral", flag),
            **rows.read_sides(
                team=("{}_team", name), team_id=("{}_team", str.casefold), score=("{}_score", score)
            ),
        }
    )
    games["season"] = seasons_of(games, league.season_start or "01-01")[0]
    winner = _shootout_winners(rows, league, games)
    return games.assign(
        game_id=made_ids(games.assign(moment=days)),
        tournament=rows.read("tournament", label),
        shootout_winner=winner,
        decided_in=winner.where(winner.isna(), "shootout"),
    )


def _shootout_winners(rows: Rows, league: League, games: pd.DataFrame) -> pd.Series:
    """Returns home or away for each level game that had one. The others' were on aggregate."""
    winners = pd.Series(None, games.index, object)
    try:
        if not rows.companion:
            raise RamsError("It is not there.")
        listed = Rows(read_cells(rows.companion, named(SHOOTOUTS), league))
        days = moments(listed, league.date_order, league.timezone).dt.normalize()
    except RamsError as error:
        rows.notices.append(f"Shoot-outs are in shootouts.csv, which was not read. {error}")
        return winners
    home, away, winner = (listed.read(key, str.casefold) for key in SHOOTOUTS[1:])
    won = {*zip(days, winner, home, strict=True), *zip(days, winner, away, strict=True)}
    for side, other in (SIDES, SIDES[::-1]):
        keys = games[["game_date", f"{side}_team_id", f"{other}_team_id"]]
        winners[[key in won for key in keys.itertuples(index=False, name=None)]] = side
    return winners.where(games["home_score"].notna() & (games["home_score"] == games["away_score"]))

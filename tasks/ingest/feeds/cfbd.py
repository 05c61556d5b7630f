"""College football from CollegeFootballData, which is cfbfastR's source, in JSON."""

import re

import pandas as pd

from config.errors import RamsError
from config.models import League
from tasks.ingest.cells import cells_of, json_of
from tasks.ingest.feeds import cfbfastr
from tasks.ingest.headers import key

parse = cfbfastr.parse

COLUMNS = {key(name): name for name in (*cfbfastr.REQUIRED, *cfbfastr.OPTIONAL)} | {"id": "game_id"}


def read(body: bytes, league: League) -> pd.DataFrame:
    games = json_of(body)
    if not isinstance(games, list) or not all(isinstance(game, dict) for game in games):
        raise RamsError("it is not CollegeFootballData's list of games. Check the url.")
    for game in games:
        if isinstance(playoff := game.pop("playoff", None), dict):
            game |= {f"playoff {field}": value for field, value in playoff.items()}
    names = {
        field: COLUMNS.get(re.sub("classification$", "division", key(field)), "")
        for field in {field for game in games for field in game}
    }
    if games and (missing := [name for name in cfbfastr.REQUIRED if name not in names.values()]):
        raise RamsError(f"its games have no {', '.join(missing)}. Check the url.")
    records = [{names[field]: value for field, value in game.items()} for game in games]
    return cells_of(records, COLUMNS.values())

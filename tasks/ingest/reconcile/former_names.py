"""The names that teams had at the time of their games."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.games import SIDES
from tasks.ingest.aliases import team_index
from tasks.ingest.cells import read_list
from tasks.ingest.dates import moment_reader
from tasks.ingest.rows import Rows, name

HEADERS = {
    "current": ("current", "currentname", "team", "now"),
    "former": ("former", "formername", "oldname", "then"),
    "start_date": ("startdate", "start", "from", "since"),
    "end_date": ("enddate", "end", "to", "until"),
}


def with_former_names(
    games: pd.DataFrame,
    league: League,
    beside: bytes | None,
    team_id: Callable[[str], str] | None,
) -> tuple[pd.DataFrame, list[str]]:
    """Returns the games with each team's name of the time, under the id that it has now.

    The list is the league's own, or else the one `beside` its feed. `team_id` gives a name's id in
    a user's own file, which may call a team by either name.
    """
    path = league.former_names
    try:
        body = path.read_bytes() if path else beside
        periods = _periods(body, league) if body else []
    except (RamsError, OSError) as error:
        if path:
            raise RamsError(f"{path}: {error}") from error
        return games, [f"Former names are in former_names.csv, which was not read: {error}"]
    if not periods:
        return games, []
    games, index = games.copy(), team_index(games, league.rules)
    for current, former, first, last in periods:
        now = index.surely(current) or (team_id and team_id(current))
        ids = [now, team_id(former) if team_id else now]
        for side in SIDES:
            is_its = games[f"{side}_team_id"].isin(ids) & games["game_date"].between(first, last)
            games.loc[is_its, [f"{side}_team_id", f"{side}_team"]] = now, former
    return games, []


def _periods(body: bytes, league: League) -> list[tuple[str, str, pd.Timestamp, pd.Timestamp]]:
    rows = Rows(read_list(body, HEADERS, ["current", "former", "end_date"], league.encoding))
    for column, day in (("start_date", "01-01"), ("end_date", "12-31")):
        rows.cells[column] = rows.read(column, partial(re.sub, r"^\d{4}$", rf"\g<0>-{day}"))
    read_day = moment_reader(
        sorted({*rows.cells["start_date"], *rows.cells["end_date"]}), league.date_order, None
    )
    columns = (
        rows.read("current", name),
        rows.read("former", name),
        rows.read("start_date", lambda text: read_day(text) if text else pd.Timestamp.min),
        rows.read("end_date", read_day),
    )
    rows.check()
    return list(zip(*columns, strict=True))

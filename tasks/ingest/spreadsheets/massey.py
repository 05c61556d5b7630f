"""Massey's pair of files, which have no header, as cells of a table."""

import pandas as pd

from config.errors import RamsError
from tasks.ingest.cells import csv_rows, text_of

_SITES = {"1": "home", "-1": "away", "0": "neutral"}


def read(games: bytes, teams: bytes | None) -> pd.DataFrame:
    if teams is None:
        raise RamsError("it is in Massey's layout, and needs its teams file. Set teams (--teams).")
    names = {
        cells[0].strip(): ",".join(cells[1:]).replace("_", " ")
        for _, cells in csv_rows(text_of(teams), ",")
    }
    rows = {}
    for line, cells in csv_rows(text_of(games), ","):
        if len(cells) != 8:
            raise RamsError(f"line {line} does not have Massey's eight numbers.")
        _, day, first, site, scored, second, _, allowed = (cell.strip() for cell in cells)
        if unknown := [team for team in (first, second) if team not in names]:
            raise RamsError(f"line {line}: team {unknown[0]} is not in the teams file.")
        rows[line] = day, names[first], _SITES.get(site, site), scored, names[second], allowed
    columns = ["date", "first_team", "site", "first_score", "second_team", "second_score"]
    table = pd.DataFrame(list(rows.values()), pd.Index(rows, name="line"), columns, object)
    return table.assign(extra_cells=0, lone_cell="")

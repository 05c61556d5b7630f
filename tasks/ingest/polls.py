"""A poll or a committee's list: a table of ranks and teams, with any dates or seasons."""

import re
from datetime import date
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

import pandas as pd

from config.errors import RamsError
from config.models import Fetch, League
from config.source import DateOrder
from rams_core.competition.rules import Poll
from tasks.ingest.cells import read_list, text_of
from tasks.ingest.headers import key
from tasks.ingest.rows import Rows, name, season_number, whole_number
from tasks.ingest.spreadsheets.dating import moments

HEADERS = {
    "team": ("team", "school", "club", "name", "player"),
    "rank": (
        "rank",
        "rk",
        "ranking",
        "thisweek",
        "current",
        "seed",
        "place",
        "position",
        "pos",
        "no",
    ),
    "points": ("points", "pts", "votes", "totalpoints"),
    "date": ("date", "asof", "released", "polldate", "releasedate", "weekof"),
    "season": ("season", "year"),
}
UNRANKED = ("rv", "nr", "ur", "-")
# A record, or first-place votes.
AFTER_A_NAME = r"(\s*[(\[]\d+(-\d+)*[)\]]|\s+\d+(-\d+)+)+$"
NUMBERED = r"(?i)^\s*(?:T-?|#)?(\d+)(?:[.)]?|,(?!.*,))[ \t]+(\S.*?)\s*$"
LEAST_TO_SEEM_SORTED = 6
AFTER_A_SEASON = pd.Timedelta(days=45)  # or before one, in which a dated list is still its own


def poll_lists(
    path: Path, league: League, season: int, days: pd.Series, is_past: bool = False
) -> tuple[Poll, ...]:
    """Returns those of a season whose games are on `days`. With no ranks, the rows are in order.

    A past season takes only the lists that name it or have a date.
    """
    rows = _rows_of(path, league)
    if is_past:
        rows = rows[rows["season"].notna() | rows["date"].notna()]
    is_near = rows["date"].between(days.min() - AFTER_A_SEASON, days.max() + AFTER_A_SEASON)
    rows = rows[
        (rows["season"].fillna(season) == season)
        & (is_near | rows["date"].isna() | bool(days.isna().all()))
    ]
    return tuple(
        Poll(date=None if day == date.min else day, ranks=_ranks(its_rows, path))
        for day, its_rows in rows.groupby(rows["date"].dt.date.astype(object).fillna(date.min))
    )


def listed_names(path: Path, league: League) -> list[str]:
    """Returns the teams of a poll, or of a plain list of names."""
    return list(_rows_of(path, league)["team"].unique())


def _rows_of(path: Path, league: League) -> pd.DataFrame:
    from tasks.ingest.fetch.sources import read_source  # httpx would slow every question

    try:
        return _read(read_source(str(path), Fetch()), league.date_order, league.encoding)
    except RamsError as error:
        raise RamsError(f"{path}: {error}") from error


def _ranks(rows: pd.DataFrame, path: Path) -> dict[str, float]:
    names = rows["team"].str.casefold()
    if len(twice := rows["team"][names.duplicated()]):
        raise RamsError(
            f"{path} ranks {twice.iloc[0]} twice. If it has several lists, give each its Date."
        )
    ranks = rows["rank"].ffill().fillna(rows["points"].rank(method="min", ascending=False))
    if ranks.isna().all():
        if len(names) >= LEAST_TO_SEEM_SORTED and names.is_monotonic_increasing:
            raise RamsError(f"{path} is in alphabetical order, and has no column Rank.")
        ranks = pd.Series(range(1, len(rows) + 1), rows.index)
    return dict(sorted(zip(rows["team"], ranks.fillna(len(rows)), strict=True), key=itemgetter(1)))


@lru_cache(8)
def _read(body: bytes, date_order: DateOrder | None, encoding: str | None) -> pd.DataFrame:
    cells = read_list(_with_header(body, encoding), HEADERS, ["team"], encoding)
    if "rank" in cells:
        cells = cells[~cells["rank"].str.strip().str.lower().isin(UNRANKED)]
    if "date" in cells:  # which may be given once for each list
        cells["date"] = cells["date"].mask(cells["date"].str.strip() == "").ffill().fillna("")
    if cells.empty:
        raise RamsError("it ranks no team.")
    rows = Rows(cells)
    lists = pd.DataFrame(
        {
            "team": rows.read("team", _team),
            "date": moments(rows, date_order),
            "rank": rows.read("rank", _number),
            "points": rows.read("points", _number),
            "season": rows.read("season", season_number) if "season" in rows else None,
        }
    ).astype(dict.fromkeys(("rank", "points", "season"), float))
    rows.check("" if "date" in rows else " Several lists need a column Date.")
    return lists


def _with_header(body: bytes, encoding: str | None) -> bytes:
    """Returns a list of lines such as 1. Grafton, or of names alone, as a table."""
    if body.startswith((b"PK", b"PAR1")):
        return body
    lines = [line for line in text_of(body, encoding).splitlines() if line.strip()]
    numbered = [match for line in lines if (match := re.match(NUMBERED, line))]
    if numbered and len(numbered) >= len(lines) - 1 and "\t" not in lines[-1]:
        table = pd.DataFrame([match.groups() for match in numbered], columns=["rank", "team"])
    elif any(re.search(r"[,;\t|]", line) or key(line) in HEADERS["team"] for line in lines):
        return body
    else:
        table = pd.DataFrame({"team": lines})
    return table.to_csv(index=False).encode(encoding or "utf-8")


def _team(text: str) -> str:
    return name(re.sub(AFTER_A_NAME, "", text))


def _number(text: str) -> float:
    return whole_number(text.strip("Tt#=.-").replace(",", "")) if text else float("nan")

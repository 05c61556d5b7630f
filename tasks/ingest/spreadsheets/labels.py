"""A table's seasons and divisions: by the labels on its rows, or else by its dates."""

import re

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.games import SIDES, sides_of
from rams_core.season_split import (
    SHORTEST_OFF_SEASON_DAYS,
    keeping_numbers,
    seasons_of,
)
from tasks.ingest.names import one_spelling
from tasks.ingest.reconcile.team_facts import with_fact
from tasks.ingest.rows import Rows, label, season_number, tidy

DIVISION_HEADING = r"^\D{0,30}\b(div|division|premier|tier|section|class)\b\D{0,20}\d?\w?$"
LEAST_SHARE_IN_OWN_DIVISION = 0.9  # the rest may be cup games


def plain_seasons(rows: Rows) -> None:
    """Takes off what all the seasons' labels share, as in IPL-2017. If any is still no season, the
    column is left out."""
    if "season" not in rows:
        return
    texts = rows.read("season", str)[rows.cells["lone_cell"] == ""]
    parts = texts.str.extract(r"^(\D*)(\d.*?)(\D*)$").dropna()
    if len(parts[[0, 2]].drop_duplicates()) == 1:
        rows.cells.loc[parts.index, "season"] = parts[1]
    games = Rows(rows.cells[(rows.cells["lone_cell"] == "") & rows.matches("first_team", ".")])
    if failed := games.unreadable("season", season_number):
        what = f"'{failed[0][:40]}'" if failed[0] else "a blank"
        rows.leave_out(
            "season",
            why=f"The column {rows.titles['season']} is not read, since it has {what}, so the "
            "dates part the seasons. To number each yourself, use --value HEADER:LABEL=NUMBER.",
        )


def seasons(games: pd.DataFrame, rows: Rows, league: League) -> pd.Series:
    """Returns each game's season. Where the file labels them, `games` has the first years."""
    if "season" in rows:
        return _by_labels(games, rows)
    if "date" not in rows:
        return pd.Series(1, index=games.index)
    start = league.season_start or ("01-01" if league.window_days else None)
    numbers, remark = seasons_of(games, start, rows.stored_seasons)
    rows.notices += [remark] if remark else []
    return numbers


def _by_labels(games: pd.DataFrame, rows: Rows) -> pd.Series:
    """Returns each game's season, by its label. 2021 and 2021/22 are two seasons if a break parts
    them.

    The later then goes by its end.
    """
    years, days = games["season"].astype(int), games["game_date"]
    has_two = rows.matches("season", r"^\d{4} ?[-/\u2013]")[games.index]
    for year in sorted(set(years[has_two]) & set(years[~has_two])):
        plain, double = (days[(years == year) & (has_two == kind)] for kind in (False, True))
        if not (double.min() - plain.max()).days >= SHORTEST_OFF_SEASON_DAYS:
            continue
        is_moved = has_two & (years >= year)
        if shared := set(years[is_moved] + 1) & set(years[~is_moved]):
            raise RamsError(
                f"its seasons {year} and {year}/{(year + 1) % 100:02} are two, and numbering the "
                f"later ones by their last year would give {min(shared)} to two others. Give each "
                "season a single number of its own, with --value HEADER:LABEL=NUMBER."
            )
        rows.notices.append(
            f"Its seasons {year} and {year}/{(year + 1) % 100:02} are two, so from then on a "
            "season that crosses New Year has the number of its last year."
        )
        return keeping_numbers(years + is_moved, days, rows.stored_seasons)
    return years


def division_by_headings(rows: Rows) -> None:
    """A row that just names a division gives it to the games below."""
    is_heading = rows.matches("lone_cell", DIVISION_HEADING)
    if "game_division" in rows or not is_heading.any():
        return
    first = tidy(rows.above) if re.search(DIVISION_HEADING, rows.above, re.IGNORECASE) else ""
    rows.cells["game_division"] = rows.cells["lone_cell"].where(is_heading).ffill().fillna(first)
    rows.skip(is_heading)


def with_divisions(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games with their teams' divisions.

    A column that gives each game a division gives one to each team that keeps to it.
    """
    given = one_spelling(rows.read("game_division", label))[games.index]
    if given.nunique() < 2 or any(games[f"{side}_division"].notna().any() for side in SIDES):
        return games
    counts = sides_of(games.assign(division=given), "season", "team_id", "division").value_counts()
    usual = counts.sort_index().sort_values(kind="stable").groupby(["season", "team_id"]).tail(1)
    if usual.sum() < LEAST_SHARE_IN_OWN_DIVISION * counts.sum():
        rows.leave_out(
            "game_division",
            why="Its column of divisions is not read, since teams play in several. If a name "
            "stands for a different team in each, give those teams different names.",
        )
        return games
    division = usual.reset_index("division")["division"]
    return with_fact(games, "division", division.to_dict()) if division.nunique() > 1 else games

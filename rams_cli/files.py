"""Rows as a workbook, and a ranking as Markdown."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from config.errors import RamsError
from rams_cli.columns import COLUMNS, Ordering, move, won_lost
from rams_cli.terminal import plain
from warehouse.queries import Ranking

MOST_SHEET_ROWS = 1_048_575


def write_workbook(
    path: Path, title: str, count: int, columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    if count > MOST_SHEET_ROWS:
        raise RamsError(f"A sheet cannot hold {count:,} rows. Narrow it with --league or --season.")
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float | date):
            return value
        text = WriteOnlyCell(sheet, plain(value if isinstance(value, str) else json.dumps(value)))
        text.data_type = "s"  # or =1+1 would be a formula
        return text

    sheet.append(list(columns))
    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(path)


def markdown(ranking: Ranking, title: str, ordering: Ordering, top: int) -> str:
    snapshot, rank = ranking.snapshot, ordering.rank
    teams = [team for team in ordering.sort(ranking.teams) if team["rams_rank"]][:top]
    since = ranking.teams[0]["previous_as_of"]
    rows = [
        [
            ordering.rank_title,
            "Team",
            "Record",
            *(COLUMNS[key].title for key in ordering.ratings),
            "Move",
        ],
        ["--:", ":--", *["--:"] * (len(ordering.ratings) + 2)],
        *(
            [
                COLUMNS[rank].show(team[rank]),
                _as_text(team["team"]),
                won_lost(team, bool(team["ties"])),
                *(_as_text(COLUMNS[key].show(team[key])) for key in ordering.ratings),
                move(team[f"{rank}_change"]),
            ]
            for team in teams
        ),
    ]
    method = (
        "RAMS (ramsrating.com)" if ordering.is_rams else "Andy Dolphin's model (dolphinsim.com)"
    )
    week = f"week {snapshot['week']} of {snapshot['season']}"
    moves = f", with moves since {since}" if since else ""
    lines = "".join(f"| {' | '.join(row[: None if since else -1])} |\n" for row in rows)
    return (
        f"**{_as_text(title)}: top {len(teams)}, {week}**\n\n{lines}\n"
        f"Through {snapshot['as_of']}{moves}. By {method}.\n"
    )


def _as_text(text: str) -> str:
    """Entities are the one escape that every forum's Markdown reads."""
    return re.sub(r"[&<>\\`*_\[\]|~#@$^!:]", lambda mark: f"&#{ord(mark[0])};", plain(text))

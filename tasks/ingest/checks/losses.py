"""Noticing that a file has lost a column or a fact that it had."""

from typing import TypedDict

import pandas as pd

from config.errors import in_runs
from rams_core.games import PLAYED, SIDES
from rams_core.names import some_of
from tasks.ingest.rows import Rows

# By column of the games, what a reader would call it.
FACTS = {
    "is_neutral": "neutral sites",
    "is_postseason": "playoff games",
    "is_non_conference": "games outside the conference",
    "round": "rounds",
    "tournament": "tournaments",
    "decided_in": "overtime",
    "shootout_winner": "shoot-outs",
    "spread_line": "betting lines",
    "total_line": "betting totals",
    **{
        f"{side}_{column}": words
        for side in SIDES
        for column, words in {
            "division": "divisions",
            "conference": "conferences",
            "group_name": "groups",
            "odds": "betting odds",
            "shots": "shots",
            "starter": "starters",
        }.items()
    },
}
FEWEST_LOST = 3  # fewer may be corrections
NOT_THE_FILES = ["extra_cells", "lone_cell"]


class Contents(TypedDict):
    """What a file holds, in a form that is kept from one run to the next."""

    columns: dict[str, bool]  # those that are read, and whether each has any value
    titles: dict[str, str]  # the header of every column, read or not
    account: str  # what a user is told of those
    results: dict[str, int]  # by season
    facts: dict[str, dict[str, int]]  # by season and fact, the results that have it


def contents_of(rows: Rows, games: pd.DataFrame) -> Contents:
    played = games[games["status"].isin(PLAYED)]
    facts, seasons = played.reindex(columns=list(FACTS)), played["season"].astype(str)
    counts = facts.notna().assign(**facts.select_dtypes(bool)).groupby(seasons).sum()
    return Contents(
        columns={
            name: bool(rows.cells[name].ne("").any())
            for name in rows.cells.columns.difference(NOT_THE_FILES)
        },
        titles=rows.titles,
        account=rows.account,
        results={str(season): count for season, count in seasons.value_counts().to_dict().items()},
        facts={
            str(season): dict(zip(FACTS, map(int, row), strict=True))
            for season, row in counts.iterrows()
        },
    )


def losses(before: Contents, now: Contents) -> str | None:
    """Returns what is gone, in words: columns that had values, and most of a season's fact."""
    # A column that was known by its values is not lost when they change.
    titles = {
        name: before.get("titles", {}).get(name, name)
        for name, is_filled in before["columns"].items()
        if is_filled
    }
    gone = [
        title
        for name, title in titles.items()
        if name not in now["columns"] and title not in now["titles"].values()
    ]
    parts = [f"the column{'s' if gone[1:] else ''} {some_of(gone)}"] if gone else []
    if lost := [
        (words, int(season))
        for season in before["facts"].keys() & now["facts"].keys()
        for fact, words in FACTS.items()
        if _is_mostly_lost(before, now, season, fact)
    ]:
        facts, seasons = (sorted(set(column)) for column in zip(*lost, strict=True))
        parts.append(f"the {some_of(facts)} of season {in_runs(seasons)}")
    return ", and ".join(parts) or None


def _is_mostly_lost(before: Contents, now: Contents, season: str, fact: str) -> bool:
    share_left = min(1, now["results"][season] / before["results"][season])
    expected = before["facts"][season].get(fact, 0) * share_left
    return expected - now["facts"][season][fact] >= max(FEWEST_LOST, expected / 2)

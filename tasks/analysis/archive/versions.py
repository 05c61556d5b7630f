"""What made each later version of a season's days."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from math import ceil

from duckdb import DuckDBPyConnection

from rams_core.games import PLAYED, SIDES
from rams_core.grouping import grouped
from tasks.analysis.archive.diff import GameChange, game_changes, other_causes
from tasks.analysis.archive.renames import renames
from warehouse.queries import Row, Snapshot, stored_settings
from warehouse.site import revisions

MOST_GAMES = 8
KEPT_BY_A_RENAME = "game_date", "home_score", "away_score", "is_neutral", "status"
NO_OTHER_CAUSE = "No setting or result changed, but the week's number did."


def causes(db: DuckDBPyConnection, snapshots: Sequence[Snapshot]) -> dict[int, list[str]]:
    """Returns why each snapshot was made, in sentences.

    `snapshots` are one season's, or those that its window spans, by day and version.
    """
    pairs = [(old, new) for old, new in pairwise(snapshots) if old["as_of"] == new["as_of"]]
    if not pairs:
        return {}
    league, season = snapshots[0]["league"], snapshots[-1]["season"]
    years = ceil(max(_window(snapshot).days for snapshot in snapshots) / 365)
    every_state = revisions(db, league, snapshots[0]["season"] - years, season)
    games = grouped(((state["season"], state["game_id"]), state) for state in every_state)
    heirs = {
        rename.team_id: rename.heir_id for rename in renames(db, league) if rename.season == season
    }
    told = {}
    for (old, new), words in zip(pairs, other_causes(db, pairs), strict=True):
        touched = [states for states in games.values() if states[-1]["load_id"] > old["load_id"]]
        before, after = _results(touched, old), _results(touched, new)
        renamed = _renamed(before, after, heirs)
        changes = game_changes(*_beyond(renamed, before, after))
        told[new["snapshot_id"]] = [
            *words,
            *(f"Renamed: {was} is now {now}." for was, now in renamed.items()),
            *map(_in_words, changes[:MOST_GAMES]),
            *([f"And {len(changes) - MOST_GAMES:,} more."] if changes[MOST_GAMES:] else []),
        ] or [NO_OTHER_CAUSE]
    return told


def _results(games: Sequence[Sequence[Row]], snapshot: Snapshot) -> list[Row]:
    window = _window(snapshot)
    known = (
        [state for state in states if state["load_id"] <= snapshot["load_id"]] for states in games
    )
    return [
        game
        for *_, game in filter(None, known)
        if game["status"] in PLAYED
        and game["game_date"] <= snapshot["as_of"]
        and not (window and game["game_date"] <= snapshot["as_of"] - window)
        and not game["is_withdrawn"]
    ]


def _window(snapshot: Snapshot) -> timedelta:
    return timedelta(stored_settings(snapshot).get("window_days") or 0)


def _renamed(before: list[Row], after: list[Row], heirs: dict[str, str]) -> dict[str, str]:
    """Returns the new name of each team that has one, by its old name."""
    old, new = (
        {game[f"{side}_team_id"]: game[f"{side}_team"] for game in games for side in SIDES}
        for games in (before, after)
    )
    now = {name: new.get(key) or new.get(heirs.get(key, ""), name) for key, name in old.items()}
    return {was: name for was, name in now.items() if was != name}


def _beyond(renamed: dict[str, str], before: list[Row], after: list[Row]) -> list[list[Row]]:
    """Returns the results before and after, less those that differ by the new names alone."""

    def facts(game: Row) -> tuple[object, ...]:
        names = (renamed.get(game[f"{side}_team"], game[f"{side}_team"]) for side in SIDES)
        return *names, *(game[key] for key in KEPT_BY_A_RENAME)

    same = set(map(facts, before)) & set(map(facts, after)) if renamed else ()
    return [[game for game in games if facts(game) not in same] for games in (before, after)]


def _in_words(change: GameChange) -> str:
    texts = " became ".join(filter(None, (change.game_before, change.game)))
    return f"{change.change.title()}: {texts}."

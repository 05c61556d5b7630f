"""What made each later version of a season's days."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from duckdb import DuckDBPyConnection

from tasks.analysis.diff import GameChange, game_changes, other_causes
from warehouse.games import PLAYED
from warehouse.queries import Row, Snapshot
from warehouse.site import revisions
from warehouse.snapshots import snapshots_with_methods

MOST_GAMES = 8
NO_OTHER_CAUSE = "No setting or result of this season changed. A week's number or a past game did."


def causes(db: DuckDBPyConnection, snapshots: Sequence[Snapshot]) -> dict[int, list[str]]:
    """By snapshot, in sentences. `snapshots` are one season's, by day and version."""
    pairs = [(a, b) for a, b in pairwise(snapshots) if a["as_of"] == b["as_of"]]
    if not pairs:
        return {}
    ids = [one["snapshot_id"] for pair in pairs for one in pair]
    held = {one[0]["snapshot_id"]: one for one in snapshots_with_methods(db, ids)}
    games = defaultdict(list)
    for revision in revisions(db, snapshots[0]["league"], snapshots[0]["season"]):
        games[revision["game_id"]].append(revision)
    found = {}
    for old, new in pairs:
        touched = [own for own in games.values() if own[-1]["load_id"] > old["load_id"]]
        changes = game_changes(_results(touched, old), _results(touched, new))
        words = other_causes(held[old["snapshot_id"]], held[new["snapshot_id"]])
        words += map(_in_words, changes[:MOST_GAMES])
        words += [f"And {len(changes) - MOST_GAMES:,} more."] * (len(changes) > MOST_GAMES)
        found[new["snapshot_id"]] = words or [NO_OTHER_CAUSE]
    return found


def _results(games: Sequence[Sequence[Row]], snapshot: Snapshot) -> list[Row]:
    known = ([one for one in own if one["load_id"] <= snapshot["load_id"]] for own in games)
    return [
        game
        for *_, game in filter(None, known)
        if game["status"] in PLAYED
        and game["game_date"] <= snapshot["as_of"]
        and not game["is_withdrawn"]
    ]


def _in_words(change: GameChange) -> str:
    texts = " became ".join(filter(None, (change.game_before, change.game)))
    return f"{change.change.title()}: {texts}."

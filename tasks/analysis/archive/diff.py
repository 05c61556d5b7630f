"""What differs between two snapshots of a season: the games, and who moved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from rams_core.methods.catalogue import METHODS
from rams_core.names import some_of
from tasks.analysis.answers import Answer, Rows, as_rows
from tasks.analysis.question import Question
from tasks.analysis.ratings.orderings import Ordering, ordering_by
from tasks.analysis.ratings.ranking import gap_in, own_ranking
from tasks.analysis.source import LeagueSource
from warehouse.games import GAME_COLUMNS, results_behind
from warehouse.queries import Row, Snapshot, stored_settings
from warehouse.rankings import Ranking, When, find_ranking, ranking_before
from warehouse.snapshots import BUBBLE_METHOD, seasons_corrected_since, snapshots_with_methods

# What a correction can change in a game, beside its date and score.
DETAILS = (
    "home_team_id",
    "away_team_id",
    "home_division",
    "away_division",
    "home_conference",
    "away_conference",
    "week",
)


class Move(NamedTuple):
    team_id: str
    team: str
    rank_before: int | None
    rank: int | None
    rank_change: int | None
    ratings: dict[str, tuple[float | None, float | None]]  # before and after, by column


class GameChange(NamedTuple):
    change: str  # added, corrected or withdrawn
    game_id: str
    game_date: date
    game_before: str | None
    game: str | None


@dataclass(frozen=True, repr=False)
class Difference(Answer):
    before: Ranking
    after: Ranking
    ordering: Ordering
    moves: list[Move]
    games: list[GameChange]
    notices: list[str]

    @property
    def title(self) -> str:
        return (
            f"{self.after.snapshot['league']}, season {self.after.season_name}: "
            f"{_name(self.before)} to {_name(self.after)}"
        )

    @property
    def rows(self) -> Rows:
        rank = self.ordering.rank
        moves = [
            {"change": "moved", "team_id": move.team_id, "team": move.team}
            | {f"{rank}_before": move.rank_before, rank: move.rank}
            | {f"{rank}_change": move.rank_change}
            | {
                key: value
                for name, (before, after) in move.ratings.items()
                for key, value in ((f"{name}_before", before), (name, after))
            }
            for move in self.moves
        ]
        return [*moves, *(game._asdict() for game in self.games)]


def diff(source: LeagueSource, asked: Question, old: When, new: When) -> Difference:
    db, league, season = source.archive_for("diff"), source.name, asked.season
    ordering = ordering_by(asked.by or own_ranking(db, source.settings, league))
    after = find_ranking(db, league, **When(season=season) | new)
    day = When(season=after.snapshot["season"], as_of=after.snapshot["as_of"])
    # A version with no day is a version of the other side's day.
    known = When(season=season) if old.get("as_of") else day
    before = find_ranking(db, league, **known | old) if old else ranking_before(db, after)
    if before.snapshot == after.snapshot and after.unrated_day:
        raise RamsError(
            f"The nearest snapshot to both days is {_name(after)}. "
            f"`rams backfill {league}` rates every game day."
        )
    if before.snapshot["season"] != day["season"]:
        raise RamsError(
            f"{_name(before)} and {_name(after)} are in different seasons. "
            f"Name two days of one season, after `rams backfill {league}` if need be."
        )
    results = (as_rows(results_behind(db, side.snapshot)) for side in (before, after))
    (causes,) = other_causes(db, [(before.snapshot, after.snapshot)])
    notices = [*causes, *filter(None, map(gap_in, (before, after)))]
    if not (season or old or new) and (others := seasons_corrected_since(db, after.snapshot)):
        notices.append(f"Season {in_runs(others)} has changed since. --season compares that one.")
    moves = _team_moves(before, after, ordering)
    return Difference(before, after, ordering, moves, game_changes(*results), notices)


def _name(ranking: Ranking) -> str:
    return "{as_of} (version {version})".format(**ranking.snapshot)


def _team_moves(before: Ranking, after: Ranking, ordering: Ordering) -> list[Move]:
    """Returns ranked teams whose rank or rating differs, the longest moves first."""
    old, new = ({team["team_id"]: team for team in side.teams} for side in (before, after))
    rank, moves = ordering.rank, []
    # RAMS prints the Point Rating first, and goes by Winning Propensity and its logarithm.
    names = ordering.ratings[0], ordering.rating.removeprefix("log10_"), ordering.rating
    for team_id, team in (old | new).items():
        was, now = old.get(team_id, {}), new.get(team_id, {})
        ranks = was.get(rank), now.get(rank)
        ratings = {name: (was.get(name), now.get(name)) for name in names}
        gaps = (abs((then or 0) - (since or 0)) for then, since in ratings.values())
        if any(ranks) and (ranks[0] != ranks[1] or max(gaps) >= 1e-9):
            change = was[rank] - now[rank] if all(ranks) else None
            moves.append(Move(team_id, team["team"], *ranks, change, ratings))
    return sorted(moves, key=lambda move: (-abs(move.rank_change or 0), move.rank or 0))


def game_changes(before: Iterable[Row], after: Iterable[Row]) -> list[GameChange]:
    compared = [column for column in GAME_COLUMNS if column != "decided_in"]
    old, new = (
        {game["game_id"]: {key: game[key] for key in compared} for game in games}
        for games in (before, after)
    )
    changes = []
    for game_id, game in (old | new).items():
        was, now = old.get(game_id), new.get(game_id)
        if was != now:
            looks_alike = was and now and _summary(was) == _summary(now)
            details = [key for key in DETAILS if looks_alike and old[game_id][key] != game[key]]
            change = "corrected" if was and now else "added" if now else "withdrawn"
            texts = (_summary(side, *details) if side else None for side in (was, now))
            changes.append(GameChange(change, game_id, game["game_date"], *texts))
    return sorted(changes, key=lambda change: (change.game_date, change.game_id))


def other_causes(
    db: DuckDBPyConnection, pairs: Sequence[tuple[Snapshot, Snapshot]]
) -> Iterator[list[str]]:
    """Yields, for each pair, the changes of settings or of methods, which move ratings with no
    change of games."""
    ids = [snapshot["snapshot_id"] for pair in pairs for snapshot in pair]
    made_from = {held.snapshot_id: held for _, held in snapshots_with_methods(db, ids)}
    for pair in pairs:
        (old, was), (new, now) = ((stored_settings(s), made_from[s["snapshot_id"]]) for s in pair)
        if was.methods.get(BUBBLE_METHOD) == now.methods.get(BUBBLE_METHOD):  # or one was not noted
            old["The last playoff place"], new["The last playoff place"] = was.bubble, now.bubble
        causes = list(_changes(sorted(old | new), old, new).values())
        in_both = [name for name in METHODS if name in was.methods and name in now.methods]
        # A release can change them all, and a line for each would bury the rest.
        if moved := _changes(in_both, was.methods, now.methods):
            first, *others = moved
            also = f" Also changed: {some_of(others)}." if others else ""
            causes.append(f"The version of {moved[first]}{also}")
        yield causes


def _changes(keys: Iterable[str], old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, str]:
    """Returns a sentence for each of the keys whose value has changed."""
    values = {key: (old.get(key), new.get(key)) for key in keys}
    return {
        key: f"{key} went from {'unset' if was is None else was} to "
        f"{'unset' if now is None else now}."
        for key, (was, now) in values.items()
        if was != now
    }


def _summary(game: Mapping[Any, Any], *details: str) -> str:
    notes = [
        *(["neutral"] if game["is_neutral"] else []),
        *(["forfeit"] if game["status"] == "forfeit" else []),
        *(f"{key} {game[key] or 'none'}" for key in details),
    ]
    text = "{game_date:%F} {home_team} {home_score}-{away_score} {away_team}".format(**game)
    return f"{text} ({', '.join(notes)})" if notes else text

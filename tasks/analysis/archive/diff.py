"""What differs between two snapshots of a season: the games, and who moved."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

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
from warehouse.snapshots import BUBBLE_METHOD, Held, seasons_corrected_since, snapshots_with_methods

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
        season = f"{self.after.snapshot['league']}, season {self.after.season_name}"
        return f"{season}: {_name(self.before)} to {_name(self.after)}"

    @property
    def rows(self) -> Rows:
        rank, moves = self.ordering.rank, list[Row]()
        for move in self.moves:
            row: Row = {"change": "moved", "team_id": move.team_id, "team": move.team}
            row |= {
                f"{rank}_before": move.rank_before,
                rank: move.rank,
                f"{rank}_change": move.rank_change,
            }
            for name, (before, after) in move.ratings.items():
                row |= {f"{name}_before": before, name: after}
            moves.append(row)
        return moves + [game._asdict() for game in self.games]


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
    sides = snapshots_with_methods(db, [side.snapshot["snapshot_id"] for side in (before, after)])
    held = {snapshot["snapshot_id"]: (snapshot, methods) for snapshot, methods in sides}
    causes = other_causes(*(held[side.snapshot["snapshot_id"]] for side in (before, after)))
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
        is_same = ranks[0] == ranks[1] and max(gaps) < 1e-9
        if any(ranks) and not is_same:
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
        if was == now:
            continue
        others = []
        if was and now and _summary(was) == _summary(now):
            others = [key for key in DETAILS if was[key] != now[key]]
        change = "corrected" if was and now else "added" if now else "withdrawn"
        texts = (_summary(side, *others) if side else None for side in (was, now))
        changes.append(GameChange(change, game_id, game["game_date"], *texts))
    return sorted(changes, key=lambda change: (change.game_date, change.game_id))


def other_causes(*sides: tuple[Snapshot, Held]) -> list[str]:
    """Returns changes of settings or of methods, which move ratings with no change of games."""
    (old, was), (new, now) = ((stored_settings(snapshot), held) for snapshot, held in sides)
    if was.methods.get(BUBBLE_METHOD) == now.methods.get(BUBBLE_METHOD):  # or one was not noted
        old["The last playoff place"], new["The last playoff place"] = was.bubble, now.bubble
    causes = [
        _change(key, old.get(key), new.get(key))
        for key in sorted(old | new)
        if old.get(key) != new.get(key)
    ]
    # A release can change them all, and a line for each would bury the rest.
    names = dict.fromkeys([*METHODS, *was.methods, *now.methods])
    if moved := [name for name in names if was.methods.get(name) != now.methods.get(name)]:
        first, *others = moved
        words = _change(f"The version of {first}", was.methods.get(first), now.methods.get(first))
        causes.append(f"{words} Also changed: {some_of(others)}." if others else words)
    return causes


def _change(name: str, *values: object) -> str:
    old, new = ("unset" if value is None else value for value in values)
    return f"{name} went from {old} to {new}."


def _summary(game: Mapping[Any, Any], *details: str) -> str:
    score = f"{game['home_score']}-{game['away_score']}"
    notes = [
        *["neutral"] * game["is_neutral"],
        *["forfeit"] * (game["status"] == "forfeit"),
        *(f"{key} {game[key] or 'none'}" for key in details),
    ]
    text = f"{game['game_date']:%F} {game['home_team']} {score} {game['away_team']}"
    return f"{text} ({', '.join(notes)})" if notes else text

"""The best seasons of all time, one franchise's seasons, and the greatest upsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Literal

from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from tasks.analysis.answers import Answer
from tasks.analysis.teams import find_team
from tasks.ingest.names import folded
from warehouse import history
from warehouse.queries import Row, stored_settings, unknown_league
from warehouse.rankings import find_ranking

USUAL_TOP = 25


@dataclass(frozen=True, repr=False)
class AllTime(Answer):
    kind: Literal["seasons", "team", "upsets"]
    sport: str | None
    heading: str
    found: list[Row]
    notices: Sequence[str] = ()

    @property
    def title(self) -> str:
        return self.heading

    @property
    def rows(self) -> list[Row]:
        return self.found

    @property
    def printed(self) -> list[str]:
        games = ["game_date", "home_team", "away_team", "home_score", "away_score", "p_winner"]
        return ["all_time_rank", "season", "team", "wins", "losses", "dominance", *games]


def all_time(
    db: DuckDBPyConnection, league: str, team: str | None, upsets: bool, top: int | None
) -> AllTime:
    if top is not None and top < 1:
        raise RamsError("top must be 1 or more.")
    if not (every := history.team_seasons(db, league)):
        raise unknown_league(db, league)
    span = f"{league}, {in_runs(sorted({row['season'] for row in every}))}"
    sport = stored_settings(find_ranking(db, league).snapshot).get("sport")
    team_id = _franchise(every, team, league) if team else None
    own = sorted((row for row in every if row["team_id"] == team_id), key=itemgetter("season"))
    if upsets:
        whose = f" in the games of {own[-1]['team']}" if own else ""
        games = history.upsets(db, league, team_id, top or USUAL_TOP)
        return AllTime("upsets", sport, f"{span}: the greatest upsets{whose}", games)
    if own:
        names = [
            f"{name} ({in_runs([row['season'] for row in rows])})"
            for name, rows in groupby(own, itemgetter("team"))
        ]
        chosen = sorted(own, key=lambda row: -(row["dominance"] or 0))[:top] if top else own
        return AllTime("team", sport, f"{league}: {', then '.join(names)}", chosen)
    finished = [row for row in every if row["is_finished"]]
    notices = [f"Season {every[-1]['season']} is still being played, and is not ranked."]
    best = (finished or sorted(every, key=lambda row: -(row["dominance"] or 0)))[: top or USUAL_TOP]
    is_left_out = 0 < len(finished) < len(every)
    return AllTime("seasons", sport, f"{span}: the best seasons", best, notices * is_left_out)


def _franchise(seasons: Sequence[Row], text: str, league: str) -> str:
    """By its id or today's name, or else by any name that it has had."""
    ordered = sorted(seasons, key=itemgetter("season"))
    last = {row["team_id"]: row for row in ordered}
    is_its = [row for row in ordered if folded(text) == folded(row["team"])]
    today = [row for row in is_its if row["season"] == ordered[-1]["season"]]
    named = {row["team_id"]: row for row in today or is_its}
    return str(
        find_team(list((named if text not in last and named else last).values()), text, league)[
            "team_id"
        ]
    )

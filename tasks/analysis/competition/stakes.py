"""What each coming game means for the odds of its two teams, or for those of one team."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter
from statistics import NormalDist
from typing import NamedTuple, cast

import numpy as np

from rams_core.competition.odds.simulation import Chances
from rams_core.competition.season import SeasonState
from rams_core.games import pairs_of
from rams_core.grouping import grouped
from rams_core.schedule import Floats
from tasks.analysis.answers import SHOWN_DAYS, as_rows
from warehouse.queries import AnyRow, Row
from warehouse.rows import Stake

GAME = ("game_id", "game_date", "home_team_id", "home_team", "away_team_id", "away_team")
LEAST_SEASONS = 30  # with a result, for odds to be given on it
FALSE_ALARMS = 0.05  # to expect among all of a week's games, teams and outcomes


class Coming(NamedTuple):
    number: int  # in `Chances`
    game: Row
    way: int  # -1 if it is turned round there
    is_a_tie: bool  # of the playoffs


class Open(NamedTuple):
    """An outcome of one team that is not settled."""

    team_id: str
    name: str
    is_feared: bool
    is_a_headline: bool
    is_the_end: bool  # the title, which is all that a playoff game is said to move


def open_outcomes(now: SeasonState, chances: Chances) -> dict[Open, float]:
    """Returns every team's outcomes that are not settled, each with its chance."""
    ids, is_open = now.position.ids, now.teams["is_in"].to_numpy(bool) & ~chances.is_settled
    return {
        Open(
            ids[team],
            outcome.name,
            outcome.is_feared,
            bool(outcome.title),
            bool(outcome.is_the_knockouts_end),
        ): float(chances.probability[at, team])
        for at, outcome in enumerate(chances.outcomes)
        for team in np.flatnonzero(is_open[at]).tolist()
    }


def teams_at_stake(now: SeasonState, team_id: str | None) -> np.ndarray:
    """Returns, per coming game, the number of that team, or else those of the game's own."""
    each = [
        *pairs_of(now.owed.fixtures),
        *pairs_of(now.title_games),
        *(tie.known_teams for tie in now.known_pairings),
    ]
    number = {team: at for at, team in enumerate(now.teams["team_id"])}
    watched = [[number[team] for team in ([team_id] if team_id else pair)] for pair in each]
    return np.array(watched, int).reshape(len(each), 1 if team_id else 2)


def stakes_of(now: SeasonState, chances: Chances, watched: np.ndarray) -> list[Stake]:
    """Returns a row per game, team and open outcome. In the playoffs, that is only the title."""
    chance_of, coming = open_outcomes(now, chances), list(coming_games(now))
    headlines = [outcome for outcome in chance_of if outcome.is_a_headline]
    by_team = grouped((outcome.team_id, outcome) for outcome in headlines)
    clear = clear_at(len(soon(games_of_interest(now, coming))) * len(headlines))
    rows = [
        {"league": now.league, "season": now.season, "as_of": now.day}
        | game
        | {"team_id": outcome.team_id, "team": now.names[outcome.team_id]}
        | stake_of(
            game,
            outcome,
            chance_of[outcome],
            chances.seasons_with[::way, at],
            chances.given[outcome.name][::way, at, place],
            clear,
        )
        for at, game, way, is_a_tie in coming
        for place, team in enumerate(watched[at])
        for outcome in by_team.get(now.position.ids[team], ())
        if outcome.is_the_end or not is_a_tie
    ]
    return cast(list[Stake], rows)


def games_of_interest(now: SeasonState, coming: Iterable[Coming]) -> list[Row]:
    """Returns the coming games that have a team with odds, and how each is simulated."""
    listed = set(now.teams["team_id"][now.teams["is_in"]])
    return [
        game
        | {"number": number, "way": way, "as_of": now.day, "is_a_tie": is_a_tie}
        | {"is_in_table": number < len(now.owed.fixtures)}
        for number, game, way, is_a_tie in coming
        if listed & {game["home_team_id"], game["away_team_id"]}
    ]


def soon(stakes: Sequence[AnyRow]) -> list[AnyRow]:
    """Returns the next week's games, and those overdue.

    If none to come has a known day, it is all of them.
    """
    ahead = [row["game_date"] for row in stakes if (row["game_date"] or date.min) > row["as_of"]]
    end = min(ahead) + timedelta(SHOWN_DAYS) if ahead else None
    return [row for row in stakes if not end or (row["game_date"] or date.max) < end]


def _swing(stake: Stake) -> float:
    return stake["swing"] or 0


def to_root_for(stakes: Sequence[Stake]) -> list[Stake]:
    """Returns the next week's games that clearly move what one team has most at stake."""
    stakes = sorted(soon(stakes), key=_swing, reverse=True)
    return [row for row in stakes if row["outcome"] == stakes[0]["outcome"] and row["root_for"]]


def weightiest(stakes: Sequence[Stake]) -> list[list[Stake]]:
    """Returns the next week's games by what hangs on them, each with its teams' largest stakes."""
    games = [
        [max(side, key=_swing) for _, side in groupby(rows, itemgetter("team_id"))]
        for _, rows in groupby(soon(stakes), itemgetter("game_id", "home_team_id", "away_team_id"))
    ]
    return sorted(games, key=lambda sides: -sum(map(_swing, sides)))


def given_each_result(stake: Stake, is_home: bool) -> list[float | None]:
    """Returns the chance if one side of the game wins, if it ties, and if it loses."""
    chances = [stake["p_if_home_win"], stake["p_if_tie"], stake["p_if_away_win"]]
    return chances if is_home else chances[::-1]


def clear_at(comparisons: int) -> float:
    """Returns the standard errors that one of so many differences must pass, to be no accident."""
    return -NormalDist().inv_cdf(FALSE_ALARMS / 2 / max(comparisons, 1))


def stake_of(
    game: Row, outcome: Open, chance: float, seasons: Floats, happened: Floats, clear: float
) -> Row:
    home, tie, away = (
        float(a / b) if b >= LEAST_SEASONS else None for a, b in zip(happened, seasons, strict=True)
    )
    row: Row = {"outcome": outcome.name, "probability": float(chance)}
    row |= {"p_if_home_win": home, "p_if_tie": tie, "p_if_away_win": away}
    if home is None or away is None:
        return row | {"swing": None, "root_for": None}
    swing, error = abs(home - away), np.sqrt(chance * (1 - chance) * (1 / seasons[::2]).sum())
    helps = game["home_team" if (home > away) != outcome.is_feared else "away_team"]
    return row | {"swing": swing, "root_for": helps if swing > clear * error else None}


def coming_games(now: SeasonState) -> Iterator[Coming]:
    games = [*as_rows(now.owed.fixtures[list(GAME)]), *as_rows(now.title_games[list(GAME)])]
    for at, game in enumerate(games):
        yield Coming(at, game if game["game_id"] else game | {"game_date": None}, 1, False)
    for at, tie in enumerate(now.known_pairings, start=len(games)):
        if not tie.winner:
            (game,) = as_rows(now.next_game(tie).reindex(columns=GAME))
            yield Coming(at, game, 1 if game["home_team_id"] == tie.teams[0] else -1, True)

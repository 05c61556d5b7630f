"""A league's newest forecasts: its coming games, and its projected records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from rams_core.notices import count_is
from tasks.analysis.answers import Answer, Rows
from tasks.analysis.question import Question
from tasks.analysis.source import LeagueSource
from warehouse import forecasts
from warehouse.draws import rows_between_places
from warehouse.queries import Row, stored_settings
from warehouse.rows import Forecast, ForecastSet

LATER = "will be forecast once both teams are named. `rams bracket` gives each tie's chances."


@dataclass(frozen=True, repr=False)
class Outlook(Answer):
    made: ForecastSet
    games: list[Forecast]
    teams: list[Row]  # of projections
    overdue: int  # or postponed: games that the projections play out, and that are not in `games`
    notices: Sequence[str] = ()
    is_stored: bool = True

    printed = ("game_date", "home_team", "away_team", "expected_margin", "p_home_win", "p_tie")

    @property
    def title(self) -> str:
        league, day = self.made["league"], self.made["as_of"]
        return f"{league}, from results through {day}" if day else f"{league}, before any result"

    @property
    def rows(self) -> Rows:
        return self.games

    @property
    def ranked_teams(self) -> list[Row]:
        division = stored_settings(self.made)["ranked_division"]
        return [team for team in self.teams if division in (None, (team["division"] or "").lower())]


def ask_outlook(
    source: LeagueSource, asked: Question, pair: Sequence[str] = (), is_neutral: bool = False
) -> Outlook:
    """Returns forecasts of the coming games, or else of `pair` with the first at home."""
    if len(pair) not in (0, 2):
        raise RamsError("Name no team for the coming games, or two for a pairing.")
    if pair and (asked.week is not None or asked.top):
        raise RamsError("A pairing takes no week or top.")
    db = source.archive_for("predict")
    if pair or asked.as_of or asked.adjustments:
        from tasks.analysis.forecasts.asked_forecasts import fresh_outlook  # it needs pandas

        coming = fresh_outlook(source, asked, pair, is_neutral)
    else:
        coming = stored_outlook(db, source.name)
    if pair:
        return coming
    if not asked.as_of and (count := rows_between_places(db, source.name, coming.made["as_of"])):
        words = f"{count_is(count, 'game')} listed with a place in the draw for a team, and {LATER}"
        coming = replace(coming, notices=[*coming.notices, words])
    return _narrowed(db, coming, asked.week, asked.top)


def stored_outlook(db: DuckDBPyConnection, league: str) -> Outlook:
    made = forecasts.required_set(db, league)
    games, teams = forecasts.coming_games(db, made), forecasts.projected_records(db, made)
    return Outlook(made, games, teams, forecasts.games_left(db, made) - len(games))


def _narrowed(db: DuckDBPyConnection, now: Outlook, week: int | None, top: int | None) -> Outlook:
    """Returns one week's games, and those of the teams that the forecast rates best."""
    games, teams = now.games, now.teams
    if week is not None:
        season = games[0]["season"] if games else teams[-1]["season"]
        coming = {g["game_id"]: g for g in games if (g["season"], g["week"]) == (season, week)}
        made = forecasts.week_of(db, now.made["league"], season, week) if now.is_stored else []
        games = [game for game in made if game["game_id"] not in coming] + [*coming.values()]
        if not games:
            raise RamsError(
                f"No game of week {week} of {season} "
                f"{'was forecast ahead' if now.is_stored else 'is to come'}. "
                "`rams backtest --per-game` has what would have been said."
            )
    if top is not None:
        best = sorted(now.ranked_teams, key=lambda team: -team["forecast_rating"])
        teams = [t for t in teams if t in [o for o in best if o["season"] == t["season"]][:top]]
        best_keys = {(team["season"], team["team_id"]) for team in teams}
        games = [
            g
            for g in games
            if best_keys & {(g["season"], g["home_team_id"]), (g["season"], g["away_team_id"])}
        ]
        if week is not None and not games:
            raise RamsError(f"No team of the top {top} plays in week {week}.")
    return replace(now, games=sorted(games, key=lambda game: game["game_date"]), teams=teams)

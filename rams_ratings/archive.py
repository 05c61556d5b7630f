"""A published archive, read-only. Each question imports what it needs, so queries start quickly."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from config.models import Settings
from rams_ratings.keywords import (
    OF_A_RANKING,
    OF_A_SNAPSHOT,
    OF_A_TABLE,
    OF_FORECASTS,
    OF_ODDS,
    Season,
    YearsByLeague,
    as_rams_errors,
    question_of,
    season_of,
    seasons_of,
    snapshot_of,
)
from tasks.analysis.answers import as_frame, framed
from tasks.analysis.archive.status import HealthReport, status
from tasks.analysis.forecasts.predict import Outlook, ask_outlook
from tasks.analysis.question import Question
from tasks.analysis.ratings.asked_ranking import ask_listing, ask_ranking
from tasks.analysis.ratings.ranking import Listing
from tasks.analysis.source import ArchiveSource
from warehouse.files import open_published
from warehouse.games import season_years, with_whole_scores
from warehouse.queries import rated_leagues
from warehouse.rankings import When
from warehouse.users_sql import failing_clearly, run_query, view

if TYPE_CHECKING:
    import pandas as pd

    from tasks.analysis.archive.diff import Difference
    from tasks.analysis.archive.verify import Verification
    from tasks.analysis.forecasts.backtest import Backtest
    from tasks.analysis.ratings.compare import Comparison
    from tasks.analysis.ratings.explain import Explanation
    from tasks.analysis.ratings.side_by_side import SideBySide
    from tasks.report.notebook import Plot

Answered = TypeVar("Answered")


class Archive:
    """A data folder or a published file. It is opened for each call, which sees the newest run.

    A call's keywords are named as its command's options are, such as `season`, `as_of` and
    `what_if`. Days and times may be ISO text. Failures raise `RamsError`.
    """

    def __init__(self, path: str | Path = "rams-data", settings: Settings | None = None) -> None:
        self.path = Path(path).expanduser().absolute()
        self.settings = settings or Settings(data_dir=self.path)
        if settings is None and not self.path.exists():
            raise RamsError(f"There is no archive at {self.path}. Name a data folder or a file.")

    def __repr__(self) -> str:
        return f"Archive({str(self.path)!r})"

    def ranking(self, league: str, **choice: Any) -> pd.DataFrame:
        """Returns one row per team, as `rams show --format csv` prints them. See `listing`."""
        return framed(self._ask(league, ask_ranking, self._question(league, choice, OF_A_RANKING)))

    def standings(self, league: str, **choice: Any) -> pd.DataFrame:
        """Returns the league's table, with one row per team."""
        from tasks.analysis.competition.asked_tables import ask_table

        return framed(self._ask(league, ask_table, self._question(league, choice, OF_A_TABLE)))

    def bracket(self, league: str, **choice: Any) -> pd.DataFrame:
        """Returns one row per playoff tie."""
        from tasks.analysis.competition.asked_tables import ask_bracket

        return framed(self._ask(league, ask_bracket, self._question(league, choice, OF_A_TABLE)))

    def odds(self, league: str, **choice: Any) -> pd.DataFrame:
        """Returns one row per team and outcome, on one day."""
        from tasks.analysis.competition.asked_odds import ask_odds

        return framed(self._ask(league, ask_odds, self._question(league, choice, OF_ODDS)))

    def stakes(self, league: str, team: str | None = None, **choice: Any) -> pd.DataFrame:
        """Returns, by each coming game's result, the odds of its two teams, or else of `team`."""
        from tasks.analysis.competition.asked_odds import ask_odds

        return as_frame(
            self._ask(
                league, ask_odds, self._question(league, choice, OF_ODDS), team, "season"
            ).stakes
        )

    def history(
        self,
        league: str,
        team: str | None = None,
        *,
        upsets: bool = False,
        top: int | None = None,
        by: str | None = None,
    ) -> pd.DataFrame:
        """Returns the best seasons of all time, or one franchise's; or else the greatest
        `upsets`."""
        from tasks.analysis.archive.all_time import all_time

        return framed(
            self._ask(league, all_time, question_of({"top": top, "by": by}), team, upsets)
        )

    def plot(self, league: str, team: str | None = None, *, kind: str | None = None) -> Plot:
        """Returns a chart across the seasons, which a notebook draws.

        It is of a team's rating, or else of one `kind`: leaders, conferences or correlation_factor.
        """
        from tasks.report.notebook import plot

        return self._ask(league, plot, team, kind)

    def games(self, league: str | None = None, season: Season | None = None) -> pd.DataFrame:
        return self.view("games", league, season)

    def teams(self, league: str | None = None, season: Season | None = None) -> pd.DataFrame:
        return self.view("teams", league, season)

    def forecasts(self, league: str | None = None, season: Season | None = None) -> pd.DataFrame:
        return self.view("forecasts", league, season)

    def view(
        self, name: str, league: str | None = None, season: Season | None = None
    ) -> pd.DataFrame:
        number = season_of(season, partial(self.season_years, [league] if league else []))
        with self.connect() as db:
            frame: pd.DataFrame = view(db, name, league, number).df()
            return with_whole_scores(frame) if "home_score" in frame else frame

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        """Returns a query's rows. Each ? in the query takes one of `parameters`."""
        values = [one.item() if hasattr(one, "item") else one for one in parameters]  # as NumPy's
        with self.connect() as db:
            return run_query(db, query, values).df()

    def listing(self, league: str, **choice: Any) -> Listing:
        """Returns the answer that `rams show` prints.

        `by` is the league's own ranking unless given. The parts that ranks may be counted within
        are `division`, `conference` and `group`.
        """
        return self._ask(league, ask_listing, self._question(league, choice, OF_A_RANKING))

    def explain(self, league: str, team: str, **choice: Any) -> Explanation:
        from tasks.analysis.ratings.explain import explain

        return self._ask(league, explain, self._question(league, choice, OF_A_SNAPSHOT), team)

    def compare(
        self, league: str, team: str | None = None, other: str | None = None, **choice: Any
    ) -> Comparison | SideBySide:
        """Returns two teams side by side, or with none, each ranking in `by` and `poll`."""
        from tasks.analysis.ratings.compare import compare_teams
        from tasks.analysis.ratings.side_by_side import side_by_side

        if team and other:
            return self._ask(
                league, compare_teams, self._question(league, choice, OF_A_SNAPSHOT), team, other
            )
        if team or other:
            raise RamsError("Name two teams, or none to compare rankings.")
        by = choice.pop("by", None) or ()
        asked = self._question(league, choice, (*OF_A_SNAPSHOT, "top", "poll"))
        return self._ask(league, side_by_side, asked, [by] if isinstance(by, str) else by)

    def diff(
        self,
        league: str,
        before: When | str | date | None = None,
        after: When | str | date | None = None,
        *,
        season: Season | None = None,
        by: str | None = None,
    ) -> Difference:
        from tasks.analysis.archive.diff import diff

        asked = self._question(league, {"season": season, "by": by})
        return self._ask(league, diff, asked, snapshot_of(before), snapshot_of(after))

    def predict(self, league: str, *teams: str, neutral: bool = False, **choice: Any) -> Outlook:
        """Returns forecasts of the coming games, or of a home team and a visitor.

        `top` keeps the best teams' games.
        """
        return self._ask(
            league, ask_outlook, self._question(league, choice, OF_FORECASTS), teams, neutral
        )

    def backtest(self, league: str, seasons: Sequence[Season] = ()) -> Backtest:
        from tasks.analysis.forecasts.backtest import backtest

        return self._ask(league, backtest, self._seasons([league], seasons))

    def past_forecasts(self, league: str, seasons: Sequence[Season] = ()) -> pd.DataFrame:
        """Returns each final game, as today's model forecasts it from earlier days."""
        from tasks.analysis.forecasts.backtest import past_forecasts

        return self._ask(league, past_forecasts, self._seasons([league], seasons))

    def verify(self, leagues: Sequence[str] = (), seasons: Sequence[Season] = ()) -> Verification:
        from tasks.analysis.archive.verify import verify

        leagues = [leagues] if isinstance(leagues, str) else leagues
        with self.connect() as db:
            return verify(db, leagues, self._seasons(leagues, seasons))

    def status(self, *leagues: str) -> HealthReport:
        with self.connect() as db:
            return status(db, self.settings, leagues)

    def season_years(self, leagues: Sequence[str] = ()) -> YearsByLeague:
        """Returns the years of each stored season of some leagues, or of all."""
        with suppress(RamsError), self.connect() as db:  # there is no archive before a first run
            names = leagues or self.settings.leagues or rated_leagues(db)
            return {name: season_years(db, name) for name in names}
        return {name: {} for name in leagues or self.settings.leagues}

    def _seasons(self, leagues: Sequence[str], seasons: Sequence[Season]) -> list[int]:
        return seasons_of(seasons, partial(self.season_years, leagues))

    def _question(self, league: str, choice: dict[str, Any], taken: Sequence[str] = ()) -> Question:
        if season := choice.get("season"):
            choice["season"] = season_of(season, partial(self.season_years, [league]))
        return question_of(choice, taken)

    def _ask(self, league: str, ask: Callable[..., Answered], *arguments: Any) -> Answered:
        with self.source(league) as source:
            return ask(source, *arguments)

    @contextmanager
    def connect(self) -> Iterator[DuckDBPyConnection]:
        with open_published(self.path) as db, failing_clearly(), as_rams_errors():
            yield db

    @contextmanager
    def source(self, league: str) -> Iterator[ArchiveSource]:
        with self.connect() as db:
            yield ArchiveSource(db, league, self.settings)

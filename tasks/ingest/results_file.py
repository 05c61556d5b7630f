"""One file of results, read and corrected, with no Prefect and no warehouse."""

import logging
from functools import partial

import pandas as pd

from config.addresses import shown
from config.corrections import load_corrections
from config.errors import RamsError
from config.feeds import FEEDS
from config.models import Fetch, League
from tasks.ingest.checks.impossible import check_division
from tasks.ingest.fetch.companions import read_companions
from tasks.ingest.fetch.sources import read_source
from tasks.ingest.parsing import COLUMNS, parse_file
from tasks.ingest.reconcile.corrections import Corrector
from tasks.ingest.reconcile.former_names import with_former_names
from tasks.ingest.reconcile.rulings import idle_rulings
from tasks.ingest.reconcile.team_list import with_team_list

log = logging.getLogger("rams")


class ResultsFile:
    """`season` says which file to read, where the league keeps one for each."""

    def __init__(self, league: League, season: int | None, limits: Fetch) -> None:
        url = league.url_for(season)
        self.name, body = shown(url), read_source(url, limits)
        companion, listed = read_companions(
            league, season, body, partial(read_source, limits=limits)
        )
        only = league.model_copy(update={"seasons": (season,)}) if season else league
        self._parsed = parsed = parse_file(body, self.name, only, companion=companion)
        self.league, self.shown = parsed.settled(league), parsed.shown
        self.corrections, self._has_told = load_corrections(league.corrections), False
        self._corrector = Corrector(self.corrections, league)
        games, of_names = with_former_names(parsed.games, league, listed, parsed.team_id)
        parsed.notices.extend(of_names)
        self.games = self._corrector.apply(games, parsed.team_id)
        self._corrector.note_draws(parsed.shown.values())
        if self.games.empty:
            raise RamsError(f"{self.name} has no game, so there is nothing to rate.")

    def take(self, is_wanted: pd.Series | None = None, quiet: bool = False) -> pd.DataFrame:
        """Returns some of its games, or all, with what the league's team list says of them.

        The first call that is not `quiet` logs what the user should know of those games.
        """
        league, games = self.league, self.games if is_wanted is None else self.games[is_wanted]
        games, remarks = with_team_list(games, league, self._corrector.merges)
        check_division(league, games if league.team_list else self._parsed.games, self.name)
        if not (quiet or self._has_told):
            self._has_told = True
            for remark in (*self._parsed.account.splitlines(), *remarks, *self._remarks_on(games)):
                log.warning("%s", remark)
        return games[COLUMNS].reset_index(drop=True)

    def _remarks_on(self, games: pd.DataFrame) -> list[str]:
        league, parsed = self.league, self._parsed
        every_season = None if league.has_file_per_season else set(self.games["season"].tolist())
        remarks = [
            *parsed.rows_set_aside(self.name, set(games["season"])),
            *idle_rulings(league, self.corrections, every_season),
            *filter(None, [FEEDS[parsed.feed].notice]),
        ]
        if parsed.feed == "internationals" and not (league.window_days or league.season_start):
            remarks.append(
                "A season here is a calendar year. --window-days 1461 rates the last four."
            )
        return [*remarks, *parsed.remarks(self.name, games), *self._corrector.remarks()]

"""Gathering a season from ESPN's scoreboard, one day at a time, and only the days that are due."""

import json
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

import httpx
import pandas as pd

from config.addresses import shown
from config.errors import RamsError
from config.models import Fetch, League
from rams_core.games import PLAYED
from tasks.ingest.cells import json_of
from tasks.ingest.feeds.espn import Game, games_in
from tasks.ingest.fetch.download import RefusedError, download
from tasks.ingest.fetch.sources import RawArchive

log = logging.getLogger("rams")

# Above 500 the scoreboard silently falls back to its default.
EVENTS_LIMIT, SMALLER_EVENTS_LIMIT, DEFAULT_EVENTS_LIMIT = 500, 200, 25
STILL_CHANGING = timedelta(3)  # scores are corrected, and times moved, within this of a game
FIXTURES_REREAD_AFTER = timedelta(14)
MID_SEASON = timedelta(120)
GIVE_UP_AFTER = timedelta(450)  # from a season's start: an unfinished game will stay so
TOURNAMENT_DAYS = ("03-10", "04-10")
MOST_FAILURES_RUNNING = 3
WHY_REFUSED = "ESPN needs no key, but turns some networks away, so try from another."
# Raise this when `games_in` reads an answer differently: days with games are then asked for again.
READER_VERSION = 3
# Of one game listed on several days, the entry that is furthest along stands.
PROGRESS_BY_STATUS = {"postponed": 0, "canceled": 1, "scheduled": 2, "forfeit": 3, "final": 3}


def _memory_name(archive: RawArchive, league: League, season: int) -> str:
    """Returns the name of a season's answers, which may have been begun at another of the feed's
    hosts."""
    name = f"{league.url.get_secret_value()} {season} {league.groups}"
    mirrors = league.source.mirrors
    host = next((host for host in mirrors if f"//{host}/" in name), None)
    elsewhere = [name.replace(host, mirror, 1) for mirror in mirrors] if host else []
    return next(filter(archive.recall, [name, *elsewhere]), name)


def doubt_todays_answers(archive: RawArchive, league: League, season: int) -> None:
    """Have them asked for again, however settled their days."""
    if memory := archive.recall(name := _memory_name(archive, league, season)):
        for answer in memory["answers"].values():
            if answer["read_on"] == str(league.today()):
                answer["is_doubted"] = True
        archive.remember(name, memory)


def is_begun(archive: RawArchive, league: League, season: int) -> bool:
    """Returns whether any of a season's days has been read."""
    return bool((archive.recall(_memory_name(archive, league, season)) or {}).get("answers"))


@dataclass
class Scoreboard:
    """One season's answers. What was last read of each day is kept between runs."""

    archive: RawArchive
    league: League
    season: int
    limits: Fetch
    refresh: bool
    accept_withdrawals: bool
    errors: list[RamsError] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._url = self.league.url.get_secret_value()
        self._name = _memory_name(self.archive, self.league, self.season)
        self._memory = self.archive.recall(self._name) or {"answers": {}}
        self._today, self._start = self.league.today(), self.league.start_of(self.season)
        self._asked: set[str] = set()
        self._failures_running = 0

    @property
    def is_down(self) -> bool:
        return self._failures_running >= MOST_FAILURES_RUNNING

    def gather(self, name: str) -> None:
        """Read every day of the season that is due. A failed day keeps its last answer."""
        # Any answer says when the season ends.
        if self.refresh or self._is_open(self._memory.get("calendar_read_on")):
            self._read(self._start + MID_SEASON, self.league.groups)
        self._read_due(name, self._requests())

    def read_days(self, name: str, days: Iterable[date]) -> bool:
        """Read those of `days` that are due. Returns whether any was."""
        asked = len(self._asked)
        self._read_due(name, ((day, self.league.groups) for day in sorted(days)))
        return len(self._asked) > asked

    def forget(self) -> None:
        self._memory = {"answers": {}}
        self.archive.forget(self._name)

    def as_file(self) -> bytes:
        """Returns the games read so far, as a file for the espn feed."""
        return json.dumps({"gathered": self.games()}).encode()

    def _read_due(self, name: str, requests: Iterable[tuple[date, int | None]]) -> None:
        finished = {game["game_id"] for game in self.games() if _has_result(game)}
        due = [request for request in requests if self._is_due(*request, finished)]
        try:
            for number, (day, groups) in enumerate(due):
                if self.is_down:
                    break
                if number % 25 == 0:
                    log.info("%s: fetching %s, day %d of %d", name, day, number + 1, len(due))
                    self.archive.remember(self._name, self._memory)
                self._read(day, groups)
        finally:
            if self._asked:
                self.archive.remember(self._name, self._memory)

    def games(self) -> list[Game]:
        answers = sorted(self._memory["answers"].values(), key=lambda answer: answer["read_on"])
        games = [game for answer in answers for game in answer["games"]]
        games.sort(key=lambda game: PROGRESS_BY_STATUS.get(game.get("status", ""), -1))
        latest = {str(game["game_id"]): game for game in games}
        return [latest[game_id] for game_id in sorted(latest)]

    def _requests(self) -> Iterator[tuple[date, int | None]]:
        """Yields a request for every day, since a college league's calendar lists only those with a
        top-25 team."""
        end = date.fromisoformat(self._memory.get("ends_on") or str(self._start))
        so_far = min(self._start + timedelta(364), self._today + timedelta(7))
        days = set(pd.date_range(self._start, max(so_far, end)).date)
        days.update(date.fromisoformat(key[:10]) for key in self._memory["answers"])
        for day in sorted(days):
            yield day, self.league.groups
        if self.league.tournament_groups:
            first, last = (date.fromisoformat(f"{self.season:04}-{day}") for day in TOURNAMENT_DAYS)
            for day in pd.date_range(first, min(last, self._today + STILL_CHANGING)).date:
                yield day, self.league.tournament_groups

    def _is_open(self, read_on: str | None) -> bool:
        """Returns whether the season could have changed since that reading."""
        return read_on is None or date.fromisoformat(read_on) < self._start + GIVE_UP_AFTER

    def _is_due(self, day: date, groups: int | None, finished: set[str]) -> bool:
        if (key := f"{day} {groups}") in self._asked:
            return False
        answer = self._memory["answers"].get(key)
        if (
            self.refresh
            or not answer
            or answer.get("is_doubted")
            or (answer["games"] and answer.get("reader") != READER_VERSION)
        ):
            return True
        read_on = date.fromisoformat(answer["read_on"])
        if day > self._today + STILL_CHANGING:
            return self._today - read_on > FIXTURES_REREAD_AFTER
        is_unfinished = any(
            game.get("status") != "canceled" and game["game_id"] not in finished
            for game in answer["games"]
        )
        return read_on <= day + STILL_CHANGING or (
            is_unfinished and self._is_open(answer["read_on"])
        )

    def _read(self, day: date, groups: int | None) -> None:
        key = f"{day} {groups}"
        self._asked.add(key)
        try:
            body, answer = self._whole_answer(day, groups)
            games = [game for game in games_in(answer) if game.get("season") in (None, self.season)]
            self._check_nothing_lost(self._memory["answers"].get(key, {}).get("games", []), games)
        except RamsError as error:
            is_refused = isinstance(error, RefusedError)
            words = f"{error} {WHY_REFUSED}" if is_refused else str(error)
            self.errors.append(RamsError(f"The scoreboard of {day}: {words}"))
            self._failures_running += MOST_FAILURES_RUNNING if is_refused else 1
            return
        self._failures_running = 0
        read_on = self._today.isoformat()
        self._memory["answers"][key] = {
            "read_on": read_on,
            "reader": READER_VERSION,
            "sha256": self.archive.keep(body) if games else None,
            "games": games,
        }
        if day == self._start + MID_SEASON and groups == self.league.groups:
            self._memory |= {"ends_on": _season_end(answer, day), "calendar_read_on": read_on}

    def _whole_answer(self, day: date, groups: int | None) -> tuple[bytes, Any]:
        """Returns a day's answer, as it came and as JSON."""
        for limit in (EVENTS_LIMIT, SMALLER_EVENTS_LIMIT):
            query = {"dates": f"{day:%Y%m%d}", "limit": str(limit)}
            query |= {"groups": str(groups)} if groups else {}
            time.sleep(self.limits.pause_seconds)
            body = download(str(httpx.URL(self._url).copy_merge_params(query)), self.limits).body
            answer = json_of(body or b"")
            games_in(answer)  # which refuses what is no scoreboard
            if len(answer["events"]) >= limit:
                raise RamsError(f"{shown(self._url)} stopped at its limit of {limit} games.")
            # So many may be chance, or mean that the limit was not accepted.
            if len(answer["events"]) != DEFAULT_EVENTS_LIMIT:
                break
        return body or b"", answer

    def _check_nothing_lost(self, before: list[Game], now: list[Game]) -> None:
        lost = {game["game_id"] for game in before if _has_result(game)}
        lost -= {game["game_id"] for game in now}
        if lost and (len(lost) > 1 or not now) and not self.accept_withdrawals:
            raise RamsError(
                f"it lacks {len(lost)} results that it had before, which stay. "
                "If they are really gone, run again with --accept-withdrawals."
            )


def _has_result(game: Game) -> bool:
    return game.get("status") in PLAYED


def _season_end(answer: Any, day: date) -> str | None:
    """Returns the last day of the season that `day` is in, if the answer tells it."""
    with suppress(KeyError, IndexError, TypeError, ValueError):
        first, last = (
            date.fromisoformat(answer["leagues"][0][f"calendar{end}Date"][:10])
            for end in ("Start", "End")
        )
        if first <= day <= last < first + timedelta(500):
            return str(last)
    return None

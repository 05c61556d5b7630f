"""Gathering a season from ESPN's scoreboard, one day at a time, and only the days that are due."""

import json
import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from itertools import permutations
from typing import Any

import pandas as pd

from config.addresses import shown
from config.errors import RamsError
from config.models import League, Reading, Settings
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
    elsewhere = (
        name.replace(f"//{host}/", f"//{mirror}/", 1)
        for host, mirror in permutations(league.source.mirrors, 2)
    )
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
    return bool(archive.recall(_memory_name(archive, league, season)).get("answers"))


class Scoreboard:
    """One season's answers. What was last read of each day is kept between runs."""

    def __init__(self, settings: Settings, league: League, season: int, reading: Reading) -> None:
        self.league, self.season, self._reading = league, season, reading
        self._archive, self._limits = RawArchive(settings.data_dir), settings.fetch
        self._name = _memory_name(self._archive, league, season)
        self._memory = self._archive.recall(self._name) or {"answers": {}}
        self._today, self._start = league.today(), league.start_of(season)
        self._asked: set[tuple[date, int | None]] = set()
        self._failures_running = 0
        self.errors: list[RamsError] = []

    @property
    def is_down(self) -> bool:
        return self._failures_running >= MOST_FAILURES_RUNNING

    def gather(self, name: str) -> None:
        """Reads every day of the season that is due. A failed day keeps its last answer."""
        # Any answer says when the season ends.
        if self._reading.refresh or self._is_open(self._memory.get("calendar_read_on")):
            self._ask(self._start + MID_SEASON, self.league.groups)
        # A college league's calendar lists only the days with a top-25 team, so all are asked for.
        end = date.fromisoformat(self._memory.get("ends_on") or str(self._start))
        so_far = min(self._start + timedelta(364), self._today + timedelta(7))
        known = (date.fromisoformat(key[:10]) for key in self._memory["answers"])
        self.read_days(name, {*pd.date_range(self._start, max(so_far, end)).date, *known})
        if groups := self.league.tournament_groups:
            first, last = (date.fromisoformat(f"{self.season:04}-{day}") for day in TOURNAMENT_DAYS)
            self.read_days(
                name, pd.date_range(first, min(last, self._today + STILL_CHANGING)).date, groups
            )

    def read_days(self, name: str, days: Iterable[date], groups: int | None = None) -> bool:
        """Reads those of `days` that are due, for the league's own `groups` unless told others.

        Returns whether any was due.
        """
        groups = groups or self.league.groups
        finished = _with_results(self.games())
        due = [
            day
            for day in sorted(days)
            if (day, groups) not in self._asked and self._is_due(day, groups, finished)
        ]
        try:
            for number, day in enumerate(due):
                if self.is_down:
                    break
                if number % 25 == 0:
                    log.info("%s: fetching %s, day %d of %d", name, day, number + 1, len(due))
                    self._archive.remember(self._name, self._memory)
                self._ask(day, groups)
        finally:
            if self._asked:
                self._archive.remember(self._name, self._memory)
        return bool(due)

    def forget(self) -> None:
        self._memory = {"answers": {}}
        self._archive.forget(self._name)

    def as_file(self) -> bytes:
        """Returns the games read so far, as a file for the espn feed."""
        return json.dumps({"gathered": self.games()}).encode()

    def games(self) -> list[Game]:
        answers = sorted(self._memory["answers"].values(), key=lambda answer: answer["read_on"])
        games = sorted(
            (game for answer in answers for game in answer["games"]),
            key=lambda game: PROGRESS_BY_STATUS.get(game.get("status", ""), -1),
        )
        latest = {str(game["game_id"]): game for game in games}
        return [latest[game_id] for game_id in sorted(latest)]

    def _is_open(self, read_on: str | None) -> bool:
        """Returns whether the season could have changed since that reading."""
        return read_on is None or date.fromisoformat(read_on) < self._start + GIVE_UP_AFTER

    def _is_due(self, day: date, groups: int | None, finished: set[str]) -> bool:
        answer = self._memory["answers"].get(f"{day} {groups}")
        if (
            self._reading.refresh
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

    def _ask(self, day: date, groups: int | None) -> None:
        """Reads a day, or else notes why that failed."""
        self._asked.add((day, groups))
        try:
            self._read(day, groups)
            self._failures_running = 0
        except RefusedError as error:
            self.errors.append(RamsError(f"The scoreboard of {day}: {error} {WHY_REFUSED}"))
            self._failures_running += MOST_FAILURES_RUNNING
        except RamsError as error:
            self.errors.append(RamsError(f"The scoreboard of {day}: {error}"))
            self._failures_running += 1

    def _read(self, day: date, groups: int | None) -> None:
        body, answer = self._whole_answer(day, groups)
        games = [game for game in games_in(answer) if game.get("season") in (None, self.season)]
        key, answers = f"{day} {groups}", self._memory["answers"]
        lost = _with_results(answers.get(key, {}).get("games", [])) - {
            game["game_id"] for game in games
        }
        if lost and (len(lost) > 1 or not games) and not self._reading.accept_withdrawals:
            raise RamsError(
                f"it lacks {len(lost)} results that it had before, which stay. "
                "If they are really gone, run again with --accept-withdrawals."
            )
        answers[key] = {
            "read_on": str(self._today),
            "reader": READER_VERSION,
            "sha256": self._archive.keep(body) if games else None,
            "games": games,
        }
        if day == self._start + MID_SEASON and groups == self.league.groups:
            self._memory |= {
                "ends_on": _season_end(answer, day),
                "calendar_read_on": str(self._today),
            }

    def _whole_answer(self, day: date, groups: int | None) -> tuple[bytes, Any]:
        """Returns a day's answer, as it came and as JSON."""
        url = self.league.url.get_secret_value()
        query = {"dates": f"{day:%Y%m%d}"} | ({"groups": str(groups)} if groups else {})
        for limit in (EVENTS_LIMIT, SMALLER_EVENTS_LIMIT):
            time.sleep(self._limits.pause_seconds)
            body = download(url, self._limits, query=query | {"limit": str(limit)}).body or b""
            answer = json_of(body)
            games_in(answer)  # which refuses what is no scoreboard
            if len(answer["events"]) >= limit:
                raise RamsError(f"{shown(url)} stopped at its limit of {limit} games.")
            # So many may be chance, or mean that the limit was not accepted.
            if len(answer["events"]) != DEFAULT_EVENTS_LIMIT:
                break
        return body, answer


def _with_results(games: list[Game]) -> set[str]:
    """Returns the ids of those that have a result."""
    return {game["game_id"] for game in games if game.get("status") in PLAYED}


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

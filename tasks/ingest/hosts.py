"""Tournaments in one place, where a host is at home and nobody else is."""

import re
import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from rams_core.competition.infer.tournaments import is_in_one_place
from rams_core.competition.setup import Guess
from rams_core.games import SIDES
from tasks.ingest.aliases import team_index
from tasks.ingest.rows import Rows

TOURNAMENTS = tomllib.loads(files(__package__).joinpath("tournaments.toml").read_text("utf-8"))


def at_their_hosts(games: pd.DataFrame, rows: Rows, named: Sequence[str] | None) -> pd.DataFrame:
    """Returns the games, and leaves the slots, as the `named` hosts or the file's title say."""
    days = pd.to_datetime(games["game_date"])
    known = tournament_of(rows)
    for first, last in known.get("neutral", ()):
        games["is_neutral"] |= days.between(pd.Timestamp(first), pd.Timestamp(last))
    spells = known.get("hosts", {}).get(str(days.min().year)) if named is None else named
    if spells is None and rows.has_title and "neutral" not in known and is_in_one_place(games):
        spells = ()
        why = "Every game is taken to be neutral. Name a host with hosts (--host)."
        rows.notices.append(why)
        rows.shown[int(games["season"].dropna().min())].guesses += (Guess(why),)
    if spells is None:
        if rows.places and "home_first" in rows and not games["is_neutral"].any():
            rows.notices.append(
                'Home teams have an advantage. If all play at one site, set hosts = [] (--host "").'
            )
        return games

    names = {*games["home_team"].dropna(), *games["away_team"].dropna()}
    drawn = {name for slot in rows.slots.values() for name in slot.names.values()}
    index = team_index((name, name) for name in sorted(names | drawn))
    teams_called = cache(index.sure_fits)

    def hosts_at(day: pd.Timestamp, line: object) -> list[set[str]]:
        by_spell = _hosts(spells, day, rows.grounds.get(line, ""))
        return [set().union(*map(teams_called, hosts)) for hosts in by_spell]

    fixtures = zip(games.index, days, games["home_team"], games["away_team"], strict=True)
    site = pd.Series(
        [_site(home, away, hosts_at(day, line)) for line, day, home, away in fixtures], games.index
    )
    for line, slot in rows.slots.items():
        hosts = set().union(*hosts_at(pd.Timestamp(slot.day or date.max), line))
        at_home = tuple(sorted(hosts & {*names, *slot.names.values()}))
        rows.slots[line] = slot.model_copy(update={"is_neutral": True, "hosts": at_home})
    for host in filter(None, named or ()):
        if not teams_called(host) & names:
            hint = "" if teams_called(host) else index.suggestion(host)
            rows.notices.append(f"The host {host} has no game. {hint}".strip())
    return turned(games, site == "away").assign(is_neutral=site == "neutral")


def tournament_of(rows: Rows) -> dict[str, Any]:
    """Returns what is known of the tournament that a file's title names."""
    fitting = (
        tournament
        for tournament in TOURNAMENTS.values()
        if re.fullmatch(rf"({tournament['title']}),? \d{{4}}([/-]\d+)?( \W.*)?", rows.above, re.I)
    )
    return next(fitting, {}) if rows.has_title else {}


def _hosts(spells: Sequence[Any], day: pd.Timestamp, ground: str) -> list[list[str]]:
    """Returns the names of a game's hosts: those of every game, and then of each spell that fits.

    A spell is a team's name, or some `teams` with any limits on their days and grounds.
    """
    limited = [
        spell["teams"]
        for spell in spells
        if isinstance(spell, dict)
        if pd.Timestamp(spell.get("from", date.min))
        <= day
        <= pd.Timestamp(spell.get("to", date.max))
        if not ground or re.search(spell.get("ground", ""), ground)
    ]
    return [[spell for spell in spells if isinstance(spell, str)], *limited]


def _site(home: str, away: str, hosts: Sequence[set[str]]) -> str:
    """Returns the side that is at home, by the first set of hosts that has either team."""
    at_home = next(filter(None, (teams & {home, away} for teams in hosts)), set())
    if len(at_home) != 1:
        return "neutral"
    return "home" if home in at_home else "away"


def turned(games: pd.DataFrame, is_turned: pd.Series) -> pd.DataFrame:
    """Returns the games with some of their sides changed over."""
    other = dict(zip(SIDES, SIDES[::-1], strict=True))
    columns = {
        name: games[name]
        .astype(object)
        .mask(is_turned, games[other[name[:4]] + name[4:]].astype(object))
        .infer_objects()
        for name in games.columns
        if name[:4] in other
    }
    winner, line = games["shootout_winner"].astype(object), games["spread_line"].astype(float)
    return games.assign(
        **columns,
        shootout_winner=winner.mask(is_turned, winner.map(other)),
        spread_line=line.mask(is_turned, 0 - line),
    )

"""Each conference's race for its title as it stands, and the knockouts that are left of them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.format import Entrant, Hosting, Knockout, Matchup, Place, Pool, Winner
from rams_core.competition.knockout.meetings import Meeting, meetings_of
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.seeded import add_bracket
from rams_core.competition.rounds import matchups_to_go
from rams_core.competition.rules import Playoffs, Rules
from rams_core.competition.table.places import Places
from rams_core.games import SIDES, pairs_of
from rams_core.schedule import Floats

OVER_AFTER = timedelta(5)  # with no game, a tournament whose final is not named has ended


class Race(NamedTuple):
    name: str
    teams: Sequence[str]  # that may still win it, in today's order
    places: int  # of them, by the table, that are in its knockout
    is_hosted: bool  # by the better seed
    is_seeded: bool  # its table is finished
    listed: Sequence[Meeting] = ()  # that are to come

    @property
    def is_decided(self) -> bool:
        return self.is_seeded and self.places == 1


def units_of(teams: pd.DataFrame, rules: Rules) -> pd.Series:
    """Returns each listed team's conference, or else its group, unless it is an independent."""
    column = "conference" if teams["conference"].notna().any() else "group_name"
    names = teams[column].where(teams["is_listed"])
    independents = [n for n in names.dropna().unique() if rules.conference(n).is_independent]
    return names.mask(names.isin(independents))


def conference_order(places: Places) -> Floats:
    """Returns a figure per season and team, which is lower for the better placed in a conference.

    The teams of two divisions go by their places in those, and then by their records.
    """
    tally = places.tally
    return np.asarray(places.group_rank - tally.conference_record / 2 + 1e-6 * tally.field.lot)


def races_of(
    teams: pd.DataFrame,
    rules: Rules,
    places: Places,
    games: pd.DataFrame,
    fixtures: pd.DataFrame,
    day: date | None,
    is_whole: bool,
) -> Iterator[Race]:
    """Yields each conference's race.

    `games` are those of their knockouts, which `is_whole` says are all listed.
    """
    ids = teams["team_id"].iloc[conference_order(places)[0].argsort()]
    units = units_of(teams, rules)
    unit_of = dict(zip(teams["team_id"], units, strict=True))
    owed = pairs_of(fixtures[~fixtures["is_non_conference"].isin([True])])
    playing = {unit_of.get(home) for home, away in owed if unit_of.get(home) == unit_of.get(away)}
    home, away = (games[f"{side}_team_id"].map(unit_of) for side in SIDES)
    by_unit = dict(list(games.groupby(home.where(home.notna(), away))))
    for name, members in ids.groupby(units):
        conference, among = rules.conference(str(name)), by_unit.get(name, games[:0])
        size = len(members) if conference.places == "all" else conference.places
        if is_whole and not (size and len(among)):
            size = len({team for pair in pairs_of(among) for team in pair})
        size = min(size or (len(members) if len(among) else 1), len(members))
        race = Race(str(name), members.tolist(), size, conference.is_hosted, name not in playing)
        if race.is_seeded and len(among):
            is_idle = among["game_date"].max() + OVER_AFTER < pd.Timestamp(day or date.min)
            race = _after_real_games(race, meetings_of(among, day, True), is_whole or is_idle)
        yield race


def _after_real_games(race: Race, meetings: Sequence[Meeting], is_whole: bool) -> Race:
    """Returns the race among the teams that are left.

    A later game is known once neither of its teams has an earlier one to play.
    """
    beaten = {team for m in meetings if m.leader for team in m.teams if team != m.leader}
    busy, listed = set[str](), []
    for meeting in (meeting for meeting in meetings if not meeting.leader):
        if busy.isdisjoint(meeting.teams):
            listed.append(meeting)
        busy.update(meeting.teams)
    final = meetings[-1]
    if not busy and (is_whole or race.places == 2 or matchups_to_go(final.round) == 1):
        champions = [team for team in race.teams if team == final.leader]
        return race._replace(teams=champions, places=1) if champions else race
    involved = {team for meeting in meetings for team in meeting.teams}
    # The lowest seeds begin, so a team below all that have played has no place in it.
    worst = max((place for place, team in enumerate(race.teams) if team in involved), default=0)
    waiting = () if is_whole or race.places == 2 else race.teams[:worst]
    alive = [team for team in race.teams if team in {*involved, *waiting} - beaten]
    known = [meeting for meeting in listed if {*meeting.teams} <= {*alive}]
    return race._replace(teams=alive, places=len(alive), listed=known) if alive else race


def titles_of(races: Sequence[Race], names: Mapping[str, str]) -> KnockoutPosition:
    """Returns the races as one knockout, with a champion for each."""
    knockout, known = Knockout([Pool(race.name, race.teams) for race in races]), list[Pairing]()
    for pool, race in enumerate(races):
        entrants: dict[str, Entrant] = {
            team: Place(pool, rank) for rank, team in enumerate(race.teams[: race.places], 1)
        }
        for meeting in race.listed:
            home, away = meeting.teams
            game = Matchup("Listed", (entrants[home], entrants[away]), 0, 1, Hosting("first_side"))
            number = knockout.add(game)
            known.append(Pairing(game.name, meeting.teams, meeting, number, game))
            better, worse = sorted(meeting.teams, key=race.teams.index)
            entrants[better] = Winner(number)
            del entrants[worse]
        rules = Playoffs(places=2, hosted_rounds=len(entrants) if race.is_hosted else 0)
        knockout.champions.append(add_bracket(knockout, [*entrants.values()], pool, rules))
    return KnockoutPosition(knockout, known, names)

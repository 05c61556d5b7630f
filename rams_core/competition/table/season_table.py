"""The table of one season on one day: its teams, what they are owed, and their places."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rams_core.competition.format import CONFERENCE, PLAYOFFS, REGULAR, SPLIT, Format, Pool
from rams_core.competition.knockout.meetings import Meeting, meetings_of
from rams_core.competition.selection.choosing import Selection
from rams_core.competition.selection.races import races_of
from rams_core.competition.setup import NoTableError, Setup
from rams_core.competition.sides import group_label
from rams_core.competition.stages import LATER_STAGES, in_stage, staged
from rams_core.competition.table import rows, split
from rams_core.competition.table.arrays import field_of, games_as_arrays
from rams_core.competition.table.membership import (
    STRAYS,
    members_by,
    table_parts,
    tables_of,
    teams_of,
    with_entrants,
)
from rams_core.competition.table.owed import MET_TOO_OFTEN, Owed, Shortfall, owed_on
from rams_core.competition.table.places import Places, SeedingError, places_of
from rams_core.competition.table.round_robin import unlisted_fixtures
from rams_core.competition.table.tally import Field
from rams_core.competition.table.unplayed import unplayed_days, with_unplayed
from rams_core.competition.table.withdrawals import after_withdrawals, seeming_to_have_left
from rams_core.games import PLAYED, STARTERS, games_each, is_between, is_played_by, sides_of
from rams_core.notices import Notice
from rams_core.schedule import Ints


class Table(NamedTuple):
    teams: pd.DataFrame  # those listed, table by table and in order
    as_of: date | None  # the last day that moved it
    notices: list[Notice]


def days_of(games: pd.DataFrame, setup: Setup) -> list[date]:
    """Returns the days on which a season moves: the eve of its first game, and the days of its
    results, byes, rulings and listed field."""
    if games["game_date"].isna().all():
        return []
    played = set(games["game_date"][games["status"].isin(PLAYED)].dt.date)
    eve = (min(played) if played else games["game_date"].min().date()) - timedelta(1)
    others = setup.rules.ruling_days | unplayed_days(games, setup)
    named_on = setup.listed_field.known_from if setup.listed_field else None
    return sorted({eve, *played, *(day for day in (*others, named_on) if day and day > eve)})


@dataclass(frozen=True, eq=False)
class SeasonTable:
    league: str  # as messages name it
    listed: pd.DataFrame  # the season's games as its source has them, with their stages
    setup: Setup
    day: date | None  # one of `days_of`, or None where the games have no dates

    def __post_init__(self) -> None:
        object.__setattr__(self, "setup", self.setup.on(self.day))

    @classmethod
    def of(cls, league: str, games: pd.DataFrame, setup: Setup, as_of: date | None = None) -> Self:
        """Returns the state of one season's `games` on a day, by default the last."""
        days = days_of(games, setup)
        if as_of and not days:
            raise NoTableError(f"{league} has no dates, so it has no table as of a day.")
        day = max(
            (candidate for candidate in days if candidate <= (as_of or date.max)),
            default=min(days, default=None),
        )
        return cls(league, staged(games, setup.rules), setup, day)

    @property
    def season(self) -> int:
        return int(self.listed["season"].iloc[0])

    @cached_property
    def format(self) -> Format:
        return self.setup.format

    @cached_property
    def is_newest(self) -> bool:
        """Returns whether the season has no result after this day."""
        return is_played_by(self.listed, self.day).equals(is_played_by(self.listed, None))

    @cached_property
    def games(self) -> pd.DataFrame:
        """Returns the listed games, as any withdrawals leave them.

        Nothing tells when a starter was named, so only the newest day knows those of coming games.
        """
        games = self._withdrawals[0]
        if self.is_newest:
            return games
        is_played, starters = is_played_by(games, self.day), games.filter(STARTERS)
        return games.assign(**{name: starters[name].where(is_played) for name in starters.columns})

    @property
    def withdrawn(self) -> set[str]:
        return self._withdrawals[1]

    @cached_property
    def teams(self) -> pd.DataFrame:
        """Returns the regular season's teams, listed or not, and any that only the draw has.

        Arrays number them in this order.
        """
        return with_entrants(self._membership[0], in_stage(self.games, PLAYOFFS), self.setup)

    @cached_property
    def names(self) -> dict[str, str]:
        """Returns each team's name, by its id."""
        pairs = np.vstack(
            [sides_of(self.listed, "team_id", "team"), self.teams[["team_id", "team"]]]
        )
        return dict(pairs.tolist())

    @cached_property
    def groups(self) -> list[Pool]:
        """Returns the tables, each with all that a draw may call it."""
        listed, groups = self.teams[self.teams["is_listed"]], list[Pool]()
        for parts, ids in members_by(listed, table_parts(listed, self.setup.rules.table)).items():
            names = [name for name in parts if name]
            title = names[-1] if names else ""
            labels = {f"#{len(groups)}", *map(group_label, (title, " ".join(names)))}
            short = title[len(title) - len(group_label(title)) :]
            groups.append(Pool(short, ids, labels=frozenset(labels)))
        return groups

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Returns each team's place in its table, by its id."""
        return dict(zip(self.teams["team_id"], self.places.group_rank[0].tolist(), strict=True))

    @cached_property
    def owed(self) -> Owed:
        first = self._first_part
        if not self.format.split:
            return first
        if self.is_to_split:
            return replace(first, is_unsure=np.ones(len(self.teams), bool))
        later = owed_on(self.games, self.teams, self.setup, self.day, self._sections)
        results = pd.concat([first.results, later.results])
        return replace(
            first,
            results=results,
            fixtures=later.fixtures.assign(stage=SPLIT),
            shortfall=first.shortfall.joined(later.shortfall),
        )

    @property
    def shortfall(self) -> Shortfall:
        """Returns the results that a finished season lacks, and none on any day before its last."""
        table = self.setup.rules.table
        is_open = (
            table.round_robin or table.regular_games or (self.listed["status"] == "scheduled").any()
        )
        has_table = self.setup.is_finished and is_open and len(in_stage(self.games, REGULAR))
        return self.owed.shortfall if has_table else Shortfall()

    @cached_property
    def is_playing(self) -> pd.Series:
        """Returns, per team, whether it is owed a game of the table."""
        has_a_fixture = self.teams["team_id"].isin(games_each(self.owed.fixtures).index)
        return has_a_fixture | (self.owed.unlisted > 0) | self.is_to_split

    @property
    def is_to_split(self) -> bool:
        return bool(self.format.split) and self._sections is None

    @cached_property
    def places(self) -> Places:
        if self.selection:
            self.selection.fill(self._places_and_notices[0])
        return self._places_and_notices[0]

    @cached_property
    def selection(self) -> Selection | None:
        setup, places, fixtures = self.setup, self._places_and_notices[0], self.owed.fixtures
        if not (self.format.has_conferences and self.teams["is_listed"].any()):
            return None
        games = in_stage(self.games, CONFERENCE)
        is_over = setup.is_finished or setup.is_followed or len(in_stage(self.games, PLAYOFFS))
        is_whole = bool(is_over and len(games))
        races = list(races_of(self.teams, setup.rules, places, games, fixtures, self.day, is_whole))
        played = games_as_arrays(self._conference_results, self.teams, setup.sport)
        return Selection(self.teams, setup, places, races, played, self.day, len(fixtures) > 0)

    @cached_property
    def meetings(self) -> list[Meeting]:
        """Returns the real matchups of the playoffs, as they are known on the day."""
        late = in_stage(self.games, PLAYOFFS)[: 0 if self.setup.is_projected else None]
        return meetings_of(late, self.day, self.is_newest)

    @cached_property
    def section_fixtures(self) -> pd.DataFrame:
        """Returns all the games that a split which is still to come could bring."""
        stage = self.format.split
        assert stage
        none, tables = self.games[:0], tables_of(self.teams, self.setup.rules.table)
        before = pd.concat([in_stage(self.games, REGULAR), self._first_part.fixtures])
        day = max(before["game_date"].dropna().dt.date, default=None)
        made = unlisted_fixtures(none, self.teams, tables, stage.round_robin, day, before)
        return pd.concat([none, made.assign(stage=SPLIT)]).sort_values("game_date", kind="stable")

    @cached_property
    def _conference_results(self) -> pd.DataFrame:
        games = in_stage(self.games, CONFERENCE)
        return games[is_played_by(games, self.day) & is_between(games, *self.teams["team_id"])]

    @cached_property
    def _first_part(self) -> Owed:
        """Returns what is owed of the games before any split."""
        owed = owed_on(self.games, self.teams, self.setup, self.day)
        is_over = self.setup.is_followed or len(in_stage(self.games, *LATER_STAGES))
        if self.setup.linked_sets and not is_over:
            owed.is_unsure[:] = True
        owed.notices += seeming_to_have_left(owed.results, owed.fixtures, self.teams, self.day)
        return owed

    @cached_property
    def _sections(self) -> Ints | None:
        """Returns each team's section, once the league has split."""
        stage, first, later = self.format.split, self._first_part, in_stage(self.games, SPLIT)
        is_open = first.unlisted.any() or first.is_unsure.any() or first.lacking
        if not stage or len(first.fixtures) or (is_open and later.empty):
            return None
        return split.real_sections(
            later, self.teams, split.sections_by(self._before_split, stage)[0]
        )

    @cached_property
    def _before_split(self) -> Places:
        games = games_as_arrays(self._first_part.results, self.teams, self.setup.sport)
        return places_of(self._field([]), games, self.setup.rules.table)

    def has_misfits(self, code: str) -> bool:
        """Returns whether some teams are STRAYS, or are VISITORS."""
        return any(notice.code == code for notice in self._membership[1])

    @cached_property
    def _withdrawals(self) -> tuple[pd.DataFrame, set[str], list[Notice]]:
        return after_withdrawals(self.listed, self.setup, self.day)

    @cached_property
    def _membership(self) -> tuple[pd.DataFrame, list[Notice]]:
        return teams_of(in_stage(self.games, REGULAR), self.setup, self.day)

    def _field(self, notices: list[Notice]) -> Field:
        playing_on = set(games_each(in_stage(self.games, PLAYOFFS)).index)
        results = pd.concat([self._first_part.results, self._conference_results])
        field = field_of(
            self.teams, results, self.setup, self.day, notices, self.withdrawn - playing_on
        )
        if (
            playing_on
            and self._first_part.fixtures.empty
            and not (self.setup.rules.playoffs or self.format.has_conferences)
        ):
            field = replace(field, went_on=self.teams["team_id"].isin(playing_on).to_numpy())
        return with_unplayed(field, self.games, self.teams, self.setup, self.day)

    @cached_property
    def _places_and_notices(self) -> tuple[Places, list[Notice]]:
        if self.setup.refusal:
            raise NoTableError(f"{self.league} has no table. {self.setup.refusal}")
        if not self.teams["is_in"].any():
            why = " ".join(self.setup.remarks) or "None is eligible and has its least games."
            raise NoTableError(f"{self.league} lists no team yet. {why}")
        stage, notices = self.format.split, list[Notice]()
        field = self._field(notices)
        if stage and self._sections is not None:
            field = split.after_split(field, self._before_split, stage, self._sections)
            notices.append(split.split_notice(stage))
        games = games_as_arrays(self.owed.results, self.teams, self.setup.sport)
        table, seeding = self.setup.rules.table, self.format.seeding
        ranks = field.ranks.get(seeding.by) if seeding else None
        is_unranked = ranks is not None and len(games.home) and np.isnan(ranks).all()
        if seeding and not (self.has_misfits(STRAYS) or is_unranked):
            try:
                return places_of(field, games, table, seeding), notices
            except SeedingError as error:
                notices.append(Notice(f"There are no seeds. {error}", rows.NO_SEEDS))
        return places_of(field, games, table), notices

    @cached_property
    def regular_table(self) -> Table:
        """Returns the table, with the notices that need no bracket."""
        places, placing, results = self.places, self._places_and_notices[1], self.owed.results
        teams, remarks = rows.table_rows(self.teams, results, places, self.setup)
        notices = [*self._membership[1], *self._withdrawals[2], *placing, *remarks]
        if selection := self.selection:
            is_champion = selection.sure_champions[teams.index]
            teams["zone"] = (
                teams["zone"].astype(object).mask(is_champion & bool(len(results)), "champion")
            )
            notices += selection.notices
        if unmarked := in_stage(self.games, PLAYOFFS)["is_postseason"].tolist().count(False):
            words = (
                f"The regular season is taken to end before the last {unmarked:,} game"
                f"{'s' if unmarked > 1 else ''}, as its rules say. Nothing marks those as playoffs."
            )
            notices.append(Notice(words, "unmarked_playoffs"))
        notices += [
            notice
            for notice in self.owed.notices
            if notice.code in ("seems_withdrawn", MET_TOO_OFTEN)
        ]
        notices += [Notice(remark, "inferred_draw") for remark in self.setup.remarks]
        days = {
            *pd.concat([results, self._conference_results])["game_date"].dropna().dt.date,
            *self.setup.rules.ruling_days,
            *unplayed_days(self.games, self.setup),
        }
        as_of = max((day for day in days if day <= (self.day or date.max)), default=None)
        return Table(teams, as_of, notices)

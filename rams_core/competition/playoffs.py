"""A season's playoffs on one day: the bracket as it stands, and the games that it still owes."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property

import pandas as pd

from rams_core.competition.format import (
    CONFERENCE,
    CUP,
    PLAYOFFS,
    SPLIT,
    Knockout,
    Pool,
)
from rams_core.competition.knockout.candidates import Candidates
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.knockout.placing import Bracket, bracket_of
from rams_core.competition.knockout.pots import takings_of
from rams_core.competition.knockout.seeded import seeded_knockout
from rams_core.competition.knockout.series import next_site
from rams_core.competition.knockout.written import written_knockout
from rams_core.competition.setup import DrawError, OfficialSeeds
from rams_core.competition.table import rows
from rams_core.competition.table.membership import index_of, members_by, pool_parts, table_parts
from rams_core.competition.table.owed import as_fixtures
from rams_core.competition.table.season_table import SeasonTable
from rams_core.games import OPEN, SIDES
from rams_core.notices import Notice


class SeasonPlayoffs(SeasonTable):
    def bracket(self, seeds: Mapping[str, int] | None = None) -> Bracket | None:
        """Returns the playoffs as they stand, by the season's own seeds or by others."""
        return self._bracket[0] if seeds is None else self._bracket_by(seeds)

    @property
    def placed_pairings(self) -> list[Pairing]:
        """Returns the matchups of the bracket, less any real one that it has no room for."""
        bracket = self.bracket()
        return [pairing for pairing in bracket.pairings if pairing.matchup] if bracket else []

    @cached_property
    def known_pairings(self) -> list[Pairing]:
        """Returns the matchups whose teams the source has named, or a finished table has."""
        teams, shape = self.teams, self.format
        if not shape.has_playoffs or self.setup.is_draw_partial:
            return []
        sure = set(teams["team_id"])  # of their places, if the bracket shows them in any
        if listed_field := self.setup.listed_field:
            sure -= set(listed_field.guessed)
        elif shape.seeding and (selection := self.selection) and self.setup.rules.playoffs:
            sure = sure if selection.is_due and not selection.is_a_guess else set()
        elif shape.seeding:
            division = teams["division"].fillna("")
            is_open = division.isin(division[self.is_playing & teams["is_listed"]])
            sure -= set(teams["team_id"][is_open])
        placed = self.placed_pairings if sure or self.meetings else []
        return [pairing for pairing in placed if pairing.meeting or sure.issuperset(pairing.teams)]

    @property
    def open_pairings(self) -> list[Pairing]:
        return [pairing for pairing in self.known_pairings if not pairing.winner]

    def next_game(self, pairing: Pairing) -> pd.DataFrame:
        """Returns an open matchup's next game: as listed, or else by the rules and with no id."""
        in_playoffs = {"is_postseason": True, "may_be_drawn": pairing.length == 2}
        if game := pairing.next_game:
            return as_fixtures(self.games.loc[[game.row]]).assign(**in_playoffs)
        site = next_site(pairing)
        teams = pairing.known_teams[::-1] if site < 0 else pairing.known_teams
        facts = {
            f"{side}_{fact}": [value]
            for side, team in zip(SIDES, teams, strict=True)
            for fact, value in (("team_id", team), ("team", self.names[team]))
        }
        return pd.DataFrame(facts).assign(
            season=self.season,
            stage=PLAYOFFS,
            round=pairing.meeting.round if pairing.meeting else pairing.round,
            status="scheduled",
            is_neutral=not site,
            **in_playoffs,
        )

    @cached_property
    def coming(self) -> pd.DataFrame:
        """Returns every game that is still owed: those of the table, the conferences' title games,
        and the next of each open matchup."""
        parts = [self.owed.fixtures, self.title_games, *map(self.next_game, self.open_pairings)]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def title_games(self) -> pd.DataFrame:
        """Returns the coming games of the conferences' knockouts whose teams are known."""
        known = self.selection.titles.known if self.selection else ()
        return as_fixtures(
            self.games.loc[[pairing.next_game.row for pairing in known if pairing.next_game]]
        )

    @cached_property
    def owed_ids(self) -> list[str]:
        """Returns the ids of the listed games that are still owed, in any stage."""
        games, ids = self.games, self.owed.fixtures["game_id"].dropna().tolist()
        others = games[
            games["status"].isin(OPEN) & games["stage"].isin([PLAYOFFS, CUP, SPLIT, CONFERENCE])
        ]
        if others.empty:  # which spares the bracket
            return ids
        decided = {pairing.meeting for pairing in self.known_pairings if pairing.winner}
        rows = [game.row for meeting in {*self.meetings} - decided for game in meeting.games]
        return (
            ids
            + others["game_id"][others.index.isin(rows) | (others["stage"] != PLAYOFFS)].tolist()
        )

    @cached_property
    def knockout_fixtures(self) -> pd.DataFrame:
        """Returns the listed games to come that are in no table. Only the newest day knows them."""
        games = self.games[self.games["stage"].isin([PLAYOFFS, CUP, CONFERENCE])]
        is_owed = games["game_id"].isin(self.owed_ids if self.is_newest and len(games) else [])
        return as_fixtures(games[is_owed])

    @cached_property
    def official_seeds(self) -> OfficialSeeds | None:
        """Returns the seeds that were frozen by the day, if they fit the playoffs."""
        frozen, is_ours = self.setup.official, self.format.seeding and not self.setup.listed_field
        if not (frozen and is_ours and frozen.as_of <= (self.day or date.max)):
            return None
        has_the_seeds = sorted(frozen.seeds.values()) == sorted(self._own_seeds.values())
        return frozen if has_the_seeds and frozen.seeds.keys() <= {*self.teams["team_id"]} else None

    @cached_property
    def _own_seeds(self) -> dict[str, int]:
        seeds = zip(self.teams["team_id"], self.places.seed[0].tolist(), strict=True)
        return {team: seed for team, seed in seeds if seed}

    @cached_property
    def _bracket(self) -> tuple[Bracket | None, list[Notice]]:
        if not self.format.has_playoffs:
            return None, []
        seeds, notices = self._own_seeds, []
        if (frozen := self.official_seeds) and frozen.seeds != seeds:
            words = (
                f"The bracket keeps to the seeds of '{frozen.label}', though today's would differ."
            )
            seeds, notices = frozen.seeds, [Notice(words, "official_seeds")]
        try:
            return self._bracket_by(seeds), notices
        except DrawError as error:
            return None, [Notice(str(error), rows.NO_SEEDS)]

    def _bracket_by(self, seeds: Mapping[str, int]) -> Bracket | None:
        """Returns the bracket, or None if it needs seeds that there are not. May raise `DrawError`.

        A seed has its team as the table stands, and a place in a table only once that is finished.
        """
        seeding, ids = self.format.seeding, self.teams["team_id"]
        if not (knockout := self._knockout(seeds)):
            return None
        now = seeds if seeding else self.ranks
        ranks = {team: range(now.get(team, 0), now.get(team, 0) + 1) for team in self.names}
        playing = set(ids[self.is_playing & self.teams["is_listed"]])
        for pool in knockout.pools:
            if not (seeding or playing.isdisjoint(pool.teams)):
                ranks |= dict.fromkeys(pool.teams, range(1, len(pool.teams) + 1))
        takings = {} if seeding or playing else takings_of(knockout, self.places, list(ids))
        candidates = Candidates(knockout, ranks, takings, self.withdrawn, seeds)
        bracket = bracket_of(knockout, candidates, self.meetings)
        return replace(bracket, champions=[], astray=[]) if self.setup.is_draw_partial else bracket

    def _knockout(self, seeds: Mapping[str, int]) -> Knockout | None:
        pools = self._seeded_pools(seeds) if self.format.seeding else self.groups
        if self.format.seeding and not (pools or self.setup.listed_field):
            return None
        if self.format.rounds:
            find = index_of(self.teams, self.setup).loosely
            return written_knockout(self.format.rounds, pools, find, self.setup)
        return seeded_knockout(self.format.seeding, pools, seeds) if self.format.seeding else None

    def _seeded_pools(self, seeds: Mapping[str, int]) -> list[Pool]:
        """Returns each set of teams that vie for the same seeds, if any of them has one."""
        teams = self.teams[self.teams["is_listed"] | self.teams["team_id"].isin(seeds)]
        columns = pool_parts(table_parts(teams, self.setup.rules.table), self.format.seeding)
        return [
            Pool(
                " ".join(filter(None, name)) or None, ids, name[0] if "division" in columns else ""
            )
            for name, ids in members_by(teams, columns).items()
            if any(team in seeds for team in ids)
        ]

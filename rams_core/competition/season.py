"""One season on one day. Every table, bracket and set of odds comes from here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rams_core.competition.format import CONFERENCE, CUP, PLAYOFFS, REGULAR, SPLIT, Format
from rams_core.competition.knockout.champions import playoff_winners
from rams_core.competition.knockout.meetings import Meeting, meetings_of
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.knockout.placing import Bracket
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.series import next_site
from rams_core.competition.odds.outcomes import PLACE
from rams_core.competition.odds.position import BeforeSplit, Fixtures, Position
from rams_core.competition.odds.settled import finish_bounds
from rams_core.competition.odds.side_chances import SideChance, matchup_chances
from rams_core.competition.odds.simulation import Batch, Chances, chances_of
from rams_core.competition.playoffs import bracket_on
from rams_core.competition.selection.resumes import Schedules
from rams_core.competition.setup import DrawError, NoOddsError
from rams_core.competition.stages import in_stage
from rams_core.competition.table import rows
from rams_core.competition.table.membership import table_parts
from rams_core.competition.table.owed import as_fixtures
from rams_core.competition.table.reasons import shared_ranks
from rams_core.competition.table.season_table import SeasonTable, Table
from rams_core.competition.table.steps import SHARED
from rams_core.competition.table.unplayed import with_unplayed
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.projection import projected_records
from rams_core.forecasts.prospects import Prospects
from rams_core.games import OPEN, PLAYED, SIDES, is_played_by
from rams_core.notices import Notice
from rams_core.progress import Progress
from rams_core.schedule import Ints
from rams_core.settings import RatingSettings
from rams_core.suppose import Change, Flip, supposed, usual_win


class Odds(NamedTuple):
    chances: Chances  # per team of `SeasonState.teams`
    outlooks: pd.DataFrame  # likewise: its rating, and its projected record
    matchups: dict[int, list[SideChance]]  # by the number of each that is open


@dataclass(frozen=True, eq=False)
class SeasonState(SeasonTable):
    supposing: tuple[str, ...] = ()  # each change, as it was understood
    extra: str | None = None  # a supposed result of two teams that had no game to come

    @property
    def is_first_champion(self) -> bool:
        """Returns whether the title goes by the table, and not by this season's playoffs or the
        like."""
        rules = self.setup.rules
        if self.format.playoffs or not rules.has_title:
            return bool(self.format.prize)
        if self.has_visitors and not rules.table.regular_games:
            return False  # such uneven schedules make no race, as in the NFL of 1920
        return not (self.setup.last_season.had_playoffs or len(in_stage(self.games, PLAYOFFS)))

    @cached_property
    def coming(self) -> pd.DataFrame:
        """Returns every game that is still owed: those of the table, the conferences' title games,
        and the next of each open matchup."""
        titles = [self.title_games] if len(self.title_games) else []
        parts = [self.owed.fixtures, *titles, *map(self.next_game, self.open_pairings)]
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
        if others.empty:
            return ids
        decided = [
            pairing.meeting for pairing in self.known_pairings if pairing.winner and pairing.meeting
        ]
        rows = {game.row for meeting in self._meetings for game in meeting.games}
        rows -= {game.row for meeting in decided for game in meeting.games}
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

    def table(self) -> Table:
        table, words = super().table(), "have no game to come, so theirs counts as an extra one."
        extra = [Notice(f"{self.extra} {words}", "extra_game")] if self.extra else []
        return table._replace(
            notices=[*table.notices, *extra, *self._bracket[1], *self._title_notices]
        )

    def bracket(self, seeds: Mapping[str, int] | None = None) -> Bracket | None:
        """Returns the playoffs as they stand, by the season's own seeds or by others."""
        return self._bracket[0] if seeds is None else bracket_on(self, seeds, self._meetings)

    @cached_property
    def known_pairings(self) -> list[Pairing]:
        """Returns the matchups whose teams the source has named, or a finished table has."""
        teams, stage = self.teams, self.format.playoffs
        if not stage or stage.is_partial:
            return []
        sure = set(teams["team_id"])  # of their places, if the bracket shows them in any
        if listed_field := self.setup.listed_field:
            sure -= set(listed_field.guessed)
        elif stage.seeding and (selection := self.selection) and self.setup.rules.playoffs:
            sure = sure if selection.is_due and not selection.is_a_guess else set()
        elif stage.seeding:
            division = teams["division"].fillna("")
            is_open = division.isin(division[self.is_playing & teams["is_listed"]])
            sure -= set(teams["team_id"][is_open])
        if not (sure or self._meetings) or not (bracket := self.bracket()):
            return []
        placed = (pairing for pairing in bracket.pairings if pairing.at is not None)
        return [pairing for pairing in placed if pairing.meeting or sure.issuperset(pairing.teams)]

    @property
    def open_pairings(self) -> list[Pairing]:
        return [pairing for pairing in self.known_pairings if not pairing.winner]

    def next_game(self, pairing: Pairing) -> pd.DataFrame:
        """Returns an open matchup's next game: as listed, or else by the rules and with no id."""
        may_be_tied = pairing.length == 2
        if game := pairing.next_game:
            listed = as_fixtures(self.games.loc[[game.row]])
            return listed.assign(is_postseason=True, may_be_drawn=may_be_tied)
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
            is_postseason=True,
            may_be_drawn=may_be_tied,
        )

    @property
    def is_played_otherwise(self) -> bool:
        """Returns whether the playoffs have other teams or longer ties than the rules give."""
        return self.position.is_overruled or any(
            tie.length != tie.best_of == 1 for tie in self.known_pairings
        )

    def champions(self) -> list[str]:
        """Returns the ids of the teams that have won a title, or are proved to."""
        if self.is_first_champion:
            return self._proved_first()
        if bracket := self.bracket():
            return bracket.champions
        return [team for team in self._playoff_winners if team]

    @cached_property
    def _leaders(self) -> set[str]:
        return set(
            self.teams["team_id"][self.teams["is_listed"] & (shared_ranks(self.places) == 1)]
        )

    @cached_property
    def _playoff_winners(self) -> list[str | None]:
        """Returns who won playoffs that no rules or rounds describe, once the season is over."""
        setup, rules = self.setup, self.setup.rules
        is_over = (setup.is_finished or setup.is_followed) and self.is_newest
        has_title = rules.has_title and not setup.rating_settings.get("window_days")
        if self.format.playoffs or not (is_over and has_title and self._meetings):
            return []
        return playoff_winners(self.games, self._meetings, self.teams, self._leaders)

    @cached_property
    def _title_notices(self) -> list[Notice]:
        """Returns why a season has no champion, or how one was inferred."""
        if not self._playoff_winners:
            return []
        words = "No rules describe the playoffs, so the team never knocked out is the champion."
        if None in self._playoff_winners:
            words = "The playoffs show no champion. Name their rounds, or give their rules."
        # A run would otherwise say it of every season of a long history.
        return [Notice(words, rows.RULES_NOTE if self.setup.is_followed else "inferred_title")]

    def _proved_first(self) -> list[str]:
        """Returns the ids of the teams that are sure to top a table whose leader takes a title."""
        listed, table = self.teams[self.teams["is_listed"]], self.setup.rules.table
        is_a_title = all(
            listed.groupby(listed["division"].fillna(""))[part].nunique().max() < 2
            for part in table_parts(listed, table)
        )
        if not is_a_title or self._why_no_odds():
            return []
        is_first = finish_bounds(self.position)[1][PLACE] == 1
        if SHARED in table.steps(2, False) and not (self.is_playing | self.owed.is_unsure).any():
            is_first = shared_ranks(self.places) == 1
        return list(self.teams["team_id"][is_first & self.teams["is_listed"]])

    def check_odds(self) -> None:
        """Raises `NoOddsError` if the rest of the season cannot be played out."""
        if self.extra:
            raise NoOddsError(f"{self.extra} have no game to come, so the odds cannot suppose one.")
        if why := self._why_no_odds():
            raise NoOddsError(f"{self.league} has no odds for season {self.season}. {why}")

    @cached_property
    def progress(self) -> Progress:
        setup, results = self.setup, self.games[is_played_by(self.games, self.day)]
        if results.empty:
            return Progress.NOT_BEGUN
        if not self.is_newest:
            return Progress.UNDER_WAY
        if setup.is_followed:
            return Progress.CLOSED
        owed = self.games[self.games["game_id"].isin(self.owed_ids)]
        if (owed["game_date"] > results["game_date"].max()).any():  # even if its feed has stalled
            return Progress.UNDER_WAY
        has_a_winner = self.format.playoffs and self.champions() and not self.is_first_champion
        if self.needs_a_forecast or (self.owed.lacking and not has_a_winner):
            return Progress.CLOSED if setup.is_abandoned else Progress.UNDER_WAY
        return Progress.CLOSED if setup.is_finished else Progress.PLAYED_OUT

    @property
    def needs_a_forecast(self) -> bool:
        """Returns whether any game is left to play, in a table or in a knockout."""
        bracket, races = self.bracket(), self.selection.races if self.selection else ()
        pairings = bracket.pairings if bracket else []
        is_open = any(pairing.matchup and not pairing.winner for pairing in pairings)
        return is_open or len(self.owed.fixtures) > 0 or not all(race.is_decided for race in races)

    def odds(
        self,
        forecaster: Forecaster | None,
        simulations: int,
        watched: Ints | None = None,
        on_batch: Callable[[Batch], None] | None = None,
    ) -> Odds:
        """Returns the odds on this day.

        The forecaster must have walked through the day, and no further.

        Unless the season `needs_a_forecast` there may be none, and its teams then have no rating.
        `watched` has a row of teams for each fixture that is owed, title game and known matchup.
        """
        self.check_odds()
        position, tally, prospects = self.position, self.position.tally, self.prospects(forecaster)
        chances = chances_of(position, prospects, simulations, watched, on_batch)

        results = {"wins": tally.won, "ties": tally.drew, "losses": tally.lost}
        columns = zip(results.items(), position.field.unplayed, strict=True)
        so_far = pd.DataFrame(
            {name: tally.total(1.0 * sides)[0] + unplayed for (name, sides), unplayed in columns}
        )
        outlooks = projected_records(so_far, prospects, tally.points, chances.is_on)
        points = outlooks.pop("points_to_come") + tally.table_points[0]
        is_plain = not self.is_to_split and tally.games.home_bonus is None
        outlooks["projected_points"] = points if is_plain else chances.points
        pairings = bracket.pairings if (bracket := self.bracket()) else []
        return Odds(chances, outlooks, matchup_chances(pairings, position, prospects, chances))

    def prospects(self, forecaster: Forecaster | None) -> Prospects:
        """Returns what the forecast expects of the tables' games, and of listed knockout games."""
        if not forecaster:
            return Prospects.of_nothing(len(self.teams))
        fixtures = self.owed.fixtures
        if self.is_to_split:
            fixtures = pd.concat([fixtures, self._fixtures_after_the_split], ignore_index=True)
        if self.knockout_fixtures.empty:
            return forecaster.prospects(self.season, self.teams, fixtures)
        # All are forecast together, as `predict` does it, since each takes from a team's rest.
        games = pd.concat([fixtures, self.knockout_fixtures], ignore_index=True)
        games = games.sort_values("game_date", kind="stable")
        together = forecaster.prospects(self.season, self.teams, games)
        is_of_a_table = games.index < len(fixtures)
        knockout = together.of_fixtures(~is_of_a_table & (games["stage"] != CUP).to_numpy())
        return replace(together.of_fixtures(is_of_a_table), knockout=knockout)

    def suppose(self, changes: Sequence[Change]) -> Self:
        """Returns the season with results flipped or added."""
        state, usual = self, usual_win(self.games[is_played_by(self.games, self.day)])
        for change in changes:
            state = state._without_what_followed(change, usual) or state._with_change(change, usual)
        return state

    @cached_property
    def position(self) -> Position:
        teams, shape, ids = self.teams, self.format, self.teams["team_id"].tolist()
        bracket, playoffs = None if self.setup.is_draw_partial else self.bracket(), None
        if bracket:
            names = dict(zip(ids, teams["team"], strict=True))
            withdrawn = self.withdrawn.intersection(ids)
            playoffs = KnockoutPosition(bracket.knockout, self.known_pairings, names, withdrawn)
        elif shape.playoffs:
            shape = Format(shape.stages[:-1])

        def numbered(games: pd.DataFrame) -> Fixtures:
            home, away = (pd.Index(ids).get_indexer(games[f"{side}_team_id"]) for side in SIDES)
            return Fixtures(home, away, rows.marks_of(games))

        split, official = shape.split if self.is_to_split else None, self._official_seeds
        return Position(
            with_unplayed(self.places.tally.field, self.games, teams, self.setup, None),
            self.places.tally.games,
            numbered(self.owed.fixtures),
            self.setup.rules,
            shape,
            ids,
            self.owed.unlisted,
            self.owed.is_unsure,
            playoffs,
            bool(bracket and bracket.overruled),
            self.is_first_champion,
            BeforeSplit(split, numbered(self._fixtures_after_the_split)) if split else None,
            self.selection,
            Schedules(
                self.places.tally.field, RatingSettings(**self.setup.rating_settings).constants
            ),
            np.array([official.get(team, 0) for team in ids]) if official else None,
        )

    @cached_property
    def _fixtures_after_the_split(self) -> pd.DataFrame:
        return self.section_fixtures(self.games[:0])

    def _why_no_odds(self) -> str | None:
        rules = self.setup.rules
        if self.setup.refusal:
            return self.setup.refusal
        if self.setup.is_draw_partial and not self.teams["is_listed"].any():
            return " ".join(self.setup.remarks)
        if not self.teams["is_in"].any():
            return "It lists no team yet."
        if self.setup.rating_settings.get("window_days") and not (
            rules.table.round_robin or rules.table.regular_games
        ):
            return "It has no seasons to win."
        if self.owed.lacking and not self.supposing:
            return self.owed.lacking
        if not self.format.playoffs or self.format.playoffs.is_partial:
            return None
        if (bracket := self.bracket()) and bracket.astray:
            return bracket.astray_words(self.names)
        notices = [*self._places_and_notices[1], *self._bracket[1]]
        return next((notice for notice in notices if notice.code == rows.NO_SEEDS), None)

    def _without_what_followed(self, change: Change, usual: tuple[float, float]) -> Self | None:
        """Returns the season with a flip that undoes a matchup, and without the games it led to."""
        pair, later = {team.id for team in change.teams}, list[int]()
        flipped = [p for p in self.known_pairings if p.meeting and {*p.teams} == pair]
        if not (isinstance(change, Flip) and flipped and (meeting := flipped[-1].meeting)):
            return None
        days = self.games["game_date"][meeting.rows].dt.date.tolist()
        touched = set(pair)
        for other in self._meetings[self._meetings.index(meeting) + 1 :]:
            if touched.intersection(other.teams):
                touched.update(other.teams)
                later += other.rows
        if not (later and meeting.results) or change.day not in (None, *days):
            return None
        state = replace(self, listed=self.games.drop(later))._with_change(change, usual)
        winners = [p.winner for p in state.known_pairings if p.at == flipped[-1].at]
        if winners == [flipped[-1].winner]:
            return None
        *earlier, words = state.supposing
        return replace(state, supposing=(*earlier, f"{words}, with no later game that it led to"))

    def _with_change(self, change: Change, usual: tuple[float, float]) -> Self:
        games, day = self.games, self.day
        is_played = is_played_by(games, day)
        supposition = supposed(
            games[is_played].reset_index(drop=True), self.coming, change, day, usual
        )
        # What was not yet known on the day is left out, as is the fixture that was used up.
        is_used = games["game_id"].isin(
            self.coming["game_id"].drop(supposition.coming.index).dropna()
        )
        is_later = ~is_played & games["status"].isin(PLAYED)
        is_known = (games["stage"] == REGULAR) | games["game_id"].isin(
            self.coming["game_id"].dropna()
        )
        is_unknown = ~is_known & bool(is_later.any())
        is_late = games["stage"] == PLAYOFFS
        if isinstance(change, Flip) and not (is_late & is_played).any():
            is_unknown |= is_late  # the new tables may give another draw
        rest = games[~is_played & ~is_used & ~is_unknown]
        rest = pd.concat([rest[~is_later[rest.index]], as_fixtures(rest[is_later[rest.index]])])
        made = supposition.results.drop(columns="may_be_drawn", errors="ignore").fillna(
            {"season": self.season, "stage": REGULAR}
        )
        games = pd.concat([made, rest.sort_index()], ignore_index=True)
        games = games.sort_values("game_date", kind="stable", ignore_index=True)
        kinds = {"season": int, "is_neutral": bool, "is_postseason": bool, "is_unscored": bool}
        teams = " and ".join(team.name for team in change.teams)
        return replace(
            self,
            listed=games.astype(kinds),
            supposing=(*self.supposing, supposition.words),
            extra=self.extra or (teams if supposition.is_extra else None),
        )

    @cached_property
    def _meetings(self) -> list[Meeting]:
        late = in_stage(self.games, PLAYOFFS)[: 0 if self.setup.is_projected else None]
        return meetings_of(late, self.day, self.is_newest)

    @cached_property
    def _bracket(self) -> tuple[Bracket | None, list[Notice]]:
        if not self.format.playoffs:
            return None, []
        seeds = dict(zip(self.teams["team_id"], self.places.seed[0].tolist(), strict=True))
        notices = []
        if (
            self._official_seeds
            and self._official_seeds != self._own_seeds
            and (frozen := self.setup.official)
        ):
            words = (
                f"The bracket keeps to the seeds of '{frozen.label}', though today's would differ."
            )
            seeds, notices = frozen.seeds, [Notice(words, "official_seeds")]
        try:
            return self.bracket(seeds), notices
        except DrawError as error:
            return None, [Notice(str(error), rows.NO_SEEDS)]

    @cached_property
    def _official_seeds(self) -> Mapping[str, int] | None:
        """Returns the seeds that were frozen by the day, if they fit the playoffs."""
        frozen, ids = self.setup.official, self.teams["team_id"]
        is_ours = self.format.seeding and not self.setup.listed_field
        if not (frozen and is_ours and frozen.as_of <= (self.day or date.max)):
            return None
        fits = frozen.seeds.keys() <= set(ids) and sorted(frozen.seeds.values()) == sorted(
            self._own_seeds.values()
        )
        return frozen.seeds if fits and not self.supposing else None

    @cached_property
    def _own_seeds(self) -> dict[str, int]:
        seeds = zip(self.teams["team_id"], self.places.seed[0].tolist(), strict=True)
        return {team: seed for team, seed in seeds if seed}

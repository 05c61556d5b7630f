"""The playoffs that a draw or a table's seeds give, filled in with the results so far."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import starmap
from operator import itemgetter

from config.errors import RamsError
from rams_core.competition.format import Drawn, Loser, Winner
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.knockout.placing import Bracket
from rams_core.competition.knockout.written import MOST_NAMED
from rams_core.competition.odds.side_chances import SideChance
from rams_core.competition.rounds import is_for_a_place
from rams_core.competition.rules import COMMITTEE, Playoffs
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.competition.sides import Side
from rams_core.competition.stage_rules import numbered_matches
from rams_core.errors import GamesError
from rams_core.games import is_played_by
from rams_core.grouping import grouped
from rams_core.names import some_of
from rams_core.notices import Notice, all_but
from tasks.analysis.answers import Answer
from tasks.analysis.competition.college import TitleGame, title_games
from tasks.analysis.competition.standings import Standings
from warehouse.queries import Row
from warehouse.rows import OddsDay, TableTeam

BUBBLE = 4
AUTOMATIC, LAST_IN, FIRST_OUT = "Automatic places", "Last four in", "First four out"


@dataclass(frozen=True, repr=False)
class PlayoffPicture(Answer):
    standings: Standings
    ties: list[Pairing]
    names: dict[str, str]  # by team id
    notices: Sequence[str]
    as_of: date | None = None  # the last day that moved it
    bubble: Mapping[str, Sequence[str]] = field(default_factory=dict)  # team ids, by heading
    winners: Sequence[str] = ()  # of the title or the prize
    chances: Mapping[int, Sequence[SideChance]] = field(default_factory=dict)  # by open tie
    referred_to: Collection[int] = ()  # the ties that an open side names by number

    printed = ("pool", "round", "seed", "team", "other_seed", "other_team", "result", "winner")

    @property
    def title(self) -> str:
        whose = whose_field(self.standings.setup)
        return replace(self.standings, as_of=self.as_of).title + (f"\n{whose}" if whose else "")

    def with_chances(self, odds: Callable[[], OddsDay]) -> "PlayoffPicture":
        """Returns it with what some odds of the same day say of the ties to come, if any are."""
        if self.standings.official or all(tie.winner or tie.at is None for tie in self.ties):
            return self
        try:
            ties = json.loads(odds().get("tie_chances") or "{}")
        except (GamesError, RamsError) as error:
            return replace(self, notices=[*self.notices, f"No chances are given. {error}"])
        return replace(self, chances={int(at): [*starmap(SideChance, ties[at])] for at in ties})

    @property
    def rows(self) -> list[Row]:
        return [*map(self._row, self.ties)]

    def seeds_of(self, tie: Pairing) -> list[int | None]:
        """Returns its seeds as the league calls them."""
        setup, seeding = self.standings.setup, self.standings.setup.format.seeding
        guessed = setup.listed_field.guessed if setup.listed_field and tie.meeting else ()
        return [
            seeding.line_of(seed) if seeding and seed and team not in guessed else None
            for team, seed in zip(tie.teams, tie.seeds, strict=True)
        ]

    @cached_property
    def team_of_side(self) -> dict[Side, str]:
        """Returns the team that each side of a written draw has, where that is sure."""
        if not (state := self.standings.state):
            return {}
        sure = state.known_pairings if state.format.seeding else self.ties
        teams = {pairing.matchup.number: pairing.teams for pairing in sure if pairing.matchup}
        return {
            side: team
            for _, number, match in numbered_matches(state.format.rounds)
            for side, team in zip(match.sides, teams.get(number, ()), strict=False)
            if team and side and side.room == 1
        }

    @cached_property
    def title_games(self) -> list[TitleGame]:
        state = self.standings.state
        return title_games(state) if state and not self.standings.part.chosen else []

    def run_of(self, team_id: str) -> Pairing | None:
        """Returns the last tie that a team is sure of or has played, but for one for a place."""
        ties = (tie for tie in reversed(self.ties) if team_id in tie.teams and tie.is_real)
        return next((tie for tie in ties if not is_for_a_place(tie.round)), None)

    def chances_in(self, tie: Pairing) -> Sequence[SideChance]:
        """Returns those of its two sides, or nothing."""
        return () if tie.at is None else self.chances.get(tie.at, ())

    def pools(self, ranks: Mapping[str, int | None]) -> dict[str, list[TableTeam]]:
        """Returns each pool's seeds in order, and then the teams that are nearest to one.

        `ranks` are those of the ranking that seeds the field, if one does.
        """
        table, first_out = self.standings, list(self.bubble.get(FIRST_OUT, ()))

        def nearness(team: TableTeam) -> tuple[float, ...]:
            if first_out:
                return ([*first_out, team["team_id"]].index(team["team_id"]),)
            if ranks:
                return (ranks.get(team["team_id"]) or len(table.teams),)
            return (
                (team["conference_rank"] or 0) if "conference" in table.pool_parts else 0,
                -(team["table_points"] or team["win_percentage"] or 0),
                team["group_rank"] or 0,
            )

        return {
            name: sorted((team for team in teams if team["seed"]), key=itemgetter("seed"))
            + sorted((team for team in teams if not team["seed"]), key=nearness)[:BUBBLE]
            for name, teams in grouped((table.pool_of(team), team) for team in table.teams).items()
        }

    def _row(self, tie: Pairing) -> Row:
        matchup, chances, prefixes = tie.matchup, self.chances_in(tie), ("", "other_")
        row: Row = {
            "pool": tie.pool,
            "round_number": max(0, matchup.depth) if matchup else None,
            "round": tie.round,
            "best_of": tie.best_of,
        }
        for prefix, team, seed in zip(prefixes, tie.teams, self.seeds_of(tie), strict=True):
            row |= {
                f"{prefix}seed": seed,
                f"{prefix}team_id": team,
                f"{prefix}team": self.names.get(team or ""),
                f"{prefix}wins": sum(g.winner == team for g in tie.results)
                if tie.results
                else None,
            }
        row |= {
            "result": result_of(tie),
            "winner": self.names.get(tie.winner or ""),
            "winner_id": tie.winner,
        }
        for side, prefix in enumerate(prefixes):
            row[f"{prefix}place"] = (matchup and matchup.labels[side]) or None
            row[f"{prefix}p_win"] = chances[side].wins if chances and tie.teams[side] else None
        return row | {
            "match": matchup.number if matchup else None,
            "shootout_score": tie.results[-1].shootout_score if tie.results else None,
        }


def result_of(tie: Pairing) -> str | None:
    """Returns the score, the aggregate of two legs, or the wins in a series."""
    if tie.tallies:
        return "{:g}-{:g}".format(*tie.tallies)
    if not tie.results:
        return "walkover" if tie.walkover else None
    return "forfeit" if tie.results[-1].status == "forfeit" else "no score"


def _referred_to(bracket: Bracket) -> set[int]:
    """Returns the ties whose losers, or whose winners by a lot among few, are yet to be known."""
    open_sides = (
        bracket.knockout.entrants_of(side)
        for tie in bracket.pairings
        if tie.matchup and tie.matchup.number
        for team, side in zip(tie.teams, tie.matchup.sides, strict=True)
        if not team and isinstance(side, Drawn | Loser)
    )
    return {
        entrant.matchup
        for entrants in open_sides
        if len(entrants) <= MOST_NAMED
        for entrant in entrants
        if isinstance(entrant, Winner | Loser)
    }


def _choosing(setup: Setup) -> Playoffs | None:
    """Returns the playoffs, if their field is neither the top of a table nor the real one."""
    rules = None if setup.listed_field else setup.rules.playoffs
    return rules if rules and (rules.is_selected or setup.is_projected) else None


def _bubble(state: SeasonState) -> dict[str, list[str]]:
    """Returns the last teams in and the first out, where one field is chosen."""
    rules = _choosing(state.setup)
    if (
        not (rules and state.selection)
        or rules.group_places
        or len(pools := state.selection.bubbles) != 1
    ):
        return {}
    teams, seeds, is_automatic = (column[0] for column in pools[0])
    ids = state.teams["team_id"].to_numpy()[teams]
    lists = {
        AUTOMATIC: ids[is_automatic],
        LAST_IN: ids[(seeds > 0) & ~is_automatic][-BUBBLE:],
        FIRST_OUT: ids[seeds == 0][:BUBBLE],
    }
    return {title: members.tolist() for title, members in lists.items() if len(members)}


def whose_field(setup: Setup) -> str | None:
    """Returns whose choice a field is, in words."""
    if not (rules := _choosing(setup)):
        return None
    if rules.by in setup.rules.polls:
        return "By the poll" if rules.by == "poll" else f"By the poll {rules.by}"
    if rules.by == COMMITTEE:
        return "Whom the committee would pick today, by our model of it"
    return f"Who deserves a place, by {rules.by}" if setup.is_projected else f"Seeded by {rules.by}"


def playoffs_of(standings: Standings, state: SeasonState | None = None) -> PlayoffPicture:
    """Returns a table's playoffs. An official table keeps its own seeds."""
    state, seeds = state or standings.state, standings.seeds
    assert state
    has_playoffs, seeding = standings.setup.format.has_playoffs, standings.setup.format.seeding
    has_entrants = standings.setup.has_own_entrants or standings.official or seeds
    official = seeds if standings.official and seeds else None
    if not (bracket := state.bracket(official) if has_entrants else None):
        why = " ".join(standings.notices) if has_playoffs else "Its rules have no playoffs."
        what = "bracket" if has_playoffs and not seeding else "seeds"
        raise RamsError(f"{standings.league} has no {what} in {standings.season_name}. {why}")
    notices = all_but(standings.notices, "not_begun")
    if bracket.overruled:
        ties = [" v ".join(state.names[t] for t in tie.known_teams) for tie in bracket.overruled]
        source = "seeds give" if seeding else "draw gives"
        words = f"The bracket has these as listed, though the {source} other ties: {some_of(ties)}."
        notices.append(Notice(words, "overruled_seeds"))
    if any(tie.length == 2 != tie.best_of for tie in bracket.pairings):
        notices.append(
            Notice(
                "A tie with a game at each team's home goes by the aggregate, as best_of is 1.",
                "two_legs",
            )
        )
    if bracket.astray:
        notices.append(bracket.astray_words(state.names))
    played = state.games["game_date"][is_played_by(state.games, state.day)].dropna().dt.date
    days = [standings.as_of] if standings.official else [standings.as_of, *played]
    return PlayoffPicture(
        standings,
        _ties_of_the_part(bracket, standings),
        state.names,
        notices,
        max(filter(None, days), default=None),
        _bubble(state),
        bracket.champions,
        referred_to=_referred_to(bracket),
    )


def _ties_of_the_part(bracket: Bracket, standings: Standings) -> list[Pairing]:
    """Returns the ties of the pools whose seeds a reader has asked for."""
    if not any(tie.pool for tie in bracket.pairings):
        return bracket.pairings
    shown = {team["team_id"] for team in standings.part.among(standings.teams) if team["seed"]}
    pools = {tie.pool for tie in bracket.pairings if shown & {*tie.teams} and tie.at is not None}
    if not standings.part.chosen:
        pools.add(None)  # the ties between pools
    elif bracket.knockout.joins_pools:
        pools.discard(None)
    return [tie for tie in bracket.pairings if tie.pool in pools]

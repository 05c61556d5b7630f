"""The playoffs that a draw or a table's seeds give, filled in with the results so far."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from config.errors import RamsError
from rams_core.competition.format import Drawn, Loser, Winner
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.knockout.placing import Bracket
from rams_core.competition.knockout.written import MOST_NAMED
from rams_core.competition.odds.side_chances import SideChance
from rams_core.competition.rules import COMMITTEE
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.errors import GamesError
from rams_core.games import is_played_by
from rams_core.names import some_of
from rams_core.notices import Notice
from tasks.analysis.answers import Answer
from tasks.analysis.competition.standings import Standings
from warehouse.queries import Row
from warehouse.rows import OddsDay

BUBBLE = 4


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

    @property
    def title(self) -> str:
        whose = whose_field(self.standings.setup)
        return replace(self.standings, as_of=self.as_of).title + f"\n{whose}" * bool(whose)

    def with_chances(self, odds: Callable[[], OddsDay]) -> "PlayoffPicture":
        """Returns it with what some odds of the same day say of the ties to come, if any are."""
        if self.standings.official or all(one.winner or one.at is None for one in self.ties):
            return self
        try:
            ties = json.loads(odds().get("tie_chances") or "{}")
        except (GamesError, RamsError) as error:
            return replace(self, notices=[*self.notices, f"No chances are given. {error}"])
        own = {int(number): [SideChance(*side) for side in sides] for number, sides in ties.items()}
        return replace(self, chances=own)

    @property
    def rows(self) -> list[Row]:
        return [*map(self._row, self.ties)]

    @property
    def printed(self) -> list[str]:
        return ["pool", "round", "seed", "team", "other_seed", "other_team", "result", "winner"]

    def seeds_of(self, tie: Pairing) -> list[int | None]:
        """Returns its seeds as the league calls them."""
        setup = self.standings.setup
        if not setup.format.seeding:
            return [None, None]
        guessed = setup.listed_field.guessed if setup.listed_field and tie.meeting else ()
        return [
            setup.format.seeding.line_of(seed) if seed and team not in guessed else None
            for team, seed in zip(tie.teams, tie.seeds, strict=True)
        ]

    def chances_in(self, tie: Pairing) -> Sequence[SideChance]:
        """Returns those of its two sides, or nothing."""
        return () if tie.at is None else self.chances.get(tie.at, ())

    def _row(self, tie: Pairing) -> Row:
        round_number = max(0, tie.matchup.depth) if tie.matchup else None
        row: Row = {"pool": tie.pool, "round_number": round_number, "round": tie.round}
        row["best_of"] = tie.best_of
        for prefix, team, seed in zip(("", "other_"), tie.teams, self.seeds_of(tie), strict=True):
            wins = sum(game.winner == team for game in tie.results) if tie.results else None
            own = {"seed": seed, "team_id": team, "team": self.names.get(team or ""), "wins": wins}
            row |= {f"{prefix}{key}": value for key, value in own.items()}
        winner = {"winner": self.names.get(tie.winner or ""), "winner_id": tie.winner}
        row |= {"result": result_of(tie)} | winner
        number, labels = (
            (tie.matchup.number, tie.matchup.labels) if tie.matchup else (None, ("", ""))
        )
        chances = self.chances_in(tie) or (None, None)
        for prefix, team, label, odds in zip(
            ("", "other_"), tie.teams, labels, chances, strict=True
        ):
            row[f"{prefix}place"] = label or None
            row[f"{prefix}p_win"] = odds.wins if odds and team else None
        return row | {"match": number}


def result_of(tie: Pairing) -> str | None:
    """Returns the score, the aggregate of two legs, or the wins in a series."""
    if tie.tallies:
        return "{:g}-{:g}".format(*tie.tallies)
    if not tie.results:
        return "walkover" if tie.walkover else None
    return "forfeit" if tie.results[-1].status == "forfeit" else "no score"


def _referred_to(bracket: Bracket) -> Iterator[int]:
    """Yields the ties whose losers, or whose winners by a lot among few, are yet to be known."""
    for tie in bracket.pairings:
        for team, side in zip(tie.teams, tie.matchup.sides if tie.matchup else (), strict=False):
            pot = bracket.knockout.pots[side.pot] if isinstance(side, Drawn) else None
            if not team and isinstance(side, Loser) and tie.matchup and tie.matchup.number:
                yield side.matchup
            elif not team and pot and not pot.is_by_seed and len(pot.entrants) <= MOST_NAMED:
                yield from (e.matchup for e in pot.entrants if isinstance(e, Winner | Loser))


def _bubble(state: SeasonState) -> dict[str, list[str]]:
    """Returns the last teams in and the first out, where one field is chosen."""
    rules = None if state.setup.listed_field else state.setup.rules.playoffs
    is_chosen = rules and (rules.is_selected or state.setup.is_projected) and not rules.group_places
    if not (is_chosen and state.selection) or len(pools := state.selection.bubbles) != 1:
        return {}
    teams, seeds, is_automatic = (one[0] for one in pools[0])
    ids = state.teams["team_id"].to_numpy()[teams]
    lists = {
        "Automatic places": ids[is_automatic],
        "Last four in": ids[(seeds > 0) & ~is_automatic][-BUBBLE:],
        "First four out": ids[seeds == 0][:BUBBLE],
    }
    return {title: own.tolist() for title, own in lists.items() if len(own)}


def whose_field(setup: Setup) -> str | None:
    """Returns whose choice a field is, in words."""
    rules = setup.rules
    if setup.listed_field or not (
        rules.playoffs and (rules.playoffs.is_selected or setup.is_projected)
    ):
        return None
    if (by := rules.playoffs.by) in rules.polls:
        return "By the poll" + f" {by}" * (by != "poll")
    return (
        "Whom the committee would pick today, by our model of it"
        if by == COMMITTEE
        else f"Who deserves a place, by {by}"
        if setup.is_projected
        else f"Seeded by {by}"
    )


def playoffs_of(standings: Standings, state: SeasonState | None = None) -> PlayoffPicture:
    """Returns a table's playoffs. An official table keeps its own seeds."""
    state, seeds = state or standings.state, {t["team_id"]: t["seed"] for t in standings.teams}
    assert state
    stage, seeding = standings.setup.format.playoffs, standings.setup.format.seeding
    has_entrants = standings.setup.has_own_entrants or standings.official or any(seeds.values())
    official = seeds if standings.official and any(seeds.values()) else None
    if not (bracket := state.bracket(official) if has_entrants else None):
        why = " ".join(standings.notices) if stage else "Its rules have no playoffs."
        what = "bracket" if stage and not seeding else "seeds"
        raise RamsError(f"{standings.league} has no {what} in {standings.season_name}. {why}")
    notices = [one for one in standings.notices if getattr(one, "code", "") != "not_begun"]
    if bracket.overruled:
        ties = [" v ".join(state.names[t] for t in one.known_teams) for one in bracket.overruled]
        source = "seeds give" if seeding else "draw gives"
        words = f"The bracket has these as listed, though the {source} other ties: {some_of(ties)}."
        notices.append(Notice(words, "overruled_seeds"))
    if any(one.length == 2 != one.best_of for one in bracket.pairings):
        words = "A tie with a game at each team's home goes by the aggregate, as best_of is 1."
        notices.append(Notice(words, "two_legs"))
    if bracket.astray:
        notices.append(bracket.astray_words(state.names))
    played = state.games["game_date"][is_played_by(state.games, state.day)].dropna().dt.date
    as_of = (
        standings.as_of
        if standings.official
        else max(filter(None, [standings.as_of, *played]), default=None)
    )
    whole = PlayoffPicture(
        standings, bracket.pairings, state.names, notices, as_of, _bubble(state), bracket.champions
    )
    whole = replace(whole, referred_to=set(_referred_to(bracket)))
    if not any(tie.pool for tie in bracket.pairings):
        return whole
    shown = {team["team_id"] for team in standings.rows if seeds[team["team_id"]]}
    pools = {tie.pool for tie in bracket.pairings if shown & {*tie.teams} and tie.at is not None}
    is_whole = not standings.part.chosen
    kept = [tie for tie in bracket.pairings if tie.pool in pools or (is_whole and not tie.pool)]
    if not is_whole and bracket.knockout.joins_pools:
        kept = [tie for tie in kept if tie.pool]
    return replace(whole, ties=kept)

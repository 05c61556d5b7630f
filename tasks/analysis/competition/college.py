"""What a league whose field is chosen has besides its bracket: title games, and two fields."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from rams_core.competition.format import CONFERENCE
from rams_core.competition.rounds import matchups_to_go
from rams_core.competition.season import SeasonState
from rams_core.games import LISTED, SIDES, is_played_by
from rams_core.methods.catalogue import BUILT_IN_RANKS
from tasks.analysis.answers import as_rows
from tasks.analysis.competition.league_setup import with_field
from tasks.analysis.ratings.orderings import ordering_by


class TitleGame(NamedTuple):
    conference: str
    team_ids: tuple[str, str]  # any winner first
    day: date | None = None  # None for a pair that only the table as it stands gives
    score: str = ""


def title_games(state: SeasonState) -> list[TitleGame]:
    """Returns each conference's final. One of two teams that is not listed goes by its table."""
    games = state.games[(state.games["stage"] == CONFERENCE) & state.games["status"].isin(LISTED)]
    games = games.assign(is_played=is_played_by(games, state.day))
    rows, finals = as_rows(games if state.is_newest else games[games["is_played"]]), []
    for race in state.selection.races if state.selection else ():
        own = [game for game in rows if game["home_conference"] == race.name]
        has_two = state.setup.rules.conference(race.name).places == 2
        if own and (has_two or matchups_to_go(own[-1]["round"]) == 1):
            game = own[-1]
            sides = [(game[f"{side}_score"], game[f"{side}_team_id"]) for side in SIDES]
            (high, first), (low, second) = (
                sorted(sides, reverse=True) if game["is_played"] else sides
            )
            score = f"{high}-{low}" if game["is_played"] else ""
            finals.append(TitleGame(race.name, (first, second), game["game_date"], score))
        elif has_two and race.places == 2:
            finals.append(TitleGame(race.name, (race.teams[0], race.teams[1])))
    return finals


def fields_of(now: SeasonState) -> dict[str, list[str]]:
    """Returns the ids in order of seed, of the field that is deserved and of the one expected."""
    rules, rank = now.setup.rules.playoffs, ordering_by(now.setup.ranking).rank
    has_two = rules and rules.is_selected and rules.by != rank and rank in BUILT_IN_RANKS
    if not (has_two and is_played_by(now.games, now.day).any()):
        return {}
    deserved = replace(now, setup=with_field(now.setup, now.listed, "deserved", None))
    return {"deserved": _by_seed(deserved), "expected": _by_seed(now)}


def _by_seed(state: SeasonState) -> list[str]:
    seeds = zip(state.places.seed[0].tolist(), state.teams["team_id"], strict=True)
    return [team for seed, team in sorted(seeds) if seed]

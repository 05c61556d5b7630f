"""The frozen seeds that a season's bracket keeps to, whatever is corrected later."""

from collections.abc import Collection
from datetime import date

import pandas as pd
from duckdb import DuckDBPyConnection

from rams_core.competition.format import REGULAR, Format
from rams_core.competition.rules import Rules
from rams_core.competition.setup import OfficialSeeds, Setup
from rams_core.competition.stages import in_stage, staged
from rams_core.games import is_between
from warehouse.standings import freezes, table_rows_of

MOST_MAKE_UP_GAMES = 2  # or a quarter of the later games


def official_seeds(
    db: DuckDBPyConnection, league: str, games: pd.DataFrame
) -> OfficialSeeds | None:
    """Returns those of one season's last freeze, unless its regular season goes on after that."""
    if not (frozen := freezes(db, league, int(games["season"].iloc[0]))):
        return None
    last, setup = frozen[-1], Setup.model_validate_json(frozen[-1]["setup"])
    seeds = {t["team_id"]: t["seed"] for t in table_rows_of(db, last["standings_id"]) if t["seed"]}
    if setup.has_own_entrants or not (seeds and last["as_of"]):
        return None
    if season_goes_on(games, setup.rules, last["as_of"], seeds):
        return None
    return OfficialSeeds(label=last["label"], as_of=last["as_of"], seeds=seeds)


def season_goes_on(games: pd.DataFrame, rules: Rules, day: date, seeded: Collection[str]) -> bool:
    """Returns whether the unmarked games after a day are too many to be the seeds' playoffs."""
    if not (seeding := Format.of(rules).seeding):
        return False
    later = in_stage(staged(games, rules), REGULAR)
    is_a_tie = is_between(later[later["game_date"] > pd.Timestamp(day)], *seeded)
    lengths = *seeding.best_of, *seeding.legs, *(rule.games for rule in rules.rounds)
    most_ties = len(seeded) * max(lengths)
    most_others = max(MOST_MAKE_UP_GAMES, len(is_a_tie) / 4)
    return bool(is_a_tie.sum() > most_ties or (~is_a_tie).sum() > most_others)

"""A season's named teams and games, as the numbered teams and arrays that a table counts."""

from collections.abc import Collection, Iterator
from datetime import date

import numpy as np
import pandas as pd

from rams_core.competition.format import CONFERENCE
from rams_core.competition.rules import Ruling
from rams_core.competition.selection.races import units_of
from rams_core.competition.setup import Setup
from rams_core.competition.table.membership import (
    codes,
    conference_parts,
    index_of,
    pool_parts,
    table_parts,
)
from rams_core.competition.table.tally import (
    NO_POOL,
    OVERTIME,
    REGULATION,
    SHOOTOUT,
    Field,
    Games,
    Marks,
)
from rams_core.errors import GamesError
from rams_core.games import AWARD, BONUSES, SIDES, endings_of, in_rating_order
from rams_core.methods.catalogue import RANKS
from rams_core.notices import Notice
from rams_core.ranks import lots
from rams_core.rating import rate_so_far


def games_as_arrays(games: pd.DataFrame, teams: pd.DataFrame, sport: str | None) -> Games:
    """Returns the games of a lone season. The scores of a fixture are NaN."""
    ids, bonuses = pd.Index(teams["team_id"]), games.reindex(columns=BONUSES)
    endings = endings_of(games, sport).map({"overtime": OVERTIME, "shootout": SHOOTOUT})
    home, away = (ids.get_indexer(games[f"{side}_team_id"]) for side in SIDES)
    return Games(
        home,
        away,
        Marks(
            (games["status"] == "forfeit").to_numpy(),
            (games["decided_in"] == AWARD).to_numpy(),
            *(games[flag].isin([True]).to_numpy() for flag in ("is_neutral", "is_non_conference")),
        ),
        games["home_score"].to_numpy(float)[None],
        games["away_score"].to_numpy(float)[None],
        endings.fillna(REGULATION).to_numpy(int)[None],
        bonuses.to_numpy(float, na_value=0).T[:, None] if bonuses.notna().any(axis=None) else None,
    )


def field_of(
    teams: pd.DataFrame,
    results: pd.DataFrame,
    setup: Setup,
    as_of: date | None,
    notices: list[Notice],
    withdrawn: Collection[str] = (),
) -> Field:
    rules, ids, finder = setup.rules, pd.Index(teams["team_id"]), index_of(teams, setup)

    def numbers(ruling: Ruling, what: str, *names: str) -> Iterator[int]:
        for name in names if ruling.holds_on(as_of) else ():
            if team := finder.loosely(name):
                yield ids.tolist().index(team)
            else:
                words = f"{what} names {name}, which is not a team of this season."
                notices.append(Notice(words, "unknown_team"))

    deducted, named = np.zeros(len(ids)), np.full(len(ids), np.nan)
    for ruling in rules.deduct:
        deducted[list(numbers(ruling, "A deduction", ruling.team))] += ruling.points
    if rules.deduct and not rules.table.points:
        notices.append(Notice("The table has no points, so no deduction applies.", "doubt"))
    for number, order in enumerate(rules.order):
        ordered = list(numbers(order, "An order", *order.teams))
        named[ordered] = number + np.linspace(0, 1, len(ordered), endpoint=False)

    parts = table_parts(teams[teams["is_listed"]], rules.table)
    group, units = codes(teams, parts), units_of(teams, rules)
    pool = np.where(
        ids.isin(withdrawn), NO_POOL, codes(teams, pool_parts(parts, setup.format.seeding))
    )
    return Field(
        teams["is_listed"].to_numpy(bool),
        group,
        codes(teams, conference_parts(parts)),
        pool,
        deducted,
        named,
        lots(ids),
        _ranks(results, setup, ids, pool, notices),
        teams["division"].tolist(),
        own_tables={
            code: rules.table_of(name)
            for code, name in dict(zip(group, teams["conference"].fillna(""), strict=True)).items()
            if rules.conferences
        },
        has_race=units.notna().to_numpy() if rules.conferences and units.notna().any() else None,
    )


def _ranks(
    results: pd.DataFrame, setup: Setup, ids: pd.Index, pool: np.ndarray, notices: list[Notice]
) -> dict[str, np.ndarray]:
    """Returns ranks from the regular season alone, so that the playoffs move no seed."""
    names = setup.rules.ranks
    if not names or results.empty:
        return dict.fromkeys(names, np.full(len(ids), np.nan))
    if not (setup.rules.playoffs and setup.rules.playoffs.by in names):
        # A title game may move a seed, but not the tie-break that led to it.
        results = results[results["stage"] != CONFERENCE]
    methods = ["links", *(RANKS[name].method for name in names)]
    rated = rate_so_far(in_rating_order(results), setup.rating_settings, methods).ratings
    if empty := [name for name in names if rated[name].isna().all() and rated["is_eligible"].any()]:
        raise GamesError(f"The rules need {empty[0]}, which needs a sport or score_variance.")
    rated = rated.set_index("team_id").reindex(ids)
    is_ranked = rated[names[0]].notna().to_numpy()
    if (rated["component"][is_ranked].groupby(pool[is_ranked]).nunique() > 1).any():
        words = "Some teams are compared by a ranking, though no games link them yet."
        notices.append(Notice(words, "doubt"))
    return {name: rated[name].to_numpy(float, na_value=np.nan) for name in names}

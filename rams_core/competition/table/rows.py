"""The rows of a table: from named teams and games to the league's arrays, and back."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from rams_core.competition.format import CONFERENCE
from rams_core.competition.rule_model import Zones
from rams_core.competition.rules import Rules, Table
from rams_core.competition.selection.races import units_of
from rams_core.competition.setup import Setup
from rams_core.competition.table.membership import (
    PARTS,
    codes,
    conference_parts,
    index_of,
    pool_parts,
    table_parts,
)
from rams_core.competition.table.places import Places, SeedingError, places_of
from rams_core.competition.table.reasons import in_words, reasons, shared_ranks
from rams_core.competition.table.tally import (
    NO_POOL,
    OVERTIME,
    REGULATION,
    SHOOTOUT,
    Field,
    Games,
    Marks,
    Tally,
)
from rams_core.errors import GamesError
from rams_core.games import AWARD, BONUSES, SIDES, endings_of, in_rating_order
from rams_core.methods.catalogue import RANKS
from rams_core.names import some_of
from rams_core.notices import Notice
from rams_core.ranks import lots
from rams_core.rating import rate_so_far

FORM_GAMES = 5
NO_SEEDS, RULES_NOTE = "no_seeds", "rules_note"  # codes of notices


def placed_teams(
    field: Field, games: Games, setup: Setup, has_strays: bool, notices: list[Notice]
) -> Places:
    """Returns the places as the games stand, with seeds unless none can be given."""
    table, seeding = setup.rules.table, setup.format.seeding
    by = seeding.by if seeding else "table"
    is_unranked = by in field.ranks and len(games.home) and np.isnan(field.ranks[by]).all()
    if seeding and not (has_strays or is_unranked):
        try:
            return places_of(field, games, table, seeding)
        except SeedingError as error:
            notices.append(Notice(f"There are no seeds. {error}", NO_SEEDS))
    return places_of(field, games, table)


def table_rows(
    teams: pd.DataFrame, results: pd.DataFrame, places: Places, setup: Setup
) -> tuple[pd.DataFrame, list[Notice]]:
    """Returns the listed teams, table by table and in order, and what a reader should know."""
    rules, field = setup.rules, places.tally.field
    notices = [Notice(one, "doubt") for one in _doubts(teams, results, places.tally, setup)]
    has_begun = {
        part: np.isin(codes, codes[places.tally.played > 0])
        for part, codes in (("table", field.group), ("pool", field.pool))
    }
    if not has_begun["table"][field.is_listed].all():
        words = "A table with no result yet is in order of lot, and has no seeds or zones."
        notices.append(Notice(words, "not_begun"))
    rows = teams[["team_id", "team", *PARTS.values()]].assign(
        **_records(places.tally, setup),
        group_rank=shared_ranks(places),
        conference_rank=places.conference_rank[0],
        seed=pd.Series(places.seed[0] * has_begun["pool"], dtype="Int64").replace(0, pd.NA),
    )
    told = reasons(places, teams, setup).values()
    rows["decided_by"] = pd.Series(map(in_words, told), dtype=object)
    rows = rows.assign(table=field.group, place=places.group_rank[0])[teams["is_listed"]]
    rows = rows.sort_values(["table", "place"])
    by_table = rows.groupby(rows.pop("table"))
    lead = rows["wins"] - rows["losses"]
    rows["games_in_hand"] = by_table["played"].transform("max") - rows["played"]
    behind = (lead.groupby(by_table.ngroup()).transform("first") - lead) / 2
    rows["games_behind"] = behind if rules.table.leading_step == "percentage" else np.nan
    sizes = by_table["team"].transform("size")
    each = zip(
        rows["division"], rows.pop("place"), sizes, has_begun["table"][rows.index], strict=True
    )
    rows["zone"] = [
        _zone(rules.table.zones_of(division), *at) if is_on else None
        for division, *at, is_on in each
    ]
    if field.has_race is not None and rules.conferences:
        for column in ("group_rank", "conference_rank"):
            rows[column] = rows[column].astype("Int64").where(field.has_race[rows.index])
        rows["decided_by"] = rows["decided_by"].where(field.has_race[rows.index], None)
    if (split := setup.format.split) and field.section is not None:
        sections = np.array([*split.split], object)[field.section[rows.index]]
        rows["zone"] = rows["zone"].astype(object).where(rows["zone"].notna(), sections)
    rows = rows[sorted(rows, key=lambda name: str(name).startswith("neutral_"))]  # as in the view
    return rows, [*notices, Notice(rules.note, RULES_NOTE)] if rules.note else notices


def _doubts(
    teams: pd.DataFrame, results: pd.DataFrame, tally: Tally, setup: Setup
) -> Iterator[str]:
    table = setup.rules.table
    most = None if setup.format.split else table.regular_games
    if most and len(over := teams["team"][tally.played > most]):
        yield f"These have more than the regular {most} games: {some_of(list(over))}."
    if tally.drew.any() and not (table.points or table.by or setup.sport):
        yield (
            "This table goes by percentage, and one with draws usually goes by points. For that, "
            "use --points 3-1-0 or the like, or name the sport with --sport."
        )
    if tally.games.home_bonus is not None and not table.points:
        yield "The table has no points, so no bonus counts. Set its points (--points)."
    if (table.points or {}).keys() & {"overtime_win", "overtime_loss"}:
        endings = endings_of(results, setup.sport)[results["status"] == "final"]
        if unsaid := endings.isna().sum():
            yield f"{unsaid:,} results do not say if they went to overtime, and count as not."
        if level := (tally.drew & (tally.ending == SHOOTOUT)).sum() // 2:
            yield f"{level:,} shoot-outs are level, and count as ties. Give the winner a goal."


def games_as_arrays(results: pd.DataFrame, teams: pd.DataFrame, sport: str | None) -> Games:
    ids = pd.Index(teams["team_id"])
    endings = endings_of(results, sport).map({"overtime": OVERTIME, "shootout": SHOOTOUT})
    home, away = (ids.get_indexer(results[f"{side}_team_id"]) for side in SIDES)
    scored, allowed = (results[f"{side}_score"].to_numpy(float)[None] for side in SIDES)
    ending = endings.fillna(REGULATION).to_numpy(int)[None]
    games, bonuses = (
        Games(home, away, marks_of(results), scored, allowed, ending),
        results.reindex(columns=BONUSES),
    )
    if bonuses.isna().to_numpy().all():
        return games
    own, other = bonuses.to_numpy(float, na_value=0).T[:, None]
    return games._replace(home_bonus=own, away_bonus=other)


def marks_of(games: pd.DataFrame) -> Marks:
    return Marks(
        (games["status"] == "forfeit").to_numpy(),
        (games["decided_in"] == AWARD).to_numpy(),
        *(games[flag].isin([True]).to_numpy() for flag in ("is_neutral", "is_non_conference")),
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

    def numbers(names: tuple[str, ...], day: date | None, what: str) -> Iterator[int]:
        for name in names if (day or date.min) <= (as_of or date.max) else ():
            if team := finder.loosely(name):
                yield int(ids.get_indexer(pd.Index([team]))[0])
            else:
                words = f"{what} names {name}, which is not a team of this season."
                notices.append(Notice(words, "unknown_team"))

    deducted, named = np.zeros(len(ids)), np.full(len(ids), np.nan)
    for one in rules.deduct:
        deducted[list(numbers((one.team,), one.date, "A deduction"))] += one.points
    if rules.deduct and not rules.table.points:
        notices.append(Notice("The table has no points, so no deduction applies.", "doubt"))
    for number, order in enumerate(rules.order):
        own = list(numbers(order.teams, order.date, "An order"))
        named[own] = number + np.linspace(0, 1, len(own), endpoint=False)

    parts = table_parts(teams[teams["is_listed"]], rules.table)
    shape, group, units = setup.format, codes(teams, parts), units_of(teams, rules)
    pool = np.where(ids.isin(withdrawn), NO_POOL, codes(teams, pool_parts(parts, shape.seeding)))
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
        own_tables=_own_tables(
            dict(zip(group, teams["conference"].fillna(""), strict=True)), rules
        ),
        has_race=units.notna().to_numpy()
        if shape.has(CONFERENCE) and units.notna().any()
        else None,
    )


def _own_tables(conferences: Mapping[int, str], rules: Rules) -> dict[int, Table]:
    """Returns the rules of each group whose conference has its own. Like ones are one object."""
    made, found = dict[object, Table](), {}
    for group, name in conferences.items() if rules.conferences else ():
        own = rules.conference(name)
        change: dict[str, Any] = {"by": "percentage"}
        if not own.is_independent:
            change = {
                key: value for key, value in own if key in ("tiebreakers", "uneven_games") and value
            }
        if change:
            found[group] = made.setdefault(repr(change), rules.table.model_copy(update=change))
    return found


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


def _records(tally: Tally, setup: Setup) -> dict[str, Any]:
    def count(is_counted: np.ndarray) -> np.ndarray:
        return np.asarray(tally.total(1.0 * is_counted)[0], int)

    points = tally.points or {}
    has_column = "overtime_loss" in points and setup.sport != "volleyball"
    is_late = tally.lost & (tally.ending != REGULATION) & has_column
    unplayed = dict(zip(("wins", "ties", "losses"), tally.field.unplayed, strict=True))
    kinds = {
        "wins": tally.won,
        "losses": tally.lost & ~is_late,
        "ties": tally.drew,
        "overtime_losses": is_late,
    }
    where = {"home": tally.is_home, "away": tally.is_away, "neutral": tally.is_neutral}
    where |= {part: tally.is_within(getattr(tally.field, part)) for part in ("conference", "group")}
    letters = np.select([one[0] for one in kinds.values()], [*"WLTO"], "")
    letters = (
        np.char.replace(letters, "T", "D")
        if setup.game in ("soccer", "chess") and len(letters)
        else letters
    )
    scored, allowed = (tally.total(one)[0].round(9) for one in (tally.scored, tally.allowed))
    return {
        "played": tally.played + sum(unplayed.values()),
        **{name: count(is_so) + unplayed.get(name, 0) for name, is_so in kinds.items()},
        "points_for": scored,
        "points_against": allowed,
        "score_difference": (scored - allowed).round(9),
        "table_points": tally.table_points[0] if points else np.nan,
        "points_deducted": tally.field.deducted if points else np.nan,
        "win_percentage": tally.percentage[0],
        "regulation_wins": count(tally.won & (tally.ending == REGULATION)),
        "forfeit_losses": count(tally.lost & tally.is_forfeit) + unplayed["losses"],
        **{
            f"{part}_{name}": count(is_so & is_there)
            for part, is_there in where.items()
            for name, is_so in kinds.items()
        },
        "form": ["".join(letters[sides[sides >= 0][-FORM_GAMES:]]) for sides in tally.sides_of],
    }


def _zone(table: Zones, place: int, size: int) -> str | None:
    top, bottom = (
        [name for name, n in one.items() for _ in range(n)] for one in (table.top, table.bottom)
    )
    if place <= len(top):
        return top[place - 1]
    return bottom[size - place] if size - place < len(bottom) else None

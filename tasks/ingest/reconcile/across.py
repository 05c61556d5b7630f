"""Several leagues' games as one list, in which each team and each game stands once."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.games import SIDES, pair_keys, sides_of
from rams_core.grouping import grouped
from rams_core.names import COUNTRY, MOST_REPORTED, are_one_club, club_id, last_name, shared_id
from tasks.ingest.dates import calendar_weeks
from tasks.ingest.names import likely_the_same, merge_hint
from tasks.ingest.parsing import COLUMNS
from tasks.ingest.reconcile.matcher import SAME_DAY
from tasks.ingest.reconcile.team_facts import with_fact

MOST_CLASHES = 2  # opponents that a team meets on days when it also plays in another league
MOST_SHARED_DAYS = 8  # of two names that may still be one team


class Joined(NamedTuple):
    games: pd.DataFrame  # with their `league`, `is_repeat`, and each side's id there as `_own_id`
    divisions: dict[tuple[int, str], str]  # by season and team, the longest league that it is in
    doubts: list[str]


def joined(leagues: Mapping[str, pd.DataFrame], merges: Mapping[str, str]) -> Joined:
    """Returns several leagues' games as one.

    Of a game that several leagues have, all but the first's are repeats.
    """
    games = pd.concat(
        [listed.assign(league=name) for name, listed in leagues.items()], ignore_index=True
    )
    sides = (
        sides_of(games, "league", "season", "game_date", "team_id", "team")
        .set_axis(["league", "season", "day", "own_id", "name"], axis=1)
        .reset_index(drop=True)
    )
    latest = sides["name"][
        sides.groupby(["league", "own_id"], sort=False)["day"].transform("idxmax")
    ]
    sides["name"] = latest.map({name: last_name(name, merges) for name in latest.unique()}).array
    sides["id"] = _ids(sides)
    doubts = [*_part_namesakes(sides), *_loosely_joined(sides)]
    # Its own country's league has a club's name without that country.
    is_long = sides["name"].str.contains(COUNTRY.replace("([", "(?:["))
    names = pd.concat([sides[~is_long], sides[is_long]]).groupby("id")["name"].first()
    doubts += _unmatched(sides, names)

    for side, half in zip(SIDES, (sides[: len(games)], sides[len(games) :]), strict=True):
        games[f"{side}_own_id"], games[f"{side}_team_id"] = half["own_id"].array, half["id"].array
        games[f"{side}_team"] = games[f"{side}_team_id"].map(names)
    counts = sides.groupby(["season", "id", "league"]).size().reset_index(name="games")
    length = counts.groupby(["league", "season"])["games"].median().groupby("league").max()
    counts = counts.assign(length=counts["league"].map(length)).sort_values(["length", "games"])
    divisions = {(season, team): league for season, team, league in counts.to_numpy()[:, :3]}
    return Joined(games.assign(is_repeat=_repeats(games)), divisions, doubts[:MOST_REPORTED])


def as_one_league(games: pd.DataFrame, divisions: dict[tuple[int, str], str]) -> pd.DataFrame:
    """Returns joined games as a league stores them."""
    games = with_fact(games, "division", divisions).assign(
        game_id=games["league"] + " " + games["game_id"],
        tournament=games["tournament"].astype(object).fillna(games["league"]),
        week=calendar_weeks(games),
        **{f"{side}_group_name": pd.Series(None, games.index, "str") for side in SIDES},
    )
    return games[COLUMNS].set_axis(range(1, len(games) + 1))


def _ids(sides: pd.DataFrame) -> pd.Series:
    """Returns the teams' ids across leagues. Two teams of one league's season never share one."""

    def is_shared(ids: pd.Series) -> pd.Series:
        return (
            sides["own_id"].groupby([sides["league"], sides["season"], ids]).transform("nunique")
            > 1
        )

    names = sides["name"].unique()
    ids = sides["name"].map({name: shared_id(name) for name in names})
    # Clubs of two countries are two clubs.
    abroad = sides["name"].map(
        {name: club_id(name)[-3:] for name in names if re.search(COUNTRY, name)}
    )
    is_foreign = abroad.notna() & (abroad != abroad.groupby(ids).transform("first"))
    ids = ids.mask(is_foreign, ids + " " + abroad.astype(str))
    exact = sides["name"].str.replace(COUNTRY, "", regex=True).str.casefold()
    ids = ids.mask(ids.isin(ids[is_shared(ids)]), exact)
    return ids.mask(is_shared(ids), ids + " (" + sides["own_id"] + ")")


def _part_namesakes(sides: pd.DataFrame) -> Iterator[str]:
    """Gives another id to a team that plays on the same days as its namesake in another league.

    It yields a notice of each.
    """
    busy = sides.assign(opponent=np.roll(sides["id"], len(sides) // 2))
    busy = busy[busy.groupby(["id", "day"])["league"].transform("nunique") > 1]
    met = busy.merge(busy, on=["id", "day"], suffixes=("", "_too")).query("league > league_too")
    is_one_game = (
        (met["opponent"] == met["opponent_too"]).groupby([met["id"], met["day"]]).transform("any")
    )
    # A clash with only a few opponents may be no more than other spellings of those.
    clashes = met[~is_one_game].groupby(["id", "league", "league_too"])["opponent"].nunique()
    for team, league, other in clashes.index[clashes > MOST_CLASHES]:
        is_own = (sides["id"] == team) & (sides["league"] == league)
        if is_own.any():
            name = sides["name"][is_own].iloc[0]
            sides.loc[is_own, ["id", "name"]] = [f"{team} ({league})", f"{name} ({league})"]
            yield f"{name} plays in {other} and {league} on the same days, so it is two teams."


def _loosely_joined(sides: pd.DataFrame) -> list[str]:
    """Returns a notice for each two names that have one id, though they may be two clubs."""
    names = sides[["id", "name"]].drop_duplicates()
    return [
        f"'{name}' and '{other}' are rated as one team. If they are two, give one "
        "another name under [merge] in a corrections file."
        for _, spellings in names[names["id"].duplicated(keep=False)].groupby("id")["name"]
        for name, other in combinations(spellings, 2)
        if not are_one_club(name, other)
    ]


def _unmatched(sides: pd.DataFrame, names: pd.Series) -> Iterator[str]:
    """Yields a question about like names that are in no league together, and never play on one day
    apart."""
    teams = sides.drop_duplicates(["league", "id"])
    leagues = grouped(zip(teams["id"], teams["league"], strict=True))
    countries = teams.set_index("id")["name"].str.extract(COUNTRY)[0].dropna().to_dict()
    # A league is of one country if most of its teams that have one agree.
    said = teams["id"].map(countries).groupby(teams["league"]).value_counts(normalize=True)
    lands = dict(said.index[said > 0.5])
    ids = {re.sub(COUNTRY, "", name): team for team, name in names.items()}
    for pair in sorted(likely_the_same(list(ids))):
        a, b = (str(ids[name]) for name in pair)
        where = [
            {countries[t]} if t in countries else {lands[n] for n in leagues[t] if n in lands}
            for t in (a, b)
        ]
        is_apart = {*leagues[a]} & {*leagues[b]} or (all(where) and where[0] != where[1])
        if (
            not is_apart
            and len(set(sides["day"][sides["id"] == a]) & set(sides["day"][sides["id"] == b]))
            <= MOST_SHARED_DAYS
        ):
            yield merge_hint(*sorted((names[a], names[b]), key=len, reverse=True))


def _repeats(games: pd.DataFrame) -> pd.Series:
    """Returns which games are repeats.

    A game is the same if its teams are, and its day is or, by another clock, the next.
    """
    meetings = games[["league", "game_date"]].assign(pair=pair_keys(games), row=games.index)
    meetings = meetings[meetings.groupby("pair")["league"].transform("nunique") > 1]
    meetings["nth"] = meetings.groupby(["league", "pair", "game_date"]).cumcount()
    same = ["pair", "game_date", "nth"]
    alone = meetings.drop_duplicates(same, keep=False)
    near = alone.merge(alone, on="pair", suffixes=("", "_first"))
    near = near[
        ((near["game_date"] - near["game_date_first"]).abs() <= SAME_DAY)
        & (near["league"] != near["league_first"])
        & (near["row"] > near["row_first"])
    ]
    return games.index.to_series().isin(
        [*meetings.index[meetings.duplicated(same)], *near.drop_duplicates("row_first")["row"]]
    )

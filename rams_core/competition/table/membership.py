"""Where each team of a season belongs, and whether its tables list it."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
import pandas as pd

from rams_core.competition.rules import Playoffs, Table
from rams_core.competition.setup import Setup
from rams_core.games import SIDES, fewest_results, has_any, names_in
from rams_core.grouping import grouped
from rams_core.links import Links
from rams_core.names import TeamIndex, some_of
from rams_core.notices import Notice, that_apply
from rams_core.schedule import Schedule
from rams_core.season import is_of_division

STRAYS, VISITORS = "strays", "visitors"  # codes of notices
PARTS = {"division": "division", "conference": "conference", "group": "group_name"}
FACTS = ("team_id", "team", *PARTS.values(), "is_eligible")


def teams_of(
    regular: pd.DataFrame, setup: Setup, as_of: date | None = None
) -> tuple[pd.DataFrame, list[Notice]]:
    """Returns a row of FACTS and `is_listed` per team, and notices of teams that are in none of the
    rules' groups or have too few games."""
    sides = pd.concat(
        regular.reindex(columns=["game_date", *(f"{side}_{fact}" for fact in FACTS)]).set_axis(
            ["day", *FACTS], axis=1
        )
        for side in SIDES
    ).sort_index(kind="stable")
    is_later = sides["day"] > pd.Timestamp(as_of or date.max)
    by_team = pd.concat([sides[is_later][::-1], sides[~is_later]]).groupby("team_id")
    teams, settings = by_team[list(FACTS[1:])].last().astype(object), setup.rating_settings
    may_be_listed = ~teams["is_eligible"].isin([False]) & is_of_division(
        teams["division"], settings.get("ranked_division")
    )
    games = by_team.size()
    teams["is_listed"] = may_be_listed & (games >= _fewest_games(games[may_be_listed], setup))
    table, finder = setup.rules.table, index_of(teams.reset_index(), setup)
    if table.groups:
        teams["group_name"] = None
    for group, names in table.groups.items():
        teams.loc[teams.index.isin(map(finder.loosely, names)), "group_name"] = group
    for conference, names in table.conferences.items():
        is_named = teams.index.isin(finder.loosely(n) for n in names if n not in table.groups)
        teams.loc[is_named | teams["group_name"].isin(names), "conference"] = conference
    if setup.rules.conferences:
        _divide_conferences(teams, setup)
    strays = teams["team"][teams["is_listed"] & teams["group_name"].isna()].tolist()
    visitors = teams["team"][may_be_listed & ~teams["is_listed"]].tolist()
    misfits = {
        Notice(
            "These teams are in none of the rules' groups, so there are no seeds: "
            f"{some_of(strays)}.",
            STRAYS,
        ): strays and table.groups,
        Notice(
            f"These have too few games for a place in the table: {some_of(visitors)}.", VISITORS
        ): visitors and "min_games" not in settings,
    }
    if setup.linked_sets:
        teams["group_name"] = teams.index.map(setup.linked_sets)
    return teams.reset_index(), list(that_apply(misfits))


def _fewest_games(games_each: pd.Series, setup: Setup) -> int:
    """Returns the games, played or to come, that a team needs for a place in the table."""
    settings, table = setup.rating_settings, setup.rules.table
    if settings.get("window_days"):
        return 0
    # A visitor that won its one game would top a percentage. Points need no such guard.
    is_open = table.leading_step == "percentage" and not (table.groups or table.round_robin)
    return settings.get("min_games") or (fewest_results(games_each.tolist()) if is_open else 0)


def _divide_conferences(teams: pd.DataFrame, setup: Setup) -> None:
    """Gives `teams`, which go by their ids, the divisions of their conferences as groups."""
    for conference, members in teams.groupby("conference"):
        divisions = setup.rules.conference(str(conference)).divisions
        # A division that names nobody takes the rest, so the others are written over it.
        for group, names in sorted(divisions.items(), key=lambda division: bool(division[1])):
            ids = filter(None, map(index_of(members.reset_index(), setup).exactly, names))
            teams.loc[list(ids) if names else members.index.tolist(), "group_name"] = group


def with_entrants(teams: pd.DataFrame, knockout: pd.DataFrame, setup: Setup) -> pd.DataFrame:
    """Returns `teams` with any that only a draw has. Those in it or listed are `is_in`."""
    if setup.format.seeding and not setup.listed_field:  # another division's playoffs are not its
        knockout = knockout[has_any(knockout, *teams["team_id"][teams["is_listed"]])]
    names = dict(names_in(knockout)) if setup.format.has_playoffs else {}
    if setup.entrants:
        names |= _other_entrants(
            dict(zip(teams["team_id"], teams["team"], strict=True)) | names, setup
        )
    if new := sorted(names.keys() - {*teams["team_id"]}):
        more = pd.DataFrame({"team_id": new, "team": map(names.get, new), "is_listed": False})
        teams = pd.concat(
            [teams, more.reindex(columns=teams.columns).astype(teams.dtypes)], ignore_index=True
        )
    return teams.assign(is_in=teams["is_listed"] | teams["team_id"].isin(names))


def only_in_the_draw(games: pd.DataFrame, setup: Setup) -> dict[str, str]:
    """Returns the names, by id, of the teams that a season's draw has and its `games` do not."""
    return _other_entrants(dict(names_in(games)), setup) if setup.entrants else {}


def _other_entrants(known: Mapping[str, str], setup: Setup) -> dict[str, str]:
    finder = TeamIndex(known, former=setup.former_names)
    return {team: name for team, name in setup.entrants.items() if not finder.exactly(team)}


def links_of(games: pd.DataFrame, listed: Sequence[str]) -> tuple[Links, pd.Index]:
    """Returns how the games link their teams and those `listed`, and the id of each team."""
    ids = pd.Index(sorted({*listed, *games["home_team_id"], *games["away_team_id"]}))
    home, away = (ids.get_indexer(pd.Index(games[f"{side}_team_id"])) for side in SIDES)
    return Links(Schedule(len(ids), home, away), ids.isin(listed)), ids


def index_of(teams: pd.DataFrame, setup: Setup) -> TeamIndex:
    names = dict(zip(teams["team_id"], teams["team"], strict=True))
    return TeamIndex(names, setup.rules.aliases, setup.former_names)


def table_parts(teams: pd.DataFrame, table: Table) -> list[str]:
    """Returns the columns that say which table a listed team is in."""
    if table.per is not None:
        return [PARTS[part] for part in table.per]
    given = [column for column in PARTS.values() if teams[column].notna().any()]
    # Each class may have a North, whereas a conference takes teams of several classes.
    return given if "group_name" in given else given[-1:]


def members_by(teams: pd.DataFrame, columns: Sequence[str]) -> dict[tuple[str, ...], list[str]]:
    """Returns the ids of the teams that agree in some columns, by their names there or ""."""
    rows = teams[["team_id", *columns]].to_numpy(object, na_value="").tolist()
    return dict(sorted(grouped((tuple(names), team) for team, *names in rows).items()))


def tables_of(teams: pd.DataFrame, table: Table, *apart: str) -> list[list[str]]:
    """Returns the ids of each table's teams, with those `apart` that differ in further columns."""
    listed = teams[teams["is_listed"]]
    return list(members_by(listed, [*table_parts(listed, table), *apart]).values())


def conference_parts(parts: Sequence[str]) -> list[str]:
    return ["division", "conference"] if "division" in parts else ["conference"]


def pool_parts(parts: Sequence[str], playoffs: Playoffs | None) -> Sequence[str]:
    """Returns those columns of `table_parts` that say which seeds a team competes for."""
    by_kind = {"league": [], "conference": conference_parts(parts), "group": parts}
    return by_kind.get((playoffs and playoffs.per) or "", ["division"])


def codes(teams: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """Returns a number for each team, which those that agree in `columns` share.

    One that is not listed has its own.
    """
    keys = [teams[column].fillna("") for column in columns]
    apart = teams["team_id"].mask(teams["is_listed"], "")
    return teams.groupby([apart, *keys]).ngroup().to_numpy()

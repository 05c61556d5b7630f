"""From a season's tables to its playoffs as they stand."""

from collections.abc import Mapping, Sequence

from rams_core.competition.format import Knockout, Pool
from rams_core.competition.knockout.candidates import Candidates
from rams_core.competition.knockout.meetings import Meeting
from rams_core.competition.knockout.placing import Bracket, bracket_of
from rams_core.competition.knockout.pots import takings_of
from rams_core.competition.knockout.seeded import seeded_knockout
from rams_core.competition.knockout.written import Group, written_knockout
from rams_core.competition.table.membership import index_of, pool_parts, table_parts
from rams_core.competition.table.season_table import SeasonTable


def bracket_on(
    table: SeasonTable, seeds: Mapping[str, int], meetings: Sequence[Meeting]
) -> Bracket | None:
    """Returns the bracket, or None if it needs seeds that there are not. May raise `DrawError`.

    A seed has its team as the table stands, and a place in a table only once that is finished.
    """
    seeds, stage = {team: seed for team, seed in seeds.items() if seed}, table.format.playoffs
    if not (stage and (knockout := _knockout(table, seeds))):
        return None
    teams, takings = table.teams, {}
    ranks = {team: range(seed, seed + 1) for team in table.names for seed in [seeds.get(team, 0)]}
    if not stage.seeding:
        playing = set(teams["team_id"][table.is_playing & teams["is_listed"]])
        for pool in knockout.pools:
            final = {team: range(table.ranks[team], table.ranks[team] + 1) for team in pool.teams}
            open_ = dict.fromkeys(pool.teams, range(1, len(pool.teams) + 1))
            ranks |= final if playing.isdisjoint(pool.teams) else open_
        takings = {} if playing else takings_of(knockout, table.places, teams["team_id"].tolist())
    candidates = Candidates(knockout, ranks, takings, table.withdrawn, seeds)
    bracket = bracket_of(knockout, candidates, meetings)
    if stage.is_partial:
        bracket.champions, bracket.astray = [], []
    return bracket


def _knockout(table: SeasonTable, seeds: Mapping[str, int]) -> Knockout | None:
    stage, groups = table.format.playoffs, table.groups
    assert stage
    if stage.seeding:
        pools = _seeded_pools(table, seeds)
        if not (pools or table.setup.listed_field):
            return None
        if not stage.rounds:
            counts = [sum(team in seeds for team in pool.teams) for pool in pools]
            return seeded_knockout(stage.seeding, pools, counts)
        groups = [Group(pool, frozenset()) for pool in pools]
    if not stage.rounds:
        return None
    find = index_of(table.teams, table.setup).loosely
    return written_knockout(stage.rounds, groups, find, table.setup)


def _seeded_pools(table: SeasonTable, seeds: Mapping[str, int]) -> list[Pool]:
    """Returns each set of teams that vie for the same seeds, if any of them has one."""
    teams = table.teams[table.teams["is_listed"] | table.teams["team_id"].isin(seeds)]
    columns = pool_parts(table_parts(teams, table.setup.rules.table), table.format.seeding)
    names = teams[list(columns)].fillna("").to_numpy().tolist()
    members: dict[tuple[str, ...], list[str]] = {}
    for name, team in sorted(zip(map(tuple, names), teams["team_id"], strict=True)):
        members.setdefault(name, []).append(team)
    return [
        Pool(" ".join(filter(None, name)) or None, ids, name[0] if "division" in columns else "")
        for name, ids in members.items()
        if any(team in seeds for team in ids)
    ]

"""The playoff picture: each pool's seeds in order, and the teams that are just outside."""

from collections import defaultdict

import pandas as pd

from rams_core.competition.table.membership import pool_parts, table_parts
from rams_core.methods.catalogue import RANKS
from tasks.report.site.season import SeasonSite
from tasks.report.site.tables import key_of, marks_of
from tasks.report.views.blocks import Cell, Column, Grid, Head, grid_of
from tasks.report.views.odds import chance_cell
from tasks.report.views.ranking import record_column
from warehouse.queries import Row

JUST_OUTSIDE = 4
AUTOMATIC = "a", "would have an automatic place"


def picture(season: SeasonSite) -> list[Grid]:
    playoffs = season.playoffs
    if not (playoffs and (seeding := playoffs.standings.setup.format.seeding)):
        return []
    table, rules, pools = playoffs.standings, playoffs.standings.setup.rules, defaultdict(list)
    parts = pool_parts(table_parts(pd.DataFrame(table.teams), rules.table), seeding)
    for team in (one for one in table.teams if one["team_id"] in season.teams):
        names = [team[part] for part in parts if team[part]]
        pools[" ".join(n for n in names if not names[-1].startswith(f"{n} "))].append(team)
    is_open = not (table.official or any(tie.meeting for tie in playoffs.ties) or season.is_over)
    if not (is_open or table.official) and any(tie.results for tie in playoffs.ties):
        return []
    chances = season.odds[-1].chances if is_open and season.has_odds_today else {}
    marks = dict.fromkeys(playoffs.bubble.get("Automatic places", ()), AUTOMATIC)
    marks |= marks_of(season, table) if is_open else {}
    first_out = list(playoffs.bubble.get("First four out", ()))

    def nearness(team: Row) -> tuple[float, ...]:
        if first_out:
            return ([*first_out, team["team_id"]].index(team["team_id"]),)
        if seeding.by in RANKS:
            return (season.rated.get(team["team_id"], {}).get(seeding.by) or len(table.teams),)
        own = team["conference_rank"] if "conference" in parts else 0
        return (
            own or 0,
            -(team["table_points"] or team["win_percentage"] or 0),
            team["group_rank"] or 0,
        )

    def odds(team: Row) -> Cell | None:
        own = chances.get(team["team_id"], {}).get("playoffs")
        return own and chance_cell(*own)

    columns = [
        Column(Head("Seed", "rank"), lambda t: seeding.line_of(t["seed"]) if t["seed"] else "Next"),
        season.team_column._replace(
            cell=lambda t: season.link(t["team_id"], after=marks.get(t["team_id"], [""])[0])
        ),
        Column(Head("Pts"), lambda team: f"{team['table_points']:g}")
        if rules.table.points
        else record_column(season.cover.sport, table.teams),
        *[Column(Head("Playoffs", "odds"), odds)] * bool(chances),
    ]
    columns = [one._replace(head=one.head._replace(key="")) for one in columns]  # a fixed order
    found = []
    for title, teams in pools.items():
        seeded = sorted((team for team in teams if team["seed"]), key=lambda team: team["seed"])
        outside = sorted((team for team in teams if not team["seed"]), key=nearness)
        own = [*seeded, *outside[: JUST_OUTSIDE * (not table.official)]]
        grid = grid_of(title, own, columns)
        lines = [
            line._replace(style="cut" * (at == len(seeded))) for at, line in enumerate(grid.lines)
        ]
        found += [grid._replace(lines=lines, key=key_of(marks, own))] * bool(seeded)
    return found

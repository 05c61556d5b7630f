"""Every day and version of a season's ranking, as data for the scripts."""

from collections.abc import Sequence

from rams_core.grouping import grouped
from rams_core.methods.catalogue import COLUMNS, RANKS
from tasks.analysis.archive.versions import causes
from tasks.analysis.won_lost import record, record_parts
from tasks.report.site import phrases, rankings
from tasks.report.site.folder import Folder
from tasks.report.site.rankings import SHOWN
from tasks.report.site.season import SeasonSite
from tasks.report.site.standing import FIGURES, figures, why
from tasks.report.views.ranking import width_of, win_share
from warehouse.queries import Row
from warehouse.rankings import FORECAST_RANK, Ranking


def keep_days(folder: Folder, season: SeasonSite, odds: Sequence[Row]) -> tuple[str, list[Row]]:
    """Store a file for each version, and an index. Returns the index's path, and its days."""
    told = causes(season.source.db, [version.snapshot for version in season.versions])
    by_day = grouped((version.snapshot["as_of"], version) for version in season.versions)
    days = [
        {
            "date": str(as_of),
            "name": phrases.day(as_of),
            "week": versions[-1].snapshot["week"],
            "files": [
                folder.keep_data(_day(season, version, version is versions[-1]))
                for version in versions
            ],
            "made": [phrases.day(version.snapshot["created_at"]) for version in versions],
            "causes": [told.get(version.snapshot["snapshot_id"], []) for version in versions],
        }
        for as_of, versions in by_day.items()
    ]
    listed = {t["team_id"] for version in season.versions for teams in version.lists for t in teams}
    listed |= {t["team_id"] for teams in season.newest.lower_divisions.values() for t in teams}
    index = {
        "days": days,
        "odds": [(day["date"], day["name"], day["file"]) for day in odds],
        "team": season.cover.word("Team"),
        "group": next((column.head.title for column in season.group_columns()), False),
        "teams": {
            key: [
                team["href"].rpartition("/")[2],
                team["search"],
                season.group_of(key),
                season.filters_of(key),
            ]
            for key, team in season.teams.items()
            if key in listed
        },
        "rankings": {
            name: {
                "title": rank.title,
                "question": rankings.question(name),
                "then": rank.then,
                "shows": SHOWN[name],
            }
            for name, rank in RANKS.items()
        },
        "ratings": {
            key: [COLUMNS[key].title, COLUMNS[key].means, [width_of(at, key) for at in range(4)]]
            for keys in SHOWN.values()
            for key in keys
        },
    }
    return folder.keep_data(index), days


def _day(season: SeasonSite, ranking: Ranking, is_newest: bool) -> Row:
    day = season.published(ranking)
    lists, ranks = rankings.lists_of(day), day.ranks
    factor = ranking.snapshot["log10_correlation_factor"]
    parts = record_parts(season.cover.sport, [t for teams in lists.values() for t in teams])
    whole = [
        *ranks,
        *(f"{rank}_change" for rank in ranks),
        *([FORECAST_RANK] if any(team[FORECAST_RANK] for team in ranking.teams) else []),
    ]

    def row(team: Row) -> Sequence[object]:
        return [
            *(team["team_id"], team["team"], record(team, parts), win_share(team)),
            *[team[key] for key in whole],
            why(season, day, team["team_id"], is_newest),
            *figures(day, team).values(),
        ]

    return {
        "summary": rankings.summary(season, ranking),
        "by": day.by,
        "record": "-".join(parts),
        "notes": {
            rank: words for rank in ranks if (words := rankings.notes(season, ranking, rank))
        },
        "columns": ["id", "team", "record", "share", *whole, "why", *FIGURES],
        "lists": [[title, [*map(row, teams)]] for title, teams in lists.items()],
        "lower": [
            [
                phrases.division(name),
                [[t["team_id"], t["team"], why(season, day, t["team_id"])] for t in teams],
            ]
            for name, teams in day.lower_divisions.items()
        ],
        "since": season.rated_since(ranking),
        # The log10 of each team's EWP, less 2, from which a game's likelihood follows.
        "odds": {
            team["team_id"]: round(factor * team["point_rating"], 4)
            for team in ranking.teams
            if factor is not None and team["point_rating"] is not None
        },
    }

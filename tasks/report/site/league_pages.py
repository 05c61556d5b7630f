"""Writing the pages that belong to no one season."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from rams_core.methods.catalogue import COLUMNS, METHODS, RANKS
from tasks.analysis.archive.all_time import all_time
from tasks.analysis.question import Question
from tasks.analysis.source import ArchiveSource
from tasks.report import charts
from tasks.report.history_charts import league_charts, team_chart
from tasks.report.site.cover import Cover, slug
from tasks.report.site.folder import FRONT, MISSING, Folder
from tasks.report.site.history import History
from tasks.report.site.phrases import day
from tasks.report.site.rankings import RATINGS
from tasks.report.site.render import rendered, write_page, write_rows
from tasks.report.site.season import unless_refused
from tasks.report.views.blocks import Column, Grid, Head, grid_of, without_blank_columns
from tasks.report.views.history import upsets_grid
from tasks.report.words import rounded
from warehouse.forecasts import newest_set
from warehouse.queries import Row
from warehouse.rankings import find_ranking, rated_seasons

LEAST_GAMES_FOR_A_DOT = 10
KINDS = {"ahead": "Published before the game", "replayed": "Replayed, from earlier days alone"}
MEASURES = {
    "winners_picked": ("Results picked", ".1%"),
    "log_loss": ("Log loss", ".4f"),
    "margin_error": ("Error of the margin", ".2f"),
}


def write_league(
    folder: Folder,
    source: ArchiveSource,
    cover: Cover,
    history_of: Callable[[], History],
    card: Row,
) -> Row:
    """Returns what the front page needs of the league."""
    history, top = history_of(), f"/{cover.path}"
    write = partial(write_page, folder, cover=cover, season=None, tabs=card["tabs"], tab=None)
    best, upsets = (
        unless_refused(all_time, source, Question(), None, of_upsets, cover.ranking)
        for of_upsets in (False, True)
    )
    seasons = (
        [row for row in best.rows if row["all_time_rank"] and row["dominance"]] if best else []
    )
    games, roster = upsets.rows if upsets else [], history.roster
    write(
        f"{top}/history.html",
        "history",
        tab="history",
        notices=best.notices if best and seasons else [],
        charts=league_charts(source.db, cover.name, roster).values(),
        lists=[
            (history.best_grid(seasons), write_rows(folder, f"{top}/best-seasons.csv", seasons)),
            (
                upsets_grid(
                    games, "The greatest upsets", cover.word("Score"), cover.team_page, day
                ),
                write_rows(folder, f"{top}/upsets.csv", games),
            ),
            (history.season_grid(), None),
        ],
    )
    write(
        f"{top}/method.html",
        "method",
        tab="method",
        fit=Markup(card["fit"]),
        **_method(source.db, cover),
    )
    for team_id, rows in history.teams.items():
        write(
            cover.team_page(None, team_id),
            "franchise",
            name=(roster.names[team_id] or [team_id])[-1],
            seasons=history.of_team(team_id),
            chart=team_chart(rows, roster.titles_of(team_id)),
        )
    for season, old_id, new_id in _moves(history):
        write(
            cover.team_page(season, old_id),
            "moved",
            name=roster.names[roster.franchise(new_id)][-1],
            to=f"{slug(new_id)}.html",
        )
    return {"path": cover.path, "credits": cover.credits}


def _moves(history: History) -> Iterator[tuple[int | None, str, str]]:
    """Yields the season, the old id and the new, of each page that a change of name has moved."""
    for old in history.roster.renames:
        heir = history.roster.franchise(old.heir_id)
        if old.team_id == old.heir_id or not history.roster.names[heir]:
            continue
        if old.season in history.names:
            yield old.season, old.team_id, old.heir_id
        if heir in history.teams and old.team_id not in history.teams:
            yield None, old.team_id, heir


def _track_record(title: str, rows: Sequence[Row]) -> Grid:
    def figure(whose: str, row: Row) -> str:
        return rounded(row[whose], MEASURES[row["measure"]][1])

    columns: list[Column[Row]] = [
        Column(Head("Measure", "team"), lambda row: MEASURES[row["measure"]][0]),
        Column(Head("Ours"), partial(figure, "ours")),
        Column(Head("Market"), partial(figure, "market")),
        Column(Head("Games"), lambda row: f"{row['games']:,}"),
        Column(
            Head("Seasons", "wide soft"),
            lambda row: " to ".join(map(str, dict.fromkeys((row["first"], row["last"])))),
        ),
    ]
    return without_blank_columns(grid_of(title, rows, columns))


def _method(db: DuckDBPyConnection, cover: Cover) -> Row:
    made = newest_set(db, cover.name)
    record = json.loads((made and made["track_record"]) or "[]")
    dots = [
        (one["stated"], one["happened"])
        for one in (made["calibration"] if made else ())
        if one["games"] >= LEAST_GAMES_FOR_A_DOT
    ]
    stored = find_ranking(db, cover.name).methods if rated_seasons(db, cover.name) else METHODS
    said = ", ".join(f"{happened:.0%} when given {stated:.0%}" for stated, happened in dots)
    return {
        "grids": {
            kind: _track_record(KINDS[kind], list(rows))
            for kind, rows in groupby(record, itemgetter("kind"))
        },
        "has_market": any(row["market"] is not None for row in record),
        "calibration": dots
        and charts.chart(
            "How often the home team won, by its stated chance",
            words=f"In all seasons, the first too, it won {said}.",
            traces=[
                charts.Trace("Real games", dots, True),
                charts.Trace("Perfect", [(0, 0), (1, 1)]),
            ],
            across=charts.SHARES,
            up=charts.SHARES,
        ),
        "ranks": [
            (rank, METHODS[rank.method].credit)
            for rank in sorted(RANKS.values(), key=lambda one: one.name != cover.ranking)
            if rank.method in stored
        ],
        "ratings": [COLUMNS[key] for key in RATINGS if COLUMNS[key].method in stored],
    }


def write_front(folder: Folder, site: Cover, leagues: Sequence[Row]) -> None:
    shown = [league for league in leagues if "html" in league]  # one may never have had pages
    paths = [league["path"] for league in shown]
    write_page(
        folder,
        f"/{FRONT}",
        "front",
        cover=site,
        season=None,
        problems=[league for league in leagues if league["problem"]],
        cards=[Markup(league["html"]) for league in shown],
        credits=dict.fromkeys(credit for league in shown for credit in league["credits"]),
        paths=paths,
    )
    folder.write(MISSING, rendered("missing", cover=site, paths=paths))

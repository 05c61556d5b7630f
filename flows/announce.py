"""Telling Prefect what a run brought: artifacts for people, and events for automations."""

import re
from collections.abc import Sequence

from prefect.artifacts import create_markdown_artifact
from prefect.events import emit_event

from config.models import Settings
from config.settings import title_of
from flows.summary import Summary
from tasks.analysis.answers import USUAL_TOP
from tasks.analysis.ratings.ranking import listed_if_possible, own_ranking
from tasks.report.markdown import as_markdown
from tasks.report.views.blocks import plain_grid
from tasks.report.views.ranking import post_view
from warehouse.files import open_published
from warehouse.rankings import find_ranking, rated_seasons
from warehouse.runs import snapshots_since
from warehouse.unfinished import mark_announced

RANKINGS_EVENT = "rams.rankings.published"


def show_summary(summary: Summary, faults: Sequence[str]) -> None:
    lines = [["League", "Games changed", "Rankings", "Tables", "Forecasts", "Odds"]]
    notices = [f"Failed. {fault}" for fault in faults]
    for name, league in summary.leagues.items():
        games = sum(league.game_counts.values())
        counts = games, len(league.snapshots), league.tables, league.forecasts, league.odds
        lines.append([name, *(f"{count:,}" for count in counts)])
        notices += [f"{name}: {words}" for words in (league.problem, *league.notices) if words]
    if summary.exported:
        notices.append(f"Partitions exported: {len(summary.exported):,}.")
    page = as_markdown([plain_grid(lines, range(1, 6)), *notices])
    create_markdown_artifact(page, "rams-summary", f"Run {summary.run_id}")


def announce_rankings(settings: Settings, announced: int) -> None:
    """Posts an artifact and an event for each league that has a snapshot after `announced`.

    Those may be of an earlier run, which was killed before it could tell of them.
    """
    with open_published(settings.data_dir) as db:
        news = [new for new in snapshots_since(db, announced) if rated_seasons(db, new["league"])]
        for new in news:
            name, ranking = new["league"], find_ranking(db, new["league"])
            listing = listed_if_possible(ranking, own_ranking(db, settings, name), USUAL_TOP)
            post = as_markdown(post_view(listing, title_of(settings, name)))
            create_markdown_artifact(post, re.sub("[^a-z0-9]", "-", f"ranking-{name.lower()}"))
            emit_event(
                RANKINGS_EVENT,
                {
                    "prefect.resource.id": f"rams.league.{name}",
                    "prefect.resource.name": name,
                    "rams.data_dir": str(settings.data_dir),
                },
                payload=new
                | {"season": ranking.snapshot["season"], "as_of": str(ranking.snapshot["as_of"])},
            )
    if news:
        mark_announced(settings.data_dir, max(new["last_snapshot_id"] for new in news))

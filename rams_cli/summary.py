"""How a run ends: what changed in each league, and the top of its table."""

import sys

from config.models import Settings
from flows.summary import Summary
from rams_cli.tables import print_answer, print_records
from rams_cli.terminal import notice
from tasks.analysis.ratings.ranking import Listing, listed_if_possible, own_ranking
from tasks.report.terminal import wrapped
from tasks.report.views.ranking import ranking_view
from warehouse.files import open_published, published_path
from warehouse.rankings import find_ranking, rated_seasons

TEAMS_SHOWN = 10


def print_summary(settings: Settings, summary: Summary, form: str) -> None:
    """Of several leagues, only those that were named and changed get a table. One that failed and
    changed nothing is left to the error message."""
    teams, outcomes = [], summary.leagues.values()
    for outcome in (done for done in outcomes if done.games or done.snapshots or not done.error):
        is_idle = form == "table" and len(outcomes) > 1 and not (outcome.games or outcome.snapshots)
        if is_idle or outcome.league not in settings.leagues:
            print(f"\n{wrapped(str(outcome))}", file=sys.stdout if form == "table" else sys.stderr)
            continue
        listing = _newest(settings, outcome.league, TEAMS_SHOWN if form == "table" else None)
        changes = str(outcome) + ("" if listing else " There are no results to rate yet.")
        if form == "table":
            print(f"\n{wrapped(changes)}\n")
            if listing:
                print_answer(listing, ranking_view, form)
        else:
            notice(changes, *listing.notices if listing else ())
            teams += listing.rows if listing else []
    if form != "table":
        print_records(teams, form)


def _newest(settings: Settings, league: str, top: int | None) -> Listing | None:
    """Returns the ranking of the last season that the run covered."""
    if not published_path(settings.data_dir).exists():
        return None
    with open_published(settings.data_dir) as db:
        seasons = rated_seasons(db, league)
        if not (covered := set(seasons).intersection(settings.leagues[league].seasons or seasons)):
            return None
        ranking = find_ranking(db, league, season=max(covered))
        return listed_if_possible(ranking, own_ranking(db, settings, league), top)

"""How a run ends: what changed in each league, and the top of its table."""

from collections.abc import Sequence

from config.models import Settings
from flows.outcome import LeagueOutcome
from rams_cli.ranking import print_caveats, print_ranking, print_records
from rams_cli.terminal import notice, wrapped
from warehouse.files import open_published, published_path
from warehouse.queries import Ranking, find_ranking, rated_seasons

TOP = 10


def print_summary(settings: Settings, outcomes: Sequence[LeagueOutcome], form: str) -> None:
    """A league that failed and changed nothing is left to the error message."""
    outcomes = [one for one in outcomes if one.games or one.snapshots or not one.errors]
    teams = []
    for outcome in outcomes:
        ranking = _newest_ranking(settings, outcome.league)
        changes = outcome.changes + ("" if ranking else " There are no results to rate yet.")
        if form == "table":
            print(f"\n{wrapped(changes)}\n")
            if ranking:
                print_ranking(ranking, form, top=TOP)
        else:
            notice(changes)
            if ranking:
                teams += ranking.teams
                print_caveats(ranking)
    if form != "table":
        print_records(teams, form)


def _newest_ranking(settings: Settings, league: str) -> Ranking | None:
    """That of the last season that the run covered."""
    if not published_path(settings.data_dir).exists():
        return None
    with open_published(settings.data_dir) as db:
        seasons = rated_seasons(db, league)
        covered = set(seasons).intersection(settings.leagues[league].seasons or seasons)
        return find_ranking(db, league, season=max(covered)) if covered else None

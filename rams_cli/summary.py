"""How a run ends: what changed in each league, and the top of its table."""

from collections.abc import Sequence

from config.errors import in_runs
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
        changes = _changes(outcome) + ("" if ranking else " There are no results to rate yet.")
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


def _changes(outcome: LeagueOutcome) -> str:
    games = _counts(
        {
            "added": sum(season.added for season in outcome.games),
            "newly played": sum(season.played for season in outcome.games),
            "changed": sum(season.changed for season in outcome.games),
            "withdrawn": sum(season.withdrawn for season in outcome.games),
        },
        [season.season for season in outcome.games],
    )
    revised = sum(snapshot.version > 1 for snapshot in outcome.snapshots)
    snapshots = _counts(
        {"new": len(outcome.snapshots) - revised, "in a new version": revised},
        [snapshot.season for snapshot in outcome.snapshots],
    )
    if not outcome.games and not outcome.snapshots:
        return f"{outcome.league}: nothing changed."
    return f"{outcome.league} games: {games}.\n{outcome.league} snapshots: {snapshots}."


def _counts(counts: dict[str, int], seasons: Sequence[int]) -> str:
    words = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"{words} ({in_runs(sorted(set(seasons)))})" if words else "no change"

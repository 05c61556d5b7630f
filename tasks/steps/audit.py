"""Audit what a run has made, before any of it is stored."""

from collections.abc import Sequence
from pathlib import Path

from tasks.analysis.archive.snapshots import RatedDay, SeasonJob
from tasks.analysis.audits.findings import Findings
from tasks.analysis.audits.odds import audit_odds
from tasks.analysis.audits.ratings import RankingAudit
from tasks.analysis.audits.tables import audit_table
from tasks.analysis.competition.chances import OddsSet
from tasks.analysis.competition.timeline import TableRecipe
from tasks.steps.simulate import OddsJob
from tasks.steps.tables import Tables
from warehouse.files import open_master
from warehouse.forecasts import stated_chances
from warehouse.odds_sets import odds_on, stored_odds


def audit_ratings(jobs: Sequence[SeasonJob], days: Sequence[RatedDay]) -> list[Findings]:
    """Returns the findings on each day, which one of the jobs has rated."""
    by_season = {job.season: job for job in jobs}  # a season's jobs all have the same games
    audits = {
        season: RankingAudit(by_season[season].games, by_season[season].settings)
        for season in {day.snapshot["season"] for day in days}
    }
    return [audits[day.snapshot["season"]].of(day.teams, day.snapshot) for day in days]


def audit_tables(tables: Tables) -> dict[TableRecipe, Findings]:
    return {
        recipe: audit_table(made.standings, made.titles["team_id"].tolist()) if made else {}
        for recipe, made in tables.items()
    }


def audit_odds_job(data_dir: Path, job: OddsJob, sets: Sequence[OddsSet]) -> list[Findings]:
    """Returns the findings on each of a job's days. The season's earlier jobs must be stored."""
    findings, by_day = list[Findings](), {made.about["as_of"]: made for made in sets}
    with open_master(data_dir) as db:
        for day, made in zip(job.days, sets, strict=True):
            before = by_day.get(day.day_before) if day.day_before else None
            if not before and (about := odds_on(db, job.league, job.season, day.day_before)):
                before = OddsSet(about, *stored_odds(db, about["odds_id"]))
            forecasts = stated_chances(db, job.league) if day.reads_all else None
            findings.append(audit_odds(day.recipe.now, made, before, forecasts))
    return findings

"""The odds that a reader asks for: as stored, for any past day, or as they would be."""

from dataclasses import replace
from datetime import date
from typing import Literal

import pandas as pd

from config.errors import RamsError
from config.models import MOST_SIMULATIONS
from rams_core.competition.rules import COMMITTEE
from rams_core.competition.season import SeasonState
from tasks.analysis.answers import as_rows, supposing_words
from tasks.analysis.audits.findings import require
from tasks.analysis.audits.forecasts import audit_matching
from tasks.analysis.audits.odds import audit_odds
from tasks.analysis.changes import changes_in
from tasks.analysis.competition.bracket import playoffs_of
from tasks.analysis.competition.chances import Odds, OddsSet, simulated
from tasks.analysis.competition.league_setup import with_field
from tasks.analysis.competition.picks import (
    MOST_PLACES,
    MOST_SEASONS,
    Seasons,
    kept_seasons,
)
from tasks.analysis.competition.stakes import stakes_of, teams_at_stake
from tasks.analysis.competition.standings import Standings, standings_of
from tasks.analysis.competition.timeline import Timeline, end_of_week_before
from tasks.analysis.forecasts.projections import projected
from tasks.analysis.question import Question
from tasks.analysis.source import ArchiveSource, LeagueSource
from tasks.analysis.teams import find_team
from warehouse.odds_sets import stored_odds
from warehouse.rows import OddsDay, Stake
from warehouse.site import odds_days

# A forecast's cost grows with the cube of the teams, and a finished season's odds do not need one.
MOST_TEAMS_RATED_IN_PASSING = 500
# Of the seasons to pick results in. For a larger league, the odds' own seasons must do.
MOST_TIMES_THE_ODDS, MOST_SIMULATED_GAMES = 3, 9_000_000


def ask_odds(
    source: LeagueSource,
    asked: Question,
    team: str | None = None,
    stakes_in: Literal["week", "season"] | None = None,
) -> Odds:
    """Returns the odds, and what is at stake in the games of the coming week or the whole season.

    The stakes are those of `team`, or else of each game's own two teams.
    """
    if not 0 < (1 if asked.simulations is None else asked.simulations) <= MOST_SIMULATIONS:
        raise RamsError(f"simulations must be from 1 to {MOST_SIMULATIONS:,}.")

    def read(about: OddsDay) -> OddsSet:
        db = source.archive_for("Reading stored odds")
        seasons = kept_seasons(db, about) if stakes_in == "week" else None
        return OddsSet(about, *stored_odds(db, about["odds_id"]), seasons)

    sets, history = source.stored_odds(), source.timeline
    now, through = history.asked(source.season_of_forecast(asked), asked.as_of)
    if any(asked.whose_field):
        setup = with_field(history.setups[now.season], now.listed, *asked.whose_field)
        history, sets = replace(history, setups={**history.setups, now.season: setup}), {}
        now = replace(now, setup=setup)
    season, day = now.season, now.day or through
    now.check_odds()
    days = {day: about for day, about in sets.get(season, {}).items() if not about["refusal"]}
    is_supposed = bool(asked.what_if or asked.adjustments)
    # A run keeps past days up to date, with the fixtures and starters of their time.
    # A supposition is compared with odds that know no more than it does.
    is_published = through == day and not (is_supposed or now.is_newest)
    stands = day in days and (
        is_published or days[day]["fingerprint"] == history.fingerprint(now, through)
    )
    count = asked.simulations or (days[day]["simulations"] if stands else source.league.simulations)
    made = read(days[day]) if stands and days[day]["simulations"] == count else None
    before = read(days[earlier]) if (earlier := end_of_week_before(day, days)) else None

    def played_out(
        history: Timeline, now: SeasonState, is_asked: bool
    ) -> tuple[OddsSet, list[Stake]]:
        forecaster = None
        if not now.needs_a_forecast and len(now.teams) > MOST_TEAMS_RATED_IN_PASSING:
            notices.append("No game is left, so a league this large is given no forecast_rating.")
        else:
            forecaster = history.forecaster(season).through(through)
            if is_asked and asked.adjustments:
                notices.append(asked.adjustments.apply(forecaster, season, now.teams, where))
        watched = teams_at_stake(now, team_id) if is_asked and stakes_in else None
        odds, chances = simulated(now, forecaster, count, watched)
        is_stated = now.needs_a_forecast and history.is_read_by(through) and not is_supposed
        stated = projected(history, forecaster).coming if forecaster and is_stated else None
        findings = audit_odds(now, odds, forecasts=stated) | audit_matching(history)
        require(findings, f"The odds of {where}")
        return odds, [] if watched is None else stakes_of(now, chances, watched)

    table, stakes, where = standings_of(now), list[Stake](), f"{history.league} {season}"
    team_id = team and find_team(as_rows(now.teams[now.teams["is_in"]]), team, where)["team_id"]
    notices = [*table.notices, *now.owed.notices, *(history.wider.notices if history.wider else ())]
    if is_supposed:
        before, made = made or played_out(history, now, False)[0], None
    if asked.what_if:
        now = now.suppose(changes_in(asked.what_if, now.names, where))
        others = history.games[history.games["season"] != season]
        history = replace(history, games=pd.concat([others, now.listed], ignore_index=True))
        table = standings_of(now)
        notices.append(supposing_words(now.supposing))
    if made and made.seasons and team_id:
        stakes = made.seasons.stakes(team_id)
    elif made is None or stakes_in:
        made, stakes = played_out(history, now, True)
    if now.setup.rules.ranks and len(now.owed.fixtures):
        notices.append(
            f"In the simulated seasons, a quicker rating stands in for "
            f"{' and '.join(now.setup.rules.ranks)}."
        )
    if now.selection and (rules := now.setup.rules.playoffs) and now.selection.is_a_guess:
        whose = (
            "the committee" if rules.by == COMMITTEE else "the poll's last list, from its newest"
        )
        notices.append(
            f"The field is a model's guess at {whose}. --field deserved goes by the ranking."
        )
    if now.is_played_otherwise:
        notices += playoffs_of(table).notices
    table, told = replace(table, part=asked.part), list(dict.fromkeys(notices))
    return Odds(table, made, told, before and Odds(table, before), is_supposed, stakes, team_id)


def ask_stored_odds(source: ArchiveSource, table: Standings) -> list[Odds]:
    """Returns a season's odds on each day that a run has stored. Nothing is simulated.

    Each has today's `table`. Of the single seeds and places, it has only the places of a short
    lone table, except on the last day.
    """
    stored, days = odds_days(source.db, source.name, table.season), dict[date, Odds]()
    for about in stored:
        teams, chances = stored_odds(source.db, about["odds_id"])
        if about is not stored[-1]:
            singles = r"seed_\d+" if has_few_places(table) else r"(seed|place)_\d+"
            chances = chances[~chances["outcome"].str.fullmatch(singles)]
        earlier = end_of_week_before(about["as_of"], days)
        before = days[earlier] if earlier else None
        days[about["as_of"]] = Odds(table, OddsSet(about, teams, chances), before=before)
    return list(days.values())


def has_few_places(table: Standings) -> bool:
    """Returns whether the chance of each place in a table can be shown."""
    return len(table.tables) == 1 and len(table.teams) <= MOST_PLACES


def ask_seasons(source: ArchiveSource, odds: Odds, games: int) -> tuple[Seasons, Seasons] | None:
    """Returns the single seasons behind stored odds, and as many as so many games can afford.

    Any that were not kept are simulated, unless what the odds were made from has changed.
    """
    about, count = odds.made.about, min(odds.made.about["simulations"], MOST_SEASONS)
    seasons = more = kept_seasons(source.db, about)
    most = min(MOST_SEASONS, MOST_SIMULATED_GAMES // games, MOST_TIMES_THE_ODDS * count)
    if most > count or not seasons:
        history, number = source.timeline, about["season"]
        now, through = history.on(number, odds.as_of), history.read_through(number, odds.as_of)
        if history.fingerprint(now, through) == about["fingerprint"]:
            forecaster = history.forecaster(number).through(through)
            seasons = seasons or simulated(now, forecaster, count, keeps_seasons=True)[0].seasons
            if seasons and seasons.outcomes and most > count:
                more = seasons.topped_up(now, forecaster, most)
    return (seasons, more or seasons) if seasons and seasons.outcomes else None

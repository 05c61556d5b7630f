"""Audits of a day's odds: in themselves, beside an earlier day's, and beside the forecasts."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from rams_core.competition.format import Knockout
from rams_core.competition.odds.outcomes import MARKS
from rams_core.competition.season import SeasonState
from rams_core.competition.table.proof import LEAST_BONUS_AT_STAKE
from rams_core.competition.table.unplayed import unplayed_days
from rams_core.games import BONUSES, is_played_by
from tasks.analysis.audits.findings import Findings, first_faults
from tasks.analysis.audits.places import marks_before, room_in
from tasks.analysis.competition.chances import GAME_CHANCES, OddsSet

TOLERANCE = 1e-6
# A year of basketball compares a million chances. Luck should fail none of them.
STANDARD_ERRORS = 6
GAMES_IN_ALL = [
    "wins_so_far",
    "losses_so_far",
    "ties_so_far",
    "overtime_losses_so_far",
    "games_left",
]


def audit_odds(
    now: SeasonState,
    made: OddsSet,
    before: OddsSet | None = None,
    forecasts: pd.DataFrame | None = None,
) -> Findings:
    """Returns the findings on a day's odds.

    Those `before` are of an earlier day, by the same results and rules. `forecasts` are of the
    coming games, from the results that the odds have read.
    """
    outcomes = pd.Index([outcome.name for outcome in now.position.outcomes])
    chances = np.zeros((len(outcomes), len(now.teams)))  # per outcome and team
    teams = pd.Index(now.teams["team_id"]).get_indexer(pd.Index(made.odds["team_id"]))
    chances[outcomes.get_indexer(pd.Index(made.odds["outcome"])), teams] = made.odds["probability"]
    findings = first_faults(odds_add_up=_wrong_totals(now, chances))
    if playoffs := now.position.playoffs:
        findings |= first_faults(
            rounds_in_order=_rounds_out_of_order(now, playoffs.knockout, chances)
        )
    if before and _has_only_played_on(now, made, before):
        findings |= first_faults(settled_marks=_marks_taken_back(now, made, before))
    if forecasts is not None and made.games is not None and len(made.games):
        findings |= first_faults(game_chances=_unlike_chances(made.games, forecasts, now.season))
    return findings


def _wrong_totals(now: SeasonState, chances: np.ndarray) -> Iterator[str]:
    for outcome, each_team in zip(now.position.outcomes, chances, strict=True):
        (least, most), total = room_in(outcome, now), each_team.sum()
        if not least - TOLERANCE <= total <= most + TOLERANCE:
            yield f"the chances of {outcome.name} add up to {total:.4g}, and not to {most}"
        if each_team.min() < 0 or each_team.max() > 1 + TOLERANCE:
            yield f"a chance of {outcome.name} is not between 0 and 1"


def _rounds_out_of_order(
    now: SeasonState, knockout: Knockout, chances: np.ndarray
) -> Iterator[str]:
    outcomes = now.position.outcomes
    rows = {outcome.finish - MARKS: row for row, outcome in enumerate(outcomes)}
    for mark in (mark for mark in rows if mark >= 0):
        for earlier in marks_before(mark, knockout).intersection(rows):
            for team in np.flatnonzero(chances[rows[mark]] > chances[rows[earlier]] + TOLERANCE):
                yield (
                    f"for {now.teams['team'].iloc[team]}, {outcomes[rows[mark]].name} is likelier "
                    f"than {outcomes[rows[earlier]].name}"
                )


def _has_only_played_on(now: SeasonState, made: OddsSet, before: OddsSet) -> bool:
    """Returns whether nothing came between the two days that a settled mark could not foresee.

    That is a ruling, a forfeit, a change to the schedule, a tie that has proved to be a series,
    a larger bonus than any before, or a field that others have chosen.
    """
    setup, games = now.setup, now.games
    since, until = before.about["as_of"], made.about["as_of"]
    bonuses = games.reindex(columns=BONUSES).max(axis=1)
    foreseen = max(LEAST_BONUS_AT_STAKE, bonuses[is_played_by(games, since)].max())
    days = {
        *setup.rules.ruling_days,
        *unplayed_days(games, setup),
        *games["game_date"][games["status"] == "forfeit"].dt.date,
        setup.official and setup.official.as_of,
        setup.listed_field and setup.listed_field.known_from,
    }
    earlier_games, later_games = (
        dict(zip(odds.teams["team_id"], odds.teams[GAMES_IN_ALL].sum(axis=1), strict=True))
        for odds in (before, made)
    )
    return (
        not any(isinstance(day, date) and since < day <= until for day in days)
        and not now.is_played_otherwise
        and not bonuses[is_played_by(games, until)].gt(foreseen).any()
        and earlier_games == later_games
        and before.about["outcome_titles"] == made.about["outcome_titles"]
    )


def _marks_taken_back(now: SeasonState, made: OddsSet, before: OddsSet) -> Iterator[str]:
    def marks(odds: pd.DataFrame) -> set[tuple[str, str, float]]:
        columns = (
            odds[name].to_numpy()[odds["is_settled"]]
            for name in ("team_id", "outcome", "probability")
        )
        return set(zip(*columns, strict=True))

    for team, outcome, chance in sorted(marks(before.odds) - marks(made.odds)):
        yield (
            f"on {before.about['as_of']}, {outcome} was settled at {chance:.0%} for "
            f"{now.names.get(team, team)}, and now it is not"
        )


def _unlike_chances(simulated: pd.DataFrame, forecasts: pd.DataFrame, season: int) -> Iterator[str]:
    """A game whose chances differ has some result too seldom.

    None is faulted for coming too often, since in a knockout a tie becomes a win.
    """
    stated = forecasts.loc[forecasts["season"] == season, ["game_id", *GAME_CHANCES]]
    games = simulated.merge(stated, on="game_id", suffixes=("", "_stated"))
    seasons = games["seasons"]
    for name in GAME_CHANCES:
        share, chance = games[name], games[f"{name}_stated"].clip(0, 1)
        luck = STANDARD_ERRORS * ((chance * (1 - chance) / seasons) ** 0.5 + 1 / seasons)
        for row in games.index[share < chance - luck]:
            yield (
                f"{games['home_team'][row]} v {games['away_team'][row]} has {name} "
                f"{share[row]:.3f} in the odds, and {chance[row]:.3f} in the forecasts"
            )

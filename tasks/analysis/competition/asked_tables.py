"""The table or the bracket that a reader asks for: on any day, as frozen, or as it would be."""

from collections.abc import Sequence
from dataclasses import replace

from rams_core.names import some_of
from rams_core.notices import Notice
from tasks.analysis.answers import supposing_words
from tasks.analysis.audits.findings import require
from tasks.analysis.audits.tables import audit_table
from tasks.analysis.changes import changes_in
from tasks.analysis.competition.asked_odds import ask_odds
from tasks.analysis.competition.bracket import PlayoffPicture, playoffs_of
from tasks.analysis.competition.standings import Standings, moves, standings_of
from tasks.analysis.competition.stored_tables import official, official_state
from tasks.analysis.question import Question
from tasks.analysis.source import LeagueSource
from warehouse.standings import find_freeze


def ask_table(source: LeagueSource, asked: Question) -> Standings:
    if asked.official:
        db = source.archive_for("--official")
        asked.refuse("An official ranking is fixed", "what_if", "field", "poll")
        _, table = official(db, find_freeze(db, source.name, asked.official, asked.season))
    else:
        table = standings_of(state := source.state(asked))
        require(audit_table(table, state.champions()), f"The table of {source.name}")
    if asked.what_if:
        table, _ = supposing(table, asked.what_if)
    return replace(table, part=asked.part)


def ask_bracket(source: LeagueSource, asked: Question) -> PlayoffPicture:
    if asked.official:
        table = ask_table(source, asked)
        return playoffs_of(
            table, official_state(source.archive_for("--official"), table, asked.as_of)
        )
    asked = asked.model_copy(update={"season": source.season_of_bracket(asked)})
    bracket = playoffs_of(ask_table(source, asked))
    bracket = bracket.with_chances(lambda: ask_odds(source, asked).made.about)
    if bracket.chances and (wider := source.timeline.wider):
        return replace(bracket, notices=[*bracket.notices, *wider.notices])
    return bracket


def supposing(real: Standings, changes: Sequence[str]) -> tuple[Standings, Notice]:
    """Returns the table as it would be, and how it has moved."""
    assert real.state
    state = real.state.suppose(changes_in(changes, real.state.names, real.league))
    table = standings_of(state)
    moved = some_of(moves(real.teams, table.teams), "; ") or "no place or seed moves"
    notice = Notice(f"In the table: {moved}.", "table_moves")
    return table.telling(supposing_words(state.supposing), notice), notice

"""The audit of a league whose forecasts learn from another's games."""

import re

from rams_core.games import names_in
from rams_core.names import some_of
from tasks.analysis.audits.findings import Findings
from tasks.analysis.competition.timeline import Timeline


def audit_matching(history: Timeline) -> Findings:
    """Each team of the newest season has a game in the wider league, or a notice names it."""
    if not (wider := history.wider) or wider.games.empty:  # which a notice says of all its teams
        return {}
    season = int(history.games["season"].max())
    names = dict(names_in(history.games[history.games["season"] == season]))
    names |= history.entrants(season).to_numpy().tolist()
    unmatched = names.keys() - dict(names_in(wider.games)).keys()
    told = " ".join(wider.notices)
    untold = sorted(
        names[team]
        for team in unmatched
        if not re.search(f"(nothing of|,) {re.escape(names[team])}(,| from) ", told)
    )
    fault = f"nothing tells that no game was found for {some_of(untold)}" if untold else None
    return {"teams_matched": fault}

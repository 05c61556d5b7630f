from argparse import Namespace
from dataclasses import replace
from typing import Literal

from config.errors import RamsError
from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.competition.asked_odds import ask_odds
from tasks.analysis.competition.chances import Odds
from tasks.report.views.blocks import View
from tasks.report.views.odds import each_view, odds_view, stakes_view, team_view


def main(arguments: Namespace) -> None:
    team, kind = arguments.team, arguments.each
    is_table = arguments.format in ("table", "markdown")
    stakes_in: Literal["week", "season"] | None = None
    if arguments.stakes or (team and is_table and not kind):
        stakes_in = "season" if arguments.stakes else "week"
    odds = ask(arguments, ask_odds, team, stakes_in)

    if outcome := arguments.outcome:
        known = odds.headlines if stakes_in else odds.titles
        by_title = {(title or name).casefold(): name for name, title in known.items()}
        if (outcome := by_title.get(outcome.casefold(), outcome.lower())) not in known:
            raise RamsError(f"There is no outcome '{outcome}'. Choose from {', '.join(known)}.")
        odds = replace(odds, outcome=outcome)
    if kind in ("seed", "round") and not (odds.each(kind) or odds.each("seed")):
        raise RamsError(f"{arguments.league} has no seeded playoffs, so it has no {kind}s.")

    def view(odds: Odds) -> View:
        if kind == "round":
            return odds_view(odds, odds.of_the_knockout)
        if kind or team or arguments.stakes:
            return each_view(odds, kind) if kind else (team_view if team else stakes_view)(odds)
        return odds_view(odds, odds.main_outcomes)

    rows = odds.chosen_stakes if arguments.stakes else [] if is_table else odds.rows
    if kind and not arguments.stakes:
        rows = [row for row in rows if row["outcome"] in odds.each(kind)]
    print_answer(odds, view, arguments.format, rows)

from argparse import Namespace

from config.errors import RamsError
from rams_cli.options import ask
from rams_cli.tables import print_answer
from rams_cli.terminal import notice
from rams_core.notices import count_is
from tasks.analysis.forecasts.predict import ask_outlook
from tasks.report.views.predict import predict_view


def main(arguments: Namespace) -> None:
    if arguments.records and (arguments.teams or arguments.week is not None):
        raise RamsError("Name no team or week with --records, or two for a pairing without it.")
    outlook = ask(arguments, ask_outlook, arguments.teams, arguments.neutral)
    how = arguments.records, arguments.week is not None, arguments.format == "markdown"
    rows = outlook.teams if arguments.records else outlook.games
    print_answer(outlook, lambda _: predict_view(outlook, *how), arguments.format, rows)

    overdue = f"{count_is(outlook.overdue, 'game')} overdue or postponed"
    is_final = all(team["projected_wins"] == team["wins"] for team in outlook.teams)
    if arguments.records and is_final:
        notice("No regular-season game is scheduled, so these are the records as they stand.")
    elif arguments.records and outlook.overdue:
        notice(f"{overdue}, and projected as still to be played.")
    elif not (outlook.games or arguments.records):
        reason = f"No game is to come, but {overdue}" if outlook.overdue else "No game is scheduled"
        notice(f"{reason}. `rams predict {arguments.league} A B` forecasts any pairing.")

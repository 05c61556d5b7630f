import sys
from argparse import Namespace

from config.models import Reading
from config.settings import load_settings, select_leagues
from flows.launch import run_update
from flows.outcome import RunError
from rams_cli.summary import print_summary
from tasks.steps.notify import reporting_failure


@reporting_failure()
def main(arguments: Namespace) -> None:
    settings = select_leagues(load_settings(arguments.config), arguments.leagues, arguments.season)
    try:
        reading = Reading(**{key: getattr(arguments, key) for key in Reading.model_fields})
        outcomes = run_update(settings, every_day=arguments.every_day, reading=reading)
    except RunError as error:
        print_summary(settings, error.outcomes, arguments.format)
        raise
    print_summary(settings, outcomes, arguments.format)
    if settings.report_dir and (front := settings.report_dir / "index.html").exists():
        print(f"\nThe site is up to date. Open {front}", file=sys.stderr)

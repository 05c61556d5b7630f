"""`rams run`, `rams backfill` and `rams serve`, which update an archive."""

import sys
from argparse import Namespace

from config.models import Reading
from config.settings import select_leagues
from flows.launch import run_update
from flows.serve import serve
from flows.summary import RunError
from rams_cli.summary import print_summary
from tasks.analysis.checked_settings import checked_settings
from tasks.steps.notify import reporting_failure


@reporting_failure()
def main(arguments: Namespace) -> None:
    chosen = arguments.leagues, arguments.season
    settings = select_leagues(checked_settings(arguments.config), *chosen)
    try:
        reading = Reading(**{key: getattr(arguments, key) for key in Reading.model_fields})
        summary = run_update(arguments.config, *chosen, arguments.backfill, reading)
    except RunError as error:
        if error.summary:
            print_summary(settings, error.summary, arguments.format)
        raise
    print_summary(settings, summary, arguments.format)
    if settings.report_dir and (front := settings.report_dir / "index.html").exists():
        print(f"\nThe site is up to date. Open {front}", file=sys.stderr)


@reporting_failure()
def serve_leagues(arguments: Namespace) -> None:
    serve(arguments.config, arguments.leagues)

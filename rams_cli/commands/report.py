from argparse import Namespace

from config.settings import load_settings
from tasks.report.site.build import build_report


def main(arguments: Namespace) -> None:
    settings = load_settings(arguments.config)
    folder = arguments.out or settings.report_dir or settings.data_dir / "report"
    state = "Wrote the report" if build_report(settings, folder) else "The report is up to date"
    print(f"{state}. Open {folder / 'index.html'}")

from argparse import Namespace
from pathlib import Path

from config.settings import load_settings
from tasks.report.site.build import build_report


def main(arguments: Namespace) -> None:
    settings, has_changed = load_settings(arguments.config), True
    if arguments.public:
        from tasks.report.public import write_public  # only this needs fsspec

        write_public(settings, folder := arguments.out or Path("public"))
    else:
        folder = arguments.out or settings.report_dir or settings.data_dir / "report"
        has_changed = build_report(settings, folder)
    state = "Wrote the report" if has_changed else "The report is up to date"
    print(f"{state}. Open {folder / 'index.html'}")

"""`rams retire` and `rams restore`, which change an archive without a run."""

from argparse import Namespace

from config.settings import load_settings
from rams_cli.terminal import notice
from tasks.report.terminal import wrapped
from tasks.steps.outputs import refresh_outputs
from tasks.steps.retire import retire
from warehouse.files import published_path
from warehouse.lock import locked
from warehouse.publishing import restore


def retire_league(arguments: Namespace) -> None:
    settings, name = load_settings(arguments.config), arguments.league
    retire(settings, name)
    print(wrapped(f"Retired {name}. Its history stays, and running it again brings it back."))
    if name in settings.leagues:
        notice(
            f"{name} is still in the settings. Remove it, or the next `rams run` brings it back."
        )
    if not settings.report_dir:
        notice("If you keep a site, `rams report` takes the league off it.")


def restore_master(arguments: Namespace) -> None:
    settings = load_settings(arguments.config)
    source = arguments.backup or published_path(settings.data_dir)
    with locked(settings.data_dir):
        snapshots, kept = restore(settings.data_dir, source, arguments.force)
        print(wrapped(f"Restored {snapshots:,} snapshots from {source}."))
        if kept:
            print(wrapped(f"What was replaced is in {kept[0].parent}, which you may delete."))
        refresh_outputs(settings)

from argparse import Namespace

from config.settings import load_settings
from flows.freezing import freeze_league
from rams_cli.terminal import notice
from tasks.report.terminal import wrapped


def main(arguments: Namespace) -> None:
    settings, name = load_settings(arguments.config), arguments.league
    table = freeze_league(settings, name, arguments.label, arguments.season, arguments.as_of)
    seeds = sum(bool(team["seed"]) for team in table.teams)
    print(
        wrapped(
            f"Froze {table.title}, as '{arguments.label}': its ranking, table and {seeds} seeds."
        )
    )
    print("`rams show`, `rams standings` and `rams bracket` print it with --official.")
    notice(*table.notices)

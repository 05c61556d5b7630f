"""`rams check`, which tries each league's sources."""

import logging
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib.metadata import version
from platform import python_version, system

from config.errors import RamsError
from config.settings import built_in_leagues, select_leagues, with_their_sources
from rams_cli.tables import print_records
from tasks.analysis.checked_settings import checked_settings
from tasks.report.terminal import wrapped
from tasks.steps.check import SourceCheck, check_league

LEAGUES_AT_ONCE = 4
VERDICTS = {True: "ok", False: "FAILED", None: "not tried"}


def main(arguments: Namespace) -> None:
    settings = checked_settings(arguments.config)
    is_chosen = bool(arguments.leagues or settings.leagues)
    names = arguments.leagues if is_chosen else list(built_in_leagues())
    settings = with_their_sources(select_leagues(settings, names))
    names = [name for name, league in settings.leagues.items() if not league.combine]
    if not arguments.debug:
        logging.getLogger("rams").setLevel(logging.ERROR)  # the report says it all
    if is_table := arguments.format == "table":
        print(f"rams {version('rams-ratings')}", f"Python {python_version()}", system(), sep=", ")

    checks = list[SourceCheck]()
    with ThreadPoolExecutor(LEAGUES_AT_ONCE) as pool:
        for of_a_league in pool.map(lambda name: check_league(settings, name, is_chosen), names):
            checks += of_a_league
            for check in of_a_league if is_table else ():
                print(f"\n{_in_words(check)}", flush=True)
    if not is_table:
        print_records([*map(asdict, checks)], arguments.format)
    if failed := [check.league for check in checks if check.is_ok is False]:
        leagues = ", ".join(dict.fromkeys(failed))
        raise RamsError(f"{len(failed)} of {len(checks)} sources failed, for {leagues}.")


def _in_words(check: SourceCheck) -> str:
    lines = [f"{check.league}, from {check.source}: {VERDICTS[check.is_ok]}", f"  {check.address}"]
    if check.season:
        last = check.last_result_date or "none"
        lines.append(f"  Season {check.season}. Games: {check.games:,}. Last result: {last}.")
    elif check.games:
        lines.append(f"  Games: {check.games:,}.")
    return wrapped("\n".join([*lines, *([f"  {check.message}"] if check.message else [])]))

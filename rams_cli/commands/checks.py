"""`rams status` and `rams verify`, which fail if an archive needs attention."""

from argparse import Namespace

from rich.filesize import decimal

from config.errors import RamsError
from rams_cli.options import archive_of
from rams_cli.tables import print_records
from rams_cli.terminal import notice
from rams_core.notices import counted
from tasks.analysis.archive.status import Health
from tasks.report.terminal import wrapped

MOST_LISTED = 5


def print_verification(arguments: Namespace) -> None:
    report = archive_of(arguments).verify(arguments.leagues, arguments.season or ())
    if arguments.format == "table":
        for check in (check for check in report.checks if check.difference):
            print(
                wrapped(f"{check.league} {check.as_of} version {check.version}: {check.difference}")
            )
        print(report.title)
    else:
        print_records(report.rows, arguments.format)
    notice(*report.failed_audits)
    faults = []
    if count := report.count("different"):
        faults.append(f"{count:,} of the snapshots cannot be rebuilt as stored.")
    if report.failed_audits:
        faults.append(f"{counted(len(report.failed_audits), 'audit')} failed.")
    if faults:
        raise RamsError(
            f"{' '.join(faults)} If the warehouse was edited or damaged, "
            "`rams restore BACKUP` puts a good copy back."
        )


def print_status(arguments: Namespace) -> None:
    report = archive_of(arguments).status(*arguments.leagues)
    if arguments.format == "table":
        print("\n\n".join(wrapped("\n".join(_lines(one))) for one in report.leagues))
        parts = ", ".join(f"{name} {decimal(size)}" for name, size in report.sizes.items())
        print(wrapped(f"\nOn disk: {decimal(sum(report.sizes.values()))} ({parts})"))
    else:
        print_records(report.rows, arguments.format)
    notice(*report.notices)
    if any(health.problem for health in report.leagues):
        raise RamsError(report.title)


def _lines(status: Health) -> list[str]:
    runs, overdue = status.runs, status.overdue
    success, error = (
        at and f"{at:%F %R} UTC" for at in (runs["last_success_at"], runs["last_error_at"])
    )
    return [
        f"{status.league}: {status.problem or 'ok'}",
        f"  Last success: {success or 'none'}",
        f"  Last error:   {error or 'none'}" + (f": {runs['last_error']}" if error else ""),
        f"  Last result:  {runs['last_result_date'] or 'none'}",
        *(f"  Notice: {words}" for words in runs["notices"][:MOST_LISTED]),
        f"  Games past their date with no result: {len(overdue):,}",
        *(
            f"    {game['game_date']} {game['home_team']} v {game['away_team']}"
            for game in overdue[:MOST_LISTED]
        ),
    ]

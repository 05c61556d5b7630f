"""`rams status` and `rams verify`, which fail if an archive needs attention."""

from argparse import Namespace

from rich.filesize import decimal

from config.errors import RamsError
from rams_cli.options import archive_of
from rams_cli.tables import print_answer
from rams_cli.terminal import notice
from rams_core.notices import counted
from tasks.analysis.archive.status import Health, HealthReport
from tasks.report.views.blocks import View, paragraph

MOST_LISTED = 5


def print_verification(arguments: Namespace) -> None:
    report = archive_of(arguments).verify(arguments.leagues, arguments.season or ())
    lines = [
        f"{check.league} {check.as_of} version {check.version}: {check.difference}"
        for check in report.checks
        if check.difference
    ]
    print_answer(report, lambda _: ["\n".join([*lines, report.title])], arguments.format)
    notice(*report.failed_audits)
    different, failed = report.count("different"), len(report.failed_audits)
    if different or failed:
        raise RamsError(
            paragraph(
                f"{different:,} of the snapshots cannot be rebuilt as stored." if different else "",
                f"{counted(failed, 'audit')} failed." if failed else "",
                "If the warehouse was edited or damaged, "
                "`rams restore BACKUP` puts a good copy back.",
            )
        )


def print_status(arguments: Namespace) -> None:
    report = archive_of(arguments).status(*arguments.leagues)
    print_answer(report, _status_view, arguments.format)
    if any(health.problem for health in report.leagues):
        raise RamsError(report.title)


def _status_view(report: HealthReport) -> View:
    parts = ", ".join(f"{name} {decimal(size)}" for name, size in report.sizes.items())
    return [
        *("\n".join(_lines(health)) for health in report.leagues),
        f"On disk: {decimal(sum(report.sizes.values()))} ({parts})",
    ]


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

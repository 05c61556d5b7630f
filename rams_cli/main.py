"""The entry point: run one command, and turn any failure into one message."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from pkgutil import resolve_name

from config.errors import describe
from rams_cli.arguments import build_parser
from rams_cli.command_table import COMMANDS
from rams_cli.terminal import notice, reporting


def main(argv: Sequence[str] | None = None) -> int:
    # Seasons are rated side by side, and matrices of their size are slower on several threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What Prefect imports all stays. Sweeping it, as it loads and at exit, would take 0.2 s.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):
        # Files are UTF-8 wherever they are made. A terminal gets what it can show.
        form = vars(arguments).get("file_format") or arguments.format
        is_table = form == "table" and arguments.command != "export"
        sys.stdout.reconfigure(encoding=None if is_table else "utf-8", errors="backslashreplace")
    try:
        with reporting(arguments.debug):
            if vars(arguments).get("season"):
                from rams_cli.options import number_seasons

                number_seasons(arguments)
            # Imported late, so that a query never waits for pandas or Prefect.
            resolve_name(f"rams_cli.commands.{COMMANDS[arguments.command].handler}")(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Keep the last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        notice("Interrupted.")
        return 130
    except Exception as error:
        if arguments.debug:
            raise
        notice(f"error: {describe(error)}")
        return 1
    return 0

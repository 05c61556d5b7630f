"""The parser of the command line, and its help."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any, NoReturn

from rams_cli.command_table import COMMANDS, FIRST_COMMANDS, OTHER_COMMANDS
from rams_cli.option_table import EVERYWHERE, Group, Option

# The second value of any other option overrides the first, as after a shell's alias.
NOT_OVERRIDDEN = (
    *("--poll", "--field", "--forecast-from", "--corrections", "--team-list"),
    *("--season", "--division", "--conference", "--group"),
)


class StoreOnce(Action):
    """Refuses a second value where a user may expect both to count, as with two polls."""

    def __call__(
        self, parser: ArgumentParser, given: Namespace, value: Any, option: str | None = None
    ) -> None:
        first = getattr(given, self.dest, self.default)
        if option in NOT_OVERRIDDEN and first not in (self.default, value):
            parser.error(f"{option} takes one value here, and was given two")
        setattr(given, self.dest, value)


class Parser(ArgumentParser):
    def __init__(self, options: Iterable[Option | Group], **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, StoreOnce)
        for entry in options:
            if isinstance(entry, Option):
                self.add_argument(entry.name, **entry.how)
            else:
                group = (
                    self.add_argument_group(entry.title)
                    if entry.title
                    else self.add_mutually_exclusive_group()
                )
                for option in entry.options:
                    group.add_argument(option.name, **option.how)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See `{self.prog} --help`.\n")


def build_parser() -> Parser:
    parser = Parser(
        EVERYWHERE,
        prog="rams",
        usage="rams [options] COMMAND ...",
        description=_listed(
            "Ratings, tables and odds for any league. Most people need only these", FIRST_COMMANDS
        ),
        epilog="\n\n".join(_listed(f"to {aim}", names) for aim, names in OTHER_COMMANDS.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"rams {version('rams-ratings')}")
    parser.set_defaults(config=None, debug=False, format="table", backfill=False)
    commands = parser.add_subparsers(
        prog="rams", dest="command", metavar="COMMAND", required=True, help=SUPPRESS
    )
    for name, command in COMMANDS.items():
        commands.add_parser(
            name,
            options=[*command.options, *EVERYWHERE],
            usage=" ".join([f"rams {name}", *_plain_arguments(command.options), "[options]"]),
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            epilog=command.epilog,
        )
    return parser


def _plain_arguments(options: Iterable[Option | Group]) -> list[str]:
    forms = {None: "{}", "?": "[{}]", "*": "[{} ...]", "+": "{} ..."}
    return [
        forms[option.how.get("nargs")].format(option.how["metavar"])
        for option in options
        if isinstance(option, Option) and not option.name.startswith("-")
    ]


def _listed(title: str, names: Iterable[str]) -> str:
    return "\n".join([f"{title}:", *(f"  {name:<11}{COMMANDS[name].summary}" for name in names)])

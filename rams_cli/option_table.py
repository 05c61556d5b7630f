"""The options that several commands share, each described once."""

from argparse import SUPPRESS
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from config.models import Sport
from config.rulebooks import RULEBOOKS
from config.source import DateOrder
from rams_cli import option_values as values
from tasks.analysis.ratings.orderings import FORECAST_RATING, ORDERINGS


class Option:
    """What argparse is told of one option, or of one plain argument."""

    def __init__(self, name: str, metavar: str | None, help: str | None, **how: Any) -> None:
        self.name = name
        self.how: dict[str, Any] = {"help": help, **how} | ({"metavar": metavar} if metavar else {})


class Group(NamedTuple):
    """Options that the help lists under a title. Of those with none, only one may be given."""

    options: Sequence[Option]
    title: str | None = None


def flag(name: str, help: str, **how: Any) -> Option:
    return Option(name, None, help, action="store_true", **how)


def count(name: str, help: str) -> Option:
    return Option(name, "N", help, type=values.positive)


def repeatable(name: str, metavar: str, help: str, **how: Any) -> Option:
    return Option(name, metavar, f"{help}; repeatable", action="append", **how)


def by(*others: str, default_is: str = "the league's own", **how: Any) -> Option:
    return Option(
        "--by",
        "COLUMN",
        "rams_rank for the best season, predictive_rank for the strongest team now, standard_rank "
        "by wins and losses, blind_seed for seeding, or any other rank or rating "
        f"(default: {default_is})",
        choices=[*ORDERINGS, *others],
        **how,
    )


def leagues(how_many: str) -> Option:
    return Option("leagues", "LEAGUE", "a built-in league, or one in the settings", nargs=how_many)


def saved_as(*forms: str) -> list[Option]:
    """Returns the options of a command that saves a file. The first form is the usual one."""
    return [
        Option("--out", "FILE", "default: standard output", type=Path),
        flag("--force", "replace a file that is not an export"),
        Option(
            "--format",
            None,
            f"default: by the file's name, or {forms[0]}",
            dest="file_format",
            choices=(*forms, "json", "parquet", "xlsx"),
        ),
    ]


# They have no defaults, which would undo the same options given before the command.
EVERYWHERE = [
    Option("--config", "PATH", "settings (default: rams.toml)", type=Path, default=SUPPRESS),
    flag("--debug", "show tracebacks and Prefect's log", default=SUPPRESS),
]
FORMATS = ("table", "csv", "json")
FORMAT = Option("--format", None, "default: table", choices=FORMATS, default="table")
FORMAT_OR_MARKDOWN = Option(
    "--format", None, "default: table", choices=(*FORMATS, "markdown"), default="table"
)
LEAGUE = Option("league", "LEAGUE", None)
SEASON = Option(
    "--season", "N", "such as 2024 or 2024-25 (default: the newest)", type=values.season
)
SEASONS = repeatable("--season", "N", "only this one", type=values.season)
AS_OF = Option("--as-of", "DATE", "on this day, as YYYY-MM-DD", type=values.day)
WHEN = Group([AS_OF, Option("--week", "N", "at the end of this week", type=int)])
OFFICIAL = Option("--official", "LABEL", "as `rams freeze` named it")
TOP = count("--top", "only the first N teams")
RANKING = [SEASON, by(FORECAST_RATING), TOP]
PARTS = [
    Option(f"--{kind}", "NAME", f"only this {kind}'s teams")
    for kind in ("division", "conference", "group")
]
SNAPSHOT: list[Option | Group] = [
    WHEN,
    Group(
        [
            count("--version", "default: the newest"),
            Option(
                "--published-at",
                "TIME",
                "as published then, before later corrections, such as 2024-11-30T12:00 (UTC)",
                type=values.moment,
            ),
        ]
    ),
    OFFICIAL,
    *PARTS,
]
POLLS = repeatable("--poll", "FILE", "or the name of one, to set beside our ranks")
WHAT_IF = repeatable(
    "--what-if", "CHANGE", 'suppose "flip A v B", "A beats B", "A draws B" or "A 24-17 B"'
)
ADJUST = repeatable(
    "--adjust", "CHANGE", 'make a team weaker or stronger by so many points, as in "KC -4"'
)
UPDATE = [
    SEASONS,
    flag("--accept-withdrawals", "load a feed even though many stored results have left it"),
    flag(
        "--accept-scores",
        "load a feed even though it rewrites many results, or brings implausible ones",
    ),
    flag("--refresh", "ask again for days and seasons that are settled"),
]

# Each of these is the league setting of the same name.
FOR_A_FILE = Group(
    [
        Option("--sport", None, None, type=str.lower, choices=get_args(Sport)),
        Option("--score-variance", "K", "for another sport", type=float),
        Option("--ranked-division", "NAME", "rank only this division"),
        Option(
            "--date-order", None, "how to read a date such as 01/02/03", choices=get_args(DateOrder)
        ),
        Option("--season-start", "MM-DD", "the day that begins a new season"),
        repeatable(
            "--column",
            "ROLE=HEADER",
            "such as home_team=Host, or round= for none",
            type=values.column,
            default=[],
        ),
        repeatable(
            "--value",
            "HEADER:VALUE=MEANING",
            "such as gameType:3=playoff",
            type=values.value,
            default=[],
        ),
        Option("--sheet", "NAME", "of a workbook with several"),
        Option("--encoding", "NAME", "such as cp1250, if names come out garbled"),
        Option("--teams", "FILE", "the names for a games file of Massey's"),
        Option("--corrections", "FILE", "such as names to merge"),
        Option(
            "--rules",
            None,
            "a built-in league's groups and rules",
            type=str.lower,
            choices=RULEBOOKS,
        ),
        Option("--former-names", "FILE", "what teams were called, and until when"),
        Option("--team-list", "FILE", "each team's class, conference and group"),
        repeatable(
            "--host", "TEAM", 'every other team\'s games are neutral; "" for no host', dest="hosts"
        ),
        Option("--forecast-from", "LEAGUE", "or another file, which its odds learn from too"),
        count("--window-days", "for a league with no seasons"),
        count("--min-games", "the least for a rank"),
    ],
    "for a file",
)
FOR_A_FILES_TABLE = Group(
    [
        Option(
            "--points", "3-1-0", "or 3-2-1-0, with overtime wins and losses", type=values.points
        ),
        Option("--no-result-points", "N", "for each team, as after a washout", type=float),
        Option("--tiebreakers", "STEP,STEP", None, type=values.words),
        count("--places", "in the playoffs, for each class"),
        Option("--best-of", "N,N", "games in each playoff round", type=values.positives),
        Option("--legs", "N,N", "1 or 2, in each playoff round", type=values.positives),
        flag("--away-goals", "they decide a level tie of two legs", default=None),
        count("--round-robin", "each pair of teams meets N times"),
        count("--regular-games", "that each team plays"),
        count("--promoted", "from the top of the table"),
        count("--relegated", "from its foot"),
        Option("--seed-by", "RANK", "such as blind_seed (default: the table)"),
    ],
    "for a file's table",
)
TABLE: list[Option | Group] = [
    SEASON,
    AS_OF,
    *PARTS,
    WHAT_IF,
    Option("--field", "WHOSE", "deserved, committee, a rank, or one of the league's polls"),
    Option("--poll", "FILE", "a list of teams to seed by", type=Path),
    FOR_A_FILE,
    FOR_A_FILES_TABLE,
]

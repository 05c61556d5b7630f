"""Every command: what it does, what runs it, and the options that it takes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rams_cli import option_table as shared
from rams_cli import option_values as values
from rams_cli.option_table import FORMAT, FORMAT_OR_MARKDOWN, LEAGUE, Group, Option, count, flag


class Command(NamedTuple):
    summary: str
    handler: str  # in rams_cli.commands
    options: Sequence[Option | Group]
    epilog: str | None = None


FIRST_COMMANDS = ("demo", "rate", "run", "show", "standings", "odds")
OTHER_COMMANDS = {
    "set up": ("leagues", "check", "init"),
    "ask more": ("bracket", "predict", "explain", "compare", "history", "diff", "sql"),
    "publish": ("report", "export", "freeze"),
    "keep an archive": ("backfill", "serve", "status", "verify", "retire", "restore"),
    "try the forecasts": ("backtest", "tune"),
}

LEAGUE_OR_FILE = Option("league", "LEAGUE", "a league, or a file of results and any fixtures")
COMMANDS = {
    "demo": Command(
        "run the whole pipeline on a simulated league, offline",
        "demo:main",
        [
            Option(
                "--dir",
                None,
                "its folder (default: rams-demo)",
                type=Path,
                default=Path("rams-demo"),
            ),
            FORMAT,
        ],
    ),
    "leagues": Command(
        "list the built-in leagues, with their sources and terms",
        "starting:print_leagues",
        [FORMAT],
    ),
    "init": Command(
        "write a starter rams.toml",
        "starting:write_settings",
        [
            Option("leagues", "LEAGUE", "built-in ones to list in it", nargs="*"),
            flag("--github", "and a workflow that publishes to GitHub Pages every night"),
        ],
    ),
    "check": Command(
        "try each league's sources, storing nothing", "check:main", [shared.leagues("*"), FORMAT]
    ),
    "run": Command(
        "fetch scores, rate what changed and publish",
        "run:main",
        [shared.leagues("*"), *shared.UPDATE, FORMAT],
    ),
    "backfill": Command(
        "like run, with a snapshot for every game day",
        "run:main",
        [
            shared.leagues("+"),
            *shared.UPDATE,
            Option(
                "--weekly",
                None,
                "only each week's last ranking, and no past odds",
                dest="backfill",
                action="store_const",
                const="weekly",
                default=True,
            ),
            FORMAT,
        ],
    ),
    "rate": Command(
        "rank one file of results at once, storing nothing",
        "show:main",
        [
            Option("league", "FILE", "CSV, xlsx or Parquet: a path or an address"),
            *shared.RANKING,
            shared.WHEN,
            *shared.PARTS,
            FORMAT,
            shared.FOR_A_FILE,
        ],
    ),
    "show": Command(
        "print a stored ranking",
        "show:main",
        [LEAGUE, *shared.RANKING, *shared.SNAPSHOT, shared.WHAT_IF, shared.POLLS, FORMAT],
    ),
    "standings": Command(
        "print a league's own table, with its tie-breaks and seeds",
        "standings:print_table",
        [LEAGUE_OR_FILE, *shared.TABLE, shared.OFFICIAL, FORMAT],
    ),
    "bracket": Command(
        "draw the knockout, with its results and chances",
        "standings:print_bracket",
        [
            LEAGUE_OR_FILE,
            *shared.TABLE,
            shared.OFFICIAL,
            flag(
                "--explain",
                "say what was guessed of the season's shape, and which settings would pin it",
            ),
            FORMAT,
        ],
    ),
    "odds": Command(
        "print the chances of the playoffs, the title and relegation",
        "odds:main",
        [
            LEAGUE_OR_FILE,
            Option("team", "TEAM", "its odds, and whom to root for", nargs="?"),
            Group(
                [
                    flag("--stakes", "what each coming game would change"),
                    Option(
                        "--each",
                        None,
                        "the chances of each of these",
                        choices=("place", "seed", "round"),
                    ),
                ]
            ),
            Option("--outcome", "NAME", "that the games matter to, such as playoffs"),
            count("--simulations", "default: 10000"),
            shared.ADJUST,
            *shared.TABLE,
            FORMAT_OR_MARKDOWN,
        ],
    ),
    "freeze": Command(
        "name a ranking, table and seeds as official",
        "freeze:main",
        [LEAGUE, Option("--label", "TEXT", "its name", required=True), shared.SEASON, shared.AS_OF],
    ),
    "explain": Command(
        "say why a team is rated as it is",
        "teams:print_explanation",
        [
            LEAGUE,
            Option("team", "TEAM", "an id or a name"),
            shared.SEASON,
            shared.by(),
            *shared.SNAPSHOT,
            FORMAT,
        ],
    ),
    "compare": Command(
        "say which of two teams is better, or set rankings side by side",
        "teams:print_comparison",
        [
            LEAGUE,
            Option("teams", "TEAM", "two, or none for the rankings", nargs="*"),
            shared.SEASON,
            shared.by(dest="orders", action="append"),
            shared.TOP,
            shared.POLLS,
            *shared.SNAPSHOT,
            FORMAT_OR_MARKDOWN,
        ],
    ),
    "history": Command(
        "print the best seasons of all time, or one team's seasons",
        "history:main",
        [
            LEAGUE,
            Option("team", "TEAM", "an id, or its name in any season", nargs="?"),
            flag("--upsets", "the greatest upsets instead"),
            count("--top", "default: 25"),
            shared.by(default_is="strength"),
            FORMAT_OR_MARKDOWN,
        ],
    ),
    "diff": Command(
        "show what changed between two snapshots of a season",
        "diff:main",
        [
            LEAGUE,
            *(
                Option(
                    name,
                    name.upper(),
                    f"2024-11-30, 2024-11-30@1 for a version, or @1 (default: {usual})",
                    nargs="?",
                    type=values.snapshot,
                    default={},
                )
                for name, usual in (
                    ("before", "the snapshot before AFTER"),
                    ("after", "the newest"),
                )
            ),
            shared.SEASON,
            shared.by(),
            shared.TOP,
            FORMAT,
        ],
    ),
    "predict": Command(
        "forecast the coming games, or any pairing",
        "predict:main",
        [
            LEAGUE,
            Option("teams", "TEAM", "the home team and the visitor", nargs="*"),
            flag("--neutral", "they meet at a neutral site"),
            flag("--records", "projected final records"),
            Option("--week", "N", "default: the next seven days", type=int),
            count("--top", "only the N best-rated teams"),
            shared.AS_OF,
            shared.ADJUST,
            FORMAT_OR_MARKDOWN,
        ],
    ),
    "backtest": Command(
        "score every rating, as a forecast and against the past",
        "trials:print_backtest",
        [LEAGUE, shared.SEASONS, flag("--per-game", "each game's forecast"), FORMAT],
    ),
    "tune": Command(
        "fit the forecast's constants to a league's history",
        "trials:print_constants",
        [
            LEAGUE,
            Option(
                "--through", "N", "the last season to fit on", dest="season", type=values.season
            ),
        ],
    ),
    "sql": Command(
        "query the warehouse, read-only",
        "export:run_query",
        [
            Option("query", "QUERY", 'DuckDB SQL, such as "SHOW TABLES"'),
            *shared.saved_as("table", "csv"),
        ],
    ),
    "report": Command(
        "write the static web site",
        "report:main",
        [
            Option("--out", "DIR", "default: report_dir, or in data_dir", type=Path),
            flag(
                "--public",
                "add the lake, and leave out any league whose terms forbid publishing it",
            ),
        ],
    ),
    "export": Command(
        "save a league's ranking as a short file or a post, or save a view",
        "export:export",
        [
            Option("name", "NAME", "a league, or a view"),
            *shared.saved_as("csv", "markdown"),
            Option("--league", None, "only this league's rows of the view"),
            Option("--names", "FILE", "call teams as this list does", type=Path),
            *shared.RANKING,
            *shared.SNAPSHOT,
        ],
        "A view is saved whole, with every season, unless you name a part of it.",
    ),
    "serve": Command(
        "keep leagues up to date on a schedule", "run:serve_leagues", [shared.leagues("*")]
    ),
    "status": Command(
        "report each league's health; fails if one needs attention",
        "checks:print_status",
        [shared.leagues("*"), FORMAT],
    ),
    "verify": Command(
        "rebuild and audit what is stored, and fail on a fault",
        "checks:print_verification",
        [shared.leagues("*"), shared.SEASONS, FORMAT],
    ),
    "retire": Command(
        "take a league out of the current views and the site", "upkeep:retire_league", [LEAGUE]
    ),
    "restore": Command(
        "rebuild a missing or damaged master",
        "upkeep:restore_master",
        [
            Option("backup", "BACKUP", "default: the published file", nargs="?", type=Path),
            flag("--force", "even if newer data is then lost"),
        ],
    ),
}

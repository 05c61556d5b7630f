"""Every command's arguments and help."""

import re
from argparse import (
    SUPPRESS,
    Action,
    ArgumentParser,
    Namespace,
    RawDescriptionHelpFormatter,
    _ActionsContainer,
)
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn, get_args

from config.models import Sport
from config.rulebooks import RULEBOOKS
from config.source import DateOrder
from rams_cli import option_values as values
from tasks.analysis.ratings.orderings import FORECAST_RATING, ORDERINGS

PURPOSES = {
    "get started": "demo leagues check init rate",
    "follow a league": "show standings bracket odds predict explain compare history",
    "keep an archive": "run backfill serve status retire restore",
    "publish": "report export freeze",
    "query and check": "sql diff verify backtest tune",
}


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
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, StoreOnce)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See `{self.prog} --help`.\n")


def build_parser() -> Parser:
    parser = Parser(
        prog="rams",
        usage="rams [options] COMMAND ...",
        description="Ratings, tables and odds for any league. New here? Try `rams demo`.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"rams {version('rams-ratings')}")
    _add_common(parser, config=None, debug=False)
    commands = parser.add_subparsers(prog="rams", metavar="COMMAND", required=True, help=SUPPRESS)
    summaries = {}

    def command(
        name: str,
        summary: str,
        module: str | None = None,
        function: str = "main",
        table: bool = True,
    ) -> Parser:
        summaries[name] = summary
        sub = commands.add_parser(name, description=f"{summary[0].upper()}{summary[1:]}.")
        sub.set_defaults(command=name, handler=f"{module or name}:{function}", format="table")
        if table:
            forms = [
                "table",
                "csv",
                "json",
                *["markdown"] * (name in ("predict", "odds", "history", "compare")),
            ]
            sub.add_argument("--format", choices=forms, help="default: table")
        # No defaults here, or they would undo the same options given before the command.
        _add_common(sub, config=SUPPRESS, debug=SUPPRESS)
        return sub

    def league_command(name: str, summary: str, **how: Any) -> Parser:
        sub = command(name, summary, **how)
        sub.add_argument("league", metavar="LEAGUE")
        return sub

    demo = command("demo", "run the whole pipeline on a simulated league, offline")
    demo.add_argument(
        "--dir", type=Path, default=Path("rams-demo"), help="its folder (default: rams-demo)"
    )

    command(
        "leagues",
        "list the built-in leagues, with their sources and terms",
        module="starting",
        function="print_leagues",
    )
    init = command(
        "init",
        "write a starter rams.toml",
        module="starting",
        function="write_settings",
        table=False,
    )
    init.add_argument("leagues", nargs="*", metavar="LEAGUE", help="built-in ones to list in it")
    init.add_argument(
        "--github",
        action="store_true",
        help="and a workflow that publishes to GitHub Pages every night",
    )
    check = command("check", "try each league's sources, storing nothing", module="check")
    _add_leagues(check, "*")

    run = command("run", "fetch scores, rate what changed and publish")
    _add_update(run, "*", backfill=False)
    backfill = command("backfill", "like run, with a snapshot for every game day", module="run")
    _add_update(backfill, "+", backfill=True)
    backfill.add_argument(
        "--weekly",
        dest="backfill",
        action="store_const",
        const="weekly",
        default=True,
        help="only each week's last ranking, and no past odds",
    )

    rate = command("rate", "rank one file of results at once, storing nothing", module="show")
    _add_file(rate, "FILE", "CSV, xlsx or Parquet: a path or an address")
    _add_ranking(rate, FORECAST_RATING)
    _add_when(rate)
    _add_parts(rate)

    show = league_command("show", "print a stored ranking")
    _add_ranking(show, FORECAST_RATING)
    _add_snapshot(show)
    _add_what_if(show)
    _add_polls(show)

    for name, summary in (
        ("standings", "print a league's own table, with its tie-breaks and seeds"),
        ("bracket", "draw the knockout, with its results and chances"),
    ):
        table = command(name, summary, module="standings")
        _add_season(table)
        _add_as_of(table)
        _add_official(table)
        _add_parts(table)
        _add_what_if(table)
        _add_file(table, "LEAGUE", "a league, or a file of results")
        _add_table_rules(table)
    table.add_argument(
        "--explain",
        action="store_true",
        help="say what was guessed of the season's shape, and which settings would pin it",
    )

    odds = command("odds", "print the chances of the playoffs, the title and relegation")
    _add_file(odds, "LEAGUE", "a league, or a file of results and fixtures")
    odds.add_argument("team", nargs="?", metavar="TEAM", help="its odds, and whom to root for")
    what = odds.add_mutually_exclusive_group()
    what.add_argument("--stakes", action="store_true", help="what each coming game would change")
    what.add_argument(
        "--each", choices=("place", "seed", "round"), help="the chances of each of these"
    )
    odds.add_argument(
        "--outcome", metavar="NAME", help="that the games matter to, such as playoffs"
    )
    odds.add_argument("--simulations", type=values.positive, metavar="N", help="default: 10000")
    _add_season(odds)
    _add_as_of(odds)
    _add_parts(odds)
    _add_what_if(odds)
    _add_adjust(odds)
    _add_table_rules(odds)

    freeze = league_command("freeze", "name a ranking, table and seeds as official", table=False)
    freeze.add_argument("--label", required=True, metavar="TEXT", help="its name")
    _add_season(freeze)
    _add_as_of(freeze)

    explain = league_command(
        "explain", "say why a team is rated as it is", module="teams", function="print_explanation"
    )
    explain.add_argument("team", metavar="TEAM", help="an id or a name")
    _add_order(explain)
    _add_snapshot(explain)

    compare = league_command(
        "compare",
        "say which of two teams is better, or set rankings side by side",
        module="teams",
        function="print_comparison",
    )
    compare.add_argument("teams", nargs="*", metavar="TEAM", help="two, or none for the rankings")
    _add_season(compare)
    _add_by(compare, dest="orders", action="append")
    _add_top(compare)
    _add_polls(compare)
    _add_snapshot(compare)

    history = league_command("history", "print the best seasons of all time, or one team's seasons")
    history.add_argument("team", nargs="?", metavar="TEAM", help="an id, or its name in any season")
    history.add_argument("--upsets", action="store_true", help="the greatest upsets instead")
    history.add_argument("--top", type=values.positive, metavar="N", help="default: 25")
    _add_by(history, default_is="strength")

    diff = league_command("diff", "show what changed between two snapshots of a season")
    forms = "2024-11-30, 2024-11-30@1 for a version, or @1"
    for name, default in (("before", "the snapshot before AFTER"), ("after", "the newest")):
        diff.add_argument(
            name,
            nargs="?",
            type=values.snapshot,
            default={},
            metavar=name.upper(),
            help=f"{forms} (default: {default})",
        )
    _add_ranking(diff)

    predict = league_command("predict", "forecast the coming games, or any pairing")
    predict.add_argument("teams", nargs="*", metavar="TEAM", help="the home team and the visitor")
    predict.add_argument("--neutral", action="store_true", help="they meet at a neutral site")
    predict.add_argument("--records", action="store_true", help="projected final records")
    predict.add_argument("--week", type=int, metavar="N", help="default: the next seven days")
    predict.add_argument(
        "--top", type=values.positive, metavar="N", help="only the N best-rated teams"
    )

    _add_as_of(predict)
    _add_adjust(predict)

    backtest = league_command(
        "backtest",
        "score every rating, as a forecast and against the past",
        module="trials",
        function="print_backtest",
    )
    _add_seasons(backtest)
    backtest.add_argument("--per-game", action="store_true", help="each game's forecast")

    tune = league_command(
        "tune",
        "fit the forecast's constants to a league's history",
        module="trials",
        function="print_constants",
        table=False,
    )
    tune.add_argument(
        "--through", type=values.season, metavar="N", help="the last season to fit on"
    )

    sql = command(
        "sql", "query the warehouse, read-only", module="export", function="run_query", table=False
    )
    sql.add_argument("query", metavar="QUERY", help='DuckDB SQL, such as "SHOW TABLES"')
    _add_out(sql, "table", "csv")

    report = command("report", "write the static web site", table=False)
    report.add_argument(
        "--out", type=Path, metavar="DIR", help="default: report_dir, or in data_dir"
    )
    report.add_argument(
        "--public",
        action="store_true",
        help="add the lake, and leave out any league whose terms forbid publishing it",
    )

    export = command(
        "export",
        "save a league's ranking as a short file or a post, or save a view",
        module="export",
        function="export",
        table=False,
    )
    export.epilog = "A view is saved whole, with every season, unless you name a part of it."
    export.add_argument("name", metavar="NAME", help="a league, or a view")
    _add_out(export, "csv", "markdown")
    export.set_defaults(format="file")
    export.add_argument("--league", help="only this league's rows of the view")
    export.add_argument("--names", type=Path, metavar="FILE", help="call teams as this list does")
    _add_ranking(export, FORECAST_RATING)
    _add_snapshot(export)

    serve = command(
        "serve",
        "keep leagues up to date on a schedule",
        module="run",
        function="serve_leagues",
        table=False,
    )
    _add_leagues(serve, "*")
    status = command(
        "status",
        "report each league's health; fails if one needs attention",
        module="checks",
        function="print_status",
    )
    _add_leagues(status, "*")
    verify = command(
        "verify",
        "rebuild and audit what is stored, and fail on a fault",
        module="checks",
        function="print_verification",
    )
    _add_leagues(verify, "*")
    _add_seasons(verify)
    league_command(
        "retire",
        "take a league out of the current views and the site",
        module="upkeep",
        function="retire_league",
        table=False,
    )
    restore = command(
        "restore",
        "rebuild a missing or damaged master",
        module="upkeep",
        function="restore_master",
        table=False,
    )
    restore.add_argument(
        "backup", nargs="?", type=Path, metavar="BACKUP", help="default: the published file"
    )
    restore.add_argument("--force", action="store_true", help="even if newer data is then lost")
    parser.epilog = "\n\n".join(
        "\n".join([f"{purpose}:", *(f"  {one:<11}{summaries[one]}" for one in names.split())])
        for purpose, names in PURPOSES.items()
    )
    return parser


def _add_common(parser: Parser, config: object, debug: object) -> None:
    parser.add_argument(
        "--config", type=Path, default=config, metavar="PATH", help="settings (default: rams.toml)"
    )
    parser.add_argument(
        "--debug", action="store_true", default=debug, help="show tracebacks and Prefect's log"
    )


def _add_file(parser: Parser, name: str, what: str) -> None:
    """Each option is the league setting of the same name."""
    parser.add_argument("league", metavar=name, help=what)
    add = parser.add_argument_group("for a file").add_argument
    add("--sport", type=str.lower, choices=get_args(Sport))
    add("--score-variance", type=float, metavar="K", help="for another sport")
    add("--ranked-division", metavar="NAME", help="rank only this division")
    add("--date-order", choices=get_args(DateOrder), help="how to read a date such as 01/02/03")
    add("--season-start", metavar="MM-DD", help="the day that begins a new season")
    add(
        "--column",
        type=values.column,
        action="append",
        default=[],
        metavar="ROLE=HEADER",
        help="such as home_team=Host, or round= for none; repeatable",
    )
    add(
        "--value",
        type=values.value,
        action="append",
        default=[],
        metavar="HEADER:VALUE=MEANING",
        help="such as gameType:3=playoff; repeatable",
    )
    add("--sheet", metavar="NAME", help="of a workbook with several")
    add("--encoding", metavar="NAME", help="such as cp1250, if names come out garbled")
    add("--teams", metavar="FILE", help="the names for a games file of Massey's")
    add("--corrections", metavar="FILE", help="such as names to merge")
    add("--rules", type=str.lower, choices=RULEBOOKS, help="a built-in league's groups and rules")
    add("--former-names", metavar="FILE", help="what teams were called, and until when")
    add("--team-list", metavar="FILE", help="each team's class, conference and group")
    add(
        "--host",
        dest="hosts",
        action="append",
        metavar="TEAM",
        help='every other team\'s games are neutral; repeatable; "" for no host',
    )
    add("--forecast-from", metavar="LEAGUE", help="or another file, which its odds learn from too")
    add("--window-days", type=values.positive, metavar="N", help="for a league with no seasons")
    add("--min-games", type=values.positive, metavar="N", help="the least for a rank")


def _add_table_rules(parser: Parser) -> None:
    parser.add_argument(
        "--field", metavar="WHOSE", help="deserved, committee, a rank, or one of the league's polls"
    )
    parser.add_argument("--poll", type=Path, metavar="FILE", help="a list of teams to seed by")
    add = parser.add_argument_group("for a file's table").add_argument
    add(
        "--points",
        type=values.points,
        metavar="3-1-0",
        help="or 3-2-1-0, with overtime wins and losses",
    )
    add("--no-result-points", type=float, metavar="N", help="for each team, as after a washout")
    add("--tiebreakers", type=lambda text: re.findall(r"[^,\s]+", text), metavar="STEP,STEP")
    add("--places", type=values.positive, metavar="N", help="in the playoffs, for each class")
    add(
        "--best-of",
        type=lambda text: [*map(values.positive, text.split(","))],
        metavar="N,N",
        help="games in each playoff round",
    )
    add(
        "--legs",
        type=lambda text: [*map(values.positive, text.split(","))],
        metavar="N,N",
        help="1 or 2, in each playoff round",
    )
    add(
        "--away-goals",
        action="store_true",
        default=None,
        help="they decide a level tie of two legs",
    )
    add("--round-robin", type=values.positive, metavar="N", help="each pair of teams meets N times")
    add("--regular-games", type=values.positive, metavar="N", help="that each team plays")
    add("--promoted", type=values.positive, metavar="N", help="from the top of the table")
    add("--relegated", type=values.positive, metavar="N", help="from its foot")
    add("--seed-by", metavar="RANK", help="such as blind_seed (default: the table)")


def _add_polls(parser: Parser) -> None:
    parser.add_argument(
        "--poll",
        action="append",
        metavar="FILE",
        help="or the name of one, to set beside our ranks; repeatable",
    )


def _add_parts(parser: Parser) -> None:
    for kind in ("division", "conference", "group"):
        parser.add_argument(f"--{kind}", metavar="NAME", help=f"only this {kind}'s teams")


def _add_what_if(parser: Parser) -> None:
    parser.add_argument(
        "--what-if",
        action="append",
        metavar="CHANGE",
        help='suppose "flip A v B", "A beats B", "A draws B" or "A 24-17 B"; repeatable',
    )


def _add_adjust(parser: Parser) -> None:
    parser.add_argument(
        "--adjust",
        action="append",
        metavar="CHANGE",
        help='make a team weaker or stronger by so many points, as in "KC -4"; repeatable',
    )


def _add_out(parser: Parser, *forms: str) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument("--force", action="store_true", help="replace a file that is not an export")
    parser.add_argument(
        "--format",
        dest="file_format",
        choices=(*forms, "json", "parquet", "xlsx"),
        help=f"default: by the file's name, or {forms[0]}",
    )


def _add_as_of(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--as-of", type=values.day, metavar="DATE", help="on this day, as YYYY-MM-DD"
    )


def _add_official(parser: Parser) -> None:
    parser.add_argument("--official", metavar="LABEL", help="as `rams freeze` named it")


def _add_leagues(parser: Parser, count: str) -> None:
    parser.add_argument(
        "leagues", nargs=count, metavar="LEAGUE", help="a built-in league, or one in the settings"
    )


def _add_seasons(parser: Parser) -> None:
    parser.add_argument(
        "--season",
        type=values.season,
        action="append",
        metavar="N",
        help="only this one; repeatable",
    )


def _add_update(parser: Parser, leagues: str, backfill: bool) -> None:
    parser.set_defaults(backfill=backfill)
    _add_leagues(parser, leagues)
    _add_seasons(parser)
    parser.add_argument(
        "--accept-withdrawals",
        action="store_true",
        help="load a feed even though many stored results have left it",
    )
    parser.add_argument(
        "--accept-scores",
        action="store_true",
        help="load a feed even though it rewrites many results, or brings implausible ones",
    )
    parser.add_argument(
        "--refresh", action="store_true", help="ask again for days and seasons that are settled"
    )


def _add_season(parser: Parser) -> None:
    parser.add_argument("--season", type=values.season, metavar="N", help="default: the newest")


def _add_when(parser: Parser) -> None:
    when = parser.add_mutually_exclusive_group()
    _add_as_of(when)
    when.add_argument("--week", type=int, metavar="N", help="at the end of this week")


def _add_snapshot(parser: Parser) -> None:
    _add_when(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--version", type=values.positive, metavar="N", help="default: the newest")
    which.add_argument(
        "--published-at",
        type=values.moment,
        metavar="TIME",
        help="as published then, before later corrections, such as 2024-11-30T12:00 (UTC)",
    )
    _add_official(parser)
    _add_parts(parser)


def _add_ranking(parser: Parser, *others: str) -> None:
    _add_order(parser, *others)
    _add_top(parser)


def _add_top(parser: Parser) -> None:
    parser.add_argument("--top", type=values.positive, metavar="N", help="only the first N teams")


def _add_order(parser: Parser, *others: str) -> None:
    _add_season(parser)
    _add_by(parser, *others)


def _add_by(parser: Parser, *others: str, default_is: str = "the league's own", **how: Any) -> None:
    parser.add_argument(
        "--by",
        choices=(choices := [*ORDERINGS, *others]),
        metavar="COLUMN",
        help=f"one of {', '.join(choices)} (default: {default_is})",
        **how,
    )

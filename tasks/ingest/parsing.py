"""The bytes of one file in, one frame of checked games out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

import pandas as pd

from config.addresses import without_keys
from config.errors import RamsError, UnsoundError
from config.feeds import FEEDS
from config.models import League
from rams_core.competition.setup import Shown
from rams_core.games import BONUSES, NUMBER_READINGS, PLAYED, READINGS, STATUS_OF_ENDING
from rams_core.notices import reworded
from rams_core.season_split import StoredSeason, UnclearSeasonsError
from tasks.ingest.cells import cells_of
from tasks.ingest.checks.impossible import refuse_impossible, with_gaps_filled
from tasks.ingest.checks.losses import Contents, contents_of
from tasks.ingest.checks.outliers import outlandish_scores
from tasks.ingest.fetch.companions import feed_of, is_masseys
from tasks.ingest.hosts import at_their_hosts
from tasks.ingest.knockouts import with_knockouts
from tasks.ingest.names import near_duplicates
from tasks.ingest.rows import Rows
from tasks.ingest.slots import shown_by
from tasks.ingest.spreadsheets import massey
from warehouse.games import GAME_COLUMNS, is_level_shootout, with_whole_scores


class Reader(Protocol):
    """A module of `feeds`. If its teams have no ids, it also has `team_id`, from a name."""

    def read(self, body: bytes, league: League) -> pd.DataFrame: ...
    def parse(self, rows: Rows, league: League, season: int | None) -> pd.DataFrame: ...


# More bad rows than both of these mean that a public feed's layout has changed.
MOST_SET_ASIDE = 10
MOST_SET_ASIDE_SHARE = 0.05
SHORTEST_KEY = 7  # a shorter part of an address may be any word, such as "format"
MAX_TEAMS = 100_000
COLUMNS = [*GAME_COLUMNS, *READINGS]


@dataclass(frozen=True)
class SetAside:
    """An impossible row of a public feed, which its users cannot mend."""

    season: int | None
    game_id: str | None
    message: str


@dataclass(frozen=True, eq=False)
class ParsedFile:
    games: pd.DataFrame  # in COLUMNS, by line or row number
    set_aside: list[SetAside]
    notices: list[str]
    team_id: Callable[[str], str] | None  # from a name, where the feed gives teams no ids
    feed: str  # that it was read as
    sport: str | None  # the league's, or else the one that the file implies
    shown: dict[int, Shown]  # by season
    contents: Contents
    is_undrawn: bool = False  # it has no games because its teams are not known yet

    @property
    def account(self) -> str:
        """Returns which of a user's own columns were read."""
        return self.contents["account"]

    @property
    def is_public(self) -> bool:
        return FEEDS[self.feed].is_public

    def settled(self, league: League) -> League:
        """Returns the league with what the file has shown of it."""
        return league.model_copy(update={"feed": self.feed, "sport": self.sport})

    def rows_set_aside(self, source: str, seasons: Collection[int]) -> list[str]:
        return [
            reworded(row.message, f"set aside a row of {source}, {row.message}")
            for row in self.set_aside
            if row.season in (None, *seasons)
        ]

    def remarks(self, source: str, corrected: pd.DataFrame) -> list[str]:
        """Returns what else the user should know, once the games have been corrected."""
        prefix = f"{source}: " if self.is_public else ""
        return [
            *(reworded(notice, prefix + notice) for notice in self.notices),
            *outlandish_scores(corrected.rename_axis(str(self.games.index.name)), self.sport),
            *(near_duplicates(corrected) if self.team_id else []),
        ]


def parse_file(
    body: bytes,
    source: str,
    league: League,
    season: int | None = None,
    companion: bytes | None = None,
    stored: Sequence[StoredSeason] = (),
) -> ParsedFile:
    """Returns the games in a file of `league`'s feed.

    `season` is given where the file holds just that one. Those `stored` keep their numbers.
    """
    try:
        return _parse(body, league, season, companion, stored)
    except (RamsError, UnclearSeasonsError) as error:
        kind = UnsoundError if isinstance(error, UnsoundError) else RamsError
        # A server's complaint may repeat the key that it was sent.
        words = without_keys(str(error), league.url.get_secret_value(), SHORTEST_KEY)
        raise kind(f"{source}: {words}") from None


def no_games(league: League) -> ParsedFile:
    """Returns what an empty file of `league`'s feed would give."""
    return _parsed(pd.DataFrame(), [], Rows(cells_of([], ())), league.feed, league.sport)


def _reader(feed: str) -> Reader:
    return cast(Reader, import_module(f"tasks.ingest.feeds.{feed}"))


def _parse(
    body: bytes,
    league: League,
    season: int | None,
    companion: bytes | None,
    stored: Sequence[StoredSeason],
) -> ParsedFile:
    name = feed_of(body, league)
    reader, is_public = _reader(name), FEEDS[name].is_public
    is_massey = not is_public and is_masseys(body)
    cells = massey.read(body, companion) if is_massey else reader.read(body, league)
    rows = Rows(cells, stored, companion)
    if not league.sport and (sport := rows.sport or FEEDS[name].sport):
        league = league.model_copy(update={"sport": sport})
        rows.notices.append(f"By its layout, its sport is {sport}.")
    if rows.cells.empty:
        return _parsed(pd.DataFrame(), [], rows, name, league.sport)
    if league.teams and not is_massey:
        raise RamsError(
            "it is not in Massey's layout, the only one that takes teams (--teams). "
            "For classes, conferences and groups, set team_list (--team-list)."
        )
    if is_public:
        # A program wrote the file, so a short row is damage, not a habit of typing.
        is_short = rows.cells["extra_cells"] < 0
        if is_short.iloc[-1]:
            raise RamsError(f"it is cut off in line {is_short.index[-1]}. Run again later.")
        rows.refuse(is_short, "it has fewer cells than the header")

    games = with_gaps_filled(reader.parse(rows, league, season).reindex(columns=COLUMNS), rows)
    # A half-read file fails any check.
    if len(games) and (is_public or rows.problem[games.index].isna().all()):
        games = at_their_hosts(with_knockouts(games, rows), rows, league.hosts)
        games = refuse_impossible(games, rows, league.last_possible_day(), season)
    problems = rows.problem[games.index].dropna().sort_index()
    tolerated = max(MOST_SET_ASIDE, MOST_SET_ASIDE_SHARE * len(games)) if is_public else 0
    if len(problems) > tolerated or 0 < len(problems) == len(games):
        others = f" Also wrong: {rows.listed(problems.index[1:])}." if len(problems) > 1 else ""
        ways_on = filter(None, ["Correct the file", rows.remedies.get(problems.iloc[0])])
        remedy = "Check the url and the feed" if is_public else ", or ".join(ways_on)
        raise RamsError(f"{_describe(games, *next(problems.items()))}{others} {remedy}.")

    set_aside = [
        SetAside(season, game_id, _describe(games, line, problems[line]))
        for line, season, game_id in games.loc[problems.index, ["season", "game_id"]].itertuples()
    ]
    games = games.drop(problems.index).sort_index()
    if (count := len({*games["home_team_id"], *games["away_team_id"]})) > MAX_TEAMS:
        raise RamsError(f"it has {count:,} teams, and the limit is {MAX_TEAMS:,}.")
    return _parsed(games, set_aside, rows, name, league.sport)


def _parsed(
    games: pd.DataFrame, set_aside: list[SetAside], rows: Rows, feed: str, sport: str | None
) -> ParsedFile:
    games = _typed(games.reindex(columns=COLUMNS)).rename_axis(str(rows.cells.index.name))
    return ParsedFile(
        games,
        set_aside,
        rows.notices,
        team_id=getattr(_reader(feed), "team_id", None),
        feed=feed,
        sport=sport,
        shown=shown_by(games, rows),
        contents=contents_of(rows, games),
        is_undrawn=rows.is_undrawn,
    )


def _describe(games: pd.DataFrame, line: object, problem: str) -> str:
    game = games.loc[[line], ["home_team", "away_team", "game_id"]].astype(object).fillna("")
    home, away, game_id = (str(value)[:60] for value in game.iloc[0])
    game_id = "" if " v " in game_id else game_id  # one of our own making is not in the file
    which = ", ".join(
        filter(None, (home and away and f"{home} v {away}", game_id and f"id {game_id}"))
    )
    return reworded(
        problem, f"{games.index.name or 'line'} {line}{which and f' ({which})'}: {problem}."
    )


def _typed(games: pd.DataFrame) -> pd.DataFrame:
    is_played = games["status"].isin(PLAYED)
    types = dict.fromkeys(COLUMNS, "str") | {
        **dict.fromkeys((*NUMBER_READINGS, *BONUSES), "float64"),
        "season": "int64",
        "week": "int64",
        "game_date": "datetime64[s]",
        "home_score": "float64",
        "away_score": "float64",
        "is_unscored": "bool",
        "is_neutral": "bool",
        "is_postseason": "bool",
        "is_non_conference": "bool",
        "home_is_eligible": "boolean",
        "away_is_eligible": "boolean",
    }
    games = games.assign(
        is_unscored=games["is_unscored"].isin([True]) & (games["status"] == "final"),
        home_score=games["home_score"].where(is_played),
        away_score=games["away_score"].where(is_played),
        decided_in=games["decided_in"].where(
            games["status"]
            == games["decided_in"].map(lambda ending: STATUS_OF_ENDING.get(ending, "final"))
        ),
        **{name: games[name].where(is_played) for name in BONUSES},
    )
    games["shootout_winner"] = games["shootout_winner"].where(
        is_level_shootout(games) | (games["is_postseason"] & (games["decided_in"] == "shootout"))
    )
    games["shootout_score"] = games["shootout_score"].where(games["decided_in"] == "shootout")
    return with_whole_scores(games.astype(types))

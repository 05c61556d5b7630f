"""Applying a user's corrections to the games that a feed gave."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import date
from itertools import permutations
from typing import Any

import pandas as pd

from config.corrections import Add, Corrections, Entry, Fix, Forfeit, LeaveOut, Scored
from config.errors import RamsError, in_runs
from config.models import League
from rams_core.competition.setup import Shown
from rams_core.games import SIDES, STATUS_OF_ENDING, names_in, sides_of
from rams_core.names import TeamIndex, folded, last_name
from tasks.ingest.aliases import team_index
from tasks.ingest.checks.impossible import impossibilities
from tasks.ingest.dates import nearest_week
from tasks.ingest.hosts import turned
from tasks.ingest.reconcile.following import Follower, LostGameError, meetings
from tasks.ingest.reconcile.identity import MADE_ID, as_added
from warehouse.games import is_level_shootout, with_whole_scores

TEAM_COLUMNS = ("team_id", "team", "division", "conference", "group_name")
# An added or moved game joins the season that has a game within this many days of it.
NEAR_A_SEASON_DAYS = 45
SAME_GAME_DAYS = 7


class Corrector:
    """Corrects a league's files one by one, and remembers which entries found a game."""

    def __init__(self, corrections: Corrections, league: League) -> None:
        self._league, self.merges = league, corrections.merge
        self._entries: list[Entry] = [
            *corrections.add,
            *corrections.forfeit,
            *corrections.leave_out,
            *corrections.fix,  # last, since a new date would hide the game from the others
        ]
        self._used: set[Entry | str] = set()
        self._met: defaultdict[Entry, list[str]] = defaultdict(list)  # by entry that found no game
        self._hints: dict[str, str] = {}  # likewise
        self.notices: list[str] = []
        self.errors: list[RamsError] = []  # of games that are held as they were

    def remarks(self) -> list[str]:
        """Returns what the user should know, once every file has been corrected."""
        read = f" in season {in_runs(sorted(self._league.seasons))}" if self._league.seasons else ""
        return self.notices + [
            f"the correction {entry} matches no game{read}.{self._hints.get(entry, '')}"
            for entry in self.unused()
        ]

    def note_draws(self, shown: Iterable[Shown]) -> None:
        """Count a merge as used if it renames a team in a draw, which may have no game yet."""
        names = {folded(name) for draw in shown for s in draw.slots for name in s.names.values()}
        self._used |= {old for old in self.merges if folded(old) in names}

    def unused(self) -> list[str]:
        merges = [f'[merge] "{name}"' for name in self.merges if name not in self._used]
        return merges + [str(entry) for entry in self._entries if entry not in self._used]

    def apply(
        self,
        games: pd.DataFrame,
        team_id: Callable[[str], str] | None,
        seasons: Collection[int] | None = None,
        follower: Follower | None = None,
    ) -> pd.DataFrame:
        """Returns the games of `seasons`, with `is_corrected`. An added one has a label below 0.

        `team_id` makes an id from a name, as the feed does. None if it has ids of its own.
        """
        self._team_id, self._seasons, self._follower = team_id, seasons, follower
        games = games.astype({"home_score": "Float64", "away_score": "Float64"}).assign(
            is_corrected=False
        )
        if len(games) and self.merges:
            self._merge(games)
        if len(games) and self._entries and follower:
            follower.begin(games)
        for entry in self._entries if len(games) else ():
            try:
                games = self._corrected(games, entry)
            except LostGameError as lost:
                games = self._held(games, entry, lost)
            except RamsError as error:
                raise RamsError(f"{self._league.corrections}: {entry}: {error}") from error
        return with_whole_scores(games if seasons is None else games[games["season"].isin(seasons)])

    def _held(self, games: pd.DataFrame, entry: Entry, lost: LostGameError) -> pd.DataFrame:
        game = lost.stored.iloc[0]
        self._used.add(entry)
        self.errors.append(
            RamsError(
                f"{self._league.corrections}: {entry} has lost its game, which the source has "
                f"changed or dropped. {game['home_team']} v {game['away_team']} is held as it was. "
                "Name the game as the source now has it, or remove the entry."
            )
        )
        has_its_id = (games["season"] == game["season"]) & games["game_id"].isin(
            lost.stored["game_id"]
        )
        doubtful = [*meetings(games, game).index, *games.index[has_its_id], *lost.doubtful]
        held = as_added(lost.stored.assign(is_corrected=True), games).astype(games.dtypes)
        return pd.concat([games.drop(doubtful, errors="ignore"), held])

    def _merge(self, games: pd.DataFrame) -> None:
        # A merge tells like names apart, so it goes by their spelling alone.
        teams = _teams(games)
        index = TeamIndex(zip(teams["team_id"], teams["team"], strict=True))
        for old in self.merges:
            if (sources := _rows_of(teams, index.spelled(old), old)).empty:
                continue
            self._used.add(old)
            name = last_name(old, self.merges)
            if len(targets := _rows_of(teams, index.spelled(name), name)):
                new = targets.iloc[-1][["team_id", "team"]].tolist()
            else:
                # An id that is only the old name would part this season from the others.
                new = [self._team_id(name) if self._team_id else sources["team_id"].iloc[-1], name]
            for side in SIDES:
                is_source = games[f"{side}_team_id"].isin(sources["team_id"])
                games.loc[is_source, [f"{side}_team_id", f"{side}_team"]] = new
            if (games["home_team_id"] == games["away_team_id"]).any():
                raise RamsError(
                    f"{self._league.corrections}: {old} and {name} have a game against each "
                    "other, so they cannot be merged."
                )

    def _teams_called(self, name: str, index: TeamIndex, is_part_enough: bool) -> set[str]:
        """Returns the ids that an entry's name stands for.

        Teams that have that very name are told apart by their games, but a part must fit just one.
        """
        name = last_name(name, self.merges)
        team = index.loosely(name) if is_part_enough else index.surely(name)
        return index.spelled(name) or ({team} if team else set())

    def _matches(self, games: pd.DataFrame, entry: Entry) -> list[int]:
        day, named = entry.date and pd.Timestamp(entry.date), games
        for column, value in (
            ("game_id", entry.game_id),
            ("game_date", day),
            ("season", entry.season),
        ):
            named = named if value is None else named[named[column] == value]
        if entry.home_team and entry.away_team and len(named):
            # An added game may bring in a new team, whose name is a part of another's.
            index = team_index(games, self._league.rules)
            first, second = (
                self._teams_called(name, index, is_part_enough=not isinstance(entry, Add))
                for name in (entry.home_team, entry.away_team)
            )
            home, away = named["home_team_id"], named["away_team_id"]
            named = named[
                (home.isin(first) & away.isin(second)) | (home.isin(second) & away.isin(first))
            ]
        return named.index.tolist()

    def _note_miss(self, games: pd.DataFrame, entry: Entry) -> None:
        """Note when an entry's teams do meet, or else which teams its names may be meant for."""
        if not (entry.home_team and entry.away_team):
            return
        met = self._matches(games, entry.model_copy(update={"date": None})) if entry.date else []
        self._met[entry] += [f"{day:%F}" for day in games.loc[met, "game_date"]]
        index = team_index(games, self._league.rules)
        for name in (entry.home_team, entry.away_team):
            if len(fits := sorted(index.loose_fits(name))) > 1 and not index.spelled(name):
                self._hints[str(entry)] = f" '{name}' could be {index.listed(fits)}."
        if days := self._met[entry]:
            self._hints[str(entry)] = f" Its teams meet on {', '.join(days[-3:])}."

    def _corrected(self, games: pd.DataFrame, entry: Entry) -> pd.DataFrame:
        # Each file is corrected alone, so one cannot tell that another has the same id.
        may_repeat = self._league.source.ids_repeat and self._league.has_file_per_season
        if may_repeat and not (
            entry.season or entry.date or re.match(MADE_ID, entry.game_id or "")
        ):
            raise RamsError("each season's file could have that game_id. Give the season too.")
        rows = self._matches(games, entry)
        if self._follower:
            rows = self._follower.rows_of(entry, rows, self._matches)
        if not set(rows) <= set(games.index):  # another entry has had it held
            self._used.add(entry)
            return games
        if len(rows) > 1:
            ids = ", ".join(f"'{game_id}'" for game_id in games.loc[rows, "game_id"])
            raise RamsError(f"it matches games {ids}. Give the game_id, and the season if need be.")
        if rows:
            row, game = rows[0], games.loc[rows].iloc[0].copy()
            if isinstance(entry, Add):
                self.notices.append(f"the feed has the game of {entry}, so it counts once.")
        elif isinstance(entry, Add) and (season := self._season_for(games, entry)):
            row = min(games.index.min(), 0) - 1
            game = self._new_game(games[games["season"] == season], entry)
        else:
            self._note_miss(games, entry)
            return games

        self._used.add(entry)
        was_loaded = self._seasons is None or game["season"] in self._seasons
        self._edit(game, entry, games)
        if self._seasons is not None and game["season"] not in self._seasons:
            if was_loaded or not rows:
                self.notices.append(
                    f"{entry} puts its game in season {game['season']}, which is not among those "
                    "loaded, so it is left out."
                )
        elif self._follower and row > 0:
            self._follower.applied[str(entry)] = int(game["season"]), game["game_id"]
        if not rows and _has_twin(games, game):
            self.notices.append(
                f"the feed has the teams and score of {entry} on a day close by, and both count. "
                "If they are one game, remove the entry."
            )
        edited = pd.DataFrame([game.to_dict() | {"is_corrected": True}], [row]).astype(games.dtypes)
        for reason, is_so in impossibilities(edited, self._league.last_possible_day()).items():
            if is_so.any():
                raise RamsError(f"{reason}.")
        return pd.concat([games.drop(rows), edited])

    def _season_for(self, games: pd.DataFrame, entry: Add) -> int | None:
        if entry.season:
            return entry.season if (games["season"] == entry.season).any() else None
        return None if entry in self._used else _season_near(games, entry.date)

    def _new_game(self, season: pd.DataFrame, entry: Add) -> "pd.Series[Any]":
        index, game = team_index(season, self._league.rules), dict.fromkeys(season.columns)
        for side, given in zip(SIDES, (entry.home_team, entry.away_team), strict=True):
            name = last_name(given, self.merges)
            if ids := self._teams_called(given, index, is_part_enough=False):
                team = _rows_of(_teams(season), ids, name).iloc[-1].tolist()
            else:
                team = [(self._team_id or str.casefold)(name), name, None, None, None]
                self.notices.append(
                    f"{entry} brings in a new team, {name}. {index.suggestion(name)}".strip()
                )
            game.update(zip((f"{side}_{column}" for column in TEAM_COLUMNS), team, strict=True))
        if (season["game_id"] == entry.game_id).any():
            raise RamsError("another game has that game_id.")
        facts = {
            "season": season["season"].iloc[0],
            "game_id": entry.game_id
            or f"{entry.date} {game['home_team_id']} v {game['away_team_id']}",
            "game_date": pd.Timestamp(entry.date),
            "week": nearest_week(season, pd.Timestamp(entry.date)),
            "is_neutral": False,
            "is_unscored": False,
            "is_non_conference": False,
            "is_postseason": entry.postseason,
            "status": "scheduled",
        }
        return pd.Series(game | facts, dtype=object)

    def _edit(self, game: "pd.Series[Any]", entry: Entry, games: pd.DataFrame) -> None:
        def set_result(status: str, scores: list[float | None], first: str | None) -> None:
            """The scores follow the team that is named `first`, whichever the feed has at home."""
            home, away = (
                scores[::-1] if first and self._is_away(game, first, entry, games) else scores
            )
            game["status"], game["home_score"], game["away_score"] = status, home, away
            if game["decided_in"] in STATUS_OF_ENDING or status != "final":
                game["decided_in"] = None
            game["is_unscored"] &= status == "final" and sum(filter(None, scores)) == 1

        if isinstance(entry, LeaveOut):
            set_result("excluded", [None, None], None)
        if isinstance(entry, Forfeit):
            set_result("forfeit", [1, 0], entry.winner)
        if isinstance(entry, Scored) and entry.home_score is not None:
            set_result("final", [entry.home_score, entry.away_score], entry.home_team)
        if isinstance(entry, Scored) and entry.decided_in and game["status"] == "final":
            game["decided_in"] = entry.decided_in
        if not is_level_shootout(pd.DataFrame([game])).all():
            game["shootout_winner"] = None
        if isinstance(entry, Scored) and entry.site:
            game["is_neutral"] = entry.site.lower() == "neutral"
            if not game["is_neutral"] and self._is_away(game, entry.site, entry, games):
                game.loc[:] = turned(pd.DataFrame([game]), pd.Series(True, [game.name])).iloc[0]
        if isinstance(entry, Fix) and entry.new_date:
            game["game_date"] = pd.Timestamp(entry.new_date)
            others = games[games["game_id"] != game["game_id"]]
            if (nearest := _season_near(others, entry.new_date)) is not None:
                game["season"] = nearest
            others = others[others["season"] == game["season"]]
            game["week"] = nearest_week(others, game["game_date"]) if len(others) else game["week"]

    def _is_away(
        self, game: "pd.Series[Any]", name: str, entry: Entry, games: pd.DataFrame
    ) -> bool:
        """Returns whether a name is the visitor's, and refuses one that is neither side's."""
        # A team that the source has since renamed is known by its opponent.
        teams = [team for team in (entry.home_team, entry.away_team) if team]
        opponents = [
            other for team, other in permutations(teams, 2) if folded(team) == folded(name)
        ]
        sides = [(game[f"{side}_team_id"], game[f"{side}_team"]) for side in SIDES]
        index = team_index([*names_in(games), *sides], self._league.rules)
        for is_part_enough in (False, True):  # a whole name counts before a part of one
            named = self._teams_called(name, index, is_part_enough)
            facing = {
                key for team in opponents for key in self._teams_called(team, index, is_part_enough)
            }
            for side, other in (SIDES, SIDES[::-1]):
                if game[f"{side}_team_id"] in named or game[f"{other}_team_id"] in facing:
                    return side == "away"
        raise RamsError(f"'{name}' is neither {game['home_team']} nor {game['away_team']}.")


def _teams(games: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each id and name that a team has had, with its last facts."""
    sides = sides_of(games, *TEAM_COLUMNS).sort_index(kind="stable")
    return sides.drop_duplicates(["team_id", "team"], keep="last")


def _rows_of(teams: pd.DataFrame, ids: set[str], name: str) -> pd.DataFrame:
    """Returns the rows of these teams. If one has had several names, that with `name` is last."""
    return teams[teams["team_id"].isin(ids)].sort_values(
        "team", key=lambda names: names.map(folded) == folded(name), kind="stable"
    )


def _has_twin(games: pd.DataFrame, game: "pd.Series[Any]") -> bool:
    met = meetings(games, game).dropna(subset=["home_score"])
    near = met[(met["game_date"] - game["game_date"]).abs().dt.days <= SAME_GAME_DAYS]
    scores = zip(near["home_score"], near["away_score"], strict=True)
    return {game["home_score"], game["away_score"]} in map(set, scores)


def _season_near(games: pd.DataFrame, day: date) -> int | None:
    days = (games["game_date"] - pd.Timestamp(day)).abs().dt.days
    return int(games["season"].iloc[days.argmin()]) if days.min() <= NEAR_A_SEASON_DAYS else None

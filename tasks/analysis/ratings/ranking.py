"""A ranking in the order asked for, with what a reader must know to trust it."""

import json
import logging
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from config.models import Settings
from config.settings import built_in_leagues
from rams_core.methods.catalogue import COLUMNS, METHODS, RANKS
from rams_core.names import some_of
from rams_core.notices import counted
from tasks.analysis.answers import Answer, supposing_words
from tasks.analysis.question import Part
from tasks.analysis.ratings.orderings import ORDERINGS, Ordering, ordering_by
from warehouse.queries import Row, stored_settings
from warehouse.rankings import FORECAST_RANK, Ranking, results_of
from warehouse.rows import Member
from warehouse.snapshots import plugin_names
from warehouse.standings import newest_sets

log = logging.getLogger("rams")

EARLY = "This list is early: a typical team has fewer than four results, so the order says little."


@dataclass(frozen=True, repr=False)
class Listing(Answer):
    ranking: Ranking
    by: str = "rams_rank"
    top: int | None = None  # of each list
    supposing: Sequence[str] = ()
    part: Part = field(default_factory=Part)
    members: Sequence[Member] = ()  # the season's teams, if `part` needs them
    official: str | None = None
    remarks: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.by == "rams_rank" and keeps_no_scores(self.ranking):
            object.__setattr__(self, "by", "no_score_rank")
        if not can_list(self.ranking, self.ordering.keys[0]):
            method = self.ordering.method.name
            raise RamsError(
                (method in self.ranking.methods and _why_null(self.ranking))
                or f"This snapshot has no {self.by}. A run fills it in for each day's newest, "
                f"unless the setting ratings leaves out {method}."
            )

    @property
    def ordering(self) -> Ordering:
        return ordering_by(self.by)

    @property
    def sport(self) -> str | None:
        return stored_settings(self.ranking.snapshot).get("sport")

    @property
    def title(self) -> str:
        lines = [f"Official: {self.official}"] if self.official else []
        lines += [f"Within {self.part_name}"] if self.part.chosen else []
        return "\n".join([heading(self.ranking, self.ordering), *lines])

    @property
    def part_name(self) -> str:
        (team, *_), names = self.part.among(self.members), {"group": "group_name"}
        return " ".join(str(team.get(names.get(kind, kind))) for kind in self.part.chosen)

    @property
    def rank_within(self) -> str | None:
        """Returns the column for the ranks within the narrowest part that was chosen."""
        return next((f"{kind}_rank" for kind in reversed(self.part.chosen)), None)

    @cached_property
    def _ids(self) -> set[str]:
        teams = self.part.among(self.members) if self.part.chosen else self.ranking.teams
        return {team["team_id"] for team in teams}

    def _sorted(self, teams: Sequence[Row]) -> list[Row]:
        own = self.ordering.sort(team for team in teams if team["team_id"] in self._ids)
        if not (column := self.rank_within):
            return own
        rank = self.ordering.rank
        each = zip(own, ranks_among(own, rank), strict=True)
        return [team | {column: place, f"{column}_change": move} for team, (place, move) in each]

    @property
    def printed(self) -> list[str]:
        return [self.ordering.rank, "team", "wins", "losses", "ties", *self.ordering.ratings]

    @cached_property
    def ranked(self) -> list[list[Row]]:
        """Returns each list whose ranks start at 1, whole."""
        lists = (self._sorted(teams) for teams in self.ranking.lists if is_ranked(teams[0]))
        return [teams for teams in lists if teams]

    @cached_property
    def apart(self) -> list[Row]:
        """Returns the teams in sets too small to rank, as far as `top` leaves room."""
        lists = [self._sorted(one) for one in self.ranking.lists if not is_ranked(one[0])]
        return [team for teams in lists for team in teams][: self._room]

    @property
    def rows(self) -> list[Row]:
        listed = {team["team_id"] for teams in self.ranking.lists for team in teams}
        others = self._sorted([t for t in self.ranking.teams if t["team_id"] not in listed])
        first = [team for teams in self.ranked for team in teams[: self.top]]
        return first + (self.apart + others)[: self._room]

    @property
    def short_rows(self) -> list[Row]:
        """Returns the ranked teams alone, with what a publisher prints of them."""
        rank = self.rank_within or self.ordering.rank
        ratings = [key.removeprefix("log10_") for key in self.ordering.ratings]
        return [
            {"rank": team[rank]}
            | {key: team[key] for key in ("team", "wins", "losses", "ties", *ratings)}
            | {"move": team.get(f"{rank}_change")}
            | {key: team[key] for key in ("conference", "division", "component", "team_id")}
            | {key: team[key] for key in ("league", "season", "week", "as_of")}
            for teams in self.ranked
            for team in teams[: self.top]
        ]

    @property
    def notices(self) -> list[str]:
        own = [supposing_words(self.supposing)] * bool(self.supposing) + list(self.remarks)
        return own + notices(self.ranking, self.ordering)

    @property
    def _room(self) -> int | None:
        return None if self.top is None else max(0, self.top - sum(map(len, self.ranked)))


def ranks_among(teams: Sequence[Row], rank: str) -> list[tuple[int | None, int | None]]:
    """Returns each one's rank among these teams alone, and the places that it has gained there."""
    now, moves = [team[rank] for team in teams], [team.get(f"{rank}_change") for team in teams]
    before = [None if move is None else at + move for at, move in zip(now, moves, strict=True)]

    def places(ranks: Sequence[int | None]) -> list[int | None]:
        in_order = sorted(filter(None, ranks))
        return [one and bisect_left(in_order, one) + 1 for one in ranks]

    return [(a, b and a and b - a) for a, b in zip(places(now), places(before), strict=True)]


def set_names(sets: Sequence[Sequence[Mapping[str, Any]]]) -> list[str] | None:
    """Returns the names of sets of linked teams, if each is a division, conference or group."""
    for part in ("division", "conference", "group_name"):
        names = [{team.get(part) for team in teams} for teams in sets]
        if all(len(own) == 1 for own in names) and len(set().union(*names) - {None}) == len(sets):
            return [own.pop() or "" for own in names]
    return None


def is_ranked(team: Row) -> bool:
    return bool(team["rams_rank"] or team["no_score_rank"])


def keeps_no_scores(ranking: Ranking) -> bool:
    """Returns False where every result is a forfeit, since RAMS then has ranks."""
    return not ranking.snapshot["games"] and not any(team["rams_rank"] for team in ranking.teams)


def own_ranking(db: DuckDBPyConnection, settings: Settings, name: str) -> str:
    """Returns the ranking that a league names, or else the one that its last run settled on."""
    if (league := settings.every_league.get(name)) and league.ranking:
        return still_offered(db, league.ranking)
    if tables := newest_sets(db, name):
        return still_offered(db, json.loads(tables[max(tables)]["setup"])["ranking"])
    league = league or built_in_leagues().get(name)
    return (league and league.ranking) or "rams_rank"


def still_offered(db: DuckDBPyConnection, by: str) -> str:
    """Returns a league's own ranking, or the usual one if that is a plug-in's that has gone."""
    if by in ORDERINGS or by.removesuffix("_rank") not in plugin_names(db):
        return by
    log.warning("The plug-in for %s is not installed, so rams_rank stands in for it.", by)
    return "rams_rank"


def can_list(ranking: Ranking, by: str) -> bool:
    if by not in ORDERINGS:
        return False
    method = ORDERINGS[by].method
    if method.name not in ranking.methods or (method.needs_scores and keeps_no_scores(ranking)):
        return False
    columns = [one for name in (method.name, *method.needs[:1]) for one in METHODS[name].columns]
    return any(team[column.name] is not None for team in ranking.teams for column in columns)


def listed_if_possible(ranking: Ranking, by: str, top: int | None) -> Listing:
    """Returns the list in a league's own order, or in the usual one if the snapshot lacks that."""
    return Listing(ranking, by if can_list(ranking, by) else "rams_rank", top)


def heading(ranking: Ranking, ordering: Ordering = ORDERINGS["rams_rank"]) -> str:
    snapshot, method = ranking.snapshot, ordering.method
    facts = [f"{snapshot['games']:,} game{'s' * (snapshot['games'] != 1)}"]
    results = sum(map(results_of, ranking.teams)) // 2
    if keeps_no_scores(ranking):
        facts = [f"{results:,} result{'s' * (results != 1)}, with no scores"]
    elif forfeits := results - snapshot["games"]:
        facts.append(f"{forfeits:,} forfeit{'s' * (forfeits != 1)}")
    if ranking.teams[0]["is_provisional"]:
        facts.append("provisional")
    elif ranking.is_early:
        facts.append("early")
    if "correlation_factor" in method.facts and snapshot["correlation_factor"] is not None:
        facts.append(f"Correlation Factor {snapshot['correlation_factor']:.4g}")
    if "home_advantage" in method.facts and snapshot["home_advantage"] is not None:
        facts.append(f"home advantage {snapshot['home_advantage']:z.2f}")
    if ranking.newest_version > 1:
        facts.append(f"version {snapshot['version']} of {ranking.newest_version}")
    when = f", season {ranking.season_name}, through {snapshot['as_of']}"
    when += f" (week {snapshot['week']})"
    if days := stored_settings(snapshot).get("window_days"):
        when = f", the {days:,} days through {snapshot['as_of']}"
    name = snapshot["league"] + (when if snapshot["as_of"] else "")
    return f"{name}\n{', '.join(facts)}\nBy {method.credit}"


def notices(ranking: Ranking, ordering: Ordering = ORDERINGS["rams_rank"]) -> list[str]:
    """Returns the caveats, and what whoever runs the league could do about a gap."""
    found = [*caveats(ranking, ordering), _why_null(ranking), gap_in(ranking)]
    return [words for words in found if words]


def caveats(ranking: Ranking, ordering: Ordering, is_over: bool = False) -> list[str]:
    """Returns the caveats that any reader should see."""
    lists, found, yet = ranking.lists, [], " yet" * (not is_over)
    if ranking.missing_games:
        found.append(incomplete(ranking.missing_games, ranking.missing_names))
    if ranking.is_early:
        has_forecast = any(team.get(FORECAST_RANK) for team in ranking.teams)
        found.append(
            EARLY + (" The forecast's rank also counts earlier seasons." if has_forecast else "")
        )
    if lists and (few := [team["team"] for team in ranking.too_few_results]):
        found.append(
            f"{counted(len(few), 'team')} rated, with too few results for a rank: {some_of(few)}."
        )
    if not lists:
        found.append("No team has a rank: no eligible one has enough results.")
    if len(lists) == 1 and (sets := count_sets(lists[0])) > 1:
        found.append(
            f"{'The' if is_over else 'This list is provisional: the'} teams form {sets} sets that "
            f"no games link, and teams of different sets cannot be compared{yet}."
        )
    if len(lists) > 1:
        unranked = sum(len(teams) for teams in lists if not is_ranked(teams[0]))
        found.append(
            f"The teams form {len(lists)} sets that no games link, which cannot be compared."
            + f" {unranked} teams are in sets too small to rank." * bool(unranked)
        )
    for side in filter(None, ([t for t in teams if t["thin_link_games"]] for teams in lists)):
        games = "one game links" if side[0]["thin_link_games"] == 1 else "two games link"
        found.append(
            f"Only {games} {len(side)} teams, such as {side[0]['team']}, to the rest. "
            "How the two sets compare hangs on that alone."
        )
    if ordering.rank == "rams_rank" and ranking.snapshot["correlation_factor"] is None:
        found.append(
            f"With no upset{yet} there is no Winning Propensity, so RAMS ranks by Point Rating."
        )
    methods = {ordering.method.name, *(RANKS[key].method for key in ordering.keys if key in RANKS)}
    flags = [column for column in COLUMNS.values() if column.notice and column.method in methods]
    return found + [str(one.notice) for one in flags if any(t[one.name] for t in ranking.teams)]


def incomplete(missing_games: int, names: Sequence[str]) -> str:
    """Returns the mark of a season that lacks results, of which `names` are some or all."""
    results = f"{missing_games:,} result{'s' * (missing_games != 1)}"
    if names:
        results += f"{', among them' if len(names) < missing_games else ':'} {'; '.join(names)}"
    return f"This season is incomplete. Its last listed game is past, and it lacks {results}."


def gap_in(ranking: Ranking) -> str | None:
    if not ranking.unrated_day:
        return None
    return (
        f"This is the ranking of {ranking.snapshot['as_of']}. Later games, through "
        f"{ranking.unrated_day}, are not in it: `rams backfill {ranking.snapshot['league']}` rates "
        "every game day."
    )


def count_sets(teams: Sequence[Row]) -> int:
    return len({team["component"] for team in teams} - {None})


def _why_null(ranking: Ranking) -> str | None:
    games, variance = ranking.snapshot["games"], ranking.snapshot["score_variance"]
    if keeps_no_scores(ranking):
        return "The results have no scores, so RAMS and the other ratings that need them are null."
    if variance is None and games and "dolphin" in ranking.methods:
        return "The season has too many teams or games for Dolphin's ratings. See docs/dolphin.md."
    has_a_scale = stored_settings(ranking.snapshot).keys() & {"sport", "score_variance"}
    if has_a_scale or "blind" not in ranking.methods:
        return None
    return (
        "There is no score-blind ranking until you set sport (--sport) or score_variance "
        "(--score-variance)."
        + (f" These scores suggest {variance:.3g}." if games and variance else "")
    )

"""A ranking in the order asked for, with what a reader must know to trust it."""

import json
import logging
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from config.models import Settings
from config.settings import built_in_leagues
from rams_core.methods.catalogue import COLUMNS, METHODS, RANKS
from rams_core.methods.declarations import Method
from rams_core.names import some_of
from rams_core.notices import count_is, counted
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
                or f"This snapshot has no {self.by}. {how_to_fill_in(method)}"
            )

    @property
    def ordering(self) -> Ordering:
        return ordering_by(self.by)

    @property
    def sport(self) -> str | None:
        return stored_settings(self.ranking.snapshot).get("sport")

    @property
    def title(self) -> str:
        lines = [
            self.subject,
            ", ".join(_facts(self.ranking, self.ordering.method)),
            f"By {self.ordering.method.credit}",
            f"Official: {self.official}" if self.official else "",
            f"Within {self.part_name}" if self.part.chosen else "",
        ]
        return "\n".join(filter(None, lines))

    @property
    def subject(self) -> str:
        """Returns the league, and the days that are rated if its games have dates."""
        snapshot, as_of = self.ranking.snapshot, self.ranking.snapshot["as_of"]
        when = f"season {self.ranking.season_name}, through {as_of} (week {snapshot['week']})"
        if days := stored_settings(snapshot).get("window_days"):
            when = f"the {days:,} days through {as_of}"
        return f"{snapshot['league']}, {when}" if as_of else snapshot["league"]

    @property
    def part_name(self) -> str:
        (team, *_), names = self.part.among(self.members), {"group": "group_name"}
        return " ".join(str(team.get(names.get(kind, kind))) for kind in self.part.chosen)

    @property
    def rank_within(self) -> str | None:
        """Returns the column for the ranks within the narrowest part that was chosen."""
        return next((f"{kind}_rank" for kind in reversed(self.part.chosen)), None)

    @cached_property
    def team_ids(self) -> set[str]:
        """Returns those of the part that was chosen, or else all."""
        teams = self.part.among(self.members) if self.part.chosen else self.ranking.teams
        return {team["team_id"] for team in teams}

    def _sorted(self, teams: Sequence[Row]) -> list[Row]:
        own = self.ordering.sort(team for team in teams if team["team_id"] in self.team_ids)
        if not (column := self.rank_within):
            return own
        each = zip(own, ranks_among(own, self.ordering.rank), strict=True)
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
        lists = (self._sorted(teams) for teams in self.ranking.lists if not is_ranked(teams[0]))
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
        """Returns the caveats, and what whoever runs the league could do about a gap."""
        return [
            *([supposing_words(self.supposing)] if self.supposing else []),
            *self.remarks,
            *caveats(self.ranking, self.ordering),
            *filter(None, [_why_null(self.ranking), gap_in(self.ranking)]),
        ]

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
    if by not in ORDERINGS or ORDERINGS[by].method.name not in ranking.methods:
        return False
    method = ORDERINGS[by].method
    return not (method.needs_scores and keeps_no_scores(ranking)) and any(
        team[column.name] is not None
        for name in (method.name, *method.needs[:1])
        for column in METHODS[name].columns
        for team in ranking.teams
    )


def listed_if_possible(ranking: Ranking, by: str, top: int | None) -> Listing:
    """Returns the list in a league's own order, or in the usual one if the snapshot lacks that."""
    return Listing(ranking, by if can_list(ranking, by) else "rams_rank", top)


def _facts(ranking: Ranking, method: Method) -> list[str]:
    """Returns what a title says of a ranking's games, its state and its method's fit."""
    snapshot, has_scores = ranking.snapshot, not keeps_no_scores(ranking)
    games, results = snapshot["games"], sum(map(results_of, ranking.teams)) // 2
    fit: Row = {fact: snapshot.get(fact) for fact in method.facts}
    factor, advantage = fit.get("correlation_factor"), fit.get("home_advantage")
    is_provisional, versions = ranking.teams[0]["is_provisional"], ranking.newest_version
    facts = [
        counted(games, "game") if has_scores else f"{counted(results, 'result')}, with no scores",
        counted(results - games, "forfeit") if has_scores and results != games else "",
        "provisional" if is_provisional else "",
        "early" if ranking.is_early and not is_provisional else "",
        f"Correlation Factor {factor:.4g}" if factor is not None else "",
        f"home advantage {advantage:z.2f}" if advantage is not None else "",
        f"version {snapshot['version']} of {versions}" if versions > 1 else "",
    ]
    return list(filter(None, facts))


def caveats(ranking: Ranking, ordering: Ordering, is_over: bool = False) -> Iterator[str]:
    """Yields the caveats that any reader should see."""
    lists, yet = ranking.lists, "" if is_over else " yet"
    if ranking.missing_games:
        yield incomplete(ranking.missing_games, ranking.missing_names)
    if ranking.is_early:
        has_forecast = any(team.get(FORECAST_RANK) for team in ranking.teams)
        yield EARLY + (" The forecast's rank also counts earlier seasons." if has_forecast else "")
    if not lists:
        yield "No team has a rank: no eligible one has enough results."
    elif few := [team["team"] for team in ranking.too_few_results]:
        yield (
            f"{count_is(len(few), 'team')} rated, with too few results for a rank: {some_of(few)}."
        )
    if len(lists) == 1 and (sets := count_sets(lists[0])) > 1:
        yield (
            f"{'The' if is_over else 'This list is provisional: the'} teams form {sets} sets that "
            f"no games link, and teams of different sets cannot be compared{yet}."
        )
    if len(lists) > 1:
        unranked = sum(len(teams) for teams in lists if not is_ranked(teams[0]))
        yield f"The teams form {len(lists)} sets that no games link, which cannot be compared." + (
            f" {unranked} teams are in sets too small to rank." if unranked else ""
        )
    for side in filter(None, ([t for t in teams if t["thin_link_games"]] for teams in lists)):
        games = "one game links" if side[0]["thin_link_games"] == 1 else "two games link"
        yield (
            f"Only {games} {len(side)} teams, such as {side[0]['team']}, to the rest. "
            "How the two sets compare hangs on that alone."
        )
    if ordering.rank == "rams_rank" and ranking.snapshot["correlation_factor"] is None:
        yield f"With no upset{yet} there is no Winning Propensity, so RAMS ranks by Point Rating."
    methods = {ordering.method.name, *(RANKS[key].method for key in ordering.keys if key in RANKS)}
    yield from (
        flag.notice
        for flag in COLUMNS.values()
        if flag.notice and flag.method in methods and any(t[flag.name] for t in ranking.teams)
    )


def how_to_fill_in(method: str) -> str:
    return (
        f'If the league has the setting ratings, add "{method}" to it. '
        "A run then fills it in for the newest version of each day."
    )


def incomplete(missing_games: int, names: Sequence[str]) -> str:
    """Returns the mark of a season that lacks results, of which `names` are some or all."""
    results = counted(missing_games, "result")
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

"""Charts across a league's seasons, for the site and for notebooks."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

from duckdb import DuckDBPyConnection

from rams_core.grouping import grouped
from rams_core.progress import Progress
from tasks.analysis.archive.roster import Roster
from tasks.report.charts import Chart, Trace, chart, ticks, whole_ticks
from warehouse.history import by_season
from warehouse.queries import Row

KINDS = ("leaders", "conferences", "correlation_factor")
MOST_CONFERENCES, MOST_LEADERS, LONGEST_LABEL = 6, 12, 20


def team_chart(seasons: Sequence[Row], titles: Collection[int]) -> Chart | None:
    """Returns a team's rating at the end of each of its rows of `team_seasons`."""
    key, title = "point_rating", "Point Rating"
    if not any(row[key] for row in seasons):
        key, title = "dominance", "Dominance"
    rows = {row["season"]: row for row in seasons if row[key] is not None}
    if len(ratings := {season: rows[season][key] for season in sorted(rows)}) < 2:
        return None
    words = f"{_extremes(ratings, '+.1f')} An average team has 0."
    traces = [_line(title, ratings)]
    if won := {season: rating for season, rating in ratings.items() if season in titles}:
        traces.append(Trace("Champion", list(won.items()), has_dots=True))
        words += f" It was champion in {', '.join(map(str, won))}."
    return _by_season(f"{rows[max(rows)]['team']}: {title} by season", words, traces)


def league_charts(db: DuckDBPyConnection, league: str, roster: Roster) -> dict[str, Chart | None]:
    """Returns each of KINDS, drawn from the league's finished seasons."""
    summaries = by_season(db, "season_summaries", league)
    finished = {row["season"]: row for row in summaries if Progress(row["progress"]).is_over}
    conferences = by_season(db, "conference_seasons", league)
    return {
        "leaders": _leaders_chart(finished.values(), roster.names_now),
        "correlation_factor": _factor_chart(finished.values()),
        "conferences": _conferences_chart(
            [row for row in conferences if row["season"] in finished]
        ),
    }


def _conferences_chart(rows: Sequence[Row]) -> Chart | None:
    """Returns the strongest of the last season's conferences, in rows of `conference_seasons`."""
    points = grouped(
        (row["conference"], (row["season"], row["mean_point_rating"]))
        for row in rows
        if row["mean_point_rating"] is not None
    )
    means = {name: dict(by_year) for name, by_year in points.items()}
    last = max((season for by_year in means.values() for season in by_year), default=0)
    names = [name for name, by_year in means.items() if last in by_year and len(by_year) > 1]
    if len(names) < 2:
        return None
    names.sort(key=lambda name: -fmean(means[name].values()))
    firsts = Counter(row["conference"] for row in rows if row["conference_rank"] == 1)
    return _by_season(
        "Conferences by season",
        f"The mean Point Rating of each one's teams. The strongest most often: {_counts(firsts)}",
        [_line(name, means[name]) for name in names[:MOST_CONFERENCES]],
    )


def _factor_chart(summaries: Iterable[Row]) -> Chart | None:
    """Returns the Correlation Factor of each season, from `season_summaries`."""
    factors = {
        row["season"]: row["correlation_factor"] for row in summaries if row["correlation_factor"]
    }
    if len(factors) < 2:
        return None
    words = "It is what each point of rating multiplies a team's odds by. " + _extremes(
        factors, ".4g"
    )
    return _by_season("Correlation Factor by season", words, [_line("Correlation Factor", factors)])


def _leaders_chart(summaries: Iterable[Row], names: Mapping[str, str]) -> Chart | None:
    """Returns who ended each season at number 1. `names` are today's, by id."""
    firsts = {row["season"]: names[row["first_team_id"]] for row in summaries if row["first_team"]}
    if len(firsts) < 2:
        return None
    counts = Counter(firsts.values())
    most = {name for name, _ in counts.most_common(MOST_LEADERS)}
    labels = [name for name in counts if name in most] + ["Others"] * (len(counts) > len(most))
    rows = {name: -float(at) for at, name in enumerate(labels)}
    dots = [(season, rows[name if name in most else "Others"]) for season, name in firsts.items()]
    return chart(
        "Number 1 by season",
        words=f"Ranked first at the end of a season most often: {_counts(counts)}",
        traces=[Trace("", dots, has_dots=True)],
        across=whole_ticks(min(firsts), max(firsts)),
        up={-float(len(labels)): ""} | {rows[name]: _label(name) for name in reversed(labels)},
        is_named=True,
    )


def _line(title: str, values: Mapping[int, float]) -> Trace:
    return Trace(title, sorted(values.items()), longest_step=1)


def _by_season(title: str, words: str, traces: Sequence[Trace]) -> Chart:
    seasons, values = zip(*(point for trace in traces for point in trace.points), strict=True)
    across = whole_ticks(min(seasons), max(seasons))
    return chart(title, words, traces, across, ticks(min(values), max(values)))


def _extremes(values: Mapping[int, float], form: str) -> str:
    high, low = (pick(values, key=values.__getitem__) for pick in (max, min))
    return (
        f"It was highest in {high}, at {values[high]:{form}}, "
        f"and lowest in {low}, at {values[low]:{form}}."
    )


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common(3)) + "."


def _label(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}\u2026"

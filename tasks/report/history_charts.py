"""Charts across a league's seasons, for the site and for notebooks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from rams_core.progress import Progress
from tasks.report.charts import Chart, Trace, chart, ticks
from warehouse.queries import Row

MOST_CONFERENCES, MOST_LEADERS, LONGEST_LABEL = 6, 12, 20


def team_chart(seasons: Sequence[Row], titles: Collection[int]) -> Chart | None:
    """Returns a team's rating at the end of each of its rows of `team_seasons`."""
    key, title = "point_rating", "Point Rating"
    if not any(row[key] for row in seasons):
        key, title = "dominance", "Dominance"
    rows = {row["season"]: row for row in seasons if row[key] is not None}
    if len(ratings := {season: rows[season][key] for season in sorted(rows)}) < 2:
        return None
    best, worst = (pick(ratings, key=ratings.__getitem__) for pick in (max, min))
    won = {season: rating for season, rating in ratings.items() if season in titles}
    words = (
        f"It was highest in {best}, at {ratings[best]:+.1f}, and lowest in {worst}, at "
        f"{ratings[worst]:+.1f}. An average team has 0."
    )
    traces = [_line(title, ratings)]
    if won:
        traces.append(Trace("Champion", list(won.items()), has_dots=True))
        words += f" It was champion in {', '.join(map(str, won))}."
    return _by_season(f"{rows[max(rows)]['team']}: {title} by season", words, traces)


def conferences_chart(rows: Sequence[Row], summaries: Sequence[Row]) -> Chart | None:
    """Returns the strongest of the last finished season's conferences, in `conference_seasons`."""
    seasons = {row["season"] for row in _finished(summaries)}
    rows = [row for row in rows if row["season"] in seasons]
    means = defaultdict[str, dict[int, float]](dict)
    for row in rows:
        if row["mean_point_rating"] is not None:
            means[row["conference"]][row["season"]] = row["mean_point_rating"]
    last = max((season for own in means.values() for season in own), default=0)
    names = [name for name, own in means.items() if last in own and len(own) > 1]
    if len(names) < 2:
        return None
    names.sort(key=lambda name: -fmean(means[name].values()))
    firsts = Counter(row["conference"] for row in rows if row["conference_rank"] == 1)
    words = "The mean Point Rating of each one's teams. The strongest most often: " + _counts(
        firsts
    )
    traces = [_line(name, means[name]) for name in names[:MOST_CONFERENCES]]
    return _by_season("Conferences by season", words, traces)


def factor_chart(summaries: Sequence[Row]) -> Chart | None:
    """Returns the Correlation Factor of each finished season, from `season_summaries`."""
    factors = {
        row["season"]: row["correlation_factor"]
        for row in _finished(summaries)
        if row["correlation_factor"]
    }
    if len(factors) < 2:
        return None
    highest, lowest = (pick(factors, key=factors.__getitem__) for pick in (max, min))
    words = (
        "It is what each point of rating multiplies a team's odds by. It was highest in "
        f"{highest}, at {factors[highest]:.4g}, and lowest in {lowest}, at {factors[lowest]:.4g}."
    )
    return _by_season("Correlation Factor by season", words, [_line("Correlation Factor", factors)])


def leaders_chart(summaries: Sequence[Row], names: Mapping[str, str]) -> Chart | None:
    """Returns who ended each season at number 1. `names` are today's, by id."""
    ended = [row for row in _finished(summaries) if row["first_team"]]
    firsts = {row["season"]: names[row["first_team_id"]] for row in ended}
    if len(firsts) < 2:
        return None
    counts = Counter(firsts.values())
    most = {name for name, _ in counts.most_common(MOST_LEADERS)}
    labels = [name for name in counts if name in most] + ["Others"] * (len(counts) > len(most))
    rows = {name: -float(at) for at, name in enumerate(labels)}
    dots = [(season, rows[name if name in most else "Others"]) for season, name in firsts.items()]
    up = {-float(len(labels)): ""} | {rows[name]: _label(name) for name in reversed(labels)}
    words = "Ranked first at the end of a season most often: " + _counts(counts)
    across = ticks(min(firsts), max(firsts), is_whole=True)
    return chart("Number 1 by season", words, [Trace("", dots, True)], across, up, is_named=True)


def _finished(summaries: Sequence[Row]) -> list[Row]:
    return [row for row in summaries if Progress(row["progress"]).is_over]


def _line(title: str, values: Mapping[int, float]) -> Trace:
    return Trace(title, sorted(values.items()), longest_step=1)


def _by_season(title: str, words: str, traces: Sequence[Trace]) -> Chart:
    seasons, values = zip(*(point for trace in traces for point in trace.points), strict=True)
    across = ticks(min(seasons), max(seasons), is_whole=True)
    return chart(title, words, traces, across, ticks(min(values), max(values)))


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common(3)) + "."


def _label(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}\u2026"

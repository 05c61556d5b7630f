"""A ranking."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from rams_core.methods.catalogue import COLUMNS
from tasks.analysis.ratings.ranking import Listing, caveats, count_sets, set_names
from tasks.analysis.won_lost import record, record_parts
from tasks.report.views.blocks import (
    Cell,
    Column,
    Grid,
    Head,
    Heading,
    View,
    figure_column,
    grid_of,
    paragraph,
    without_blank_columns,
)
from tasks.report.words import move
from warehouse.queries import AnyRow, Row
from warehouse.rankings import FORECAST_RANK, results_of

if TYPE_CHECKING:
    from tasks.analysis.forecasts.forecast_ranking import ForecastRanking

UNRANKED = "Not ranked, since no games link them to the rest"
WIDTHS = ("", "wide", "wide", "widest")  # of the screen that each rating in turn needs
TEAM: Column[Any] = Column(Head("Team", "team", "team"), itemgetter("team"))
RANK, OVERALL = Head("Rank", "rank", "rank"), Head("Overall", "", "overall")


def forecast_columns(teams: Sequence[Row]) -> list[Column[Row]]:
    """Returns the column of the forecast's ranks if the teams have them, as in an early list."""
    head = Head("Forecast", "small", "forecast", "Its rank by the forecast, with earlier seasons")
    return (
        [Column(head, itemgetter(FORECAST_RANK))]
        if any(t.get(FORECAST_RANK) for t in teams)
        else []
    )


def move_column(rank: str) -> Column[Row]:
    def moved(team: Row) -> Cell:
        if not (places := team.get(f"{rank}_change")):
            return Cell("", sort=0)
        way, arrow = ("up", "\u25b2") if places > 0 else ("down", "\u25bc")
        return Cell(move(places), style=way, sort=places, drawn=f"{arrow}{abs(places)}")

    return Column(
        Head("Move", "small", "move", "Places gained since the day that is named above"), moved
    )


def record_column(sport: str | None, teams: Sequence[AnyRow]) -> Column[AnyRow]:
    parts = record_parts(sport, teams)
    head = Head("-".join(parts), "record", "record")
    return Column(head, lambda team: Cell(record(team, parts), sort=win_share(team)))


def rating_columns(keys: Sequence[str]) -> list[Column[Row]]:
    return [
        figure_column(
            Head(column.title, width_of(at, column.name), column.name, column.means),
            column.name,
            column.format if column.kind in ("rating", "ratio") else "",
        )
        for at, column in enumerate(COLUMNS[key] for key in keys)
    ]


def width_of(at: int, key: str) -> str:
    """Returns the screen that a ranking's column needs. RAMS goes by its second."""
    return {"log10_winning_propensity": "", "point_rating": "roomy"}.get(key, WIDTHS[min(at, 3)])


def win_share(team: Mapping[str, Any]) -> float:
    return round(float(team["wins"] + team["ties"] / 2) / max(1, results_of(team)), 3)


def ranking_view(listing: Listing) -> View:
    ordering, rank = listing.ordering, listing.rank_within or listing.ordering.rank
    polls = [key for team in listing.rows[:1] for key in team if key.endswith("poll_rank")]

    def grid(title: str, teams: Sequence[Row]) -> Grid:
        columns: list[Column[Row]] = [
            Column(RANK._replace(title=ordering.rank_title), itemgetter(rank)),
            *([Column(OVERALL, itemgetter(ordering.rank))] if listing.rank_within else []),
            *(
                Column(Head(key.removesuffix("poll_rank").rstrip("_") or "Poll"), itemgetter(key))
                for key in polls
            ),
            *forecast_columns(teams),
            move_column(rank),
            TEAM,
            Column(Head("Conference", "text", "group"), itemgetter("conference")),
            record_column(listing.sport, teams),
            *rating_columns([*ordering.ratings, *(["component"] if count_sets(teams) > 1 else [])]),
        ]
        return without_blank_columns(grid_of(title, teams, columns))

    view: View = [
        Heading(listing.title),
        *(grid(*one) for one in _lists(listing)),
        grid(UNRANKED, listing.apart) if listing.apart else "",
        "" if listing.ranked else grid("", listing.rows),
    ]
    if moved := [team for team in listing.rows if team.get(f"{ordering.rank}_change")]:
        since = moved[0].get("previous_as_of")
        view.append(f"Move: places gained {f'since {since}' if since else 'on the real ranking'}.")
    return view


def post_view(listing: Listing, title: str) -> View:
    """Returns the top of a ranking as it is published, with its credit and its caveats."""
    ranking, ordering, lists = listing.ranking, listing.ordering, _lists(listing)
    rank, since = listing.rank_within or ordering.rank, ranking.teams[0]["previous_as_of"]

    def grid(title: str, teams: Sequence[Row]) -> Grid:
        columns: list[Column[Row]] = [
            Column(RANK._replace(title=ordering.rank_title), itemgetter(rank)),
            *forecast_columns(teams),
            TEAM,
            record_column(listing.sport, teams),
            *rating_columns(ordering.ratings),
            *([move_column(rank)] if since else []),
        ]
        return grid_of(title, teams, columns)

    shown = max((len(teams) for _, teams in lists), default=0)
    title += f", {listing.part_name}" if listing.part.chosen else ""
    title += f" ({listing.official})" if listing.official else ""
    moves = f", with moves since {since}" if since else ""
    credit = f"Through {ranking.snapshot['as_of']}{moves}. By {ordering.method.credit}."
    return [
        Heading(f"{title}: top {shown}, week {ranking.snapshot['week']} of {ranking.season_name}"),
        *(grid(*one) for one in lists),
        paragraph(credit, *caveats(ranking, ordering)),
    ]


def forecast_ranking_view(ranking: ForecastRanking) -> View:
    columns: list[Column[Any]] = [
        Column(RANK, itemgetter(FORECAST_RANK)),
        TEAM,
        record_column(ranking.sport, ranking.rows),
        figure_column(Head("Rating"), "forecast_rating", "+z.2f"),
    ]
    return [
        Heading(ranking.title),
        grid_of("", ranking.rows, columns),
        "The margin to expect over an average team, with earlier seasons counted.",
    ]


def _lists(listing: Listing) -> list[tuple[str, Sequence[Row]]]:
    """Returns each list's title and teams. A lone list needs no title."""
    titles = set_names(listing.ranked) or [
        f"Set {teams[0]['component']}: {len(teams)} linked teams" for teams in listing.ranked
    ]
    return [
        (title if len(titles) > 1 else "", teams[: listing.top])
        for title, teams in zip(titles, listing.ranked, strict=True)
    ]

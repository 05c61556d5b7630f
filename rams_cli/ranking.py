"""Printing a ranking, with what a reader must know to trust it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from rams_cli.tables import print_aligned, print_rows
from rams_cli.terminal import WIDTH, notice, wrapped

if TYPE_CHECKING:
    from warehouse.queries import Ranking, Record

# What --by takes, and the column that it sorts on: the one that is never capped or null.
ORDERINGS = {
    "rams_rank": "rams_rank",
    "point_rating": "point_rating",
    "winning_propensity": "log10_winning_propensity",
    "estimated_winning_propensity": "estimated_winning_propensity",
    "wins": "wins",
}


def print_ranking(
    ranking: "Ranking", form: str, by: str = "rams_rank", top: int | None = None
) -> None:
    teams = _ordered(ranking.teams, ORDERINGS[by])
    if form == "table":
        ranked = [team for team in teams if team["rams_rank"] is not None]
        print(wrapped(_heading(ranking)))
        _print_teams((ranked or teams)[:top], show_group=_groups(ranked) > 1)
    else:
        print_records(teams[:top], form)
    print_caveats(ranking)


def print_records(records: Sequence["Record"], form: str) -> None:
    print_rows(list(records[0]) if records else [], [list(row.values()) for row in records], form)


def print_caveats(ranking: "Ranking") -> None:
    snapshot = ranking.snapshot
    ranked = [team for team in ranking.teams if team["rams_rank"] is not None]
    if not ranked:
        notice("No team has a rank: none in the ranked division has played a game yet.")
    if (groups := _groups(ranked)) > 1:
        notice(
            f"The teams form {groups} groups that no games connect. "
            "Teams in different groups cannot be compared yet."
        )
    if snapshot["correlation_factor"] is None:
        notice("With no upset yet there is no Winning Propensity, so ranks follow Point Rating.")
    if ranking.unrated_day:
        notice(
            f"This is the ranking of {snapshot['as_of']}. Later games, through "
            f"{ranking.unrated_day}, are not in it: `rams backfill {snapshot['league']}` rates "
            "every game day."
        )


def _groups(teams: Sequence["Record"]) -> int:
    return len({team["component"] for team in teams})


def _ordered(teams: Sequence["Record"], column: str) -> list["Record"]:
    """Best first, with the ranked teams before the rest. Equals keep their RAMS order."""
    sign = 1 if column.endswith("_rank") else -1
    return sorted(
        teams,
        key=lambda team: (
            team["rams_rank"] is None,
            team[column] is None,
            sign * (team[column] or 0),
        ),
    )


def _heading(ranking: "Ranking") -> str:
    snapshot = ranking.snapshot
    facts = [f"{snapshot['games']:,} game{'s' * (snapshot['games'] != 1)}"]
    if snapshot["correlation_factor"] is not None:
        facts.append(f"Correlation Factor {snapshot['correlation_factor']:.4g}")
    if ranking.newest_version > 1:
        facts.append(f"version {snapshot['version']} of {ranking.newest_version}")
    return (
        f"{snapshot['league']}, season {snapshot['season']}, through {snapshot['as_of']} "
        f"(week {snapshot['week']})\n{', '.join(facts)}\n"
    )


def _print_teams(teams: Sequence["Record"], show_group: bool) -> None:
    has_ties = any(team["ties"] for team in teams)
    record = ("wins", "losses", "ties") if has_ties else ("wins", "losses")
    columns = {
        "Rank": [_number(team["rams_rank"], "d") for team in teams],
        "Team": [team["team"] for team in teams],
        "Conference": [team["conference"] or "" for team in teams],
        "W-L-T" if has_ties else "W-L": ["-".join(str(t[key]) for key in record) for t in teams],
        "Point Rating": [_number(team["point_rating"], "+z.2f") for team in teams],
        "Win Prop.": [_odds(team["log10_winning_propensity"]) for team in teams],
        "Group": [_number(team["component"], "d") if show_group else "" for team in teams],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    _narrow_conference(columns)
    numeric = [place for place, title in enumerate(columns) if title not in ("Team", "Conference")]
    print_aligned([list(columns), *zip(*columns.values(), strict=True)], numeric)


def _narrow_conference(columns: dict[str, list[str]]) -> None:
    """Shorten or drop the conference so that the table fits. A team's name is never cut."""
    widths = {title: max(map(cell_len, [title, *cells])) for title, cells in columns.items()}
    room = WIDTH - sum(width + 2 for title, width in widths.items() if title != "Conference")
    if room < len("Conference"):
        columns.pop("Conference", None)
    elif "Conference" in columns:
        columns["Conference"] = [
            cell if cell_len(cell) <= room else set_cell_size(cell, room - 1) + "."
            for cell in columns["Conference"]
        ]


def _number(value: Any, spec: str) -> str:
    return "" if value is None else format(value, spec)


def _odds(log10: float | None) -> str:
    """Early in a season, a WP can have far more digits than a column holds."""
    if log10 is None:
        return ""
    if -1 <= log10 < 6:
        return f"{10**log10:,.1f}"
    digits, carry = f"{10 ** (log10 % 1):.1e}".split("e")
    return f"{digits}e{int(log10 // 1) + int(carry)}"

"""Printing a ranking, with what a reader must know to trust it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from config.errors import RamsError
from rams_cli.columns import COLUMNS, ORDERINGS, Ordering, move, won_lost
from rams_cli.tables import print_aligned, print_rows
from rams_cli.terminal import WIDTH, notice, wrapped

if TYPE_CHECKING:
    from warehouse.queries import Ranking, Record


def print_ranking(
    ranking: "Ranking", form: str, by: str = "rams_rank", top: int | None = None
) -> None:
    ordering = ORDERINGS[by]
    check_orderable(ranking, ordering)
    teams = ordering.sort(ranking.teams)
    if form == "table":
        ranked = [team for team in teams if team["rams_rank"] is not None]
        print(wrapped(heading(ranking, ordering.is_rams)))
        _print_teams((ranked or teams)[:top], ordering, show_group=_groups(ranked) > 1)
    else:
        print_records(teams[:top], form)
    print_caveats(ranking)


def check_orderable(ranking: "Ranking", ordering: Ordering) -> None:
    if not ordering.is_rams and (reason := _why_null(ranking, ordering.rank)):
        raise RamsError(reason)


def print_records(records: Sequence["Record"], form: str) -> None:
    """Records of several kinds make one table, with blanks."""
    columns = list(dict.fromkeys(column for row in records for column in row))
    print_rows(columns, [[row.get(column) for column in columns] for row in records], form)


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
        notice("With no upset yet there is no Winning Propensity, so RAMS ranks by Point Rating.")
    if reason := _why_null(ranking, "blind_rank"):
        notice(reason)
    print_gap(ranking)


def print_gap(ranking: "Ranking") -> None:
    snapshot = ranking.snapshot
    if ranking.unrated_day:
        notice(
            f"This is the ranking of {snapshot['as_of']}. Later games, through "
            f"{ranking.unrated_day}, are not in it: `rams backfill {snapshot['league']}` rates "
            "every game day."
        )


def _groups(teams: Sequence["Record"]) -> int:
    return len({team["component"] for team in teams})


def _why_null(ranking: "Ranking", rank: str) -> str | None:
    snapshot = ranking.snapshot
    if not snapshot["games"]:
        return None
    if snapshot["score_variance"] is None:
        return "The season has too many teams or games for Dolphin's ratings. See docs/dolphin.md."
    if rank == "blind_rank" and all(team["blind_rating"] is None for team in ranking.teams):
        return (
            "There is no score-blind ranking until you set sport (--sport) or score_variance "
            f"(--score-variance). These scores suggest {snapshot['score_variance']:.3g}."
        )
    return None


def heading(ranking: "Ranking", is_rams: bool = True) -> str:
    snapshot = ranking.snapshot
    facts = [f"{snapshot['games']:,} game{'s' * (snapshot['games'] != 1)}"]
    if is_rams and snapshot["correlation_factor"] is not None:
        facts.append(f"Correlation Factor {snapshot['correlation_factor']:.4g}")
    if not is_rams and snapshot["home_advantage"] is not None:
        facts.append(f"Andy Dolphin's model, home advantage {snapshot['home_advantage']:z.2f}")
    if ranking.newest_version > 1:
        facts.append(f"version {snapshot['version']} of {ranking.newest_version}")
    when = f", season {snapshot['season']}, through {snapshot['as_of']} (week {snapshot['week']})"
    return f"{snapshot['league']}{when if snapshot['as_of'] else ''}\n{', '.join(facts)}\n"


def _print_teams(teams: Sequence["Record"], ordering: Ordering, show_group: bool) -> None:
    has_ties = any(team["ties"] for team in teams)

    def cells(*names: str) -> dict[str, list[str]]:
        return {COLUMNS[name].title: [COLUMNS[name].show(t[name]) for t in teams] for name in names}

    columns = {
        ordering.rank_title: [COLUMNS[ordering.rank].show(team[ordering.rank]) for team in teams],
        "Move": [move(team.get(f"{ordering.rank}_change")) for team in teams],
        **cells("team", "conference"),
        "W-L-T" if has_ties else "W-L": [won_lost(team, has_ties) for team in teams],
        **cells(*ordering.ratings, *["component"] * show_group),
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    _narrow_conference(columns)
    numeric = [place for place, title in enumerate(columns) if title not in ("Team", "Conference")]
    print_aligned([list(columns), *zip(*columns.values(), strict=True)], numeric)
    if "Move" in columns:
        since = teams[0].get("previous_as_of")
        print(f"\nMove: places gained {f'since {since}' if since else 'on the real ranking'}.")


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

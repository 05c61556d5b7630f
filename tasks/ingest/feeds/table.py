"""A league's own results, one game to a row, in any layout that `layouts` knows."""

import re
from collections import Counter
from itertools import chain

import pandas as pd

from config.models import League
from rams_core.games import sides_of
from tasks.ingest.cells import every_way_to_split, read_cells
from tasks.ingest.checks.impossible import non_conference
from tasks.ingest.headers import NotAHeaderError, key
from tasks.ingest.names import one_spelling
from tasks.ingest.reconcile.identity import made_ids
from tasks.ingest.reconcile.matcher import PAIR
from tasks.ingest.reconcile.team_facts import with_fact
from tasks.ingest.rows import ORDERS, Rows, label, name, season_number, tidy
from tasks.ingest.spreadsheets import layouts
from tasks.ingest.spreadsheets.account import what_was_read
from tasks.ingest.spreadsheets.bonuses import total_bonus
from tasks.ingest.spreadsheets.dating import (
    date_by_headings,
    date_by_neighbours,
    date_by_new_dates,
    date_by_season,
    moments,
    start_times,
)
from tasks.ingest.spreadsheets.double_rows import once_per_game, without_repeats, without_replaced
from tasks.ingest.spreadsheets.double_teams import with_each_team_once
from tasks.ingest.spreadsheets.draws import take_typed_slots
from tasks.ingest.spreadsheets.endings import with_endings
from tasks.ingest.spreadsheets.headless import as_a_list, by_contents
from tasks.ingest.spreadsheets.labels import (
    division_by_headings,
    plain_seasons,
    seasons,
    with_divisions,
)
from tasks.ingest.spreadsheets.optional import find_optional_columns, replace_values
from tasks.ingest.spreadsheets.readings import readings
from tasks.ingest.spreadsheets.results import FORFEIT_WORDS, SCORE_COLUMNS, read_results
from tasks.ingest.spreadsheets.rounds import (
    match_numbers,
    part_groups_from_rounds,
    read_rounds,
    skip_exhibitions,
)
from tasks.ingest.spreadsheets.shapes import as_plain_table
from tasks.ingest.spreadsheets.sites import at_home_first
from tasks.ingest.spreadsheets.unplayed import (
    with_no_results,
    with_token_forfeits,
    without_false_draws,
)
from tasks.ingest.spreadsheets.verdicts import with_verdicts
from tasks.ingest.spreadsheets.vocabulary import PER_SIDE, TOTAL_WORDS, sport_of

TO_BE_DECIDED = r"tb[acd]\.?|bye|to be \w+|postponed|ppd|-|\?*"


def read(body: bytes, league: League) -> pd.DataFrame:
    try:
        cells = read_cells(body, layouts.chooser(league.columns), league, keeps_all=True)
    except NotAHeaderError:
        ways = [] if league.columns else list(every_way_to_split(body, league))
        for guessed in chain(map(by_contents, ways), map(as_a_list, ways[-1:])):
            if guessed is not None:
                return guessed
        raise
    cells.attrs["sport"] = sport_of({*map(key, cells.attrs["titles"].values())})
    return cells


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    replace_values(rows, league.values)
    find_optional_columns(rows, league.columns)
    _skip_totals(rows)
    division_by_headings(rows)
    date_by_headings(rows)
    _fill_down(rows)
    plain_seasons(rows)
    only_season = league.seasons[0] if league.seasons and len(league.seasons) == 1 else None
    date_by_season(rows, league, season or only_season)
    skip_exhibitions(rows)
    is_moved = date_by_new_dates(rows)
    as_plain_table(rows, league.sport)
    part_groups_from_rounds(rows)
    take_typed_slots(rows, league, team_id)
    is_undated = _skip_non_games(rows)
    if rows.cells.empty:
        return pd.DataFrame()
    games = with_verdicts(read_results(rows, league.sport), rows).assign(
        is_unscored="is_unscored" in rows,
        game_id=rows.read("game_id", label),
        match_number=match_numbers(rows),
        **read_rounds(rows),
        **{f"{order}_bonus": total_bonus(rows, order) for order in ORDERS},
        moment=moments(rows, league.date_order, league.timezone),
    )
    games["status"] = games["status"].mask(
        is_undated & (games["status"].fillna("scheduled") == "scheduled"), "postponed"
    )
    games = with_endings(games, rows, league.sport)
    games = with_no_results(games, rows, league).assign(
        game_date=games["moment"].dt.normalize(),
        start_time=start_times(rows, games["moment"]).mask(is_undated),
    )
    for order in ORDERS:
        games[f"{order}_team_id"] = rows.read(f"{order}_team", team_id, "a team")
        games[f"{order}_team"] = rows.read(f"{order}_team", _team)
    for part in PER_SIDE:
        columns = [f"{order}_{part}" if f"{order}_{part}" in rows else part for order in ORDERS]
        both = pd.concat([rows.read(column, label) for column in columns], keys=ORDERS)
        both = both if part == "conference" else one_spelling(both)
        games = games.assign(**{f"{order}_{part}": both.get(order) for order in ORDERS})
    if "season" in rows:
        games["season"] = rows.read("season", season_number)
    if "home_first" in rows:
        games = games.assign(**readings(rows))
    games["whose"] = games["first_team_id"]
    games = with_token_forfeits(without_false_draws(games, rows, league), rows, league.sport)
    games = at_home_first(games, rows)
    if rows.problem.notna().any():
        return games  # the file is refused, and the rest needs every value

    if "season" not in rows or not season:
        games["season"] = season or seasons(games, rows, league)
    if league.seasons:
        rows.note(
            is_moved[games.index] & ~games["season"].isin(league.seasons),
            "By their new dates, these are in a season that is not loaded",
        )
    games["week"] = rows.read("week" if rows.matches("week", r"\d").any() else "round", _week)
    games = with_divisions(with_each_team_once(games, rows), rows)
    if "team_first" in rows:
        games = once_per_game(games, rows)
        if rows.problem.notna().any():
            return games
    games = without_replaced(games, rows)
    if "conference_game" in rows:
        games["is_non_conference"] = non_conference(games, rows, "conference_game")
    games = _one_spelling(without_repeats(games, rows, league.sport))
    is_shared = games["game_id"].notna() & games.duplicated(["season", "game_id"], keep=False)
    # One game with two scores is refused later.
    is_shared &= ~games.duplicated(["game_id", "game_date", *PAIR], keep=False)
    rows.note(is_shared, "These share a game_id, which is passed over, and each counts as a game")
    rows.account = what_was_read(rows) if rows.titles else ""
    return games.assign(game_id=games["game_id"].mask(is_shared).fillna(made_ids(games)))


def team_id(text: str) -> str:
    """Returns a name's id.

    Names that differ only in letter case, spacing or the style of apostrophe are one team.
    """
    return _team(text).casefold().replace("\u2019", "'")


def _team(text: str) -> str:
    if re.search(rf"\(({FORFEIT_WORDS}|conceded)\)", text.lower()):
        raise ValueError("has a forfeit in its name. Write that in the score, as W-L")
    return name(re.sub(r"^\(\d+\) ?", "", text))  # a poll rank, as in (3) Alabama


def _fill_down(rows: Rows) -> None:
    """Merged cells give a date or season once for a run of games. One gap alone is a slip."""
    is_game = rows.cells["lone_cell"] == ""
    for column in {"date", "season"}.intersection(rows.cells):
        is_blank = rows.read(column, lambda text: text in ("", '"')).astype(bool) & is_game
        given = rows.cells[column][is_game & ~is_blank]
        if is_blank.sum() >= is_game.sum() / 3 and not given.duplicated().any():
            rows.note(is_blank, f"A blank {column} is taken to be the one above")
            rows.cells[column] = rows.cells[column].mask(is_blank).ffill().fillna("")


def _skip_totals(rows: Rows) -> None:
    """A row that names no team, but for such a word, adds up the others."""
    no_team = rf"^({TOTAL_WORDS}|[\d.,\s-]*)$"
    is_teamless = rows.matches("first_team", no_team) & rows.matches("second_team", no_team)
    words = rows.cells.drop(columns="extra_cells")[is_teamless]
    says_so = words.map(lambda cell: bool(re.fullmatch(TOTAL_WORDS, tidy(cell).lower()))).any(
        axis=1
    )
    is_blank = (rows.read("first_team", str) + rows.read("second_team", str) == "") & (
        rows.read("date", str) == ""
    )
    is_at_foot = is_teamless[::-1].cummin()[::-1] & is_blank & (rows.cells["lone_cell"] == "")
    rows.skip(
        says_so.reindex(is_teamless.index, fill_value=False) | is_at_foot,
        "A row of totals is not a game",
    )


def _skip_non_games(rows: Rows) -> pd.Series:
    """Skips headings, byes and fixtures with no opponent. Returns which others have no date."""
    has_number = rows.any_matches(rows.columns_like(SCORE_COLUMNS), r"\d")
    first, second, day = (
        rows.matches(column, f"^({TO_BE_DECIDED})$") & (column in rows)
        for column in ("first_team", "second_team", "date")
    )
    is_lone = rows.cells["lone_cell"] != ""
    is_bye = rows.any_matches(("first_team", "second_team"), "^bye$")
    is_skipped = is_lone | is_bye | ((first | second) & ~has_number)
    if is_lone.any():
        # A whole game typed into one cell looks like a heading.
        teams = {
            tidy(team).casefold() for team in rows.cells.loc[~is_skipped, "first_team"].unique()
        }

        def is_a_game(text: str) -> bool:
            words = {
                word.strip(" -:") for word in re.findall(r"[^\d,;|\t]+", tidy(text).casefold())
            }
            return len(re.findall(r"\d+", text)) > 1 and not teams.isdisjoint(words)

        is_crammed = rows.cells["lone_cell"].map(is_a_game).astype(bool)
        rows.refuse(is_crammed, "it has everything in one cell")
        is_skipped &= ~is_crammed
    rows.skip(is_skipped, "Headings, byes and fixtures with no opponent are not games")
    return date_by_neighbours(rows, (day & ~has_number)[~is_skipped])


def _week(text: str) -> int | None:
    match = re.fullmatch(r"(?i)(?:week|wk|round|matchday|gw)? ?(\d{1,3})(?:\.0*)?", text)
    return int(match[1]) if match else None


def _one_spelling(games: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with each team's commonest spelling of that season."""
    counts = Counter(map(tuple, sides_of(games, "season", "team_id", "team").to_numpy().tolist()))

    def merit(spelling: tuple[int, str, str]) -> tuple[int, bool, str]:
        text = spelling[-1]
        return counts[spelling], text not in (text.lower(), text.upper()), text

    best = {(season, team): text for season, team, text in sorted(counts, key=merit)}
    return with_fact(games, "team", best)

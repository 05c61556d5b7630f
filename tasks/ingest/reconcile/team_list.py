"""A league's list of its teams, which says where each belongs and who is eligible."""

from collections.abc import Mapping
from itertools import product

import pandas as pd

from config.errors import RamsError
from config.models import Fetch, League
from rams_core.games import SIDES
from rams_core.names import some_of
from tasks.ingest.aliases import team_index
from tasks.ingest.cells import read_list
from tasks.ingest.fetch.sources import read_source
from tasks.ingest.names import one_spelling
from tasks.ingest.rows import NULLS, Rows, flag, label, name, season_number
from tasks.ingest.spreadsheets.vocabulary import PER_SIDE

HEADERS = {
    "team": ("team", "school", "club", "name", "teamname", "schoolname", "clubname"),
    **PER_SIDE,
    "is_eligible": ("eligible", "iseligible", "member"),
    "season": ("season", "year"),
}


def with_team_list(
    games: pd.DataFrame, league: League, merges: Mapping[str, str]
) -> tuple[pd.DataFrame, list[str]]:
    """Returns the games with each team's facts, and what the user should know."""
    if not (league.team_list or league.ineligible) or games.empty:
        return games, []
    games, notices = games.copy(), list[str]()
    try:
        listed = _read(league) if league.team_list else None
    except RamsError as error:
        raise RamsError(f"The team_list {league.team_list}: {error}") from error
    newest = games["season"].max()
    for season in games["season"].unique().tolist():
        its_games = games[games["season"] == season]
        index = team_index(its_games, league.rules, merges)
        names = index.names
        facts = pd.DataFrame({"is_eligible": True}, list(names))
        unknown = [team for team in league.ineligible if not index.surely(team)]
        if listed is not None:
            rows = listed[listed["season"].isna() | (listed["season"] == season)]
            ids = rows["team"].map(index.paired({team: team for team in rows["team"]}))
            unknown += rows["team"][ids.isna()].tolist()
            # A row for this very season overrules one for all.
            rows = rows.set_axis(ids)[ids.notna().to_numpy()].sort_values("season")
            if len(rows):
                facts = rows[~rows.index.duplicated()].reindex(list(names))
            if season == newest and (others := sorted(names[key] for key in names.keys() - {*ids})):
                notices.append(
                    f"These are not in {league.team_list}, so they count as opponents and are not "
                    f"listed: {some_of(others)}."
                    if len(rows)
                    else f"{league.team_list} has no team of season {season}, so all are listed."
                )
        is_barred = facts.index.isin([*map(index.surely, league.ineligible)])
        facts["is_eligible"] = facts["is_eligible"].isin([True]) & ~is_barred
        if season == newest and unknown:
            notices.append(
                f"No game of season {season} has these teams: {some_of(unknown)}. "
                f"{index.suggestion(unknown[0])}".strip()
            )
        for side, column in product(SIDES, facts.columns.intersection([*PER_SIDE, "is_eligible"])):
            given = its_games[f"{side}_team_id"].map(facts[column]).dropna()
            games.loc[given.index, f"{side}_{column}"] = given.tolist()
    return games, notices


def _read(league: League) -> pd.DataFrame:
    body = read_source(str(league.team_list), Fetch())
    rows = Rows(read_list(body, HEADERS, ["team"], league.encoding))
    teams = pd.DataFrame(
        {
            "team": rows.read("team", name),
            **{part: one_spelling(rows.read(part, label)) for part in PER_SIDE},
            "is_eligible": rows.read(
                "is_eligible", lambda text: text.lower() in NULLS or flag(text)
            ),
            "season": rows.read("season", lambda text: season_number(text) if text else None),
        }
    ).drop_duplicates()
    is_twice = teams.assign(team=teams["team"].str.casefold()).duplicated(["team", "season"])
    rows.refuse(is_twice, "its team is listed above, with other facts")
    rows.check()
    return teams

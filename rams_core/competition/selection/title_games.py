"""Which games are a conference's title game or tournament."""

from datetime import timedelta

import pandas as pd

from rams_core.competition.rounds import is_named_for, is_of_a_conference
from rams_core.competition.rules import Rules
from rams_core.games import LISTED, SIDES

LEAST_GAMES_BEFORE = 3  # in the conference, for each team of a title game that nothing names


def are_for_a_conference(games: pd.DataFrame, rules: Rules) -> pd.Series:
    """Returns which games are for a conference's title, by the round's name or, in a source that
    names none, by the week."""
    names = games["round"].dropna().unique()
    is_named = games["round"].isin([name for name in names if is_of_a_conference(name)])
    if rules.conferences and len(names):
        within = games[
            games["round"].notna() & (games["home_conference"] == games["away_conference"])
        ]
        rounds = zip(within.index, within["round"], within["home_conference"], strict=True)
        is_named |= games.index.isin(
            [row for row, name, conference in rounds if is_named_for(name, conference)]
        )
    if is_named.any() or not any(
        conference.follows_thanksgiving for conference in rules.conferences.values()
    ):
        return is_named
    is_within = (games["home_conference"] == games["away_conference"]) & games["status"].isin(
        LISTED
    )
    candidates = games[
        is_within & ~games["is_postseason"].astype(bool) & ~games["is_non_conference"].isin([True])
    ]
    title_rows = [
        row
        for name, among in candidates.dropna(subset="game_date").groupby("home_conference")
        if rules.conference(str(name)).follows_thanksgiving
        if rules.conference(str(name)).places == 2
        for row in _title_game_rows(among)
    ]
    return games.index.to_series().isin(title_rows)


def are_too_late(games: pd.DataFrame, is_for_a_title: pd.Series, rules: Rules) -> pd.Series:
    """Returns which games, such as Army v Navy, come after their conference's knockout."""
    names, days = games["home_conference"], games["game_date"]
    ends = days[is_for_a_title].groupby(names).max().to_dict()
    if not ends and days.notna().any():
        title_week_ends = _thanksgiving(days.min().year) + timedelta(12)
        conferences = ((name, rules.conference(name)) for name in names.dropna().unique())
        ends = {
            name: title_week_ends
            for name, conference in conferences
            if conference.follows_thanksgiving and conference.places
        }
    return (names == games["away_conference"]) & (days > pd.to_datetime(names.map(ends)))


def _thanksgiving(year: int) -> pd.Timestamp:
    earliest = pd.Timestamp(year, 11, 22)
    return earliest + timedelta((3 - earliest.weekday()) % 7)


def _title_game_rows(games: pd.DataFrame) -> list[int]:
    """Returns the label, if there is one, of the game after Thanksgiving week that is the last of
    both its teams, and has the best records with neither a losing one."""
    late = games[games["game_date"] >= _thanksgiving(games["game_date"].min().year) + timedelta(6)]
    merits = {}
    for row, *teams in late[["home_team_id", "away_team_id"]].itertuples():
        others = games.drop(row)
        lead = (others["home_score"] - others["away_score"]).astype(float)
        is_in = [[others[f"{side}_team_id"] == team for side in SIDES] for team in teams]
        leads = [pd.concat([lead[home], -lead[away]]).dropna() for home, away in is_in]
        is_last = all(
            others["game_date"][home | away].max() < late["game_date"][row] for home, away in is_in
        )
        if is_last and all(
            len(margins) >= LEAST_GAMES_BEFORE and (margins > 0).mean() >= 0.5 for margins in leads
        ):
            merits[row] = sum((margins > 0).mean() for margins in leads)
    return [max(merits, key=merits.__getitem__)] if merits else []

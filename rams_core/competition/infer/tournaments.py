"""What kind of tournament a source's games make, which decides how they are read."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from rams_core.competition import rounds
from rams_core.competition.sides import Outcomes, Places
from rams_core.competition.stage_rules import Slot
from rams_core.competition.table.membership import links_of
from rams_core.games import LISTED, SIDES, pairs_of

LEAST_UNNAMED_GAMES = 5  # of a bracket that only its match numbers and results show to be one
LONGEST_TOURNAMENT = pd.Timedelta(days=60)


def is_one_bracket(games: pd.DataFrame, winners: pd.Series, slots: Sequence[Slot]) -> bool:
    """Returns whether a season has no table: each team is out once it has lost, or lost twice.

    `winners` has home, away or nothing for each game.
    """
    games = games[games["status"].isin(LISTED)].sort_values("game_date", kind="stable")
    early, sides = games[~games["is_postseason"]], [s for slot in slots for s in slot.sides]
    fed = [side for side in sides if isinstance(side, Outcomes)]
    is_named = bool(fed) or games["round"][games["is_postseason"]].notna().any()
    tables = early[["home_group_name", "home_division", "home_conference"]]
    if tables.notna().any(axis=None) or any(isinstance(side, Places) for side in sides):
        return False
    if not is_named and (games["match_number"].isna().any() or len(games) < LEAST_UNNAMED_GAMES):
        return False
    (links, teams), met = links_of(early, []), len({*map(frozenset, pairs_of(early))})
    if len(teams) > 2 and 2 * met == len(teams) * (len(teams) - 1):
        return False
    has_losers_side = (
        sum(not side.is_winner for side in fed) > 2
        or games["round"].astype(str).str.contains("(?i)loser|lower").any()
    )
    lives = 2 if has_losers_side or not (is_named and games["round"].notna().any()) else 1
    losses, last = Counter[str](), dict[str, frozenset[str]]()
    for pair, winner, name in zip(
        pairs_of(games), winners[games.index], games["round"].fillna(""), strict=True
    ):
        if all(last.get(team) == frozenset(pair) for team in pair):  # a leg, or a replay
            losses[pair[0]] = losses[pair[1]] = min(losses[team] for team in pair)
        elif max(losses[team] for team in pair) >= lives and not rounds.is_for_a_place(str(name)):
            return False
        elif winner in SIDES:
            losses[pair[winner == "home"]] += 1
        last |= dict.fromkeys(pair, frozenset(pair))
    if is_named:
        # With no losers' side each matchup puts a team out, so no chain comes back on itself.
        has_no_ring = met == len(teams) - len({*links.component})
        matchups = len({*map(frozenset, pairs_of(games))})
        return matchups <= lives * len(last) and (lives > 1 or has_no_ring)
    unbeaten = sum(not losses[team] for team in last)
    is_single = len(games) == len(last) - 1 and unbeaten == 1 and max(losses.values()) == 1
    is_double = 2 * len(last) - len(games) in (1, 2) and sum(losses[team] < 2 for team in last) <= 2
    return is_single or (is_double and len(last) > 3)


def is_in_one_place(games: pd.DataFrame) -> bool:
    """Returns whether this is a short tournament, in whose groups each pair meets just once."""
    days, groups = pd.to_datetime(games["game_date"]), games.groupby("home_group_name")
    sizes = [(len({*group["home_team"], *group["away_team"]}), len(group)) for _, group in groups]
    is_once = all(teams > 2 and 2 * count == teams * (teams - 1) for teams, count in sizes)
    return bool(sizes and is_once and days.max() - days.min() < LONGEST_TOURNAMENT)

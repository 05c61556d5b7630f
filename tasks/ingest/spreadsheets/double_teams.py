"""Whatever shape a file had, each team must come out of it once.

These checks look only at the games that were read. They mend a team that stands under several
names, and refuse a file that has far more teams than its games allow.
"""

import re
from collections.abc import Callable, Iterable

import pandas as pd

from config.errors import RamsError
from rams_core.games import SIDES, games_each, renamed
from rams_core.grouping import grouped
from rams_core.names import some_of
from tasks.ingest.names import are_alike, plain_spelling
from tasks.ingest.rows import Rows

Twins = dict[str, str]  # from an id to the one that it gives way to

PARTNERS = r"\s*[/+&]\s*| and "
# A kick-off time, a record or a rank, which changes from row to row.
FIGURES = r"[(\[][\d\W]*\d[\d\W]*[)\]]|(?<!\S)(#|no\. ?)\d+|(?<!\S)\d+([-\u2013:.]\d+)+(?!\S)"
TIME = r"\b\d\d?[.:]\d\d\b"
LEAST_SHARE_SAVED = 0.25  # of the teams, for such figures to be no part of their names
# Games, and different days or scores among them, that no two real teams have in common by chance.
LEAST_SHARED, LEAST_VARIETY = 5, 3
MOST_ON_ONE_SCORE = 20
# A season of more games and days than these has fewer teams to a game than the last. A layout that
# was guessed is less to be trusted than one that a header names.
LIMITS, LIMITS_IF_GUESSED = (100, 150, 1.5), (30, 60, 0.5)
GAME = ["when", "site", "scored", "allowed"]


def with_each_team_once(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games under one id for each team. `whose` is the id in a row's first place."""
    checks: dict[str, Callable[[pd.DataFrame], Twins]] = {
        "only a full stop or the width of letters sets them apart": _by_spelling,
        "only a time, a record or a rank sets them apart": _by_figures,
        "they name the same partners": _by_partners,
        "they have the same games": _by_games,
    }
    if "team_first" in rows:
        checks = {"the two views of their games agree": _by_views} | checks
    for reason, check in checks.items():
        if twins := _unless_they_meet(games, check(games)):
            names = _names(games)
            pairs = [f"{names[old]} is {_plain(names[new])}" for old, new in sorted(twins.items())]
            rows.notices.append(f"These are one team, since {reason}: {some_of(pairs, '; ')}.")
            games = renamed(games, twins, {new: _plain(names[new]) for new in twins.values()})
            games["whose"] = games["whose"].map(twins).fillna(games["whose"])
    _refuse_too_many(games, *(LIMITS_IF_GUESSED if rows.is_guessed else LIMITS))
    return games


def _names(games: pd.DataFrame) -> dict[str, str]:
    """Returns each team's name by its id, in the order of their first games."""
    ordered = games.sort_values("game_date", kind="stable")
    ids, names = (
        ordered[[f"{side}_{what}" for side in SIDES]].to_numpy().ravel()
        for what in ("team_id", "team")
    )
    return dict(zip(ids, names, strict=True))


def _plain(name: str) -> str:
    return " ".join(re.sub(FIGURES, "", name, flags=re.IGNORECASE).split()) or name


def _first_of_each(teams: Iterable[str], key: Callable[[str], object]) -> Twins:
    """Returns each team that has the key of an earlier one, with the first that has it."""
    groups = grouped((key(team), team) for team in teams)
    return {twin: kept for kept, *twins in groups.values() for twin in twins}


def _by_spelling(games: pd.DataFrame) -> Twins:
    commonest_first = games_each(games).sort_index().sort_values(ascending=False, kind="stable")
    return _first_of_each(commonest_first.index, plain_spelling)


def _by_partners(games: pd.DataFrame) -> Twins:
    return _first_of_each(_names(games), lambda team: tuple(sorted(re.split(PARTNERS, team))))


def _by_figures(games: pd.DataFrame) -> Twins:
    twins, played = _first_of_each(_names(games), _plain), games_each(games)
    if len(twins) < LEAST_SHARE_SAVED * len(played):
        return {}
    # A club's Year 5-6 and Year 7-8 are few, keep their names, and often play on the same days.
    names = [*twins, *{*twins.values()}]
    is_changing = len(twins) >= 2 * len({*twins.values()}) and played[names].median() <= 2
    is_timed = 2 * sum(bool(re.search(TIME, name)) for name in names) >= len(twins)
    sides = _sides(games).dropna(subset="when").drop_duplicates(["team", "when"])
    clashes = sides["team"].map(lambda team: twins.get(team, team)).to_frame().join(sides["when"])
    return (
        twins if (is_changing or is_timed) and clashes.duplicated().sum() < len(twins) / 2 else {}
    )


def _sides(games: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each team's part in each game."""
    when = games["game_date"] if games["game_date"].notna().any() else games["week"]
    return pd.concat(
        pd.DataFrame(
            {
                "team": games[f"{side}_team_id"],
                "other": games[f"{other}_team_id"],
                "when": when,
                "site": way * ~games["is_neutral"],
                "scored": games[f"{side}_score"],
                "allowed": games[f"{other}_score"],
                "is_own": games[f"{side}_team_id"] == games["whose"],
            }
        )
        for way, side, other in ((1, *SIDES), (-1, *SIDES[::-1]))
    ).reset_index(drop=True)


def _by_games(games: pd.DataFrame) -> Twins:
    """Returns the teams that had the same score against the same opponent at the same time, again
    and again."""
    if games["is_unscored"].any() or games["game_id"].notna().all():
        return {}
    sides, keys = _sides(games.assign(game_date=games["moment"])), [*GAME, "other"]
    sides = sides.dropna(subset=GAME).drop_duplicates([*keys, "team"])
    twice = sides[sides.duplicated(keys, keep=False)]
    twice = twice[twice.groupby(keys)["team"].transform("size") == 2]
    both = twice.merge(twice, on=keys).query("team_x < team_y")
    by_pair = both.assign(score=both["scored"] * 1e5 + both["allowed"]).groupby(
        ["team_x", "team_y"]
    )
    shared = by_pair[["when", "score"]].nunique().assign(count=by_pair.size())
    played, order = sides["team"].value_counts(), {t: n for n, t in enumerate(_names(games))}
    twins = Twins()
    for pair, _, scores, count in shared[shared["when"] >= LEAST_VARIETY].itertuples():
        kept, twin = sorted(pair, key=order.__getitem__)
        is_sure = scores >= LEAST_VARIETY and count >= LEAST_SHARED
        if 2 * count > min(played[kept], played[twin]) and (is_sure or are_alike(kept, twin)):
            twins[twin] = kept
    return {twin: kept for twin, kept in twins.items() if kept not in twins}


def _by_views(games: pd.DataFrame) -> Twins:
    """Returns each opponent with no rows of its own that has the games which another team has only
    one view of."""
    sides = _sides(games).dropna(subset=GAME)
    is_alone = ~sides.duplicated([*GAME, "team"], keep=False)
    own, unknown = sides[sides["is_own"] & is_alone], sides[~sides["team"].isin(games["whose"])]
    own = own[own.groupby(GAME)["team"].transform("size") <= MOST_ON_ONE_SCORE]
    both = unknown.merge(own, on=GAME)
    is_anchored = both["other_x"] == both["other_y"]
    shared = is_anchored.groupby([both["team_x"], both["team_y"]]).agg(["size", "sum"])
    played = unknown["team"].value_counts().reindex(shared.index, level=0)
    is_likely = (2 * shared["size"] > played) & ((shared["sum"] > 0) | (shared["size"] == played))
    candidates = grouped(
        (twin, kept)
        for (twin, kept), count, anchored in shared[is_likely].itertuples()
        if anchored > 1 or count >= LEAST_SHARED or (anchored and twin[:3] == kept[:3])
    )
    return {twin: kept[0] for twin, kept in candidates.items() if len(kept) == 1}


def _unless_they_meet(games: pd.DataFrame, twins: Twins) -> Twins:
    home, away = (games[f"{side}_team_id"].map(lambda t: twins.get(t, t)) for side in SIDES)
    met = set(home[home == away])
    return {twin: kept for twin, kept in twins.items() if kept not in met}


def _refuse_too_many(
    games: pd.DataFrame, least_games: int, least_days: int, most_per_game: float
) -> None:
    for _, season in games.groupby("season"):
        each, days = games_each(season), season["game_date"]
        is_under_way = len(season) >= least_games and (days.max() - days.min()).days > least_days
        lead = season["home_score"] - season["away_score"]
        losers = pd.concat([season["home_team_id"][lead < 0], season["away_team_id"][lead > 0]])
        # A cup has as many teams as games, and so may one team's own list.
        is_usual = losers.is_unique or 2 * each.max() > len(season)
        if is_under_way and len(each) > (LIMITS[-1] if is_usual else most_per_game) * len(season):
            names = _names(season)
            examples = ", ".join(f"'{names[team][:40]}'" for team in each.index[-3:])
            raise RamsError(
                f"it would have {len(each):,} teams in {len(season):,} games, such as {examples}, "
                "so its teams are probably misread. Give each team one name, in a column that a "
                "header or --column ROLE=HEADER names."
            )

"""Soccer from openfootball's football.json (CC0): one file for each league and season."""

import re
from typing import Any

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.competition.rounds import is_league_round, knockout_rounds, split_rounds
from rams_core.games import AWARD, games_each, has_any, renamed, sides_of
from rams_core.grouping import grouped
from rams_core.names import club_id, folded
from tasks.ingest.cells import cells_of, json_of
from tasks.ingest.dates import iso_day
from tasks.ingest.reconcile.identity import numbered
from tasks.ingest.rows import Rows, label, name, score, shootout_score
from tasks.ingest.slots import take_slots

team_id = club_id
COLUMNS = (
    *("round", "group", "date", "team1", "team2", "score1", "score2"),
    *("status", "decided_in", "shootout_winner", "shootout_score", "num", "ground"),
)
STATUSES = {
    "awarded": "forfeit",
    "postponed": "postponed",
    "abandoned": "postponed",
    "canceled": "canceled",
    "cancelled": "canceled",
}
# Matches that are marked as awarded and name no winner, by id, with the side that they went to.
AWARDED_TO = {"2016 bastia v olympique lyonnais": "away"}
MOST_DOUBTED = 2  # of one club's cancelled matches. With more, it has left its league
FINAL = r"(?i)(?:^|, )final$"
OPENING, YEAR, LONGEST_SEASON = (
    pd.Timedelta(days=30),
    pd.DateOffset(years=1),
    pd.Timedelta(days=375),
)


def read(body: bytes, league: League) -> pd.DataFrame:
    try:
        whole = json_of(body)
        rounds = whole["rounds"] if "rounds" in whole else [{"matches": whole["matches"]}]
        matches = [
            {"round": matchday.get("name")} | fixture
            for matchday in rounds
            for fixture in matchday["matches"]
        ]
        cells = cells_of([*map(flat, matches)], COLUMNS)
        cells.attrs["above"] = str(whole.get("name", ""))
        return cells
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise RamsError("it is not openfootball's list of matches. Check the url.") from error


def flat(match: dict[str, Any]) -> dict[str, Any]:
    """Returns a match with its scores spread over COLUMNS."""
    older = {"ft": "", "et": "et", "p": "p"}.items()  # as in score1et
    pairs = {key: [match.get(f"score{side}{end}") for side in "12"] for key, end in older}
    scores = match.get("score") or {key: given for key, given in pairs.items() if None not in given}
    teams = {
        key: given["name"]
        for key in ("team1", "team2")
        if isinstance(given := match.get(key), dict)
    }
    names = dict.fromkeys(filter(None, (match.get("stage"), match.get("round"))))
    told = {"ft": scores} if isinstance(scores, list) else scores
    decided_in = "shootout" if told.get("p") else "overtime" if told.get("et") else "regulation"
    # Extra time counts. A shoot-out leaves the match a draw.
    score1, score2 = told.get("et") or told.get("ft") or (None, None)
    home, away = told.get("p") or (0, 0)
    winner = None if home == away else "home" if home > away else "away"
    return {
        **match,
        **teams,
        "round": ", ".join(map(str, names)),
        "score1": score1,
        "score2": score2,
        "decided_in": decided_in,
        "shootout_winner": winner,
        "shootout_score": shootout_score(home, away),
    }


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    if _is_undrawn(rows):
        rows.notices.append(
            "Its groups are not drawn yet: it lists places such as A1, and no teams."
        )
        rows.is_undrawn = True
        return pd.DataFrame()
    rounds, rows.has_title = rows.read("round", str), True
    knockout = knockout_rounds({title for title in rounds if "champ" not in title.lower()})
    _take_slots(rows, rounds.where(rounds.isin(knockout)))
    rounds = rounds[rows.cells.index]
    is_knockout, is_split = rounds.isin(knockout), rounds.isin(split_rounds({*rounds}))
    games = pd.DataFrame(
        {
            "game_date": pd.to_datetime(rows.read("date", iso_day)),
            "home_team": rows.read("team1", name),
            "away_team": rows.read("team2", name),
            "home_score": rows.read("score1", score),
            "away_score": rows.read("score2", score),
            "status": rows.read("status", lambda text: STATUSES.get(text.lower())),
            "is_neutral": rounds.str.contains(FINAL),
            "is_postseason": is_knockout,
            "round": rounds.where(is_knockout | (is_split & (not (is_split | is_knockout).all()))),
            "match_number": rows.read("num", label),
            "decided_in": rows.read("decided_in", str),
            "shootout_winner": rows.read("shootout_winner", label),
            "shootout_score": rows.read("shootout_score", label),
            "week": rows.read("round", _matchday).where(~is_knockout, None),
        }
    )
    is_odd = ~is_knockout & ~is_split & ~rounds.map(is_league_round).astype(bool)
    rows.note(is_odd, "These are of a round that is not a matchday, and count in the table")
    groups = _groups(rows).astype("str")
    games["home_group_name"] = games["away_group_name"] = groups.where(~games["is_postseason"])
    games["game_date"] = _in_their_rounds(games, rows)
    days = games["game_date"].dropna().sort_values()
    # Not the very first day, which one slip could move.
    games["season"] = season or (days.iloc[len(days) // 20].year if len(days) else None)

    games = _with_team_ids(games, is_one_league=bool(league.rules))
    # With no date in it, the id survives a postponement.
    year = games["season"].astype(str)
    pairing = year + " " + games["home_team_id"] + " v " + games["away_team_id"]
    games["game_id"] = numbered(pairing.dropna())
    if league.rules:  # such a league plays every match, unless its season is cut short
        games["status"] = games["status"].mask(_is_wrongly_cancelled(games, rounds), "postponed")
    return _with_awards(games, rows)


def _is_undrawn(rows: Rows) -> bool:
    """Returns whether no match has a result, and most sides of the groups are places in them."""
    groups = _groups(rows).dropna()
    sides = [rows.read(column, str)[groups.index] for column in ("team1", "team2")]
    is_place = pd.concat(side.replace(r"\d$", "", regex=True) == groups for side in sides)
    return bool(2 * is_place.sum() > len(is_place) and (rows.cells["score1"] == "").all())


def _is_wrongly_cancelled(games: pd.DataFrame, rounds: pd.Series) -> pd.Series:
    """Returns which cancelled matches are still owed.

    The publisher has also used the word for a match that was abandoned, or even played.
    """
    is_off = (games["status"] == "canceled") & ~games["is_postseason"]
    is_cut_short = is_off.groupby(rounds).all().any()
    is_replayed = games.duplicated(["home_team_id", "away_team_id"], keep="last")
    cancelled = games_each(games[is_off])
    has_left = has_any(games, *cancelled.index[cancelled > MOST_DOUBTED])
    return is_off & ~is_replayed & ~has_left & (not is_cut_short)


def _take_slots(rows: Rows, rounds: pd.Series) -> None:
    if (rounds.notna() & (rows.cells["score1"] == "")).any():
        listed = {
            "first": rows.read("team1", str),
            "second": rows.read("team2", str),
            "group": _groups(rows),
            "has_result": rows.read("score1", score).notna(),
            "number": rows.read("num", label),
            "round": rounds,
            "day": pd.to_datetime(rows.cells["date"], errors="coerce", format="%Y-%m-%d"),
            "is_neutral": rounds.fillna("").astype(str).str.contains(FINAL),
        }
        take_slots(rows, pd.DataFrame(listed), team_id)


def _in_their_rounds(games: pd.DataFrame, rows: Rows) -> pd.Series:
    """Returns the dates, with a year mended where it puts a match outside its rounds' season."""
    days = games["game_date"]
    middles = (
        days.groupby(games["week"].astype(float)).quantile(0.5, interpolation="lower").dropna()
    )
    if len(middles) < 3:
        return days
    # The first rounds say when a season began, even if one of them was wholly put off or misdated.
    opening = middles.iloc[:3]
    start = opening[(opening - opening.median()).abs() <= OPENING].min()
    is_in_season = middles.between(start, start + LONGEST_SEASON)
    last = max(middles[is_in_season].max() + 2 * OPENING, start + pd.Timedelta(days=300))
    is_opening = games["week"].astype(float) <= opening.index[-1]
    is_early = days < start - pd.to_timedelta(is_opening.map({True: 300, False: 3}), "D")
    years = (is_early.astype(int) - (days > last)) * games["week"].notna()
    moved = days.mask(years > 0, days + YEAR).mask(years < 0, days - YEAR)
    is_mended = (years != 0) & moved.between(start - OPENING, start + LONGEST_SEASON)
    if is_mended.any():
        rows.note(
            is_mended,
            f"{is_mended.sum():,} dated in a year that their rounds make impossible are moved by "
            f"one, such as {days[is_mended].iloc[0]:%F} to {moved[is_mended].iloc[0]:%F}",
        )
    return days.mask(is_mended, moved)


def _with_awards(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games with each awarded match at the score given, even a draw."""
    is_awarded = games["status"] == "forfeit"
    is_level = is_awarded & (games["home_score"] == games["away_score"])
    winner = games["game_id"].map(AWARDED_TO).where(is_level)
    is_draw = is_level & winner.isna()
    rows.note(is_draw, "These were awarded at a level score, and count as draws")
    return games.assign(
        status=games["status"].mask(is_draw, "final"),
        decided_in=games["decided_in"].mask(is_awarded & ~is_level, AWARD),
        home_score=games["home_score"].mask(winner.notna(), 1 * (winner == "home")),
        away_score=games["away_score"].mask(winner.notna(), 1 * (winner == "away")),
    )


def _groups(rows: Rows) -> pd.Series:
    return rows.read("group", _group).fillna(rows.read("round", _group))


def _group(text: str) -> str | None:
    match = re.search(r"(?:Group|Gruppe) (\w)\b", text)
    return match[1] if match else None


def _matchday(text: str) -> int | None:
    match = re.fullmatch(r"\D*(\d\d?)\D*", text)
    return int(match[1]) if match and "round of" not in text.lower() else None


def _with_team_ids(games: pd.DataFrame, is_one_league: bool) -> pd.DataFrame:
    """Returns the games with an id for each club. Two clubs of one file never share an id.

    Two clubs of one league would play on the same day, so like names that never do are one club's.
    """
    sides = sides_of(games, "team", "game_date")
    alike = grouped((team_id(team), team) for team in sides["team"].value_counts().index)
    ids = dict[str, str]()
    for core, teams in alike.items():
        is_one = len(teams) == 1 or (
            is_one_league
            and sides[sides["team"].isin(teams)].groupby("game_date")["team"].nunique().max() == 1
        )
        ids |= {team: core if is_one else folded(team) for team in teams}
    commonest = {club: team for team, club in reversed(ids.items())}
    games = games.assign(home_team_id=games["home_team"], away_team_id=games["away_team"])
    return renamed(games, ids, commonest)

"""Games from ESPN's unofficial scoreboard. fetch/scoreboard.py gathers a season of them."""

import re
from typing import Any

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.competition.rounds import knockout_rounds, matchups_to_go
from rams_core.games import SIDES, sides_of
from rams_core.names import folded
from tasks.ingest.cells import cells_of, json_of
from tasks.ingest.checks.impossible import non_conference
from tasks.ingest.dates import game_day, instant
from tasks.ingest.feeds import college
from tasks.ingest.rows import Rows, flag, label, name, score, shootout_score, small_number
from tasks.ingest.spreadsheets.endings import ending
from tasks.ingest.spreadsheets.results import forfeit_parties

COLUMNS = (
    *("game_id", "season", "start", "is_timed", "is_neutral", "is_postseason", "status"),
    *(f"{side}_{what}" for side in SIDES for what in ("id", "team", "score", "group", "seed")),
    "note",
    "kind",
    "group_name",
    "is_overruled",
    "ending",
    "is_conference_game",
    "flagged_winner",
    "shootout_score",
    "sport",
    "round",
)
PRESEASON, POSTSEASON, OFF_SEASON, PLAY_IN = 1, 3, 4, 5
PRO_CONFERENCES = 8  # that no professional league has more of
EXHIBITIONS = r"(?i)all-?star|rising stars|4 nations|pro bowl"
UNDECIDED = r"(?i)\b(tbd|winner|loser)\b"  # in the name of a soccer team that a tie still awaits
STATUSES = {
    "STATUS_POSTPONED": "postponed",
    "STATUS_SUSPENDED": "postponed",  # the rest is played later, often under a new id
    "STATUS_CANCELED": "canceled",
    "STATUS_ABANDONED": "postponed",
    "STATUS_UNCONTESTED": "canceled",
    "STATUS_FORFEIT": "forfeit",
}
# By the start of an event's uid.
SPORTS = {
    "s:1": "baseball",
    "s:20": "football",
    "s:40": "basketball",
    "s:70": "hockey",
    "s:600": "soccer",
}
TEAM_NAMES = ("displayName", "location", "shortDisplayName", "name", "abbreviation")
# In these sports, ESPN's final 0-0 is a game that was not played.
NEVER_SCORELESS = ("football", "basketball", "baseball")

Game = dict[str, Any]


def read(body: bytes, league: League) -> pd.DataFrame:
    """Returns the cells of one answer of the scoreboard, or of the games gathered from many."""
    answer = json_of(body)
    is_gathered = isinstance(answer, dict) and "gathered" in answer
    cells = cells_of(answer["gathered"] if is_gathered else games_in(answer), COLUMNS)
    cells.attrs["sport"] = next(filter(None, cells["sport"]), None)
    return cells


def games_in(answer: Any) -> list[Game]:
    """Returns the games that count, each flattened to COLUMNS."""
    if not isinstance(answer, dict) or not isinstance(answer.get("events"), list):
        raise RamsError("it is not a scoreboard: it has no list of events.")
    games = []
    for event in answer["events"]:
        try:
            games += [_game(event)] if _counts(event) else []
        except (KeyError, IndexError, TypeError, AttributeError):
            # Its blanks will get it set aside and reported.
            games.append({"game_id": event.get("id") if isinstance(event, dict) else None})
    return games


def _counts(event: dict[str, Any]) -> bool:
    contest = event["competitions"][0]
    kind = (contest.get("type") or {}).get("abbreviation") or ""
    titles = [kind, *(note.get("headline") or "" for note in contest.get("notes") or ())]
    teams = (side["team"]["displayName"] for side in contest["competitors"])
    return not (
        event["season"].get("type") in (PRESEASON, OFF_SEASON)
        or any(re.search(EXHIBITIONS, title) for title in titles)
        or (_knockout_round(event) and any(re.search(UNDECIDED, team) for team in teams))
        # A playoff game whose teams are still to be decided. In a college field, one may be known.
        or sum(str(side["team"]["id"]).startswith("-") for side in contest["competitors"])
        > any(re.search(college.NATIONAL, title) for title in titles)
    )


def _sport(event: dict[str, Any]) -> str | None:
    return SPORTS.get(str(event.get("uid")).partition("~")[0])


def _knockout_round(event: dict[str, Any]) -> str | None:
    """Returns a soccer game's round, if it is of a knockout.

    Soccer has no type for the postseason, but names each stage. A plain league's has its years.
    """
    stage = str(event["season"].get("slug") or "").replace("-", " ").capitalize()
    is_named = _sport(event) == "soccer" and not re.match(r"\d{4}", stage)
    return stage if is_named and knockout_rounds([stage]) else None


def _game(event: dict[str, Any]) -> Game:
    contest = event["competitions"][0]
    state = (contest.get("status") or event["status"])["type"]
    # A game in progress has points. One that is over and not completed was called off.
    unfinished = "postponed" if state.get("state") == "post" else "scheduled"
    status = STATUSES.get(state.get("name"), "final" if state["completed"] else unfinished)
    flagged, noted = _flagged_winner(contest), _noted_winner(contest)
    status = "forfeit" if noted and status != "scheduled" else status
    game = {
        "game_id": event["id"],
        "season": event["season"]["year"],
        "start": event["date"],
        "is_timed": contest.get("timeValid", True),
        "is_neutral": contest.get("neutralSite"),
        "is_postseason": event["season"].get("type") in (POSTSEASON, PLAY_IN),
        "status": status,
        "group_name": (contest.get("groups") or {}).get("shortName"),
        "ending": f"{state.get('name')} {state.get('detail')}".replace("_", " "),
        "is_overruled": status == "forfeit" and bool(noted and flagged and noted != flagged),
        "is_conference_game": contest.get("conferenceCompetition"),
        "flagged_winner": flagged,
        "shootout_score": shootout_score(
            *(entry.get("shootoutScore") for entry in contest["competitors"])
        ),
        "note": next((note.get("headline") for note in contest.get("notes") or ()), None),
        "kind": (contest.get("type") or {}).get("abbreviation"),
        "sport": _sport(event),
    }
    if stage := _knockout_round(event):
        is_neutral = contest.get("neutralSite") or matchups_to_go(stage) == 1
        game |= {"round": stage, "is_postseason": True, "is_neutral": is_neutral}
    for entry in contest["competitors"]:
        side, team = entry["homeAway"], entry["team"]
        points = {"final": entry.get("score"), "forfeit": int(side == (noted or flagged))}
        game |= {
            f"{side}_id": team["id"],
            f"{side}_team": team["displayName"],
            f"{side}_score": points.get(status),
            f"{side}_group": team.get("conferenceId"),
            f"{side}_seed": (entry.get("curatedRank") or {}).get("current"),
        }
    return game


def _flagged_winner(contest: dict[str, Any]) -> str | None:
    """Returns the winner by the flag, or else by the score that stands in for a forfeit."""
    marks = {
        entry["homeAway"]: (bool(entry.get("winner")), str(entry.get("score") or 0).zfill(9))
        for entry in contest["competitors"]
    }
    return max(SIDES, key=marks.__getitem__) if marks["home"] != marks["away"] else None


def _noted_winner(contest: dict[str, Any]) -> str | None:
    """Returns the winner that a note names.

    When a played game is forfeited later, the flag stays with the team that scored more.
    """
    names = {
        entry["homeAway"]: {folded(entry["team"].get(key) or "") for key in TEAM_NAMES} - {""}
        for entry in contest["competitors"]
    }
    for note in contest.get("notes") or ():
        winner, loser = forfeit_parties(note.get("headline") or "")
        winners = [
            side
            for side, other in (SIDES, SIDES[::-1])
            if winner in names[side] or loser in names[other]
        ]
        if len(winners) == 1:
            return winners[0]
    return None


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    starts = zip(rows.read("start", instant), rows.read("is_timed", flag), strict=True)
    games = pd.DataFrame(
        {
            "game_id": rows.read("game_id", name),
            "season": rows.read("season", small_number),
            "game_date": [
                at and game_day(at, not is_timed, league.timezone) for at, is_timed in starts
            ],
            "is_neutral": rows.read("is_neutral", flag),
            "is_postseason": rows.read("is_postseason", flag),
            "round": rows.read("round", label),
            "status": rows.read("status", name),
            "decided_in": rows.read(
                "ending", lambda text: ending(text) or (text and "regulation") or None
            ),
            "shootout_winner": rows.read("flagged_winner", label),
            "shootout_score": rows.read("shootout_score", label),
            **rows.read_sides(
                team_id=("{}_id", name),
                team=("{}_team", name),
                score=("{}_score", score),
                group=("{}_group", label),
            ),
        }
    )
    is_scoreless = (games["home_score"] == 0) & (games["away_score"] == 0)
    is_void = is_scoreless & ((games["status"] == "forfeit") | (league.sport in NEVER_SCORELESS))
    games["status"] = games["status"].mask(is_void, "canceled")
    rows.notices += [
        f"{game['game_date']} {game['home_team']} v {game['away_team']} is a forfeit to "
        f"{game['home_team' if game['home_score'] else 'away_team']}, as its note says. "
        "ESPN flags the other team as the winner."
        for game in games[rows.read("is_overruled", flag).astype(bool)].to_dict("records")
    ]

    # A conference is named only on games between two of its own teams.
    group_names = rows.read("group_name", label)
    is_within = (games["home_group"] == games["away_group"]) & group_names.notna()
    conferences = dict(zip(games["home_group"][is_within], group_names[is_within], strict=True))
    divisions = dict.fromkeys(
        _division_members(games) if league.ranked_division else (), league.ranked_division
    )
    for side in SIDES:
        games[f"{side}_conference"] = games[f"{side}_group"].map(conferences)
        games[f"{side}_division"] = games[f"{side}_team_id"].map(divisions)
    games["is_non_conference"] = non_conference(games, rows, "is_conference_game")
    if league.sport in college.ROUNDS and (
        league.ranked_division or games["home_group"].nunique() > PRO_CONFERENCES
    ):
        games = _with_college_rounds(games, rows, str(league.sport))
    return games[~rows.any_matches(("home_id", "away_id"), "^-")]


def _with_college_rounds(games: pd.DataFrame, rows: Rows, sport: str) -> pd.DataFrame:
    notes, month = rows.read("note", str).astype("str"), pd.to_datetime(games["game_date"]).dt.month
    is_late = notes.str.contains(college.OF_A_CONFERENCE)
    if sport == "basketball":
        is_late = (is_late | (rows.read("kind", str) == "TRNMNT")) & month.isin([2, 3])
    games = college.with_rounds(games, notes, is_late, sport)
    if sport == "basketball":  # where a tournament game's rank is its team's seed
        college.note_seeds(games, rows, "{}_seed", notes)
    return games


def _division_members(games: pd.DataFrame) -> set[str]:
    """Returns the division's members.

    ESPN does not mark them, but it lists all a member's games, and few of a visitor's.
    """
    teams = sides_of(games, "team_id", "group").groupby("team_id")["group"].agg(["size", "last"])
    full = teams["size"].quantile(0.9)
    by_conference = teams.groupby("last")["size"].transform("median") >= 0.4 * full
    is_independent = teams["last"].isna() & (teams["size"] >= max(0.75 * full, 8))
    return set(teams.index[by_conference | is_independent])

"""Recognising a table of results by its header.

Whatever the header calls them, a game has a `first` and a `second` team. One more chosen column
says what they are: `home_first`, `winner_first`, or neither, for team 1 and team 2.
"""

import re
from collections.abc import Mapping, Sequence

from config.errors import RamsError
from tasks.ingest.headers import Chooser, NotAHeaderError, key

# Each pair of sides, and the words for them.
SIDE_HEADERS = (
    {
        "home": "home host homeneutral",
        "away": "away visitor visitors visiting visitorneutral road guest",
    },
    {"winner": "winner winning winnertie w", "loser": "loser losing losertie l"},
    {"team1": "team1 teama", "team2": "team2 teamb"},
)
TEAM_WORDS = ("team", "", "teamname", "name", "side", "club")
SCORE_WORDS = ("score", "points", "pts", "goals", "runs")
OWN_SCORES = {
    "home": "fthg hg",
    "away": "ftag ag",
    "team1": "score1 scorea goals1 points1",
    "team2": "score2 scoreb goals2 points2",
}
# A score column with no side in its name stands twice, or holds both scores.
SHARED_SCORES = (*SCORE_WORDS, "g", "r")
BOTH_SCORES = (
    "score",
    "finalscore",
    "fulltime",
    "fulltimescore",
    "finalresult",
    "ft",
    "result",
    "final",
)
OTHER_HEADERS = {
    "date": "date gamedate matchdate gameday datetime dateplayed startdate fixturedate",
    "new_date": "newdate rearrangeddate rearranged rearrangedto rearrangedfor rescheduleddate "
    "rescheduled rescheduledto rescheduledfor reviseddate movedto postponedto makeupdate "
    "actualdate dateplayed playedon",
    "time": "time startet starttime gametime kickoff ko",
    "site": "site location loc wloc",
    "venue": "venue ground",
    "neutral": "neutral isneutral neutralsite",
    "postseason": "postseason ispostseason playoff playoffs",
    "season": "season",
    "week": "week wk round matchday gameweek roundnumber",
    "game_id": "gameid matchid",
    "group_name": "group pool",
    "status": "status",
    "played": "played",
    "stated_winner": "winner wonby winningteam",
    "result": "result outcome ftr res matchresult fulltimeresult wl",
    "overtime": "overtime ot otso decidedin extratime aet extrainnings",
    "shootout": "shootout",
    "forfeit": "forfeit walkover",
    "notes": "notes note comments comment remarks",
    # Decimal odds, closing ones first.
    "home_odds": "psch avgch avgh bbavh b365h whh homeodds",
    "draw_odds": "pscd avgcd avgd bbavd b365d whd drawodds",
    "away_odds": "psca avgca avga bbava b365a wha awayodds",
    "over_odds": "avgcover25 avgover25 bbavover25 b365over25 over25 over25odds",
    "under_odds": "avgcunder25 avgunder25 bbavunder25 b365under25 under25 under25odds",
    "spread_line": "spreadline",
    "total_line": "totalline",
    "home_shots": "hst homeshotsontarget homeshots",
    "away_shots": "ast awayshotsontarget awayshots",
    "home_starter": "homestarter homeqb homequarterback homepitcher homestartingpitcher",
    "away_starter": "awaystarter awayqb awayquarterback awaypitcher awaystartingpitcher",
}
AWAY_FIRST = "away_home_score"
PER_SIDE = {
    "division": ("division", "class", "classification"),
    "conference": ("conference", "conf"),
    "group_name": ("group", "groupname", "pool", "district", "region"),
}


def chooser(named: Mapping[str, str]) -> Chooser:
    """`named` holds the user's own header for any column, as in the `columns` setting."""
    known = {
        "score",
        AWAY_FIRST,
        *OTHER_HEADERS,
        *(name for pair in SIDE_HEADERS for side in pair for name in _roles(side)),
    }
    if unknown := sorted(set(named) - known):
        raise RamsError(f"'{unknown[0]}' is not a column to name. Use {', '.join(sorted(known))}.")
    return lambda header: _choose(header, named)


def _roles(side: str) -> list[str]:
    """As the setting names them: the team, its score, and where it belongs."""
    team = f"{side}_team" if side in SIDE_HEADERS[0] else side
    return [team, *(f"{side}_{what}" for what in ("score", *PER_SIDE))]


def _choose(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int]:
    keys = [key(re.sub(r"\.1$", "", cell)) for cell in header]  # pandas marks a repeated name so
    if missing := [name for name in named.values() if key(name) not in keys]:
        raise NotAHeaderError(f"no column '{missing[0]}'", header, len(named) - len(missing))
    taken = {key(name) for name in named.values()}

    def find(role: str, words: Sequence[str]) -> int | None:
        words = [key(named[role])] if role in named else [w for w in words if w not in taken]
        return next((keys.index(word) for word in words if word in keys), None)

    def side(name: str, words: list[str]) -> list[int | None]:
        scores = [both for w in words for s in SCORE_WORDS for both in (w + s, s + w)]
        spellings = [
            [w + team for team in TEAM_WORDS for w in words if len(w + team) > 1],
            scores + OWN_SCORES.get(name, "").split(),
            *([w + name for name in names for w in words] for names in PER_SIDE.values()),
        ]
        return [find(*each) for each in zip(_roles(name), spellings, strict=True)]

    found = {
        next(iter(pair)): [side(n, w.split()) for n, w in pair.items()] for pair in SIDE_HEADERS
    }
    # The pair that the user named comes first.
    kinds = sorted(found, key=lambda kind: _roles(kind)[0] not in named)
    for kind in kinds:
        first, second = found[kind]
        if first[0] is not None and second[0] is not None:
            break
    else:
        raise _lacking("home_team and away_team, or the like", header, 0)

    places = {
        f"{order}_{what}": place
        for order, columns in (("first", first), ("second", second))
        for what, place in zip(("team", "score", *PER_SIDE), columns, strict=True)
        if place is not None
    }
    if kind != "team1":
        places[f"{kind}_first"] = places["first_team"]
    if role := next((role for role in ("score", AWAY_FIRST) if role in named), None):
        places = {name: place for name, place in places.items() if not name.endswith("_score")}
        order = "first" if role == "score" else "second"
        places[f"scores_{order}_first"] = keys.index(key(named[role]))
    elif not {"first_score", "second_score"} <= set(places):
        places = _with_unnamed_scores(places, keys, find("score", BOTH_SCORES), header, kind)
    for role in ("first_team", "second_team", "first_score", "second_score"):
        if (
            role in places
            and (name := keys[places[role]]) not in SHARED_SCORES
            and keys.count(name) > 1
        ):
            raise RamsError(
                f"it has two columns named {header[places[role]]}. Remove or rename one."
            )

    others = {role: find(role, words.split()) for role, words in OTHER_HEADERS.items()}
    between = range(min(first[0], second[0]) + 1, max(first[0], second[0]))
    if kind == "winner":
        del others["stated_winner"]
    if kind != "home" and "site" not in named:
        # Sports-Reference puts @ or N between the teams, under no name.
        unnamed = (at for at in between if re.fullmatch(r"(unnamed\d+|at)?", keys[at]))
        others["site"] = next(unnamed, others["site"])
    for role in ("result", "new_date"):  # their names can also be the score's and the date's
        if others[role] in (*places.values(), others["date"]):
            others[role] = None
    return places | {role: place for role, place in others.items() if place is not None}


def _with_unnamed_scores(
    places: dict[str, int],
    keys: list[str],
    both: int | None,
    header: Sequence[str],
    kind: str,
) -> dict[str, int]:
    """Such scores stand in the same order as the teams' columns."""
    left, right = sorted(("first", "second"), key=lambda order: places[f"{order}_team"])
    rest = {role: place for role, place in places.items() if not role.endswith("_score")}
    for word in SHARED_SCORES:
        if len(twice := [at for at, name in enumerate(keys) if name == word]) == 2:
            return rest | {f"{left}_score": twice[0], f"{right}_score": twice[1]}
    if (
        both is not None
        and keys[both + 1 : both + 2] == [""]
        and places[f"{right}_team"] == both + 2
    ):
        # One header merged over two columns, between the teams.
        return rest | {f"{left}_score": both, f"{right}_score": both + 1}
    if both is not None and rest == places:
        if kind == "home" and left == "second":
            raise RamsError(
                f"its visitors stand first, so a score such as 3-1 could be either way round. If "
                f"the home team's is first, use --column score={header[both]}; if the visitor's, "
                f"--column {AWAY_FIRST}={header[both]}. The setting is columns."
            )
        return rest | {f"scores_{left}_first": both}
    sides = next(pair for pair in SIDE_HEADERS if kind in pair)
    orders = zip(sides, ("first", "second"), strict=True)
    lacking = [f"{name}_score" for name, order in orders if f"{order}_score" not in places]
    raise _lacking(f"{', '.join(lacking)}, nor one named score", header, 2)


def _lacking(columns: str, header: Sequence[str], matched: int) -> NotAHeaderError:
    remedy = " Name your columns with --column ROLE=HEADER, or in the setting columns."
    return NotAHeaderError(f"no column {columns}", header, matched, remedy)

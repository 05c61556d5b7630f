"""Recognising a table of results by its header.

Whatever the header calls them, a game has a `first` and a `second` team. One more chosen column
says what they are: `home_first`, `winner_first`, `team_first` where a row is one team's view of a
game, or none of these, for team 1 and team 2.
"""

import re
from collections.abc import Mapping, Sequence

from config.errors import RamsError
from tasks.ingest.headers import Chooser, NotAHeaderError, key
from tasks.ingest.rows import ORDERS
from tasks.ingest.spreadsheets.vocabulary import (
    BONUS_WORDS,
    BOTH_SCORES,
    CHESS_HEADERS,
    NOUNS,
    OTHER_HEADERS,
    PER_SIDE,
    SET_HEADER,
    SHARED_SCORES,
    SIDE_HEADERS,
    SIDES_BY_KIND,
    meaning,
)

AWAY_FIRST = "away_home_score"
PLAIN_BOTH_SCORES = ("score", "finalscore", "fulltimescore", "ft")


def chooser(named: Mapping[str, str]) -> Chooser:
    """Returns what picks a file's columns from its header.

    `named` holds the user's own header for any column, as in the `columns` setting. It is blank
    for a role that has none.
    """
    known = {
        "score",
        AWAY_FIRST,
        *(f"{side}_bonus" for pair in SIDE_HEADERS[:3] for side in pair),
        *OTHER_HEADERS,
        *(name for pair in SIDE_HEADERS for side in pair for name in _roles(side)),
    }
    if unknown := sorted(set(named) - known):
        raise RamsError(f"'{unknown[0]}' is not a column to name. Use {', '.join(sorted(known))}.")
    return lambda header: _choose(header, named)


def _roles(side: str) -> list[str]:
    """Returns a side's roles as the setting names them: the team, its score, and where it
    belongs."""
    team = f"{side}_team" if side in SIDE_HEADERS[0] else side
    return [team, *(f"{side}_{what}" for what in ("score", *PER_SIDE))]


def _choose(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int]:
    keys = [key(re.sub(r"\.1$", "", cell)) for cell in header]  # pandas marks a repeated name so
    place_of = {word: at for at, word in reversed(list(enumerate(keys)))}
    by_name = {f"column{at + 1}": at for at in range(len(keys))} | place_of
    if missing := [name for name in named.values() if name and key(name) not in by_name]:
        raise NotAHeaderError(f"no column '{missing[0]}'", header, len(named) - len(missing))
    chosen = {role: by_name[key(name)] for role, name in named.items() if name}
    has_both = not place_of.keys().isdisjoint(PLAIN_BOTH_SCORES)

    def find(role: str, words: Sequence[str]) -> int | None:
        if role in named:
            return chosen.get(role)
        places = (place_of[word] for word in words if word in place_of)
        return next((place for place in places if place not in chosen.values()), None)

    def side(name: str) -> list[int | None]:
        """Returns the place of each of a side's roles."""
        read = sorted(
            (sense, word)
            for word in place_of
            if (sense := meaning(word, name))
            # Beside a column with both scores, only a plain score counts.
            if not (has_both and sense.what == "score" and (sense.is_wordy or "total" in word))
        )
        return [
            find(role, [word for sense, word in read if sense.what == what])
            for role, what in zip(_roles(name), NOUNS, strict=True)
        ]

    pairs = {kind: [*map(side, pair)] for kind, pair in SIDES_BY_KIND.items()}
    others = {role: find(role, words.split()) for role, words in OTHER_HEADERS.items()}
    team, opponent = pairs["team"]
    if opponent[0] is None and None not in (team[1], others["game_id"]):
        opponent[:2] = team[:2]  # the opponent is in the game's other row

    def is_wordy(kind: str) -> bool:
        place = pairs[kind][0][0]
        return bool(place is not None and (sense := meaning(keys[place], kind)) and sense.is_wordy)

    kinds = [kind for kind, (first, second) in pairs.items() if None not in (first[0], second[0])]
    if not kinds:
        lacking = " and ".join(f"{name}_team" for name in SIDE_HEADERS[0] if side(name)[0] is None)
        raise _lacking(f"{lacking}, or the like", header, 0)
    # The pair that the user named comes first, and then those that are named plainly.
    kind = min(kinds, key=lambda kind: (_roles(kind)[0] not in chosen, is_wordy(kind)))

    places = {
        f"{order}_{what}": place
        for order, columns in zip(ORDERS, pairs[kind], strict=True)
        for what, place in zip(NOUNS, columns, strict=True)
        if place is not None
    }
    places |= _bonus_columns(keys, kind, named, chosen) if kind != "team" else {}
    first = places["first_team"]
    marks = {
        f"{kind}_first": kind != "team1",
        "are_players": kind == "team1" and re.search("player|^name", keys[first]),
        "opponent_below": first == places["second_team"],
        "white_first": keys[first] in CHESS_HEADERS,
    }
    places |= {mark: first for mark, applies in marks.items() if applies}
    if kind == "winner":
        del others["stated_winner"]
    elif "winner" in named:
        others["stated_winner"] = chosen.get("winner")
    both = find("score", BOTH_SCORES)
    if role := next((role for role in ("score", AWAY_FIRST) if role in chosen), None):
        places = {name: place for name, place in places.items() if not name.endswith("_score")}
        places["scores_first_first" if role == "score" else "scores_second_first"] = chosen[role]
    elif {"first_score", "second_score"} <= set(places):
        if both not in (*places.values(), others["result"]):
            others["stated_score"] = both
    else:
        sets = [at for at, name in enumerate(keys) if re.fullmatch(SET_HEADER, name)]
        if len(sets) > 1 and both is None:
            places |= {f"set_{at}": at for at in sets} | {"scores_first_first": sets[0]}
        else:
            others |= {} if both is not None else _win_flags(keys, kind)
            names_a_winner = kind == "winner" or any(
                others.get(name) is not None
                for name in ("stated_winner", "result", "first_won", "second_won")
            )
            places = _with_unnamed_scores(places, keys, both, header, kind, names_a_winner)
        if both is not None and re.search("set|satz", keys[both]):
            places["is_in_sets"] = both
    for role in ("first_team", "second_team", "first_score", "second_score"):
        if (
            role in places
            and places[role] not in chosen.values()
            and (name := keys[places[role]]) not in (*SHARED_SCORES, "")
            and keys.count(name) > 1
        ):
            raise RamsError(
                f"it has two columns named {header[places[role]]}. Name the one that counts by "
                f'its place, as in --column "ROLE=column {places[role] + 1}".'
            )

    for role in ("result", "new_date", "match_number"):  # other columns can have their names
        if others[role] in (*places.values(), others["date"]):
            others[role] = None
    return places | {role: place for role, place in others.items() if place is not None}


def _win_flags(keys: Sequence[str], kind: str) -> dict[str, int]:
    """Returns the columns that say whether a side won, such as teamA_win."""
    return {
        f"{order}_won": at
        for order, side in zip(ORDERS, SIDES_BY_KIND[kind], strict=True)
        for at, name in enumerate(keys)
        if (rest := re.sub("(wins?|won)$", "", name)) != name and meaning(rest, side)
    }


def _bonus_columns(
    keys: Sequence[str], kind: str, named: Mapping[str, str], chosen: Mapping[str, int]
) -> dict[str, int]:
    """Returns the bonus columns.

    A side may have several, such as one for tries and one for a narrow loss.
    """

    def is_a_bonus(at: int, side: str, words: str) -> bool:
        if f"{side}_bonus" in named:
            return at == chosen.get(f"{side}_bonus")
        rest = re.sub(BONUS_WORDS, "", keys[at])
        return rest != keys[at] and bool(rest in words.split() or meaning(rest, side))

    return {
        f"{order}_bonus_{at}": at
        for order, (side, words) in zip(ORDERS, SIDES_BY_KIND[kind].items(), strict=True)
        for at in range(len(keys))
        if is_a_bonus(at, side, words)
    }


def _with_unnamed_scores(
    places: dict[str, int],
    keys: list[str],
    both: int | None,
    header: Sequence[str],
    kind: str,
    names_a_winner: bool,
) -> dict[str, int]:
    """Returns the columns, with the scores that have no header.

    Such scores stand in the same order as the teams' columns.
    """
    left, right = sorted(ORDERS, key=lambda order: places[f"{order}_team"])
    rest = {role: place for role, place in places.items() if not role.endswith("_score")}
    for word in SHARED_SCORES:
        if len(twice := [at for at, name in enumerate(keys) if name == word]) == 2:
            return rest | {f"{left}_score": twice[0], f"{right}_score": twice[1]}
    first, last = (places[f"{order}_team"] for order in (left, right))
    if both is None and keys[first + 1 : last] == ["", ""]:
        return rest | {f"{left}_score": first + 1, f"{right}_score": first + 2}
    if both is not None and keys[both + 1 : both + 2] == [""] and last == both + 2:
        # One header merged over two columns, between the teams.
        return rest | {f"{left}_score": both, f"{right}_score": both + 1}
    if both is not None and kind == "team" and places.keys() - rest.keys() <= {"first_score"}:
        return rest | {"scores_first_first": both}
    if both is not None and rest == places:
        if kind == "home" and left == "second":
            raise RamsError(
                f"its visitors stand first, so a score such as 3-1 could be either way round. If "
                f"the home team's is first, use --column score={header[both]}; if the visitor's, "
                f"--column {AWAY_FIRST}={header[both]}. The setting is columns."
            )
        return rest | {f"scores_{left}_first": both}
    if rest == places and names_a_winner:
        return rest | {"no_scores": places["first_team"]}
    orders = zip(SIDES_BY_KIND[kind], ORDERS, strict=True)
    lacking = [f"{name}_score" for name, order in orders if f"{order}_score" not in places]
    raise _lacking(f"{', '.join(lacking)}, nor one named score", header, 2)


def _lacking(columns: str, header: Sequence[str], matched: int) -> NotAHeaderError:
    return NotAHeaderError(
        f"no column {columns}",
        header,
        matched,
        remedy=" Name your columns with --column ROLE=HEADER, or in the setting columns.",
    )

"""What the name of a round says."""

import re
from collections.abc import Collection

LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_PLACING = (
    r"\b(third|fifth|seventh|3rd|[5-9]th|1[135]th)([-/ ]+(fourth|\d+th))?[- ]?(place|play|match)"
    r"|^(third|3rd|3p|3/4|3rd ?[-/v] ?4th)$"
    r"|bronze|consolation|small final|platz 3|tercer (puesto|lugar)"
)
_KNOCKOUT = (
    r"wild ?card|^division(al)?( round| series)?$|champ|bowl|final(?! (match ?)?(day|week))"
    r"|play[- ]?(off|in)|semi|quarter|post[- ]?season|^post$"
    r"|knock-?out|eliminat|round of \w+|last (\d+|four|eight|sixteen)|gold medal|octavos|cuartos"
    r"|(conference|ncaa|national|state) tournament|title game|first four"
    r"|\b(winners?|losers?|upper|lower)['\u2019]? ?(bracket|side|round|r\d)|^[wl]b\b|repechage"
    r"|sweet (16|sixteen)|elite (8|eight)|^1/(2|4|8|16|32)\b|^(qf|sf|gf|ro ?\d+)\d?\b"
)
_SECTION = (
    r"\b(top|bottom|upper|lower) (half|six|6|group|section|pool)\b|play-?outs?"
    r"|(championship|relegation|promotion|title)[ ,]+(group|matchday|phase|pool|section)"
    r"|(meister|abstiegs|qualifikations)(runde|gruppe)"
)
_MATCHDAY = (
    r"st|nd|rd|th|[rwmj]|wk|md|gw|rnd|round|game|match|gameweek|reg|n/?a"
    r"|spieltag|runde|jornada|journ[eé]e|giornata|rodada|(speel)?ronde|speeldag"
)
_LEAGUE = (
    rf"[\W\d]*(({_MATCHDAY})[\W\d]*){{0,2}}"
    r"|.*\b(regular|league|groupe?|grupp?[eo]|pool|round.robin|season|phase|week|(match)?day)\b.*"
)
_LEG = r"(1st|2nd|first|second) leg|(leg|game) \d|replay|reset"
# By the matchups that a team must still win, this one included.
_TO_GO = {
    1: r"(grand )?finale?s?|f|gf|super bowl|gold medal.*",
    2: r"semi[- ]?finals?|semis?|sf|halbfinale|last (4|four)|final four",
    3: r"quarter[- ]?finals?|quarters|qf|viertelfinale|last (8|eight)|elite (8|eight)",
    4: r"(round of|last|sweet) (16|sixteen)|ro? ?16|achtelfinale",
    **{rounds: rf"(round of|last) {2**rounds}|ro? ?{2**rounds}" for rounds in range(5, 13)},
}


def knockout_rounds(names: Collection[str]) -> set[str]:
    """Returns those of a source's rounds that are of a knockout."""
    named = {name for name in names if re.search(f"{_KNOCKOUT}|{_PLACING}", name, re.I)}
    folded = {name.lower() for name in names}
    # R16 may as well be a league's sixteenth round, and F its sixth group.
    abbreviations = {f"r{n}" for n in (16, 32, 64) if f"r{n - 1}" not in folded}
    abbreviations |= set() if "e" in folded else {"f"}
    return (named | {name for name in names if name.lower() in abbreviations}) - split_rounds(names)


def split_rounds(names: Collection[str]) -> set[str]:
    """Returns those of a source's rounds that are of a section, after a league has split."""
    ends = [
        {name for name in names if re.fullmatch(f"{end}( round)?", name, re.I)}
        for end in ("championship", "relegation")
    ]
    sections = {name for name in names if re.search(_SECTION, name, re.I)}
    return sections.union(*ends) if all(ends) else sections


def is_league_round(name: str) -> bool:
    """Returns whether a name that is not a knockout's is plainly a matchday's."""
    return bool(re.fullmatch(_LEAGUE, name, re.I))


def is_plainly_a_round(name: str) -> bool:
    """Returns whether a name can be nothing but a round's, whatever column it stands in."""
    words = r"(group|pool) \w\d?|reg(ular)?( season)?|play[- ]?offs?|post([- ]?season)?"
    return bool(re.fullmatch(words, name, re.I) or (len(name) > 2 and matchups_to_go(name)))


def is_an_exhibition(name: str) -> bool:
    words = r"exhibition|pre([- ]?season)?|scrimmage|friendly|spring training"
    return bool(re.fullmatch(rf"({words})( ?(game|match|week|wk)? ?\d*)", name, re.I))


def is_for_a_place(name: str | None) -> bool:
    """Returns whether the round is one of beaten teams, as for third place."""
    return bool(re.search(_PLACING, name or "", re.I))


def is_of_a_conference(name: str) -> bool:
    """Returns whether the round is of a conference's own tournament. The NFL's title games
    are not."""
    return bool(re.match(r"(?i)conf(erence|\.)? (tournament|title game)", name))


def is_named_for(name: str, conference: str) -> bool:
    """Returns whether a round between two members says that it is their conference's, as River
    Final."""
    short_name = re.escape(re.sub(r"(?i) (conference|league)$", "", conference))
    names_it = re.search(rf"(?i)\b(conf|conference|{short_name})\b|^title game$", name)
    return bool(names_it and not re.search(r"(?i)\b(regional|national|ncaa)\b", name))


def is_a_first_leg(name: str | None) -> bool:
    return bool(re.search(r"\b((1st|first) leg|leg (1|one)|hinspiel|ida)\b", name or "", re.I))


def is_a_replay(name: str | None) -> bool:
    return bool(re.search(r"\breplay", name or "", re.I))


def is_of_a_series(name: str | None) -> bool:
    return bool(re.search(r"\b(game|g) ?[1-7]\b", name or "", re.I))


def round_title(name: str | None) -> str | None:
    """Returns a round's name without its leg, and without any stage that is put before it."""
    title = re.sub(rf"(?i)[\s,:(-]*({_LEG}|matchday \d+)\)?$", "", (name or "").strip())
    title = title.rpartition(", ")[2] if matchups_to_go(title) else title
    unnumbered = re.sub(r" ?-?\d$", "", title)  # as in Semi-final 2
    title = unnumbered if matchups_to_go(unnumbered) else title
    return (f"Round {title}" if title.isdecimal() else title) or None


def usual_name(to_go: int) -> str:
    return LAST_ROUNDS[to_go - 1] if to_go <= len(LAST_ROUNDS) else f"Round of {2**to_go}"


def matchups_to_go(name: str | None) -> int | None:
    """Returns 1 for a final, 2 for a semi-final and so on, if the name says."""
    title = (name or "").lower().rpartition(", ")[2].removeprefix("play-off ")
    rest = rf"( ?-?\d)?\W*({_LEG})?\W*"
    return next((n for n, words in _TO_GO.items() if re.fullmatch(f"({words}){rest}", title)), None)

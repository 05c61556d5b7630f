"""Soccer in openfootball's own text format, from which its JSON files are made."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import pandas as pd

from config.errors import RamsError
from config.models import League
from tasks.ingest.cells import cells_of, text_of
from tasks.ingest.feeds import openfootball
from tasks.ingest.rows import tidy

parse, team_id = openfootball.parse, openfootball.team_id

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
WEEKDAYS = "mon tue wed thu fri sat sun".split()  # noqa: SIM905
FIRST_MONTH = 7  # of a season that has two years in its title

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*"
DAY = re.compile(
    rf"(?i)\[?(?:(?P<weekday>[^\W\d]{{2,9}})\.?,? )?(?:(?P<month>{_MONTH})[/ ](?P<day>\d\d?)"
    rf"|(?P<day_first>\d\d?)(?:[/ ](?P<month_last>{_MONTH})|\.(?P<month_number>\d\d?)\.))"
    r"(?:,? ?(?P<year>\d{4}))?(?:\]|$| )"
)
NUMBER, TIME = r"^\((\d+)\) ", r"^\d\d?[.:h]\d\d( UTC[+-]\d+)? "
ROUND = r"(?i)[»▪]|::|(matchday|round|week|group|spieltag|jornada|journée|giornata)\b"
_GOALS = r"\d+ ?- ?\d+"
_SCORE = (
    rf"(?:(?P<shootout>{_GOALS}) pen\.?,? )?(?P<goals>{_GOALS})(?P<extra> ?a\.?e\.?t\.?)?"
    rf"(?: \([\d, -]+\))?(?:,? (?P<shootout_last>{_GOALS}) pen\.?)?"
)
MATCHES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<team1>.+?) vs?\.? (?P<team2>.+?)(?: {_SCORE})?",
        rf"(?P<team1>.+?) {_SCORE} (?P<team2>[^(].*)",
        rf"(?P<team1>.+?) - (?P<team2>.+?)(?: {_SCORE})?",
    )
]
LONGEST_LINE = 300


def read(body: bytes, league: League) -> pd.DataFrame:
    matches = dict[int, dict[str, object]]()
    years, day, round_name, title = list[int](), None, "", ""
    for line, raw in enumerate(text_of(body, league.encoding).splitlines(), start=1):
        text = tidy(raw.partition("#")[0][:LONGEST_LINE]).replace("\u2013", "-")
        if text.startswith("="):
            years, title = _years(text) or years, title or text.strip("= ")
            continue
        number, text = re.match(NUMBER, text), re.sub(NUMBER, "", text)
        if dated := DAY.match(text):
            day, text = _day(dated, years, day, line), text[dated.end() :].strip()
        # Lists of a group's teams, and of a match's scorers.
        if not text or "|" in text or text[0] in "([" or re.search(r"\d'", text):
            continue
        if re.match(ROUND, text):
            round_name = text.lstrip("»▪: ")
        elif match := _match(re.sub(TIME, "", text)):
            matches[line] = match | {"round": round_name, "date": day, "num": number and number[1]}
        elif re.search(_GOALS, text):
            raise RamsError(f"line {line} has a score, and is not like 'Elm v Oak 2-1 (1-0)'.")
        else:
            round_name = text
    flat = [openfootball.flat(match) for match in matches.values()]
    cells = cells_of(flat, openfootball.COLUMNS).set_axis(pd.Index(matches, name="line"))
    cells.attrs["above"] = title
    return cells


def _years(title: str) -> list[int]:
    match = re.search(r"\b((?:18|19|20)\d\d)([/-]\d\d)?", title)
    return [int(match[1]) + more for more in range(1 + bool(match[2]))] if match else []


def _day(match: re.Match[str], years: Sequence[int], last: date | None, line: int) -> date:
    """Returns the day, whose year is the one given, or else the one that its weekday fits."""
    name = (match["month"] or match["month_last"] or "")[:3].lower()
    month = MONTHS.index(name) + 1 if name else int(match["month_number"])
    if match["year"]:
        choices = [int(match["year"])]
    elif years:
        choices = list(years if month >= FIRST_MONTH else reversed(years))
    elif last:
        choices = [last.year + (month < FIRST_MONTH <= last.month), last.year + 1, last.year - 1]
    else:
        raise RamsError(f"line {line} has no year. Give one in a title, as in '= League 2024/25'.")
    days = []
    for year in choices:
        with suppress(ValueError):
            days.append(date(year, month, int(match["day"] or match["day_first"])))
    if not days:
        raise RamsError(f"line {line} has a day that does not exist.")
    weekday = (match["weekday"] or "")[:3].lower()
    return next((day for day in days if WEEKDAYS[day.weekday()] == weekday), days[0])


def _match(text: str) -> dict[str, object] | None:
    """Returns a line's match as the JSON files have it."""
    status, ground = re.search(r"\[(.*?)\]", text), text.partition("@")[2]
    text = tidy(re.sub(r"\[.*?\]|@.*", "", text))
    if not (parts := next(filter(None, (form.fullmatch(text) for form in MATCHES)), None)):
        return None
    shootout = parts["shootout"] or parts["shootout_last"]
    texts = {"et" if parts["extra"] else "ft": parts["goals"], "p": shootout}
    score = {key: [*map(int, goals.split("-"))] for key, goals in texts.items() if goals}
    teams = {key: parts[key] for key in ("team1", "team2")}
    return teams | {"score": score, "status": status and status[1], "ground": ground}

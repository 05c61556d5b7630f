"""When each row's game is played: by its own date, a heading above it, or a new date."""

import re

import pandas as pd

from config.models import League
from config.source import DateOrder
from tasks.ingest.dates import (
    FIRST_YEAR,
    is_a_date,
    moment_reader,
    refuse_half_converted,
    time_of_day,
    with_years,
)
from tasks.ingest.rows import NULLS, ORDERS, Rows, season_number, tidy
from tasks.ingest.spreadsheets.results import MOVED_WORDS

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)\.?"
)
_DAY = r"\d\d?(st|nd|rd|th)?"
DATE = rf"\b(\d{{1,4}}[./-]\d\d?[./-]\d{{2,4}}|{_DAY}[ -](of )?{_MONTH}|{_MONTH} {_DAY})\b"
_FULL_DATE = rf"(?i){DATE}(,? \d{{4}}\b)?"
# Such as a month with a slip in it.
_ALMOST_A_DATE = (
    r"(?i)\b\d\d?(st|nd|rd|th)? \w{3,},? \d{4}|\b(mon|tues|wednes|thurs|fri|satur|sun)day\b.*\d"
)
_OF_ANOTHER_DAY = rf"(?i)\b(to|from|until|since|updated|printed|as (of|at))\b.*?{DATE}"
_WITH_A_YEAR = r"\d{4}|\d+\W\w+[./-]\d"
ONLY_A_MARK = {*NULLS, "n", "no", "false", "0"}


def date_by_season(rows: Rows, league: League, season: int | None) -> None:
    """Dates with no year take their season's. A column with no date at all is left out."""
    texts = rows.read("date", str)
    given = [text for text in texts.unique() if re.search(r"\w", text)]
    if not given or any(re.search(_WITH_A_YEAR, text) for text in given):
        return
    years = (
        rows.read("season", season_number) if "season" in rows else pd.Series(season, texts.index)
    )
    dates = pd.Series(None, texts.index, object)
    for year, days in texts.groupby(years.where(years.astype(float) >= FIRST_YEAR)):
        dates[days.index] = days.map(with_years(days.unique(), int(str(year)), league.date_order))
    if dates.notna().any():
        rows.notices.append(f"The dates have no year, so they start in {dates.dropna().min()[:4]}.")
        rows.cells["date"] = dates.fillna(texts)
    elif not any(map(is_a_date, given)):
        rows.leave_out(
            "date",
            why=f"The column {rows.titles.get('date', 'date')} has no day, month and year, so it "
            "is not read. If only the year is lacking, give it with --season.",
        )


def date_by_headings(rows: Rows) -> None:
    """A row that is just a date gives it to the undated games below."""
    first, second = (rows.read(f"{order}_team", str) for order in ORDERS)
    # Beside the date, a heading may have a row number or the name of the round.
    text = rows.read("lone_cell", str)
    text = text.mask((text == "") & ((first == "") | (second == "")), first + second)
    headings = text[text != ""].map(_heading_date).reindex(text.index)
    is_undated = (text == "") & (rows.read("date", str) == "")
    if not (is_undated & headings.ffill().notna()).any():
        return
    is_under_plain = headings.isna().where(text != "").ffill().isin([True])
    rows.note(
        is_undated & is_under_plain, "Their heading has no date, so these take the one before"
    )
    above = headings.ffill().fillna(_heading_date(tidy(rows.above)) or "")
    rows.cells["date"] = rows.cells.get("date", above).mask(is_undated, above).astype(object)
    rows.skip(headings.notna())


def _heading_date(text: str) -> str | None:
    """Returns the date in a heading.

    One that cannot be read is kept all the same, so that its games are refused.
    """
    found, other = re.search(_FULL_DATE, text), re.search(_OF_ANOTHER_DAY, text)
    # 14 Sep (moved from 7 Sep) is a day; neither "moved from 7 Sep" nor "7 Sep to 9 Sep" is.
    if found and other and (other.start() < found.start() or other[1].lower() in ("to", "until")):
        return None
    return found[0] if found else text if re.search(_ALMOST_A_DATE, text) else None


def date_by_new_dates(rows: Rows) -> pd.Series:
    """Put each new date in the place of the first. Returns which rows have one."""
    new = rows.read("new_date", str)
    is_date = rows.matches("new_date", rf"{DATE}|^\d{{5,8}}")
    rows.note_each(
        {
            "The new date is no date, so these keep their first one": (
                ~is_date & ~new.str.lower().isin(ONLY_A_MARK)
            ),
            "A date in a note is not read. If it is the game's, use a column New Date": (
                rows.matches("notes", rf"\b({MOVED_WORDS}|played|replayed)\b(?! from).*{DATE}")
            ),
        }
    )
    if is_date.any():
        rows.cells["date"] = rows.read("date", str).mask(is_date, new)
    return is_date


def date_by_neighbours(rows: Rows, is_undated: pd.Series) -> pd.Series:
    """A fixture with no date is still owed, and stands with the row above. Returns which do."""
    if not is_undated.any():
        return is_undated
    seasons = rows.read("season", str)
    nearest = (
        rows.read("date", str).mask(is_undated).groupby(seasons).ffill().groupby(seasons).bfill()
    )
    rows.cells["date"] = rows.cells["date"].mask(is_undated, nearest)
    rows.skip(
        is_undated & nearest.isna(), "These fixtures are left out, as their season has no date"
    )
    rows.note(is_undated & nearest.notna(), "These fixtures have no date, and count as postponed")
    return is_undated[rows.cells.index]


def moments(rows: Rows, order: DateOrder | None, timezone: str | None = None) -> pd.Series:
    """Returns each row's day, with any time."""
    if "date" not in rows:
        return pd.Series(pd.NaT, index=rows.cells.index, dtype="datetime64[s]")
    texts = rows.read("date", str).unique()
    read_moment = moment_reader(texts, order, timezone)
    refuse_half_converted(texts, read_moment)
    days = pd.to_datetime(rows.read("date", read_moment))
    times = pd.to_timedelta(rows.read("time", time_of_day))
    return days.where(times.isna(), days.dt.normalize() + times)


def start_times(rows: Rows, moments: pd.Series) -> pd.Series:
    """Returns each row's time as HH:MM, if it has one. In a date's cell, midnight is no time."""
    is_timed = (moments > moments.dt.normalize()) | rows.read("time", time_of_day).notna()
    return pd.Series(moments.dt.round("s").dt.strftime("%H:%M")).where(is_timed)

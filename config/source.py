"""The settings of a league's source."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, SecretStr, field_validator, model_validator

from config.addresses import is_address
from config.feeds import FEEDS, Feed
from config.section import SeasonNumber, Section, Zone

DateOrder = Literal["dmy", "mdy", "ymd"]
EARLIEST_ZONE = "Pacific/Kiritimati"  # the first to reach each new day
USUAL_SEASON_START = "08-01"  # for a second source
SEASON_MARK = r"\{(?:season|year|yyzz)\}"


class Source(Section):
    """Where a league's games come from, and how they are read."""

    feed: str = "table"
    # An address can hold a token. As a secret, it stays out of Prefect's record of parameters.
    url: SecretStr = Field(min_length=1)
    seasons: tuple[SeasonNumber, ...] | None = Field(default=None, min_length=1)
    first_season: int | None = Field(default=None, ge=1800)
    every_years: int = Field(default=1, ge=1, le=100)  # from one season's file to the next
    # Where finished seasons come from, if `feed` is to give only the current one.
    history_feed: str | None = None
    history_url: SecretStr | None = None
    history_from: int | None = Field(default=None, ge=1800)
    # ESPN's scoreboard of the same league, for the results that a season's file lacks.
    second_url: SecretStr | None = None
    lines_url: SecretStr | None = None  # a file of betting lines, by the ids of its games
    timezone: Zone | None = None
    date_order: DateOrder | None = None
    season_start: str | None = None
    hosts: tuple[str, ...] | None = None  # if given, every other team's games are neutral
    combine: tuple[str, ...] = ()  # leagues whose games it has, in place of a url
    _credited: Sequence[Feed] = ()
    # For the table feed.
    columns: dict[str, str] = Field(default_factory=dict)
    values: dict[str, dict[str, str]] = Field(default_factory=dict)  # by header, what each means
    sheet: str | None = None
    encoding: str | None = None
    teams: SecretStr | None = None
    # For the espn feed.
    groups: int | None = None
    tournament_groups: int | None = None
    season_is_end_year: bool = False

    @model_validator(mode="before")
    @classmethod
    def _has_one_source(cls, values: Any) -> Any:
        if not (isinstance(values, dict) and values.get("combine")):
            return values
        if values.get("url") or values.get("feed"):
            raise ValueError("a league that combines others has no url or feed")
        return values | {"url": "the combined leagues"}

    @field_validator("feed", "history_feed")
    @classmethod
    def _is_a_feed(cls, name: str | None) -> str | None:
        if name is not None and name not in FEEDS:
            raise ValueError(f"choose from {', '.join(FEEDS)}")
        return name

    @field_validator("url", "teams", "history_url", "second_url", "lines_url")
    @classmethod
    def _has_a_clear_login(cls, url: SecretStr | None) -> SecretStr | None:
        """Returns the address, if its login cannot be misread.

        A password with a bare / in it would pass for part of the path, and be shown.
        """
        parts = url and re.match(r"[\w+.-]{2,}://([^/?#]*)([^?#]*)", url.get_secret_value())
        if parts and ":" in parts[1]:
            is_host = re.fullmatch(r"(\[.*\]|[^:]*)(:\d*)?", parts[1].rpartition("@")[2])
            if not is_host or "@" in parts[2]:
                raise ValueError(
                    "its login or port is unclear. In a password, write / as %2F, ? as %3F "
                    "and # as %23. In a path, write @ as %40"
                )
        return url

    @field_validator("second_url", "lines_url", mode="before")
    @classmethod
    def _may_be_turned_off(cls, url: Any) -> Any:
        return url or None

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            b"text".decode(name or "ascii", errors="replace")
        except LookupError:
            raise ValueError(f"'{name}' is not an encoding such as 'cp1250'") from None
        return name

    @field_validator("season_start")
    @classmethod
    def _is_a_day_of_the_year(cls, text: str | None) -> str | None:
        try:
            return text and date.fromisoformat(f"2001-{text}").strftime("%m-%d")
        except ValueError:
            raise ValueError(f"'{text}' is not a month and day such as '08-01'") from None

    def _faults(self) -> dict[str, object]:
        history, second = self.history_url, self.second_url
        return {
            "a history_url needs {season} in it, and a history_feed": history
            and not (self.history_feed and re.search(SEASON_MARK, history.get_secret_value())),
            "a url with {season} needs 'seasons' or 'first_season'": self.has_file_per_season
            and not (self.seasons or self.first_season or self.history_from),
            "a second_url is an address, for a league with {season} in its url": second
            and not (self.has_file_per_season and is_address(second.get_secret_value())),
            f"the {self.feed} feed needs 'season_start', just before the first game": (
                self.is_day_by_day and not self.season_start
            ),
        }

    @property
    def source(self) -> Feed:
        return FEEDS[self.feed]

    @property
    def history(self) -> Self | None:
        """Returns the league as its finished seasons are read."""
        if not (self.history_url and self.is_day_by_day):
            return None
        return self.model_copy(update={"feed": self.history_feed, "url": self.history_url})

    @property
    def second(self) -> Self | None:
        """Returns the league as it is read for the results that its own feed lacks."""
        if self.second_url:
            return self.model_copy(
                update={
                    "feed": "espn",
                    "url": self.second_url,
                    "season_start": self.season_start or USUAL_SEASON_START,
                    "teams": None,
                }
            )
        return self.history if self.history and self.history.source.has_current_season else None

    @property
    def sources(self) -> list[Feed]:
        """Returns the feeds to credit."""
        own = [part.source for part in (self, self.history, self.second) if part]
        return list({feed.credit: feed for feed in (*own, *self._credited) if feed.credit}.values())

    @property
    def may_republish(self) -> bool:
        """Returns whether the terms of its sources, as far as we know them, allow that."""
        address = self.url.get_secret_value().lower()
        is_private = any(host in address for host in self.source.private_hosts)
        return not is_private and all(feed.may_republish for feed in self.sources)

    def credit(self, feeds: Sequence[Feed]) -> None:
        """Count other leagues' sources among its own."""
        self._credited = feeds

    @property
    def is_day_by_day(self) -> bool:
        """Returns whether the feed is asked for each day.

        A saved answer of such a feed is just a file.
        """
        return self.source.is_day_by_day and is_address(self.url.get_secret_value())

    @property
    def has_file_per_season(self) -> bool:
        return re.search(SEASON_MARK, self.url.get_secret_value()) is not None

    def url_for(self, season: int | None, pattern: SecretStr | None = None) -> str:
        url = _sheet_as_csv((pattern or self.url).get_secret_value())
        if season is None:
            return url
        yy, zz = f"{season % 100:02}", f"{(season + 1) % 100:02}"
        name = self.source.season_name.format(year=season, before=season - 1, zz=zz)
        return (
            url.replace("{season}", name).replace("{year}", str(season)).replace("{yyzz}", yy + zz)
        )

    def today(self) -> date:
        """Returns today's date in the league's zone, or else in this machine's."""
        return (
            datetime.now(UTC).astimezone(ZoneInfo(self.timezone) if self.timezone else None).date()
        )

    def start_of(self, season: int) -> date:
        """Returns the day from which a scoreboard is asked for a season's games."""
        return date.fromisoformat(f"{season - self.season_is_end_year:04}-{self.season_start}")

    def seasons_until(self, last: int) -> range:
        """Returns the seasons that should each have a file."""
        return range(self.first_season or self.history_from or last, last + 1, self.every_years)

    def season_on(self, day: date) -> int:
        return max(year for year in range(day.year - 1, day.year + 2) if self.start_of(year) <= day)

    def current_season(self) -> int:
        return self.season_on(self.today())

    def last_possible_day(self) -> date:
        """Returns the last day on which a result could have come.

        With no zone set, the league could be anywhere.
        """
        return self.today() if self.timezone else datetime.now(ZoneInfo(EARLIEST_ZONE)).date()


def _sheet_as_csv(url: str) -> str:
    """Returns the address of a Google Sheet's data, since the link that it offers for sharing is to
    a web page."""
    if not (link := re.match(r"(https://docs\.google\.com/spreadsheets/.+)/(edit|pubhtml)\b", url)):
        return url
    tab = re.search(r"gid=\d+", url)
    data = "export?format=csv" if link[2] == "edit" else "pub?output=csv"
    return f"{link[1]}/{data}" + (f"&{tab[0]}" if tab else "")

"""What a feed declares in feeds.toml. Its reader has the same name, in tasks/ingest/feeds."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Feed:
    credit: str | None = None
    terms: str | None = None
    access: str | None = None  # what whoever fetches it must know, and no reader need
    is_public: bool = True  # its users cannot mend it, so a bad row is set aside
    looks_like: str | None = None  # a pattern for the first and last 64 kB of a saved copy
    is_day_by_day: bool = False  # otherwise one file, or one for each {season} in the url
    mirrors: Sequence[str] = ()  # hosts that give the same answers, so that what one gave is kept
    season_name: str = "{year}"  # what {season} stands for
    key_variable: str | None = None  # holds the bearer token that it needs
    old_seasons_keep_days: int = 0  # for so long, a finished season is not asked for again
    ids_repeat: bool = False  # from one season's file to the next
    # It has the finished seasons of a league that another feed follows day by day, so a change
    # between the two keeps the stored results.
    is_archive: bool = False
    notice: str | None = None  # that must stand wherever its data is shown
    marks_playoffs: bool = False  # so that no count of games need tell where they begin
    sport: str | None = None
    has_current_season: bool = False  # though an archive, so that it can stand in as second source
    # What {season} is in the names of the files that hold every year's postseason games.
    postseason_files: Sequence[str] = ()
    companion: str | None = None  # a file beside its own, which is read if it is there
    former_names: str | None = None  # likewise
    usual_columns: Sequence[str] = ()  # that its reader can do without, and `rams check` expects
    may_republish: bool = True  # by its terms
    private_hosts: Sequence[str] = ()  # whose terms allow their files private use only

    @property
    def whole_terms(self) -> str:
        return "; ".join(filter(None, (self.terms, self.access)))

    @property
    def title(self) -> str:
        """Returns the feed's credit, without any address."""
        return (self.credit or "the file").partition(" (")[0]


FEEDS = {
    name: Feed(**entry)
    for name, entry in tomllib.loads(
        files("config").joinpath("feeds.toml").read_text("utf-8")
    ).items()
}

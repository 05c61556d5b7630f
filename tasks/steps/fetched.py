"""What fetching hands to loading."""

from dataclasses import dataclass, field

from config.errors import RamsError


@dataclass(frozen=True)
class FeedFile:
    source: str  # where it came from, safe to show
    sha256: str | None  # None: only the second source has this season
    season: int | None  # None: the one file holds every season
    companion_sha256: str | None = None
    former_names_sha256: str | None = None
    postseason_sha256: str | None = None  # where its feed keeps that apart
    second_sha256: str | None = None  # what the league's second source has of the season
    lines_sha256: str | None = None
    is_history: bool = False  # it is from the league's history_url
    is_whole: bool = True  # if not, no game or result that it lacks is taken back

    @property
    def hashes(self) -> list[str]:
        parts = self.sha256, self.companion_sha256, self.postseason_sha256, self.second_sha256
        return [
            sha256 for sha256 in (*parts, self.lines_sha256, self.former_names_sha256) if sha256
        ]


@dataclass
class Fetched:
    files: list[FeedFile] = field(default_factory=list)
    errors: list[RamsError] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class PartlyFetchedError(RamsError):
    """Some of a league's files did not come. Those that did are still to be loaded."""

    def __init__(self, message: str, fetched: Fetched | None = None) -> None:
        super().__init__(message)
        self.fetched = fetched or Fetched()

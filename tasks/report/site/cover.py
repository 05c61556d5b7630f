"""What all of a league's pages share, and where each of them is."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from tasks.report.site.folder import digest
from tasks.report.words import own_word

PLAIN = re.compile(r"[a-z0-9]+( [a-z0-9]+)*|[A-Z0-9]+")
# The site's own names, and those that Windows keeps for itself.
TAKEN = re.compile(r"index|ranking|odds|bracket|compare|games|files|con|prn|aux|nul|(com|lpt)\d")
OTHER_LETTERS = str.maketrans(
    dict(zip("øłđæœ\u0131\u2019", [*"old", "ae", "oe", "i", "'"], strict=True))
)
LONGEST = 60
USUAL_COLOUR = "#17456e"


def unaccented(text: str) -> str:
    """Returns text without its accents, as tables.js makes what is typed."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(OTHER_LETTERS)
    return "".join(one for one in letters if not unicodedata.combining(one))


def slug(name: str) -> str:
    """Returns a part of an address. Only names that differ in letter case alone can share one."""
    words = "-".join(re.findall("[a-z0-9]+", unaccented(name)))[:LONGEST]
    is_plain = PLAIN.fullmatch(name) and len(name) <= LONGEST and not TAKEN.fullmatch(words)
    return words if is_plain else f"{words or 'x'}--{digest(name)[:6]}"


def league_folders(names: Collection[str]) -> dict[str, str]:
    """Returns each league's folder. Where u12 and U12 would share one, u12 keeps it."""
    folders = {name: slug(name) for name in names}
    for name in names:
        if name != name.lower() and folders[name] == folders.get(name.lower()):
            folders[name] += f"--{digest(name)[:6]}"
    return folders


@dataclass(frozen=True)
class Cover:
    site_title: str
    style: str
    script: str
    name: str = ""
    path: str = ""  # of its folder
    title: str = ""
    colour: str = USUAL_COLOUR
    sport: str | None = None
    ranking: str = "rams_rank"
    credits: tuple[str, ...] = ()
    contest: str = "teams"
    is_combined: bool = False
    problem: str | None = None  # why it is not up to date

    def word(self, usual: str) -> str:
        """Returns what this league calls the like of a Team, Home or points."""
        return own_word(self.contest, own_word(self.sport, usual))

    def season_page(self, season: int, page: str = "index", suffix: str = "html") -> str:
        return f"/{self.path}/{season}/{page}.{suffix}"

    def team_page(self, season: int | None, team_id: str) -> str:
        """Returns the address of a team's page. With no season, it is that of all its seasons."""
        return f"/{self.path}/{season or 'teams'}/{slug(team_id)}.html"

    @property
    def ink(self) -> str:
        """Returns black or white, whichever has more contrast with the colour, as WCAG
        measures it."""
        shares = (value / 255 for value in bytes.fromhex(self.colour[1:]))
        red, green, blue = (
            one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in shares
        )
        return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#fff"

"""Open an archive of ratings, or read a file of results. docs/python.md has examples."""

from importlib.util import find_spec
from pathlib import Path

# A notebook looks in its own folder first, and these names of ours are common ones.
for _name in ("config", "tasks", "warehouse"):
    _found = getattr(find_spec(_name), "origin", None)
    if not _found or Path(_found).resolve().parents[1] != Path(__file__).resolve().parents[1]:
        raise ImportError(
            f"{_found or 'Another package'} hides the module '{_name}' of rams-ratings. "
            "Rename it, or work in another folder."
        )

from config.errors import RamsError  # noqa: E402
from rams_ratings.archive import Archive  # noqa: E402
from rams_ratings.files import read_games, read_odds, read_standings  # noqa: E402

__all__ = ["Archive", "RamsError", "read_games", "read_odds", "read_standings"]

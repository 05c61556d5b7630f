"""Which code this is. The version cannot say, since an install from git may leave it as it was."""

import hashlib
import os
from functools import cache
from pathlib import Path

PACKAGES = ("config", "flows", "rams_core", "tasks", "warehouse")
KINDS = (".py", ".toml", ".sql", ".html", ".js", ".css")


@cache
def code_mark() -> str:
    """Returns a checksum of all that makes a stored or kept result."""
    files = (
        Path(folder, name)
        for package in PACKAGES
        for folder, _, names in sorted(os.walk(Path(__file__).parents[1] / package))
        for name in sorted(names)
        if name.endswith(KINDS)
    )
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]

"""A stand-in for `gh release`, which keeps each release as a folder in $GH_STAND_IN.

An asset whose name is followed by .starter is one whose upload was cut off. If the folder has
a file named down-COMMAND, that command fails.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path

import jq

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("noun", choices=["release"])
parser.add_argument(
    "verb", choices=["list", "create", "view", "download", "upload", "delete-asset"]
)
parser.add_argument("names", nargs="*")
for option in ("--limit", "--json", "--jq", "--title", "--notes", "--pattern", "--dir"):
    parser.add_argument(option)
for flag in ("--draft", "--yes"):
    parser.add_argument(flag, action="store_true")
asked, home = parser.parse_args(), Path(os.environ["GH_STAND_IN"])
if not os.environ.get("GH_TOKEN") or (home / f"down-{asked.verb}").exists():
    sys.exit("HTTP 502")

if asked.verb == "list":
    releases = [{"tagName": path.name} for path in home.iterdir() if path.is_dir()]
    print(*jq.all(asked.jq, releases), sep="\n")
    sys.exit()
release = home / asked.names[0]
if asked.verb == "create":
    assert asked.draft
    release.mkdir()
elif not release.is_dir():
    sys.exit("release not found")
elif asked.verb == "view":
    assets = [
        {
            "name": path.name.removesuffix(".starter"),
            "state": "starter" if path.suffix == ".starter" else "uploaded",
        }
        for path in release.iterdir()
    ]
    sys.stdout.writelines(f"{name}\n" for name in jq.all(asked.jq, {"assets": assets}))
elif asked.verb == "download":
    shutil.copy(release / asked.pattern, asked.dir)
elif asked.verb == "upload":
    with (release / Path(asked.names[1]).name).open("xb") as asset:
        asset.write(Path(asked.names[1]).read_bytes())
else:
    (release / asked.names[1]).unlink()

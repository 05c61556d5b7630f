"""`rams init --github`: the workflow by which a repository publishes its ratings every night."""

import json
import os
import re
from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from config.addresses import VARIABLE, is_address, shown
from config.errors import RamsError
from config.settings import DEFAULT_PATH, built_in_leagues, load_settings, write_starter

WORKFLOW = Path(".github/workflows/ratings.yml")
NAME_THE_SOURCE = (
    "Under Secrets and variables, give Actions the variable RAMS_SOURCE: what pip installs rams "
    "from, such as git+https://github.com/OWNER/rams-ratings@COMMIT."
)


def set_up_github(config: Path | None, leagues: Sequence[str]) -> str:
    """Writes it, and any settings that are lacking. Returns what is left for the user to do."""
    if config:
        raise RamsError(f"The workflow reads ./{DEFAULT_PATH}, so --github takes no --config.")
    if WORKFLOW.exists():
        raise RamsError(f"{WORKFLOW} exists already. Edit it, or delete it to start again.")
    lines = []
    if leagues or not DEFAULT_PATH.exists():
        # The workflow writes the site itself, and a run need not write it as well.
        lines.append(f"Wrote {write_starter(None, leagues, has_a_site=False)}.")
    settings, source = load_settings(), _installed_from()
    addresses = {name: league.url.get_secret_value() for name, league in settings.leagues.items()}
    data_dir = Path(os.path.relpath(settings.data_dir)).as_posix()
    text = files("config").joinpath("github-pages.yml").read_text("utf-8")
    workflow = Template(text, variable_start_string="<{", variable_end_string="}>").render(
        data_dir=json.dumps(data_dir),
        source=source,
        secrets=dict.fromkeys(re.findall(VARIABLE, " ".join(addresses.values()))),
    )
    WORKFLOW.parent.mkdir(parents=True, exist_ok=True)
    WORKFLOW.write_text(workflow + "\n", "utf-8", newline="\n")
    with Path(".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write(f"\n/{data_dir}/\n")
    lines += [
        f"Wrote {WORKFLOW}. It has not yet been tried on GitHub itself.",
        f"Added {data_dir} to .gitignore, since it has a login and your sources' files.",
        *(
            f"{name} will be rated and not published, since its source's terms forbid that."
            for name, league in settings.leagues.items()
            if not league.may_republish
        ),
    ]
    built_in = {league.url.get_secret_value() for league in built_in_leagues().values()}
    steps = [
        *([] if settings.leagues else [f"List your leagues in {DEFAULT_PATH}."]),
        *(
            f"The url of {name} may hold a key. If so, write ${{NAME}} in its place, and pass the "
            "secret NAME to the workflow's step Run."
            for name, url in addresses.items()
            if is_address(url) and shown(url) != url
            if url not in built_in and not re.search(VARIABLE, url)
        ),
        f"Commit and push {DEFAULT_PATH}, .gitignore, the workflow, and your leagues' own files.",
        "In the repository's settings, under Pages, choose the source GitHub Actions.",
        *([] if source else [NAME_THE_SOURCE]),
        "On the Actions tab, run the workflow once. It then runs every night.",
    ]
    return "\n".join([*lines, "", *(f"{n}. {step}" for n, step in enumerate(steps, 1))])


def _installed_from() -> str | None:
    """Returns the repository and commit that pip took this package from, if any runner could."""
    origin = json.loads(distribution("rams-ratings").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin or not origin["url"].startswith("https://"):
        return None
    return f"git+{shown(origin['url'])}@{origin['vcs_info']['commit_id']}"

"""Templates, and the style and script that every page has."""

import io
import re
from collections.abc import Sequence
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rams_core.games import tie_word
from tasks.analysis.answers import Rows
from tasks.report.rows import write_csv, write_json
from tasks.report.site import phrases
from tasks.report.site.folder import Folder
from tasks.report.words import chance, plain

HERE = Path(__file__).parent
IMPORT = re.compile(r'(?m)^import .* from "\./(\w+)\.js";\n')


def _shown(value: Any) -> Any:
    return plain(value) if type(value) is str else "" if value is None else value


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "day": phrases.day,
    "chance": chance,
    "tie_word": tie_word,
    "official": phrases.official,
}


def rendered(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(f"{template}.html").render(values)


def at_depth(html: str, depth: int) -> str:
    """Returns a page whose links work at that depth.

    Templates link from the site's top. Users' text cannot match: its quotes are escaped.
    """
    for name in ("href", "src"):
        html = html.replace(f' {name}="/', f' {name}="{"../" * depth}')
    return html


def write_page(folder: Folder, path: str, template: str, /, **values: Any) -> None:
    folder.write(path[1:], at_depth(rendered(template, **values), path.count("/") - 1))


def write_rows(folder: Folder, path: str, rows: Rows, columns: Sequence[str] = ()) -> str:
    """Returns the path of the CSV. The same rows stand beside it as JSON."""
    columns = columns or list(dict.fromkeys(key for row in rows for key in row))
    # Without the mark, Excel misreads accents.
    for suffix, write, mark in (("csv", write_csv, "\ufeff"), ("json", write_json, "")):
        write(text := io.StringIO(), columns, ([row.get(key) for key in columns] for row in rows))
        folder.write(path[1:].removesuffix("csv") + suffix, mark + text.getvalue())
    return path


def keep_assets(folder: Folder) -> list[str]:
    """Returns the paths of the style and the script.

    Browsers refuse modules to a page that is opened from a file, so they are joined.
    """
    texts = {path.stem: path.read_text("utf-8") for path in sorted(HERE.glob("scripts/*.js"))}
    order = TopologicalSorter({name: IMPORT.findall(texts[name]) for name in texts}).static_order()
    modules = (re.sub("(?m)^export ", "", IMPORT.sub("", texts[name])) for name in order)
    script = "\n".join(['(() => {"use strict";', *modules, "})();"])
    style = "".join((HERE / name).read_text("utf-8") for name in ("chart.css", "style.css"))
    return [folder.keep(style, "css"), folder.keep(script, "js")]

"""Write dictionary.md from the comments in a new warehouse."""

import tempfile
from pathlib import Path

from rams_core.methods.catalogue import METHODS, RANKS
from warehouse.files import open_master
from warehouse.schema import BEFORE_THE_GAME

PAGE = Path(__file__).with_name("dictionary.md")
MAIN_VIEWS = (
    *("current_rankings", "rankings", "rank_changes", "games", "team_games", "game_ratings"),
    *("standings", "odds", "forecasts", "team_seasons", "season_summaries", "champions"),
)


def render() -> str:
    with tempfile.TemporaryDirectory() as folder, open_master(Path(folder)) as db:
        relations = db.execute(
            """SELECT table_name, table_comment, list(column_name ORDER BY ordinal_position)
            FROM information_schema.tables JOIN information_schema.columns USING (table_name)
            GROUP BY ALL ORDER BY table_name"""
        ).fetchall()
        columns = db.execute(
            """SELECT column_name, min(data_type), min(comment) FROM duckdb_columns()
            WHERE NOT internal GROUP BY ALL ORDER BY column_name"""
        ).fetchall()
    sided = {name for name, _, words in columns if BEFORE_THE_GAME in (words or "")}
    columns = [column for column in columns if column[0] not in sided]
    rows = {
        name: f"| `{name}` | {words} | {', '.join(one for one in names if one not in sided)} |"
        for name, words, names in relations
    }
    lines = [
        "# Data dictionary\n",
        "## The views to query\n",
        "These twelve answer most questions. [The cookbook](sql.md) has queries on them.\n",
        "| Name | Rows | Columns |\n|---|---|---|",
        *(rows[name] for name in MAIN_VIEWS),
        "\n## Rankings\n",
        "The setting `ratings` takes the names of the methods.\n",
        "| Column | Question | Method | By |\n|---|---|---|---|",
        *(
            f"| `{name}` | {rank.means} | `{method.name}` | [{method.credit}]({method.page}) |"
            for name, rank in RANKS.items()
            for method in [METHODS[rank.method]]
        ),
        "\n## Columns\n\nA name means the same wherever it stands.\n",
        "| Name | Type | Meaning |\n|---|---|---|",
        *(f"| `{name}` | {kind} | {words} |" for name, kind, words in columns),
        "\n## Storage\n",
        "The rest is storage: the tables that runs write, and narrower views of them. "
        "You need one only where the manual names it.\n",
        "| Name | Rows | Columns |\n|---|---|---|",
        *(row for name, row in rows.items() if name not in MAIN_VIEWS),
        "\n`python docs/make_dictionary.py` writes this page from the warehouse's own comments.",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

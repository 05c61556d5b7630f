import re
from contextlib import chdir
from pathlib import Path

from config.corrections import load_corrections
from config.models import Fetch, League, Schedule, Settings, Status
from config.settings import load_settings
from docs import make_dictionary, make_examples
from rams_core import simulate_league
from rams_core.competition.rules import TERMS, Committee, Conference, Playoffs
from rams_core.competition.stage_rules import StageRule
from rams_core.methods.catalogue import METHODS
from tasks.analysis.checked_settings import checked_settings
from tests.support import ROOT, nflverse_csv

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    found = re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
    assert found
    return found


def test_every_cookbook_query_finds_rows_and_the_python_page_runs(rams, server, capsys):
    games = simulate_league(teams=6, weeks=8, last_season=2024).games
    codes = dict(
        zip(sorted({*games["home_team"]}), ["KC", "DEN", "GB", "NE", "SF", "TB"], strict=True)
    )
    rows = games.replace(codes).rename(columns={"date": "gameday"})
    rows = rows.assign(gameday=rows["gameday"].dt.date).to_dict("records")
    rams.configure(f'[leagues.nfl]\nurl = "{server.url}/games.csv"\ntable.regular_games = 8')
    for correction, last in ((0, {"home_score": "", "away_score": ""}), (7, {})):
        rows[0]["home_score"] += correction
        server.files["/games.csv"] = nflverse_csv(*rows[:-3], *(row | last for row in rows[-3:]))
        rams("run")
    for query in blocks("docs/sql.md", "sql"):
        assert rams.sql(query), query

    Path("results.csv").write_text(blocks("docs/own-league.md", "csv")[0])
    exec("\n".join(blocks("docs/python.md", "python")), {})
    printed = capsys.readouterr().out
    assert "200.0" in printed
    assert "Move(team_id=" in printed


def test_each_command_prints_what_the_manual_shows(rams, tmp_path):
    make_examples.prepare(tmp_path)
    for path in make_examples.PAGES:
        assert make_examples.rewritten(path, tmp_path) == page(path), path

    with chdir(tmp_path / "docs/example"):
        exec(blocks("docs/history.md", "python")[0], names := {})
    assert names["chart"].html.count("<polyline") == 1


def test_every_key_of_a_stage_is_documented_and_the_examples_load(rams):
    for key in StageRule.model_fields:
        assert f"`{key}`" in page("docs/cups.md")
    Path("rams.toml").write_text("".join(blocks("docs/cups.md", "toml")))
    assert list(checked_settings().leagues) == ["county", "england"]


def test_every_key_of_a_field_is_documented_and_the_example_loads(rams):
    manual = page("docs/college.md") + page("docs/rules.md")
    for key in (*Playoffs.model_fields, *Conference.model_fields, *Committee.model_fields, *TERMS):
        assert f"`{key}`" in manual
    Path("rams.toml").write_text("".join(blocks("docs/college.md", "toml")))
    assert list(checked_settings().leagues) == ["state"]


def test_the_data_dictionary_is_current_and_whole():
    assert page("docs/dictionary.md") == make_dictionary.render()
    assert "| None |" not in page("docs/dictionary.md")


def test_every_method_has_its_page():
    for method in METHODS.values():
        assert page(f"docs/{method.page}")


def test_the_example_settings_and_table_load(rams):
    Path("rams.toml").write_text(blocks("docs/settings.md", "toml")[0])
    assert list(load_settings().leagues) == ["nfl", "cfb", "county"]
    Path("rams.toml").write_text(blocks("docs/rules.md", "toml")[0])
    assert list(checked_settings().leagues) == ["county"]
    Path("results.csv").write_text(blocks("docs/own-league.md", "csv")[0])
    assert rams.json("rate", "results.csv")[0]["team"] == "Alder Bay"


def test_the_example_corrections_load(tmp_path):
    (tmp_path / "c.toml").write_text(blocks("docs/corrections.md", "toml")[0])
    assert all(dict(load_corrections(tmp_path / "c.toml")).values())


def test_every_command_and_option_is_documented(rams):
    manual = page("docs/commands.md")
    commands = re.findall(r"^  (\w+)  ", rams("--help").out, re.MULTILINE)
    assert sorted(commands) == sorted(re.findall(r"\w+", rams.error("x").split("from")[1])[:-3])
    for command in commands:
        assert f"`rams {command}" in manual
        for option in re.findall(r"^  (--[\w-]+)", rams(command, "--help").out, re.MULTILINE):
            assert f"`{option}" in manual


def test_every_setting_is_documented():
    for model in (Settings, Fetch, League, Schedule, Status):
        for key in model.model_fields:
            assert re.search(rf"[`\[]{key}[`\].]", page("docs/settings.md")), key


def test_links_between_pages_lead_somewhere():
    for path in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(path)):
            linked = path.parent / target if target else path
            assert linked.exists(), (path, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", page(linked).lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support import PLAIN_RAMS
from tests.tasks.report.kinds import make_kinds
from tests.tasks.report.leagues import SETTINGS, write_files


@pytest.fixture(scope="session")
def built(made_once):
    """Two nights of three leagues. On the second, a score, a name and a setting have changed."""

    def make(folder):
        for is_later in (False, True):
            write_files(folder, is_later)
            (folder / "rams.toml").write_text(SETTINGS + "prior_width = 0.5\n" * is_later)
            command = ["run"] if is_later else ["backfill", "town", "county", "cup"]
            done = subprocess.run(
                [*PLAIN_RAMS, *command], cwd=folder, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr

    return made_once("gazette", make)


@pytest.fixture(scope="session")
def kinds(made_once):
    return made_once("kinds", make_kinds)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as one:
        yield one


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: faults.append(error))
    is_ours = ("file:", "http://127.0.0.1", "blob:")
    page.on("request", lambda request: request.url.startswith(is_ours) or faults.append(request))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def visit(built, page, rams, monkeypatch):
    monkeypatch.chdir(built)
    return lambda address: page.goto(f"{Path('site').absolute().as_uri()}/{address}")

"""These tests need Playwright and Chromium. `nox -s browser` runs them."""

import shutil

import pytest

from practice.pages import families_in, make_page

# Between them: every kind of blank, tables, figures, a wide formula and a statistical table.
FAMILIES = "kaplan-meier,adaboost-round,svd-low-rank,rank-nullspace,svm-margin-hinge,mcnemar-test"
_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="run `nox -s browser`")
    path = next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None)
    assert path, "These tests need Chromium on PATH."
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("practice") / "practice.html"
    make_page(path, f"--families {FAMILIES} --variants 3 --seed 1")
    return path


@pytest.fixture(scope="session")
def held(site):
    return families_in(site.read_text("utf-8"))


@pytest.fixture
def visit(browser, site):
    """Opens a page on a phone. A script's error, a refusal by the policy or a request fails."""
    context = browser.new_context(viewport={"width": 360, "height": 740}, reduced_motion="reduce")
    context.set_default_timeout(20_000)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda each: each.url.startswith(("file:", "data:")) or faults.append(each))

    def go(address="", path=site, first=""):
        if first:
            page.add_init_script(first)
        page.goto(f"{path.as_uri()}#{address}")
        page.locator("#exercise h1" if address else "#home h1").wait_for()
        return page

    yield go
    context.close()
    assert faults == []

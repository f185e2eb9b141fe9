import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@pytest.fixture
def show(cli):
    return partial(cli, "show")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=30_000)  # The machine may be busy with the other tests.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def page_files():
    return {}


@pytest.fixture
def open_page(browser, show, page_files, tmp_path):
    """Shows a shader. The test fails if the page logs anything, or asks for anything else."""
    page, trouble = browser.new_page(viewport={"width": 1400, "height": 700}), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))

    def open_(shader):
        if shader not in page_files:
            done = show(shader, "-o", tmp_path / "page.html")
            assert done.status == 0, done.err
            page_files[shader] = tmp_path / "page.html"
        page.goto(page_files[shader].as_uri())
        return page

    yield open_
    page.close()
    assert not trouble

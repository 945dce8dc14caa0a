import os
import shutil
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, (name and shutil.which(name) for name in names)), None)
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Each page is a separate person. A script error or a policy violation fails the test."""
    contexts, faults = [], []

    def open_page(url, size=(1280, 800)):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.goto(url)
        return page

    yield open_page
    assert faults == []
    for context in contexts:
        with suppress(Error):
            context.close()

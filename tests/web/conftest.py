import json
import os
import shutil
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.harness.apps import Apps
from tests.harness.pages import hurry, settled
from tests.harness.people import guest
from tests.harness.processes import RedisServer, SameCardsService, TimeTravellingService, with_store
from tests.harness.screens import LANGUAGE, NARROW, SIZE

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def service():
    with RedisServer() as store, SameCardsService(store.url, WEB_CONCURRENCY=2) as running:
        yield running


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apps")
    with RedisServer() as store, Apps(store, folder, with_store(SameCardsService)) as running:
        yield running


@pytest.fixture
def traveller(own_redis):
    """A real service on a Redis of its own. `advance(seconds)` moves its time."""
    with TimeTravellingService(own_redis.url) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM"), *CHROMIUMS)
    program = next(filter(None, (name and shutil.which(name) for name in names)), None)
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Each page is a separate person. A script error or a policy violation fails the test."""
    contexts, faults = [], []

    def open_page(url, size=SIZE, person=None, script=None, **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, **{"locale": LANGUAGE} | options))
        if person:
            keep = f"localStorage.setItem('gin-rummy:token', {json.dumps(person.token)!r})"
            contexts[-1].add_init_script(f"if (location.host) {keep}")
        if script:
            contexts[-1].add_init_script(script)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        with suppress(Error):
            context.close()
    assert faults == []


@pytest.fixture
def sit(service, new_page):
    """Open a game as one of its players."""

    def open_game(person, table, size=SIZE, **options):
        page = new_page(f"{service.url}/#game={table.id}", size, person, **options)
        page.locator(".plate").first.wait_for()
        hurry(page)
        settled(page)
        return page

    return open_game


@pytest.fixture
def phone(new_page):
    """Open a place of a service's site on the smallest phone."""

    def open_place(person, place="", url=None, **options):
        page = new_page(f"{url or person.url}/#{place}", NARROW, person, **options)
        page.locator(".panel, .plate").first.wait_for()
        settled(page)
        return page

    return open_place


@pytest.fixture
def north(client):
    return guest(client, "North")


@pytest.fixture
def south(client):
    return guest(client, "South")

"""The elements in React and Vue pages, under a strict policy and in a light look."""

import subprocess
from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect

from tests.harness.games import GIN
from tests.harness.hosts import serving
from tests.harness.pages import (
    button,
    cards_of,
    field,
    in_view,
    inspect,
    link,
    scroll_to_the_end,
    tap,
)
from tests.harness.people import guest, seated
from tests.harness.processes import ROOT
from tests.harness.screens import NARROW

LIGHT = """
body { margin: 0; background: #fff; color: #222 }
main {
  --gin-background: #fff; --gin-felt: #f1ede4; --gin-text: #23201a; --gin-font: monospace;
  --gin-accent: #0b4f9e; --gin-accent-text: #fff;
  transform: translateZ(0); overflow: hidden; /* these would trap a notice that is only fixed */
}
footer { height: 900px }
"""
PAPER, INK = "rgb(241, 237, 228)", "rgb(35, 32, 26)"
APP, TABLE = "gin-rummy-app", "gin-rummy-table"
frameworks = pytest.mark.parametrize("framework", ["react", "vue"])


@cache
def bundle(framework):
    command = [ROOT / "node_modules/.bin/esbuild", ROOT / f"tests/web/hosts/{framework}.js"]
    return subprocess.check_output([*command, "--bundle", "--minify"], text=True)


@pytest.fixture
def embed(new_page):
    @contextmanager
    def open_host(service, framework, tag, props, *, is_defined_first=True, fragment=""):
        html = (
            '<!doctype html><html lang="en"><title>Host</title><link rel="stylesheet" href="a.css">'
            '<meta name="viewport" content="width=device-width"><div id="root"></div>'
            '<footer></footer><script src="a.js"></script>'
        )
        files = {
            "/": ("text/html", html),
            "/a.css": ("text/css", LIGHT),
            "/a.js": ("text/javascript", bundle(framework)),
        }
        policy = f"default-src 'self' {service.url}; require-trusted-types-for 'script'"
        with serving(files, policy.partition(";")[0] if framework == "vue" else policy) as url:
            page = new_page(url + fragment, NARROW, reduced_motion="reduce")
            script = f"{service.url}/web/{tag.removeprefix('gin-rummy-')}.js"
            steps = [
                ("url => import(url)", script),
                ("props => render(props)", {"tag": tag} | props),
            ]
            for step in steps if is_defined_first else steps[::-1]:
                page.evaluate(*step)
            yield page

    return open_host


@frameworks
@pytest.mark.parametrize("is_defined_first", [True, False])
def test_the_site_follows_its_place(service, north, embed, framework, is_defined_first):
    props = {"token": north.token, "place": "friends", "use-title": False}
    with embed(service, framework, APP, props, is_defined_first=is_defined_first) as page:
        expect(field(page, "A friend's code")).to_be_visible()
        link(page, "Leaderboard").click()
        expect(page.locator("[name=who]")).to_be_visible()
        page.evaluate("setProps({ place: 'friends' })")
        expect(field(page, "A friend's code")).to_be_visible()
        expect(page.get_by_role("heading", name="The host")).to_be_attached()
        assert page.title() == "Host"
        inspect(page, f"light-{framework}-friends")


@frameworks
def test_a_hand_at_the_table(service, north, south, embed, framework):
    table = seated(north, south, deals=[GIN], first_dealer=1, rules={"max_hands": 1})
    props = {"game-id": table.id, "token": north.token, "no-rematch": True, "pace": 0}
    with embed(service, framework, TABLE, props) as page:
        page.locator(".draw_discard").click()
        expect(page.locator(".knockable").first).to_be_visible()
        tap(page, "KD")
        expect(page.locator(".felt")).to_have_css("background-color", PAPER)
        inspect(page, f"light-{framework}-table")
        button(page, "Knock").click()
        page.locator(".shown").first.wait_for()
        inspect(page, f"light-{framework}-showdown")
        button(page, "Continue").click()
        button(page, "Close").click()
        expect(button(page, "Rematch")).to_have_count(0)
        page.evaluate("setProps({ 'no-rematch': false })")
        expect(button(page, "Rematch")).to_be_visible()


def test_every_attribute_is_a_property_that_can_be_set(service, north, embed):
    attributes = {
        APP: "token server app place share-url lang +use-address +use-title +no-sound",
        TABLE: "game-id token server pace lang +no-rematch +player-links +no-sound",
    }
    reflects = """([tag, name, value]) => {
      const element = document.createElement(tag);
      const property = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
      element[property] = value;
      return [element.getAttribute(name), element[property]];
    }"""
    with embed(service, "react", APP, {"token": north.token}) as page:
        page.evaluate("url => import(url)", f"{service.url}/web/table.js")
        for tag, names in attributes.items():
            for name in names.split():
                expected = ["", True] if name[0] == "+" else ["x", "x"]
                assert page.evaluate(reflects, [tag, name.lstrip("+"), expected[1]]) == expected


def test_the_same_place_twice_and_a_locale_with_an_underscore(service, north, embed):
    props = {"token": north.token, "lang": "fr_FR", "words": {"menu.friends": "Amis"}}
    with embed(service, "vue", APP, props) as page:
        for _ in range(2):
            link(page, "Profile").click()
            page.locator(".stats").wait_for()
            page.locator(APP).evaluate("app => app.setAttribute('place', 'friends')")
            expect(page.get_by_role("heading", name="Amis")).to_be_visible()
        expect(page.locator(".site")).to_have_attribute("lang", "fr-FR")


def test_the_review_opens_at_its_top_and_takes_the_hosts_look(service, north, south, embed):
    for _ in range(6):
        (table := north.challenge(south, rules={"max_hands": 1})).play()
    with embed(service, "vue", APP, {"token": north.token}) as page:
        link(page, "Review").last.click()
        in_view(page.locator(".hand"))
        for part in (".stepper .about", ".worst h2", ".pile"):
            expect(page.locator(part).first).to_have_css("color", INK)
            expect(page.locator(part).first).to_have_css("font-family", "monospace")
        inspect(page, "light-review")
        link(page, "Gin Rummy").click()
        page.locator(f"[data-key='{table.id}']").first.wait_for()
        inspect(page, "light-home")


def test_what_needs_the_player_is_in_view_below_the_element(service, north, south, embed):
    with embed(service, "react", APP, {"token": north.token}) as page:
        button(page, "Play a bot").wait_for()
        scroll_to_the_end(page)
        expect(page.locator(APP)).not_to_be_in_viewport()
        south.challenge(north, accepted=False)
        in_view(page.locator("#needs a"))
        page.locator("#needs a").click()
        in_view(button(page, "Accept"))


def test_a_table_that_is_scrolled_away_calls_its_player_back(service, north, south, embed):
    table = north.challenge(south, first_dealer=0, clock={"turn_seconds": 600})
    with embed(service, "vue", TABLE, {"game-id": table.id, "token": north.token}) as page:
        cards_of(page)
        scroll_to_the_end(page)
        table.move(1, "pass")
        in_view(page.get_by_text("It is your turn."))
        button(page, "Go to the table").click()
        in_view(button(page, "Pass"))
        expect(button(page, "Go to the table")).to_be_hidden()
        scroll_to_the_end(page)
        south.resign(table.id)
        south.post(f"{table.path}/rematch", {})
        in_view(button(page, "Accept"))


@pytest.mark.parametrize("has_another_apps_player", [False, True])
def test_an_invitation_of_one_app_among_several(apps, embed, new_page, has_another_apps_player):
    with embed(apps.service, "vue", APP, {"token": apps.user("host").token}) as page:
        button(page, "Invite a friend").click()
        address = page.get_by_label("Send this link").input_value()
        stranger = apps.guest(app="rival") if has_another_apps_player else None
        friend = new_page(address, NARROW, stranger)
        button(friend, "Take your seat").click()
        held = cards_of(friend)
        assert not set(held) & set(cards_of(page))
        friend.reload()
        assert cards_of(friend) == held


def test_a_page_with_share_url_opens_the_link_that_it_shared(service, client, north, embed):
    table = north.client.table(players=[{"player_id": "me"}, {"open": True}])
    props = {"token": guest(client).token, "share-url": "/", "place": "friends"}
    fragment = f"#game={table.id}&join={table.codes[1]}"
    with embed(service, "vue", APP, props, fragment=fragment) as page:
        button(page, "Take your seat").click()
        assert len(cards_of(page)) == 10

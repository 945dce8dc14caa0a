import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.harness.games import GIN
from tests.harness.hosts import host_site
from tests.harness.pages import (
    box_of,
    button,
    choose,
    go_gin,
    inspect,
    is_over,
    link,
    play_to_the_score_sheet,
    play_until,
)
from tests.harness.processes import ROOT
from tests.harness.screens import LANGUAGE, say


def test_a_game_on_another_origin_with_its_theme_and_events(service, client, new_page):
    table = client.table(players=[{}, {"bot": "medium"}], rules={"max_hands": 1}, first_dealer=1)
    with host_site(service, table.id, table.tokens[0]) as url:
        page = new_page(url, (700, 700))
        expect(page.locator(".felt")).to_have_css("background-color", "rgb(20, 40, 90)")
        inspect(page, "element")
        play_until(lambda: is_over(page), page)
        button(page, "Close").click()
        button(page, "Rematch").click()
        *events, end, rematch = page.evaluate("heard")
    assert events == [["gin-event", event] for event in table.events(0)[1:]]
    assert (end, rematch) == (["gin-end", table.view(0)], ["gin-rematch"])
    assert table.view()["rematch_id"] is None


def test_a_wrong_token_is_explained_and_reported_to_the_host(service, client, new_page):
    with host_site(service, client.table().id, "wrong") as url:
        page = new_page(url)
        expect(page.get_by_role("alert")).to_contain_text("no longer have a seat")
        assert page.evaluate("heard[0][1].code") == "invalid_token"


@pytest.mark.parametrize("layout", ["flex", "grid; place-items: center", "inline-block"])
def test_it_has_a_width_in_any_parent(service, client, new_page, layout):
    table = client.table()
    with host_site(service, table.id, table.tokens[0], f"main {{ display: {layout} }}") as url:
        page = new_page(url)
        expect(page.locator(".felt")).to_have_css("display", "grid")
        assert box_of(page.locator(".felt"))["width"] >= 320


def test_its_dialog_leaves_the_focus_in_the_hosts_text_box(service, client, new_page):
    table = client.table(deals=[GIN], first_dealer=1)
    with host_site(service, table.id, table.tokens[1]) as url:
        page = new_page(url)
        page.locator(".hand").wait_for()
        page.get_by_label("Chat").focus()
        go_gin(table)
        expect(button(page, "Continue")).to_be_visible()
        page.keyboard.type("well played")
        expect(page.get_by_label("Chat")).to_have_value("well played")


def test_its_language_is_the_nearest_lang_attribute(service, client, new_page):
    table = client.table(first_dealer=1)
    with host_site(service, table.id, table.tokens[0], language="es-AR") as url:
        page = new_page(url)
        expect(button(page, "Pasar")).to_be_visible()
        page.locator("gin-rummy-table").evaluate("table => table.lang = 'en'")
        expect(button(page, "Pass")).to_be_visible()


@pytest.mark.any_screen
def test_two_of_the_hosts_users_go_from_the_lobby_through_a_game_to_its_review(apps, new_page):
    users = apps.user("first", "First"), apps.user("second", "Second")
    tokens = " ".join(user.token for user in users)
    with host_site(apps.service, "", tokens, language=LANGUAGE, number=1, copies=2) as url:
        page = new_page(url, reduced_motion="reduce")
        sites = page.locator("gin-rummy-app").all()
        for site in sites:
            choose(site, target=25)
            button(site, "Quick match").click()
        for site, other in zip(sites, ("Second", "First"), strict=True):
            expect(site.locator(".opponent .name")).to_have_text(other)
        [game] = users[0].games("?status=playing")
        sites[0].wait_for_timeout = sites[1].wait_for_timeout = page.wait_for_timeout
        table = users[0].table(game["id"])
        table.tokens |= users[1].table(game["id"]).tokens
        play_to_the_score_sheet(table, *sites, moves=6)
        button(sites[0], "Close").click()
        link(sites[0], "Review").click()
        expect(sites[0].locator(".worst")).to_be_visible()
        assert sites[0].evaluate("site => site.place") == f"review={game['id']}"
        assert (page.url, page.title()) == (url, "Host")
        assert page.evaluate("getComputedStyle(document.body).margin") == "8px"
        assert users[0].token not in page.evaluate("JSON.stringify(localStorage)")

        users[1].call("DELETE", "/v1/players/me/tokens")
        expect(sites[1].get_by_role("alert")).to_contain_text(
            say("You were signed out. Sign in to this website again.")
        )


def test_the_example_has_its_own_look_and_language(service, new_page):
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "examples/embed")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = new_page(f"http://127.0.0.1:{server.server_port}/?server={service.url}")
        button(page, "Contre un robot").click()
        expect(page.locator(".opponent .name")).to_have_text("Robot moyen")
        expect(page.locator(".felt")).to_have_css("background-color", "rgb(51, 35, 94)")
        expect(page.locator(".hand rect").first).to_have_css("fill", "rgb(255, 244, 224)")
        expect(page.locator(".controls .primary").first).to_have_css("text-transform", "uppercase")
        inspect(page, "example")
        page.set_viewport_size({"width": 320, "height": 568})
        expect(button(page, "Abandonner")).to_be_in_viewport(ratio=1)
        server.shutdown()

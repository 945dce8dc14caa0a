import re

import pytest
from playwright.sync_api import expect

from tests.harness.pages import PHONE, act, button, hurry, inspect, is_over, play_until
from tests.harness.processes import Service

MARKUP = "<img src=x onerror=alert(1)>"


def cards_of(page):
    expect(page.locator(".hand")).to_be_visible()
    return page.locator(".hand .card").evaluate_all("cards => cards.map(card => card.dataset.key)")


@pytest.mark.parametrize("size", [(1280, 800), PHONE], ids=["desktop", "phone"])
def test_a_whole_game_against_a_bot_and_a_rematch(service, new_page, size):
    page = new_page(service.url, size)
    page.get_by_role("textbox", name="Your name").fill("North")
    page.get_by_label("Play to").select_option("50")
    inspect(page, "lobby")
    button(page, "Play a bot").click()
    hurry(page)
    play_until(page.locator(".hand .card:enabled").count, page)
    button(page, "Hint").click()
    expect(page.locator(".notice")).to_contain_text(re.compile("Discard|Knock"))
    expect(page.locator(".hand [aria-pressed=true]")).to_have_count(1)
    inspect(page, "hint")
    button(page, "Discard").click()

    sums = page.locator("dialog[open] .sum:not(:empty)")
    play_until(sums.count, page, keep_showdowns=True)
    expect(sums).to_have_text(re.compile(r"\d+ . \d+( \+ 25 for \w+)? = \d+ points?"))
    inspect(page, "showdown")

    play_until(lambda: is_over(page), page)
    expect(page.locator("dialog h2")).to_contain_text("won the game")
    inspect(page, "scores")
    button(page, "Close").click()
    finished = page.url
    button(page, "Rematch").click()
    expect(page).not_to_have_url(finished)
    page.reload()
    assert len(cards_of(page)) == 10


def test_two_people_by_invitation_with_a_reload_and_a_lost_connection(service, new_page):
    host = new_page(service.url)
    host.get_by_role("textbox", name="Your name").fill(MARKUP)
    host.get_by_label("Play to").select_option("25")
    host.get_by_label("Turn clock").select_option("120")
    button(host, "Invite a friend").click()
    link = host.get_by_label("Send this link").input_value()
    inspect(host, "waiting")

    guest = new_page(link, PHONE)
    inspect(guest, "invitation")
    button(guest, "Take your seat").click()
    expect(guest.locator(".opponent .name")).to_have_text(MARKUP)
    expect(guest.locator(".plate .clock")).to_have_text(re.compile(r"[12]:\d\d"))
    assert guest.locator("img").count() == 0
    hurry(host)

    play_until(guest.locator(".hand .card:enabled").count, host, guest)
    held = cards_of(guest)
    guest.reload()
    assert cards_of(guest) == held
    hurry(guest)

    guest.context.set_offline(True)
    assert act(guest) in ("discard", "knock")
    expect(guest.get_by_text("Reconnecting")).to_be_visible()
    guest.context.set_offline(False)
    expect(guest.locator(".hand .card")).to_have_count(10)

    play_until(lambda: is_over(host) and is_over(guest), host, guest)
    assert host.locator("tfoot").inner_text() == guest.locator("tfoot").inner_text()
    for page, label in ((host, "Rematch"), (guest, "Accept the rematch")):
        button(page, "Close").click()
        button(page, label).click()
    expect(host.get_by_text("Hand 1 ·")).to_be_visible()

    late = new_page(link)
    button(late, "Take your seat").click()
    expect(late.get_by_role("alert")).to_contain_text("has been used")
    expect(button(late, "Play a bot")).to_be_visible()


@pytest.mark.parametrize("size", [(1280, 800), (320, 640)], ids=["desktop", "phone"])
def test_four_seats_by_keyboard_with_moves_announced(service, new_page, size):
    page = new_page(service.url, size)
    page.get_by_label("Players").select_option("4")
    button(page, "Play a bot").press("Enter")
    page.locator(".draw_discard:enabled, .draw_stock:enabled").first.press("Enter")
    expect(page.locator(".hand .card:focus")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    inspect(page, "four")
    for card in page.locator(".hand .card").all():
        box = card.bounding_box()
        assert 0 <= box["x"] <= size[0] - box["width"]
    page.keyboard.press("Enter")
    button(page, "Discard").press("Enter")
    expect(page.get_by_role("log")).to_contain_text(re.compile(r"You discarded \w+ of \w+\.Bot 1"))


def test_a_quick_match_pairs_two_pages(service, new_page):
    pages = [new_page(service.url) for _ in range(2)]
    for page in pages:
        page.get_by_label("Rules").select_option("oklahoma")
        button(page, "Quick match").click()
    assert not set(cards_of(pages[0])) & set(cards_of(pages[1]))
    assert pages[0].url == pages[1].url


def test_an_expired_game_leads_back_to_the_lobby(service, new_page):
    page = new_page(f"{service.url}/#game={'a' * 20}")
    expect(page.get_by_role("alert")).to_contain_text("expired")
    expect(button(page, "Play a bot")).to_be_visible()


def test_a_service_with_keys_asks_for_one(redis, new_page):
    with Service(redis.url, GIN_API_KEYS="sesame") as service:
        page = new_page(service.url)
        button(page, "Play a bot").click()
        expect(page.get_by_role("alert")).to_contain_text("needs an API key")
        page.get_by_label("API key").fill("sesame")
        button(page, "Play a bot").click()
        assert len(cards_of(page)) == 10


def test_the_api_docs_work_with_no_other_host(service, new_page):
    page = new_page(f"{service.url}/docs")
    page.get_by_text("Check that the process is up").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(address.startswith(service.url) for address in loaded)

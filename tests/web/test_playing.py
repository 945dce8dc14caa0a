"""A hand at the table: by mouse, finger and keyboard, on screens of every size."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.games import GIN, GIN_FOR_SEAT_1
from tests.harness.pages import (
    against_bots,
    box_of,
    button,
    cards_of,
    choose,
    go_gin,
    hurry,
    inspect,
    is_over,
    play_until,
)
from tests.harness.people import guest, seated
from tests.harness.screens import PHONE, SIDEWAYS, STILL

COUNT_ANIMATIONS = """() => {
  const animate = Element.prototype.animate;
  window.animations = 0;
  Element.prototype.animate = function (...args) { animations++; return animate.apply(this, args) };
}"""


def drag(page, source, target):
    start, end = (box_of(page.locator(each)) for each in (source, target))
    page.mouse.move(start["x"] + 10, start["y"] + 30)
    page.mouse.down()
    page.mouse.move(end["x"] + 4, end["y"] + 30, steps=4)
    page.mouse.up()


def focused(page):
    return page.locator("gin-rummy-table").evaluate("t => t.shadowRoot.activeElement?.dataset.key")


def test_a_whole_game_against_the_master_and_a_rematch(service, new_page):
    page = new_page(service.url, PHONE, **STILL)
    choose(page, target=25, bot="master")
    button(page, "Play a bot").click()
    hurry(page)
    expect(page.locator(".opponent .name")).to_have_text("Master bot")
    play_until(page.locator(".playable").count, page)
    button(page, "Hint").click()
    expect(page.locator(".hint summary")).to_contain_text(re.compile("Discard|Knock|gin", re.I))

    play_until(lambda: is_over(page), page)
    expect(page.locator("dialog h2")).to_contain_text("won the game")
    button(page, "Close").click()
    finished = page.url
    button(page, "Rematch").click()
    expect(page).not_to_have_url(finished)
    page.reload()
    assert len(cards_of(page)) == 10


def test_cards_are_dragged_to_draw_arrange_and_discard(north, south, sit):
    table = seated(north, south, deals=[{**GIN_FOR_SEAT_1, "stock": ["KH"]}], first_dealer=1)
    page = sit(north, table, **STILL)
    drag(page, ".draw_discard", ".hand")
    expect(page.locator(".hand .card")).to_have_count(11)
    drag(page, "[data-key=QH]", ".draw_stock")
    expect(page.locator(".draw_discard")).to_have_attribute("data-card", "QH")

    first = cards_of(page)[0]
    drag(page, "[data-key=JS]", f"[data-key='{first}']")  # while it is the other's turn
    expect(page.locator(".hand .card").first).to_have_attribute("data-key", "JS")
    page.locator("[data-key=JS]").press("Shift+ArrowRight")
    page.reload()
    assert cards_of(page)[:2] == [first, "JS"]
    button(page, "Sort").click()
    expect(page.locator(".hand .card").nth(1)).not_to_have_attribute("data-key", "JS")


def test_two_taps_discard(north, south, sit):
    table = seated(north, south, deals=[GIN_FOR_SEAT_1], first_dealer=1)
    page = sit(north, table, PHONE, has_touch=True, **STILL)
    page.locator(".draw_discard").tap()
    for pressed in ("false", "true"):
        page.locator(f".playable[data-key=QH][aria-pressed={pressed}]").tap(
            position={"x": 8, "y": 30}
        )
    expect(page.locator(".draw_discard")).to_have_attribute("data-card", "QH")


@pytest.mark.parametrize(("wish", "moves"), [("no-preference", True), ("reduce", False)])
def test_cards_move_unless_reduced_motion_is_asked_for(north, south, sit, wish, moves):
    page = sit(north, north.challenge(south, first_dealer=1), reduced_motion=wish)
    page.evaluate(COUNT_ANIMATIONS)
    page.locator(".draw_discard").click()
    expect(page.locator(".playable")).to_have_count(10)
    assert bool(page.evaluate("animations")) == moves


def test_how_to_play_is_for_the_rule_book_in_use(north, sit):
    page = sit(north, against_bots(north, "easy", rules={"preset": "traditional"}))
    button(page, "How to play").click()
    for words in (
        "An ace counts 1",
        "10 or less",
        "lay off",
        "undercut: they score 10",
        "Gin scores 20",
    ):
        expect(page.locator("dialog")).to_contain_text(words)
    page = sit(north, against_bots(north, "easy", "easy"))
    expect(page.locator(".facts")).to_contain_text("out at 100")
    button(page, "How to play").click()
    expect(page.locator("dialog")).to_contain_text(re.compile("no layoffs.*100 puts you out"))


@pytest.mark.parametrize("locale", ["en", "es"])
@pytest.mark.parametrize("bots", [1, 3])
def test_everything_is_in_sight_on_small_screens(client, sit, bots, locale):
    person = guest(client, "W" * 40)
    table = against_bots(person, *["easy"] * bots, first_dealer=bots, clock={"turn_seconds": 600})
    page = sit(person, table, locale=locale, **STILL)
    page.locator(".draw_discard").click()
    page.locator("[data-key=hint]:enabled").click()
    page.locator(".hint").wait_for()
    inspect(page, f"table-of-{bots + 1}")
    for width, height in (PHONE, SIDEWAYS, (320, 568)):
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator(".felt button").all():
            box = box_of(part)
            assert 0 <= box["x"] <= width - box["width"], (width, part)
            assert 0 <= box["y"] <= height - box["height"], (width, part)


def test_a_long_name_does_not_split_a_total(client, south, sit):
    person = guest(client, "W" * 40)
    table = seated(person, south, deals=[GIN] * 2, first_dealer=1, rules={"target_score": 250})
    go_gin(table)
    go_gin(table)
    page = sit(person, table, (320, 568))
    button(page, "Scores").click()
    lines = """cell => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }"""
    assert page.locator("tfoot td").first.inner_text() == "184"
    assert page.locator("tfoot td").first.evaluate(lines) == 1


def test_four_seats_by_keyboard_with_moves_announced(service, new_page):
    page = new_page(service.url)
    choose(page, seats=4)
    expect(page.locator("form .about")).to_contain_text("reaching 100 puts you out")
    button(page, "Play a bot").press("Enter")
    page.locator(".draw_discard:enabled, .draw_stock:enabled").first.press("Enter")
    expect(page.locator(".playable").first).to_be_visible()
    expect(page.locator(".hand .drawn:focus")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    button(page, "Discard").press("Enter")
    expect(page.get_by_role("log")).to_contain_text(re.compile(r"You discarded \w+ of \w+\.Bot 1"))


def test_closing_a_dialog_leaves_the_focus_where_enter_makes_no_move(north, south, sit):
    table = seated(north, south, deals=[GIN_FOR_SEAT_1], first_dealer=0)
    page = sit(north, table)
    go_gin(table, 1)
    expect(button(page, "Continue")).to_be_focused()
    expect(page.locator(".draw_discard")).to_be_enabled()
    version = table.view()["version"]
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert focused(page) == "prompt"
    button(page, "Scores").press("Enter")
    expect(button(page, "Close")).to_be_focused()
    page.keyboard.press("Escape")
    assert (focused(page), table.view()["version"]) == ("scores", version)


def test_reconnecting_ends_when_the_network_is_back(north, south, sit):
    table = north.challenge(south, first_dealer=1)
    page = sit(north, table)
    page.route("**/v1/games/**", lambda route: route.abort())
    button(page, "Pass").click()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.unroute("**/v1/games/**")
    expect(page.get_by_text("Reconnecting")).to_have_count(0, timeout=10_000)
    expect(page.locator(".news")).to_contain_text("You passed.")

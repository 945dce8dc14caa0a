"""The table says what has happened, and why a hand or a game ended."""

import pytest
from playwright.sync_api import expect

from tests.harness.client import Client
from tests.harness.games import GIN, LOSING, WINNING
from tests.harness.pages import (
    against_bots,
    button,
    cards_of,
    go_gin,
    link,
)
from tests.harness.people import guest, seated
from tests.harness.processes import SmallService
from tests.harness.screens import LANGUAGE, pattern, say

pytestmark = pytest.mark.any_screen


def test_the_moves_so_far_are_shown_even_after_a_reload(north, south, sit):
    page = sit(north, against_bots(north, "easy", first_dealer=0))
    expect(page.locator(".news")).to_contain_text(say("{level} bot", level=say("Easy")))
    table = north.challenge(south, first_dealer=0)
    page = sit(north, table)
    table.move(1, "draw_discard")
    page.reload()
    button(page, "The moves of this hand").click()
    expect(page.locator("dialog li").first).to_have_text(
        pattern("{name} took {card}.", name="South")
    )


def test_gin_is_announced_and_not_discarded_unasked(north, south, sit):
    page = sit(north, seated(north, south, deals=[GIN], first_dealer=1))
    page.locator(".draw_discard").click()
    expect(page.locator(".count")).to_have_text(say("You have gin!"))
    page.locator("[data-key=KD]").click()
    button(page, "Discard").click()
    button(page, "Go back").click()
    button(page, "Knock").click()
    expect(page.locator("dialog h2")).to_contain_text(say("You went gin!"))
    own = {"en": "You · knocked", "es": "Tú · cerraste"}[LANGUAGE]
    expect(page.locator("dialog h3").first).to_have_text(own)


def test_an_undercut_is_explained(north, south, sit):
    hands = ["AS 2S 3S 4H 5H 6H 7C 8C 9C KD", "JS QS KS JH QH KH 2D 3D 4D AC"]
    deal = {"hands": [each.split() for each in hands], "upcard": "5D"}
    table = seated(north, south, deals=[deal], first_dealer=1)
    page = sit(north, table)
    table.move(0, "draw_discard")
    table.move(0, "knock", card="KD")
    meaning = "The knocker did not have the least deadwood, counting layoffs. That is an undercut."
    expect(page.locator(".cause")).to_have_text(say(meaning))


def test_the_score_sheet_explains_hollywood_and_has_room_for_names(client, south, sit):
    person = guest(client, "North by Northwest")
    page = sit(person, person.challenge(south, rules={"preset": "hollywood"}), (390, 700))
    button(page, "Scores").click()
    name = page.locator("dialog .name").first
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    meaning = (
        "Your first win scores in game 1, your second in games 1 and 2, "
        "and each later one in all three that are still open."
    )
    expect(page.locator("dialog")).to_contain_text(say(meaning))


def test_a_dead_hand_names_who_left_even_after_a_reload(client, north, south, sit):
    table = north.challenge(south, guest(client), first_dealer=0)
    page = sit(north, table)
    page.goto("about:blank")
    south.resign(table.id)
    page.go_back()
    resigned = say("{name} resigned.", name="South")
    expect(page.locator(".cause")).to_have_text(
        f"{resigned} {say('So the cards are dealt again.')}"
    )
    button(page, "Continue").click()
    button(page, "Scores").click()
    expect(page.locator("dialog")).to_contain_text(resigned)


def test_a_player_who_is_out_is_told_and_sees_the_later_showdowns(client, north, south, sit):
    third = "AD 2H 3H AC 2C AH 3D 4C 4S 5S"
    deals = [
        {"hands": [hand.split() for hand in hands], "upcard": "TC"}
        for hands in ((LOSING, WINNING, third), (LOSING, third, WINNING))
    ]
    table = seated(
        north, south, guest(client), deals=deals, first_dealer=0, rules={"target_score": 80}
    )
    page = sit(north, table)
    go_gin(table, 1)
    expect(page.locator(".cause")).to_have_text(say("You reached the target and are out."))
    button(page, "Continue").click()
    go_gin(table, 2)
    shown = page.locator("dialog[open]:has(.shown) h2")
    expect(shown).to_contain_text(say("Hand {number}", number=2))


def test_a_rematch_is_not_offered_to_someone_who_cannot_ask_for_it(redis, new_page):
    with SmallService(redis.url, GIN_API_KEYS="sesame") as service:
        table = Client(service.url, {"X-API-Key": "sesame"}).table(players=[{}, {"open": True}])
        page = new_page(f"{service.url}/#game={table.id}&join={table.codes[1]}")
        button(page, "Take your seat").click()
        cards_of(page)
        table.move(0, "resign")
        button(page, "Close").click()
        expect(link(page, "Review")).to_be_visible()
        expect(button(page, "Rematch")).to_have_count(0)


def test_a_rated_games_end_shows_the_change(north, south, sit):
    table = north.challenge(south, rated=True)
    page = sit(north, table)
    south.resign(table.id)
    expect(page.locator("dialog")).to_contain_text(
        pattern("Your rating: {change}.", change=r"\+\d+")
    )

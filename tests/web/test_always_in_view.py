"""What needs the player is in the window, however the page is scrolled."""

import pytest
from playwright.sync_api import expect

from tests.harness.events import Event
from tests.harness.pages import (
    against_bots,
    button,
    field,
    in_view,
    link,
    scroll_to_the_end,
)
from tests.harness.people import guests
from tests.harness.processes import eventually
from tests.harness.screens import say

pytestmark = pytest.mark.any_screen


def test_a_turn_after_find_me(client, north, south, phone):
    for winner in guests(client, 20):
        north.resign(north.challenge(winner, rated=True).id)
    eventually(lambda: north.profile()["ratings"].get("classic", {}).get("games") == 20)
    page = phone(north, "leaderboard")
    link(page, "Find me").click()
    expect(link(page, "The top")).to_be_attached()
    expect(page.locator("header")).not_to_be_in_viewport()
    south.challenge(north, first_dealer=0, rated=True)
    in_view(page.locator("#needs a", has_text=say("It is your turn against {name}.", name="South")))


def test_a_round_after_a_tap_in_the_review(north, south, phone):
    (played := against_bots(north, "expert", rules={"max_hands": 2})).play()
    cup = Event(south.client, [north, south], format="knockout", clock={"turn_seconds": 600})
    page = phone(north, f"review={played.id}")
    page.locator(".worst button").last.click()
    expect(page.locator("header")).not_to_be_in_viewport()
    cup.start()
    in_view(notice := link(page, "Your tournament game is waiting for you."))
    notice.click()
    expect(page.locator("gin-rummy-table .hand .card")).to_have_count(10)
    in_view(page.locator(".buttons"))


def test_a_challenge_names_the_challenger(north, south, phone):
    page = phone(north, "player=me")
    scroll_to_the_end(page)
    south.challenge(north, accepted=False)
    in_view(link(page, "{name} challenges you to a game.", name="South"))


def test_a_friend_request_until_it_is_answered(north, south, phone):
    page = phone(north, script="addEventListener('gin-needs', (e) => (window.needs = e.detail))")
    scroll_to_the_end(page)
    south.befriend(north)
    in_view(notice := link(page, "{name} wants to be your friend.", name="South"))
    assert page.evaluate("needs") == [
        {"kind": "friend_request", "game_id": None, "player_id": south.id}
    ]
    notice.click()
    button(page, "Accept").click()
    button(page, "Challenge").wait_for()
    link(page, "Profile").click()
    page.locator(".stats").wait_for()
    expect(page.locator("#needs")).to_be_hidden()


def test_a_refusal_and_it_can_be_put_away(client, north, phone):
    for friend in guests(client, 8):
        north.befriend(friend)
    page = phone(north, "friends")
    expect(page.locator(".list li")).to_have_count(8)
    field(page, "A friend's code").fill("AAAAAAAA")
    button(page, "Add friend").click()
    in_view(page.get_by_role("alert"))
    in_view(field(page, "A friend's code"))
    button(page, "Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)

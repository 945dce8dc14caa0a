"""What cannot be undone asks first, and says what it costs."""

import pytest
from playwright.sync_api import expect

from tests.harness.events import Event
from tests.harness.games import GIN, LOSING
from tests.harness.pages import MARKUP, button, confirm, field, in_view, link, tap
from tests.harness.people import guest, guests, seated
from tests.harness.processes import eventually
from tests.harness.screens import STILL, pattern, say

pytestmark = pytest.mark.any_screen


def question(page):
    return page.locator("dialog[open] h2")


def test_a_knock_with_another_card_than_gins(north, south, phone):
    table = seated(
        north, south, deals=[GIN | {"upcard": "4S"}], first_dealer=1, rules={"preset": "tournament"}
    )
    table.move(0, "draw_discard")
    page = phone(north, f"game={table.id}", **STILL)
    tap(page, "AS")
    button(page, "Knock").click()
    expect(question(page)).to_have_text(say("Give up your gin?"))
    confirm(page, "Go back")
    assert table.view()["hand_number"] == 1
    button(page, "Knock").click()
    confirm(page, "Knock anyway")
    assert eventually(lambda: table.view()["last_hand"])["outcome"] == "knock"


def test_gin_that_the_best_melds_of_eleven_cards_do_not_show(north, south, phone):
    hand = ["AC", "AD", "AS", "2C", "2D", "2H", "KC", "KD", "KH", "3S"]
    deal = {"hands": [hand, LOSING.replace("2D", "7D").split()], "upcard": "2S"}
    (table := seated(north, south, deals=[deal], first_dealer=1)).move(0, "draw_discard")
    page = phone(north, f"game={table.id}", **STILL)
    expect(page.locator(".count")).to_have_text(say("You have gin!"))
    in_view(page.get_by_text(pattern("You have gin: choose {card}, and knock.", card="3♠.?")).first)


def test_a_recovery_code_warns_is_in_view_asks_and_says_that_it_is_spent(north, south, phone):
    earlier = north.post("/v1/players/me/recovery-code")["code"]
    page = phone(north, "player=me")
    button(page, "Make a recovery code").click()
    in_view(page.get_by_text(say("If you have made one before, that code stops working.")))
    confirm(page, "Go back")
    assert south.client.post("/v1/players", {"recovery_code": earlier}).status == 200
    button(page, "Make a recovery code").click()
    confirm(page, "Make a recovery code")
    in_view(shown := page.locator("dialog input"))
    assert shown.evaluate("input => input.scrollWidth <= input.clientWidth")

    other = phone(south, "code")
    field(other, "Your recovery code").fill(shown.input_value())
    button(other, "Sign in").click()
    expect(question(other)).to_have_text(say("Replace {name} in this browser?", name="South"))
    confirm(other, "Sign in")
    spent = (
        "You are signed in as {name}. That code is now spent. You can make a new one under Profile."
    )
    in_view(other.get_by_text(say(spent, name="North")))


def test_a_browser_that_was_signed_out_has_the_form_for_a_code(north, south, phone):
    code = south.post("/v1/players/me/recovery-code")["code"]
    north.call("DELETE", "/v1/players/me/tokens")
    page = phone(north)
    link(page, "Use a recovery code").click()
    field(page, "Your recovery code").fill(code)
    button(page, "Sign in").click()
    expect(page.locator("#news")).to_contain_text("South")


def test_removing_a_friend_names_them_and_the_dialog_closes_with_its_screen(client, north, phone):
    north.befriend(friend := guest(client, MARKUP)), friend.befriend(north)
    page = phone(north)
    link(page, "Friends").click()
    button(page, "Remove").click()
    expect(question(page)).to_have_text(say("Remove {name} from your friends?", name=MARKUP))
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)
    assert north.friends() == {friend.id: "friend"}
    page.go_forward()
    button(page, "Remove").click()
    confirm(page, "Remove")
    expect(page.locator(".list li")).to_have_count(0)
    assert north.friends() == {}


def test_resigning_the_daily_deal_says_that_it_spends_the_attempt(north, phone):
    page = phone(north, f"game={north.post('/v1/tournaments/daily/entries')['game']['id']}")
    button(page, "Resign").click()
    cost = (
        "This is your only attempt."
        " If you resign, you get no place and cannot play these hands again."
    )
    in_view(page.get_by_text(say(cost)))


def test_starting_a_tournament_without_its_maker(client, north, phone):
    cup = Event(north.client, guests(client, 2), format="knockout")
    page = phone(north, f"tournament={cup.get()['id']}")
    button(page, "Start without me").click()
    expect(question(page)).to_have_text(say("Start {name} without you?", name="Cup"))
    assert cup.get()["status"] == "open"
    confirm(page, "Start without me")
    cup.when("running")

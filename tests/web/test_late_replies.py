"""A late reply, a refresh or a lost connection changes nothing that the player has chosen."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.bad_network import SilentProxy
from tests.harness.events import Event
from tests.harness.games import KNOCK_DEAL
from tests.harness.pages import (
    Held,
    box_of,
    button,
    chosen,
    confirm,
    field,
    link,
    lose_replies,
    tap,
    waiting_for,
)
from tests.harness.people import guest, guests, seated
from tests.harness.processes import eventually
from tests.harness.screens import STILL

PLAIN = {"hands": KNOCK_DEAL["hands"][::-1], "upcard": "KS", "stock": ["QH", "JH"]}


def about_to_draw(north, south):
    table = seated(north, south, deals=[PLAIN], first_dealer=1, hints=True)
    table.move(0, "pass"), table.move(1, "pass")
    return table


def test_a_late_hint_leaves_the_chosen_card_alone(north, south, phone):
    (table := about_to_draw(north, south)).move(0, "draw_stock")
    page = phone(north, f"game={table.id}", **STILL)
    hint = Held(page, "**/hint")
    button(page, "Hint").click()
    hint.wait()
    tap(page, "AC")
    hint.release()
    assert chosen(page) == ["AC"]
    expect(page.locator(".hinted")).to_have_attribute("data-key", "QH")
    button(page, "Discard").click()
    eventually(lambda: table.view()["discard_pile"][-1] == "AC")


def test_a_hint_for_a_position_that_has_gone_is_dropped(north, south, phone):
    page = phone(north, f"game={about_to_draw(north, south).id}", **STILL)
    page.locator(".draw_stock").click()
    hint = Held(page, "**/hint")
    button(page, "Hint").click()
    hint.wait()
    tap(page, "AC")
    button(page, "Discard").click()
    expect(page.locator(".prompt")).to_have_text("South to play…")
    hint.release()
    assert page.locator(".hint, .hinted, .notice").count() == 0


def test_a_double_tap_on_the_stock_chooses_no_card(north, south, phone):
    page = phone(north, f"game={about_to_draw(north, south).id}", has_touch=True)
    stock = box_of(page.locator(".draw_stock"))
    # The second tap comes as the drawn card sets off from the stock.
    page.evaluate("""() => {
      const animate = Element.prototype.animate;
      Element.prototype.animate = function (...args) {
        const glide = animate.apply(this, args);
        return glide.pause(), glide;
      };
    }""")
    middle = stock["x"] + stock["width"] / 2, stock["y"] + stock["height"] / 2
    page.touchscreen.tap(*middle)
    expect(page.locator(".playable")).to_have_count(11)
    assert abs(box_of(page.locator(".drawn"))["y"] - stock["y"]) < 20
    page.touchscreen.tap(*middle)
    assert chosen(page) == []


def test_a_held_enter_only_draws(north, south, phone):
    table = about_to_draw(north, south)
    page = phone(north, f"game={table.id}", **STILL)
    page.locator(".draw_stock").focus()
    page.keyboard.down("Enter")
    expect(page.locator(".playable.drawn")).to_be_focused()
    for _ in range(3):
        page.keyboard.down("Enter")
    assert (chosen(page), len(table.view(0)["you"]["cards"])) == ([], 11)


@pytest.mark.parametrize("is_noticed", [True, False])
def test_a_stream_that_dies_in_silence(service, north, south, phone, is_noticed):
    table = north.challenge(south, first_dealer=0, clock={"turn_seconds": 600})
    with SilentProxy(service.port) as network:
        page = phone(north, f"game={table.id}", network.url, **STILL)
        waiting_for(page, lambda: network.streams)
        network.silence_the_streams()
        table.move(1, "pass")
        if is_noticed:
            network.is_swallowed = lambda request: True
            button(page, "Scores").click()
            expect(page.get_by_text("Reconnecting")).to_be_attached()
            network.is_swallowed = lambda request: False
            expect(page.get_by_text("Reconnecting")).to_have_count(0)
        # Once it no longer says so, it is up to date. With no sign, it looks every ten seconds.
        expect(page.locator(".prompt")).to_contain_text(
            "Your turn", timeout=1000 if is_noticed else 20_000
        )


def test_a_refresh_keeps_the_focus_on_the_same_friend(client, north, phone):
    for friend in (friends := guests(client, 3)):
        north.befriend(friend), friend.befriend(north)
    page = phone(north, "friends")
    last = page.locator("li", has_text=(name := page.locator("li .name").last.inner_text()))
    button(last, "Remove").focus()
    guest(client).befriend(north)
    expect(page.locator(".list li")).to_have_count(4)
    expect(button(last, "Remove")).to_be_focused()

    gone = next(each for each in friends if each.profile()["name"] == name)
    gone.call("DELETE", f"/v1/players/me/friends/{north.id}")
    guest(client).befriend(north)
    expect(last).to_have_count(0)
    expect(page.locator("button:focus, a:focus")).to_have_count(0)


def test_a_refresh_keeps_what_is_being_typed(client, north, phone):
    cup = Event(north.client, format="knockout")
    page = phone(north, f"tournament={cup.get()['id']}")
    field(page, "Your name").fill("Nor")
    for each in guests(client, 2):
        each.post(f"{cup.path}/entries")
    expect(page.locator("tbody tr")).to_have_count(2)
    cup_can_start = page.get_by_role("button", name=re.compile("^Start"))
    expect(cup_can_start).to_be_visible()
    page.keyboard.type("a")
    expect(field(page, "Your name")).to_have_value("Nora")


def test_a_game_that_is_made_late_does_not_take_the_visitor_from_another_screen(north, phone):
    page = phone(north)
    making = Held(page, "**/v1/games", "POST")
    button(page, "Play a bot").click()
    making.wait()
    link(page, "Friends").click()
    field(page, "A friend's code").fill("ABCD")
    making.release()
    expect(field(page, "A friend's code")).to_have_value("ABCD")


def test_a_second_press_after_no_answer_makes_no_second_game(north, phone):
    page = phone(north)
    page.clock.install()
    keys = lose_replies(page, "**/v1/games")
    button(page, "Play a bot").click()
    waiting_for(page, lambda: page.clock.fast_forward(31_000) or page.get_by_role("alert").count())
    page.unroute("**/v1/games")
    button(page, "Play a bot").click()
    page.locator(".hand").wait_for()
    assert (len(set(keys)), len(north.games())) == (1, 1)


def test_a_mistyped_code_that_was_cut_off_is_not_sent_again(service, north, south, phone):
    code = north.post("/v1/players/me/recovery-code")["code"]
    page = phone(south, "code")
    keys = lose_replies(page, "**/v1/players")
    for typed in ("0" * 16, code):
        field(page, "Your recovery code").fill(typed)
        button(page, "Sign in").click()
        confirm(page, "Sign in")
        if typed != code:
            waiting_for(page, lambda: keys)
            page.reload()
            page.unroute("**/v1/players")
    expect(page.locator("#news")).to_contain_text("You are signed in as North.")


def test_an_open_hint_and_a_chosen_card_outlast_an_emote(north, south, phone):
    (table := about_to_draw(north, south)).move(0, "draw_stock")
    page = phone(north, f"game={table.id}", **STILL)
    tap(page, "AC")
    button(page, "Hint").click()
    page.locator(".hint summary").click()
    south.post(f"{table.path}/emotes", {"emote": "hello"})
    page.locator(".bubble").wait_for()
    expect(page.locator(".hint[open] summary")).to_be_focused()
    assert chosen(page) == ["AC"]

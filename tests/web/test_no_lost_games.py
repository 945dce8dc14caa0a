"""What needs the player reaches them, and no slip or network cut costs them a game."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.events import Event, in_seconds
from tests.harness.games import GIN_FOR_SEAT_1
from tests.harness.pages import (
    box_of,
    button,
    cards_of,
    choose,
    go_gin,
    link,
    noted,
    noting,
    settled,
    waiting_for,
)
from tests.harness.people import guest, seated
from tests.harness.processes import eventually
from tests.harness.screens import NARROW, pattern, say

pytestmark = pytest.mark.any_screen

ROUND = "Your tournament game is waiting for you."
SLOW = {"turn_seconds": 600}


def test_the_next_round_reaches_a_tab_that_was_frozen_on_the_last_table(client, north, sit):
    rivals = [guest(client) for _ in range(3)]
    cup = Event(north.client, [north, *rivals], format="knockout", clock=SLOW)
    cup.start()
    table = north.table(eventually(north.games)[0]["id"])
    page = sit(north, table)
    tab = page.context.new_cdp_session(page)
    tab.send("Page.setWebLifecycleState", {"state": "frozen"})
    for game in eventually(lambda: len(games := cup.games(1)) == 2 and games):
        next(each for each in rivals if each.id in game["player_ids"]).resign(game["id"])
    [final] = cup.games(2)
    tab.send("Page.setWebLifecycleState", {"state": "active"})
    expect(page).to_have_title(f"{say(ROUND)} · Gin Rummy")
    bar, felt = (box_of(page.locator(each)) for each in ("#needs", ".felt"))
    assert bar["y"] + bar["height"] <= felt["y"]
    button(page, "Close").click()
    link(page, "Review").click()
    link(page, ROUND).click()
    expect(page).to_have_url(re.compile(final["id"]))
    expect(link(page, ROUND)).to_have_count(0)


def test_a_double_tap_does_not_reach_the_control_beneath(north, south, sit):
    table = north.challenge(south, first_dealer=1)
    page = sit(north, table, NARROW, has_touch=True)
    beneath = box_of(button(page, "Pass"))
    version = table.view()["version"]
    button(page, "How to play").tap()
    close = box_of(button(page, "Close"))
    x, y = (
        min(beneath[at] + beneath[far], close[at] + close[far]) - 4
        for at, far in (("x", "width"), ("y", "height"))
    )
    assert all(x > box["x"] and y > box["y"] for box in (beneath, close))
    settled(page)
    page.touchscreen.tap(x, y), page.touchscreen.tap(x, y)
    expect(page.locator("dialog[open]")).to_have_count(0)
    page.wait_for_timeout(1000)
    assert table.view()["version"] == version


def test_a_rematch_is_offered_on_the_review_and_its_start_is_told_on_home(
    service, north, south, new_page
):
    (table := north.challenge(south)).move(1, "resign")
    reviewing = new_page(f"{service.url}/#review={table.id}", person=north)
    offering = new_page(service.url, person=south)
    south.post(f"{table.path}/rematch", {})
    link(reviewing, "{name} offers you a rematch.", name="South").click()
    button(reviewing, "Accept").click()
    begun, turn = pattern("A game of yours has begun."), pattern("It is your turn against {name}.")
    expect(offering.locator("#needs")).to_contain_text(
        re.compile(f"{begun.pattern}|{turn.pattern}")
    )


def test_leaving_the_queue_outlasts_a_network_cut_and_back_does_not_queue_again(
    service, north, new_page
):
    page = new_page(service.url, person=north)
    choose(page, preset="hollywood")
    button(page, "Quick match").click()
    expect(page.get_by_text(say("Looking for an opponent…"))).to_be_visible()
    page.route("**/v1/**", lambda route: route.abort())
    link(page, "Home").click()
    page.wait_for_timeout(3000)
    page.unroute("**/v1/**")
    waiting_for(page, lambda: not north.games("?status=waiting"))
    page.go_back()
    expect(button(page, "Play a bot")).to_be_visible()


def test_the_question_whether_to_leave_goes_when_a_match_is_found(service, north, south, new_page):
    address = f"{service.url}/#match&preset=traditional&seats=2&target=250"
    page = new_page(address, person=north)
    button(page, "Leave").click()
    expect(page.locator("dialog[open] h2")).to_have_text(say("Leave this game?"))
    cards_of(new_page(address, person=south))
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert len(cards_of(page)) == 10


def test_an_invitations_clock_waits_for_its_maker_who_is_shown_as_away(
    service, client, south, new_page
):
    host = new_page(service.url)
    choose(host, clock=30)
    button(host, "Invite a friend").click()
    address = host.get_by_label(pattern("Send this link to player {number}")).input_value()
    host.close()
    friend = new_page(address, person=south)
    button(friend, "Take your seat").click()
    cards_of(friend)
    assert south.table(friend.url.rpartition("=")[2]).view()["turn_deadline"] is None
    expect(friend.locator(".opponent small")).to_contain_text(say("away"), timeout=45_000)


def test_a_used_invitation_does_not_invite(service, north, south, new_page):
    table = north.client.table(players=[{"player_id": "me"}, {"open": True}, {"open": True}])
    assert south.post(f"{table.path}/join", {"join_code": table.codes[1]}).status == 200
    page = new_page(f"{service.url}/#game={table.id}&join={table.codes[1]}&seat=1")
    used = "This invitation has been used. Ask for a new one, or start a game of your own."
    expect(page.get_by_role("alert")).to_have_text(say(used))
    expect(button(page, "Take your seat")).to_have_count(0)


def test_a_tournaments_page_outlasts_a_cut(service, client, north, south, new_page):
    cup = Event(south.client, [south], format="knockout", clock=SLOW)
    page = new_page(f"{service.url}/#tournament={cup.get()['id']}", person=north)
    expect(page.locator("tbody tr")).to_have_count(1)
    page.route("**/standings*", lambda route: route.abort())
    page.wait_for_timeout(15_000)
    page.unroute("**/standings*")
    guest(client).post(f"{cup.path}/entries")
    expect(page.locator("tbody tr")).to_have_count(2)


def test_an_open_showdown_does_not_hide_the_timeouts_or_the_loss(north, south, sit):
    clock = {"turn_seconds": 3, "when_opened": True}
    table = seated(north, south, deals=[GIN_FOR_SEAT_1], first_dealer=0, clock=clock)
    page = sit(north, table, script=noting("dialog[open]:has(.shown) .warning"))
    go_gin(table, 1)
    table.tokens.pop(0)
    late = "You ran out of time. The third time in a row loses the game."
    for warning in (late, "You lost on time."):
        waiting_for(page, lambda warning=warning: table.play(2) and say(warning) in noted(page))


def test_a_contests_close_is_counted_down_and_explained(north, sit):
    contest = Event(north.client, [north], format="same_deals", ends_at=in_seconds(20))
    page = sit(north, north.table(contest.entries[0]["game"]["id"]))
    expect(page.locator(".facts")).to_contain_text(f"{say('It closes in')} 0:")
    closed = "The contest closed before the last hand was played, so this game gets no place."
    expect(page.locator("dialog h2")).to_contain_text(say(closed), timeout=40_000)


def test_the_clock_is_the_services_and_not_the_devices(service, north, south, new_page):
    table = north.challenge(south, first_dealer=1, clock=SLOW)
    script = "const real = Date.now; Date.now = () => real() + 3600e3"
    page = new_page(f"{service.url}/#game={table.id}", person=north, script=script)
    expect(page.locator(".plate .clock")).to_have_text(re.compile(r"9:\d\d|10:0\d"))


def test_dialogs_keep_the_focus_and_open_once_and_a_rematch_takes_it(service, north, south, sit):
    table = north.challenge(south, first_dealer=1)
    page = sit(north, table)
    button(page, "Resign").press("Enter")
    for _ in range(4):
        page.keyboard.press("Tab")
        expect(page.locator("dialog :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    page.route("**/scores", lambda route: route.abort())
    for _ in range(3):
        button(page, "Scores").click()
    page.unroute("**/scores")
    button(page, "Close").click()
    page.wait_for_timeout(2000)
    expect(page.locator("dialog[open]")).to_have_count(0)
    south.resign(table.id)
    button(page, "Close").click()
    south.post(f"{table.path}/rematch", {})
    button(page, "Accept").press("Enter")
    expect(page).not_to_have_url(re.compile(table.id))
    expect(page.locator(".prompt")).to_be_focused()
    page.goto(f"{service.url}/#game=")
    expect(link(page, "Home")).to_be_visible()

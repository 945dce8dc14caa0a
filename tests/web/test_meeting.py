"""The home screen, invitations, challenges and quick matches."""

import re

from playwright.sync_api import expect

from tests.harness.client import Table
from tests.harness.pages import (
    MARKUP,
    act,
    button,
    cards_of,
    choose,
    hurry,
    link,
    play_to_the_score_sheet,
    play_until,
)
from tests.harness.people import guest
from tests.harness.processes import Service, eventually
from tests.harness.screens import PHONE


def invite(page, **options):
    choose(page, **options)
    button(page, "Invite a friend").click()
    return page.get_by_label("Send this link").first.input_value()


def token_of(page):
    return page.locator("gin-rummy-table").get_attribute("token")


def queue(page, **options):
    choose(page, **options)
    button(page, "Quick match").click()
    expect(page.get_by_text(re.compile(r"a bot will play you in 0:\d\d"))).to_be_visible()


def test_two_people_by_invitation_with_a_reload_and_a_lost_connection(service, client, new_page):
    host = new_page(service.url, reduced_motion="reduce")
    address = invite(host, name=MARKUP, target=25, clock=120)
    friend = new_page(address, PHONE, reduced_motion="reduce")
    expect(friend.locator(".panel")).to_contain_text(
        re.compile("2 minutes for each turn.*third in a row")
    )
    button(friend, "Take your seat").click()
    expect(friend.locator(".opponent .name")).to_have_text(MARKUP)
    expect(friend.locator(".plate .clock")).to_have_text(re.compile(r"[12]:\d\d"))
    assert friend.locator("img").count() == 0
    hurry(host)

    play_until(friend.locator(".playable").count, host, friend)
    held = cards_of(friend)
    friend.reload()
    assert cards_of(friend) == held
    hurry(friend)
    friend.context.set_offline(True)
    assert act(friend) in ("discard", "knock")
    expect(friend.get_by_text("Reconnecting")).to_be_visible()
    friend.context.set_offline(False)
    expect(friend.locator(".hand .card")).to_have_count(10)

    game_id = host.url.rpartition("=")[2]
    table = Table(
        client,
        game_id,
        [{"seat": n, "token": token_of(each)} for n, each in enumerate((host, friend))],
    )
    play_to_the_score_sheet(table, host, friend, moves=12)
    assert host.locator("tfoot").inner_text() == friend.locator("tfoot").inner_text()
    late = new_page(address)
    expect(late.get_by_role("alert")).to_contain_text("has been used")
    expect(link(late, "Home")).to_be_visible()


def test_a_guest_is_asked_before_leaving_and_the_host_is_told_who(service, new_page, south):
    host = new_page(service.url)
    friend = new_page(invite(host, seats=3), person=south)
    button(friend, "Take your seat").click()
    button(friend, "Leave").click()
    expect(friend.locator("dialog")).to_contain_text("called off for everyone")
    friend.locator("dialog").get_by_role("button", name="Leave").click()
    expect(host.locator(".prompt")).to_have_text("South left. The game was called off.")
    expect(button(friend, "Play a bot")).to_be_visible()


def test_a_second_game_does_not_lose_the_first_or_its_invitation(service, new_page):
    page = new_page(service.url)
    address = invite(page)
    link(page, "Home").click()
    button(page, "Play a bot").click()
    cards_of(page)
    link(page, "Home").click()
    expect(page.locator(".list li")).to_have_count(2)
    expect(page.locator(".list li").first).to_contain_text("Your turn")
    link(page, "Open seat").click()
    expect(page.get_by_label("Send this link")).to_have_value(address)


def test_home_shows_challenges_turns_and_rematch_offers_live(service, client, new_page, north):
    rival = guest(client, MARKUP)
    page = new_page(service.url, person=north)
    expect(page.get_by_text("no game going on")).to_be_visible()
    declined = rival.challenge(north, accepted=False)
    expect(page.locator(".list .name")).to_have_text(MARKUP)
    button(page, "Decline").click()
    expect(page.locator(".list li")).to_have_count(0)
    assert declined.view()["status"] == "finished"

    table = rival.challenge(north, first_dealer=1)
    expect(page.locator(".list small")).to_have_text("Their turn")
    table.move(0, "pass")
    expect(page.locator(".list small")).to_have_text("Your turn")
    rival.resign(table.id)
    rematch = rival.post(f"{table.path}/rematch", {})["game"]["id"]
    expect(page.locator(".list small")).to_have_text(["Offers a rematch", "You won"])
    button(page, "Accept").click()
    assert len(cards_of(page)) == 10
    assert page.url.endswith(rematch)


def test_a_challenge_from_a_profile_reaches_someone_on_another_screen(
    service, new_page, north, south
):
    other = new_page(f"{service.url}/#leaderboard", person=south)
    page = new_page(f"{service.url}/#player={south.id}", person=north)
    button(page, "Challenge to a game").click()
    button(page, "Send the challenge").click()
    link(other, "North challenges you to a game.").click()
    button(other, "Accept").click()
    assert not set(cards_of(page)) & set(cards_of(other))


def test_leaving_a_quick_match_frees_the_seat_and_strangers_have_a_clock(service, new_page, north):
    for leave in (lambda page: link(page, "Home").click(), lambda page: page.goto("about:blank")):
        page = new_page(service.url, person=north)
        queue(page, preset="oklahoma")
        eventually(lambda: north.games("?status=waiting"))
        leave(page)
        eventually(
            lambda page=page: page.wait_for_timeout(30) or not north.games("?status=waiting")
        )

    first, second = new_page(service.url), new_page(service.url)
    queue(first, preset="oklahoma")
    first.reload()
    expect(first.get_by_text("Looking for an opponent")).to_be_visible()
    choose(second, preset="oklahoma")
    button(second, "Quick match").click()
    assert not set(cards_of(first)) & set(cards_of(second))
    assert first.url == second.url
    expect(first.locator(".plate .clock")).to_be_visible()


def test_leaving_a_three_seat_queue_is_no_error(service, new_page):
    stays, leaves = new_page(service.url), new_page(service.url)
    for page in (stays, leaves):
        queue(page, seats=3)
    button(leaves, "Leave").click()
    leaves.locator("dialog").get_by_role("button", name="Leave").click()
    expect(button(leaves, "Play a bot")).to_be_visible()
    expect(leaves.get_by_role("alert")).to_have_count(0)
    expect(stays.locator(".news")).to_contain_text("A player left.")


def test_a_service_with_keys_and_no_guests(redis, new_page):
    with Service(redis.url, GIN_API_KEYS="sesame") as service:
        host = new_page(service.url)
        expect(host.locator("form")).to_contain_text("no guest players")
        button(host, "Play a bot").click()
        expect(host.get_by_role("alert")).to_contain_text("needs an API key")
        host.get_by_label("API key").fill("sesame")
        friend = new_page(invite(host))
        button(friend, "Take your seat").click()
        button(friend, "Resign").click()
        friend.locator("dialog").get_by_role("button", name="Resign").click()
        button(host, "Close").click()
        button(host, "Rematch").click()
        finished = friend.url
        button(friend, "Accept").click()
        expect(friend).not_to_have_url(finished)
        link(friend, "Home").click()
        friend.locator(".list .name").click()
        assert len(cards_of(friend)) == 10


def test_a_revoked_token_blocked_storage_and_an_expired_game_each_have_a_way_on(
    service, new_page, north
):
    page = new_page(service.url)
    button(page, "Play a bot").wait_for()
    page.evaluate(
        "token => localStorage.setItem('gin-rummy:token', JSON.stringify(token))", north.token
    )
    north.call("DELETE", "/v1/players/me/tokens")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    button(page, "Start again as a new guest").click()
    expect(button(page, "Play a bot")).to_be_visible()

    page.goto(f"{service.url}/#game={'a' * 20}")
    expect(page.get_by_role("alert")).to_contain_text("expired")
    link(page, "Home").click()
    expect(button(page, "Play a bot")).to_be_visible()

    block = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
    page = new_page(service.url, script=block)
    expect(page.locator(".caution", has_text="blocks storage")).to_be_visible()
    button(page, "Play a bot").click()
    assert len(cards_of(page)) == 10


def test_the_api_docs_work_with_no_other_host(service, new_page):
    page = new_page(f"{service.url}/docs?operators")
    page.get_by_text("Check that the process is up").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(address.startswith(service.url) for address in loaded)


def test_a_game_that_two_reads_both_list_is_shown_once(service, client, new_page, north):
    guest(client).challenge(north, first_dealer=1)
    page = new_page(service.url, person=north)
    page.route(
        lambda url: "status=waiting" in url,
        lambda route: route.continue_(url=route.request.url.replace("waiting", "playing")),
    )
    page.reload()
    expect(page.locator(".list li").first).to_be_visible()
    assert page.locator(".list li").count() == 1

"""Lessons, friends, blocks, reports, a recovery code and a ban."""

import json

import pytest
from playwright.sync_api import expect

from tests.harness.pages import MARKUP, button, cards_of, confirm, field, inspect, link
from tests.harness.people import guest
from tests.harness.processes import eventually
from tests.harness.screens import LANGUAGE, pattern, say


@pytest.mark.any_screen
@pytest.mark.parametrize("way", ["touch", "keys"])
def test_a_newcomer_goes_through_the_lessons_to_a_first_game(service, client, new_page, way):
    page = new_page(service.url, has_touch=way == "touch", reduced_motion="reduce")

    def use(selector):
        expect(control := page.locator(selector)).to_be_visible()
        if way == "touch":
            return control.tap(position={"x": 8, "y": 12})
        for _ in range(40):
            if page.locator(f"{selector}:focus").count():
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {selector}.")

    use("form a")
    use(".panel .primary")
    for lesson in client.get("/v1/lessons", headers={"Accept-Language": LANGUAGE})["lessons"]:
        expect(page.locator(".lesson > .panel h2")).to_contain_text(lesson["title"])
        for move in (step["moves"][0] for step in lesson["steps"] if step["seat"] == 0):
            if "card" in move:
                use(f".playable[data-key='{move['card']}']")
            use(f"[data-key={move['type']}]:enabled")
        expect(page.locator(".lesson > .panel p")).to_contain_text(lesson["ending"][:12])
        if page.locator("dialog[open]").count():
            use("dialog .primary")
        use(".lesson > .panel .primary")
    expect(page.locator(".opponent .name")).to_have_text(say("{level} bot", level=say("Easy")))
    use("a.home")
    expect(page.locator(".list li")).to_have_count(1)


@pytest.mark.any_screen
def test_two_become_friends_and_play_and_one_blocks_and_reports_the_other(apps, new_page):
    url, people = apps.service.url, (apps.guest("North"), apps.guest(MARKUP))
    north, south = (new_page(f"{url}/#friends", person=each) for each in people)
    field(south, "A friend's code").fill(north.locator(".code").inner_text().split()[-1][:-1])
    button(south, "Add friend").click()
    button(north, "Accept").click()
    expect(south.locator(".list small")).to_have_text(say("Online"))
    button(south, "Challenge").click()
    button(south, "Send the challenge").click()
    north.locator("#needs a", has_text=pattern("{name} challenges you to a game.")).click()
    button(north, "Accept").click()
    assert not set(cards_of(north)) & set(cards_of(south))

    button(north, MARKUP).click()
    button(north, "Report").click()
    field(north, "What happened?").fill("A rude name")
    button(north, "Send the report").click()
    expect(north.locator("#news")).to_have_text(say("Thank you. The staff will read your report."))
    button(north, "Block").click()
    confirm(north, "Block")
    expect(north.locator(".outcome")).to_have_text(say("You have blocked this player."))
    button(south, "North").click()
    closed = say("This player is not accepting challenges from you.")
    expect(south.locator(".outcome")).to_have_text(closed)

    console = new_page(f"{url}/console#reports")
    console.get_by_label("Staff key").fill("support key")
    console.get_by_role("button", name="Sign in").click()
    expect(console.locator(".entry")).to_contain_text("A rude name")


@pytest.mark.any_screen
def test_a_game_is_joined_by_its_short_code(service, south, new_page):
    host = new_page(service.url)
    button(host, "Invite a friend").click()
    code = host.locator(".code").inner_text().rpartition(" ")[2]
    friend = new_page(f"{service.url}/#code", person=south)
    field(friend, "The invitation's code").fill(code.lower())
    button(friend, "Open it").click()
    button(friend, "Take your seat").click()
    assert not set(cards_of(host)) & set(cards_of(friend))


@pytest.mark.any_screen
def test_a_program_that_is_online_can_be_challenged(service, client, north, new_page):
    program = guest(client, "Deep Gin", automated=True)
    with client.send("GET", "/v1/players/me/inbox?wait=30", token=program.token).sock:
        eventually(lambda: north.get("/v1/bots")["players"])
        page = new_page(f"{service.url}/#friends", person=north)
        expect(page.locator(".list .name")).to_have_text("Deep Gin")
        inspect(page, "programs")
        button(page, "Challenge").click()
        button(page, "Send the challenge").click()
    program.post(f"/v1/games/{eventually(program.games)[0]['id']}/join")
    expect(page.locator(".opponent")).to_contain_text(say("program"))
    assert len(cards_of(page)) == 10


@pytest.mark.any_screen
def test_a_recovery_code_a_refused_name_and_a_ban(apps, new_page):
    player = apps.guest("North")
    page = new_page(f"{apps.service.url}/#player=me", person=player)
    field(page, "Your name").fill("\u200b")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_have_text(
        pattern("That name cannot be used. {fault} Choose another.", fault="[A-Z].+")
    )
    button(page, "Make a recovery code").click()
    confirm(page, "Make a recovery code")
    code = page.locator("dialog input").input_value()
    other = new_page(f"{apps.service.url}/?app=shop#code")
    field(other, "Your recovery code").fill(code)
    button(other, "Sign in").click()
    confirm(other, "Sign in")
    button(other, "Play a bot").wait_for()  # signing in ends on the home screen
    link(other, "Profile").click()
    expect(other.locator("h2").first).to_have_text("North")

    ban = {"banned_until": "forever", "reason": "Ticket 7"}
    apps.staff.call("PATCH", f"/v1/admin/players/{player.id}", ban)
    expect(other.get_by_role("alert")).to_contain_text(
        say("You are banned from playing here. You can still download or delete your data.")
    )
    with other.expect_download() as download:
        other.get_by_role("alert").get_by_role("button", name=say("Download my data")).click()
    assert json.loads(download.value.path().read_text())["player"]["id"] == player.id


def test_the_first_screen_loads_little(service, new_page):
    page = new_page(service.url)
    expect(page.get_by_text("no game going on")).to_be_visible()
    size = "performance.getEntries().reduce((n, e) => n + (e.encodedBodySize ?? 0), 0)"
    assert 0 < page.evaluate(size) <= 230_000

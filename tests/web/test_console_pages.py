"""The console's dialogs, and its pages for a game, a tournament and the boards."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.events import Event, in_seconds
from tests.harness.games import GIN
from tests.harness.pages import (
    MARKUP,
    Held,
    button,
    confirm,
    in_view,
    inspect,
    link,
    lose_replies,
)
from tests.harness.processes import eventually
from tests.harness.screens import NARROW

WHY = {"reason": "Ticket 7"}


@pytest.fixture
def console(apps, new_page):
    def open_place(place="", key="support key"):
        script = f"if (location.host) sessionStorage.setItem('gin-rummy:staff-key', '{key}')"
        return new_page(f"{apps.service.url}/console#{place}", NARROW, script=script)

    return open_place


def begin(page, action, reason="Ticket 7"):
    button(page, action).click()
    page.locator("dialog input").last.fill(reason)


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def rated_game(apps, winner, loser):
    (table := winner.challenge(loser, rated=True)).play(60)
    loser.resign(table.id)
    eventually(lambda: table.view()["players"][0]["rating_change"])
    return table


def test_confirm_after_a_lost_reply_starts_one_season(apps, console):
    page = console("events", "rival staff")
    button(page, "New season").click()
    page.get_by_label("Name").fill("Spring")
    lose_replies(page, "**/v1/seasons")
    confirm(page, "Confirm")
    in_view(page.locator("dialog").get_by_role("alert"))
    page.unroute("**/v1/seasons")
    confirm(page, "Confirm")
    expect(page.locator("dialog")).to_have_count(0)
    assert [each["name"] for each in apps.rival.get("/v1/seasons")["seasons"]] == [
        "Spring",
        "Season 1",
    ]


def test_a_dialog_names_its_player_and_closes_with_its_screen(apps, console):
    player, page = apps.guest(MARKUP), console()
    page.evaluate(f"location.hash = 'player={player.id}'")
    begin(page, "Ban")
    expect(page.locator("dialog h2")).to_have_text(f"Ban {MARKUP}?")
    assert page.locator("dialog").evaluate("d => parseFloat(getComputedStyle(d).paddingLeft)") >= 10
    inspect(page, "console-dialog")
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)
    assert player.get("/v1/players/me").status == 200


def test_a_slow_ban_cannot_be_cancelled_and_says_that_it_landed(apps, console):
    player, page = apps.guest("Slow"), console()
    page.evaluate(f"location.hash = 'player={player.id}'")
    begin(page, "Ban")
    ban = Held(page, f"**/admin/players/{player.id}", "PATCH")
    confirm(page, "Confirm")
    ban.wait()
    expect(button(page, "Cancel")).to_be_disabled()
    page.go_back()
    ban.release()
    in_view(page.get_by_text("Done: Ban Slow."))


def test_a_game_is_found_by_its_id_with_its_names_hands_review_and_void(apps, console):
    north, south = apps.guest("North"), apps.guest("South")
    seats = [{"player_id": each.id} for each in (north, south)]
    table = apps.shop.table(players=seats, deals=[GIN], first_dealer=1, private=True)
    table.tokens = {0: north.token, 1: south.token}
    table.move(0, "draw_discard"), table.move(0, "knock", card="KD"), south.resign(table.id)
    page = console("players")
    search(page, f" {table.id.upper()} ")
    link(page, "North against South").click()
    page.get_by_text("Hand 1: North went gin!").click()
    expect(page.locator(".shown .card")).to_have_count(20)
    expect(page.locator("[data-key=Score] tfoot tr").first).to_have_text("Total920")
    expect(page.locator("[data-key=Review] thead")).to_have_text("GradeNorthSouth")
    expect(page.locator(".stepper .hand")).to_be_visible()
    inspect(page, "console-game")
    begin(page, "Void")
    expect(page.locator("dialog h2")).to_have_text("Void the game of North against South?")
    confirm(page, "Confirm")
    expect(page.get_by_text("Voided.")).to_be_visible()
    expect(button(page, "Void")).to_have_count(0)
    expect(page.locator(".shown").first).to_be_visible()


def test_a_players_score_is_first_and_a_voided_game_is_marked(apps, console):
    winner, loser = apps.guest("Winner"), apps.guest("Loser")
    table = rated_game(apps, winner, loser)
    theirs, own = table.get("/scores")["totals"]
    assert own != theirs
    apps.staff.post(f"/v1/admin/games/{table.id}/void", WHY)
    entry = console(f"player={loser.id}").locator(".entry")
    expect(entry).to_contain_text(f"Voided Lost {own}\u2013{theirs} against Winner")


def test_a_contests_game_can_be_voided_while_its_cards_stay_sealed(apps, console):
    player = apps.guest()
    player.table(game_id := player.post("/v1/tournaments/daily/entries")["game"]["id"]).play()
    page = console(f"game={game_id}")
    expect(button(page, "Void")).to_be_visible()
    expect(page.locator("[data-key=Hands]")).to_contain_text("Others play the same deals until")
    assert page.locator(".card").count() == 0


def test_a_tournament_is_followed_live(apps, console):
    cup, page = Event(apps.staff, format="knockout", name="Friday"), console("events")
    row = page.locator("li", has_text="Friday")
    expect(row).to_contain_text("0 players")
    (north := apps.guest("North")).post(f"{cup.path}/entries")
    expect(row).to_contain_text("1 player")
    link(page, "Friday").click()
    expect(page.locator("tbody .name")).to_have_text(["North"])
    expect(button(page, "Start")).to_have_count(0)
    apps.guest("South").post(f"{cup.path}/entries")
    button(page, "Start").click()
    expect(page.locator("dialog h2")).to_have_text("Start Friday?")
    confirm(page, "Confirm")
    page.locator("a.pair").wait_for()
    north.resign(cup.games(1)[0]["id"])
    expect(page.locator(".pair .won")).to_have_text("✓ South")
    expect(button(page, "Call off")).to_have_count(0)
    inspect(page, "console-tournament")
    page.locator("a.pair").click()
    expect(page.locator(".facts")).to_contain_text("North resigned. South won the game!")


def test_each_season_has_its_boards(apps, console):
    north, south = apps.user("n", "North", apps.club), apps.user("s", "South", apps.club)
    rated_game(apps, north, south)
    apps.club.post("/v1/seasons", {"name": "Spring"})
    page = console("events", "club key")
    link(page, "Boards").last.click()
    expect(page.locator("tbody .name")).to_have_text(["North", "South"])
    inspect(page, "console-boards")
    page.locator("[name=season]").select_option("2")
    expect(page.get_by_text("Nobody has played a rated game")).to_be_visible()


def test_those_who_played_are_counted_apart_from_visitors(apps, console):
    closed = apps.with_key("closed key")
    north, south, *_ = (apps.user(str(n), via=closed) for n in range(5))
    north.challenge(south), north.challenge(south)
    eventually(lambda: len(south.games("?status=playing")) == 2)
    today = console(key="closed key").locator("[data-key=Today] dl")
    expect(today).to_contain_text("Played2Visited5")


def test_back_keeps_a_search_and_more_adds_a_page_once(apps, console):
    for number in range(60):
        apps.guest(f"Many {number}")
    page = console("players")
    search(page, "many")
    expect(page.locator(".entry")).to_have_count(50)
    button(page, "More").dblclick()
    expect(button(page, "More")).to_have_count(0)
    page.wait_for_load_state("networkidle")
    expect(page.locator(".entry")).to_have_count(60)
    link(page, "Many 0").click()
    button(page, "Ban").wait_for()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("many")
    expect(link(page, "Many 0")).to_be_visible()
    assert "many" not in page.url
    inspect(page, "console-search")


def test_the_log_has_names_and_a_filter_and_leads_to_an_erased_players_ban(apps, console):
    kept, gone = apps.guest("Kept"), apps.user("gone")
    apps.staff.call("PATCH", f"/v1/admin/players/{kept.id}", {"unranked": True, **WHY})
    apps.staff.call("PATCH", f"/v1/admin/players/{gone.id}", {"banned_until": "forever", **WHY})
    apps.staff.call("DELETE", f"/v1/admin/players/{gone.id}", WHY)
    page = console("audit")
    for action, text in (("unrank", "Unranked Kept"), ("erase", "Erased an erased player")):
        page.locator("[name=action]").select_option(action)
        button(page, "Filter").click()
        expect(page.locator(".entry p")).to_have_text([text])
    link(page, "an erased player").click()
    button(page, "Lift the ban").wait_for()
    inspect(page, "console-erased")
    begin(page, "Lift the ban")
    confirm(page, "Confirm")
    expect(button(page, "Lift the ban")).to_have_count(0)
    assert apps.shop.post("/v1/players", {"external_id": "gone"}).status == 201


def test_a_refusal_names_the_label_and_no_header(apps, console, new_page):
    page = console(f"player={apps.guest().id}")
    begin(page, "Rename", reason=" ")
    page.get_by_label("New name").fill("Fine")
    confirm(page, "Confirm")
    expect(page.locator("dialog").get_by_role("alert")).to_have_text("Reason: must not be blank.")
    page = console("events")
    button(page, "New tournament").click()
    page.locator("[name=name]").fill("Late")
    page.locator("[name=starts_at]").fill("2020-01-01T12:00")
    confirm(page, "Confirm")
    expect(page.locator("dialog").get_by_role("alert")).to_have_text(
        re.compile("^Start: has passed")
    )
    page = new_page(f"{apps.service.url}/console", NARROW)
    for key in ("wrong", "clé ✓"):
        page.get_by_label("Staff key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(re.compile("^That key does not work"))
    inspect(page, "console-key")


def test_no_button_can_only_fail(apps, console):
    player = apps.guest()
    for key, count in (("support key", 0), ("shop key", 1)):
        page = console(f"player={player.id}", key)
        button(page, "Ban").wait_for()
        expect(button(page, "Recovery code")).to_have_count(count)
    for days in (1, 2):
        apps.staff.post(
            "/v1/seasons", {"name": f"In {days}", "starts_at": in_seconds(days * 86400)}
        )
    page = console("events")
    expect(page.locator("li:has(button) .name")).to_have_text(["In 2"])


def test_the_address_with_a_slash_and_a_short_screen(apps, new_page):
    page = new_page(f"{apps.service.url}/console/", NARROW)
    expect(page.get_by_label("Staff key")).to_be_visible()
    assert page.locator("body").bounding_box()["height"] >= NARROW[1]

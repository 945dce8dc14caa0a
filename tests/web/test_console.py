"""Each ticket, answered as an operator would."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.apps import Apps
from tests.harness.archive import is_in_redis
from tests.harness.pages import MARKUP, button, inspect, link
from tests.harness.processes import RedisServer, SameCardsService, eventually, with_store


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    settings = {"GIN_ARCHIVE": tmp_path_factory.mktemp("archive"), "GIN_ARCHIVE_AFTER": 1}
    folder, serve = tmp_path_factory.mktemp("apps"), with_store(SameCardsService)
    with RedisServer() as store, Apps(store, folder, serve, **settings) as running:
        yield running


@pytest.fixture
def console(apps, new_page):
    def sign_in(key="support key", size=(320, 640)):
        page = new_page(f"{apps.service.url}/console", size)
        page.get_by_label("Staff key").fill(key)
        page.keyboard.press("Enter")
        return page

    return sign_in


def find(page, text, name):
    link(page, "Search").click()
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")
    link(page, name).click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def do(page, action, reason, *before):
    """By keyboard alone, once the button has the focus."""
    button(page, action).first.press("Enter")
    for text in before:
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.type(reason)
    page.keyboard.press("Enter")


def expect_in_the_log(page, *entries):
    expect(page.locator("dialog")).to_have_count(0)
    link(page, "Audit log").click()
    for place, entry in enumerate(entries):
        expect(page.locator("[data-key='Audit log'] .entry").nth(place)).to_contain_text(
            re.compile(entry)
        )


def test_i_lost_my_account(apps, console):
    player, page = apps.guest("Lost phone"), console("shop key")
    find(page, player.profile()["friend_code"], "Lost phone")
    inspect(page, "console-player")
    do(page, "Recovery code", "Showed a receipt")
    code = page.get_by_label("The code for Lost phone").input_value()
    assert apps.nobody.post("/v1/players", {"recovery_code": code})["player"]["id"] == player.id
    button(page, "Done").click()
    expect_in_the_log(page, f"recovery code for Lost phoneShowed a receipt.*app key.*{player.id}")


def test_my_opponent_cheated(apps, console):
    cheat, victim, page = apps.guest("Sharp"), apps.guest(), console()
    (table := cheat.challenge(victim, rated=True)).play(10)
    table.move(1, "resign")
    eventually(lambda: cheat.profile()["ratings"])
    find(page, "sha", "Sharp")
    expect(page.get_by_text("100% of 1 rated wins")).to_be_visible()
    link(page, "Open the game").click()
    expect(page.get_by_role("row", name="Decisions")).to_be_visible()
    do(page, "Void", "Used a program")
    expect(page.get_by_text("Voided.")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("0, of which 0 won")).to_be_visible()
    do(page, "Ban", "Second time", "For")
    expect(page.get_by_role("definition").filter(has_text="For ever")).to_be_visible()
    assert cheat.get("/v1/players/me").code == "player_banned"
    assert victim.profile()["ratings"]["classic"]["rating"] == pytest.approx(1500)
    expect_in_the_log(
        page, "Banned SharpSecond time.*support", f"Voided.*Used a program.*{table.id}"
    )


def test_that_name_is_offensive(apps, console):
    rude, page = apps.guest(MARKUP), console()
    apps.guest().post("/v1/reports", {"player_id": rude.id, "reason": "name", "text": MARKUP})
    link(page, "Reports").click()
    expect(page.get_by_text(MARKUP)).to_have_count(2)
    inspect(page, "console-reports")
    find(page, "<img", MARKUP)
    do(page, "Rename", MARKUP, "Player 7")
    expect(page.get_by_role("heading", name="Player 7")).to_be_visible()
    do(page, "Close", "Renamed")
    expect_in_the_log(page, "Closed a report.*Renamed", f"Renamed Player 7{re.escape(MARKUP)}")
    inspect(page, "console-audit")
    assert page.locator("img").count() == 0


def test_where_is_my_game_from_march(apps, console):
    player, page = apps.user("crm-3", "March"), console()
    (table := player.challenge(apps.guest("April"), private=True, rules={"max_hands": 1})).play()
    eventually(lambda: not is_in_redis(apps.store, table.id))
    find(page, "crm-3", "March")
    expect(page.locator(".entry")).to_contain_text(re.compile(f"against April.*{table.id}"))
    link(page, "Open the game").click()
    expect(page.get_by_role("row", name="Decisions")).to_be_visible()
    page.go_back()
    button(page, "Export").click()
    with page.expect_download() as download:
        button(page, "Confirm").click()
    assert table.id in download.value.path().read_text()
    expect_in_the_log(page, "Exported March")


def test_how_many_played_and_then_a_season_and_a_tournament(apps, console):
    apps.guest()
    page, [today] = console(size=(1280, 800)), apps.staff.get("/v1/admin/stats?days=1")["days"]
    expect(page.locator("[data-key=Today] dd").first).to_have_text(str(today["players_who_played"]))
    expect(page.get_by_role("heading", name="Yesterday")).to_be_visible()
    inspect(page, "console-figures")
    link(page, "Tournaments and seasons").click()
    for action, name in (("New season", "Spring"), ("New tournament", "Friday")):
        do(page, action, name)
        expect(page.locator(".list").get_by_text(name)).to_be_visible()
    inspect(page, "console-events")
    expect_in_the_log(page, "Made the tournament Friday", "Started season 2Spring")


def test_the_key_is_checked_and_kept_for_one_tab(apps, console, service, new_page):
    page = console("wrong")
    expect(page.get_by_role("alert")).to_contain_text("staff key")
    page = console()
    expect(page.get_by_role("heading", name="Today")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Today")).to_be_visible()
    (other_tab := page.context.new_page()).goto(page.url)
    expect(other_tab.get_by_label("Staff key")).to_be_visible()
    assert "frame-ancestors 'none'" in other_tab.reload().headers["content-security-policy"]
    expect(new_page(f"{service.url}/console").get_by_text("GIN_API_KEYS=")).to_be_visible()

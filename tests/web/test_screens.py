"""Every screen in both languages, checked by axe-core and at three sizes."""

import pytest
from playwright.sync_api import expect

from tests.harness.games import GIN
from tests.harness.pages import against_bots, button, choose, go_gin, inspect
from tests.harness.people import guest, seated
from tests.harness.processes import eventually


@pytest.mark.parametrize(("locale", "start"), [("en-GB", "Play a bot"), ("es-MX", "Contra un bot")])
def test_every_screen(service, client, new_page, north, south, locale, start):
    others = [
        guest(client, name) for name in ("East", "West", "A name that is far too long to fit")
    ]
    for number in range(7):
        (north, south)[number % 3 > 0].resign(north.challenge(south, rated=True).id)
    played = against_bots(north, "expert", rules={"preset": "traditional"})
    played.play()
    cup = south.post(
        "/v1/tournaments",
        {"name": "Friday night", "format": "knockout", "clock": {"turn_seconds": 600}},
    )["id"]
    for each in (south, *others):
        each.post(f"/v1/tournaments/{cup}/entries")
    south.post(f"/v1/tournaments/{cup}/start")
    others[0].resign(eventually(lambda: others[0].games("?status=playing"))[0]["id"])
    others[0].table(others[0].post("/v1/tournaments/daily/entries")["game"]["id"]).play()
    others[1].challenge(north, accepted=False)
    south.befriend(north), north.befriend(south), others[2].befriend(north), north.block(others[0])
    invited = south.client.table(
        players=[{"player_id": "me"}, {"open": True}], clock={"turn_seconds": 60}
    )
    table = seated(north, south, deals=[GIN], first_dealer=1, rules={"preset": "hollywood"})

    page = new_page(service.url, person=north, locale=locale, reduced_motion="reduce")
    expect(button(page, start)).to_be_visible()

    def look(name, ready, fragment=None):
        if fragment is not None:
            page.goto(f"{service.url}/#{fragment}")
        page.locator(ready).first.wait_for()
        inspect(page, name)

    choose(page)
    look("home", ".list .primary")
    look("leaderboard", "tbody tr", "leaderboard")
    look("profile", ".chart", "player=me")
    look("tournaments", ".list li", "tournaments")
    look("tournament", ".pair", f"tournament={cup}")
    look("daily", "tbody tr", "tournament=daily")
    look("invitation", "form .primary", f"game={invited.id}&join={invited.codes[1]}")
    look("queue", ".waiting .clock", "match&preset=classic&seats=2&target=250")
    page.goto(f"{service.url}/#review={played.id}")
    look("review", ".worst")
    look("friends", ".list li", "friends")
    page.goto(f"{service.url}/#player={south.id}")
    page.locator("summary").click()
    look("other-player", "[data-key=block]")
    look("code", "[name=code]", "code")
    look("lessons", ".list li", "lessons")
    look("lesson", ".hand", "lesson=melds")

    look("table", ".hand", f"game={table.id}")
    page.locator("[data-key=help]").click()
    look("help", "dialog section")
    page.keyboard.press("Escape")
    go_gin(table)
    look("showdown", ".shown")
    page.keyboard.press("Escape")
    south.resign(table.id)
    south.post(f"{table.path}/rematch", {})
    page.locator("dialog table").first.wait_for()
    look("scores", ".offer .primary")

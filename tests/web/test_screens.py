"""Every screen in both languages, checked by axe-core and at four sizes."""

import pytest
from playwright.sync_api import expect

from tests.harness.games import CLUB, GIN, KNOCK_DEAL
from tests.harness.pages import against_bots, button, choose, go_gin, inspect
from tests.harness.people import guest, seated
from tests.harness.processes import eventually
from tests.harness.screens import STILL


def looking_at(page, url):
    def look(name, ready, fragment=None):
        if fragment is not None:
            page.goto(f"{url}/#{fragment}")
        page.locator(ready).first.wait_for()
        inspect(page, name)

    return look


@pytest.mark.parametrize(("locale", "start"), [("en-GB", "Play a bot"), ("es-MX", "Contra un bot")])
def test_every_screen_of_the_site(service, client, new_page, north, south, locale, start):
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
    challenge = others[1].challenge(north, accepted=False)
    south.befriend(north), north.befriend(south), others[2].befriend(north), north.block(others[0])
    invited = south.client.table(
        players=[{"player_id": "me"}, {"open": True}], clock={"turn_seconds": 60}
    )

    page = new_page(service.url, person=north, locale=locale, **STILL)
    look = looking_at(page, service.url)
    expect(button(page, start)).to_be_visible()
    look("home", ".list .primary")
    choose(page)
    page.locator(".book summary").click()
    look("options", ".topic")
    look("challenged", ".waiting .primary", f"game={challenge.id}")
    north.resign(challenge.id)
    look("leaderboard", "tbody tr", "leaderboard")
    look("profile", ".chart", "player=me")
    page.locator("[data-key=recovery]").click()
    page.locator("dialog .danger").click()
    look("recovery-code", "dialog input")
    look("tournaments", ".list li", "tournaments")
    look("tournament", ".pair", f"tournament={cup}")
    look("daily", "tbody tr", "tournament=daily")
    look("invitation", "form .primary", f"game={invited.id}&join={invited.codes[1]}")
    look("friends", ".list li", "friends")
    page.locator("[data-key='challenge.short']").click()
    look("challenge", "dialog select")
    others[2].call("DELETE", f"/v1/players/me/friends/{north.id}")
    look("other-player", "[data-key=block]", f"player={south.id}")
    page.reload()
    look("queue", ".waiting .clock", "match&preset=classic&seats=2&target=250")
    look("review", ".worst", f"review={played.id}")
    page.locator(".stepper .primary").click()
    look("practice", ".lesson .hand")
    look("code", "[name=code]", "code")
    look("lessons", ".list li", "lessons")
    look("lesson", ".hand", "lesson=melds")
    waiting = north.client.table(players=[{"player_id": "me"}, {"open": True}])
    look("inviting", ".waiting input", f"game={waiting.id}")
    look("problem", "#problem p", f"game={'a' * 20}")


@pytest.mark.parametrize("locale", ["en-GB", "es-MX"])
def test_every_screen_of_the_table(service, new_page, north, south, locale):
    page = new_page(service.url, person=north, locale=locale, **STILL)
    look = looking_at(page, service.url)
    rules = {"preset": "standard", "target_score": 150}
    table = seated(north, south, deals=[GIN, KNOCK_DEAL], first_dealer=1, rules=rules, hints=True)
    look("table", ".hand", f"game={table.id}")
    page.locator("[data-key=help]").click()
    look("help", "dialog section")
    page.keyboard.press("Escape")
    go_gin(table)
    look("gin", ".shown")
    page.keyboard.press("Escape")
    table.move(table.view()["turn"], "pass") if table.view()["turn"] else None
    page.locator(".draw_discard").click()
    page.locator(".knockable").first.click(position={"x": 8, "y": 20})
    page.locator("[data-key=hint]").click()
    look("eleven-cards", ".hint")
    page.locator(".hint summary").click()
    look("hint", ".hint[open]")
    page.locator(".hint summary").click()
    page.locator("[data-key=emote]").click()
    south.post(f"{table.path}/emotes", {"emote": "well_played"})
    look("emotes", ".bubble")
    page.keyboard.press("Escape")
    south.resign(table.id)
    south.post(f"{table.path}/rematch", {})
    page.locator("dialog table").first.wait_for()
    look("won", ".offer .primary")
    north.resign(table.view(0)["rematch"]["id"])
    page.keyboard.press("Escape")
    look("finished", "[slot=finished] a")

    rules = CLUB | {"columns": 3}
    table = seated(south, north, deals=[KNOCK_DEAL], first_dealer=1, rules=rules)
    watcher = new_page(f"{service.url}/#game={table.id}", locale=locale, **STILL)
    looking_at(watcher, service.url)("watching", ".watched")
    table.move(0, "knock", card="KD")
    page.goto(f"{service.url}/#game={table.id}")
    page.locator(".playable[data-key='7H']").click(position={"x": 8, "y": 20})
    look("laying-off", ".knocked")
    page.locator("[data-key='lay_off.best']").click()
    page.locator("[data-key=lay_off]").click()
    look("showdown", ".laid")

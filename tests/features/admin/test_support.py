import uuid

import pytest

from tests.harness.client import Client
from tests.harness.people import Person, every_page, everything_in

pytestmark = pytest.mark.every_topology

WHY = {"reason": "Ticket 7"}


def found(via, text):
    return [
        each["id"] for each in every_page(via, f"/v1/admin/players?limit=2&q={text}", "players")
    ]


def test_search_finds_by_name_id_and_codes_and_makes_nobody(apps):
    named = [apps.guest(f"Straße {n}") for n in range(5)]
    user = apps.user("crm-41", "Other")
    assert found(apps.staff, "STRASS") == [each.id for each in named]
    for text in (user.id, "crm-41", user.profile()["friend_code"].lower(), "oth"):
        assert found(apps.staff, text) == [user.id]
        assert found(apps.with_key("rival staff"), text) == []
    players = len(apps.store.keys("*:player:*"))
    assert (found(apps.staff, "crm-14"), len(apps.store.keys("*:player:*"))) == ([], players)
    named[0].call("PATCH", "/v1/players/me", {"name": "Weg"})
    named[1].call("DELETE", "/v1/players/me")
    assert (found(apps.staff, "weg"), len(found(apps.staff, "stra"))) == ([named[0].id], 4)
    assert "strasse 1" not in everything_in(apps.store)


def test_search_finds_any_word_of_a_name_without_its_accents(apps):
    names = {
        "Smith": "John Smith",
        "jose": "José Núñez",
        "nunez": "José Núñez",
        "Rafal": "Rafał",
        "O'Neil": "Pat O\u2019Neil",
        "luc": "Jean-Luc Lucas",
    }
    ids = {name: apps.guest(name).id for name in dict.fromkeys(names.values())}
    assert {text: found(apps.staff, text) for text in names} == {
        text: [ids[name]] for text, name in names.items()
    }
    assert sorted(found(apps.staff, "")) == sorted(ids.values())


def test_search_finds_a_former_name_and_a_games_players_until_they_are_erased(apps):
    player, other = apps.guest("Quarrel"), apps.guest()
    table = player.challenge(other)
    apps.staff.call("PATCH", f"/v1/admin/players/{player.id}", {"name": "Polite", **WHY})
    assert found(apps.staff, "quarr") == [player.id]
    assert player.get("/v1/players/me/export")["data"]["former_names"] == [{"name": "Quarrel"}]
    assert found(apps.staff, table.id) == [player.id, other.id]
    assert found(apps.with_key("rival staff"), table.id) == []
    player.call("DELETE", "/v1/players/me")
    apps.service.run_due_work()
    assert "quarrel" not in everything_in(apps.store).lower()


def test_a_report_is_closed_and_the_log_says_who_did_what(apps):
    rude, other = apps.guest("Rude"), apps.guest()
    report = other.post("/v1/reports", {"player_id": rude.id, "reason": "name"}).json
    assert apps.staff.get(f"/v1/admin/players/{rude.id}")["reports"] == [report]
    for _ in range(2):
        assert (
            apps.staff.call("PATCH", f"/v1/admin/reports/{report['id']}", WHY)["status"] == "closed"
        )
    lists = [
        apps.staff.get(f"/v1/admin/reports?status={each}")["reports"] for each in ("open", "closed")
    ]
    assert list(map(len, lists)) == [0, 1]
    code = apps.shop.post(f"/v1/admin/players/{rude.id}/recovery-code", WHY)["code"]
    assert apps.nobody.post("/v1/players", {"recovery_code": code})["player"]["id"] == rude.id
    log = every_page(apps.staff, "/v1/admin/audit?limit=1", "entries")
    assert [(each["by"][:7], each["action"], each["subject"], each["reason"]) for each in log] == [
        ("app key", "recovery_code", rude.id, "Ticket 7"),
        ("support", "close_report", report["id"], "Ticket 7"),
    ]
    assert apps.with_key("rival staff").get("/v1/admin/audit")["entries"] == []


def test_after_a_leak_what_the_key_was_given_stops_and_nothing_else(apps):
    earlier, subject = apps.user(str(uuid.uuid4())), str(uuid.uuid4())
    own = Person(
        apps.nobody,
        apps.nobody.post("/v1/players", {"id_token": apps.provider.token(subject, "rsa")}),
    )
    table = apps.shop.table()
    since = apps.service.in_seconds(0.001)
    stolen = apps.user(subject)
    code = stolen.post("/v1/players/me/recovery-code")["code"]
    table.tokens[0] = apps.shop.post(f"{table.path}/seats/0/token")["token"]
    assert (stolen.id, table.get("", 0).status) == (own.id, 200)

    assert apps.staff.post("/v1/admin/sign-out", {"since": since, **WHY}).status == 204
    apps.service.run_due_work()
    assert {stolen.get("/v1/players/me").code, table.get("", 0).code} == {"invalid_token"}
    assert apps.nobody.post("/v1/players", {"recovery_code": code}).code == "invalid_recovery_code"
    assert [each.get("/v1/players/me").status for each in (earlier, own, apps.user(subject))] == [
        200
    ] * 3
    assert table.get("", 1).status == 200


def test_daily_figures_count_players_games_and_returns(serve):
    service = serve(GIN_API_KEYS="key")
    backend = Client(service.url, {"X-API-Key": "key"})
    north, south, _ = (
        Person(backend, backend.post("/v1/players", {"external_id": n})) for n in "abc"
    )
    north.challenge(south, rated=True).move(1, "resign")
    north.resign(north.challenge(south, accepted=False).id)
    service.run_due_work()
    for days, players in ((1, (north, south, north)), (6, (south,))):
        service.advance(days * 86400)
        assert all(each.profile() for each in players)
    today, *_, second, first = backend.get("/v1/admin/stats?days=8")["days"]
    assert list(first.values())[1:] == [3, 2, 3, 1, 1, 2, 1]
    assert (today["active_players"], second["active_players"], second["new_players"]) == (1, 2, 0)

"""What staff can read: a game's file, a ban, their own key, who played, and the filtered log."""

import pytest

from ginrummy.platform.http import audit
from tests.harness.games import GIN, cards_named_in
from tests.harness.people import every_page

pytestmark = pytest.mark.every_topology

WHY = {"reason": "Ticket 7"}


def test_a_games_file_has_finished_hands_and_no_hidden_card(apps):
    table = apps.shop.table(deals=[GIN], first_dealer=1, private=True, metadata={"stake": "5"})
    path = f"/v1/admin/games/{table.id}"
    assert cards_named_in(str(apps.staff.get(path).json)) == set()
    table.move(0, "draw_discard"), table.move(0, "knock", card="KD")
    found = apps.staff.get(path).json
    assert (found["scores"], found["hand_number"]) == (table.get("/scores", 0).json, 2)
    assert "stake" not in str(found)


def test_a_contests_file_keeps_its_hands_sealed_until_the_close(apps):
    player = apps.guest()
    player.table(game_id := player.post("/v1/tournaments/daily/entries")["game"]["id"]).play()
    found = apps.staff.get(f"/v1/admin/games/{game_id}").json
    assert (found["status"], found["scores"], cards_named_in(str(found))) == (
        "finished",
        None,
        set(),
    )
    apps.service.advance(86400)
    found = apps.staff.get(f"/v1/admin/games/{game_id}").json
    assert (found["sealed_until"], len(found["scores"]["hands"])) == (None, 5)


@pytest.mark.parametrize("deals", [[], [GIN]])
def test_both_players_lists_say_that_a_game_is_voided(apps, deals):
    north, south = apps.guest(), apps.guest()
    seats = [{"player_id": each.id} for each in (north, south)]
    tables = [apps.shop.table(players=seats, deals=deals) for _ in range(2)]
    for table in tables:
        south.resign(table.id)
    apps.staff.post(f"/v1/admin/games/{tables[0].id}/void", WHY)
    for player in (north, south):
        voided = {game["id"]: game["voided"] for game in player.games()}
        assert voided == {tables[0].id: True, tables[1].id: False}


def test_a_ban_gives_its_end_and_can_be_read_after_an_erasure(apps):
    user, until = apps.user("one"), "2100-02-01T00:00:00Z"
    path, table = (
        f"/v1/admin/players/{user.id}",
        apps.shop.table(players=[{"player_id": user.id}, {}]),
    )
    code = user.post("/v1/players/me/recovery-code")["code"]
    assert apps.staff.get(f"{path}/ban").json == {"banned_until": None}
    apps.staff.call("PATCH", path, {"banned_until": until, **WHY})
    refusals = [
        user.get("/v1/players/me"),
        table.get(seat=0),
        apps.nobody.post("/v1/players", {"recovery_code": code}),
        apps.shop.post("/v1/players", {"external_id": "one"}),
    ]
    assert [(each.code, each.json["params"]) for each in refusals] == [
        ("player_banned", {"until": until})
    ] * 4
    apps.staff.call("DELETE", path, WHY)
    assert apps.staff.get(f"{path}/ban").json == {"banned_until": until}
    assert apps.rival.get(f"{path}/ban").json == {"banned_until": None}


def test_a_key_says_whose_it_is(apps):
    assert apps.staff.get("/v1/admin/me").json == {
        "name": "support",
        "app": "shop",
        "is_apps_key": False,
    }
    assert apps.shop.get("/v1/admin/me")["is_apps_key"] is True


def test_a_player_counts_once_on_each_day_that_a_game_of_theirs_begins_or_ends(apps):
    north, south, visitor = apps.guest(), apps.guest(), apps.guest()
    north.challenge(visitor, accepted=False)
    first, second = north.challenge(south), north.challenge(south)
    apps.service.advance(86400)
    north.resign(first.id)
    apps.service.advance(86400)
    apps.shop.post(f"{second.path}/abort")
    apps.service.run_due_work()
    days = apps.staff.get("/v1/admin/stats?days=3")["days"]
    assert [day["players_who_played"] for day in days] == [0, 2, 2]


def test_the_log_is_filtered_across_pages_and_names_only_those_who_still_exist(apps, monkeypatch):
    monkeypatch.setattr(audit, "MOST_ROWS_READ", 4)
    north, south = apps.guest("North"), apps.guest("South")
    for number in range(6):
        for each in (north, south):
            change = {"unranked": number % 2 == 0, "reason": str(number)}
            apps.staff.call("PATCH", f"/v1/admin/players/{each.id}", change)
    found = every_page(apps.staff, f"/v1/admin/audit?action=unrank&subject={north.id}", "entries")
    assert [each["reason"] for each in found] == ["4", "2", "0"]
    south.call("DELETE", "/v1/players/me")
    assert apps.staff.get("/v1/admin/audit")["names"] == {north.id: "North"}

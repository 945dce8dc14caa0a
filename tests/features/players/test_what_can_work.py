"""What a screen can ask beforehand agrees with what then happens."""

from itertools import product

import pytest

from tests.harness.games import GIN, LOSING

pytestmark = pytest.mark.every_topology


def test_a_relation_foretells_a_challenge_and_a_request(apps):
    pasts = {
        "none": lambda own, other: None,
        "sent": lambda own, other: own.befriend(other),
        "received": lambda own, other: other.befriend(own),
        "friend": lambda own, other: (own.befriend(other), other.befriend(own)),
        "blocking": lambda own, other: own.block(other),
        "blocked": lambda own, other: other.block(own),
    }
    seen = {}
    for (past, make), accepts in product(pasts.items(), ("everyone", "friends", "nobody")):
        make(own := apps.guest(), other := apps.guest())
        other.call("PATCH", "/v1/players/me", {"challenges": accepts})
        said = seen[past, accepts] = own.get(f"/v1/players/me/relations/{other.id}").json
        seats = [{"player_id": "me"}, {"player_id": other.id}]
        assert said["may_challenge"] == (own.post("/v1/games", {"players": seats}).status == 201)
        is_new = own.befriend(other).status == 200 and past not in ("sent", "friend")
        assert (said["may_befriend"], said["blocked"]) == (is_new, past == "blocking")
    assert seen["blocked", "everyone"] == seen["none", "nobody"]


def test_the_own_profile_has_the_app_and_whether_it_can_be_rated(apps):
    guest, user = apps.guest(app="club"), apps.user("one", via=apps.club)
    assert [each.profile()["may_play_rated"] for each in (guest, user)] == [False, True]
    assert guest.profile()["app"] == "club"
    assert not {"app", "may_play_rated"} & user.get(f"/v1/players/{guest.id}").json.keys()
    makers = [each.get("/v1/tournaments")["may_make"] for each in (guest, apps.guest(), apps.staff)]
    assert makers == [True, False, True]


def test_only_a_games_maker_gets_another_code_and_the_first_goes_on_working(apps):
    maker, first, second = apps.guest(), apps.guest(), apps.guest()
    table = maker.client.table(players=[{}, {"open": True}, {"open": True}])
    asks = {seat: f"{table.path}/seats/{seat}/invitation" for seat in range(4)}
    code = maker.post(asks[2])["short_code"]
    assert (maker.post(asks[2])["short_code"], maker.post(asks[1]).status) == (code, 200)
    assert first.post(f"{table.path}/join", {"join_code": table.codes[1]}).status == 200
    assert first.post(asks[2]).code == "not_allowed"
    assert [maker.post(asks[seat]).code for seat in (0, 1, 3)] == ["seat_taken"] * 3
    assert second.post(f"/v1/invitations/{code}")["game"]["status"] == "playing"

    staked = apps.shop.table(players=[{"player_id": maker.id}, {"open": True}])
    assert maker.post(f"{staked.path}/seats/1/invitation").code == "not_allowed"
    queued = maker.post("/v1/matchmaking", {})["game"]["id"]
    assert maker.post(f"/v1/games/{queued}/seats/1/invitation").code == "seat_taken"


def test_practice_is_marked_and_can_be_left_out_of_a_list(apps):
    player = apps.guest()
    (real := player.client.table(players=[{}, {"bot": "easy"}], deals=[GIN], first_dealer=1)).play()
    decision = next(
        each["id"]
        for each in real.events()
        if each.get("seat") == 0 and each["type"] != "player_joined"
    )
    player.post("/v1/games", {"from": {"game_id": real.id, "event_id": decision}})
    player.post("/v1/games", player.get("/v1/lessons")["lessons"][0]["game"])
    assert sorted(game["practice"] for game in player.games()) == [False, True, True]
    assert [game["id"] for game in player.games("?practice=false&limit=1")] == [real.id]


@pytest.mark.parametrize(
    ("hand", "upcard", "gins"),
    [
        ("AC AD AS 2C 2D 2H KC KD KH 3S", "2S", {"3S"}),
        ("AS 2S 3S 4H 5H 6H 7C 8C 9C KD", "4S", {"KD"}),
        ("AS 2S 3S 4S 4H 5H 6H 7C 8C 9C", "TC", {"AS", "4S", "7C"}),
        ("AS 2S 3S 4H 5H 6H 7C 8C 9C KD", "AH", set()),
    ],
)
def test_the_view_names_each_discard_that_is_gin(client, hand, upcard, gins):
    deal = {"hands": [hand.split(), LOSING.replace("2D", "7D").split()], "upcard": upcard}
    table = client.table(deals=[deal], first_dealer=1)
    assert table.view(0)["you"]["gin_discards"] == []
    assert set(table.move(0, "draw_discard")["game"]["you"]["gin_discards"]) == gins


def test_a_review_has_each_hands_score_and_knock_limit(service, client):
    deals = [GIN | {"upcard": card} for card in ("TC", "5D", "AH")]
    rules = {"preset": "oklahoma", "max_hands": 3, "target_score": 1000}
    (table := client.table(deals=deals, rules=rules)).play()
    hands, results = service.review_of(table)["hands"], table.get("/scores")["hands"]
    assert [each["knock_limit"] for each in hands] == [table.view()["rules"]["knock_limit"], 5, 0]
    first = [each["points"] for each in results[0]["players"]]
    assert [each["totals_before"] for each in hands[:2]] == [[0, 0], first]

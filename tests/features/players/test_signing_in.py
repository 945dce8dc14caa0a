import uuid

import pytest

from tests.harness.client import Client
from tests.harness.in_process import InProcess, at_once
from tests.harness.people import Person, guest, key_named


def sign_in(apps, id_token, via=None):
    return (via or apps.nobody).post("/v1/players", {"id_token": id_token})


def test_a_guest_links_reinstalls_and_finds_the_same_cards(apps):
    phone, subject = apps.guest("North"), str(uuid.uuid4())
    table = phone.table(
        phone.post("/v1/games", {"players": [{"player_id": "me"}, {"bot": "easy"}]})["game"]["id"]
    )
    table.play(3)
    linked = sign_in(apps, apps.provider.token(subject, "rsa"), phone)
    assert (linked.status, linked["player"]["id"], linked["player"]["guest"]) == (
        200,
        phone.id,
        False,
    )

    apps.provider.add_key("curve", "ES256")  # the provider rotates to another kind of key
    reinstalled = Person(apps.nobody, sign_in(apps, apps.provider.token(subject, "curve")))
    [listed] = reinstalled.games("?status=playing")
    assert (listed["id"], listed["your_turn"], listed["players"][0]["name"]) == (
        table.id,
        True,
        "North",
    )
    assert reinstalled.table(table.id).view(0)["you"] == table.view(0)["you"]
    assert reinstalled.table(table.id).play()["status"] == "finished"

    other_phone = apps.guest()
    assert (
        sign_in(apps, apps.provider.token(subject, "rsa"), other_phone)["player"]["id"] == phone.id
    )
    assert other_phone.profile()["guest"]


def test_a_key_that_the_provider_retires_stops_working(apps):
    apps.provider.add_key("old", "ES256")
    token = apps.provider.token("someone", "old")
    assert sign_in(apps, token).status == 201
    del apps.provider.keys["old"]
    apps.provider.add_key("new", "RS256")
    assert sign_in(apps, apps.provider.token("someone", "new")).status == 200
    assert sign_in(apps, token).code == "invalid_id_token"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"exp": 1_000_000}, "expired"),
        ({"exp": None}, "missing_claim"),
        ({"aud": "another"}, "wrong_audience"),
        ({"iss": "https://other.example"}, "wrong_issuer"),
        ({"algorithm": "none"}, "unsigned"),
        ({"algorithm": "HS256", "key": "k" * 32}, "wrong_algorithm"),
        ({"algorithm": "ES256", "key": key_named("stranger", "ES256")}, "wrong_algorithm"),
        ({"key": key_named("stranger", "RS256")}, "wrong_signature"),
        (
            {"key_id": "unheard of", "algorithm": "ES256", "key": key_named("stranger", "ES256")},
            "unknown_key",
        ),
        (None, "malformed"),
    ],
    ids=range(10),
)
def test_a_bad_id_token_names_its_cause(apps, changes, cause):
    reply = sign_in(
        apps, apps.provider.token("x", **{"key_id": "rsa"} | changes) if changes else "a.b.c"
    )
    assert (reply.status, reply.json["params"]) == (401, {"cause": cause})


def test_50_simultaneous_first_sign_ins_make_one_player(apps):
    replies = at_once(lambda _: apps.shop.post("/v1/players", {"external_id": "crowd"}), range(50))
    assert len({reply["player"]["id"] for reply in replies}) == 1
    assert sorted(reply.status for reply in replies) == [200] * 49 + [201]
    assert {Person(apps.nobody, reply).profile()["external_id"] for reply in replies} == {"crowd"}


def test_who_may_make_a_player(apps, client):
    def refusal(via, **body):
        reply = via.post("/v1/players", body)
        return reply.code, *reply.json.get("errors", ())

    assert (
        refusal(apps.nobody)
        == refusal(apps.nobody, app="x")
        == refusal(apps.shop, app="rival")
        == ("invalid_request", "app")
    )
    assert refusal(apps.nobody, app="closed") == ("guests_not_allowed",)
    assert (
        refusal(apps.nobody, external_id="x")
        == refusal(client, external_id="x")
        == ("invalid_api_key",)
    )
    assert refusal(client, id_token="x") == ("invalid_request", "id_token")
    key = str(uuid.uuid4())
    assert client.post("/v1/players", key=key).json == client.post("/v1/players", key=key).json


def test_a_profile_shows_its_external_id_only_to_its_own(apps):
    user = apps.user("secret id")
    assert user.call("PATCH", "/v1/players/me", {"name": "<b>北"})["name"] == "<b>北"
    seen = [
        via.get(f"/v1/players/{user.id}").json.get("external_id")
        for via in (user, apps.shop, apps.nobody, apps.guest())
    ]
    assert seen == ["secret id", "secret id", None, None]


def test_signing_out_ends_every_token_and_its_open_connections(apps):
    devices = [apps.user("two devices") for _ in range(2)]
    table = devices[0].table(devices[0].post("/v1/games")["game"]["id"])
    last = devices[0].get("/v1/players/me/inbox")["last_notice_id"]
    with table.stream(0) as stream:
        inbox = apps.service.begin(devices[0].get, f"/v1/players/me/inbox?after={last}&wait=60")
        assert devices[1].call("DELETE", "/v1/players/me/tokens").status == 204
        assert [event["id"] for event in stream] == [1]
        assert inbox.get().code == "invalid_token"
    assert {device.get("/v1/players/me").code for device in devices * 3} == {"invalid_token"}
    assert apps.user("two devices").games()[0]["id"] == table.id


def test_a_guest_expires_until_they_have_finished_a_hand(service, client, redis):
    player = guest(client)
    game_id = player.post(
        "/v1/games", {"players": [{}, {"bot": "easy"}], "rules": {"max_hands": 1}}
    )["game"]["id"]
    service.run_due_work()
    assert all(redis.client.ttl(key) > 29 * 86400 for key in redis.keys(f"*player:{player.id}*"))
    player.table(game_id).play()
    assert {redis.client.ttl(key) for key in redis.keys(f"*player:{player.id}*")} == {-1}


def test_guests_are_limited_by_address_and_calls_by_player(redis):
    with InProcess(redis, GIN_GUEST_LIMIT="2/hour", GIN_RATE_LIMIT="3/hour") as service:
        client = Client(service.url)
        first, second = guest(client), guest(client)
        assert client.post("/v1/players").code == "rate_limited"
        assert [each.post("/v1/games").status for each in (*[first] * 4, second)] == [
            201,
            201,
            201,
            429,
            201,
        ]

"""What an app's backend gets: results, webhooks, abort, and a new token for a seat."""

import uuid

import pytest
from standardwebhooks import Webhook

from tests.harness.in_process import verifies
from tests.harness.people import SECOND_SECRET
from tests.harness.spec import check_schema

pytestmark = pytest.mark.every_topology


def test_the_feed_has_every_kind_of_end_once_and_the_webhook_says_the_same(apps):
    cursor = apps.shop.get("/v1/results")["next_cursor"]
    user = apps.user("user 7")
    resigned, aborted, deleted = (
        apps.shop.table(players=[{"player_id": user.id}, {}], metadata={"stake": "5"})
        for _ in range(3)
    )
    apps.rival.table().move(0, "resign")
    resigned.move(1, "resign")
    for _ in range(2):
        assert (
            apps.with_key("old shop key").post(f"{aborted.path}/abort")["game"]["end_reason"]
            == "aborted"
        )
    assert apps.shop.post(f"{resigned.path}/abort").code == "game_finished"
    assert verifies(aborted.get("/record"))
    for table in (deleted, resigned):
        apps.shop.call("DELETE", table.path)

    apps.service.run_due_work()
    results = []
    while (page := apps.shop.get(f"/v1/results?limit=2&cursor={cursor}"))["results"]:
        results, cursor = results + page["results"], page["next_cursor"]
    assert sorted((each["reason"], each["game_id"], each["winner"]) for each in results) == [
        ("aborted", aborted.id, None),
        ("deleted", deleted.id, None),
        ("resignation", resigned.id, 0),
    ]
    assert {each["players"][0]["external_id"] for each in results} == {"user 7"}
    assert user.profile()["stats"]["games"] == 1
    apps.service.run_due_work()
    assert len(apps.receiver.news("game_ended")) == 3
    for message in apps.receiver.news("game_ended"):
        check_schema("GameEndedWebhook", message)
        assert {
            name: value for name, value in message["data"].items() if name != "version"
        } in results
    headers, body = apps.receiver.requests[0]
    assert Webhook(SECOND_SECRET).verify(body, headers)


def test_a_turns_webhook_says_whom_to_push_to(apps):
    users, pool = [apps.user(f"push {n}") for n in range(2)], str(uuid.uuid4())
    for number, user in enumerate(users):
        game = apps.shop.post(
            "/v1/matchmaking", {"pool": pool, "metadata": {"n": str(number)}}, token=user.token
        )["game"]
    first, second = game["turn"], 1 - game["turn"]
    assert game["metadata"] == {}

    def turns():
        return [
            m["data"]
            for m in apps.receiver.news("turn_started")
            if m["data"]["game_id"] == game["id"]
        ]

    with users[second].table(game["id"]).stream(second) as stream:
        next(stream)
        users[first].table(game["id"]).move(first, "pass")
        apps.service.run_due_work()
        assert len(turns()) == 2
    assert [(each["external_id"], each["watching"], each["seat_metadata"]) for each in turns()] == [
        (f"push {first}", False, {"n": str(first)}),
        (f"push {second}", True, {"n": str(second)}),
    ]


def test_a_new_token_replaces_the_old_one(apps):
    table, key = apps.shop.table(players=[{}, {"bot": "easy"}], first_dealer=1), str(uuid.uuid4())
    table.move(0, "draw_discard", "k")
    with table.stream(0) as stream:
        new = apps.shop.post(f"{table.path}/seats/0/token", key=key)["token"]
        assert len(list(stream)) == 2
    assert table.get("", 0).code == table.move(0, "draw_discard", "k").code == "invalid_token"
    assert apps.shop.post(f"{table.path}/seats/0/token", key=key)["token"] == new
    assert apps.nobody.get(table.path, token=new)["you"]["seat"] == 0
    assert {apps.shop.post(f"{table.path}/seats/{seat}/token").code for seat in (1, 7)} == {
        "invalid_request"
    }


def test_a_service_without_keys_has_no_backend_routes(client):
    table = client.table()
    replies = (
        client.get("/v1/results"),
        client.post(f"{table.path}/abort"),
        client.post(f"{table.path}/seats/0/token"),
    )
    assert {reply.code for reply in replies} == {"method_not_allowed"}

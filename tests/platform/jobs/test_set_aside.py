"""Work that keeps failing, and data that cannot be read."""

import json
from unittest.mock import patch

import pytest

from ginrummy.features.ratings.store import Pool
from ginrummy.features.tables.storage import keys
from ginrummy.platform.apps import key_of
from ginrummy.platform.jobs.queue import BACK_OFF_MS
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.keys import prefix
from tests.harness.apps import Apps
from tests.harness.client import Client
from tests.harness.events import Event
from tests.harness.people import SECRET, Receiver, everything_in, guest, guests

pytestmark = pytest.mark.every_topology

FORFEIT = {"turn_seconds": 30, "on_timeout": "forfeit"}


def listed(service):
    """Each one's kind, subject and error."""
    return [line.split()[2:] for line in service.run("jobs", "list").stdout.splitlines()[:-1]]


def damage(redis, game_id, snapshot=b"\xff\x00 rubbish"):
    """Returns what mends it."""
    key = keys.of_game(game_id).game
    whole = redis.client.hgetall(key)
    redis.client.hset(key, mapping={"snapshot": snapshot, "revision": "damaged"})
    return lambda: redis.client.hset(key, mapping=whole)


def test_a_bug_in_a_stream_backs_off_over_minutes_is_set_aside_and_comes_back(serve, redis):
    service = serve(GIN_API_KEYS="key")
    backend = Client(service.url, {"X-API-Key": "key"})
    redis.client.set(feed := key_of("open", "results"), "not a stream")
    for _ in range(2):
        backend.table().move(0, "resign")
    service.run_due_work()
    for tries, wait in enumerate(BACK_OFF_MS, 1):
        assert service.output().count("To be tried again: results") == 2 * tries
        assert "Set aside" not in service.output()
        service.advance(wait / 1000)
    assert service.metric("gin_set_aside", **backend.headers) == 2
    assert sum(BACK_OFF_MS) > 5 * 60_000
    assert "WRONGTYPE" in service.output()
    assert "not available" not in service.output()

    redis.client.delete(feed)
    first, second, _ = (line.split() for line in service.run("jobs", "list").stdout.splitlines())
    assert (first[2], first[4]) == ("results", "CommandFailed")
    assert "1/1-1" in service.run("jobs", "retry", first[0], "1/1-1").stderr
    assert service.run("jobs", "drop", second[0]).stdout == "Dropped: 1.\n"
    assert service.run("jobs", "retry").stdout == "Handed back: 1.\n"
    service.run_due_work()
    [result] = backend.get("/v1/results")["results"]
    assert (result["game_id"], redis.keys("*:failing")) == (first[3], [])


def test_so_does_a_bug_in_timed_work(serve, redis):
    service = serve()
    north, south = guests(Client(service.url), 2)
    cup = Event(north, [north, south], format="swiss")
    id = cup.get()["id"]
    redis.client.set(broken := f"{prefix(id)}tournament:{id}:outcomes", "not a hash")
    cup.start(), service.run_due_work()
    for wait in BACK_OFF_MS:
        assert listed(service) == []
        service.advance(wait / 1000)
    assert listed(service) == [["tournaments", id, "CommandFailed"]]
    redis.client.delete(broken)
    service.run("jobs", "retry")
    assert (len(cup.games(1)), listed(service)) == (1, [])


@pytest.mark.parametrize("snapshot", [b"\xff\x00 rubbish", b"", b'2:{"id":', b"2:{}", b"2z:x"])
def test_a_game_that_cannot_be_read_is_set_aside_once_and_goes_on_when_it_is_mended(
    serve, redis, snapshot
):
    service = serve()
    table = Client(service.url, checked=False).table(clock=FORFEIT)
    mend = damage(redis, table.id, snapshot)
    service.advance(30)
    assert (table.get().status, "damaged" in table.move(0, "resign").json["detail"]) == (500, True)
    assert [each[:2] for each in listed(service)] == [["game", table.id]]
    assert (
        service.metric("gin_set_aside")
        == service.metric('gin_jobs_set_aside_total{job="game"}')
        == 1
    )
    assert redis.keys("*:timers") == []
    assert table.id in service.run("check").stderr
    mend()
    service.run("jobs", "retry"), service.run_due_work()
    assert (table.view()["end_reason"], listed(service)) == ("forfeit", [])


def test_it_holds_up_no_erasure_tournament_or_queue(serve, redis):
    service = serve()
    client = Client(service.url)
    leaver, north, south = guest(client, "Leaver"), guest(client), guest(client)
    leaver.challenge(north).move(0, "resign")
    cup = Event(north, [north, south], format="knockout")
    cup.start()
    broken = [
        leaver.challenge(north).id,
        cup.games(1)[0]["id"],
        north.post("/v1/matchmaking")["game"]["id"],
    ]
    for game_id in broken:
        damage(redis, game_id)

    assert leaver.call("DELETE", "/v1/players/me").status == 204
    assert south.post("/v1/matchmaking")["game"]["id"] not in broken
    service.advance(15), service.advance(1)
    assert (cup.when("finished")["winner_id"], "Leaver" in everything_in(redis)) == (
        north.id,
        False,
    )
    assert sorted(subject for _, subject, _ in listed(service)) == sorted(broken)


def test_it_holds_up_no_ban(redis, tmp_path):
    with Apps(redis, tmp_path) as apps:
        cheat, other = apps.guest(), apps.guest()
        broken, offered = cheat.challenge(other), cheat.challenge(other, accepted=False)
        damage(redis, broken.id)
        ban = {"banned_until": "forever", "reason": "Ticket 7"}
        assert apps.staff.call("PATCH", f"/v1/admin/players/{cheat.id}", ban).status == 200
        assert offered.view(1)["end_reason"] == "abandoned"


@pytest.mark.parametrize(
    "entry", [b"rubbish", b"1 \xff {}", b"1 id rubbish", b'1 id {"type":"notice"}']
)
def test_a_message_that_cannot_be_read_is_set_aside_and_the_others_are_sent(serve, redis, entry):
    with Receiver() as receiver:
        service = serve(GIN_WEBHOOK_URL=receiver.url, GIN_WEBHOOK_SECRET=SECRET)
        table = Client(service.url).table()
        redis.client.zadd(prefix(table.id) + "outbox", {entry: 1})
        service.sweep()
        service.send_all_webhooks()
    assert [each["data"]["game_id"] for each in receiver.news()] == [table.id]
    assert [kind for kind, *_ in listed(service)] == ["outbox"]
    assert service.metric('gin_jobs_set_aside_total{job="outbox"}') == 1
    [error] = map(json.loads, service.unexpected_errors())
    assert error["message"].startswith("Set aside")


def test_an_outage_of_any_length_uses_up_no_tries(apps):
    north, south = apps.guest(), apps.guest()
    north.challenge(south, rated=True).move(1, "resign")
    with patch.object(Pool, "rate", side_effect=StoreUnavailable("replicas_behind")):
        for seconds in (9, 30, 120, *[600] * 6):
            apps.service.advance(seconds)
    assert (north.profile()["ratings"], listed(apps.service)) == ({}, [])
    apps.service.advance(1)
    assert north.profile()["ratings"]["classic"]["games"] == 1

"""Upgrading: from the previous release one instance at a time, and from the first by a stop."""

import time

from tests.harness.client import Client, Table
from tests.harness.crowd import KEY, crowded, settings_for
from tests.harness.load import under_load
from tests.harness.people import Receiver
from tests.harness.processes import Service, eventually
from tests.harness.released import FIRST, released_service


def test_players_and_tournaments_lose_nothing_while_instances_are_replaced(own_redis, tmp_path):
    def open_table(client, _):
        created = client.post("/v1/games", {"rules": {"max_hands": 2}}, headers=KEY)
        return Table(client, created["game"]["id"], created["credentials"])

    with Receiver() as receiver:
        terms = {"GIN_PACK_AFTER": 1, **settings_for(receiver)}
        first, second = (released_service(tmp_path, own_redis.url, **terms) for _ in range(2))
        with first, second:
            with (
                crowded(first.url, second.url) as crowd,
                under_load([first, second], open_table) as load,
            ):
                for instance in (first, second):
                    assert (
                        Client(instance.url, checked=False)
                        .get("/metrics", headers=KEY)
                        .body.count(b"gin_redis_up")
                        == 0
                    )
                    instance.stop()
                    del instance.env["PYTHONPATH"]
                    instance.start()
                    assert instance.metric("gin_redis_up", **KEY) == 1
                    for _ in range(3):
                        crowd.carry_on(), load.carry_on(), time.sleep(1)
            eventually(lambda: not own_redis.keys("*:news"))
            crowd.check(receiver)
            assert first.run("check").returncode == 0
            assert '"stack"' not in first.output() + second.output()


def test_after_a_stop_the_first_releases_games_go_on(own_redis, tmp_path):
    with released_service(tmp_path, own_redis.url, FIRST) as old:
        client = Client(old.url, checked=False)
        playing = client.table(rules={"max_hands": 2}, clock={"turn_seconds": 600})
        playing.play(5)
        left = client.table(players=[{}, {"bot": "easy"}, {"bot": "easy"}])
        left.move(0, "resign")
        assert left.view()["status"] == "playing"
        old.kill()
    with Service(own_redis.url) as new:
        client.url = new.url
        assert playing.play()["status"] == "finished"
        eventually(lambda: left.view()["status"] == "finished")

"""Upgrading under load, and migrations in real processes."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from ginrummy.platform.redis import header
from ginrummy.server.migrations.running import SCHEMA
from tests.harness import stores
from tests.harness.client import Client, Table
from tests.harness.crowd import KEY, crowded, settings_for
from tests.harness.load import under_load
from tests.harness.people import Receiver
from tests.harness.processes import GIN_RUMMY, Process, Service, clean_environment, eventually
from tests.harness.released import FIRST, PREVIOUS, released_service
from tests.harness.write_stores import SHIFTED_CLOCK


def open_table(client, _):
    created = client.post("/v1/games", {"rules": {"max_hands": 2}}, headers=KEY)
    return Table(client, created["game"]["id"], created["credentials"])


def test_a_rollout_that_migrates_and_one_that_does_not_lose_nothing(own_redis, tmp_path):
    """As Kubernetes does it: an old instance stops only once a new one says that it is ready."""
    with Receiver() as receiver, ExitStack() as stack:
        terms = {"GIN_PACK_AFTER": 1, **settings_for(receiver)}
        first, second = (released_service(tmp_path, own_redis.url, **terms) for _ in range(2))
        stack.enter_context(first), stack.enter_context(second)
        with (
            crowded(first.url, second.url) as crowd,
            under_load([first, second], open_table) as load,
        ):
            first.stop()
            del first.env["PYTHONPATH"], second.env["PYTHONPATH"]
            probe = Client(first.start(waits=False).url, timeout=30)
            eventually(lambda: probe.get("/readyz?upgrading=true").status == 200, 60)
            assert probe.get("/readyz").status == probe.post("/v1/games", headers=KEY).status == 503
            assert "An older release is still running" in first.output()
            crowd.carry_on(), load.carry_on()
            assert own_redis.client.hget(header.KEY, "schema") is None

            for instance in (second, first):
                instance.stop()
                instance.start()
                crowd.carry_on(), load.carry_on()
        eventually(lambda: not own_redis.keys("*:news"))
        crowd.check(receiver)
        assert first.run("check").returncode == 0
        output = first.output() + second.output()
        assert (output.count("The store now has schema"), '"stack"' in output) == (1, False)


def test_after_a_stop_the_first_releases_games_go_on(own_redis, tmp_path):
    with released_service(tmp_path, own_redis.url, FIRST) as old:
        client = Client(old.url, checked=False)
        playing = client.table(rules={"max_hands": 2}, clock={"turn_seconds": 600})
        playing.play(5)
        left = client.table(players=[{}, {"bot": "easy"}, {"bot": "easy"}])
        left.move(0, "resign")
        assert left.view()["status"] == "playing"
        old.kill()
    instances = [Service(own_redis.url) for _ in range(3)]
    with ThreadPoolExecutor() as pool, ExitStack() as stack:
        list(pool.map(stack.enter_context, instances))
        assert sum(each.output().count("Migration 3: give") for each in instances) == 1
        client.url = instances[0].url
        eventually(lambda: client.get("/readyz").status == 200)
        assert playing.play()["status"] == "finished"
        eventually(lambda: left.view()["status"] == "finished")


def test_a_migration_that_is_killed_ten_times_leaves_a_whole_store(own_redis, tmp_path):
    saved, redis = stores.load(f"{PREVIOUS}-no-keys", own_redis, tmp_path), own_redis.client
    copies = stores.copy_a_player(redis, saved["users"][0]["id"], 6000)
    program = [GIN_RUMMY[0], "-c", _WITH_NO_WAIT_FOR_OLD_RELEASES, "migrate"]
    places = set()
    for _ in range(10):
        with Process(program, clean_environment(REDIS_URL=own_redis.url)) as migration:
            before = redis.hget(header.KEY, "migration")
            eventually(lambda b=before: redis.hget(header.KEY, "migration") != b, 60, 0.001)
            time.sleep(random.Random(len(places)).random() * 0.03)
            migration.child.send_signal(signal.SIGSTOP)
            places.add(redis.hget(header.KEY, "migration"))
        assert int(redis.hget(header.KEY, "schema") or 0) < SCHEMA
        redis.delete(f"{header.KEY}:lease")  # as it would lapse within seconds
    assert len(places) == 10

    shift = saved["now"] * 10**6 - time.time_ns()
    (tmp_path / "sitecustomize.py").write_text(SHIFTED_CLOCK.format(shift))
    with Service(own_redis.url, PYTHONPATH=tmp_path) as service:
        eventually(lambda: Client(service.url).get("/readyz").status == 200, 60)
        stores.assert_reads_as_before(service.url, saved)
    assert {redis.hget(key, "app") for key in copies} == {b"open"}
    assert redis.zcard(*own_redis.keys("*:app:open:names")) == len(copies) + 2


_WITH_NO_WAIT_FOR_OLD_RELEASES = """
from gevent import monkey; monkey.patch_all()
from ginrummy.server.migrations import older_release; older_release.QUIET_SECONDS = 0
from ginrummy.cli.main import main; main()
"""

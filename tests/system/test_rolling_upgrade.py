"""Upgrading under load, and migrations in real processes."""

import random
import signal
import time
from contextlib import ExitStack
from threading import Event, Thread

from ginrummy.platform.redis import header, keys
from ginrummy.server.migrations.running import SCHEMA
from tests.harness import stores
from tests.harness.client import Client, Table
from tests.harness.crowd import KEY, crowded, settings_for
from tests.harness.load import under_load
from tests.harness.people import Receiver
from tests.harness.processes import GIN_RUMMY, Process, Service, clean_environment, eventually
from tests.harness.stores import PREVIOUS
from tests.harness.write_stores import SHIFTED_CLOCK


def open_table(client, _):
    created = client.post("/v1/games", {"rules": {"max_hands": 2}}, headers=KEY)
    return Table(client, created["game"]["id"], created["credentials"])


def test_a_rollout_under_load_loses_nothing(own_redis):
    with Receiver() as receiver, ExitStack() as stack:
        terms = {"GIN_PACK_AFTER": 1, **settings_for(receiver)}
        first, second = (stack.enter_context(Service(own_redis.url, **terms)) for _ in range(2))
        with (
            crowded(first.url, second.url) as crowd,
            under_load([first, second], open_table) as load,
        ):
            for instance in (first, second):
                instance.stop()
                instance.start()
                crowd.carry_on(), load.carry_on()
        eventually(lambda: not own_redis.keys("*:news"))
        crowd.check(receiver)
        assert first.run("check").returncode == 0
        assert '"stack"' not in first.output() + second.output()


def test_new_instances_wait_for_the_old_release_and_one_of_them_migrates(own_redis, tmp_path):
    """As Kubernetes does it: an old instance stops only once a new one says that it is ready."""
    saved, has_stopped = stores.load(f"{PREVIOUS}-no-keys", own_redis, tmp_path), Event()

    def old_release():
        """All that shows of one: it clears away a timer whose game does not exist."""
        while not has_stopped.wait(0.1):
            own_redis.client.zrem(keys.of_every_shard("timers")[7], "a" * 20)

    Thread(target=old_release, daemon=True).start()
    instances = [
        Service(own_redis.url, PYTHONPATH=on_the_clock_of(saved, tmp_path)) for _ in range(3)
    ]
    with ExitStack() as stack:
        stack.callback(has_stopped.set)
        probes = [Client(each.start(waits=False).url, timeout=30) for each in instances]
        for each, probe in zip(instances, probes, strict=True):
            stack.push(each)
            eventually(lambda probe=probe: probe.get("/readyz?upgrading=true").status == 200, 60)
            assert probe.get("/readyz").status == probe.post("/v1/games").status == 503
        assert "An older release is still running" in "".join(each.output() for each in instances)
        assert own_redis.client.hget(header.KEY, "schema") is None

        has_stopped.set()
        eventually(lambda: all(probe.get("/readyz").status == 200 for probe in probes), 60)
        assert sum(each.output().count("Migration 3: give") for each in instances) == 1
        stores.assert_reads_as_before(instances[0].url, saved)


def on_the_clock_of(saved, folder):
    """Return a PYTHONPATH that sets a process's clock to that of a stored fixture."""
    shift = saved["now"] * 10**6 - time.time_ns()
    (folder / "sitecustomize.py").write_text(SHIFTED_CLOCK.format(shift))
    return folder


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

    with Service(own_redis.url, PYTHONPATH=on_the_clock_of(saved, tmp_path)) as service:
        eventually(lambda: Client(service.url).get("/readyz").status == 200, 60)
        stores.assert_reads_as_before(service.url, saved)
    assert {redis.hget(key, "app") for key in copies} == {b"open"}
    assert redis.zcard(*own_redis.keys("*:app:open:names")) == len(copies) + 2


_WITH_NO_WAIT_FOR_OLD_RELEASES = """
from gevent import monkey; monkey.patch_all()
from ginrummy.server.migrations import older_release; older_release.QUIET_SECONDS = 0
from ginrummy.cli.main import main; main()
"""

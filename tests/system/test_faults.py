"""Two instances under load while things break. Every move, result and rating is checked after."""

import time

from ginrummy.features.tables.storage import keys
from tests.harness.client import Client
from tests.harness.partition import Relay
from tests.harness.phones import listen
from tests.harness.processes import Service
from tests.harness.rated_play import rated_play
from tests.harness.topologies import Cluster, Single


def test_workers_instances_and_redis_killed_and_scripts_flushed():
    with Single() as store, rated_play(store) as load:
        [redis] = store.nodes
        for service in load.services:
            for worker in service.workers() + service.compute_workers():
                worker.kill()
                load.carry_on()
            for end in (service.stop, service.kill, redis.kill):
                end()
                time.sleep(0.3)
                (redis if end == redis.kill else service).start()
                load.carry_on()
            redis.client.script_flush()
            load.carry_on()


def test_a_network_partition_cuts_one_instance_off_and_then_both(own_redis):
    with Relay(own_redis.port) as first, Relay(own_redis.port) as second:
        urls = [f"redis://127.0.0.1:{relay.port}" for relay in (first, second)]
        with rated_play(own_redis, urls) as load:
            with first.partition():
                time.sleep(7)
            load.carry_on()
            with first.partition(), second.partition():
                time.sleep(7)
            load.carry_on()


def test_cluster_slots_moved_and_a_primary_killed():
    with Cluster() as store, rated_play(store) as load:
        for player in range(4):
            store.move_slot_of(keys.of_game(load.current[player].id).game)
            load.carry_on()
        for node in store.nodes:
            node.client.script_flush()
        load.carry_on()
        with store.primary_killed():
            load.carry_on()


def test_a_stream_resumes_on_another_worker_when_its_own_is_killed(own_redis):
    with Service(own_redis.url) as a, Service(own_redis.url) as b:
        table = Client(b.url).table()
        events = listen([a.url, b.url], table.path, table.tokens[1])
        table.play(3)
        heard = [next(events) for _ in range(4)]
        table.play(2)
        a.kill()
        table.play(3)
        table.move(0, "resign")
        assert heard + list(events) == table.events(1)

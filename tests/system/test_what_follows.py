"""Results, ratings, lists, webhooks and tournaments, through outages and lost news."""

import time
from contextlib import contextmanager
from threading import Event, Thread

from ginrummy.platform.redis import keys
from tests.harness.crowd import crowded, settings_for
from tests.harness.people import Receiver, everything_in
from tests.harness.processes import Service, eventually
from tests.harness.topologies import Sentinel


@contextmanager
def serving(store, **settings):
    with (
        Receiver() as receiver,
        Service(store.url, WEB_CONCURRENCY=2, **settings_for(receiver), **settings) as service,
    ):
        yield service, receiver


def assert_whole(store, service, receiver, crowd):
    eventually(lambda: not store.keys("*:news") and not store.keys("*:erasures"), 60, 0.2)
    crowd.check(receiver)
    checked = service.run("check")
    assert (checked.returncode, checked.stdout[-15:]) == (0, "Incomplete: 0.\n"), checked
    assert service.run("jobs", "list").stdout == "Set aside: 0.\n"
    assert '"stack"' not in service.output()
    stored = everything_in(store)
    assert not [name for name in crowd.erased_names if name in stored]


def test_a_replica_that_is_away_and_four_failovers_lose_nothing():
    with Sentinel() as store, serving(store) as (service, receiver):
        with crowded(service.url) as crowd:
            store.nodes[1].stop()
            time.sleep(12)  # longer than any lease of this work
            store.nodes[1].start()
            store.wait_for_replicas()
            crowd.carry_on()
            for fault in (store.primary_killed, store.primary_cut_off):
                store.fail_over()
                crowd.carry_on()
                with fault():
                    crowd.carry_on()
        store.client = store.primaries()[0].client
        assert_whole(store, service, receiver, crowd)


def test_with_news_lost_tournaments_finish_and_a_repair_does_the_rest(own_redis):
    is_over, unlucky = Event(), keys.of_every_shard("news")[::4]

    def lose_news():
        while not is_over.is_set():
            own_redis.client.bzpopmin(unlucky, 0.2)

    with serving(own_redis) as (service, receiver):
        with crowded(service.url) as crowd:
            (thief := Thread(target=lose_news, daemon=True)).start()
            for _ in range(8):
                crowd.carry_on()
                time.sleep(1)
            is_over.set(), thief.join()
        eventually(lambda: not own_redis.keys("*:news"))
        found = service.run("check")
        assert (found.returncode, "lacks: results, ratings" in found.stdout) == (1, True)
        mended = service.run("check", "--repair")
        assert mended.stdout.count("lacked") == found.stdout.count("lacks")
        print(mended.stdout.splitlines()[-1])
        assert service.run("check", "--repair").stdout.endswith("Mended: 0.\n")
        assert_whole(own_redis, service, receiver, crowd)

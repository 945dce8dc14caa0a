"""Two instances under load while things break. Every move, result and rating is checked after."""

import time
from contextlib import contextmanager

from ginrummy.tables.storage import keys
from tests.harness.client import Client, Table
from tests.harness.load import under_load
from tests.harness.partition import Relay
from tests.harness.people import Person, every_page
from tests.harness.phones import listen
from tests.harness.processes import Service, eventually
from tests.harness.ratings import check_ratings
from tests.harness.topologies import Cluster, Sentinel, Single

KEY = {"X-API-Key": "key"}


@contextmanager
def rated_play(store, urls=None, **settings):
    """Three players share all the games, so each of them ends several at once."""
    first, second = (
        Service(url, GIN_API_KEYS="key", **settings) for url in urls or [store.url] * 2
    )
    with first, second:
        backend = Client(first.url, KEY, checked=False)
        people = [Person(backend, backend.post("/v1/players", {"external_id": id})) for id in "abc"]

        def open_table(client, number):
            pair, is_rated = [people[(number + seat) % 3] for seat in (0, 1)], number % 2 == 0
            request = {"players": [{"player_id": each.id} for each in pair], "rated": is_rated}
            request["rules"] = {} if is_rated else {"max_hands": 1}
            game_id = client.post("/v1/games", request, headers=KEY)["game"]["id"]
            return Table(
                client, game_id, [{"seat": n, "token": p.token} for n, p in enumerate(pair)]
            )

        with under_load([first, second], open_table) as load:
            yield load
        assert load.retries, "No fault was felt."
        check_what_follows(store, backend, people, [table.view() for table, *_ in load.games])


def check_what_follows(store, backend, people, games):
    def unread_news():
        return [key for key in store.keys(f"*:{keys.NEWS}") if store.client.xlen(key)]

    if isinstance(store, Sentinel):
        store.client = store.primaries()[0].client
    if isinstance(store, Cluster):
        store.client.nodes_manager.initialize()
    eventually(lambda: not unread_news(), 120, 0.5)

    results = eventually(
        lambda: len(found := every_page(backend, "/v1/results", "results")) >= len(games) and found
    )
    assert sorted(each["game_id"] for each in results) == sorted(game["id"] for game in games)
    for person in people:
        own = [game["id"] for game in games if person.id in str(game["players"])]
        listed = every_page(person.client, "/v1/players/me/games?status=finished", "games")
        assert sorted(each["id"] for each in listed) == sorted(own)
        assert person.profile()["stats"]["games"] == len(own)
    ranks = {
        game["id"]: {
            seat["player_id"]: int(seat["seat"] != game["winner"]) for seat in game["players"]
        }
        for game in games
        if game["rated"]
    }
    check_ratings(backend, [person.id for person in people], ranks)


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


def test_sentinel_failovers():
    with Sentinel() as store, rated_play(store, GIN_WAIT_REPLICAS=1) as load:
        for fault in (store.fail_over, store.kill_a_primary):
            load.services[0].workers()[0].kill()
            fault()
            load.carry_on()


def test_cluster_slots_moved_and_a_primary_killed():
    with Cluster() as store, rated_play(store, GIN_WAIT_REPLICAS=1) as load:
        for player in range(4):
            store.move_slot_of(keys.of_game(load.current[player].id).game)
            load.carry_on()
        for node in store.nodes:
            node.client.script_flush()
        load.carry_on()
        for _ in range(2):
            store.kill_a_primary()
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

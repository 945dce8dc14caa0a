"""Two instances under load while things break. Every acknowledged move is checked at the end."""

import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from ginrummy.records.verify import read_record, verify
from ginrummy.tables import keys
from tests.harness.client import Client, choose_move
from tests.harness.phones import PersistentClient, listen
from tests.harness.processes import Service, eventually
from tests.harness.topologies import Cluster, Sentinel, Single

PLAYERS = 8


class Load:
    def __init__(self, services):
        self.services, self.urls = services, [service.url for service in services]
        self.clients = [PersistentClient(*self.urls) for _ in range(PLAYERS)]
        self.games, self.futures = [], []
        self.moves = [0] * PLAYERS
        self.current = [None] * PLAYERS
        self.stopping = threading.Event()

    def play(self, player, listeners):
        while not self.stopping.is_set():
            table = self.current[player] = self.clients[player].table(rules={"max_hands": 2})
            heard = listeners.submit(list, listen(self.urls, table.path, table.tokens[0]))
            acknowledged, view = [], table.view()
            while (seat := view["turn"]) is not None:
                view = view if view["legal_moves"] else table.view(seat)
                # Half the players leave the version out, so only their key guards them.
                version = view["version"] if player % 2 else None
                reply = table.move(seat, **choose_move(view), expected_version=version)
                acknowledged.append((seat, reply["events"]))
                view = reply["game"]
                self.moves[player] += 1
            self.games.append((table, acknowledged, heard))

    def carry_on(self):
        """Wait until every player has made more moves."""
        before = list(self.moves)

        def advanced():
            for future in self.futures:
                if future.done():
                    future.result()
            return all(now > then + 20 for now, then in zip(self.moves, before, strict=True))

        eventually(advanced, 90)

    def check(self):
        for table, acknowledged, heard in self.games:
            logs = [table.events(seat) for seat in (0, 1)]
            for seat, events in acknowledged:
                assert events == [logs[seat][event["id"] - 1] for event in events], (
                    "A move was lost."
                )
            ids = [event["id"] for _, events in acknowledged for event in events]
            assert ids == list(range(2, len(logs[0]) + 1)), "A move was applied twice."
            assert heard.result() == logs[0], "A stream had a gap or a repeat."
            assert verify(*read_record(io.BytesIO(table.get("/record").body)), None)
        retries = sum(client.retries for client in self.clients)
        replays = sum(client.replays for client in self.clients)
        print(f"{sum(self.moves)} moves, {retries} retries, {replays} of them replayed")
        assert retries, "No fault was felt."


@contextmanager
def under_load(store, **settings):
    with Service(store.url, **settings) as a, Service(store.url, **settings) as b:
        load = Load([a, b])
        with ThreadPoolExecutor(PLAYERS * 4) as listeners, ThreadPoolExecutor(PLAYERS) as players:
            load.futures = [players.submit(load.play, n, listeners) for n in range(PLAYERS)]
            try:
                load.carry_on()
                yield load
            finally:
                load.stopping.set()
                # Logs go with their services, and these lines are all that explains a 500.
                print(*(line for line in (a.output() + b.output()).splitlines() if "stack" in line))
        for future in load.futures:
            future.result()
        load.check()


def test_workers_instances_and_redis_killed_and_scripts_flushed():
    with Single() as store, under_load(store) as load:
        [redis] = store.nodes
        for service in load.services:
            for worker in service.workers():
                worker.kill()
                load.carry_on()
            for end in (service.stop, service.kill, redis.kill):
                end()
                time.sleep(0.3)
                (redis if end == redis.kill else service).start()
                load.carry_on()
            redis.client.script_flush()
            load.carry_on()


def test_sentinel_failovers():
    with Sentinel() as store, under_load(store, GIN_WAIT_REPLICAS=1) as load:
        for fault in (store.fail_over, store.kill_a_primary):
            fault()
            load.carry_on()


def test_cluster_slots_moved_and_a_primary_killed():
    with Cluster() as store, under_load(store, GIN_WAIT_REPLICAS=1) as load:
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
    with Service(own_redis.url, WEB_CONCURRENCY=1) as a, Service(own_redis.url) as b:
        table = Client(b.url).table()
        events = listen([a.url, b.url], table.path, table.tokens[1])
        table.play(3)
        heard = [next(events) for _ in range(4)]
        table.play(2)
        a.kill()
        table.play(3)
        table.move(0, "resign")
        assert heard + list(events) == table.events(1)

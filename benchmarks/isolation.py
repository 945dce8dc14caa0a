"""What one popular table or greedy client costs the other games, and what an idle worker sends."""

import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from statistics import median

from msgspec.structs import replace

from benchmarks import report
from benchmarks.load import Line, open_stream, whole_games, wrk
from benchmarks.rig import allow_sockets, one_worker, redis_server
from benchmarks.scripts import read_request, script
from ginrummy.features.tables.storage import codec, keys
from tests.harness.client import Client
from tests.harness.processes import RedisServer, Service, eventually

SPECTATORS = 5000
MOVES_WATCHED = 8
PIPELINED = 10_000
LONG_GAME_EVENTS = 238_000


def cpu_seconds(service: Service, action: Callable[[], object]) -> float:
    [worker] = service.workers()
    before = sum(worker.cpu_times()[:2])
    action()
    return sum(worker.cpu_times()[:2]) - before


def beside(service: Service, label: str, nuisance: Callable[[], object]) -> None:
    """Another game moves every 10 ms. Any reply but 200 is an error."""
    line, moves = Line(service.port), iter(list(islice(whole_games(service.url), 6000)))

    def timed_move() -> float:
        time.sleep(0.01)
        request, started = next(moves), time.perf_counter()
        line.exchange(request)
        return time.perf_counter() - started

    usual, times = median(timed_move() for _ in range(100)), []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(nuisance)
        while not running.done():
            times.append(timed_move())
        running.result()
    label = f"{label}: slowest of {len(times)} / usual {usual * 1e3:.1f} ms"
    report.against(label, max(times) / usual, at_most=100)


def spectators(service: Service, client: Client) -> None:
    request, steps = script(0)
    table, steps = client.table(**request), iter(steps)
    wrk(service.url, lambda: whole_games(service.url))
    line, moves = Line(service.port), list(islice(whole_games(service.url), 3000))
    single = cpu_seconds(service, lambda: list(map(line.exchange, moves))) / len(moves)
    with ExitStack() as held:
        streams = [held.enter_context(open_stream(service, table, None)) for _ in range(SPECTATORS)]

        def watched_moves() -> None:
            for _, seat, move in islice(steps, MOVES_WATCHED):
                table.move(seat, **move)
                time.sleep(0.3)
                for stream in streams:
                    while b"data:" not in stream.recv(65536):
                        pass

        cost = cpu_seconds(service, watched_moves) / MOVES_WATCHED / single
        report.against(f"A move with {SPECTATORS} spectators, in single moves", cost, at_most=1000)
        beside(service, "Spectators", watched_moves)


def pipelining(service: Service) -> None:
    with (
        socket.create_connection(("127.0.0.1", service.port)) as greedy,
        ThreadPoolExecutor() as pool,
    ):
        pool.submit(greedy.sendall, read_request("/healthz") * PIPELINED)
        answered = 0
        while answered < PIPELINED:
            time.sleep(0.01)
            answered += greedy.recv(2**20).count(b"}")


def abandoned_polls(service: Service, path: str) -> None:
    for _ in range(2000):
        with socket.create_connection(("127.0.0.1", service.port)) as gone:
            gone.sendall(read_request(f"{path}/events?after=1&wait=60"))
            time.sleep(0.001)
    eventually(lambda: service.metric("gin_waiting_clients") == 0, 3, 0.5)


def lengthen(redis: RedisServer, game_id: str) -> int:
    """Repeat a real game's log, as playing so long a game would take many minutes."""
    names = keys.of_game(game_id)
    rows = redis.client.lrange(names.log, 0, -1)
    while (count := redis.client.rpush(names.log, *rows)) < LONG_GAME_EVENTS:
        pass
    table = codec.decode_table(redis.client.hget(names.game, "snapshot"), None)
    snapshot = codec.encode_table(replace(table, last_event_id=count, revision="longer"))
    redis.client.hset(names.game, mapping={"snapshot": snapshot, "revision": "longer"})
    return count


def long_record(redis: RedisServer, service: Service, client: Client) -> None:
    rules = {"target_score": 1000, "knock_limit": 0, "gin_bonus": 0, "max_hands": 1000}
    table = client.table(players=[{}] + [{"bot": "easy"}] * 3, rules=rules)
    table.move(0, "resign")
    eventually(lambda: table.view()["status"] == "finished", 300, 1)
    events, [worker] = lengthen(redis, table.id), service.workers()
    before, sizes = worker.memory_info().rss, []

    def download() -> None:
        reply = client.send("GET", f"{table.path}/record").getresponse()
        while reply.read(2**18):
            sizes.append(worker.memory_info().rss)

    beside(service, f"A record of {events} events", download)
    report.figure("  The worker grew by", f"{(max(sizes) - before) / 2**20:.0f} MiB")


def idle(redis: RedisServer) -> None:
    time.sleep(3)
    before = redis.client.info("stats")["total_commands_processed"]
    time.sleep(10)
    commands = redis.client.info("stats")["total_commands_processed"] - before - 1
    report.against(
        "Commands a second from an idle web and compute worker", commands / 10, at_most=10
    )


def run() -> None:
    report.heading("Isolation")
    allow_sockets(SPECTATORS)
    with redis_server() as redis, one_worker(redis) as service:
        client = Client(service.url, checked=False)
        idle(redis)
        spectators(service, client)
        beside(service, "Pipelined requests", lambda: pipelining(service))
        beside(service, "Abandoned polls", lambda: abandoned_polls(service, client.table().path))
        long_record(redis, service, client)

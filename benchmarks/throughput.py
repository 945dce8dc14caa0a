"""Moves a second: at real tables, single and in batches, each beside its baseline."""

import json
import random
import selectors
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from uuid import uuid4

from benchmarks import report
from benchmarks.load import (
    CONNECTIONS,
    SCRIPTS,
    Run,
    batches,
    in_turns,
    middle,
    open_stream,
    whole_games,
    wrk,
)
from benchmarks.rig import SERVER_CORE, one_worker, redis_server
from benchmarks.scripts import move_request, script
from tests.harness.client import Client, Table
from tests.harness.processes import ROOT, Process, Service, clean_environment, eventually, free_port

ROUNDS = 15  # short and alternating, so that a noisy machine slows all alike
BATCH = 50
MINIMAL = "Prefer: return=minimal\r\n"
BOARDGAME = Path(__file__).with_name("boardgame")


def floor_requests() -> Iterator[bytes]:
    game_id = uuid4().hex[:20]
    for version in count():
        yield move_request(game_id, "t" * 40, {"type": "draw_stock", "expected_version": version})


def wait_for(port: int) -> None:
    eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)


def start_floor(stack: ExitStack, redis_url: str) -> str:
    port = free_port()
    gunicorn = [sys.executable, "-m", "gunicorn", "-k", "gevent", "-b", f"127.0.0.1:{port}"]
    gunicorn += ["--no-control-socket", "benchmarks.floor:app"]
    floor = stack.enter_context(Process(gunicorn, clean_environment(REDIS_URL=redis_url), ROOT))
    eventually(lambda: len(floor.family()) == 2)
    floor.pin(SERVER_CORE)
    wait_for(port)
    return f"http://127.0.0.1:{port}"


def start_boardgame(stack: ExitStack) -> Callable[[str], Run]:
    port = free_port()
    server = Process(
        ["node", "server.js", port], clean_environment(NODE_ENV="production"), BOARDGAME
    )
    stack.enter_context(server)
    wait_for(port)
    server.pin(SERVER_CORE)

    def measure(seats: str, warm_up_seconds: int = 1) -> Run:
        command = ["node", "players.js", port, CONNECTIONS, warm_up_seconds, 1, seats]
        return Run(**json.loads(subprocess.check_output(list(map(str, command)), cwd=BOARDGAME)))

    measure("1", 8)  # for its compiler
    return measure


def in_batches(service: Service, seconds: int = 2, **options: Any) -> Run:
    requests = partial(batches, service.url, BATCH)
    run = wrk(service.url, requests, seconds, connections=2, most_a_second=240, **options)
    return run._replace(rate=run.rate * BATCH)


def players_table(service: Service, **request: object) -> Table:
    backend = Client(service.url, {"X-API-Key": "key"}, checked=False)
    users = [backend.post("/v1/players", {"external_id": uuid4().hex}) for _ in range(2)]
    players = [{"player_id": each["player"]["id"]} for each in users]
    table = backend.table(players=players, **request)
    table.tokens = dict(enumerate(each["token"] for each in users))
    return table


def with_tokens(service: Service, *, of_players: bool) -> Run:
    """For long enough that the lists, which may lag by a second, are paid for in the run."""
    open_table = partial(players_table, service) if of_players else None
    return wrk(service.url, lambda: whole_games(service.url, open_table), 3, most_a_second=4000)


@contextmanager
def streamed_tables(*services: Service) -> Iterator[Callable[..., Table]]:
    """Gives what opens a table at which both players stream their views. A thread reads those."""
    with selectors.DefaultSelector() as streams, ExitStack() as held:
        is_over = threading.Event()

        def open_table(**request: object) -> Table:
            table = players_table(services[0], **request)
            for seat, service in enumerate((services[-1], services[0])):
                stream = held.enter_context(open_stream(service, table, seat, "?views=true"))
                streams.register(stream, selectors.EVENT_READ)
            return table

        def read() -> None:
            while not is_over.wait(0.01):
                for key, _ in streams.select(0):
                    if not key.fileobj.recv(2**20):
                        streams.unregister(key.fileobj)

        reader = threading.Thread(target=read)
        reader.start()
        try:
            yield open_table
        finally:
            is_over.set()
            reader.join()


def real_tables(service: Service, head: str = MINIMAL, seconds: int = 1, **options: Any) -> Run:
    with streamed_tables(service) as open_table:
        requests = partial(whole_games, service.url, open_table, head)
        return wrk(service.url, requests, seconds, most_a_second=3200, **options)


def on_two_workers(*services: Service, seconds: int, during: Any) -> Run:
    """Each seat moves on one worker and streams from the other, so each turn meets a cold cache."""
    with streamed_tables(*services) as open_table:

        def moves() -> Iterator[tuple[int, bytes]]:
            while True:
                request, steps = script(random.randrange(SCRIPTS))
                table = open_table(**request)
                for _, seat, move in steps:
                    yield seat, move_request(table.id, table.tokens[seat], move, MINIMAL)

        series = [list(islice(moves(), 4000 * seconds // CONNECTIONS)) for _ in range(CONNECTIONS)]
        return in_turns([each.port for each in services], series, seconds, during)


def run() -> None:
    report.heading(f"Moves on one core, {CONNECTIONS} connections")
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server())
        service = stack.enter_context(one_worker(redis))
        synced = stack.enter_context(one_worker(stack.enter_context(redis_server("always"))))
        keyed = stack.enter_context(
            one_worker(stack.enter_context(redis_server()), GIN_API_KEYS="key")
        )
        floor, boardgame = start_floor(stack, redis.url), start_boardgame(stack)

        def singly(service: Service) -> Run:
            return wrk(service.url, lambda: whole_games(service.url))

        ways: dict[str, Callable[[], Run]] = {
            "floor": lambda: wrk(floor, floor_requests),
            "single moves": lambda: singly(service),
            # On one worker, since two can differ by a few percent.
            "seat tokens": lambda: with_tokens(keyed, of_players=False),
            "player tokens": lambda: with_tokens(keyed, of_players=True),
            "real table": lambda: real_tables(keyed),
            "boardgame.io live": lambda: boardgame("2"),
            "appendfsync always": lambda: singly(synced),
            "batches": lambda: in_batches(service),
            "boardgame.io": lambda: boardgame("1"),
        }
        rounds = [{name: way() for name, way in ways.items()} for _ in range(1 + ROUNDS)][1:]

    def compare(first: str, second: str, **target: float) -> None:
        ratios = [each[first].rate / each[second].rate for each in rounds]
        low, _, high = quantiles(ratios)
        report.against(
            f"{first} / {second} (quartiles {low:.2f}, {high:.2f})", median(ratios), **target
        )

    for name in ways:
        report.figure(name, str(middle([each[name] for each in rounds])))
    compare("single moves", "floor", at_least=1.1)
    compare("seat tokens", "player tokens", at_most=1.1)
    compare("single moves", "boardgame.io")
    compare("appendfsync always", "single moves")
    compare("batches", "boardgame.io", at_least=1.5)
    compare("real table", "single moves")
    compare("real table", "boardgame.io live", at_least=0.45)

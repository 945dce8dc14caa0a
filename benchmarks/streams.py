"""What 5,000 idle streams cost, and how soon an opponent hears of a move."""

import select
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles
from time import perf_counter

from benchmarks import report
from benchmarks.load import Line, open_stream, whole_games, wrk
from benchmarks.rig import allow_sockets, one_worker, redis_server
from benchmarks.scripts import move_request, script
from tests.harness.client import Client
from tests.harness.processes import Service

STREAMS = 5000
ROUNDS = 11


def hearing(service: Service, client: Client) -> tuple[float, float]:
    """The 99th percentiles from sending a move to its reply, and to the opponent's event."""
    line, replies, events = Line(service.port), [], []
    for number in range(20):
        request, steps = script(number)
        table = client.table(**request)
        with open_stream(service, table, 0) as first, open_stream(service, table, 1) as second:
            for _, seat, move in steps:
                own, opponent = (first, second) if seat == 0 else (second, first)
                waiting, sockets = select.poll(), (line.socket, own, opponent)
                pending = {each.fileno(): each for each in sockets}
                for descriptor in pending:
                    waiting.register(descriptor, select.POLLIN)
                data = move_request(table.id, table.tokens[seat], move)
                sent_at = perf_counter()
                line.socket.sendall(data)
                while pending:
                    ready = pending[waiting.poll()[0][0]]
                    if ready is line.socket:
                        line.receive()
                        replies.append(perf_counter() - sent_at)
                    elif b"data:" not in ready.recv(65536):
                        continue  # a heartbeat
                    elif ready is opponent:
                        events.append(perf_counter() - sent_at)
                    waiting.unregister(ready)
                    del pending[ready.fileno()]
    return quantiles(replies, n=100)[98], quantiles(events, n=100)[98]


def run() -> None:
    report.heading(f"{STREAMS} idle streams on one worker")
    allow_sockets(STREAMS)

    with (
        redis_server() as redis,
        one_worker(redis) as bare,
        one_worker(redis) as service,
        ExitStack() as held,
    ):
        client, [worker] = Client(service.url, checked=False), service.workers()
        tables = [client.table() for _ in range(STREAMS // 2)]
        memory = worker.memory_info().rss
        for table in tables:
            for seat in (0, 1):
                held.enter_context(open_stream(service, table, seat))
        memory = worker.memory_info().rss - memory
        reply, event = hearing(service, client)

        @contextmanager
        def awake() -> Iterator[None]:
            """Paused otherwise, so that all its heartbeats fall within its own rounds."""
            worker.resume()
            yield
            worker.suspend()

        worker.suspend()
        ratios = [
            wrk(service.url, lambda: whole_games(bare.url), during=awake).rate
            / wrk(bare.url, lambda: whole_games(bare.url)).rate
            for _ in range(ROUNDS)
        ]
        worker.resume()
        assert b"gin_waiting_clients 5" in client.get("/metrics").body

    report.against("Moves a second with them / with none", median(ratios), at_least=0.8)
    report.against("KiB of worker memory for each stream", memory / STREAMS / 1024, at_most=64)
    report.figure(
        "p99 to the reply, and to the opponent's event",
        f"{reply * 1e3:.2f} ms, {event * 1e3:.2f} ms",
    )
    report.against("  event / reply", event / reply, at_most=3)

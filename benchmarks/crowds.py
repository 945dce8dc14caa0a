"""A crowd that enters one tournament at once, games that end at once, and an idle service."""

import time
from contextlib import ExitStack, closing
from statistics import median
from uuid import uuid4

from benchmarks import report
from benchmarks.load import KEY, Line
from benchmarks.rig import allow_sockets, redis_server
from benchmarks.scripts import move_request
from benchmarks.throughput import players_table
from tests.harness.client import Client
from tests.harness.processes import RedisServer, Service, eventually

ROUNDS, IDLE_SECONDS = 3, 60


def entries(service: Service, count: int) -> list[bytes]:
    backend = Client(service.url, KEY, checked=False)
    cup = backend.post("/v1/tournaments", {"name": "Cup", "format": "swiss"})["id"]
    tokens = (
        backend.post("/v1/players", {"external_id": uuid4().hex})["token"] for _ in range(count)
    )
    head = f"POST /v1/tournaments/{cup}/entries HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n"
    return [f"{head}Authorization: Bearer {token}\r\n\r\n".encode() for token in tokens]


def ends(service: Service, count: int) -> list[bytes]:
    """Rated, so that each end reaches the lists, the ratings and the results."""
    tables = (players_table(service, rated=True) for _ in range(count))
    return [move_request(table.id, table.tokens[0], {"type": "resign"}) for table in tables]


def cost(service: Service, redis: RedisServer, requests: list[bytes]) -> tuple[float, float]:
    """Seconds until all that follows has been done too, and the commands that Redis ran."""

    def settle() -> None:
        eventually(lambda: not redis.client.exists(*news), 120, 0.005)

    news = [f"gin:{{{shard}}}:news" for shard in range(64)]
    with ExitStack() as stack:
        lines = [Line(service.port) for _ in requests]
        for line in lines:
            stack.enter_context(closing(line.socket))
        settle(), time.sleep(2)
        before, started = commands(redis), time.monotonic()
        for line, request in zip(lines, requests, strict=True):
            line.socket.sendall(request)
        for line in lines:
            line.receive()
        settle()
        return time.monotonic() - started, commands(redis) - before


def commands(redis: RedisServer) -> int:
    """With those inside scripts."""
    return int(redis.client.info("stats")["total_commands_processed"])


def run() -> None:
    report.heading("Crowds, on two workers")
    allow_sockets(2000)
    for name, make in (("entries to one tournament", entries), ("games that end", ends)):
        with (
            redis_server() as redis,
            Service(
                redis.url, WEB_CONCURRENCY=2, GIN_API_KEYS="key", GIN_PACK_AFTER=600
            ) as service,
        ):
            rounds = [
                [cost(service, redis, make(service, n)) for n in (100, 1000)] for _ in range(ROUNDS)
            ]
        for place, what in enumerate(("time", "Redis's commands")):
            ratio = median(many[place] / few[place] for few, many in rounds)
            report.against(f"1,000 {name} / 100: {what}", ratio, at_most=15)

    with (
        redis_server() as redis,
        Service(redis.url, WEB_CONCURRENCY=2, GIN_API_KEYS="key") as service,
    ):
        players_table(service, clock={"turn_seconds": 86400})
        time.sleep(45)  # until its first turn's job has run
        before = commands(redis)
        time.sleep(IDLE_SECONDS)
        report.against(
            "Commands a second when idle", (commands(redis) - before) / IDLE_SECONDS, at_most=3
        )

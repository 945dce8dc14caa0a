"""No client, and no game of bots, may take a whole worker."""

import json
import os
import socket
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from statistics import median

import pytest

from tests.harness.client import Client
from tests.harness.people import at_address
from tests.harness.processes import Service, SmallService, eventually

FORFEIT = {"turn_seconds": 1, "on_timeout": "forfeit"}


@contextmanager
def asking_on(service, request):
    """A connection that sends this again and again, and does not wait for the replies."""
    with socket.create_connection(("127.0.0.1", service.port)) as greedy:

        def keep_on(step):
            with suppress(OSError):
                while step() != b"":
                    pass

        for step in (lambda: greedy.sendall(request.encode()), lambda: greedy.recv(2**20)):
            threading.Thread(target=keep_on, args=[step], daemon=True).start()
        yield
        greedy.shutdown(socket.SHUT_RDWR)


def test_a_clock_does_not_queue_behind_games_of_bots(own_redis):
    with Service(own_redis.url) as service:
        client = Client(service.url, checked=False)
        seats = [{}] + [{"bot": "expert"}] * 3
        long_games = [client.table(players=seats, rules={"target_score": 1000}) for _ in range(40)]
        for table in long_games:
            table.move(0, "resign")

        clocked = client.table(clock=FORFEIT)
        eventually(lambda: clocked.view()["status"] == "finished")
        assert own_redis.keys("*:bots") != []


def test_a_crowd_of_spectators_costs_one_read_a_move(own_redis):
    with (
        SmallService(own_redis.url) as crowded,
        SmallService(own_redis.url) as other,
        ExitStack() as stack,
    ):
        table = Client(other.url).table(first_dealer=1)
        streams = [stack.enter_context(table.stream(via=Client(crowded.url))) for _ in range(300)]
        assert {next(stream)["id"] for stream in streams} == {1}
        own_redis.client.config_resetstat()
        table.move(0, "pass")
        assert {next(stream)["type"] for stream in streams} == {"passed"}
        assert own_redis.client.info("commandstats")["cmdstat_lrange"]["calls"] <= 2


@pytest.mark.parametrize("flood", ["views", "hints", "lessons", "batches"])
def test_a_request_does_not_queue_behind_another_addresss_connections(flood, own_redis):
    """Were they served in order, it would wait for dozens of the flood's replies."""
    settings = {"GIN_TRUSTED_PROXIES": 1, "GIN_API_KEYS": "key"}
    with SmallService(own_redis.url, **settings) as service, ExitStack() as stack:
        backend = Client(service.url, {"X-API-Key": "key"}, checked=False)
        own, honest = (
            backend.table(hints=True, first_dealer=1),
            backend.table(rules={"target_score": 1000}),
        )
        honest.client = at_address(service.url, 2)
        user = backend.post("/v1/players", {"external_id": "pest"})["token"]
        request, token = {
            "views": (f"GET {own.path}", own.tokens[0]),
            "hints": (f"GET {own.path}/hint", own.tokens[0]),
            "lessons": ("GET /v1/lessons", user),
            "batches": ("POST /v1/moves", user),
        }[flood]
        body = json.dumps({"moves": [{"move": {"type": "fly"}}] * 100}) * (flood == "batches")
        head = f"Host: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}"
        for _ in range(32):
            stack.enter_context(asking_on(service, f"{request} HTTP/1.1\r\n{head}\r\n\r\n{body}"))

        def replies_that_go_first():
            """It arrives while the worker is stopped and needs no Redis, so timing has no part."""
            honest.play(4)
            worker.suspend()
            eventually(lambda: worker.status() == "stopped", pause=0.001)
            with (service.folder / "output").open() as log:
                start = log.seek(0, os.SEEK_END)
                with closing(honest.client.send("GET", "/v1/rules")):
                    worker.resume()

                    def logged():
                        log.seek(start)
                        return len(parts := log.read().split('"listPresets"')) == 2 and parts

                    return eventually(logged)[0].count("\n")

        [worker] = service.workers()
        assert median(replies_that_go_first() for _ in range(9)) < 8


def test_a_connection_that_never_pauses_lets_others_in(own_redis):
    with (
        SmallService(own_redis.url) as service,
        asking_on(service, "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 1000),
    ):
        answered = 'gin_request_seconds_count{operation="getHealth",status="200"}'
        eventually(lambda: service.metric(answered) > 500)
        assert Client(service.url, timeout=10).table().play(10)["version"] == 11

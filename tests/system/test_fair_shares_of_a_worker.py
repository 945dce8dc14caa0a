"""No client, and no game of bots, may take a whole worker."""

import socket
import threading
from contextlib import ExitStack, suppress

from tests.harness.client import Client
from tests.harness.processes import Service, SmallService, eventually

FORFEIT = {"turn_seconds": 1, "on_timeout": "forfeit"}


def test_a_clock_does_not_queue_behind_games_of_bots(own_redis):
    with Service(own_redis.url) as service:
        client = Client(service.url, checked=False)
        seats = [{}] + [{"bot": "expert"}] * 3
        long_games = [client.table(players=seats, rules={"target_score": 1000}) for _ in range(40)]
        for table in long_games:
            table.move(0, "resign")
        assert own_redis.keys("*:timers") == []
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


def test_a_connection_that_never_pauses_lets_others_in(own_redis):
    pipelined = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 1000
    with SmallService(own_redis.url) as service:
        greedy = socket.create_connection(("127.0.0.1", service.port))

        def keep_on(step):
            with suppress(OSError):
                while step() != b"":
                    pass

        for step in (lambda: greedy.sendall(pipelined), lambda: greedy.recv(2**20)):
            threading.Thread(target=keep_on, args=[step], daemon=True).start()
        eventually(
            lambda: (
                service.metric('gin_request_seconds_count{operation="getHealth",status="200"}')
                > 500
            )
        )
        assert Client(service.url, timeout=10).table().play(10)["version"] == 11
        greedy.shutdown(socket.SHUT_RDWR)
        greedy.close()

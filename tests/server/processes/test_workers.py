"""Reloading, counting and limiting connections, in real workers."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest

from tests.harness.client import Client
from tests.harness.people import guest
from tests.harness.processes import (
    RedisServer,
    Service,
    SmallService,
    eventually,
)


@pytest.fixture(scope="module")
def locked():
    settings = {"GIN_API_KEYS": "one", "GIN_READ_TIMEOUT": 1}
    with RedisServer() as store, SmallService(store.url, **settings) as service:
        yield service


def test_sighup_reads_the_apps_file_again_and_a_bad_one_changes_nothing(own_redis, tmp_path):
    (file := tmp_path / "apps.toml").write_text('[apps.shop]\nkeys = ["leaked"]\nguests = true\n')
    with Service(own_redis.url, WEB_CONCURRENCY=2, GIN_APPS=file) as service:
        leaked, new = (Client(service.url, {"X-API-Key": key}) for key in ("leaked", "new"))
        player = guest(Client(service.url))

        def reload(text):
            file.write_text(text)
            service.child.send_signal(signal.SIGHUP)

        reload('[apps.shop]\nkeys = "new"\n')
        eventually(lambda: "old settings stay" in service.output())
        assert [line for line in service.output().splitlines() if "apps.shop.keys" in line][
            1:
        ] == []
        assert leaked.get("/v1/results").status == 200
        reload('[apps.shop]\nkeys = ["new"]\n')
        eventually(lambda: {leaked.get("/v1/results").status for _ in range(10)} == {401})
        assert new.get(f"/v1/admin/players/{player.id}").status == 200
        game = player.post("/v1/games", {"players": [{}, {"bot": "master"}], "first_dealer": 0})[
            "game"
        ]
        assert player.get(f"/v1/games/{game['id']}?after_version=1&wait=20")["version"] > 1
        eventually(lambda: len(service.compute_workers()) == 1)


@pytest.mark.parametrize(
    ("start", "answer"),
    [
        (b"POST /v1/games HTTP/1.1\r\nX-Slow: ", b""),
        (
            b"POST /v1/games HTTP/1.1\r\nHost: x\r\nX-API-Key: one\r\nContent-Length: 999\r\n\r\n",
            b"HTTP/1.1 408",
        ),
    ],
    ids=["head", "body"],
)
def test_a_client_that_sends_slowly_is_cut_off(locked, start, answer):
    with socket.create_connection(("127.0.0.1", locked.port), timeout=0.2) as connection:
        connection.sendall(start)

        def answered():
            connection.sendall(b" ")
            return [connection.recv(12)]

        assert eventually(answered, 10) == [answer]


def test_an_idle_connection_outlives_the_read_timeout(locked):
    connection = HTTPConnection("127.0.0.1", locked.port)
    for pause in (1.6, 0):
        connection.request("GET", "/healthz")
        assert connection.getresponse().read() == b'{"status":"ok"}'
        time.sleep(pause)
    connection.sock.sendall(b"GET /healthz HT")
    connection.sock.settimeout(10)
    assert connection.sock.recv(1) == b""


def test_metrics_add_up_over_workers_even_dead_ones(own_redis):
    with SmallService(own_redis.url, WEB_CONCURRENCY=2) as service:
        client, metric = Client(service.url), service.metric
        with ThreadPoolExecutor(10) as pool:
            tables = list(pool.map(lambda _: client.table(), range(40)))
        with tables[0].stream(), tables[1].stream():
            assert metric("gin_waiting_clients") == 2
            for worker in service.workers():
                worker.kill()
        eventually(lambda: metric("gin_waiting_clients") == 0)
        assert metric('gin_request_seconds_count{operation="createGame",status="201"}') == 40
        assert metric('gin_games_total{stage="created"}') == 40


def test_waiting_clients_share_one_subscription_and_are_capped(own_redis):
    with (
        SmallService(own_redis.url, GIN_MAX_STREAMS=50) as service,
        ExitStack() as stack,
    ):
        client = Client(service.url)
        tables = [client.table() for _ in range(50)]
        for table in tables:
            assert client.call("HEAD", table.path + "/stream").status == 200
            next(stack.enter_context(table.stream()))
        assert len(own_redis.client.client_list("pubsub")) == 1
        assert len(own_redis.client.client_list()) < 10
        for reply in (table.get("/stream"), table.get("/events?after=1&wait=5")):
            assert (reply.code, reply.headers["Retry-After"]) == ("rate_limited", "5")
        assert table.move(0, "resign").status == 200
        eventually(lambda: tables[0].get("/events?after=1&wait=1").status == 200)
        assert f"gin:{table.id}".encode() not in own_redis.client.pubsub_channels()

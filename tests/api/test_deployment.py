"""What a public deployment relies on: keys, limits, CORS, metrics and logs."""

import json
import re
import socket
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from tests.harness.client import Client
from tests.harness.games import cards_named_in
from tests.harness.processes import RedisServer, SmallService, eventually


@pytest.fixture(scope="module")
def locked(redis):
    settings = {"GIN_API_KEYS": "one, two", "GIN_CORS_ORIGINS": "https://a.example/"}
    with SmallService(redis.url, GIN_READ_TIMEOUT=1, **settings) as service:
        yield service


def with_key(service, key):
    return Client(service.url, {"X-API-Key": key})


def test_keys_guard_what_makes_work_and_play_needs_only_a_token(locked):
    table = with_key(locked, "one").table(players=[{}, {"open": True}])
    for stranger in (Client(locked.url), with_key(locked, "three")):
        for path in ("/v1/games", "/v1/matchmaking", "/v1/analysis", table.path + "/rematch"):
            assert stranger.post(path, token=table.tokens[0]).code == "invalid_api_key"
        assert stranger.get("/metrics").code == "invalid_api_key"
    table.client = Client(locked.url)
    table.join(1)
    assert table.play(2)["version"] == 4


def test_only_the_key_that_made_a_game_deletes_it(locked, redis):
    table = with_key(locked, "one").table(clock={"turn_seconds": 60})
    assert with_key(locked, "two").call("DELETE", table.path).code == "invalid_api_key"
    with table.stream() as stream:
        next(stream)
        assert table.client.call("DELETE", table.path).status == 204
        assert list(stream) == []
    assert table.get().code == table.move(0, "resign").code == "game_not_found"
    assert redis.keys(f"*{table.id}*") == []


def test_idempotency_keys_and_queues_are_scoped_to_the_api_key(locked):
    key = str(uuid.uuid4())
    replies = [with_key(locked, name).post("/v1/matchmaking", key=key) for name in ("one", "two")]
    assert replies[0]["game"]["id"] != replies[1]["game"]["id"]


def test_cors(client, locked):
    origin = {"Origin": "https://a.example"}
    error = client.post("/v1/games", b"{", headers=origin)
    assert error.headers["Access-Control-Allow-Origin"] == "*"
    assert "Retry-After" in error.headers["Access-Control-Expose-Headers"]
    preflight = Client(locked.url).call("OPTIONS", "/v1/games/x/moves", headers=origin)
    assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (
        200,
        "https://a.example",
    )
    assert "Idempotency-Key" in preflight.headers["Access-Control-Allow-Headers"]
    other = Client(locked.url).get("/healthz", headers={"Origin": "https://b.example"})
    assert "Access-Control-Allow-Origin" not in other.headers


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


@pytest.mark.parametrize("hops", [0, 1])
def test_the_rate_limit_is_shared_by_workers_and_spares_play(own_store, hops):
    settings = {"WEB_CONCURRENCY": 2, "GIN_RATE_LIMIT": "10/hour", "GIN_TRUSTED_PROXIES": hops}
    with SmallService(own_store.url, **settings) as service:
        client = Client(service.url, {"X-Forwarded-For": "192.0.2.1"})
        table = client.table()
        with ThreadPoolExecutor(20) as pool:
            replies = list(pool.map(lambda _: client.post("/v1/games"), range(20)))
        refused = [reply for reply in replies if reply.code == "rate_limited"]
        assert len(refused) == 11
        assert 3500 < int(refused[0].headers["Retry-After"]) <= 3600
        assert table.play(14)["version"] == 15
        other = client.post("/v1/games", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2"})
        assert other.status == (201 if hops else 429)


def test_metrics_add_up_over_workers_even_dead_ones(own_redis):
    def metric(name):
        return float(
            re.search(f"^{re.escape(name)} (.*)", client.get("/metrics").body.decode(), re.M)[1]
        )

    with SmallService(own_redis.url, WEB_CONCURRENCY=2) as service:
        client = Client(service.url)
        with ThreadPoolExecutor(10) as pool:
            tables = list(pool.map(lambda _: client.table(), range(40)))
        with tables[0].stream(), tables[1].stream():
            assert metric("gin_waiting_clients") == 2
            for worker in service.workers():
                worker.kill()
        eventually(lambda: metric("gin_waiting_clients") == 0)
        assert metric('gin_request_seconds_count{operation="createGame",status="201"}') == 40
        assert metric('gin_games_total{stage="created"}') == 40


def test_logs_are_json_with_a_request_id_and_no_secret(client, service):
    table = client.table()
    table.play(4)
    client.get(f"/v1/games/{table.tokens[0]}?token={table.tokens[1]}")
    assert table.get(headers={"X-Request-Id": "trace-7"}).headers["X-Request-Id"] == "trace-7"
    assert table.get(headers={"X-Request-Id": 'a"b'}).headers["X-Request-Id"] != 'a"b'
    lines = [json.loads(line) for line in service.output().splitlines()[2:]]
    [traced] = [line for line in lines if line.get("request_id") == "trace-7"]
    assert (traced["operation"], traced["game_id"], traced["status"]) == ("getGame", table.id, 200)
    assert not cards_named_in(service.output())
    assert not any(token in service.output() for token in table.tokens.values())


def test_an_eviction_policy_that_drops_games_is_warned_of(service):
    with RedisServer("maxmemory-policy volatile-lru") as redis, SmallService(redis.url) as risky:
        eventually(lambda: "maxmemory-policy volatile-lru" in risky.output())
    assert "maxmemory-policy" not in service.output()


def test_metrics_take_a_bearer_key_and_exist_from_the_start(locked):
    bearer = {"Authorization": "Bearer two"}
    for series in (
        'gin_webhooks_total{outcome="dropped"}',
        'gin_jobs_set_aside_total{job="bots"}',
        'gin_request_seconds_count{operation="makeMove",status="503"}',
    ):
        assert locked.metric(series, **bearer) == 0
    assert Client(locked.url).get("/metrics", token="three").code == "invalid_api_key"


def test_an_idle_connection_outlives_the_read_timeout(locked):
    connection = HTTPConnection("127.0.0.1", locked.port)
    for pause in (1.6, 0):
        connection.request("GET", "/healthz")
        assert connection.getresponse().read() == b'{"status":"ok"}'
        time.sleep(pause)
    connection.sock.sendall(b"GET /healthz HT")
    connection.sock.settimeout(10)
    assert connection.sock.recv(1) == b""

"""What a public deployment relies on: keys, limits, CORS and metrics."""

import uuid

import pytest

from tests.harness.client import Client
from tests.harness.in_process import at_once


@pytest.fixture
def locked(serve):
    return serve(GIN_API_KEYS="one, two", GIN_CORS_ORIGINS="https://a.example/")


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


def test_only_the_app_that_made_a_game_deletes_it(apps, redis):
    table = apps.shop.table(clock={"turn_seconds": 60})
    assert apps.rival.call("DELETE", table.path).code == "invalid_api_key"
    with table.stream() as stream:
        next(stream)
        assert table.client.call("DELETE", table.path).status == 204
        assert list(stream) == []
    assert table.get().code == table.move(0, "resign").code == "game_not_found"
    assert redis.keys(f"*{table.id}*") == []


def test_idempotency_keys_and_queues_are_scoped_to_the_app(apps):
    key = str(uuid.uuid4())
    replies = [each.post("/v1/matchmaking", key=key) for each in (apps.shop, apps.rival)]
    assert replies[0]["game"]["id"] != replies[1]["game"]["id"]


def test_cors(serve, locked):
    client = Client(serve().url)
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


@pytest.mark.parametrize("hops", [0, 1])
def test_the_rate_limit_is_shared_by_workers_and_spares_play(serve, hops):
    service = serve(workers=2, GIN_RATE_LIMIT="10/hour", GIN_TRUSTED_PROXIES=hops)
    client, second = (Client(url, {"X-Forwarded-For": "192.0.2.1"}) for url in service.urls)
    table = client.table()
    replies = at_once(lambda each: each.post("/v1/games"), [client, second] * 10)
    refused = [reply for reply in replies if reply.code == "rate_limited"]
    assert len(refused) == 11
    assert 3500 < int(refused[0].headers["Retry-After"]) <= 3600
    assert table.play(14)["version"] == 15
    other = client.post("/v1/games", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2"})
    assert other.status == (201 if hops else 429)


def test_metrics_take_a_bearer_key_and_exist_from_the_start(locked):
    bearer = {"Authorization": "Bearer two"}
    for series in (
        'gin_webhooks_total{outcome="dropped"}',
        'gin_jobs_set_aside_total{job="bots"}',
    ):
        assert locked.metric(series, **bearer) == 0
    page = Client(locked.url, bearer).get("/metrics").body
    assert b'gin_request_seconds_count{operation="makeMove",status="503"}' in page
    assert Client(locked.url).get("/metrics", token="three").code == "invalid_api_key"

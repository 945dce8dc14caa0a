"""Requests as game engines, browsers, polyfills and proxies write them."""

from collections import defaultdict
from itertools import islice

import pytest

from tests.harness.client import Client
from tests.harness.spec import DOCUMENT


def test_a_whole_number_may_have_a_decimal_point(client):
    table = client.table(first_dealer=1.0, rules={"hand_size": 7.0}, clock={"turn_seconds": 6e2})
    assert table.move(0, "pass", expected_version=1.0)["game"]["rules"]["hand_size"] == 7
    assert [event["id"] for event in table.get("/events?after=1.0&limit=5.00")["events"]] == [2]
    assert table.move(1, "pass", expected_version=1.0).code == "version_conflict"


def test_empty_values_count_as_absent(client):
    seat = {"name": "", "bot": "", "entropy": "", "player_id": "", "open": False}
    hands = [
        ["AS", "2S", "3S", "4S", "KC", "KD", "KH", "7H", "8H", "QD"],
        ["4C", "4D", "5C", "5D", "JC", "JD", "JH", "8S", "9S", "TS"],
    ]
    deals = [{"hands": hands, "upcard": "9H", "stock": []}]
    table = client.table(
        players=[seat, seat], rules={"preset": ""}, first_dealer=1, deals=deals, metadata=[]
    )
    assert (
        table.move(0, "draw_discard", card="", melds=[])["game"]["players"][0]["name"] == "Player 1"
    )
    assert table.move(0, "knock", card="QD", melds=[])["game"]["last_hand"]["outcome"] == "gin"
    assert "type" in table.move(1, "").json["errors"]


def test_a_preflight_allows_tracing_headers(client):
    asked = "baggage,sentry-trace,traceparent"
    headers = {"Origin": "https://a.example", "Access-Control-Request-Headers": asked}
    allowed = client.call("OPTIONS", "/v1/players/me", headers=headers).headers
    assert asked in allowed["Access-Control-Allow-Headers"]
    assert "PATCH" in allowed["Access-Control-Allow-Methods"]


def test_a_polyfill_resumes_a_stream(client):
    table = client.table()
    table.play(3)
    for query, first in (("?after=1&lastEventId=2", 3), ("?after=1&lastEventId=&_=9", 2)):
        with table.stream(query=query) as stream:
            assert [event["id"] for event in islice(stream, 1)] == [first]


def test_a_cache_buster_is_harmless_on_every_route(client):
    table = client.table()
    table.move(0, "resign")
    for template, operations in DOCUMENT["paths"].items():
        path = template.format_map(defaultdict(lambda: "x", game_id=table.id, seat=0))
        for method in operations.keys() & {"get", "post"}:
            reply = client.call(method.upper(), f"{path}?_=17", token=table.tokens[0])
            assert "_" not in (reply.json or {}).get("errors", {}), path


def test_a_body_field_in_the_query_is_refused(client):
    table = client.table(first_dealer=1)
    reply = client.post(
        f"{table.path}/moves?expected_version=999", {"type": "pass"}, token=table.tokens[0]
    )
    assert list(reply.json["errors"]) == ["expected_version"]
    assert list(client.post("/v1/games?rules=oklahoma").json["errors"]) == ["rules"]
    assert table.get("?utm_source=mail")["version"] == 1


@pytest.mark.parametrize(
    "name", ["\u200b", "\u3164", " \u2800\ufe0f", "\U000e0020\u00a0", "\u0301", "\u2065"]
)
def test_a_name_must_show_something(client, name):
    assert (
        "players.0.name"
        in client.post("/v1/games", {"players": [{"name": name}, {}]}).json["errors"]
    )
    assert client.post("/v1/games", {"players": [{"name": f"é{name}"}, {}]}).status == 201


def test_the_examples_of_the_docs_page_succeed_in_order(client):
    def example(path):
        return DOCUMENT["paths"][path]["post"]["requestBody"]["content"]["application/json"][
            "example"
        ]

    for _ in range(5):
        table = client.table(**example("/v1/games"))
        assert table.move(0, **example("/v1/games/{game_id}/moves")).status == 200
    assert "Authorize" in DOCUMENT["info"]["description"]


def test_a_forwarded_address_has_one_limit_whatever_its_port(serve):
    service = serve(GIN_RATE_LIMIT="1/hour", GIN_TRUSTED_PROXIES=1)
    addresses = ("192.0.2.1:1", "192.0.2.1:2", "[2001:db8::1]:1", "2001:db8::2", "192.0.2.2:1")
    replies = [
        Client(service.url, {"X-Forwarded-For": each}).post("/v1/games") for each in addresses
    ]
    assert [reply.status for reply in replies] == [201, 429, 201, 429, 201]

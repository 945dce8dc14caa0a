import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ginrummy.engine.cards import DECK

DEAL = {"hands": [DECK[:10], DECK[10:20]], "upcard": "KS"}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"playerz": []}, "playerz"),
        ({"playerz": None}, "playerz"),
        ({"players": [{}]}, "players"),
        ({"players": [{}] * 5}, "players"),
        ({"players": "ab"}, "players"),
        ({"players": [{}, None]}, "players.1"),
        ({"players": [{"bot": "easy"}] * 2}, "players"),
        ({"players": [{"bot": "easy", "open": True}, {}]}, "players.0"),
        ({"players": [{"name": "x" * 41}, {}]}, "players.0.name"),
        ({"players": [{"name": "a\nb"}, {}]}, "players.0.name"),
        ({"players": [{"entropy": "a,b"}, {}]}, "players.0.entropy"),
        ({"players": [{}] * 3, "rules": {"columns": 3}}, "rules.columns"),
        ({"rules": {"preset": "poker"}}, "rules.preset"),
        ({"rules": {"knock_limit": "3"}}, "rules.knock_limit"),
        ({"rules": {"knock_limit": 3.5}}, "rules.knock_limit"),
        ({"rules": {"knock_limit": True}}, "rules.knock_limit"),
        ({"rules": {"layoffs": "yes"}}, "rules.layoffs"),
        ({"rules": {"layoffs": 1}}, "rules.layoffs"),
        ({"first_dealer": 2}, "first_dealer"),
        ({"deals": [DEAL] * 51}, "deals"),
        ({"deals": [{**DEAL, "upcard": "AC"}]}, "deals.0"),
        ({"deals": [{**DEAL, "stock": ["ZZ"]}]}, "deals.0.stock.0"),
        ({"deals": [DEAL], "rules": {"hand_size": 7}}, "deals.0.hands.0"),
        ({"metadata": {"a": "é" * 1100}}, "metadata"),
        ({"metadata": {"a": 1}}, "metadata.a.value"),
        ({"clock": {"turn_seconds": 0}}, "clock.turn_seconds"),
        ([], "body"),
        ("null", "body"),
    ],
)
def test_a_bad_field_is_named(client, body, field):
    reply = client.post("/v1/games", body)
    assert reply.code == "invalid_request"
    assert field in reply.json["errors"]
    assert field in reply.json["detail"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "type"),
        ({"type": "fold"}, "type"),
        ({"type": "discard"}, "card"),
        ({"type": "discard", "card": 7}, "card"),
        ({"type": "pass", "card": "AS"}, "card"),
        ({"type": "discard", "card": "AS", "melds": [["AC", "AD", "AH"]]}, "melds"),
        ({"type": "pass", "expected_version": "1"}, "expected_version"),
        ({"type": "pass", "expected_version": True}, "expected_version"),
        ({"type": "pass", "expected_version": -1}, "expected_version"),
        ({"type": "pass", "expected_version": 3.5}, "expected_version"),
        ({"type": ["pass"]}, "type"),
        ({"type": "pass", "seat": 1}, "seat"),
    ],
)
def test_a_malformed_move_is_422_not_409(client, body, field):
    table = client.table()
    reply = client.post(table.path + "/moves", body, token=table.tokens[0])
    assert list(reply.json["errors"]) == [field]


@pytest.mark.parametrize(
    ("raw", "says"),
    [
        (b"{", "line 1 column 2"),
        (b"players=2", "not valid JSON"),
        (b'{"metadata": {"a": "\\ud800"}}', "not valid JSON"),
        ('{"metadata": {"a": "é"}}'.encode("latin-1"), "not valid UTF-8"),
        (b"[" * 30_000, "nested too deeply"),
        (b'{"first_dealer": ' + b"9" * 5000 + b"}", "5000 digits"),
        (gzip.compress(b"{}"), "not valid UTF-8"),
    ],
    ids=range(7),
)
def test_what_is_not_json_says_why(client, raw, says):
    reply = client.post("/v1/games", raw)
    assert reply.code == "malformed_json"
    assert says in reply.json["detail"]


@pytest.mark.parametrize("number", [b"NaN", b"Infinity", b"-Infinity", b"1e999"])
def test_what_is_no_number_is_refused_by_its_field(client, number):
    refused = client.post(
        "/v1/games", b'{"first_dealer": %s, "metadata": {"a": %s}}' % (number, number)
    )
    assert (refused.status, len(refused.json["errors"])) == (422, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_json_is_read_whatever_its_encoding_or_type(client, encoding):
    raw = '{"metadata": {"a": "é♥"}}'.encode(encoding)
    reply = client.post("/v1/games", raw, headers={"Content-Type": "text/plain"})
    assert reply["game"]["metadata"] == {"a": "é♥"}


def test_no_body_and_nulls_mean_defaults(client):
    nulls = {"players": None, "rules": {"preset": None, "gin_bonus": None}, "clock": None}
    assert (
        client.post("/v1/games")["game"]["rules"]
        == client.post("/v1/games", nulls)["game"]["rules"]
    )


def test_unknown_routes_methods_and_games(client):
    table = client.table()
    assert client.get("/v2").code == client.get("/web/absent.js").code == "not_found"
    reply = client.call("PUT", "/v1/games")
    assert (reply.code, reply.headers["Allow"]) == ("method_not_allowed", "OPTIONS, POST")
    assert client.call("DELETE", table.path).code == "method_not_allowed"
    for game_id in ("a" * 20, f"{table.id}:log", "%00", "timers"):
        assert client.get(f"/v1/games/{game_id}").code == "game_not_found"


FIELDS = "players rules deals clock metadata name bot hands upcard cards type card melds seats"
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=4)
    | st.sampled_from(["AS", "knock"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(FIELDS.split()), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=150)
@given(body=JSON)
def test_no_json_causes_a_server_error(client, body):
    table = client.table()
    for path in ("/v1/games", "/v1/analysis", table.path + "/moves", table.path + "/join"):
        assert client.post(path, json.dumps(body), token=table.tokens[0]).status < 500

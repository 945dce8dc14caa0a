"""A move that skips gunicorn's parser is read, and answered, as gunicorn would have it."""

import json
import socket
from http.client import HTTPResponse

import pytest
from gunicorn.config import Config
from gunicorn.http import RequestParser, wsgi
from hypothesis import given, settings
from hypothesis import strategies as st

from ginrummy.server.plain_moves import plain_move
from tests.harness.client import Client

SERVER, CLIENT = ("127.0.0.1", 8000), ("127.0.0.2", 50000)
PASS = '{"type": "pass"}'
ODD_HEADERS = [
    "Host: again",
    "host: again",
    "X_Request_Id: underscores",
    "X-Request-Id:tight",
    "X-Request-Id:   wide  ",
    "X-Request-Id : before",
    "X-Empty: ",
    " folded",
    "X-Forwarded-Proto: https",
    "Script-Name: /v1",
    "Connection: close",
    "Connection: Keep-Alive",
    "Content-Length: 2",
    "Content-Type: text/plain",
    "Transfer-Encoding: chunked",
    "Expect: 100-continue",
    "Upgrade: h2c",
    "X-Long: " + "x" * 9000,
    "\r\n".join(f"X-{number}: 1" for number in range(101)),
]


def move(path="/v1/games/abc234/moves", headers=(), body="{}"):
    lines = [f"POST {path} HTTP/1.1", "Host: x", *headers, f"Content-Length: {len(body)}", "", body]
    return "\r\n".join(lines).encode()


def assert_gunicorn_agrees(data, ours):
    config = Config()
    config.set("forwarded_allow_ips", "")
    request = next(RequestParser(config, [data], CLIENT))
    _, theirs = wsgi.create(request, None, CLIENT, SERVER, config)
    assert ours.pop("wsgi.input").read() == theirs["wsgi.input"].read()
    assert ours.items() <= theirs.items()
    assert all(name in ours for name in theirs if name.startswith(("HTTP_", "CONTENT_")))
    assert not request.should_close()
    assert request.unreader.read() == b""


def test_a_usual_move_is_recognised():
    data = move(headers=["Authorization: Bearer a", "Content-Type: application/json"])
    assert_gunicorn_agrees(data, plain_move(data, SERVER, CLIENT))


@pytest.mark.large_sample
@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from(ODD_HEADERS), max_size=2),
    st.lists(st.tuples(st.integers(0, 120), st.integers(0, 1), st.binary(max_size=2)), max_size=2),
)
def test_whatever_is_recognised_is_what_gunicorn_reads(headers, edits):
    data = move(headers=headers)
    for place, removed, added in edits:
        data = data[:place] + added + data[place + removed :]
    if ours := plain_move(data, SERVER, CLIENT):
        assert_gunicorn_agrees(data, ours)


def exchange(connection, data):
    connection.sendall(data)
    with HTTPResponse(connection) as reply:
        reply.begin()
        ignored = ("Date", "Server", "Connection")
        headers = {name: value for name, value in reply.getheaders() if name not in ignored}
        return reply.status, headers, reply.read()


@pytest.mark.parametrize(
    ("status", "seat", "body"),
    [(200, 0, PASS), (409, 1, PASS), (401, 2, PASS), (400, 0, "{")],
)
def test_later_moves_on_a_connection_are_answered_like_the_first(gunicorn, status, seat, body):
    table = Client(gunicorn.url).table(first_dealer=1)
    headers = [
        f"Authorization: Bearer {table.tokens.get(seat, 'wrong')}",
        "Accept-Language: es",
        "Idempotency-Key: same",
        "Origin: https://example.org",
        "X-Request-Id: same",
    ]
    data = move(f"{table.path}/moves", headers, body)
    assert plain_move(data, SERVER, CLIENT)
    with socket.create_connection(("127.0.0.1", gunicorn.port), timeout=20) as connection:
        first, second, third = (exchange(connection, data) for _ in range(3))
        view = exchange(connection, f"GET {table.path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    assert (first[0], second) == (status, third)
    assert second[1].pop("Idempotent-Replayed", None) == ("true" if status == 200 else None)
    assert first == second
    assert json.loads(view[2])["turn"] == (status == 200)

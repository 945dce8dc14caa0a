"""What only real sockets and processes show."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.games import cards_named_in


@pytest.fixture
def service(gunicorn):
    return gunicorn


def test_a_large_body_is_refused_whether_or_not_it_is_chunked(client):
    raw = b"{}".ljust(64 * 1024)
    assert (
        client.post("/v1/games", raw).status == client.post("/v1/games", iter([raw])).status == 201
    )
    assert client.post("/v1/games", raw + b" ").code == "body_too_large"
    assert client.post("/v1/games", iter([raw, b" "])).code == "body_too_large"


@pytest.mark.parametrize(
    ("raw", "code"),
    [
        (b"nonsense\r\n\r\n", "malformed_request"),
        (b"GET / HTTP/1.1\r\nAuthorization Bearer hush\r\n\r\n", "malformed_request"),
        (b"GET /" + b"a" * 5000 + b" HTTP/1.1\r\nHost: x\r\n\r\n", "head_too_large"),
        (b"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{}", "malformed_request"),
        (
            b"POST /v1/games HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
            "malformed_request",
        ),
    ],
    ids=range(5),
)
def test_broken_http_gets_a_problem_too(service, raw, code):
    with socket.create_connection(("127.0.0.1", service.port), timeout=10) as connection:
        connection.sendall(raw)
        connection.shutdown(socket.SHUT_WR)
        answer = connection.makefile("rb").read()
    assert (
        json.JSONDecoder().raw_decode(answer.partition(b"\r\n\r\n")[2].decode())[0]["code"] == code
    )
    assert "hush" not in service.output()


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


def test_a_long_poll_with_no_news_ends_with_what_there_is(client):
    table = client.table()
    with ThreadPoolExecutor() as pool:
        events, view = pool.map(table.get, ["/events?after=1&wait=1", "?after_version=1&wait=1"])
    assert (events["events"], view.json) == ([], table.view())

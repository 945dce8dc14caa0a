"""What gunicorn's own worker would get wrong."""

import os
import signal
import socket
from contextlib import ExitStack

import pytest

from tests.harness.client import Client
from tests.harness.processes import GIN_RUMMY, Service

PROBE = b"GET /healthz HTTP/1.1\r\nHost: x\r\n"


def connect(service):
    return socket.create_connection(("127.0.0.1", service.port), timeout=20)


def test_idle_connections_do_not_lock_others_out(own_redis):
    program = ["prlimit", "--nofile=400:400", *GIN_RUMMY]
    with Service(own_redis.url, program, WEB_CONCURRENCY=1) as service, ExitStack() as held:
        for _ in range(500):
            (connection := held.enter_context(connect(service))).sendall(PROBE + b"\r\n")
            assert connection.recv(4096).startswith(b"HTTP/1.1 200")


def test_an_endless_body_that_nobody_reads_is_cut_off(service):
    with connect(service) as connection:
        connection.sendall(PROBE + b"Content-Length: %d\r\n\r\n" % 2**40)
        with pytest.raises(ConnectionError):
            connection.sendall(b"x" * 2**27)


def test_ctrl_c_lets_a_request_finish(own_redis):
    with Service(own_redis.url, WEB_CONCURRENCY=1) as service, connect(service) as slow:
        slow.sendall(b"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{")
        with connect(service) as idle:
            assert Client(service.url).get("/healthz").status == 200
            os.killpg(service.child.pid, signal.SIGINT)
            assert idle.recv(1) == b""  # so the worker has begun to stop
        slow.sendall(b"}")
        assert slow.recv(4096).startswith(b"HTTP/1.1 201")

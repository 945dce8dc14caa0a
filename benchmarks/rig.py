"""The server under test has one core to itself. Redis and the load have the others."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from tests.harness.processes import RedisServer, Service

_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, OTHER_CORES = _CORES[:1], _CORES[1:] or _CORES


@contextmanager
def redis_server() -> Iterator[RedisServer]:
    with RedisServer("appendfsync everysec", "auto-aof-rewrite-percentage 0") as server:
        yield server.pin(OTHER_CORES)


@contextmanager
def one_worker(redis: RedisServer, **settings: object) -> Iterator[Service]:
    """With the default settings, so the access log and metrics are on."""
    with Service(redis.url, WEB_CONCURRENCY=1, **settings) as service:
        yield service.pin(SERVER_CORE)

"""The server under test has one core to itself. Redis and the load have the others."""

import os
import resource
from collections.abc import Iterator
from contextlib import contextmanager

from tests.harness.processes import RedisServer, Service

_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, OTHER_CORES = _CORES[:1], _CORES[1:] or _CORES


@contextmanager
def redis_server(sync: str = "everysec") -> Iterator[RedisServer]:
    with RedisServer(f"appendfsync {sync}", "auto-aof-rewrite-percentage 0") as server:
        yield server.pin(OTHER_CORES)


@contextmanager
def one_worker(redis: RedisServer, **settings: object) -> Iterator[Service]:
    """With the default settings, so the access log and metrics are on."""
    with Service(redis.url, WEB_CONCURRENCY=1, **settings) as service:
        yield service.pin(SERVER_CORE)


def allow_sockets(count: int) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * count), most))

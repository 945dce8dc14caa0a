"""A compute worker: it does the jobs that would stall a web worker, one at a time."""

import logging.config
import os
import signal
import sys
from collections.abc import Callable, Mapping

from gevent import monkey

from ginrummy import logs
from ginrummy.config import InvalidSetting, Settings
from ginrummy.server import garbage
from ginrummy.server.reloading import reread_apps
from ginrummy.times import system_now

BELOW_WEB_WORKERS = 5  # a nice value, for a worker that shares their cores


def work(
    settings: Settings,
    variables: Mapping[str, str],
    say: Callable[[str], None],
    parent: int | None,
    metrics_port: int | None,
) -> None:
    if settings.redis_url is None:
        raise InvalidSetting("REDIS_URL must name the Redis that the service uses.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, the cores shared
    # What uses sockets or locks is imported after this, as in a web worker.
    with garbage.gc_frozen():
        monkey.patch_all()
        import gevent
        from prometheus_client import start_http_server

        from ginrummy.server.running import compute_worker
        from ginrummy.service import Service

    logging.config.dictConfig(logs.CONFIG)
    if parent:
        os.nice(BELOW_WEB_WORKERS)
    if metrics_port is not None:
        start_http_server(metrics_port, settings.host)
    background = compute_worker(Service(settings, settings.redis_url, system_now))
    background.spawn_tasks()
    watcher = background.watcher

    def stop_with_parent() -> None:
        while os.getppid() == parent:
            gevent.sleep(0.5)
        watcher.stop()

    if parent:
        gevent.spawn(stop_with_parent)
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        gevent.signal_handler(stop_signal, watcher.stop)
    gevent.signal_handler(signal.SIGHUP, _start_afresh, variables)
    say(f"A compute worker is taking jobs from {settings.redis_url}.")
    watcher.run()


def _start_afresh(variables: Mapping[str, str]) -> None:
    if reread_apps(variables) is not None:
        os.execv(sys.executable, sys.orig_argv)

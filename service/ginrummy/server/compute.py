"""A compute worker: it does the jobs that would stall a web worker, one at a time."""

import logging.config
import os
import signal
import sys
from collections.abc import Callable, Mapping
from functools import partial

from gevent import monkey

from ginrummy.platform import logs
from ginrummy.platform.config import Settings
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.times import system_now
from ginrummy.server import garbage
from ginrummy.server.reloading import HANDED, hand_over, reread_apps

BELOW_WEB_WORKERS = 5  # a nice value, for a worker that shares their cores


def work(
    settings: Settings,
    address: RedisAddress,
    variables: Mapping[str, str],
    say: Callable[[str], None],
    parent: int | None,
    metrics_port: int | None,
) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, the cores shared
    # What uses sockets or locks is imported after this, as in a web worker.
    with garbage.gc_frozen():
        monkey.patch_all()
        import gevent
        from prometheus_client import start_http_server

        from ginrummy.platform.service import Service
        from ginrummy.server.opening import check_apps
        from ginrummy.server.running import compute_worker

    logging.config.dictConfig(logs.CONFIG)
    if parent:
        os.nice(BELOW_WEB_WORKERS)
    if metrics_port is not None:
        start_http_server(metrics_port, settings.host)
    service = Service(settings, address, system_now)
    background = compute_worker(service)
    background.spawn_tasks()
    watcher = background.watcher

    def stop_with_parent() -> None:
        while os.getppid() == parent:
            gevent.sleep(0.5)
        watcher.stop()

    def start_afresh() -> None:
        """A child leaves this to its parent."""
        if not parent and (new := reread_apps(settings, variables, partial(check_apps, service))):
            with hand_over(new, address) as handed:
                os.dup2(handed.fileno(), 0)
            os.execv(sys.executable, [*(word for word in sys.orig_argv if word != HANDED), HANDED])

    if parent:
        gevent.spawn(stop_with_parent)
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        gevent.signal_handler(stop_signal, watcher.stop)
    gevent.signal_handler(signal.SIGHUP, start_afresh)
    say(f"A compute worker is taking jobs from {address}.")
    watcher.run()

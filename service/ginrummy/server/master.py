"""The master process: it binds the port, keeps the private Redis alive, and forks the workers.

Workers patch the standard library for gevent after the fork. Whatever uses sockets, TLS or locks
(Flask, redis-py, the application) must not be imported before then, so it is imported in `load`.
"""

import logging
import os
import resource
import shutil
import socket
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from ginrummy import logs
from ginrummy.config import InvalidSetting, Settings
from ginrummy.store.address import RedisAddress
from ginrummy.store.private import PrivateRedis, PrivateRedisError

DRAIN_SECONDS = 15
BACKLOG = 4096
SPARE_CONNECTIONS = 4000  # for ordinary requests, when the waiting clients are at their cap

log = logging.getLogger(__name__)


def serve(settings: Settings, say: Callable[[str], None]) -> None:
    master_pid, cleanup = os.getpid(), ExitStack()
    try:
        listener = _listen(settings)
        private, address = None, settings.redis_url
        if address is None:
            private = PrivateRedis(settings.data_dir)
            private.start()
            cleanup.callback(private.stop)
            address = RedisAddress("single", socket_path=str(private.socket_path))

        metrics_folder = tempfile.mkdtemp(prefix="gin-rummy-metrics-")
        cleanup.callback(shutil.rmtree, metrics_folder, ignore_errors=True)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics_folder

        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        say(f"Gin Rummy is listening on {url} (play at /, read the API at /docs).")
        say(f"Games are stored in {private.folder if private else address}.")
        application = _Application(_within_file_limit(settings), address, listener.detach())
        _Master(application, private).run()
    finally:
        if os.getpid() == master_pid:  # a worker leaves through here too
            cleanup.close()


def _listen(settings: Settings) -> socket.socket:
    """Bound here, since gunicorn would retry for seconds and then explain at length."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        reason = str(error).partition(" (while")[0]
        raise InvalidSetting(
            f"Cannot listen on GIN_HOST {settings.host!r}, PORT {settings.port}: {reason}."
        ) from None


def _within_file_limit(settings: Settings) -> Settings:
    """Raise the limit on open files as far as needed, and lower the stream cap to what fits."""
    wanted = settings.max_streams + SPARE_CONNECTIONS + 1000
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        if (files := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < wanted:
            cap = min(settings.max_streams, files * 2 // 3)
            logs.write("warning", f"With {files} open files allowed, the stream cap is {cap}.")
            return replace(settings, max_streams=cap)
    return settings


class _Application(BaseApplication):
    def __init__(self, settings: Settings, address: RedisAddress, listener_fd: int) -> None:
        self.settings, self.address, self.listener_fd = settings, address, listener_fd
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": [f"fd://{self.listener_fd}"],
            "backlog": BACKLOG,
            "workers": self.settings.workers,
            "worker_class": "ginrummy.server.worker.Worker",
            "worker_connections": self.settings.max_streams + SPARE_CONNECTIONS,
            "keepalive": self.settings.read_timeout,  # also bounds the wait for a request's head
            "graceful_timeout": DRAIN_SECONDS,
            "forwarded_allow_ips": "",  # GIN_TRUSTED_PROXIES decides instead
            "control_socket_disable": True,
            "logger_class": "ginrummy.server.log.Logger",
            "child_exit": _forget_gauges,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from ginrummy.api.app import create_app
        from ginrummy.play.background import start_background_work
        from ginrummy.play.context import Context

        context = Context(self.settings, self.address)
        app = create_app(context)
        start_background_work(context)
        return app


def _forget_gauges(master: object, worker: Any) -> None:
    """What prometheus_client's `mark_process_dead` does, without importing it before a fork."""
    with suppress(FileNotFoundError):
        os.remove(f"{os.environ['PROMETHEUS_MULTIPROC_DIR']}/gauge_livesum_{worker.pid}.db")


class _Master(Arbiter):
    def __init__(self, application: _Application, private: PrivateRedis | None) -> None:
        super().__init__(application)
        self._private = private

    def manage_workers(self) -> None:
        try:
            if self._private and self._private.revive():
                log.warning("The private Redis had stopped, and was started again.")
        except PrivateRedisError as error:
            log.error("%s", error)
        super().manage_workers()

    def handle_int(self) -> None:
        self.handle_term()  # Ctrl-C drains too

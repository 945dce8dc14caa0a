"""The master process: it binds the port, forks the web workers, and keeps its children alive.

Workers patch the standard library for gevent after the fork. Whatever uses sockets, TLS or locks
(Flask, redis-py, the application) must not be imported before then, so it is imported in `load`.
"""

import logging
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from ginrummy.platform import logs
from ginrummy.platform.config import InvalidSetting, Settings
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.times import Now, system_now
from ginrummy.server import preflight
from ginrummy.server.children import ComputeChildren
from ginrummy.server.garbage import gc_frozen
from ginrummy.server.private_redis import PrivateRedis, PrivateRedisError
from ginrummy.server.reloading import reread_apps

DRAIN_SECONDS = 15
BACKLOG = 4096
SPARE_CONNECTIONS = 4000  # for ordinary requests, when the waiting clients are at their cap
OTHER_FILES = 1200  # mostly webhooks under way
_LONGEST_TEMPORARY_FOLDER = 50  # a unix socket's whole path must fit in 100 bytes

log = logging.getLogger(__name__)


def serve(
    settings: Settings,
    variables: Mapping[str, str],
    say: Callable[[str], None],
    now: Now = system_now,
) -> None:
    """`variables` are the settings that came as flags."""
    master_pid, cleanup = os.getpid(), ExitStack()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until gunicorn takes it over
    try:
        listener = _listen(settings)
        is_short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_TEMPORARY_FOLDER
        scratch = tempfile.mkdtemp(prefix="gin-rummy-metrics-", dir=None if is_short else "/tmp")
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = scratch

        private, address = None, settings.redis_url
        if address is None:
            private = PrivateRedis(settings, Path(scratch))
            private.start()
            cleanup.callback(private.stop)
            address = RedisAddress("single", socket_path=str(private.socket_path))
        preflight.prepare(settings, address, say, listener)
        compute = ComputeChildren(settings, address)
        cleanup.callback(compute.stop)

        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        say(f"Gin Rummy is listening on {url} (play at /, read the API at /docs).")
        say(f"Games are stored in {private.folder if private else address}.")
        if settings.is_exposed:
            say(
                "This service is open: it has no keys, so anyone who can reach it can make games "
                "and players. /metrics is refused. Set GIN_API_KEYS before you put it online."
            )
        application = _Application(_within_file_limit(settings), address, listener.detach(), now)
        _Master(application, private, compute, variables).run()
    finally:
        if os.getpid() == master_pid:  # a worker leaves through here too
            cleanup.close()


def _listen(settings: Settings) -> socket.socket:
    """Bound here, since gunicorn would retry for seconds and then explain at length."""
    is_ipv6 = ":" in settings.host
    try:
        return socket.create_server(
            (settings.host, settings.port),
            family=socket.AF_INET6 if is_ipv6 else socket.AF_INET,
            backlog=BACKLOG,
            dualstack_ipv6=is_ipv6 and socket.has_dualstack_ipv6(),
        )
    except (OSError, TypeError) as error:
        reason = str(error).partition(" (while")[0]
        where = f"GIN_HOST {settings.host!r}, PORT {settings.port}"
        raise InvalidSetting(f"Cannot listen on {where}: {reason}.") from None


def _within_file_limit(settings: Settings) -> Settings:
    """Raise the limit on open files as far as needed, and lower the stream cap to what fits."""
    wanted = settings.max_streams + SPARE_CONNECTIONS + OTHER_FILES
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
    def __init__(
        self, settings: Settings, address: RedisAddress, listener_fd: int, now: Now
    ) -> None:
        self.settings, self.address = settings, address
        self.listener_fd, self.now = listener_fd, now
        super().__init__()

    def load_config(self) -> None:
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        connections = self.settings.max_streams + SPARE_CONNECTIONS
        options = {
            "bind": [f"fd://{self.listener_fd}"],
            "backlog": BACKLOG,
            "workers": self.settings.workers,
            "worker_class": "ginrummy.server.worker.Worker",
            "worker_connections": min(connections, files * 9 // 10) if files > 0 else connections,
            "graceful_timeout": DRAIN_SECONDS,
            "forwarded_allow_ips": "",  # GIN_TRUSTED_PROXIES decides instead
            "sendfile": False,  # so that our socket's time limit for writing covers files too
            "control_socket_disable": True,
            "logger_class": "ginrummy.server.log.Logger",
            "child_exit": _forget_gauges,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        with gc_frozen():
            from ginrummy.platform.http.sharing import Turns
            from ginrummy.platform.service import Service
            from ginrummy.server.running import web_worker

            worker = web_worker(Service(self.settings, self.address, self.now), Turns())
        worker.start()
        self.drain = worker.drain
        return worker.application


def _forget_gauges(master: object, worker: Any) -> None:
    """What prometheus_client's `mark_process_dead` does, without importing it before a fork."""
    with suppress(FileNotFoundError):
        os.remove(f"{os.environ['PROMETHEUS_MULTIPROC_DIR']}/gauge_livesum_{worker.pid}.db")


class _Master(Arbiter):
    def __init__(
        self,
        application: _Application,
        private: PrivateRedis | None,
        compute: ComputeChildren,
        variables: Mapping[str, str],
    ) -> None:
        super().__init__(application)
        self._application, self._private, self._compute = application, private, compute
        self._variables = variables

    def manage_workers(self) -> None:
        try:
            if self._private:
                self._private.revive()
        except PrivateRedisError as error:
            log.error("%s", error)
        self._compute.keep_running()
        super().manage_workers()

    def handle_hup(self) -> None:
        """New workers take over with the apps file as it now is, and the old ones drain."""
        check = partial(preflight.check_apps, address=self._application.address)
        if settings := reread_apps(self._application.settings, self._variables, check):
            self._application.settings = self._compute.settings = settings
            super().handle_hup()
            self._compute.stop()

    def handle_int(self) -> None:
        self.handle_term()  # Ctrl-C drains too

"""Opening the store before the service starts.

A child does it, because the master may not import redis-py: see `master`.
"""

import logging.config
import multiprocessing
import os
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ginrummy.platform import logs
from ginrummy.platform.config import InvalidSetting, Settings
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.times import system_now

if TYPE_CHECKING:
    from ginrummy.platform.service import Service


def prepare(
    settings: Settings,
    address: RedisAddress,
    say: Callable[[str], None],
    listener: socket.socket | None = None,
) -> None:
    """Return when the store is open, or raise InvalidSetting. Meanwhile, requests get 503."""
    _in_a_child(partial(_open, say=say, listener=listener), settings, address)


def check_apps(settings: Settings, address: RedisAddress) -> None:
    """Raise InvalidSetting unless these settings name every app and provider that is in use."""
    _in_a_child(_check_apps, settings, address)


def _in_a_child(
    task: Callable[["Service"], None], settings: Settings, address: RedisAddress
) -> None:
    processes, parent = multiprocessing.get_context("fork"), os.getpid()
    answers, child_end = processes.Pipe(duplex=False)

    def run() -> None:
        from gevent import monkey

        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
        monkey.patch_all()
        import gevent

        from ginrummy.platform.redis.errors import Unsuitable
        from ginrummy.platform.service import Service

        gevent.reinit()
        gevent.spawn(_stop_with, parent)
        logging.config.dictConfig(logs.CONFIG)
        logging.getLogger("ginrummy.platform.redis.client").disabled = True  # a refusal is one line
        try:
            task(Service(settings, address, system_now))
            child_end.send("")
        except (Unsuitable, InvalidSetting) as error:
            child_end.send(str(error))

    child = processes.Process(target=run)
    child.start()
    child_end.close()
    try:
        fault = answers.recv()
    except EOFError:
        fault = "The store could not be opened. The log says why."
    finally:
        child.kill()
        child.join()
        answers.close()
    if fault:
        raise InvalidSetting(fault)


def _stop_with(parent: int) -> None:
    import gevent

    while os.getppid() == parent:
        gevent.sleep(0.1)
    os._exit(1)


def _open(service: "Service", say: Callable[[str], None], listener: socket.socket | None) -> None:
    from ginrummy.server.first_opening import open_patiently

    open_patiently(service, say, listener)


def _check_apps(service: "Service") -> None:
    from ginrummy.server.opening import check_apps

    check_apps(service, service.settings)

"""Waiting at the start until the store is open, and answering probes meanwhile."""

import logging
import os
import socket
from collections.abc import Callable

import gevent
from gevent import pywsgi
from gevent import socket as cooperative
from gevent.event import Event

from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.service import Service
from ginrummy.server.opening import open_store

ANSWER_AFTER_SECONDS = 10  # until then, connections wait, so a short migration refuses nobody
RETRY_SECONDS = 0.2


def open_patiently(
    service: Service, say: Callable[[str], None], listener: socket.socket | None
) -> None:
    redis, is_away, servers = service.redis, Event(), list[pywsgi.WSGIServer]()

    def answer_meanwhile() -> None:
        """The whole application, on a closed store: probes and pages work, and games get 503."""
        is_away.wait(ANSWER_AFTER_SECONDS)
        if listener:
            from ginrummy.server.running import web_worker  # slow to import

            own = cooperative.socket(fileno=os.dup(listener.fileno()))
            application = web_worker(service).application
            servers.append(pywsgi.WSGIServer(own, application, log=None, error_log=None))
            servers[0].start()

    redis.closed_because = "store_not_open"
    gevent.spawn(answer_meanwhile)
    while True:
        try:
            open_store(service, say)
            break
        except StoreUnavailable as error:
            redis.closed_because = error.message.code
            if not is_away.is_set():
                say(f"Waiting for {redis.address} ({error.message.code}).")
            is_away.set()
            logging.getLogger("ginrummy.platform.redis.client").disabled = False
            gevent.sleep(RETRY_SECONDS)
    for server in servers:
        server.close()
        gevent.sleep(RETRY_SECONDS)  # for the requests that it has taken

"""Hearing wake-ups, over one connection to each Redis primary.

A message can be lost with a connection. So a listener is also called, with None, each time that
its subscription is confirmed: it must then look for itself at what it may have missed.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import gevent
from gevent.queue import Queue
from redis import ConnectionPool, exceptions
from redis.connection import AbstractConnection

from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import FAILURES

Listener = Callable[[bytes | None], None]

QUIET_SECONDS = 3  # of silence before a ping, and as much again before reconnecting
RETRY_SECONDS = 0.2
POLL_SECONDS = 1

log = logging.getLogger(__name__)


class Subscriber:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._listeners: dict[str, list[Listener]] = {}
        self._links: dict[ConnectionPool, _Link] = {}
        self._unplaced: set[str] = set()
        self._placing = False
        self._polling = False

    def add(self, channel: str, listener: Listener) -> None:
        """A listener runs in the subscriber's greenlet, so it must not wait for anything."""
        listeners = self._listeners.setdefault(channel, [])
        listeners.append(listener)
        if len(listeners) == 1:
            self._place({channel})
        else:
            listener(None)  # the confirmation may have come and gone

    def remove(self, channel: str, listener: Listener) -> None:
        self._listeners[channel].remove(listener)
        if not self._listeners[channel]:
            del self._listeners[channel]
            self._unplaced.discard(channel)
            for link in self._links.values():
                link.unsubscribe(channel)

    @contextmanager
    def listening(self, channel: str, listener: Listener) -> Iterator[None]:
        self.add(channel, listener)
        try:
            yield
        finally:
            self.remove(channel, listener)

    def _tell(self, channel: str, message: bytes | None) -> None:
        for listener in tuple(self._listeners.get(channel, ())):
            listener(message)

    def _place(self, channels: set[str], after: float = 0) -> None:
        self._unplaced |= channels & self._listeners.keys()
        if not self._placing and not self._polling:
            self._placing = True
            gevent.spawn_later(after, self._place_all)

    def _place_all(self) -> None:
        while self._unplaced:
            channel = next(iter(self._unplaced))
            try:
                pool = self._pool_for(channel)
            except FAILURES:
                self._redis.topology.mark_stale()
                gevent.sleep(RETRY_SECONDS)
                continue
            if channel in self._unplaced:
                self._unplaced.remove(channel)
                if pool not in self._links:
                    self._links[pool] = _Link(self._redis.is_cluster, self._tell)
                    gevent.spawn(self._run_link, pool)
                self._links[pool].subscribe(channel)
        self._placing = False

    def _pool_for(self, channel: str) -> ConnectionPool:
        """A channel with no shard is heard on every node of a cluster."""
        return self._redis.topology.pool_for(channel if "{" in channel else "gin")

    def _run_link(self, pool: ConnectionPool) -> None:
        link, server = self._links[pool], self._redis.identity_of(pool)

        def is_deposed() -> bool:
            """A primary that is cut off from its replica still answers pings."""
            nonlocal server
            known, server = server, self._redis.identity_of(pool)
            has_moved = any(self._pool_for(each) is not pool for each in islice(link.channels, 1))
            return has_moved or known not in ("", server)

        pause: float = RETRY_SECONDS
        # Closing a socket under its reader surfaces as all kinds of error.
        with suppress(Exception):
            try:
                link.run(pool, is_deposed)
            except exceptions.OutOfMemoryError:
                # A full Redis can refuse to subscribe, and the work that frees it must still run.
                pause = POLL_SECONDS
                for channel in list(link.channels):
                    self._tell(channel, None)
            except exceptions.NoPermissionError:
                if not self._polling:
                    self._polling = True
                    gevent.spawn(self._poll)
        self._redis.topology.mark_stale()
        self._place(self._links.pop(pool).channels, pause)

    def _poll(self) -> None:
        log.warning(
            "The Redis user may not use the channels gin:*, so this worker polls once a second. "
            "Add `&gin:* +@pubsub` to its ACL and restart, for prompt events and fewer commands."
        )
        while True:
            for channel in list(self._listeners):
                self._tell(channel, None)
            gevent.sleep(POLL_SECONDS)


class _Link:
    """One connection. `run` returns or raises when it is of no more use."""

    def __init__(self, is_cluster: bool, tell: Callable[[str, bytes | None], None]) -> None:
        self.channels: set[str] = set()
        self._is_cluster, self._tell = is_cluster, tell
        self._outgoing: Queue[tuple[str, ...]] = Queue()
        self._unsubscribing = 0

    def subscribe(self, channel: str) -> None:
        self.channels.add(channel)
        self._outgoing.put((self._sharded(channel) + "SUBSCRIBE", channel))

    def unsubscribe(self, channel: str) -> None:
        if channel in self.channels:
            self.channels.remove(channel)
            self._unsubscribing += 1
            self._outgoing.put((self._sharded(channel) + "UNSUBSCRIBE", channel))

    def run(self, pool: ConnectionPool, is_deposed: Callable[[], bool]) -> None:
        connection = pool.get_connection()
        writer = gevent.spawn(self._write, connection)
        try:
            self._read(connection, is_deposed)
        finally:
            writer.kill()
            connection.disconnect()
            pool.release(connection)

    def _sharded(self, channel: str) -> str:
        return "S" if self._is_cluster and "{" in channel else ""

    def _write(self, connection: AbstractConnection) -> None:
        with suppress(Exception):  # the reader notices, at the latest by a ping with no answer
            while connection.is_connected:
                commands = [self._outgoing.get() for _ in range(self._outgoing.qsize() or 1)]
                packed = connection.pack_commands(commands)
                connection.send_packed_command(packed, check_health=False)

    def _read(self, connection: AbstractConnection, is_deposed: Callable[[], bool]) -> None:
        pinged = False
        while True:
            try:
                reply = connection.read_response(timeout=QUIET_SECONDS, disconnect_on_error=False)
            except exceptions.TimeoutError:
                if pinged or is_deposed():
                    return
                self._outgoing.put(("PING",))
                pinged = True
                continue
            pinged = False
            if reply[0] in (b"message", b"smessage"):
                self._tell(reply[1].decode(), reply[2])
            elif reply[0] in (b"subscribe", b"ssubscribe"):
                self._tell(reply[1].decode(), None)
            elif reply[0] in (b"unsubscribe", b"sunsubscribe"):
                self._unsubscribing -= 1
                if self._unsubscribing < 0:
                    return  # nobody asked for this one: its slot has moved to another node

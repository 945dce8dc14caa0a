"""One subscriber connection for each worker, which wakes the clients waiting on a game.

A message says only "look at the log". It may be lost with the connection, so the confirmation
of a subscription also wakes: on first subscribing, and for everyone after a reconnection.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread

from redis.connection import AbstractConnection

from ginrummy.store import keys
from ginrummy.store.backend import CLOSED_IN_USE, FAILURES, Backend

QUIET_SECONDS = 2  # of silence before a ping, and as much again before reconnecting


class Wakeups:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._waiting: dict[bytes, set[Event]] = {}
        self._connection: AbstractConnection | None = None
        self._writing = Lock()
        self._listener: Thread | None = None

    @contextmanager
    def bell(self, game_id: str) -> Iterator[Event]:
        """An event that is set whenever the game may have changed."""
        if self._listener is None:
            self._listener = Thread(target=self._listen_for_ever, daemon=True)
            self._listener.start()
        channel, bell = keys.channel(game_id).encode(), Event()
        bells = self._waiting.setdefault(channel, set())
        bells.add(bell)
        try:
            if len(bells) == 1:
                self._sync(channel)
            else:
                bell.set()  # the confirmation may have come and gone
            yield bell
        finally:
            bells.discard(bell)
            if not bells:
                del self._waiting[channel]
                self._sync(channel)

    def wake_everyone(self) -> None:
        for channel in list(self._waiting):
            self._wake(channel)

    def _wake(self, channel: bytes) -> None:
        for bell in list(self._waiting.get(channel, ())):
            bell.set()

    def _sync(self, channel: bytes) -> None:
        # Decided under the lock, so that the last command sent matches the last change.
        with self._writing:
            self._send(b"SUBSCRIBE" if channel in self._waiting else b"UNSUBSCRIBE", channel)

    def _send(self, *command: bytes) -> None:
        if (connection := self._connection) is not None:
            try:
                connection.send_command(*command, check_health=False)
            except FAILURES + CLOSED_IN_USE:
                self._connection = None  # the listener starts again

    def _listen_for_ever(self) -> None:
        while True:
            # Closing a socket under its reader surfaces as all kinds of error.
            with suppress(Exception):
                self._listen()
            self._backend.topology.suspect()
            time.sleep(0.2)

    def _listen(self) -> None:
        pool = self._backend.topology.pool_for("gin")
        connection = pool.get_connection()
        try:
            with self._writing:
                self._connection = connection
                # Never without a channel, so that the connection stays in subscriber mode.
                self._send(b"SUBSCRIBE", b"gin:", *self._waiting)
            pinged = False
            while self._connection is connection:
                if connection.can_read(timeout=QUIET_SECONDS):
                    kind, channel, *_ = connection.read_response()
                    pinged = False
                    if kind in (b"message", b"subscribe"):
                        self._wake(channel)
                elif pinged:
                    return
                else:
                    with self._writing:
                        self._send(b"PING")
                    pinged = True
        finally:
            self._connection = None
            connection.disconnect()
            pool.release(connection)

"""Sharing round trips to one Redis server: commands that wait at the same moment go together."""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any, NamedTuple, Protocol, cast

import gevent
import hiredis
import redis
from gevent.event import AsyncResult
from msgspec import Struct
from redis.connection import AbstractConnection

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.info import fields_of, replicas_in_touch

Argument = bytes | str | int | float
Command = tuple[Argument, ...]

REPLICA_WAIT_MS = 1000
TRUSTED_SECONDS = 0.05
INFO_OF_REPLICAS = b"INFO", b"server", b"replication"
MOST_IN_A_BATCH = 500  # so that one trip holds Redis for tens of milliseconds at most

# hiredis packs a command several times faster than redis-py's encoder does.
_pack = cast("Callable[[Command], bytes]", hiredis.pack_command)


class TooFewReplicas(redis.RedisError):
    pass


class Quorum(NamedTuple):
    """How many replicas must confirm a trip."""

    size: int
    run_id: str | None = None  # if some may be missing: the one server that may go on without them
    is_reachable: bool = True
    is_needed: bool = True


class Quorums(Protocol):
    def quorum(self) -> Quorum: ...

    def doubt(self) -> None:
        """Note that the quorum may be out of date."""


class _PendingCommand(Struct):
    key: str
    packed: bytes
    reply_count: int
    replies: "AsyncResult[list[Any]]"


class Pipeline:
    """There is no waiting for a free connection, so a busy worker never looks like an outage.

    With `quorums`, each trip ends with one WAIT, which covers all that it read or wrote.
    """

    def __init__(self, pool: redis.ConnectionPool, at_once: int, quorums: Quorums | None) -> None:
        self._pool, self._at_once, self._quorums = pool, at_once, quorums
        self._waiting: list[_PendingCommand] = []
        self._under_way = 0
        self._is_starting = False
        self._spare: list[tuple[redis.Connection, float]] = []  # each with until when

    def send(self, key: str, commands: Sequence[Command]) -> list[Any]:
        """The replies. An error is returned in its reply's place, and a failed trip raises.

        `key` is any key that this server holds.
        """
        pending = _PendingCommand(key, b"".join(map(_pack, commands)), len(commands), AsyncResult())
        self._waiting.append(pending)
        if not self._is_starting and self._under_way < self._at_once:
            # It starts once every request that is ready to run has had its turn.
            self._is_starting = True
            self._under_way += 1
            gevent.spawn_raw(self._send_all)
        return cast("list[Any]", pending.replies.get())

    def _send_all(self) -> None:
        self._is_starting = False
        try:
            while self._waiting:
                batch = self._next_batch()
                try:
                    self._exchange(batch)
                except Exception as error:
                    self._fail(batch, error)
        finally:
            self._under_way -= 1

    def _next_batch(self) -> list[_PendingCommand]:
        count, room = 0, MOST_IN_A_BATCH
        while count < len(self._waiting) and room > 0:
            room -= self._waiting[count].reply_count
            count += 1
        batch, self._waiting = self._waiting[:count], self._waiting[count:]
        return batch

    def _exchange(self, batch: list[_PendingCommand]) -> None:
        packed = [pending.packed for pending in batch]
        if quorum := self._quorums and self._quorums.quorum():
            if not quorum.is_reachable:
                raise TooFewReplicas
            # WAIT goes only as far as this connection's last write, so each trip makes one. If it
            # is refused (Redis is full, or the slot is moving), the trip's own writes still count.
            packed.append(_pack((b"SET", keys.prefix_of(batch[0].key) + "probe", 1, b"PX", 5000)))
            packed.append(_pack((b"WAIT", quorum.size, REPLICA_WAIT_MS)))
            if quorum.run_id is not None:
                packed.append(_pack(INFO_OF_REPLICAS))

        connection, trusted_until = self._connection()
        try:
            connection.send_packed_command([b"".join(packed)], check_health=False)
            replies = [[_read(connection) for _ in range(each.reply_count)] for each in batch]
            failure = _unconfirmed(connection, quorum) if quorum else None
        except BaseException:
            connection.disconnect()
            self._pool.release(connection)
            raise
        self._spare.append((connection, trusted_until))

        if failure and self._quorums:
            self._quorums.doubt()
        for pending, own in zip(batch, replies, strict=True):
            if failure:
                own = [reply if isinstance(reply, Exception) else failure for reply in own]
            pending.replies.set(own)

    def _connection(self) -> tuple[redis.Connection, float]:
        """The pool's check of a connection costs as much as a trip, so one check serves a few."""
        while self._spare:
            connection, until = spare = self._spare.pop()
            if monotonic() < until and not connection.should_reconnect():
                return spare
            self._pool.release(connection)
        return self._pool.get_connection(), monotonic() + TRUSTED_SECONDS

    def _fail(self, batch: list[_PendingCommand], error: Exception) -> None:
        if isinstance(error, redis.TimeoutError):
            # Redis hangs, so those still waiting would only wait as long again.
            batch, self._waiting = batch + self._waiting, []
        elif not isinstance(error, redis.RedisError):
            # A connection that another greenlet closes can raise anything, above all with TLS.
            error = redis.ConnectionError(f"{type(error).__name__}: {error}")
        for pending in batch:
            pending.replies.set_exception(error)


def _unconfirmed(connection: AbstractConnection, quorum: Quorum) -> Exception | None:
    """Read the end of a trip. Return why its writes cannot be trusted, if they cannot."""
    _, confirmed, size = _read(connection), _read(connection), quorum.size
    if quorum.run_id is not None:
        if isinstance(info := _read(connection), Exception):
            return info
        if (fields := fields_of(info)).get("run_id", "") != quorum.run_id:
            return redis.ReadOnlyError("another server is the primary now")
        if (attached := replicas_in_touch(fields)) > size:  # one has just come back
            connection.send_command("WAIT", attached, REPLICA_WAIT_MS)
            confirmed, size = _read(connection), attached
    if isinstance(confirmed, redis.exceptions.NoPermissionError):
        return confirmed
    if isinstance(confirmed, Exception):  # the server has just become a replica
        return redis.ReadOnlyError(str(confirmed))
    return TooFewReplicas() if confirmed < size else None


def _read(connection: AbstractConnection) -> Any:
    try:
        try:
            return connection.read_response(disconnect_on_error=False)
        except redis.TimeoutError:
            # If this process was the slow one, the reply is already here.
            return connection.read_response(timeout=0.05)
    except redis.ResponseError as error:
        return error

"""Reading and writing Redis. A failure is StoreUnavailable, or CommandFailed."""

import logging
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import chain
from typing import Any

import gevent
import redis
from redis import exceptions
from redis.sentinel import SentinelConnectionPool

from ginrummy.platform.greenlets import parallel_map, raise_first
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.address import RedisAddress
from ginrummy.platform.redis.errors import (
    FAILURES,
    CommandFailed,
    Conflict,
    StoreForbids,
    StoreFull,
    StoreUnavailable,
    is_withheld,
)
from ginrummy.platform.redis.info import fields_of
from ginrummy.platform.redis.locks import Locks
from ginrummy.platform.redis.pipeline import Argument, Command, Pipeline, Quorums, TooFewReplicas
from ginrummy.platform.redis.replicas import FixedQuorum, Replicas
from ginrummy.platform.redis.scripts import TEXTS, Call, Script
from ginrummy.platform.redis.topology import connect
from ginrummy.platform.redis.transaction import Reader, Transaction
from ginrummy.platform.redis.witnesses import Address, ClusterPeers, Sentinels, Witnesses

REDIRECT_SECONDS = 1.5
TRIPS_AT_ONCE = 4
_DID_NOT_RUN = (exceptions.NoScriptError, exceptions.AskError, exceptions.TryAgainError)

# Inside a script, Redis's error code is only in the text, and Redis 7.0 words some differently.
_FORBIDDEN = re.compile("ACL failure|The user executing the script")
_NOT_READY = re.compile(
    "BUSY |MISCONF|NOREPLICAS|MASTERDOWN|CLUSTERDOWN|LOADING|UNBLOCKED|NOAUTH|WRONGPASS"
    "|non local key|cluster is down|max number of clients|rehashing of slot"
)

Check = tuple[Command, object]  # a read, and the reply that it must give

_all_durable = ContextVar("all_durable", default=False)
_ignores_closure = ContextVar("ignores_closure", default=False)


log = logging.getLogger(__name__)


class _Within:
    """Sets a variable for a block. Every move has one, so it is a class and no generator."""

    def __init__(self, variable: ContextVar[bool], value: bool) -> None:
        self._variable, self._value = variable, value

    def __enter__(self) -> None:
        self._before = self._variable.set(self._value)

    def __exit__(self, *failure: object) -> None:
        self._variable.reset(self._before)


def durably() -> _Within:
    """Within the block every call waits for the replicas, even one that only reads.

    A second try can find its work done by a first that no replica has. A failover would undo both.
    """
    return _Within(_all_durable, True)


def despite_closure() -> _Within:
    """For the work that decides whether the store may be used."""
    return _Within(_ignores_closure, True)


class Redis(Reader):
    """A write has reached the replicas when it returns, unless it is `losable`.

    With `even_if_full` it may add to a Redis that has reached its memory limit.
    """

    def __init__(self, address: RedisAddress, wait_replicas: int | None = 0) -> None:
        """Without a number of replicas, it finds out how many to wait for."""
        self.address, self.topology = address, connect(address)
        self.is_cluster = address.topology == "cluster"
        self.wait_replicas = wait_replicas
        self.closed_because: str | None = None  # a message, while this release may not use it
        # One connection is the subscriber's, and durable trips have connections of their own.
        allowed = ((address.max_connections or 99) - 1) // (1 if wait_replicas == 0 else 2)
        self._trips_at_once = max(1, min(TRIPS_AT_ONCE, allowed))
        self._pipelines: dict[tuple[redis.ConnectionPool, bool], Pipeline] = {}
        self._replicas: dict[redis.ConnectionPool, Replicas] = {}
        self._locks = Locks()
        self._complained_at: dict[int, float] = {}  # by log level

    def read(self, *command: Argument) -> Any:
        return self.send(str(command[1]), command)

    def read_all(self, commands: Sequence[Command]) -> list[Any]:
        return raise_first(self._send_all(commands, 1, must_last=False))

    def read_together(self, *commands: Command) -> list[Any]:
        """As they all stand at one moment. Their keys share a shard."""
        return self.write_together(*commands, losable=True)

    def write(
        self,
        *command: Argument,
        only_if: Check | None = None,
        losable: bool = False,
        even_if_full: bool = False,
    ) -> Any:
        """The reply. It is None if the read in `only_if` does not give its reply."""
        if not (only_if or even_if_full):
            return self.send(str(command[1]), command, must_last=not losable)
        replies = self.write_together(
            command, only_if=only_if, losable=losable, even_if_full=even_if_full
        )
        return replies[0] if replies else None

    def write_together(
        self, *commands: Command, only_if: Check | None = None, **flags: bool
    ) -> list[Any]:
        """The replies. There are none if the read in `only_if` does not give its reply."""
        with suppress(Conflict), self.transaction(**flags) as change:
            if only_if:
                change.expect(only_if[1], *only_if[0])
            for command in commands:
                change.write(*command)
        return change.replies

    @contextmanager
    def transaction(
        self, *contested: str, losable: bool = False, even_if_full: bool = False
    ) -> Iterator[Transaction]:
        """It is committed at the end of the block, which may raise Conflict.

        This process's transactions that name the same `contested` thing take turns.
        """
        with self._locks.holding(*contested):
            yield (change := self.begin())
            if not change.is_a_plain_read:
                call = change.as_call(even_if_full=even_if_full)
                [outcome] = raise_first(self.run_all([call], losable))
                if isinstance(outcome, int):  # the number of a check
                    raise Conflict
                change.replies = outcome
            elif not losable:  # it may have found its work done by a try that no replica has
                self.wait_for_replicas(str(next(iter(change.keys))))

    def begin(self) -> Transaction:
        return Transaction(self._read_for_a_transaction)

    def run(self, script: Script, names: Sequence[Argument], *args: Argument) -> Any:
        return raise_first(self.run_all([(script, names, args)], script.losable))[0]

    def run_all(self, calls: Sequence[Call], losable: bool = False) -> list[Any]:
        """Each call's reply, or its failure in its place."""
        commands = [
            ("EVALSHA", script.shas[self.is_cluster], len(names), *names, *args)
            for script, names, args in calls
        ]
        return self._send_all(commands, 3, not losable)

    def enqueue(self, queue: str, subject: str, due_at: int, **flags: bool) -> None:
        with self.transaction(**flags) as change:
            change.enqueue(queue, subject, due_at)

    def publish(self, channel: str, message: Argument) -> None:
        with self.transaction(losable=True) as change:
            change.keys[channel] = None
            change.publish(channel, message)

    def send(self, key: str, command: Command, must_last: bool = False) -> Any:
        """Run any command on the server that holds `key`."""
        try:
            return self._send(key, command, must_last)
        except FAILURES as error:
            raise self._failure(error) from None

    def wait_for_replicas(self, key: str) -> None:
        """Until they have all that the primary of `key` has."""
        if self.has_replicas(key):
            self.send(key, (b"PING",), must_last=True)

    def has_replicas(self, key: str) -> bool:
        """Whether a failover could undo what the primary of `key` has not waited for."""
        try:
            return self._quorums_of(self.topology.pool_for(key)) is not None
        except FAILURES as error:
            raise self._failure(error) from None

    def identity_of(self, pool: redis.ConnectionPool) -> str:
        """It changes once another server is known to be behind this pool."""
        return self._replicas[pool].run_id if pool in self._replicas else ""

    def info(self, key: str, *sections: str) -> dict[str, str]:
        """Of the primary that holds `key`. It is empty if the Redis user may not ask."""
        try:
            return fields_of(self._send(key, (b"INFO", *sections), must_last=False))
        except FAILURES as error:
            if is_withheld(error):
                return {}
            raise self._failure(error) from None

    def server_of(self, key: str) -> redis.ConnectionPool:
        try:
            return self.topology.pool_for(key)
        except FAILURES as error:
            raise self._failure(error) from None

    def shards_by_server(self) -> list[list[str]]:
        """The shards' prefixes, grouped by the primary that holds them."""
        groups: dict[redis.ConnectionPool, list[str]] = {}
        for shard in keys.of_every_shard(""):
            groups.setdefault(self.server_of(shard), []).append(shard)
        return list(groups.values())

    def _read_for_a_transaction(self, commands: Sequence[Command]) -> list[Any]:
        """Its commit waits for the replicas, so these need not."""
        with _Within(_all_durable, False):
            return self.read_all(commands)

    def _send_all(self, commands: Sequence[Command], key_at: int, must_last: bool) -> list[Any]:
        """Each reply or failure. `key_at` is the place of a key in each command."""
        if not self.is_cluster or len(commands) == 1:
            return self._send_to_one(commands, key_at, must_last) if commands else []
        by_server: dict[redis.ConnectionPool, list[int]] = {}
        try:
            for place, command in enumerate(commands):
                by_server.setdefault(self.server_of(str(command[key_at])), []).append(place)
        except StoreUnavailable as failure:
            return [failure] * len(commands)
        groups = [[commands[place] for place in places] for places in by_server.values()]
        found = parallel_map(lambda group: self._send_to_one(group, key_at, must_last), groups)
        by_place = dict(zip(chain(*by_server.values()), chain(*found), strict=True))
        return [by_place[place] for place in range(len(commands))]

    def _send_to_one(self, commands: Sequence[Command], key_at: int, must_last: bool) -> list[Any]:
        key = str(commands[0][key_at])
        try:
            replies = self._pipeline_to(self.topology.pool_for(key), must_last).send(key, commands)
        except FAILURES as error:
            replies = [error] * len(commands)
        for place, reply in enumerate(replies):
            if isinstance(reply, _DID_NOT_RUN):
                name, sha, *rest = command = commands[place]
                again = ("EVAL", TEXTS[sha], *rest) if name == "EVALSHA" else command
                try:
                    replies[place] = self.send(str(command[key_at]), again, must_last)
                except (StoreUnavailable, CommandFailed) as failure:
                    replies[place] = failure
            elif isinstance(reply, Exception):
                replies[place] = self._failure(reply)
        return replies

    def _send(self, key: str, command: Command, must_last: bool) -> Any:
        """Follow a cluster's redirections. Those commands did not run, so sending again is safe."""
        give_up_at = time.monotonic() + REDIRECT_SECONDS
        while True:
            [reply] = self._pipeline_to(self.topology.pool_for(key), must_last).send(key, [command])
            if not isinstance(reply, Exception):
                return reply
            if type(reply) is exceptions.AskError:  # not MOVED, which is a subclass
                importing = self.topology.pool_at(reply.host, reply.port)
                asking = [(b"ASKING",), command]
                _, reply = self._pipeline_to(importing, must_last).send(key, asking)
                if not isinstance(reply, Exception):
                    return reply
            moving = isinstance(reply, exceptions.AskError | exceptions.TryAgainError)
            if not moving or time.monotonic() > give_up_at:
                raise reply
            self.topology.mark_stale()
            gevent.sleep(0.02)

    def _pipeline_to(self, pool: redis.ConnectionPool, must_last: bool) -> Pipeline:
        """This alone decides whether a trip waits for the replicas."""
        if self.closed_because and not _ignores_closure.get():
            raise StoreUnavailable(self.closed_because)
        waits = must_last or _all_durable.get()
        return self._pipeline(pool, self._quorums_of(pool) if waits else None)

    def _pipeline(self, pool: redis.ConnectionPool, quorums: Quorums | None) -> Pipeline:
        if (pipeline := self._pipelines.get((pool, quorums is None))) is None:
            pipeline = Pipeline(pool, self._trips_at_once, quorums)
            self._pipelines[pool, quorums is None] = pipeline
        return pipeline

    def _quorums_of(self, pool: redis.ConnectionPool) -> Quorums | None:
        """None if there is no replica to wait for."""
        if self.wait_replicas is not None:
            return FixedQuorum(self.wait_replicas) if self.wait_replicas else None
        if (replicas := self._replicas.get(pool)) is None:
            ask = partial(self._ask, pool)
            replicas = Replicas(ask, self._witnesses_of(pool), self.topology.mark_stale)
            self._replicas[pool] = replicas
        return replicas if replicas.quorum().is_needed else None

    def _witnesses_of(self, pool: redis.ConnectionPool) -> Witnesses:
        def primaries() -> list[redis.ConnectionPool]:
            return list(dict.fromkeys(map(self.topology.pool_for, keys.of_every_shard(""))))

        if self.is_cluster:
            return ClusterPeers(pool, self._ask, primaries)
        return Sentinels(pool) if isinstance(pool, SentinelConnectionPool) else Address(pool)

    def _ask(self, pool: redis.ConnectionPool, command: Command) -> Any:
        [reply] = raise_first(self._pipeline(pool, None).send("", [command]))
        return reply

    def _failure(self, error: Exception) -> StoreUnavailable | CommandFailed:
        text, failure = str(error), StoreUnavailable()
        if isinstance(error, TooFewReplicas):
            failure = StoreUnavailable("replicas_behind")
        elif isinstance(error, exceptions.OutOfMemoryError) or "OOM command" in text:
            failure = StoreFull()
        elif isinstance(error, exceptions.NoPermissionError) or _FORBIDDEN.search(text):
            failure = StoreForbids(text)
        elif isinstance(error, exceptions.ReadOnlyError) or "READONLY" in text:
            failure = StoreUnavailable("redis_read_only")
            self.topology.mark_stale()
        elif type(error) is exceptions.ResponseError and not _NOT_READY.search(text):
            self._complain(logging.ERROR, "Redis refused a command.", error)
            return CommandFailed(text)
        else:
            self.topology.mark_stale()
            if isinstance(error, exceptions.MovedError) and not self.is_cluster:
                failure = StoreUnavailable("redis_is_a_cluster")
        self._complain(logging.WARNING, failure, error)
        return failure

    def _complain(self, level: int, what: object, error: Exception) -> None:
        if time.monotonic() - self._complained_at.get(level, 0) > 1:
            self._complained_at[level] = time.monotonic()
            log.log(level, "%s (%s: %.200s)", what, type(error).__name__, error)


def add_to_recent(redis: Redis, key: str, member: str, now: int, kept_ms: int) -> None:
    """Add to a sorted set that forgets what is older than `kept_ms`."""
    trim = "ZREMRANGEBYSCORE", key, "-inf", now - kept_ms
    redis.write_together(("ZADD", key, now, member), trim, ("PEXPIRE", key, kept_ms))

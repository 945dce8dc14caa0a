"""Running commands and scripts on Redis. A failure is StoreUnavailable, or CommandFailed."""

import logging
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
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
    StoreForbids,
    StoreFull,
    StoreUnavailable,
    is_withheld,
)
from ginrummy.platform.redis.info import fields_of
from ginrummy.platform.redis.pipeline import (
    INFO_OF_REPLICAS,
    Argument,
    Command,
    FixedQuorum,
    Pipeline,
    Quorums,
    TooFewReplicas,
)
from ginrummy.platform.redis.replicas import Replicas
from ginrummy.platform.redis.scripts import Call, Script
from ginrummy.platform.redis.topology import connect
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

_all_durable = ContextVar("all_durable", default=False)
_ignores_closure = ContextVar("ignores_closure", default=False)

log = logging.getLogger(__name__)


@contextmanager
def durably() -> Iterator[None]:
    """Within the block every call is durable, even one that only reads.

    A second try can find its work done by a first that no replica has. A failover would undo both.
    """
    before = _all_durable.set(True)
    try:
        yield
    finally:
        _all_durable.reset(before)


@contextmanager
def despite_closure() -> Iterator[None]:
    """For the work that decides whether the store may be used."""
    before = _ignores_closure.set(True)
    try:
        yield
    finally:
        _ignores_closure.reset(before)


class Redis:
    """With `durable`, what a call read or wrote has reached the replicas when it returns."""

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
        self._complained_at: dict[int, float] = {}  # by log level

    def run(
        self, script: Script, names: Sequence[str], *args: Argument, durable: bool = False
    ) -> Any:
        source = script.sharded if self.is_cluster else script.plain
        try:
            try:
                call = (b"EVALSHA", source.sha, len(names), *names, *args)
                return self._send(names[0], call, durable)
            except exceptions.NoScriptError:
                return self._send(names[0], (b"EVAL", source.text, *call[2:]), durable)
        except FAILURES as error:
            raise self._failure(error) from None

    def call(
        self,
        script: Script,
        keys: Mapping[str, str],
        /,
        *rest: Argument,
        durable: bool = False,
        **named: Argument | None,
    ) -> Any:
        """Run a script with its keys and arguments by name."""
        names, arguments = script.bind(keys, **named)
        return self.run(script, names, *arguments, *rest, durable=durable)

    def run_all(self, script: Script, calls: Sequence[Call], *, durable: bool = False) -> list[Any]:
        """Each call's reply, or its failure in its place. The calls to one server go together."""
        sha = (script.sharded if self.is_cluster else script.plain).sha
        replies: list[Any] = [None] * len(calls)
        by_server: dict[redis.ConnectionPool, dict[int, Command]] = {}
        try:
            for place, (names, args) in enumerate(calls):
                commands = by_server.setdefault(self.topology.pool_for(names[0]), {})
                commands[place] = (b"EVALSHA", sha, len(names), *names, *args)
        except FAILURES as error:
            return [self._failure(error)] * len(calls)

        def send_to(pool: redis.ConnectionPool) -> None:
            commands = by_server[pool]
            try:
                key = calls[next(iter(commands))][0][0]
                found = self._pipeline_to(pool, durable).send(key, list(commands.values()))
            except FAILURES as error:
                found = [error] * len(commands)
            for place, reply in zip(commands, found, strict=True):
                replies[place] = recover(place, reply) if isinstance(reply, Exception) else reply

        def recover(place: int, error: Exception) -> Any:
            if not isinstance(error, _DID_NOT_RUN):
                return self._failure(error)
            try:
                return self.run(script, calls[place][0], *calls[place][1], durable=durable)
            except (StoreUnavailable, CommandFailed) as failure:
                return failure

        parallel_map(send_to, by_server)
        return replies

    def command(self, name: str, key: str, *args: Argument, durable: bool = False) -> Any:
        """Run a command whose first argument is its key."""
        return self.command_beside(key, (name, key, *args), durable)

    def command_beside(self, key: str, command: Command, durable: bool = False) -> Any:
        """Run any command on the server that holds `key`."""
        try:
            return self._send(key, command, durable)
        except FAILURES as error:
            raise self._failure(error) from None

    def wait_for_replicas(self, key: str) -> None:
        """Until they have all that the primary of `key` has."""
        if self.has_replicas(key):
            self.command_beside(key, (b"PING",), durable=True)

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
            return fields_of(self._send(key, (b"INFO", *sections), durable=False))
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

    def _send(self, key: str, command: Command, durable: bool) -> Any:
        """Follow a cluster's redirections. Those commands did not run, so sending again is safe."""
        give_up_at = time.monotonic() + REDIRECT_SECONDS
        while True:
            [reply] = self._pipeline_to(self.topology.pool_for(key), durable).send(key, [command])
            if not isinstance(reply, Exception):
                return reply
            if type(reply) is exceptions.AskError:  # not MOVED, which is a subclass
                importing = self._pipeline_to(
                    self.topology.pool_at(reply.host, reply.port), durable
                )
                _, reply = importing.send(key, [(b"ASKING",), command])
                if not isinstance(reply, Exception):
                    return reply
            moving = isinstance(reply, exceptions.AskError | exceptions.TryAgainError)
            if not moving or time.monotonic() > give_up_at:
                raise reply
            self.topology.mark_stale()
            gevent.sleep(0.02)

    def _pipeline_to(self, pool: redis.ConnectionPool, durable: bool) -> Pipeline:
        if self.closed_because and not _ignores_closure.get():
            raise StoreUnavailable(self.closed_because)
        return self._pipeline(
            pool, self._quorums_of(pool) if durable or _all_durable.get() else None
        )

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
            read_info = partial(self._ask, pool, INFO_OF_REPLICAS)
            replicas = Replicas(read_info, self._witnesses_of(pool), self.topology.mark_stale)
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

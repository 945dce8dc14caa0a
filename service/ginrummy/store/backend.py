"""Running commands and scripts on Redis. Every failure comes out as StoreUnavailable."""

import logging
import time
from collections.abc import Sequence
from typing import Any

import gevent
import redis
from redis import exceptions

from ginrummy.store import keys
from ginrummy.store.address import RedisAddress
from ginrummy.store.errors import StoreForbids, StoreFull, StoreUnavailable
from ginrummy.store.scripts import Script
from ginrummy.store.together import together
from ginrummy.store.topology import connect
from ginrummy.store.trips import Argument, Command, TooFewReplicas, Trips

REDIRECT_SECONDS = 1.5
TRIPS_AT_ONCE = 4
FAILURES = (redis.RedisError, exceptions.RedisClusterException, OSError)
_DID_NOT_RUN = (exceptions.NoScriptError, exceptions.AskError, exceptions.TryAgainError)

Call = tuple[Sequence[str], Sequence[Argument]]  # a script's keys and arguments

log = logging.getLogger(__name__)


class Backend:
    """With `durable`, what a call wrote has reached the replicas when it returns."""

    def __init__(self, address: RedisAddress, wait_replicas: int = 0) -> None:
        self.topology = connect(address)
        self.is_cluster = address.topology == "cluster"
        self.wait_replicas = wait_replicas
        # One connection is the subscriber's, and durable trips have connections of their own.
        allowed = ((address.max_connections or 99) - 1) // (2 if wait_replicas else 1)
        self._trips_at_once = max(1, min(TRIPS_AT_ONCE, allowed))
        self._trips: dict[tuple[redis.ConnectionPool, bool], Trips] = {}
        self._complained_at = 0.0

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
            raise self._unavailable(error) from None

    def run_all(self, script: Script, calls: Sequence[Call], *, durable: bool = False) -> list[Any]:
        """Each call's reply, or StoreUnavailable in its place. Each server is visited once."""
        sha = (script.sharded if self.is_cluster else script.plain).sha
        replies: list[Any] = [None] * len(calls)
        by_server: dict[redis.ConnectionPool, dict[int, Command]] = {}
        try:
            for place, (names, args) in enumerate(calls):
                commands = by_server.setdefault(self.topology.pool_for(names[0]), {})
                commands[place] = (b"EVALSHA", sha, len(names), *names, *args)
        except FAILURES as error:
            return [self._unavailable(error)] * len(calls)

        def visit(pool: redis.ConnectionPool) -> None:
            commands = by_server[pool]
            try:
                found = self._trips_to(pool, durable).send(list(commands.values()))
            except FAILURES as error:
                found = [error] * len(commands)
            for place, reply in zip(commands, found, strict=True):
                is_final = isinstance(reply, Exception) and not isinstance(reply, _DID_NOT_RUN)
                replies[place] = self._unavailable(reply) if is_final else reply

        def run_alone(place: int) -> None:
            names, args = calls[place]
            try:
                replies[place] = self.run(script, names, *args, durable=durable)
            except StoreUnavailable as failure:
                replies[place] = failure

        together(visit, by_server)
        together(run_alone, [n for n, each in enumerate(replies) if isinstance(each, _DID_NOT_RUN)])
        return replies

    def command(self, name: str, key: str, *args: Argument, durable: bool = False) -> Any:
        """Run a command whose first argument is its key."""
        return self.command_beside(key, (name, key, *args), durable)

    def command_beside(self, key: str, command: Command, durable: bool = False) -> Any:
        """Run any command on the server that holds `key`."""
        try:
            return self._send(key, command, durable)
        except FAILURES as error:
            raise self._unavailable(error) from None

    def shards_by_server(self) -> list[list[str]]:
        """The shards' prefixes, grouped by the primary that holds them."""
        groups: dict[redis.ConnectionPool, list[str]] = {}
        try:
            for shard in keys.of_every_shard(""):
                groups.setdefault(self.topology.pool_for(shard), []).append(shard)
        except FAILURES as error:
            raise self._unavailable(error) from None
        return list(groups.values())

    def _send(self, key: str, command: Command, durable: bool) -> Any:
        """Follow a cluster's redirections. Those commands did not run, so sending again is safe."""
        give_up_at = time.monotonic() + REDIRECT_SECONDS
        while True:
            [reply] = self._trips_to(self.topology.pool_for(key), durable).send([command])
            if not isinstance(reply, Exception):
                return reply
            if type(reply) is exceptions.AskError:  # not MOVED, which is a subclass
                importing = self._trips_to(self.topology.pool_at(reply.host, reply.port), durable)
                _, reply = importing.send([(b"ASKING",), command])
                if not isinstance(reply, Exception):
                    return reply
            moving = isinstance(reply, exceptions.AskError | exceptions.TryAgainError)
            if not moving or time.monotonic() > give_up_at:
                raise reply
            self.topology.mark_stale()
            gevent.sleep(0.02)

    def _trips_to(self, pool: redis.ConnectionPool, durable: bool) -> Trips:
        waits = durable and self.wait_replicas > 0
        if (trips := self._trips.get((pool, waits))) is None:
            trips = Trips(pool, self._trips_at_once, self.wait_replicas * waits)
            self._trips[pool, waits] = trips
        return trips

    def _unavailable(self, error: Exception) -> StoreUnavailable:
        # Inside a script, Redis's error code is only in the text.
        text, failure = str(error), StoreUnavailable()
        if isinstance(error, TooFewReplicas):
            failure = StoreUnavailable("replicas_behind")
        elif isinstance(error, exceptions.OutOfMemoryError) or "OOM command" in text:
            failure = StoreFull()
        elif isinstance(error, exceptions.NoPermissionError) or "ACL failure" in text:
            failure = StoreForbids()
        else:
            self.topology.mark_stale()
            if isinstance(error, exceptions.ReadOnlyError) or "READONLY" in text:
                failure = StoreUnavailable("redis_read_only")
            elif isinstance(error, exceptions.MovedError) and not self.is_cluster:
                failure = StoreUnavailable("redis_is_a_cluster")
        if time.monotonic() - self._complained_at > 1:
            self._complained_at = time.monotonic()
            log.warning("%s (%s: %.200s)", failure, type(error).__name__, text)
        return failure

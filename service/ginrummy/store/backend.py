"""Running Lua scripts on Redis. Every failure comes out as StoreUnavailable."""

import logging
import time
from collections.abc import Callable, Sequence
from hashlib import sha1
from importlib.resources import files
from typing import Any, cast

import hiredis
import redis
from redis import exceptions

from ginrummy.store.address import RedisAddress
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.topology import connect

Argument = bytes | str | int
Command = tuple[Argument, ...]

REPLICA_WAIT_MS = 1000
REDIRECT_SECONDS = 1.5
FAILURES = (redis.RedisError, exceptions.RedisClusterException, OSError)
# What a connection can raise, with TLS above all, if another greenlet closes it while in use.
CLOSED_IN_USE = (ValueError, AttributeError)

log = logging.getLogger(__name__)
# redis-py would first pass each argument through its own encoder, for nothing.
_pack = cast("Callable[[Command], bytes]", hiredis.pack_command)


class Script:
    def __init__(self, name: str) -> None:
        self.source = files(__package__).joinpath("lua", f"{name}.lua").read_bytes()
        self.sha = sha1(self.source, usedforsecurity=False).hexdigest().encode()


class Backend:
    def __init__(self, address: RedisAddress, wait_replicas: int = 0) -> None:
        self.topology = connect(address)
        self.wait_replicas = wait_replicas
        self._complained_at = 0.0

    def run(
        self, script: Script, keys: Sequence[str], *args: Argument, durable: bool = False
    ) -> Any:
        """Run a script. With `durable`, what it wrote has reached the replicas on return."""
        call = (len(keys), *keys, *args)
        # WAIT covers only the writes of its own connection, so it travels with the script.
        wait: list[Command] = []
        if durable and self.wait_replicas:
            wait.append((b"WAIT", self.wait_replicas, REPLICA_WAIT_MS))
        try:
            try:
                replies = self._send(keys[0], [(b"EVALSHA", script.sha, *call), *wait])
            except exceptions.NoScriptError:
                replies = self._send(keys[0], [(b"EVAL", script.source, *call), *wait])
        except FAILURES as error:
            raise self._unavailable(error) from None
        if wait and replies[1] < self.wait_replicas:
            raise StoreUnavailable("Too few Redis replicas confirmed the change in time.")
        return replies[0]

    def command(self, key: str, *command: Argument) -> Any:
        """Run one command on the server that holds `key`."""
        try:
            return self._send(key, [command])[0]
        except FAILURES as error:
            raise self._unavailable(error) from None

    def sweep(self, keys: Sequence[str], name: str, *args: Argument) -> dict[str, Any]:
        """Run a command on each key, in one trip a server. Keys that fail are left out."""
        by_pool: dict[redis.ConnectionPool, list[str]] = {}
        replies: dict[str, Any] = {}
        try:
            for key in keys:
                by_pool.setdefault(self.topology.pool_for(key), []).append(key)
        except FAILURES as error:
            self._unavailable(error)
        for pool, held in by_pool.items():
            try:
                answers = _exchange(pool, [(name, key, *args) for key in held])
            except FAILURES as error:
                self._unavailable(error)
                continue
            for key, answer in zip(held, answers, strict=True):
                if isinstance(answer, redis.RedisError):
                    self._unavailable(answer)
                else:
                    replies[key] = answer
        return replies

    def _send(self, key: str, commands: list[Command]) -> list[Any]:
        """Follow a cluster's redirections. Those commands did not run, so sending again is safe."""
        give_up_at = time.monotonic() + REDIRECT_SECONDS
        while True:
            replies = _exchange(self.topology.pool_for(key), commands)
            if type(ask := replies[0]) is exceptions.AskError:  # not MOVED, which is a subclass
                importing = self.topology.pool_at(ask.host, ask.port)
                replies = _exchange(importing, [(b"ASKING",), *commands])[1:]
            moving = isinstance(replies[0], exceptions.AskError | exceptions.TryAgainError)
            if not moving or time.monotonic() > give_up_at:
                break
            self.topology.suspect()
            time.sleep(0.02)
        for reply in replies:
            if isinstance(reply, redis.RedisError):
                raise reply
        return replies

    def _unavailable(self, error: Exception) -> StoreUnavailable:
        if isinstance(error, exceptions.OutOfMemoryError) or "OOM command" in str(error):
            reason = "Redis is out of memory and takes no changes."
        elif isinstance(error, exceptions.ReadOnlyError) or "READONLY" in str(error):
            reason = "Redis is read-only at the moment."
        elif isinstance(error, exceptions.MovedError):
            reason = "Redis has the game on another node. A cluster needs redis+cluster://."
        else:
            reason = "Redis is not available."
        self.topology.suspect()
        if time.monotonic() - self._complained_at > 1:
            self._complained_at = time.monotonic()
            log.warning("%s (%s: %.200s)", reason, type(error).__name__, error)
        return StoreUnavailable(reason)


def _exchange(pool: redis.ConnectionPool, commands: Sequence[Command]) -> list[Any]:
    """One round trip. Error replies are returned in their place, so that none is left unread."""
    packed = b"".join(map(_pack, commands))
    try:
        return _round_trip(pool, packed, len(commands))
    except CLOSED_IN_USE as error:
        raise redis.ConnectionError(f"closed while in use: {error}") from error


def _round_trip(pool: redis.ConnectionPool, packed: bytes, count: int) -> list[Any]:
    connection = pool.get_connection()
    try:
        connection.send_packed_command([packed], check_health=False)
        replies = []
        for _ in range(count):
            try:
                replies.append(connection.read_response())
            except redis.ResponseError as error:
                replies.append(error)
    except BaseException:
        connection.disconnect()
        raise
    finally:
        pool.release(connection)
    return replies

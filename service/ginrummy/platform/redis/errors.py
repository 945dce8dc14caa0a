"""What the store raises."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import ParamSpec, TypeVar

import msgspec
import redis

from ginrummy.messages import Message

P = ParamSpec("P")
T = TypeVar("T")

# What reading damaged data raises. Trying again cannot help.
UNREADABLE = (ValueError, msgspec.DecodeError, zlib.error)
FAILURES = (redis.RedisError, redis.exceptions.RedisClusterException, OSError)


class StoreUnavailable(Exception):
    """Redis cannot serve this now. A write may or may not have happened."""

    def __init__(self, cause: str = "redis_away") -> None:
        self.message = Message(cause)
        super().__init__(self.message)


class StoreFull(StoreUnavailable):
    """Redis has reached its memory limit. It still reads and deletes."""

    def __init__(self) -> None:
        super().__init__("redis_full")


class StoreForbids(StoreUnavailable):
    """The Redis user may not run this command."""

    def __init__(self, reply: str) -> None:
        super().__init__("redis_forbids")
        self.reply = reply


class Unsuitable(Exception):
    """The service must not start on this store. The text gives the cause and the remedy."""


class OverShare(Exception):
    """The caller has used its share of Redis's memory. Nothing was written."""

    def __init__(self, wait_seconds: int) -> None:
        super().__init__()
        self.wait_seconds = wait_seconds


class CommandFailed(Exception):
    """Redis is well, and refuses a command: a bug, or a key that someone else has written."""


class Conflict(Exception):
    """Something changed since it was read. Nothing was written: read it and try again."""


def is_withheld(error: Exception) -> bool:
    """Whether this Redis does not let us run a command at all."""
    return isinstance(error, redis.exceptions.NoPermissionError) or "unknown command" in str(error)


def retry_on_conflict(attempt: Callable[P, T]) -> Callable[P, T]:
    """Each conflict means that another request succeeded, so this does not go on for ever."""

    @wraps(attempt)
    def until_it_holds(*args: P.args, **options: P.kwargs) -> T:
        while True:
            with suppress(Conflict):
                return attempt(*args, **options)

    return until_it_holds

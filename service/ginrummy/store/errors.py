"""What the store raises."""

import zlib
from collections.abc import Callable
from typing import TypeVar

import msgspec

from ginrummy.messages import Message

T = TypeVar("T")

# What reading damaged data raises. Trying again cannot help.
UNREADABLE = (ValueError, msgspec.DecodeError, zlib.error)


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


class CommandFailed(Exception):
    """Redis is well, and refuses a command: a bug, or a key that someone else has written."""


class Conflict(Exception):
    """Something changed since it was read. Nothing was written: read it and try again."""


def retry_on_conflict(attempt: Callable[[], T]) -> T:
    """Each conflict means that another request succeeded, so this does not go on for ever."""
    while True:
        try:
            return attempt()
        except Conflict:
            continue

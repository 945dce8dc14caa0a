"""Changing Redis: Python reads and decides, and one script checks what was read and writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.pipeline import Argument, Command
from ginrummy.platform.redis.scripts import Call, Script

_SCRIPTS = {full: Script(__package__, "transaction", even_if_full=full) for full in (False, True)}


class Reader(ABC):
    """A command's second word is its key."""

    @abstractmethod
    def read_all(self, commands: Sequence[Command]) -> list[Any]:
        """In one trip to each server."""

    def read(self, *command: Argument) -> Any:
        return self.read_all([command])[0]

    def number(self, *command: Argument) -> int:
        """0 for nothing."""
        return int(self.read(*command) or 0)

    def text(self, *command: Argument) -> str | None:
        return None if (reply := self.read(*command)) is None else str(reply.decode())

    def texts(self, *command: Argument) -> list[str]:
        return [each.decode() for each in self.read(*command)]

    def binary_fields(self, key: str) -> dict[str, bytes]:
        flat = self.read("HGETALL", key)
        return dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))

    def fields(self, key: str) -> dict[str, str]:
        return {name: value.decode() for name, value in self.binary_fields(key).items()}

    def following(self, key: str, after: str | None, limit: int, *, rev: bool = False) -> list[str]:
        """Members of a sorted set that is ordered by text. With `rev`, the last comes first."""
        first, last, *order = ["+", "-", "REV"] if rev else ["-", "+"]
        start = f"({after}" if after else first
        return self.texts("ZRANGE", key, start, last, "BYLEX", *order, "LIMIT", 0, limit)

    def values(self, key: str, fields: Sequence[Argument]) -> list[Any]:
        """Of some fields of a hash, which may be none."""
        return self.read("HMGET", key, *fields) if fields else []

    def scores(self, key: str, *span: Argument) -> dict[str, float]:
        """Part of a sorted set, in order."""
        texts = self.texts("ZRANGE", key, *span, "WITHSCORES")
        return dict(zip(texts[::2], map(float, texts[1::2]), strict=True))


class Transaction(Reader):
    """Its writes are made together, if all that it has read is unchanged. Its keys share a shard.

    It does not see its own writes, and a read that is repeated gets the first reply.
    """

    def __init__(self, read_all: Callable[[Sequence[Command]], list[Any]]) -> None:
        self._read_all, self._read_trips = read_all, 0
        self._replies: dict[Command, Any] = {}
        self._writes: list[Argument] = []
        self.keys: dict[Argument, None] = {}
        self.replies: list[Any] = []  # to the writes, once they are made

    def read_all(self, commands: Sequence[Command]) -> list[Any]:
        if new := [each for each in commands if each not in self._replies]:
            self._read_trips += 1
            for command, reply in zip(new, self._read_all(new), strict=True):
                self.expect(reply, *command)
        return [self._replies[each] for each in commands]

    def expect(self, reply: object, *command: Argument) -> None:
        """Depend on a reply that is already known, with no trip to read it."""
        self._replies[command], self.keys[command[1]] = reply, None

    def write(self, *command: Argument) -> None:
        self.keys[command[1]] = None
        self._writes += len(command), *command

    def set_fields(self, key: str, fields: Mapping[str, Argument]) -> None:
        self.write("HSET", key, *(word for field in fields.items() for word in field))

    def set_field(self, key: str, field: Argument, value: Argument | None) -> None:
        """None removes it."""
        self.write(*(("HDEL", key, field) if value is None else ("HSET", key, field, value)))

    def set_score(self, key: str, member: Argument, score: Argument | None) -> None:
        """None removes it."""
        self.write(*(("ZREM", key) if score is None else ("ZADD", key, score)), member)

    def publish(self, channel: str, message: Argument = "") -> None:
        self._writes += 3, "PUBLISH", channel, message

    def enqueue(self, queue: str, subject: str, due_at: float, job: bytes = b"") -> None:
        """See that a job runs by that time, even if it is running now.

        It goes in the shard of its subject. A job is its subject, and may add a space and a body.
        """
        self.write("ENQUEUE", prefix(subject) + queue, job or subject, due_at)

    def dequeue(self, queue: str, subject: str) -> None:
        self.write("ZREM", prefix(subject) + queue, subject)

    @property
    def is_a_plain_read(self) -> bool:
        return self._read_trips == 1 and not self._writes

    def as_call(self, *, even_if_full: bool) -> Call:
        words: list[Argument] = [len(self._replies)]
        for command, reply in self._replies.items():
            words += len(command), *command, _spelled(reply)
        return _SCRIPTS[even_if_full], list(self.keys), words + self._writes


def _spelled(reply: Any) -> bytes:
    """As `spelled` in transaction.lua."""
    if isinstance(reply, list):
        return b"[" + b"".join(b"%d%s" % (len(each), each) for each in map(_spelled, reply))
    if reply is None:
        return b"-"
    return b"=" + (reply if isinstance(reply, bytes) else str(reply).encode())

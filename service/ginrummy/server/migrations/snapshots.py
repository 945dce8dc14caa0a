"""Games as schema 2 stored them. They are read as plain JSON, which later code cannot change."""

import logging
import zlib
from typing import Any, NamedTuple

import msgspec

from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import UNREADABLE

GAME = "([a-z2-7]{20})"

log = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    stored: bytes
    table: dict[str, Any]

    def encode(self) -> bytes:
        """In format 2, which can hold all that format 1 can."""
        body = msgspec.json.encode(self.table)
        return b"2z:" + zlib.compress(body, 9) if self.stored.startswith(b"2z") else b"2:" + body


def snapshot_at(redis: Redis, key: str) -> Snapshot | None:
    """A damaged game is passed over. It stops nothing else, and is set aside when it is read."""
    if (stored := redis.read("HGET", key, "snapshot")) is None:
        return None
    format, _, body = stored.partition(b":")
    try:
        text = zlib.decompress(body) if format == b"2z" else body
        return Snapshot(stored, msgspec.json.decode(text, type=dict[str, Any]))
    except UNREADABLE:
        log.warning("The game at %s cannot be read, and is left as it is.", key)
        return None

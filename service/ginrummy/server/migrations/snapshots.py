"""Games as schema 2 stored them. They are read as plain JSON, which later code cannot change."""

import logging
import zlib
from typing import Any, NamedTuple

import msgspec

from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import UNREADABLE
from ginrummy.platform.redis.scripts import Script

GAME = "([a-z2-7]{20})"
SWAP_FIELD = Script(__package__, "swap_field", even_if_full=True)

log = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    stored: bytes
    table: dict[str, Any]

    def encode(self) -> bytes:
        format, body = self.stored.partition(b":")[0], msgspec.json.encode(self.table)
        return b"%s:%s" % (format, zlib.compress(body, 9) if format == b"2z" else body)


def snapshot_at(redis: Redis, key: str) -> Snapshot | None:
    """A damaged game is passed over. It stops nothing else, and is set aside when it is read."""
    if (stored := redis.command("HGET", key, "snapshot")) is None:
        return None
    format, _, body = stored.partition(b":")
    try:
        text = zlib.decompress(body) if format == b"2z" else body
        return Snapshot(stored, msgspec.json.decode(text, type=dict[str, Any]))
    except UNREADABLE:
        log.warning("The game at %s cannot be read, and is left as it is.", key)
        return None

"""Schema 5: the ends of games and of hands wait in outboxes of their own."""

import re

from ginrummy.platform.service import Service
from ginrummy.server.migrations.migration import Migration, Step

_TYPE = re.compile(rb'\d+ \S+ {"type":"(game|hand)_ended"')
_OUTBOXES = {b"game": "ends.outbox", b"hand": "hands.outbox"}


def _split(service: Service, key: str) -> None:
    """An outbox held 2,000 messages at most."""
    flat = service.redis.read("ZRANGE", key, 0, -1, "WITHSCORES")
    for entry, score in zip(flat[::2], flat[1::2], strict=True):
        if found := _TYPE.match(entry):
            moved = "ZADD", key.removesuffix("outbox") + _OUTBOXES[found[1]], score, entry
            service.redis.write_together(moved, ("ZREM", key, entry), even_if_full=True)


MIGRATION = Migration("split the webhooks' outboxes", [Step("(?:[^:]+:)?outbox", _split)])

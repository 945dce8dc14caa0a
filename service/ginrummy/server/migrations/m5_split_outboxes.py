"""Schema 5: the ends of games and of hands wait in outboxes of their own."""

import re

from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.service import Service
from ginrummy.server.migrations.migration import Migration, Step

_MOVE = Script(__package__, "move_entry", even_if_full=True)
_TYPE = re.compile(rb'\d+ \S+ {"type":"(game|hand)_ended"')
_OUTBOXES = {b"game": "ends.outbox", b"hand": "hands.outbox"}


def _split(service: Service, key: str) -> None:
    """An outbox held 2,000 messages at most."""
    entries = service.redis.command("ZRANGE", key, 0, -1)
    calls = [
        ([key, key.removesuffix("outbox") + _OUTBOXES[found[1]]], [entry])
        for entry in entries
        if (found := _TYPE.match(entry))
    ]
    raise_first(service.redis.run_all(_MOVE, calls))


MIGRATION = Migration("split the webhooks' outboxes", [Step("(?:[^:]+:)?outbox", _split)])

"""Schema 5: the ends of games and of hands wait in outboxes of their own."""

import re

from ginrummy.migrations.migration import Migration, Step
from ginrummy.service import Service
from ginrummy.store.greenlets import raise_first
from ginrummy.store.scripts import Script

_MOVE = Script(__package__, "move_entry", even_if_full=True)
_TYPE = re.compile(rb'\d+ \S+ {"type":"(game|hand)_ended"')
_OUTBOXES = {b"game": "ends.outbox", b"hand": "hands.outbox"}


def _split(service: Service, key: str) -> None:
    """An outbox held 2,000 messages at most."""
    entries = service.backend.command("ZRANGE", key, 0, -1)
    calls = [
        ([key, key.removesuffix("outbox") + _OUTBOXES[found[1]]], [entry])
        for entry in entries
        if (found := _TYPE.match(entry))
    ]
    raise_first(service.backend.run_all(_MOVE, calls))


MIGRATION = Migration("split the webhooks' outboxes", [Step("(?:[^:]+:)?outbox", _split)])

"""How full Redis is, and keeping its last tenth for the games that are under way."""

import re
from typing import NamedTuple

from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.scripts import Script
from ginrummy.times import Now

FULLEST_FOR_NEW_THINGS = 0.9
TRUSTED_MS = 500
_MEMORY = Script(__package__, "memory")


class Memory(NamedTuple):
    used: int
    limit: int  # 0 if there is none
    policy: str


def memory_of(backend: Backend, key: str) -> Memory | None:
    """Of the primary that holds `key`. None if the Redis user may not ask."""
    if (text := backend.run(_MEMORY, [key])) is None:
        return None
    info = dict(re.findall(r"^(\w+):(\S*)", text.decode(), re.M))
    used = int(info["used_memory"]) - int(info.get("mem_not_counted_for_evict", 0))
    return Memory(used, int(info.get("maxmemory", 0)), info.get("maxmemory_policy", "noeviction"))


class NoHeadroom(StoreUnavailable):
    def __init__(self) -> None:
        super().__init__("redis_nearly_full")


class Headroom:
    def __init__(self, backend: Backend, now: Now) -> None:
        self._backend, self._now = backend, now
        self._known: dict[object, tuple[bool, int]] = {}  # by server: has it room, until when

    def check(self, id: str) -> None:
        """Raise NoHeadroom if the server that would hold this new game or guest is nearly full."""
        key = keys.prefix(id) + id
        server = self._backend.server_of(key)
        has_room, trusted_until = self._known.get(server, (True, 0))
        if self._now() > trusted_until:
            memory = memory_of(self._backend, key)
            has_room = not (memory and 0 < memory.limit * FULLEST_FOR_NEW_THINGS < memory.used)
            self._known[server] = has_room, self._now() + TRUSTED_MS
        if not has_room:
            raise NoHeadroom

"""Time in which the service could take no move. It does not count against a clock.

While any clock runs, each worker writes a pulse to each Redis primary once a second. A stopped
service, or a Redis that is away, full or read-only, leaves a gap between two pulses.
"""

from collections.abc import Iterable
from contextlib import suppress

import gevent

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import SECOND, Now

PULSE_MS = SECOND
SHORTEST_OUTAGE_MS = 2 * SECOND
GRACE_MS = 30 * SECOND

Outage = tuple[int, int]

_PULSE = Script(__package__, "pulse")


def deadline_after(outages: Iterable[Outage], deadline: int, turn_ms: int, since: int) -> int:
    """The deadline once the outages after `since` are allowed for."""
    for start, end in outages:
        start = max(start, since)
        if end - start > SHORTEST_OUTAGE_MS and start <= deadline:
            deadline, since = end + max(deadline - start, min(turn_ms, GRACE_MS)), end
    return deadline


class Outages:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def of_game(self, game_id: str) -> list[Outage]:
        """The recent outages of the game's primary, oldest first, with one that ends just now."""
        shard = keys.prefix(game_id)
        [shards] = [each for each in self._redis.shards_by_server() if shard in each]
        rows = [row.split() for row in self._pulse(shards[0], wants_outages=True)]
        return [(int(start), int(end)) for start, end in rows]

    def keep_pulsing(self, clocks: Work) -> None:
        def pulse(shards: list[str]) -> None:
            with suppress(StoreUnavailable):
                self._pulse(shards[0], wants_outages=False)

        while True:
            now = self._now()
            if not (busy := {keys.prefix_of(key) for key, at in clocks.due.items() if at > now}):
                gevent.sleep(0.1)
                continue
            servers = [each for each in self._redis.shards_by_server() if busy.intersection(each)]
            gevent.spawn(parallel_map, pulse, servers)  # so that one that hangs delays no other
            gevent.sleep(PULSE_MS / 1000)

    def _pulse(self, shard: str, *, wants_outages: bool) -> list[bytes]:
        self._redis.wait_for_replicas(shard)  # without them, a primary takes no move either
        names = [shard + "pulse", shard + "outages"]
        arguments = self._now(), SHORTEST_OUTAGE_MS, "yes" * wants_outages
        return self._redis.run(_PULSE, names, *arguments) or []

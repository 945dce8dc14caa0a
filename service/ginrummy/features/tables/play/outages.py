"""Time in which the service could take no move. It does not count against a clock.

While a game has a timer, each worker writes a pulse to each Redis primary. A stopped service, or a
Redis that is away, full or read-only, leaves a gap between two pulses.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import gevent

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable, retry_on_conflict
from ginrummy.platform.times import MINUTE, SECOND, Now

# The pulse is quick while a timer is near, and otherwise slow, so that an idle service is quiet.
QUICK_MS, SLOW_MS, NEAR_MS = SECOND, 30 * SECOND, 11 * MINUTE
MOST_KEPT = 200
SHORTEST_OUTAGE_MS = 2 * SECOND
GRACE_MS = 30 * SECOND

Outage = tuple[int, int]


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
        [first] = [each[0] for each in self._redis.shards_by_server() if shard in each]
        self._pulse(first, QUICK_MS)
        rows = map(str.split, self._redis.texts("LRANGE", first + "outages", 0, -1))
        return [(int(start), int(end)) for start, end in rows]

    def keep_pulsing(self, timers: Queue) -> None:
        def pulse(next_in_ms: int, shards: list[str]) -> None:
            with suppress(StoreUnavailable):
                self._pulse(shards[0], next_in_ms)

        pulsed_at = 0
        while True:
            now = self._now()
            if coming := [at for at in timers.due.values() if at > now]:
                every_ms = QUICK_MS if min(coming) < now + NEAR_MS else SLOW_MS
                if now >= pulsed_at + every_ms:
                    pulsed_at, servers = now, self._redis.shards_by_server()
                    # In a greenlet, so that a server that hangs delays no other.
                    gevent.spawn(parallel_map, partial(pulse, every_ms), servers)
            gevent.sleep(0.1)

    @retry_on_conflict
    def _pulse(self, shard: str, next_in_ms: int) -> None:
        """It waits for the replicas, because without them a primary takes no move either."""
        pulse, outages = shard + "pulse", shard + "outages"
        with self._redis.transaction(pulse) as change:
            last, promised_ms = map(int, (change.text("GET", pulse) or "0 0").split())
            # Another machine's clock may be ahead.
            change.write("SET", pulse, f"{max(last, now := self._now())} {next_in_ms}")
            if now - last > promised_ms - QUICK_MS + SHORTEST_OUTAGE_MS:
                change.write("RPUSH", outages, f"{last} {now}")
                change.write("LTRIM", outages, -MOST_KEPT, -1)

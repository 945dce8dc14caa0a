"""Finding out whether any instance still works on the store.

Releases do not announce themselves. But each one's workers clear away a timer whose game does not
exist, so such timers are left as bait.
"""

from collections.abc import Callable

import gevent

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.schedule import Due, Schedule

# Longer than a worker that gets no wake-ups takes to look at one more shard.
QUIET_SECONDS, LOOK_SECONDS = 5, 0.25
_OF_WEB_WORKERS, _OF_COMPUTE_WORKERS = "timers", "unpacked"
_NO_GAME, _LONG_AGO = b"a" * 20, 1


def is_running(redis: Redis, at_each_look: Callable[[], None]) -> bool:
    schedule = Schedule(redis, lambda: _LONG_AGO, "bait")
    names = (*keys.of_every_shard(_OF_WEB_WORKERS), *keys.of_every_shard(_OF_COMPUTE_WORKERS))
    bait = [Due(key, _NO_GAME) for key in names]

    def is_untouched(due: Due) -> bool:
        return bool(redis.command("ZSCORE", due.key, due.member) == b"%d" % _LONG_AGO)

    parallel_map(lambda due: schedule.set(due, _LONG_AGO), bait)
    is_taken = False
    for _ in range(round(QUIET_SECONDS / LOOK_SECONDS)):
        gevent.sleep(LOOK_SECONDS)
        at_each_look()
        if is_taken := not all(parallel_map(is_untouched, bait)):
            break
    parallel_map(schedule.remove, bait)
    return is_taken

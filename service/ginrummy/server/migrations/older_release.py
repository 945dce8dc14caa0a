"""Finding out whether any instance still works on the store.

Releases do not announce themselves. But each one's workers clear away a timer whose game does not
exist, so such timers are left as bait.
"""

from collections.abc import Callable

import gevent

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis

# Longer than a worker that gets no wake-ups takes to look at one more shard.
QUIET_SECONDS, LOOK_SECONDS = 5, 0.25
_OF_WEB_WORKERS, _OF_COMPUTE_WORKERS = "timers", "unpacked"
_NO_GAME = "a" * 20


def is_running(redis: Redis, at_each_look: Callable[[], None]) -> bool:
    names = (*keys.of_every_shard(_OF_WEB_WORKERS), *keys.of_every_shard(_OF_COMPUTE_WORKERS))

    def lay_bait(key: str) -> None:
        redis.write("ENQUEUE", key, _NO_GAME, 1, losable=True, even_if_full=True)

    parallel_map(lay_bait, names)
    is_taken = False
    for _ in range(round(QUIET_SECONDS / LOOK_SECONDS)):
        gevent.sleep(LOOK_SECONDS)
        at_each_look()
        if is_taken := set(redis.read_all([("ZSCORE", key, _NO_GAME) for key in names])) != {b"1"}:
            break
    parallel_map(lambda key: redis.write("ZREM", key, _NO_GAME), names)
    return is_taken

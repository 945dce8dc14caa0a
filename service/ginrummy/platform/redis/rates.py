"""Request counts shared by all workers."""

from math import ceil

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.scripts import Script

# A full Redis must still count, or its games could not be exported and deleted.
_COUNT = Script(__package__, "count", even_if_full=True)


class Rates:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def seconds_to_wait(self, caller: str, limit: int, window_seconds: int) -> int:
        """Count a request. Return 0 if it is within the limit, else the wait for a new window."""
        key = f"{keys.prefix(caller)}rate:{caller}"
        count, left_ms = self._redis.run(_COUNT, [key], window_seconds)
        return max(1, ceil(int(left_ms) / 1000)) if count > limit else 0

    def seconds_until_room(self, caller: str, limit: int) -> int:
        """The same, but for a request that may turn out not to count."""
        key = f"{keys.prefix(caller)}rate:{caller}"
        is_spent = int(self._redis.command("GET", key) or 0) >= limit
        return max(1, self._redis.command("TTL", key)) if is_spent else 0

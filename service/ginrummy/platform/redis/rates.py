"""Request counts shared by all workers."""

from math import ceil

from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis


class Rates:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def seconds_to_wait(self, caller: str, limit: int, window_seconds: int) -> int:
        """Count a request. Return 0 if it is within the limit, else the wait for a new window."""
        key = f"{keys.prefix(caller)}rate:{caller}"
        counting = ("INCR", key), ("EXPIRE", key, window_seconds, "NX"), ("PTTL", key)
        # A full Redis must still count, or its games could not be exported and deleted.
        count, _, left_ms = self._redis.write_together(*counting, losable=True, even_if_full=True)
        return max(1, ceil(int(left_ms) / 1000)) if count > limit else 0

    def seconds_until_room(self, caller: str, limit: int) -> int:
        """The same, but for a request that may turn out not to count."""
        key = f"{keys.prefix(caller)}rate:{caller}"
        is_spent = self._redis.number("GET", key) >= limit
        return max(1, self._redis.read("TTL", key)) if is_spent else 0

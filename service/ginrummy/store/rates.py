"""Request counts shared by all workers."""

from math import ceil

from ginrummy.store import keys
from ginrummy.store.backend import Backend, Script

_COUNT = Script("count")


def seconds_to_wait(backend: Backend, caller: str, limit: int, window_seconds: int) -> int:
    """Count a request. Return 0 if it is within the limit, else the time until the next window."""
    count, left_ms = backend.run(_COUNT, [f"{keys.prefix(caller)}rate:{caller}"], window_seconds)
    return max(1, ceil(int(left_ms) / 1000)) if count > limit else 0

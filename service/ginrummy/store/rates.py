"""Request counts shared by all workers."""

from collections import Counter
from math import ceil

from ginrummy.store import keys
from ginrummy.store.backend import Backend
from ginrummy.store.errors import StoreFull
from ginrummy.store.scripts import Script
from ginrummy.times import Now

_COUNT = Script(__package__, "count")
_MOST_COUNTED_HERE = 100_000


class Rates:
    def __init__(self, backend: Backend, now: Now) -> None:
        self._backend, self._now = backend, now
        self._counted_here: Counter[tuple[str, int]] = Counter()

    def seconds_to_wait(self, caller: str, limit: int, window_seconds: int) -> int:
        """Count a request. Return 0 if it is within the limit, else the wait for a new window."""
        try:
            key = f"{keys.prefix(caller)}rate:{caller}"
            count, left_ms = self._backend.run(_COUNT, [key], window_seconds)
        except StoreFull:
            count, left_ms = self._count_here(caller, window_seconds * 1000)
        return max(1, ceil(int(left_ms) / 1000)) if count > limit else 0

    def _count_here(self, caller: str, window_ms: int) -> tuple[int, int]:
        """A full Redis cannot count, but must still let its games be exported and deleted."""
        if len(self._counted_here) > _MOST_COUNTED_HERE:
            self._counted_here.clear()
        window, passed_ms = divmod(self._now(), window_ms)
        self._counted_here[caller, window] += 1
        return self._counted_here[caller, window], window_ms - passed_ms

"""Letting one worker's greenlets take turns, where all at once they would lose the same race."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from weakref import WeakValueDictionary

from gevent.lock import Semaphore

from ginrummy.platform.redis.errors import StoreUnavailable

LONGEST_WAIT_SECONDS = 10


class Locks:
    """They only save retries. The compare-and-set is what keeps the data right."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()

    @contextmanager
    def holding(self, *names: str) -> Iterator[None]:
        with ExitStack() as held:
            for name in sorted(names):  # so that no two wait for each other
                lock = self._locks.setdefault(name, Semaphore())
                if not lock.acquire(timeout=LONGEST_WAIT_SECONDS):
                    raise StoreUnavailable("queue_busy")
                held.callback(lock.release)
            yield

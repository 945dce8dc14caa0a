"""Finding work in the shards without polling them.

Each kind of work has a key in every shard, and a channel of the same name. A worker remembers
when each key next needs a visit, and wake-ups bring that time forward. A slow sweep finds work
that came with no wake-up.
"""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

import gevent
from gevent.event import Event

from ginrummy.platform.greenlets import let_others_run
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.subscriber import Subscriber
from ginrummy.platform.times import DAY, SECOND, Now

# Does what is due under one key. Returns when to come again, or None if the key is empty.
Visit = Callable[[str], int | None]

RETRY_MS, SWEEP_MS = 500, 4 * SECOND
LONGEST_SLEEP_SECONDS = 0.25

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Work:
    """`priority_delay_ms` lets other work go first, where work is done one at a time.

    With None it goes before all other work, however long that has waited.
    """

    name: str
    visit: Visit
    sweep_ms: int = SWEEP_MS
    priority_delay_ms: int | None = 0
    is_stream: bool = False  # else its keys are sorted sets, by time
    due: dict[str, int] = field(default_factory=dict)


class Watcher:
    def __init__(
        self, subscriber: Subscriber, now: Now, works: Sequence[Work], *, one_at_a_time: bool
    ) -> None:
        self._subscriber, self._now, self._one_at_a_time = subscriber, now, one_at_a_time
        self.works = works
        self._visiting: set[str] = set()
        self._changed = Event()
        self._stopping = False

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()

    def listen(self) -> None:
        for work in self.works:
            for key in keys.of_every_shard(work.name):
                self._subscriber.add(key, partial(self._hear, work, key))

    def run(self) -> None:
        self.listen()
        for work in self.works:
            gevent.spawn(self._sweep, work)
        while not self._stopping:
            self._changed.clear()
            now, next_at = self._now(), self._now() + SECOND
            ready = []
            for work in self.works:
                for key, at in work.due.items():
                    if key in self._visiting:
                        continue
                    if at <= now:
                        delay = -DAY if work.priority_delay_ms is None else work.priority_delay_ms
                        ready.append((at + delay, key, work))
                    else:
                        next_at = min(next_at, at)
            if ready and self._one_at_a_time:
                _, key, work = min(ready)
                self.visit(work, key)
                let_others_run()
                continue
            for _, key, work in ready:
                self._visiting.add(key)
                gevent.spawn(self.visit, work, key)
            self._changed.wait(min((next_at - now) / 1000, LONGEST_SLEEP_SECONDS))

    def _hear(self, work: Work, key: str, message: bytes | None) -> None:
        self._visit_by(work, key, max(int(message or 0), self._now()))

    def _visit_by(self, work: Work, key: str, at: int) -> None:
        if at < work.due.get(key, at + 1):
            work.due[key] = at
            self._changed.set()

    def _sweep(self, work: Work) -> None:
        names = keys.of_every_shard(work.name)
        random.shuffle(names)  # so that several workers cover the shards sooner
        for key in cycle(names):
            gevent.sleep(work.sweep_ms / 1000)
            self._visit_by(work, key, self._now())

    def visit(self, work: Work, key: str) -> None:
        del work.due[key]  # first, so that a wake-up during the visit is not overwritten
        again: int | None
        try:
            again = work.visit(key)
        except Exception as error:
            if not isinstance(error, StoreUnavailable):
                log.exception("Background work on %s failed, and will be tried again.", key)
            again = self._now() + RETRY_MS
        self._visiting.discard(key)
        if again is not None:
            self._visit_by(work, key, again)
        self._changed.set()

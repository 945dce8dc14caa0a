"""Finding jobs without polling for them.

Each key of a queue has a channel of the same name. A worker remembers when each key next needs a
visit, and wake-ups bring that time forward. After a lost connection it visits every key.
"""

import logging
from collections.abc import Sequence
from functools import partial
from math import ceil

import gevent
from gevent.event import Event

from ginrummy.platform.greenlets import let_others_run
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.subscriber import Subscriber
from ginrummy.platform.times import Now

RETRY_MS, LONGEST_SLEEP_MS = 500, 250

log = logging.getLogger(__name__)


class Watcher:
    def __init__(
        self, subscriber: Subscriber, now: Now, queues: Sequence[Queue], *, one_at_a_time: bool
    ) -> None:
        self._subscriber, self._now, self._one_at_a_time = subscriber, now, one_at_a_time
        self.queues, self._visiting = queues, set[str]()
        self._changed, self._stopping, self._wakes_at = Event(), False, 0

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()

    def listen(self) -> None:
        for queue in self.queues:
            for key in keys.of_every_shard(queue.name):
                self._subscriber.add(key, partial(self._hear, queue, key))

    def run(self) -> None:
        self.listen()
        while not self._stopping:
            self._changed.clear()
            now, ready = self._now(), []
            self._wakes_at = now + LONGEST_SLEEP_MS
            for queue in self.queues:
                for key, at in queue.due.items():
                    if at > now:
                        self._wakes_at = min(self._wakes_at, at)
                    elif key not in self._visiting:
                        ready.append((at + queue.delay_ms, key, queue))
            if ready and self._one_at_a_time:
                _, key, queue = min(ready)
                self.visit(queue, key)
                let_others_run()
                continue
            for _, key, queue in ready:
                self._visiting.add(key)
                gevent.spawn(self.visit, queue, key)
            self._changed.wait((self._wakes_at - now) / 1000)

    def visit(self, queue: Queue, key: str) -> None:
        del queue.due[key]  # first, so that a wake-up during the visit is not overwritten
        again: int | None
        try:
            again = queue.visit(key)
        except Exception as error:
            if not isinstance(error, StoreUnavailable):
                log.exception("Background work on %s failed, and will be tried again.", key)
            again = self._now() + RETRY_MS
        self._visiting.discard(key)
        if times := [at for at in (again, queue.due.pop(key, None)) if at is not None]:
            self._visit_by(queue, key, min(times))

    def _hear(self, queue: Queue, key: str, message: bytes | None) -> None:
        self._visit_by(queue, key, max(ceil(float(message or 0)), self._now()))

    def _visit_by(self, queue: Queue, key: str, at: int) -> None:
        if at < queue.due.get(key, at + 1):
            queue.due[key] = at
            if at < self._wakes_at and key not in self._visiting:
                self._changed.set()

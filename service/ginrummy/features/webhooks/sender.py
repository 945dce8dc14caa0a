"""Delivering one destination's outboxes: at least once, and in no set order."""

import logging
import random
import re
from collections import Counter
from typing import Protocol

import gevent
from prometheus_client import Counter as Counted

from ginrummy.features.webhooks.outbox import OutboxEntry
from ginrummy.features.webhooks.posting import Answer
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis import keys
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, HOUR, SECOND
from ginrummy.platform.tokens import digest

AT_ONCE = 400  # a request that hangs costs only a socket, so many may hang before others wait
AT_ONCE_FOR_A_GAME = 4
SHORTEST_WAIT_MS, LONGEST_WAIT_MS = SECOND, HOUR
GONE_SECONDS = 3600
_FAILURES_BEFORE_SLOWING = 16
_GAME_ID = re.compile(rb'"(?:game_id|player_id)":"(\w+)"')

log = logging.getLogger(__name__)


class Courier(Protocol):
    url: str

    def deliver(self, entry: OutboxEntry) -> Answer:
        """Complete a message, and send it."""


class Sender(Queue):
    """A receiver's refusal is no failure of the job: the message waits, and is sent again."""

    def __init__(
        self, service: Service, outbox: str, courier: Courier, counter: Counted, life_ms: int
    ) -> None:
        super().__init__(service.redis, service.now, outbox, {outbox: self._send})
        self._courier, self._counter, self._life_ms = courier, counter, life_ms
        self._gone_key = f"{keys.prefix(digest(courier.url))}webhook-gone:{digest(courier.url)}"
        self._under_way: Counter[bytes] = Counter()
        self._failures_in_a_row = 0

    def try_again_if_gone(self) -> None:
        """A restart is the operator's way to say that the receiver is back."""
        self.redis.write("DEL", self._gone_key)

    def visit(self, key: str) -> int | None:
        """Unlike other queues, it does not wait for the jobs that it starts."""
        if self.redis.read("EXISTS", self._gone_key):
            return self.now() + 30 * SECOND if self.redis.read("EXISTS", key) else None
        is_failing = self._failures_in_a_row > _FAILURES_BEFORE_SLOWING
        room = min(AT_ONCE - self._under_way.total(), 2 if is_failing else 32)
        jobs, next_at = self.take(key, max(room, 0))
        for job in jobs:
            gevent.spawn(self.run_in_order, [job])
        # A dead receiver must not eat the worker's time.
        pause = SECOND // 2 if is_failing or room <= 0 else 0
        return next_at and max(next_at, self.now() + pause)

    def _send(self, job: Job) -> int | None:
        entry, game = OutboxEntry.decode(job.content), b"".join(_GAME_ID.findall(job.content)[:1])
        if self._under_way[game] >= AT_ONCE_FOR_A_GAME:
            return self.now() + SECOND // 2
        self._under_way[game] += 1
        try:
            return self._settle(entry, self._courier.deliver(entry))
        finally:
            self._under_way[game] -= 1
            if not self._under_way[game]:
                del self._under_way[game]

    def _settle(self, entry: OutboxEntry, answer: Answer) -> int | None:
        if answer.outcome == "postponed":
            return self.now() + int(answer.retry_after_seconds * SECOND)
        outcome, age = answer.outcome, self.now() - entry.created_at
        self._failures_in_a_row = self._failures_in_a_row + 1 if outcome == "failed" else 0
        if outcome == "gone":
            log.error("A webhook receiver answered 410 Gone. It gets nothing for an hour.")
            self.redis.write("SET", self._gone_key, 1, "EX", GONE_SECONDS)
        if outcome == "gone" or (outcome == "failed" and age > self._life_ms):
            outcome = "dropped"
        self._counter.labels(outcome).inc()
        if outcome != "failed":
            return None
        if self._failures_in_a_row % 100 == 1:
            log.warning(
                "%s in %s failed (%s) and will be retried.", entry.id, self.name, answer.cause
            )
        # Waiting half its age backs off exponentially, with no count to store. The jitter keeps
        # those that failed together from coming back together.
        wait = int(min(max(age // 2, SHORTEST_WAIT_MS), LONGEST_WAIT_MS) * random.uniform(0.7, 1))
        return self.now() + max(wait, min(int(answer.retry_after_seconds * SECOND), DAY))

"""Delivering one destination's outboxes: at least once, and in no set order."""

import logging
import random
import re
from collections import Counter
from contextlib import suppress
from typing import Protocol

import gevent
from gevent.util import wrap_errors
from prometheus_client import Counter as Counted

from ginrummy.features.webhooks.outbox import OutboxEntry
from ginrummy.features.webhooks.posting import Answer
from ginrummy.platform import metrics
from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.service import Service
from ginrummy.platform.times import DAY, HOUR, SECOND
from ginrummy.platform.tokens import digest

LEASE_MS = 4 * SECOND  # renewed for as long as the receiver takes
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


class Sender:
    def __init__(
        self,
        service: Service,
        outbox: str,
        courier: Courier,
        counter: Counted,
        give_up_after_ms: int,
    ) -> None:
        self._redis, self._now = service.redis, service.now
        self._outbox = Schedule(service.redis, service.now, outbox, LEASE_MS)
        self._courier, self._counter, self._give_up_after_ms = courier, counter, give_up_after_ms
        self._gone_key = f"{keys.prefix(digest(courier.url))}webhook-gone:{digest(courier.url)}"
        self._under_way: Counter[bytes] = Counter()
        self._failures_in_a_row = 0

    def work(self, sweep_ms: int) -> Work:
        metrics.SET_ASIDE.labels(self._outbox.name)
        return Work(self._outbox.name, self._visit, sweep_ms)

    def try_again_if_gone(self) -> None:
        """A restart is the operator's way to say that the receiver is back."""
        self._redis.command("DEL", self._gone_key)

    def _visit(self, key: str) -> int | None:
        first, now = self._outbox.first_time(key), self._now()
        if first is None or first > now:
            return first
        if self._redis.command("EXISTS", self._gone_key):
            return now + 30 * SECOND
        is_failing = self._failures_in_a_row > _FAILURES_BEFORE_SLOWING
        room = min(AT_ONCE - self._under_way.total(), 2 if is_failing else 32)
        for due in self._outbox.lease(key, room) if room > 0 else ():
            game = match[1] if (match := _GAME_ID.search(due.member)) else b""
            self._under_way[game] += 1
            gevent.spawn(self._deliver, due, game, self._under_way[game])
        # A dead receiver must not eat the worker's time.
        return now + (SECOND // 2 if is_failing or room <= 0 else 0)

    def _deliver(self, due: Due, game: bytes, place: int) -> None:
        try:
            with suppress(StoreUnavailable):  # the lease runs out, and the message is sent again
                if place > AT_ONCE_FOR_A_GAME:
                    self._outbox.set(due, self._now() + SECOND // 2)
                else:
                    self._send(due, game)
        finally:
            self._under_way[game] -= 1
            if not self._under_way[game]:
                del self._under_way[game]

    def _send(self, due: Due, game: bytes) -> None:
        try:
            entry = OutboxEntry.decode(due.member)
            posting = gevent.spawn(wrap_errors((Exception,), self._courier.deliver), entry)
            while not gevent.wait([posting], LEASE_MS / 2000):
                with suppress(StoreUnavailable):
                    self._outbox.set(due, self._now() + LEASE_MS)
            self._settle(due, entry, *raise_first([posting.get()]))
        except StoreUnavailable:
            raise
        except Exception as error:
            self._outbox.fail(due, game.decode() or "-", error)

    def _settle(self, due: Due, entry: OutboxEntry, answer: Answer) -> None:
        outcome, age = answer.outcome, self._now() - entry.created_at
        self._failures_in_a_row = self._failures_in_a_row + 1 if outcome == "failed" else 0
        if outcome == "gone":
            log.error("A webhook receiver answered 410 Gone. It gets nothing for an hour.")
            self._redis.command("SET", self._gone_key, 1, "EX", GONE_SECONDS)
        if outcome == "gone" or (outcome == "failed" and age > self._give_up_after_ms):
            outcome = "dropped"
        self._counter.labels(outcome).inc()
        if outcome != "failed":
            self._outbox.remove(due)
            return
        if self._failures_in_a_row % 100 == 1:
            log.warning(
                "%s in %s failed (%s) and will be retried.",
                entry.id,
                self._outbox.name,
                answer.cause,
            )
        # Waiting half its age backs off exponentially, with no count to store. The jitter keeps
        # those that failed together from coming back together.
        wait = int(min(max(age // 2, SHORTEST_WAIT_MS), LONGEST_WAIT_MS) * random.uniform(0.7, 1))
        asked = min(int(answer.retry_after_seconds * SECOND), DAY)
        self._outbox.set(due, self._now() + max(wait, asked))

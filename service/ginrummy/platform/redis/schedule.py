"""Work that falls due: one sorted set for each shard, scored by time, shared by all workers."""

import logging
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from ginrummy.platform import metrics
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis import keys, set_aside
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import UNREADABLE, Conflict, StoreUnavailable
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.streams import BACK_OFF_MS
from ginrummy.platform.redis.watcher import SWEEP_MS, Work
from ginrummy.platform.times import SECOND, Now

# Some of this work frees memory, so a full Redis must not stop it.
_LEASE, _POSTPONE, _RELEASE, _COUNT_FAILURE = (
    Script(__package__, name, even_if_full=True)
    for name in ("lease", "postpone", "release", "count_failure")
)

log = logging.getLogger(__name__)


class Due(NamedTuple):
    key: str
    member: bytes
    leased_until: int = 0


class Schedule:
    """A member falls due again after its lease, unless it has been moved or removed."""

    def __init__(self, redis: Redis, now: Now, name: str, lease_ms: int = SECOND) -> None:
        self._redis, self._now, self.name, self._lease_ms = redis, now, name, lease_ms

    def entry(self, subject: str) -> Due:
        """Where `subject` stands, in its own shard."""
        return Due(keys.prefix(subject) + self.name, subject.encode())

    def set(self, due: Due, at: int) -> None:
        self._redis.run(_POSTPONE, [due.key], due.member, at)

    def set_unless_sooner(self, due: Due, at: int) -> None:
        self._redis.run(_POSTPONE, [due.key], due.member, at, "sooner", durable=True)

    def set_unless_there(self, due: Due, at: int) -> None:
        self._redis.run(_POSTPONE, [due.key], due.member, at, "any")

    def set_if_leased(self, due: Due, at: int | None) -> None:
        """Move or remove a member, unless someone has set it since it was leased."""
        self._redis.run(_RELEASE, [due.key], due.member, due.leased_until, at or "")

    def remove(self, due: Due) -> None:
        self._redis.command("ZREM", due.key, due.member)

    def fail(self, due: Due, subject: str, error: Exception) -> None:
        """As in a stream, it is tried again a few times and then set aside."""
        failures = f"{due.key}:failing:{sha256(due.member).hexdigest()[:24]}"
        count = self._redis.run(_COUNT_FAILURE, [failures], 2 * BACK_OFF_MS[-1])
        if count > len(BACK_OFF_MS) or isinstance(error, UNREADABLE):
            set_aside.add(self._redis, [due.key], self.name, subject, due.member, error)
            self._redis.command("DEL", failures)
        else:
            log.error("To be tried again: %s for %s failed.", self.name, subject, exc_info=error)
            self.set(due, self._now() + BACK_OFF_MS[count - 1])

    def first_time(self, key: str) -> int | None:
        first = self._redis.command("ZRANGE", key, 0, 0, "WITHSCORES")
        return int(float(first[1])) if first else None

    def lease(self, key: str, limit: int) -> list[Due]:
        now = self._now()
        members = self._redis.run(_LEASE, [key], now, now + self._lease_ms, limit)
        return [Due(key, member, now + self._lease_ms) for member in members]

    def work(
        self,
        attend: Callable[[Due], None],
        at_once: int = 16,
        *,
        sweep_ms: int = SWEEP_MS,
        priority_delay_ms: int = 0,
    ) -> Work:
        def guarded(due: Due) -> None:
            try:
                attend(due)
            except (Conflict, StoreUnavailable):
                pass  # someone else acted, or the lease brings it back
            except Exception as error:
                self.fail(due, due.member.decode(errors="replace")[:80], error)

        def visit(key: str) -> int | None:
            first = self.first_time(key)
            if first is None or first > self._now():
                return first
            parallel_map(guarded, self.lease(key, at_once))
            return self._now()

        metrics.SET_ASIDE.labels(self.name)
        return Work(self.name, visit, sweep_ms, priority_delay_ms)

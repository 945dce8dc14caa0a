"""Work streams: a Redis Stream in each shard, which each consumer group reads at least once.

An entry stays until every group has finished with it, and then it is dropped. Only a reader's own
failure counts as a try. After an outage or a worker's death, the entry is simply taken again.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

import msgspec

from ginrummy.platform import metrics
from ginrummy.platform.greenlets import parallel_map, yield_to_others
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis, durably
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import MINUTE, SECOND, Now

# Takes an entry's subject and body. It may get an entry twice, so its effect must be idempotent.
Reader = Callable[[str, bytes], None]

# The wait after each failure. Work that fails once more is set aside.
BACK_OFF_MS = (SECOND, 5 * SECOND, 30 * SECOND, 2 * MINUTE, 5 * MINUTE)
LOOK_AGAIN_MS = 100  # while another worker holds entries, in case it dies
# Another release's group that stands still for so long, while ours read, has no reader left.
ABANDONED_AFTER_MS = 10 * SECOND
SET_ASIDE = "set-aside"
_TAKE, _SETTLE, _FAIL = (
    Script(__package__, name, even_if_full=True) for name in ("take", "settle", "fail")
)
_APPEND, _APPEND_IF_LOST = Script(__package__, "append"), Script(__package__, "append_if_lost")

log = logging.getLogger(__name__)


class Job(NamedTuple):
    """One group's work on one entry. After a failure it is stored in this form."""

    group: str
    id: str
    subject: str
    body: bytes
    failures: int = 0

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)


def keys_of(stream: str) -> dict[str, str]:
    aside = keys.prefix_of(stream) + SET_ASIDE
    return {"stream": stream, "failing": f"{stream}:failing", "aside": aside}


def append(redis: Redis, name: str, subject: str, body: bytes) -> None:
    redis.run(_APPEND, [keys.prefix(subject) + name], subject, body, durable=True)


def append_if_lost(redis: Redis, name: str, subject: str, body: bytes) -> None:
    """For work that should be in the stream. Ask again every few seconds until it is done."""
    names = keys_of(keys.prefix(subject) + name)
    names["awaited"] = f"{names['stream']}:awaited:{subject}"
    redis.call(_APPEND_IF_LOST, names, subject=subject, body=body, kept_ms=2 * MINUTE)


def may_hold(redis: Redis, name: str, subject: str, added_at: int) -> bool:
    """Whether work that was added at that time may still be waiting."""
    latest = added_at + MINUTE  # an entry's id is by Redis's clock
    return bool(redis.command("XRANGE", keys.prefix(subject) + name, "-", latest, "COUNT", 1))


class WorkStream:
    def __init__(
        self,
        redis: Redis,
        now: Now,
        name: str,
        readers: Mapping[str, Reader],
        *,
        lease_ms: int,
        at_once: int = 1,
        latest_only: Collection[str] = (),
        can_wait: bool = False,
    ) -> None:
        """Of several entries about one subject, the `latest_only` groups may be given just one.

        Entries that `can_wait` are left to gather between visits, and so cost less each.
        """
        self._redis, self._now, self.name, self._readers = redis, now, name, readers
        self._lease_ms, self._at_once, self._latest_only = lease_ms, at_once, latest_only
        self._can_wait = can_wait
        self._held: dict[str, tuple[bytes, int]] = {}  # by key: other groups' places, since when
        for group in readers:
            metrics.SET_ASIDE.labels(group)

    def work(self, priority_delay_ms: int | None = 0) -> Work:
        return Work(self.name, self._visit, priority_delay_ms=priority_delay_ms, is_stream=True)

    def _visit(self, key: str) -> int | None:
        held = self._held.pop(key, None)  # first, so that an outage starts the count afresh
        names, now = keys_of(key), self._now()
        # Durable, so that nothing is done about an entry that a failover could take back.
        terms = {"now": now, "lease_ms": self._lease_ms, "count": self._at_once}
        if not (taken := self._redis.call(_TAKE, names, *self._readers, durable=True, **terms)):
            return None
        jobs = [
            Job(group.decode(), id.decode(), subject.decode(), body)
            for group, id, subject, body in taken[0]
        ]
        jobs += (msgspec.msgpack.decode(member, type=Job) for member in taken[1])
        done = self._read(names, jobs)

        abandoned = held[0] if held and now - held[1] > ABANDONED_AFTER_MS else b""
        if abandoned:
            log.warning("Nobody reads these groups of %s, so they go:%s", key, abandoned.decode())
        has_work, others, next_due = self._redis.call(
            _SETTLE,
            names,
            done=msgspec.json.encode(
                {group: [job.id for job in done if job.group == group] for group in self._readers}
            ),
            abandoned=abandoned,
        )
        times = [int(next_due)] if next_due else []
        if has_work:
            times.append(self._now() + (0 if done else LOOK_AGAIN_MS))
        if others:
            self._held[key] = held if held and held[0] == others else (others, now)
            times.append(self._now() + SECOND)
        if self._can_wait and len(jobs) < self._at_once:
            yield_to_others()
        return min(times, default=None)

    def _read(self, names: dict[str, str], jobs: Iterable[Job]) -> list[Job]:
        """Jobs about one subject are done in order, and the others alongside."""
        by_subject: dict[str, list[Job]] = {}
        for job in jobs:
            by_subject.setdefault(job.subject, []).append(job)
        done = []

        def read_in_order(jobs: list[Job]) -> None:
            latest = {job.group: job for job in jobs if not job.failures}
            for job in jobs:
                try:
                    if job.group not in self._latest_only or latest.get(job.group, job) is job:
                        with durably():
                            self._readers[job.group](job.subject, job.body)
                    if job.failures:
                        self._redis.command("ZREM", names["failing"], job.encode())
                    else:
                        done.append(job)
                except StoreUnavailable:
                    pass  # its lease runs out, and it is taken again
                except Exception as error:
                    self._fail(names, job, error)

        parallel_map(read_in_order, by_subject.values())
        return done

    def _fail(self, names: dict[str, str], job: Job, error: Exception) -> None:
        is_last = job.failures >= len(BACK_OFF_MS)
        was_ours = self._redis.call(
            _FAIL,
            names,
            group=job.group,
            id=None if job.failures else job.id,
            previous=job.encode(),
            failure=job._replace(failures=job.failures + 1).encode(),
            due_at=None if is_last else self._now() + BACK_OFF_MS[job.failures],
            subject=job.subject,
            body=job.body,
            cause=type(error).__name__,
        )
        if was_ours:
            outcome = (
                f"Set aside after {job.failures + 1} tries" if is_last else "To be tried again"
            )
            log.error("%s: %s for %s failed.", outcome, job.group, job.subject, exc_info=error)
            metrics.SET_ASIDE.labels(job.group).inc(is_last)

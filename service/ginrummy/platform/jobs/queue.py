"""The job queue: for each kind of job, a sorted set in every shard, scored by when a job is due.

A worker leases a job by moving it a little into the future, so a dead worker's job falls due again.
A lease has a random fraction, which tells it from a due time and from another worker's lease.
"""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil

import gevent
from gevent.event import Event

from ginrummy.platform import metrics
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.jobs import dead_letters
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.load import yield_to_others
from ginrummy.platform.redis.client import Redis, durably
from ginrummy.platform.redis.errors import UNREADABLE, Conflict, StoreUnavailable
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.times import MINUTE, SECOND, Now

# Returns when to run the job again, if ever. It may get a job twice, so it must be idempotent.
Handler = Callable[[Job], int | None]

LEASE_MS = 2 * SECOND  # renewed for as long as the job runs

# The wait after each failure. A job that fails once more becomes a dead letter.
BACK_OFF_MS = (SECOND, 5 * SECOND, 30 * SECOND, 2 * MINUTE, 5 * MINUTE)

# Some jobs free memory, so a full Redis must not stop them.
_TAKE = Script(__package__, "take", even_if_full=True)

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Queue:
    redis: Redis
    now: Now
    name: str
    handlers: Mapping[str, Handler]  # each gets every job, and fails alone
    at_once: int = 16  # in one shard
    delay_ms: int = 0  # lets other kinds go first, where jobs are done one at a time
    can_wait: bool = False  # jobs are left to gather between visits, so that requests go first
    lease_ms: int = LEASE_MS
    due: dict[str, int] = field(default_factory=dict)  # by key: when this process visits it next

    def __post_init__(self) -> None:
        for name in self.handlers:
            metrics.SET_ASIDE.labels(name)

    def add(self, subject: str, due_at: int) -> None:
        self.redis.enqueue(self.name, subject, due_at, even_if_full=True)

    def add_leased(self, change: Transaction, subject: str) -> Job:
        """For a request that goes on to do the job itself, and then calls `release`."""
        job = Job(prefix(subject) + self.name, subject.encode(), self._new_lease())
        change.enqueue(self.name, subject, job.lease)
        return job

    def release(self, job: Job, again: int | None) -> None:
        with self.redis.transaction(losable=True, even_if_full=True) as change:
            change.write("RELEASE", job.key, job.stored, again or "", job.lease)

    def visit(self, key: str) -> int | None:
        """Do some of the jobs that are due under one key. Return when to come again."""
        jobs, next_at = self.take(key, self.at_once)
        by_subject: dict[str, list[Job]] = {}
        for job in jobs:
            by_subject.setdefault(job.subject, []).append(job)
        parallel_map(self.run_in_order, by_subject.values())
        if self.can_wait and 0 < len(jobs) < self.at_once:
            yield_to_others()
        return self.now() if jobs else next_at

    def take(self, key: str, limit: int) -> tuple[list[Job], int | None]:
        """Lease some jobs. Also return when the next is due."""
        lease = self._new_lease()
        stored, next_at = self.redis.run(_TAKE, [key], self.now(), lease, limit)
        return [Job(key, each, lease) for each in stored], next_at and ceil(float(next_at))

    def run_in_order(self, jobs: Sequence[Job]) -> None:
        unfinished = list(jobs)
        renewing = gevent.spawn_later(self.lease_ms / 3000, self._keep_leased, unfinished)
        try:
            with suppress(StoreUnavailable):  # the leases run out, and the jobs are taken again
                while unfinished:
                    self._run(unfinished[0])
                    del unfinished[0]
        finally:
            unfinished.clear()
            renewing.kill(block=False)

    def _run(self, job: Job) -> None:
        again, failures = None, dict[str, Exception]()
        for name, handle in self.handlers.items():
            try:
                if job.handler in (None, name):
                    with durably():
                        again = handle(job) or again
            except Exception as error:
                failures[name] = error
        with self.redis.transaction(losable=True, even_if_full=True) as change:
            is_same_job = job.handler is None
            change.write("RELEASE", job.key, job.stored, (is_same_job and again) or "", job.lease)
            if again and not is_same_job:
                change.write("ENQUEUE", job.key, job.content, again)
            for name, failure in failures.items():
                self._try_again(change, job, name, failure)

    def _try_again(self, change: Transaction, job: Job, name: str, error: Exception) -> None:
        # A conflict or an outage uses up no try.
        failures, wait = job.failures, 0 if isinstance(error, Conflict) else self.lease_ms // 4
        if not isinstance(error, Conflict | StoreUnavailable):
            if failures == len(BACK_OFF_MS) or isinstance(error, UNREADABLE):
                return dead_letters.add(self.redis, self.now(), job, name, error)
            log.error("To be tried again: %s for %s failed.", name, job.subject, exc_info=error)
            failures, wait = failures + 1, BACK_OFF_MS[failures]
        stored = job.retried(name, failures) if failures or len(self.handlers) > 1 else job.content
        return change.write("ENQUEUE", job.key, stored, self.now() + wait)

    def _keep_leased(self, jobs: list[Job]) -> None:
        while jobs:
            if (until := self.now() + self.lease_ms) > jobs[0].lease + self.lease_ms // 5:
                renewals = (("RENEW", j.key, j.stored, until + j.lease % 1, j.lease) for j in jobs)
                with suppress(StoreUnavailable):
                    self.redis.write_together(*renewals, losable=True, even_if_full=True)
            Event().wait(self.lease_ms / 3000)

    def _new_lease(self) -> float:
        return self.now() + self.lease_ms - random.randrange(1, 1024) / 1024

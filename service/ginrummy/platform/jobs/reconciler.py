"""The reconciler: a slow walk over every key, which compares what is with what should be.

It finds what a restore, an expiry or a lost write has left. `gin-rummy check` is the same walk.
"""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from operator import call
from typing import NamedTuple

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis import scan
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable
from ginrummy.platform.times import DAY, MINUTE, SECOND, Now

NAME = "reconciler"
PAUSE_MS = 50  # between two steps
# After each walk it waits for a time that grows with the store, so an idle service stays quiet.
REST_MS_A_KEY, SHORTEST_REST_MS, LONGEST_REST_MS = 10 * SECOND, 10 * MINUTE, DAY
ON_ITS_WAY_MS = MINUTE  # a younger fault may be only a job that has not run yet

log = logging.getLogger(__name__)


class Fault(NamedTuple):
    """Something that users would miss, so `gin-rummy check` lists it."""

    subject: str
    lacks: Sequence[str]
    since: int
    repair: Callable[[], object]


class Rule(NamedTuple):
    """`pattern` is for a key without its shard. `apply` gets the whole key, and then its groups.

    A rule either tidies up by itself, which must be idempotent, or only reads and returns a fault.
    """

    pattern: str
    apply: Callable[..., Fault | None]
    only_reads: bool = False


class Reconciler:
    def __init__(self, redis: Redis, now: Now, rules: Sequence[Rule]) -> None:
        self._redis, self._now, self._rules = redis, now, rules
        self.queue = Queue(redis, now, NAME, {NAME: self._take_a_step}, 1, delay_ms=5 * SECOND)

    def start(self) -> None:
        """A start may follow a restore, or bring a new setting such as an archive."""
        self.queue.add(NAME, self._now())

    def faults_among(self, names: Sequence[str], *, may_write: bool) -> list[Fault]:
        def apply(rule: Rule, key: str, *groups: str) -> Fault | None:
            try:
                return rule.apply(key, *groups)
            except Conflict:
                return None  # it is in use, so it is not stuck
            except StoreUnavailable:
                raise
            except Exception:
                log.exception("The reconciler could not read %s, and goes on.", key)
                return None

        rules = (rule for rule in self._rules if may_write or rule.only_reads)
        tasks = [
            partial(apply, r, *match) for r in rules for match in scan.matches(r.pattern, names)
        ]
        return list(filter(None, parallel_map(call, tasks)))

    def _take_a_step(self, job: Job) -> int:
        key = f"{job.key}:place"
        place = scan.Place(*map(int, (self._redis.text("GET", key) or "").split()))
        names, following = scan.step(self._redis, place)
        for fault in sorted(self.faults_among(names, may_write=True), key=lambda f: f.since):
            if fault.since < self._now() - ON_ITS_WAY_MS:
                fault.repair()
        if following:
            self._redis.write("SET", key, " ".join(map(str, following)))
            return self._now() + PAUSE_MS
        self._redis.write("DEL", key)
        rest = place.keys_seen * REST_MS_A_KEY
        return self._now() + min(max(rest, SHORTEST_REST_MS), LONGEST_REST_MS)

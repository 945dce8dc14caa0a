"""Jobs that kept failing, or whose data cannot be read. The operator retries or drops them."""

import logging
from hashlib import sha256

import msgspec
from msgspec import Struct

from ginrummy.platform import metrics
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis

DEAD_LETTERS = "dead-letters"  # a hash in each shard

log = logging.getLogger(__name__)


class DeadLetter(Struct, frozen=True):
    queue: str  # its key
    job: bytes  # as that queue will store it again
    at: int
    cause: str

    @property
    def name(self) -> str:
        return sha256(self.queue.encode() + self.job).hexdigest()[:12]

    def save(self, redis: Redis) -> bool:
        """Return whether it is new."""
        key, row = keys.prefix_of(self.queue) + DEAD_LETTERS, msgspec.msgpack.encode(self)
        return bool(redis.write("HSETNX", key, self.name, row, even_if_full=True))

    def remove(self, redis: Redis, *, retry: bool) -> None:
        with redis.transaction(even_if_full=True) as change:
            change.write("HDEL", keys.prefix_of(self.queue) + DEAD_LETTERS, self.name)
            if retry:
                change.write("ENQUEUE", self.queue, self.job, self.at)


def add(redis: Redis, now: int, job: Job, handler: str, error: Exception) -> None:
    if DeadLetter(job.key, job.retried(handler, 0), now, type(error).__name__).save(redis):
        log.error("Set aside: %s for %s failed.", handler, job.subject, exc_info=error)
        metrics.SET_ASIDE.labels(handler).inc()


def every_one(redis: Redis) -> list[DeadLetter]:
    """The oldest first."""
    shards = redis.read_all([("HGETALL", key) for key in keys.of_every_shard(DEAD_LETTERS)])
    found = (msgspec.msgpack.decode(row, type=DeadLetter) for flat in shards for row in flat[1::2])
    return sorted(found, key=lambda each: each.at)

"""Metrics that are read from Redis when they are scraped, and so are the same on every instance."""

from collections.abc import Iterator, Sequence
from math import inf

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ginrummy.platform.jobs.dead_letters import DEAD_LETTERS
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import CommandFailed, StoreUnavailable
from ginrummy.platform.redis.memory import memory_of
from ginrummy.platform.times import SECOND, Now

TRUSTED_MS = SECOND  # without keys, anyone may scrape


class StoreGauges(Collector):
    def __init__(self, redis: Redis, now: Now, queues: Sequence[Queue]) -> None:
        self._redis, self._now, self._queues = redis, now, queues
        self._latest: list[Metric] = []
        self._trusted_until = 0

    def collect(self) -> list[Metric]:
        if self._now() > self._trusted_until:
            try:
                found = [*self._memory(), *self._backlog()]
            except (StoreUnavailable, CommandFailed):
                found = []
            up = GaugeMetricFamily("gin_redis_up", "Whether Redis gave these figures.", bool(found))
            self._latest, self._trusted_until = [up, *found], self._now() + TRUSTED_MS
        return self._latest

    def _memory(self) -> Iterator[Metric]:
        labels = ["first_shard"]
        used = GaugeMetricFamily("gin_redis_memory_bytes", "Used on each primary.", labels=labels)
        limit = GaugeMetricFamily("gin_redis_memory_limit_bytes", "0 is unknown.", labels=labels)
        evicts = GaugeMetricFamily("gin_redis_can_evict", "1 if it may drop keys.", labels=labels)
        for shard, *_ in self._redis.shards_by_server():
            number = [str(keys.of_every_shard("").index(shard))]
            memory = memory_of(self._redis, shard)
            used.add_metric(number, memory.used)
            limit.add_metric(number, memory.limit)
            evicts.add_metric(number, memory.can_evict)
        yield from (used, limit, evicts)

    def _backlog(self) -> Iterator[Metric]:
        counts = self._redis.read_all([("HLEN", key) for key in keys.of_every_shard(DEAD_LETTERS)])
        yield GaugeMetricFamily("gin_set_aside", "Work that waits for `jobs retry`.", sum(counts))
        ages = GaugeMetricFamily("gin_oldest_work_seconds", "How long it waits.", labels=["work"])
        for queue in self._queues:
            firsts = [("ZRANGE", k, 0, 0, "WITHSCORES") for k in keys.of_every_shard(queue.name)]
            times = [float(first[1]) for first in self._redis.read_all(firsts) if first]
            ages.add_metric([queue.name], max(0, self._now() - min(times, default=inf)) / 1000)
        yield ages

"""Metrics that are read from Redis when they are scraped, and so are the same on every instance."""

from collections.abc import Iterator, Sequence

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ginrummy.platform.greenlets import raise_first
from ginrummy.platform.redis import keys, streams
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import CommandFailed, StoreUnavailable
from ginrummy.platform.redis.memory import memory_of
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import SECOND, Now

TRUSTED_MS = SECOND  # without keys, anyone may scrape
_BACKLOG = Script(__package__, "backlog")


class StoreGauges(Collector):
    def __init__(self, redis: Redis, now: Now, works: Sequence[Work]) -> None:
        self._redis, self._now, self._works = redis, now, works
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
        names = [streams.SET_ASIDE, *(work.name for work in self._works)]
        kinds = "".join("s" if work.is_stream else "z" for work in self._works)
        calls = [([shard + name for name in names], [kinds]) for shard in keys.of_every_shard("")]
        shards = raise_first(self._redis.run_all(_BACKLOG, calls))
        set_aside = sum(count for count, _ in shards)
        yield GaugeMetricFamily("gin_set_aside", "Work that waits for `jobs retry`.", set_aside)
        ages = GaugeMetricFamily("gin_oldest_work_seconds", "How long it waits.", labels=["work"])
        for index, work in enumerate(self._works):
            times = [float(since[index]) for _, since in shards if since[index]]
            ages.add_metric([work.name], max(0, self._now() - min(times, default=2**60)) / 1000)
        yield ages

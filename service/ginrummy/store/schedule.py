"""Work that falls due: one sorted set for each shard, scored by time, shared by all workers."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ginrummy.store import keys
from ginrummy.store.backend import Backend, Script
from ginrummy.store.errors import StoreUnavailable

_LEASE = Script("lease")


class Job(NamedTuple):
    key: str
    member: bytes


class Schedule:
    def __init__(self, backend: Backend, name: str) -> None:
        self._backend = backend
        self._keys = keys.of_every_shard(name)

    def due_shards(self, now: int) -> Iterator[str]:
        counts = self._backend.sweep(self._keys, "ZCOUNT", "-inf", now)
        due = [key for key, count in counts.items() if count]
        random.shuffle(due)  # so that workers start on different shards
        return iter(due)

    def lease(self, shard: str, now: int, lease_ms: int, limit: int) -> list[Job]:
        """Take due jobs. Each falls due again after the lease unless it is dealt with."""
        members = []
        with suppress(StoreUnavailable):
            members = self._backend.run(_LEASE, [shard], now, now + lease_ms, limit)
        return [Job(shard, member) for member in members]

    def postpone(self, job: Job, until: int) -> None:
        self._backend.command(job.key, "ZADD", job.key, "XX", until, job.member)

    def remove(self, job: Job) -> None:
        self._backend.command(job.key, "ZREM", job.key, job.member)

"""Asking others about a primary that misses a replica: has another server taken its place?"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import redis
from redis.sentinel import SentinelConnectionPool

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.errors import FAILURES
from ginrummy.platform.redis.info import fields_of
from ginrummy.platform.redis.pipeline import Command

# A witness that has not heard from a server for this long cannot speak for it. Sentinels send a
# ping each second, and cluster nodes at least once in half of their time-out.
SENTINEL_SILENCE_MS, CLUSTER_SILENCE_MS = 5000, 15_000

Ask = Callable[[redis.ConnectionPool, Command], Any]


class Witnesses(Protocol):
    def replica_count(self) -> int | None:
        """How many replicas the primary should have, if anyone says."""

    def promotable_count(self, run_id: str, expected: int) -> int | None:
        """How many replicas could be promoted. None unless this server is still the primary."""


class Sentinels:
    def __init__(self, pool: SentinelConnectionPool) -> None:
        self._sentinels, self._name = pool.sentinel_manager.sentinels, pool.service_name

    def replica_count(self) -> int | None:
        for sentinel in list(self._sentinels):
            try:
                return int(sentinel.sentinel_master(self._name)["num-slaves"])
            except FAILURES:
                continue
        return None

    def promotable_count(self, run_id: str, expected: int) -> int | None:
        has_a_majority, promotable = False, 0
        for primary, replicas, peers in filter(None, parallel_map(self._view, self._sentinels)):
            if primary["runid"] != run_id or "failover_in_progress" in primary["flags"]:
                return None
            promotable = max(promotable, sum(not each["is_sdown"] for each in replicas))
            if _answers(primary) and 2 * (1 + sum(map(_answers, peers))) > 1 + len(peers):
                has_a_majority = True
        return promotable if has_a_majority else None

    def _view(self, sentinel: Any) -> tuple[Any, Any, Any] | None:
        try:
            # The primary is read last, so that a failover which begins meanwhile is seen.
            replicas = sentinel.sentinel_slaves(self._name)
            peers = sentinel.sentinel_sentinels(self._name)
            return sentinel.sentinel_master(self._name), replicas, peers
        except FAILURES:
            return None


def _answers(server: dict[str, Any]) -> bool:
    return not server["is_sdown"] and int(server["last-ok-ping-reply"]) < SENTINEL_SILENCE_MS


class _Node(NamedTuple):
    """A line of CLUSTER NODES."""

    id: str
    flags: set[str]
    primary_id: str
    heard_at: int
    has_slots: bool


class ClusterPeers:
    def __init__(
        self,
        pool: redis.ConnectionPool,
        ask: Ask,
        primaries: Callable[[], Sequence[redis.ConnectionPool]],
    ) -> None:
        self._pool, self._ask, self._primaries, self._id = pool, ask, primaries, ""

    def replica_count(self) -> int | None:
        nodes = self._nodes(self._pool)
        self._id = next(node.id for node in nodes if "myself" in node.flags)
        return sum(node.primary_id == self._id for node in nodes)

    def promotable_count(self, run_id: str, expected: int) -> int | None:
        others = [pool for pool in self._primaries() if pool is not self._pool]
        votes, promotable = 1, 0 if others else expected
        for nodes, now in filter(None, parallel_map(self._view, others)):
            for node in nodes:
                if node.id == self._id and (not node.has_slots or "fail" in node.flags):
                    return None
                if node.id == self._id and "fail?" not in node.flags:
                    votes += now - node.heard_at < CLUSTER_SILENCE_MS
            replicas = (node for node in nodes if node.primary_id == self._id)
            promotable = max(promotable, sum("fail" not in node.flags for node in replicas))
        return promotable if 2 * votes > 1 + len(others) else None

    def _view(self, pool: redis.ConnectionPool) -> tuple[list[_Node], int] | None:
        try:
            return self._nodes(pool), int(self._ask(pool, (b"TIME",))[0]) * 1000
        except FAILURES:
            return None

    def _nodes(self, pool: redis.ConnectionPool) -> list[_Node]:
        rows = map(str.split, self._ask(pool, (b"CLUSTER", b"NODES")).decode().splitlines())
        return [_Node(r[0], set(r[2].split(",")), r[3], int(r[5]), len(r) > 8) for r in rows]


class Address:
    """A host that fails over by itself points its address at the new primary."""

    def __init__(self, pool: redis.ConnectionPool) -> None:
        self._pool = pool

    def replica_count(self) -> int | None:
        return None

    def promotable_count(self, run_id: str, expected: int) -> int | None:
        connection = self._pool.connection_class(**self._pool.connection_kwargs)
        try:
            connection.send_command("INFO", "server")
            info = fields_of(connection.read_response())
            return expected if info.get("run_id") == run_id else None
        except FAILURES:
            return None
        finally:
            connection.disconnect()

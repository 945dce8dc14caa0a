"""Finding the Redis that holds a key: one server, Sentinel's primary, or a cluster's node.

This is the one module that leans on redis-py's private parts. test_private_parts.py pins them.
"""

import time
from threading import Lock
from typing import Any, Protocol

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.retry import Retry
from redis.sentinel import Sentinel, SentinelConnectionPool

from ginrummy.platform.redis.address import RedisAddress

SOCKET_TIMEOUT_SECONDS = 1.5  # so that a request takes about two seconds when Redis hangs


class Topology(Protocol):
    def pool_for(self, key: str) -> redis.ConnectionPool: ...

    def pool_at(self, host: str, port: int) -> redis.ConnectionPool: ...

    def mark_stale(self) -> None:
        """Note that a key may have a new home."""


def connect(address: RedisAddress) -> Topology:
    """Nothing is dialled yet, so the service can start while Redis is away."""
    if address.topology == "cluster":
        return _Cluster(address)
    return _OnePrimary(_sentinel_pool(address) if address.service else _plain_pool(address))


class _OnePrimary:
    def __init__(self, pool: redis.ConnectionPool) -> None:
        self._pool = pool

    def pool_for(self, key: str) -> redis.ConnectionPool:
        return self._pool

    def pool_at(self, host: str, port: int) -> redis.ConnectionPool:
        raise redis.ConnectionError("this Redis is a cluster node: use redis+cluster://")

    def mark_stale(self) -> None:
        # New connections look the primary up again, through Sentinel or DNS.
        self._pool.disconnect(inuse_connections=False)
        self._pool.update_active_connections_for_reconnect()


class _Cluster:
    """redis-py's client keeps the slot map. Commands go to its node pools, so WAIT can follow."""

    _REFRESH_SECONDS = 0.1

    def __init__(self, address: RedisAddress) -> None:
        self._address = address
        self._client: RedisCluster | None = None
        self._lock = Lock()
        self._stale = True
        self._refreshed_at = 0.0
        self._pools: dict[str, redis.ConnectionPool] = {}  # by shard

    def pool_for(self, key: str) -> redis.ConnectionPool:
        client = self._current()
        shard = key[: key.find("}") + 1] or key
        if (pool := self._pools.get(shard)) is None:
            pool = self._pools[shard] = self._pool_of(client, client.get_node_from_key(key))
        return pool

    def pool_at(self, host: str, port: int) -> redis.ConnectionPool:
        client = self._current()
        return self._pool_of(client, client.get_node(host, port))

    def mark_stale(self) -> None:
        self._stale = True

    def _current(self) -> RedisCluster:
        # One caller refreshes while the others use the old map: most slots have not moved.
        wait = SOCKET_TIMEOUT_SECONDS if self._client is None else 0
        if self._stale and self._lock.acquire(timeout=wait):
            try:
                self._refresh()
            finally:
                self._lock.release()
        if self._client is None:
            raise redis.ConnectionError("no cluster node has answered")
        return self._client

    def _refresh(self) -> None:
        if not self._stale or time.monotonic() - self._refreshed_at < self._REFRESH_SECONDS:
            return
        try:
            if self._client is None:
                self._client = RedisCluster(
                    startup_nodes=[ClusterNode(*node) for node in self._address.nodes],
                    dynamic_startup_nodes=False,
                    require_full_coverage=False,
                    **_options(self._address, self._address.login),
                )
            else:
                self._client.nodes_manager.initialize()
            self._stale = False
            self._pools.clear()
        finally:
            self._refreshed_at = time.monotonic()

    @staticmethod
    def _pool_of(client: RedisCluster, node: ClusterNode | None) -> redis.ConnectionPool:
        if node is None:
            raise redis.ConnectionError("the node is not in the slot map")
        return client.get_redis_connection(node).connection_pool


def _options(address: RedisAddress, login: dict[str, str]) -> dict[str, Any]:
    return {
        "protocol": 2,
        "socket_timeout": SOCKET_TIMEOUT_SECONDS,
        "socket_connect_timeout": SOCKET_TIMEOUT_SECONDS,
        # A resent commit could apply twice. Retrying is the client's part, with its key.
        "retry": Retry(NoBackoff(), 0),
        **login,
        **({} if address.tls is None else {"ssl": True, **address.tls}),
    }


def _plain_pool(address: RedisAddress) -> redis.ConnectionPool:
    options = _options(address, address.login)
    if address.socket_path:
        options.update(connection_class=redis.UnixDomainSocketConnection, path=address.socket_path)
    else:
        kind = redis.SSLConnection if options.pop("ssl", False) else redis.Connection
        options.update(connection_class=kind, host=address.nodes[0][0], port=address.nodes[0][1])
    return redis.ConnectionPool(db=address.db, **options)


def _sentinel_pool(address: RedisAddress) -> redis.ConnectionPool:
    asking = _options(address, address.sentinel_login)
    asking.update(socket_timeout=0.5, socket_connect_timeout=0.5)
    sentinels = Sentinel(address.nodes, sentinel_kwargs=asking)
    options = _options(address, address.login)
    return SentinelConnectionPool(address.service, sentinels, db=address.db, **options)

"""Finding the Redis that holds a key: one server, Sentinel's primary, or a cluster's node."""

import time
from threading import Lock
from typing import Any, Protocol

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.retry import Retry
from redis.sentinel import Sentinel, SentinelConnectionPool

from ginrummy.store.address import RedisAddress

# Together these bound a request at about two seconds when Redis hangs.
POOL_WAIT_SECONDS = 0.75
SOCKET_TIMEOUT_SECONDS = 1.5
POOL_SIZE = 64


class Topology(Protocol):
    def pool_for(self, key: str) -> redis.ConnectionPool: ...

    def pool_at(self, host: str, port: int) -> redis.ConnectionPool: ...

    def suspect(self) -> None:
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

    def suspect(self) -> None:
        # New connections look the primary up again, through Sentinel or DNS.
        self._pool.disconnect(inuse_connections=False)


class _Cluster:
    """redis-py's client keeps the slot map. Commands go to its node pools, so WAIT can follow."""

    _REFRESH_SECONDS = 0.1

    def __init__(self, address: RedisAddress) -> None:
        self._address = address
        self._client: RedisCluster | None = None
        self._lock = Lock()
        self._stale = True
        self._refreshed_at = 0.0

    def pool_for(self, key: str) -> redis.ConnectionPool:
        client = self._current()
        return self._pool_of(client, client.get_node_from_key(key))

    def pool_at(self, host: str, port: int) -> redis.ConnectionPool:
        client = self._current()
        return self._pool_of(client, client.get_node(host, port))

    def suspect(self) -> None:
        self._stale = True

    def _current(self) -> RedisCluster:
        # One caller refreshes while the others use the old map: most slots have not moved.
        wait = POOL_WAIT_SECONDS if self._client is None else 0
        if self._stale and self._lock.acquire(timeout=wait):
            try:
                self._refresh()
            finally:
                self._lock.release()
        if self._client is None:
            raise redis.ConnectionError("no cluster node has answered")
        return self._client

    def _refresh(self) -> None:
        if time.monotonic() - self._refreshed_at < self._REFRESH_SECONDS:
            return
        try:
            if self._client is None:
                self._client = RedisCluster(
                    startup_nodes=[ClusterNode(*node) for node in self._address.nodes],
                    connection_pool_class=_WaitingPool,
                    dynamic_startup_nodes=False,
                    require_full_coverage=False,
                    **_options(self._address, self._address.login),
                )
            else:
                self._client.nodes_manager.initialize()
            self._stale = False
        finally:
            self._refreshed_at = time.monotonic()

    @staticmethod
    def _pool_of(client: RedisCluster, node: ClusterNode | None) -> redis.ConnectionPool:
        if node is None:
            raise redis.ConnectionError("the node is not in the slot map")
        return client.get_redis_connection(node).connection_pool


class _WaitingPool(redis.BlockingConnectionPool):
    """The default pool raises when it is full; this one queues."""

    _WARM_SECONDS = 0.05

    def __init__(self, **options: Any) -> None:
        options.update(max_connections=POOL_SIZE, timeout=POOL_WAIT_SECONDS)
        super().__init__(**options)  # type: ignore[no-untyped-call]

    def _checkpid(self) -> None:
        """Pools are made after the fork, so the two system calls a move would find nothing."""

    def ensure_connection(self, connection: Any) -> None:
        """Probing a socket costs a tenth of a move, so one in constant use is taken on trust."""
        now, last_used = time.monotonic(), getattr(connection, "last_used", 0.0)
        connection.last_used = now
        if now - last_used > self._WARM_SECONDS or not connection.is_connected:
            super().ensure_connection(connection)


class _WaitingSentinelPool(SentinelConnectionPool, _WaitingPool):
    pass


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
    return _WaitingPool(db=address.db, **options)


def _sentinel_pool(address: RedisAddress) -> redis.ConnectionPool:
    asking = _options(address, address.sentinel_login)
    asking.update(socket_timeout=0.5, socket_connect_timeout=0.5)
    sentinels = Sentinel(address.nodes, sentinel_kwargs=asking)
    options = _options(address, address.login)
    return _WaitingSentinelPool(address.service, sentinels, db=address.db, **options)  # type: ignore[no-untyped-call]

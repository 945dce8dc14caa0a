"""Whether Redis answers, and whether it is set up to keep what it is given."""

import logging

import msgspec

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis import commands
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import CommandFailed, StoreForbids, StoreUnavailable, Unsuitable
from ginrummy.platform.redis.info import replicas_in_touch
from ginrummy.platform.redis.scripts import Script

UPGRADING = "store_upgrading"  # why the store is closed, while a migration is sure to run
_INSPECT = Script(__package__, "inspect", losable=True)
_ADVICE = "`gin-rummy redis-acl` prints the ACL that it needs."
_OR_SKIP = "For a trial, GIN_SKIP_REDIS_CHECKS=1 starts anyway."

log = logging.getLogger(__name__)


def lacking_permission(error: StoreForbids) -> Unsuitable:
    lack = f"The Redis user lacks a permission ({error.reply})."
    return Unsuitable(f"{lack} See docs/reference/redis.md.")


def check_commands(redis: Redis) -> None:
    try:
        found = redis.run(_INSPECT, [commands.KEY], msgspec.json.encode(commands.examples()))
        unused = {"HELLO": True, "SELECT": not redis.address.db}
        unused["WAIT"] = isinstance(found, bytes) or not redis.has_replicas(commands.KEY)
    except StoreForbids as error:
        raise lacking_permission(error) from None
    except CommandFailed as error:
        raise Unsuitable(f"Redis cannot run scripts ({error}).") from None
    if isinstance(found, bytes):
        raise Unsuitable(f"Redis {found.decode()} is too old: the service needs 7.0 or later.")
    if lacking := [name for name in map(bytes.decode, found) if not unused.get(name)]:
        raise Unsuitable(f"The Redis user may not run {', '.join(lacking)}. {_ADVICE}")


def check_settings(redis: Redis, *, is_skipped: bool) -> None:
    """A cluster's primary that is away passes, so that it does not keep the others from serving."""

    def risk_of(shards: list[str]) -> str | None:
        try:
            return _risk_in(redis.info(shards[0], "memory", "persistence", "replication"))
        except StoreUnavailable:
            if not redis.is_cluster:
                raise
        return None

    if risk := next(filter(None, parallel_map(risk_of, redis.shards_by_server())), None):
        if not is_skipped:
            raise Unsuitable(f"{risk} {_OR_SKIP}")
        log.warning("%s", risk)


def _risk_in(info: dict[str, str]) -> str | None:
    has_replicas = replicas_in_touch(info) > 0
    if "maxmemory_policy" not in info or not ("aof_enabled" in info or has_replicas):
        return (
            "Redis does not show its settings or its replicas, so it may lose data. "
            "Let its user run INFO (+info). If your host forbids that, see that "
            "maxmemory-policy is noeviction, and set GIN_WAIT_REPLICAS to a number."
        )
    if (policy := info["maxmemory_policy"]) != "noeviction":
        return (
            f"Redis would delete players and games when it is full ({policy}). "
            "Set its `maxmemory-policy noeviction`."
        )
    if info.get("aof_enabled") != "1" and not has_replicas:
        return (
            "Redis has no append-only file and no replica, so a crash would lose games. "
            "Run `CONFIG SET appendonly yes`, and put `appendonly yes` in its configuration."
        )
    return None


def check_ready(redis: Redis) -> None:
    """One answering primary is enough: taking this instance out would not mend the others."""

    def failure_of(shards: list[str]) -> tuple[StoreUnavailable, ...]:
        try:
            redis.read("EXISTS", shards[0] + "timers")
        except StoreUnavailable as error:
            return (error,)
        return ()

    if all(failures := parallel_map(failure_of, redis.shards_by_server())):
        raise failures[0][0]

"""Sharing Redis's memory. Its last tenth is for games under way, and no address takes much.

What each address has added is estimated, and that sum halves every few hours.
"""

from contextlib import suppress
from math import ceil, log2
from typing import NamedTuple

from ginrummy.platform import parties
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import OverShare, StoreUnavailable
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import HOUR, MINUTE, SECOND, Now

FULLEST_FOR_NEW_THINGS = 0.9
SHARE_FOR_NEW_THINGS = 1 / 14  # of the room that is left
SHARE_IN_ALL = 0.085  # of the limit; beyond it, even moves are refused
HALF_LIFE_MS = 6 * HOUR
TRUSTED_MS = 500
MOST_UNREPORTED_BYTES = 16 * 1024
MOST_REMEMBERED = 20_000
_SPEND = Script(__package__, "spend", losable=True)


class Memory(NamedTuple):
    used: int
    limit: int  # `maxmemory`, or else the machine's memory; 0 if Redis does not say
    can_evict: bool

    @property
    def room(self) -> float:
        """For new things."""
        return self.limit * FULLEST_FOR_NEW_THINGS - self.used


def memory_of(redis: Redis, key: str) -> Memory:
    """Of the primary that holds `key`. Some hosts leave fields out."""
    info = redis.info(key, "memory")
    used = int(info.get("used_memory", 0)) - int(info.get("mem_not_counted_for_evict", 0))
    limit = int(info.get("maxmemory", 0)) or int(info.get("total_system_memory", 0))
    return Memory(used, limit, info.get("maxmemory_policy", "noeviction") != "noeviction")


class Headroom:
    def __init__(self, redis: Redis, now: Now, *, allows_eviction: bool) -> None:
        self._redis, self._now, self._allows_eviction = redis, now, allows_eviction
        self._known: dict[object, tuple[Memory, int]] = {}  # by server, with until when
        self._unreported: dict[str, int] = {}  # this and the next are by address
        self._refused_until: dict[str, int] = {}

    def reserve(self, id: str, size: int) -> None:
        """Count a new thing of about `size` bytes, or raise if there is no room for it."""
        memory = self._memory_for(id)
        if memory.can_evict and not self._allows_eviction:
            raise NoHeadroom("redis_can_evict")
        if memory.limit and memory.room < 0:
            raise NoHeadroom("redis_nearly_full")
        if memory.limit and (address := _address()):
            share = memory.room * SHARE_FOR_NEW_THINGS * self._server_count()
            if (total := self._report(address, size, share)) > share:
                raise OverShare(_seconds_until(total, share))

    def spend(self, size: int) -> None:
        """Count what a request has added. Redis is told only now and then."""
        if not (address := _address()):
            return
        if len(self._unreported) > MOST_REMEMBERED:
            self._unreported.clear()
            self._refused_until.clear()
        self._unreported[address] = unreported = self._unreported.get(address, 0) + size
        if unreported > MOST_UNREPORTED_BYTES:
            with suppress(StoreUnavailable):
                share = self._memory_for(address).limit * SHARE_IN_ALL * self._server_count()
                if (total := self._report(address, 0, 0)) > share > 0:
                    wait_ms = min(_seconds_until(total, share) * SECOND, MINUTE)
                    self._refused_until[address] = self._now() + wait_ms

    def check_share(self) -> None:
        """Raise OverShare if this address may add nothing at all. It asks Redis nothing."""
        if (until := self._refused_until.get(_address() or "")) and until > self._now():
            raise OverShare(ceil((until - self._now()) / SECOND))

    def _report(self, address: str, wanted: int, share: float) -> int:
        """The address's total with `wanted`, which is counted only if that is within `share`."""
        account = f"{keys.prefix(address)}share:{address}"
        terms = self._unreported.pop(address, 0), wanted, share, self._now(), HALF_LIFE_MS
        return int(self._redis.run(_SPEND, [account], *terms))

    def _memory_for(self, id: str) -> Memory:
        server = self._redis.server_of(key := keys.prefix(id))
        if (known := self._known.get(server)) is None or self._now() > known[1]:
            known = self._known[server] = memory_of(self._redis, key), self._now() + TRUSTED_MS
        return known[0]

    def _server_count(self) -> int:
        return len(self._redis.shards_by_server()) if self._redis.is_cluster else 1


class NoHeadroom(StoreUnavailable):
    """Redis takes no new game or guest from anyone."""


def _address() -> str | None:
    """An app's own backend has no share, since it speaks for all the app's users."""
    return party.name if (party := parties.current.get()) and not party.is_app else None


def _seconds_until(total: float, share: float) -> int:
    return ceil(min(log2(total / max(share, 1)), 4) * HALF_LIFE_MS / SECOND)

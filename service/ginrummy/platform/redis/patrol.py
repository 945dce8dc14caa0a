"""The patrol: a slow walk over every key, which mends what no event will.

It finds what an upgrade, a restore or a lost write left behind. Each feature says which
keys it wants to see, and what it does with one must be harmless to repeat.
"""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import DAY, MINUTE, SECOND, Now

KEYS_A_STEP = 200
PAUSE_MS = 50
# Between walks the patrol rests for a second for each key, so an idle store stays nearly idle.
SHORTEST_REST_MS, LONGEST_REST_MS = 10 * MINUTE, DAY

log = logging.getLogger(__name__)


class Mender(NamedTuple):
    """`pattern` is for a key without its shard. `mend` gets the whole key, and then its groups."""

    pattern: str
    mend: Callable[..., None]


class Place(NamedTuple):
    server: int = 0
    cursor: int = 0
    keys_seen: int = 0


def step(redis: Redis, place: Place) -> tuple[list[str], Place | None]:
    """Some keys, and where the walk goes on, unless it is over."""
    servers = redis.shards_by_server()
    if place.server >= len(servers):
        return [], None
    scan = "SCAN", place.cursor, "MATCH", "gin:*", "COUNT", KEYS_A_STEP
    cursor, found = redis.command_beside(servers[place.server][0], scan)
    following = Place(place.server + (cursor == b"0"), int(cursor), place.keys_seen + len(found))
    return [key.decode(errors="replace") for key in found], following


def walk(redis: Redis) -> Iterator[list[str]]:
    """Every key at least once, a step at a time."""
    place: Place | None = Place()
    while place:
        found, place = step(redis, place)
        yield found


def mend_all(menders: Sequence[Mender], names: Sequence[str]) -> None:
    def mend(key: str) -> None:
        for mender in menders:
            if match := re.fullmatch(mender.pattern, key.partition("}:")[2]):
                try:
                    mender.mend(key, *match.groups())
                except Conflict:
                    pass  # it is in use, so it is not stuck
                except StoreUnavailable:
                    raise
                except Exception:
                    log.exception("The patrol could not mend %s, and goes on.", key)

    parallel_map(mend, names)


class Patrol:
    def __init__(self, redis: Redis, now: Now, menders: Sequence[Mender]) -> None:
        self._redis, self._now, self._menders = redis, now, menders
        self._schedule = Schedule(redis, now, "patrol", lease_ms=10 * SECOND)
        self._due = self._schedule.entry("patrol")

    def start_if_new(self) -> None:
        """A release or a setting that brings other menders starts a walk at once."""
        patterns = " ".join(mender.pattern for mender in self._menders).encode()
        self._schedule.set_unless_there(self._due, self._now())
        if self._redis.command("SET", f"{self._due.key}:menders", patterns, "GET") != patterns:
            self._redis.command("DEL", f"{self._due.key}:place")
            self._schedule.set_unless_sooner(self._due, self._now())

    def work(self) -> Work:
        return self._schedule.work(self._take_a_step, 1, sweep_ms=MINUTE, priority_delay_ms=5000)

    def _take_a_step(self, due: Due) -> None:
        key = f"{due.key}:place"
        place = Place(*map(int, (self._redis.command("GET", key) or b"").split()))
        found, following = step(self._redis, place)
        mend_all(self._menders, found)
        if following:
            self._redis.command("SET", key, " ".join(map(str, following)))
            return self._schedule.set(due, self._now() + PAUSE_MS)
        self._redis.command("DEL", key)
        rest = min(max(place.keys_seen * SECOND, SHORTEST_REST_MS), LONGEST_REST_MS)
        return self._schedule.set(due, self._now() + rest)

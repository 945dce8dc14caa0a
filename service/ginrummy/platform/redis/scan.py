"""Walking over every key, on every primary."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ginrummy.platform.redis.client import Redis

KEYS_A_STEP = 200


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
    cursor, found = redis.send(servers[place.server][0], scan)
    following = Place(place.server + (cursor == b"0"), int(cursor), place.keys_seen + len(found))
    return [key.decode(errors="replace") for key in found], following


def walk(redis: Redis) -> Iterator[list[str]]:
    """Every key at least once, a step at a time."""
    place: Place | None = Place()
    while place:
        found, place = step(redis, place)
        yield found


def matches(pattern: str, names: Iterable[str]) -> list[tuple[str, ...]]:
    """Each key that matches once its shard is taken off, followed by the pattern's groups."""
    found = ((key, re.fullmatch(pattern, key.partition("}:")[2])) for key in names)
    return [(key, *match.groups()) for key, match in found if match]

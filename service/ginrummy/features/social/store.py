"""Stored pairs. The truth about two players is one key, which each one's lists copy."""

from typing import NamedTuple, get_args

import msgspec

from ginrummy.features.social.pair import Pair, State
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.keys import prefix

STATES: tuple[State, ...] = get_args(State)


class Lists(NamedTuple):
    friends: str  # scored by the state's place in STATES
    blocks: str  # this and the next are scored by time
    blocked_by: str  # so that an erasure finds those pairs


def lists_of(player_id: str) -> Lists:
    return Lists._make(f"{prefix(player_id)}{name}:{player_id}" for name in Lists._fields)


class Pairs:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def between(self, player_id: str, other_id: str) -> Pair:
        stored = self._redis.read("GET", _key_of(player_id, other_id))
        return msgspec.json.decode(stored or b"{}", type=Pair)

    def store(
        self, player_id: str, other_id: str, before: Pair, after: Pair, copying: Queue
    ) -> Job:
        """Return the job that copies it to the lists, or raise Conflict."""
        key, encode = _key_of(player_id, other_id), msgspec.json.encode
        with self._redis.transaction(even_if_full=after.is_empty) as change:
            change.expect(None if before.is_empty else encode(before), "GET", key)
            change.write(*(("DEL", key) if after.is_empty else ("SET", key, encode(after))))
            return copying.add_leased(change, key.partition("pair:")[2])

    def copy_half(self, player_id: str, other_id: str, pair: Pair) -> None:
        state = pair.state_for(player_id)
        times = (pair.at if each in pair.blocked_by else None for each in (player_id, other_id))
        scores = state and STATES.index(state), *times
        with self._redis.transaction(even_if_full=True) as change:
            for key, score in zip(lists_of(player_id), scores, strict=True):
                change.set_score(key, other_id, score)

    def rows(self, key: str, first: int, count: int) -> list[tuple[str, int]]:
        return [(id, int(n)) for id, n in self._redis.scores(key, first, first + count - 1).items()]

    def count(self, key: str, low: int | str = "-inf", high: int | str = "+inf") -> int:
        return self._redis.number("ZCOUNT", key, low, high)


def _key_of(player_id: str, other_id: str) -> str:
    name = ":".join(sorted((player_id, other_id)))
    return f"{prefix(name)}pair:{name}"

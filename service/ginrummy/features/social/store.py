"""Stored pairs. The truth about two players is one key, which each one's lists copy."""

import secrets
from typing import NamedTuple, get_args

import msgspec

from ginrummy.features.social.pair import Pair, State
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import Conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import SECOND, Now

STATES: tuple[State, ...] = get_args(State)
_SET_PAIR = Script(__package__, "set_pair")
_CLEAR_PAIR = Script(__package__, "set_pair", even_if_full=True)
_SET_HALF = Script(__package__, "set_half", even_if_full=True)


class Lists(NamedTuple):
    friends: str  # scored by the state's place in STATES
    blocks: str  # this and the next are scored by time
    blocked_by: str  # so that an erasure finds those pairs


def lists_of(player_id: str) -> Lists:
    return Lists._make(f"{prefix(player_id)}{name}:{player_id}" for name in Lists._fields)


class Pairs:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now
        self.copying = Schedule(redis, now, "pairs", lease_ms=5 * SECOND)

    def between(self, player_id: str, other_id: str) -> Pair:
        stored = self._redis.command("GET", _key_of(player_id, other_id))
        return msgspec.json.decode(stored or b"{}", type=Pair)

    def store(self, player_id: str, other_id: str, before: Pair, after: Pair) -> Due:
        """Return the job that copies it to the lists, or raise Conflict."""
        key, ids = _key_of(player_id, other_id), sorted((player_id, other_id))
        job = Due(
            prefix(":".join(ids)) + self.copying.name,
            " ".join([*ids, secrets.token_hex(4)]).encode(),
        )
        expected, value = (None if p.is_empty else msgspec.json.encode(p) for p in (before, after))
        if not self._redis.call(
            _SET_PAIR if value else _CLEAR_PAIR,
            {"pair": key, "copying": job.key},
            expected=expected,
            value=value,
            job=job.member,
            due_at=self._now() + 2 * SECOND,
            durable=True,
        ):
            raise Conflict
        return job

    def copy_half(self, player_id: str, other_id: str, pair: Pair) -> None:
        state = pair.state_for(player_id)
        times = (pair.at if each in pair.blocked_by else "" for each in (player_id, other_id))
        scores = STATES.index(state) if state else "", *times
        self._redis.run(_SET_HALF, lists_of(player_id), other_id, *scores, durable=True)

    def rows(self, key: str, first: int, count: int) -> list[tuple[str, int]]:
        flat = self._redis.command("ZRANGE", key, first, first + count - 1, "WITHSCORES")
        return [(id.decode(), int(score)) for id, score in zip(flat[::2], flat[1::2], strict=True)]

    def count(self, key: str, low: int | str = "-inf", high: int | str = "+inf") -> int:
        return int(self._redis.command("ZCOUNT", key, low, high))


def _key_of(player_id: str, other_id: str) -> str:
    name = ":".join(sorted((player_id, other_id)))
    return f"{prefix(name)}pair:{name}"

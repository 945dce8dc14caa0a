"""An app's seasons. Starting one writes one entry: ratings are moved when they are next read."""

from typing import Literal

from msgspec import Struct

from ginrummy.messages import Message
from ginrummy.platform.apps import key_of
from ginrummy.platform.http.problems import Refused, declare_problems, invalid_field
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import MINUTE, Moment, Now, moment_or_none

MOST_SEASONS = 500
FIRST_NAME = "Season 1"
SLACK_MS = MINUTE  # a caller's "now" is a little in the past when it arrives

_ADD, _CANCEL = Script(__package__, "add_season"), Script(__package__, "cancel_season")
_OUT_OF_ORDER, _TOO_MANY = -1, -2

declare_problems(404, "season_not_found")
declare_problems(409, "season_has_started")


class Season(Struct):
    """The first season has no `starts_at`, and the latest no `ends_at`."""

    id: str
    name: str
    status: Literal["past", "current", "upcoming"]
    starts_at: Moment | None
    ends_at: Moment | None


class Seasons:
    """A season's number is its place in time, from 1. The first is not stored."""

    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def current(self, app_id: str | None, at: int | None = None) -> int:
        return 1 + int(self._redis.command("ZCOUNT", _key(app_id), "-inf", at or self._now()))

    def all(self, app_id: str | None) -> list[Season]:
        """The earliest first."""
        flat, now = self._redis.command("ZRANGE", _key(app_id), 0, -1, "WITHSCORES"), self._now()
        names = [FIRST_NAME, *(each.decode().partition(" ")[2] for each in flat[::2])]
        times = [None, *(int(float(each)) for each in flat[1::2]), None]
        return [
            Season(
                str(number),
                name,
                "upcoming" if (start or 0) > now else "past" if end and end <= now else "current",
                moment_or_none(start),
                moment_or_none(end),
            )
            for number, (name, start, end) in enumerate(
                zip(names, times, times[1:], strict=False), 1
            )
        ]

    def add(self, app_id: str | None, request_id: str, name: str, starts_at: int | None) -> Season:
        """With the same `request_id`, it is added once."""
        now, member = self._now(), f"{request_id} {name}"
        is_past = starts_at is not None and starts_at < now - SLACK_MS
        if is_past and not self._redis.command("ZSCORE", _key(app_id), member):
            raise invalid_field("starts_at", "season_in_the_past")
        number = self._redis.call(
            _ADD,
            {"seasons": _key(app_id)},
            season=member,
            starts_at=max(starts_at or now, now),
            most=MOST_SEASONS,
            durable=True,
        )
        if number == _OUT_OF_ORDER:
            raise invalid_field("starts_at", "season_out_of_order")
        if number == _TOO_MANY:
            raise Refused("not_allowed", Message("too_many_seasons", limit=MOST_SEASONS))
        return self.all(app_id)[int(number) - 1]

    def find(self, app_id: str | None, id: str) -> Season:
        if found := next((each for each in self.all(app_id) if each.id == id), None):
            return found
        raise Refused("season_not_found")

    def cancel(self, app_id: str | None, id: str) -> None:
        number, names = int(self.find(app_id, id).id), {"seasons": _key(app_id)}
        if not self._redis.call(_CANCEL, names, number=number, now=self._now(), durable=True):
            raise Refused("season_has_started")


def _key(app_id: str | None) -> str:
    return key_of(app_id, "seasons")

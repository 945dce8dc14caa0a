"""An app's seasons. Starting one writes one entry: ratings are moved when they are next read."""

from itertools import pairwise
from math import inf
from typing import Literal

from msgspec import Struct

from ginrummy.messages import Message
from ginrummy.platform.apps import key_of
from ginrummy.platform.http.problems import Refused, declare_problems, invalid_field
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import MINUTE, Moment, Now, moment_or_none

Status = Literal["past", "current", "upcoming"]
MOST_SEASONS = 500
FIRST_NAME = "Season 1"
SLACK_MS = MINUTE  # a caller's "now" is a little in the past when it arrives


declare_problems(404, "season_not_found")
declare_problems(409, "season_has_started")


class Season(Struct):
    """The first season has no `starts_at`, and the latest no `ends_at`."""

    id: str
    name: str
    status: Status
    starts_at: Moment | None
    ends_at: Moment | None


class Seasons:
    """A season's number is its place in time, from 1. The first is not stored."""

    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def current(self, app_id: str | None, at: int | None = None) -> int:
        return 1 + self._redis.number("ZCOUNT", _key(app_id), "-inf", at or self._now())

    def all(self, app_id: str | None) -> list[Season]:
        """The earliest first."""
        known, now = self._redis.scores(_key(app_id), 0, -1), self._now()
        names = [FIRST_NAME, *(each.partition(" ")[2] for each in known)]
        times = [None, *map(int, known.values()), None]
        seasons = []
        for number, (name, (start, end)) in enumerate(zip(names, pairwise(times), strict=True), 1):
            status: Status = (
                "upcoming" if (start or 0) > now else "past" if (end or inf) <= now else "current"
            )
            seasons.append(Season(str(number), name, status, *map(moment_or_none, (start, end))))
        return seasons

    @retry_on_conflict
    def add(self, app_id: str | None, request_id: str, name: str, starts_at: int | None) -> Season:
        """With the same `request_id`, it is added once."""
        now, member = self._now(), f"{request_id} {name}"
        with self._redis.transaction() as change:
            if member not in (known := change.scores(_key(app_id), 0, -1)):
                if (starts_at or now) < now - SLACK_MS:
                    raise invalid_field("starts_at", "season_in_the_past")
                if (starts_at := max(starts_at or now, now)) <= max(known.values(), default=0):
                    raise invalid_field("starts_at", "season_out_of_order")
                if len(known) + 1 >= MOST_SEASONS:
                    raise Refused("not_allowed", Message("too_many_seasons", limit=MOST_SEASONS))
                change.write("ZADD", _key(app_id), starts_at, member)
        return self.all(app_id)[[*known, member].index(member) + 1]

    def find(self, app_id: str | None, id: str) -> Season:
        if found := next((each for each in self.all(app_id) if each.id == id), None):
            return found
        raise Refused("season_not_found")

    @retry_on_conflict
    def cancel(self, app_id: str | None, id: str) -> None:
        with self._redis.transaction() as change:
            count, season = change.read("ZCARD", _key(app_id)), self.find(app_id, id)
            if season.status != "upcoming" or int(season.id) != count + 1:
                raise Refused("season_has_started")
            change.write("ZREMRANGEBYRANK", _key(app_id), -1, -1)


def _key(app_id: str | None) -> str:
    return key_of(app_id, "seasons")

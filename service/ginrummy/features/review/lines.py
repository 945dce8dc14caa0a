"""Parties take turns at reviews. Each has a line, and only its front is worked on."""

from ginrummy.features.review.store import Reviews
from ginrummy.messages import Message
from ginrummy.platform import parties
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import MINUTE, SECOND, Now

MOST_FOR_A_CALLER = 100
LONGEST_LINE = 500  # and then it takes only callers who have nothing waiting
AT_ONCE_FOR_A_KEY = 8  # an app's backend asks for all its users
LONGEST_WAIT_MS = 15 * MINUTE  # so that a review which keeps failing does not block its line
LOOK_AGAIN_MS = 250
_OF_A_KEY = "key-"
_JOIN = Script(__package__, "join_line")


class Lines:
    def __init__(self, redis: Redis, now: Now, reviews: Reviews) -> None:
        self._redis, self._now, self.reviews = redis, now, reviews
        self._schedule = Schedule(redis, now, "review-lines")

    def join(self, caller: str, game_id: str, *, has_key: bool) -> None:
        party = parties.current.get()
        owner = party.name if party and not party.is_app else _OF_A_KEY * has_key + caller
        due = self._schedule.entry(owner)
        names = {"line": _line_of(due), "lines": due.key}
        if not self._redis.call(
            _JOIN,
            names,
            party=due.member,
            caller=caller[:8],
            game=game_id,
            now=self._now(),
            most_for_a_caller=MOST_FOR_A_CALLER,
            longest=LONGEST_LINE,
            step_ms=10 * SECOND,
            kept_ms=LONGEST_WAIT_MS,
        ):
            message = Message("too_many_reviews", limit=MOST_FOR_A_CALLER)
            raise Refused("rate_limited", message, retry_after=5)

    def work(self) -> Work:
        return self._schedule.work(self._start_the_front, sweep_ms=30 * SECOND)

    def _start_the_front(self, due: Due) -> None:
        line = _line_of(due)
        at_once = AT_ONCE_FOR_A_KEY if due.member.decode().startswith(_OF_A_KEY) else 1
        front = self._redis.command("ZRANGE", line, 0, at_once - 1)
        if over := [each for each in front if not self.reviews.start(each.decode().split()[0])]:
            self._redis.command("ZREM", line, *over)
        if front:
            return self._schedule.set(due, self._now() + (0 if over else LOOK_AGAIN_MS))
        self._schedule.remove(due)
        if self._redis.command("EXISTS", line):  # someone joined just before the removal
            self._schedule.set(due, self._now())
        return None


def _line_of(due: Due) -> str:
    return f"{due.key}:{due.member.decode()}"

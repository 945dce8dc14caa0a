"""Parties take turns at reviews. Each has a line, and only its front is worked on."""

from ginrummy.features.review.store import Reviews
from ginrummy.messages import Message
from ginrummy.platform import parties
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.jobs.queue import Queue
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.service import Service
from ginrummy.platform.times import MINUTE, SECOND

MOST_FOR_A_CALLER = 100
LONGEST_LINE = 500  # and then it takes only callers who have nothing waiting
AT_ONCE_FOR_A_KEY = 8  # an app's backend asks for all its users
LONGEST_WAIT_MS = 15 * MINUTE  # so that a review which keeps failing does not block its line
STEP_BACK_MS = 10 * SECOND  # for each review that a caller has waiting, so callers take turns too
LINES = "review-lines"
_OF_A_KEY = "key-"


class Lines:
    """A job is a place at the front of a line. It does one part of the review that stands there."""

    def __init__(self, service: Service, reviews: Reviews) -> None:
        self._redis, self._now, self.reviews = service.redis, service.now, reviews
        handlers = {"reviews": self._work}
        self.jobs = Queue(self._redis, self._now, LINES, handlers, 1, delay_ms=3 * SECOND)

    @retry_on_conflict
    def join(self, caller: str, game_id: str, *, has_key: bool) -> None:
        party, now = parties.current.get(), self._now()
        owner = party.name if party and not party.is_app else _OF_A_KEY * has_key + caller
        line, oldest = _line_of(owner), now - LONGEST_WAIT_MS
        with self._redis.transaction(line, losable=True) as change:
            waiting = list(map(str.split, change.texts("ZRANGE", line, oldest, "+inf", "BYSCORE")))
            if any(id == game_id for id, _ in waiting):
                return
            own = sum(who == caller[:8] for _, who in waiting)
            if own >= MOST_FOR_A_CALLER or (own and len(waiting) >= LONGEST_LINE):
                message = Message("too_many_reviews", limit=MOST_FOR_A_CALLER)
                raise Refused("rate_limited", message, retry_after=5)
            change.write("ZREMRANGEBYSCORE", line, "-inf", oldest)
            change.write("ZADD", line, now + own * STEP_BACK_MS, f"{game_id} {caller[:8]}")
            change.write("PEXPIRE", line, LONGEST_WAIT_MS)
            places = AT_ONCE_FOR_A_KEY if owner.startswith(_OF_A_KEY) else 1
            for place in range(min(places, len(waiting) + 1)):
                change.enqueue(LINES, owner, now, f"{owner} {place}".encode())

    def _work(self, job: Job) -> int | None:
        line, place = _line_of(job.subject), int(job.body)
        for entry in self._redis.texts("ZRANGE", line, place, place):
            if not self.reviews.add_a_part(entry.split()[0]):
                self._redis.write("ZREM", line, entry)
            return self._now()
        return None


def _line_of(owner: str) -> str:
    return f"{prefix(owner)}{LINES}:{owner}"

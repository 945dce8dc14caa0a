"""Quick-match queues. A queue only says which game to try: taking a seat is that game's commit."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from ginrummy.features.tables.table import Table
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.transaction import Reader, Transaction
from ginrummy.platform.times import Now

QUEUE_SECONDS = 300  # longer than presence, which renews it
MERGES, MERGE_EVERY_MS = "widening", 1000  # the jobs of games that look for each other
MOST_AVOIDED = 20  # games passed over for a block, and then the player waits in their own
RATING_GAP_AT_FIRST = 150
RATING_GAP_A_SECOND = 50
NEAREST_READ = 20  # on each side of a rating


class Listing(NamedTuple):
    game_id: str
    since: int


class Queues:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def keep_listed(self, table: Table, seat: int) -> None:
        self.relist(table)
        if table.quick_match:
            ticket = self.ticket(table.quick_match.queue, table.seats[seat].holder)
            self._redis.write("EXPIRE", ticket, CLAIM_SECONDS, losable=True)
        self.merge_soon(table.id)

    def merge_soon(self, game_id: str) -> None:
        self._redis.enqueue(MERGES, game_id, self._now() + MERGE_EVERY_MS)

    @retry_on_conflict
    def choose(
        self, queue: str, candidate: str, now: int, rating: int | None, avoided: Sequence[str]
    ) -> Listing:
        """The oldest game, or with a rating the nearest.

        If none will do, `candidate` is listed, so that simultaneous requests agree on one new game.
        """
        if len(avoided) >= MOST_AVOIDED:
            return Listing(candidate, now)
        with self._redis.transaction() as change:
            if rating is None:
                oldest = change.scores(_keys(queue)[0], 0, len(avoided))
                listings = [Listing(id, int(since)) for id, since in oldest.items()]
            else:
                listings = _accepting(change, queue, now, rating)
            if found := next((each for each in listings if each.game_id not in avoided), None):
                return found
            _list(change, queue, candidate, now, rating)
        return Listing(candidate, now)

    def oldest(self, queue: str) -> list[str]:
        return self._redis.texts("ZRANGE", _keys(queue)[0], 0, MOST_AVOIDED - 1)

    def older_match(self, table: Table, now: int, avoided: Sequence[str]) -> str | None:
        """An older rated game that has waited long enough to accept this one's rating."""
        if (terms := table.quick_match) is None or terms.rating is None:
            return None
        since = self._redis.read("ZSCORE", _keys(terms.queue)[0], table.id)
        for other in _accepting(self._redis, terms.queue, now, terms.rating) if since else ():
            # Only an older one, so that no two swap places.
            is_older = (other.since, other.game_id) < (int(since), table.id)
            if is_older and other.game_id not in avoided:
                return other.game_id
        return None

    def relist(self, table: Table) -> None:
        if terms := table.quick_match:
            with self._redis.transaction(losable=True) as change:
                _list(change, terms.queue, table.id, table.created_at, terms.rating)

    def unlist(self, queue: str, game_id: str) -> None:
        self._redis.write_together(*(("ZREM", key, game_id) for key in _keys(queue)))

    def ticket(self, queue: str, holder: str) -> str:
        """The key that remembers which game a player, or a seat's token, waits in."""
        return f"{keys.prefix(holder)}ticket:{queue}:{holder}"

    def game_on(self, ticket: str) -> str:
        return self._redis.text("HGET", ticket, "game") or ""


def _list(change: Transaction, queue: str, game_id: str, since: int, rating: int | None) -> None:
    by_time, by_rating = _keys(queue)
    change.write("ZADD", by_time, "NX", since, game_id)
    change.write("EXPIRE", by_time, QUEUE_SECONDS)
    if rating is not None:
        change.write("ZADD", by_rating, rating, game_id)
        change.write("EXPIRE", by_rating, QUEUE_SECONDS)


def _accepting(reader: Reader, queue: str, now: int, rating: int) -> list[Listing]:
    """The games that have waited long enough to accept this rating, the nearest first."""
    (by_time, by_rating), some = _keys(queue), ("LIMIT", 0, NEAREST_READ)
    near = reader.scores(by_rating, rating, "+inf", "BYSCORE", *some)
    near |= reader.scores(by_rating, rating, "-inf", "BYSCORE", "REV", *some)
    gaps = sorted(((id, abs(other - rating)) for id, other in near.items()), key=itemgetter(1))
    times = reader.read_all([("ZSCORE", by_time, id) for id, _ in gaps])
    found = ((Listing(id, int(at)), gap) for (id, gap), at in zip(gaps, times, strict=True) if at)
    return [each for each, gap in found if gap <= _widest_gap(now - each.since)]


def _widest_gap(waited_ms: int) -> float:
    return RATING_GAP_AT_FIRST + RATING_GAP_A_SECOND * max(waited_ms, 0) / 1000


def _keys(queue: str) -> list[str]:
    by_time = f"{keys.prefix(queue)}queue:{queue}"
    return [by_time, by_time + ":ratings"]

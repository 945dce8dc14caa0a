"""Quick-match queues. A queue only says which game to try: taking a seat is that game's commit."""

from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.features.tables.table import Table
from ginrummy.platform.redis import keys
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.schedule import Schedule
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import Now

QUEUE_SECONDS = 300  # longer than presence, which renews it
MERGE_EVERY_MS = 1000
MOST_AVOIDED = 20  # games passed over for a block, and then the player waits in their own
RATING_GAP_AT_FIRST = 150
RATING_GAP_A_SECOND = 50

_OLDEST, _NEAREST, _RELIST, _UNLIST = (
    Script(__package__, name) for name in ("oldest", "nearest", "relist", "unlist")
)


class Listing(NamedTuple):
    game_id: str
    since: int


class Queues:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now
        self.merges = Schedule(redis, now, "widening")  # games that look for each other

    def keep_listed(self, table: Table, seat: int) -> None:
        self.relist(table)
        if table.quick_match:
            ticket = self.ticket(table.quick_match.queue, table.seats[seat].holder)
            self._redis.command("EXPIRE", ticket, CLAIM_SECONDS)
        self.merge_soon(table.id)

    def merge_soon(self, game_id: str) -> None:
        self.merges.set_unless_sooner(self.merges.entry(game_id), self._now() + MERGE_EVERY_MS)

    def choose(
        self, queue: str, candidate: str, now: int, rating: int | None, avoided: Sequence[str]
    ) -> Listing:
        """The oldest game, or with a rating the nearest. If none will do, list `candidate`."""
        if len(avoided) >= MOST_AVOIDED:
            return Listing(candidate, now)
        if rating is None:
            found = self._redis.run(
                _OLDEST, _keys(queue)[:1], candidate, now, QUEUE_SECONDS, *avoided
            )
        else:
            found = self._nearest(queue, candidate, now, rating, -1, avoided)
        return Listing(found[0].decode(), int(found[1]))

    def oldest(self, queue: str) -> list[str]:
        found = self._redis.command("ZRANGE", _keys(queue)[0], 0, MOST_AVOIDED - 1)
        return [game_id.decode() for game_id in found]

    def older_match(self, table: Table, now: int, avoided: Sequence[str]) -> str | None:
        """An older rated game that has waited long enough to accept this one's rating."""
        if (terms := table.quick_match) is None or terms.rating is None:
            return None
        since = self._redis.command("ZSCORE", _keys(terms.queue)[0], table.id)
        if since is None:
            return None
        found = self._nearest(
            terms.queue, table.id, now, terms.rating, max(now - int(since), 0), avoided
        )
        return found[0].decode() if found else None

    def relist(self, table: Table) -> None:
        if terms := table.quick_match:
            rating = "" if terms.rating is None else terms.rating
            names = _keys(terms.queue)
            self._redis.run(_RELIST, names, table.id, table.created_at, QUEUE_SECONDS, rating)

    def unlist(self, queue: str, game_id: str) -> None:
        self._redis.run(_UNLIST, _keys(queue), game_id)

    def ticket(self, queue: str, holder: str) -> str:
        """The key that remembers which game a player, or a seat's token, waits in."""
        return f"{keys.prefix(holder)}ticket:{queue}:{holder}"

    def game_on(self, ticket: str) -> str:
        return str((self._redis.command("HGET", ticket, "game") or b"").decode())

    def _nearest(
        self, queue: str, own: str, now: int, rating: int, waited: int, avoided: Sequence[str]
    ) -> list[bytes]:
        found = self._redis.call(
            _NEAREST,
            dict(zip(("queue", "by_rating"), _keys(queue), strict=True)),
            candidate=own,
            now=now,
            seconds_kept=QUEUE_SECONDS,
            rating=rating,
            at_first=RATING_GAP_AT_FIRST,
            widening=RATING_GAP_A_SECOND,
            waited=waited,
            avoided=" ".join(avoided),
        )
        return list(found or ())


def _keys(queue: str) -> list[str]:
    by_time = f"{keys.prefix(queue)}queue:{queue}"
    return [by_time, by_time + ":ratings"]

"""Who is here now: heard from lately, or holding a stream or long poll open."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.table import Table
from ginrummy.platform.http.waiting import WaitingClient
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.times import SECOND, Now

HEARD_MS = 30 * SECOND
HEARTBEAT_SECONDS = 15
CONNECTION_MS = 20 * SECOND  # renewed at each heartbeat, so a dead worker's connections lapse
BETWEEN_POLLS_MS = 2 * SECOND
RECONNECT_MS = 10 * SECOND

_Place = tuple[str, str]  # the keys for when it was heard from, and for its connections


class Presence:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def heard_from(self, game_id: str, seat: int) -> None:
        self._note(_seat(game_id, seat), self._now(), "", 0)

    def connected(self, game_id: str, seat: int, connection: str) -> None:
        self._note(_seat(game_id, seat), None, connection, CONNECTION_MS)

    def answered(self, game_id: str, seat: int, connection: str) -> None:
        """The client still counts as watching for as long as it takes to poll again."""
        self._note(_seat(game_id, seat), None, connection, BETWEEN_POLLS_MS)

    def hung_up(self, game_id: str, seat: int, connection: str) -> None:
        self._note(_seat(game_id, seat), -self._now(), connection, 0)

    @contextmanager
    def listening(self, player_id: str, client: WaitingClient) -> Iterator[Callable[[], None]]:
        """A player waits on their inbox. Call what this gives at each heartbeat."""
        place, connection = _inbox(player_id), random.randbytes(6).hex()

        def note(counts_ms: int = CONNECTION_MS) -> None:
            with suppress(StoreUnavailable):
                self._note(place, None, connection, counts_ms)

        try:
            yield note
        finally:
            note(0 if client.has_hung_up else BETWEEN_POLLS_MS)

    def is_present(self, table: Table, seat: int) -> bool:
        """Sitting down counts as being heard from."""
        return self.is_connected(table.id, seat, table.seats[seat].joined_at or 0)

    def is_connected(self, game_id: str, seat: int, heard_at: int = 0) -> bool:
        heard = self._redis.read("GET", _seat(game_id, seat)[0])
        heard_at = heard_at if heard is None else int(heard)
        return self._now() - heard_at < HEARD_MS or self.is_watching(game_id, seat)

    def may_be_reconnecting(self, game_id: str, seat: int) -> bool:
        heard = self._redis.number("GET", _seat(game_id, seat)[0])
        return heard < 0 and self._now() + heard < RECONNECT_MS

    def is_watching(self, game_id: str, seat: int) -> bool:
        return self._has_a_connection(_seat(game_id, seat))

    def is_listening(self, player_id: str) -> bool:
        return self._has_a_connection(_inbox(player_id))

    def _has_a_connection(self, place: _Place) -> bool:
        return bool(self._redis.read("ZCOUNT", place[1], self._now() + 1, "+inf"))

    def _note(self, place: _Place, heard_at: int | None, connection: str, counts_ms: int) -> None:
        """`heard_at` is negative for a hang-up. A connection's score is when it lapses."""
        (heard, watching), now = place, self._now()
        with self._redis.transaction(losable=True) as change:
            if heard_at is not None:
                change.write("SET", heard, heard_at, "PX", HEARD_MS)
            if connection:
                change.write("ZADD", watching, now + counts_ms, connection)
                change.write("ZREMRANGEBYSCORE", watching, "-inf", now)
                change.write("PEXPIRE", watching, HEARD_MS)


def _seat(game_id: str, seat: int) -> _Place:
    return keys.of_game(game_id).presence(seat)


def _inbox(player_id: str) -> _Place:
    key = f"{prefix(player_id)}listening:{player_id}"
    return key, key

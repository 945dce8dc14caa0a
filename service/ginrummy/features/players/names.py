"""An index of each app's players by name, for its staff."""

import unicodedata
from functools import partial

from ginrummy.features.players.accounts import GUEST_MS
from ginrummy.features.players.store import Player, PlayerStore
from ginrummy.platform.apps import App, Apps, key_of
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.times import Now

KEYS = "app:([^:]+):names(/rows|/guests)?"
GUESTS_AT_ONCE, MOST_BATCHES = 100, 50  # in one visit of the reconciler


def folded(name: str) -> bytes:
    return unicodedata.normalize("NFKC", name).casefold().strip().encode(errors="replace")


class Names:
    def __init__(self, redis: Redis, now: Now, apps: Apps, players: PlayerStore) -> None:
        self._redis, self._now, self._apps, self._players = redis, now, apps, players

    def update(self, app: App, player_id: str) -> None:
        """Make the index agree with the player, however they change meanwhile."""
        listed, player = None, self._players.find(player_id)
        while listed != (row := _row_of(player)):
            self.put(app.id, player_id, player)
            listed, player = row, self._players.find(player_id)

    @retry_on_conflict
    def put(self, app_id: str, player_id: str, player: Player | None) -> None:
        names, rows, guests = _keys(app_id)
        with self._redis.transaction(even_if_full=True) as change:
            if old := change.read("HGET", rows, player_id):
                change.write("ZREM", names, old)
                change.write("HDEL", rows, player_id)
                change.write("ZREM", guests, player_id)
            if player:
                change.write("ZADD", names, 0, _row_of(player))
                change.write("HSET", rows, player_id, _row_of(player))
            if player and player.is_guest:
                change.write("ZADD", guests, self._now() + GUEST_MS, player_id)

    def starting_with(self, app: App, start: str, after: bytes, limit: int) -> list[bytes]:
        """Rows in order. A row ends with the player's id."""
        low = b"(" + after if after > folded(start) else b"[" + folded(start)
        span = low, b"(" + folded(start) + b"\xff", "BYLEX", "LIMIT", 0, limit
        return list(self._redis.read("ZRANGE", _keys(app.id)[0], *span))

    def reconcile_player(self, key: str, player_id: str) -> None:
        player = self._players.find(player_id)
        if player and (app := self._apps.by_id(player.app)):
            self.update(app, player_id)

    def reconcile_guests(self, key: str, app_id: str) -> None:
        """A guest expires with no word, so each is looked for once they may have."""
        if (app := self._apps.by_id(app_id)) is None:
            return
        span = "-inf", self._now(), "BYSCORE", "LIMIT", 0, GUESTS_AT_ONCE
        for _ in range(MOST_BATCHES):
            if not (ids := self._redis.read("ZRANGE", key, *span)):
                return
            parallel_map(partial(self.update, app), [id.decode() for id in ids])


def _row_of(player: Player | None) -> bytes:
    return folded(player.name) + b"\0" + player.id.encode() if player else b""


def _keys(app_id: str) -> tuple[str, str, str]:
    names = key_of(app_id, "names")
    return names, f"{names}/rows", f"{names}/guests"

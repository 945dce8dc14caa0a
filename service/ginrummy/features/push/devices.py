"""Players' devices. A player lists their tokens, and each token's own key says whose it is now."""

from collections.abc import Iterator

from ginrummy.features.players.store import Player
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.redis.client import Redis, add_to_recent
from ginrummy.platform.redis.errors import retry_on_conflict
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.times import DAY, MINUTE, Now
from ginrummy.platform.tokens import digest

MOST_DEVICES = 10
KEPT_MS = 270 * DAY  # after which FCM gives up on a device that it has not seen
# FCM holds back what a device gets beyond a burst of 20, which refills by one in three minutes.
BURST, REFILL_MS = 20, 3 * MINUTE
KEYS = "devices:.+|app:[^:]+:device(-pace)?:.+"


class Devices:
    def __init__(self, redis: Redis, now: Now) -> None:
        self._redis, self._now = redis, now

    def add(self, app: App, player: Player, token: str) -> None:
        add_to_recent(self._redis, _list_key(player.id), token, self._now(), KEPT_MS)
        for old in self.listed(player.id)[:-MOST_DEVICES]:
            self.remove(app, player.id, old)
        terms = _mark_of(player), "GET", "PX", KEPT_MS
        before = self._redis.write("SET", _owner_key(app, token), *terms)
        if before and (earlier_owner := before.decode().split()[0]) != player.id:
            self._redis.write("ZREM", _list_key(earlier_owner), token)

    def remove(self, app: App, player_id: str, token: str) -> None:
        mark = self._redis.text("GET", key := _owner_key(app, token)) or ""
        if mark.startswith(player_id):  # else it has become another player's
            self._redis.write("DEL", key, only_if=(("GET", key), mark))
        self._redis.write("ZREM", _list_key(player_id), token)

    def listed(self, player_id: str) -> list[str]:
        return self._redis.texts("ZRANGE", _list_key(player_id), 0, -1)

    def is_theirs(self, app: App, player: Player, token: str) -> bool:
        return self._redis.text("GET", _owner_key(app, token)) == _mark_of(player)

    @retry_on_conflict
    def take_allowance(self, app: App, token: str, reserve: int) -> int:
        """Count a push and return 0, or return the ms to wait. It leaves `reserve` of the burst."""
        key, now = key_of(app.id, f"device-pace:{digest(token)}"), self._now()
        with self._redis.transaction(key, losable=True) as change:
            refilled_at = max(change.number("GET", key), now) + REFILL_MS
            if (wait := refilled_at - now - (BURST - reserve) * REFILL_MS) <= 0:
                change.write("SET", key, refilled_at, "PX", refilled_at - now)
        return max(wait, 0)

    def export(self, app: App, player_id: str) -> Iterator[object]:
        return ({"token": token} for token in self.listed(player_id))

    def erase(self, app: App, player_id: str) -> None:
        for token in self.listed(player_id):
            self.remove(app, player_id, token)


def _mark_of(player: Player) -> str:
    """It changes when the player signs out, so that one step there stops every push."""
    return f"{player.id} {player.sign_outs}"


def _list_key(player_id: str) -> str:
    return f"{prefix(player_id)}devices:{player_id}"


def _owner_key(app: App, token: str) -> str:
    return key_of(app.id, f"device:{digest(token)}")

"""The automated players that wait on their inboxes, and so can be challenged now."""

from contextlib import suppress
from itertools import compress

from ginrummy.features.players.replies import BotList, OnlineBot
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.tables.live.presence import CONNECTION_MS, Presence
from ginrummy.platform.apps import App, key_of
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import Identity
from ginrummy.platform.http.requests.paging import cursor_of, position_of
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.times import Now
from ginrummy.platform.tokens import ID

KEYS = "app:[^:]+:bots"
MOST_LISTED = 2000


class OnlineBots:
    def __init__(self, redis: Redis, now: Now, players: PlayerStore, presence: Presence) -> None:
        self._redis, self._now, self._players, self._presence = redis, now, players, presence

    def note_waiting(self, player: Identity) -> None:
        if player.is_automated:
            bots, now = key_of(player.app.id, "bots"), self._now()
            with suppress(StoreUnavailable), self._redis.transaction(losable=True) as change:
                change.write("ZADD", bots, now, player.id)
                change.write("ZREMRANGEBYSCORE", bots, "-inf", now - CONNECTION_MS)
                change.write("PEXPIRE", bots, CONNECTION_MS)

    def page(self, app: App, limit: int, cursor: str | None) -> BotList:
        """By id, since the order of their heartbeats changes between two pages."""
        after, since = position_of(cursor, ID.pattern) or "", self._now() - CONNECTION_MS
        span = since, "+inf", "BYSCORE", "LIMIT", 0, MOST_LISTED
        heard = self._redis.texts("ZRANGE", key_of(app.id, "bots"), *span)
        later = sorted(id for id in heard if id > after)
        ids = later[:limit]
        known, waiting = self._players.find_all(ids), parallel_map(self._presence.is_listening, ids)
        online = (known[id] for id in compress(ids, waiting) if id in known)
        bots = [OnlineBot(each.id, each.name, each.avatar) for each in online]
        return BotList(bots, cursor_of(ids[-1]) if len(later) > limit else None)

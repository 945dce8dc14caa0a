"""Erasing a player. Their name goes at once, and a job that survives any failure does the rest."""

from collections.abc import Sequence
from contextlib import suppress

from ginrummy.features.feature import PersonalData
from ginrummy.features.players.accounts import POINTER_KEYS, Accounts
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.names import Names
from ginrummy.features.players.sessions import Sessions
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.play import managing
from ginrummy.features.tables.storage.keys import GAME
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.patrol import Mender
from ginrummy.platform.redis.schedule import Due, Schedule
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.watcher import Work
from ginrummy.platform.times import SECOND

GAMES_AT_ONCE = 50

_ERASE, _BURY = (Script(__package__, name, even_if_full=True) for name in ("erase", "bury"))


class Erasures:
    def __init__(
        self,
        tables: Tables,
        store: PlayerStore,
        accounts: Accounts,
        sessions: Sessions,
        names: Names,
        kept: Sequence[PersonalData],
    ) -> None:
        self._names = names
        self._tables, self._store, self._sessions, self._kept = tables, store, sessions, kept
        self._redis, self._now, self._accounts = tables.service.redis, tables.now, accounts
        self._jobs = Schedule(self._redis, self._now, "erasures", lease_ms=5 * SECOND)

    def erase(self, player_id: str) -> None:
        job, due_at = self._jobs.entry(player_id), self._now() + 2 * SECOND
        names = {**of_player(player_id)._asdict(), "erasures": job.key}
        self._redis.call(_ERASE, names, id=player_id, due_at=due_at, durable=True)
        with suppress(StoreUnavailable):
            self._sessions.announce_change(player_id)
            self._erase_next_batch(job)

    def write_tombstone(self, player_id: str) -> bool:
        """If there is no such player, see that no sign-in under way makes one, and say so."""
        names = [of_player(player_id).player]
        return bool(self._redis.run(_BURY, names, CLAIM_SECONDS, durable=True))

    def work(self) -> Work:
        return self._jobs.work(self._erase_next_batch, at_once=1, sweep_ms=10 * SECOND)

    def menders(self) -> list[Mender]:
        return [
            Mender(POINTER_KEYS, self._mend_link),
            Mender(GAME, self._mend_seats),
            Mender(
                "player:([^:]+)(?::opponents|:undealt|:other_inbox|:.*from_strangers)?",
                self._mend_player,
            ),
        ]

    def _erase_next_batch(self, job: Due) -> None:
        """Leave some more games, the live ones first. When none is left, finish."""
        player_id, redis = job.member.decode(), self._redis
        names = of_player(player_id)
        app_id, pointers = redis.command("HMGET", names.player, "app", "pointers")
        if app := self._tables.service.apps.by_id(app_id.decode() if app_id else None):
            self._names.update(app, player_id)
            if pointers:
                self._accounts.forget_pointers(app, player_id, pointers)
            for data in self._kept:
                if not data.is_by_game:
                    data.erase(app, player_id)
        redis.command("HDEL", names.player, "pointers")

        def leave(position: bytes) -> None:
            game_id = position.decode().partition(":")[2]
            managing.erase_player(self._tables, game_id, player_id)
            for data in self._kept:
                if app and data.is_by_game:
                    data.erase(app, player_id, game_id)

        for source in (names.playing, names.waiting, names.finished):
            if positions := redis.command("ZRANGE", source, 0, GAMES_AT_ONCE - 1):
                parallel_map(leave, positions)
                redis.command("ZREM", source, *positions)
            if len(positions) == GAMES_AT_ONCE:
                return self._jobs.set(job, self._now())
        redis.command("UNLINK", *names[1:])
        redis.command("EXPIRE", names.player, CLAIM_SECONDS)  # so that no repeat makes them again
        return self._jobs.remove(job)

    def _mend_link(self, key: str) -> None:
        """Forget an identity or a code whose player has gone."""
        id = (self._redis.command("GET", key) or b"").decode()
        if id and self.write_tombstone(id):
            self._accounts.unlink_key(key, id)

    def _mend_seats(self, key: str, game_id: str) -> None:
        """Clear the seats of players who have gone, in a game that their lists did not have."""
        with suppress(GameNotFound):
            ids = {seat.player_id for seat in self._tables.store.table(game_id).seats}
            for player_id in sorted(filter(None, ids - self._store.find_all(ids).keys())):
                managing.erase_player(self._tables, game_id, player_id)

    def _mend_player(self, key: str, player_id: str) -> None:
        """See that an erasure has its job, and that nothing outlives a player."""
        own = of_player(player_id).player
        name, erased = self._redis.command("HMGET", own, "name", "erased")
        if erased and self._redis.command("TTL", own) < 0:
            self._jobs.set_unless_there(self._jobs.entry(player_id), self._now())
        elif name is None and key != own:
            self._redis.command("UNLINK", key)

"""Erasing a player. Their name goes at once, and a job that survives any failure does the rest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from ginrummy.features.feature import PersonalData
from ginrummy.features.players.accounts import POINTER_KEYS, Accounts
from ginrummy.features.players.keys import of_player
from ginrummy.features.players.names import Names
from ginrummy.features.players.sessions import Sessions
from ginrummy.features.players.store import PlayerStore, keep_for_good
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play import managing
from ginrummy.features.tables.table import Table
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.jobs.reconciler import Rule
from ginrummy.platform.redis.claims import CLAIM_SECONDS
from ginrummy.platform.redis.errors import Conflict, StoreUnavailable, retry_on_conflict

GAMES_AT_ONCE = 50


@dataclass
class Erasures:
    _tables: Tables
    _store: PlayerStore
    _accounts: Accounts
    _sessions: Sessions
    _names: Names
    _kept: Sequence[PersonalData]

    def __post_init__(self) -> None:
        self._redis, self._now = self._tables.service.redis, self._tables.now
        self.jobs = self._tables.service.queue("erasures", self._erase_next_batch, at_once=1)

    @retry_on_conflict
    def erase(self, player_id: str) -> None:
        """What is left lets the job find their games, identities and codes."""
        own = of_player(player_id)
        with self._redis.transaction(even_if_full=True) as change:
            if "name" in (fields := change.fields(own.player)):
                codes = ("friend_code", "recovery")
                pointers = {name: v for name, v in fields.items() if ":" in name or name in codes}
                for key in (own.player, own.tokens, own.inbox):
                    change.write("DEL", key)
                left = "app", fields["app"], "erased", 1, "pointers", msgspec.json.encode(pointers)
                change.write("HSET", own.player, *left)
                keep_for_good(change, player_id)
            job = self.jobs.add_leased(change, player_id)
        with suppress(StoreUnavailable, Conflict):
            self._sessions.announce_change(player_id)
            self.jobs.release(job, self._erase_next_batch(job))

    def write_tombstone(self, player_id: str) -> bool:
        """If there is no such player, see that no sign-in under way makes one, and say so."""
        own = of_player(player_id).player
        tombstone = ("HSET", own, "erased", 1), ("EXPIRE", own, CLAIM_SECONDS)
        self._redis.write_together(*tombstone, only_if=(("EXISTS", own), 0), even_if_full=True)
        return not self._redis.read("HEXISTS", own, "name")

    def rules(self) -> list[Rule]:
        return [
            Rule(POINTER_KEYS, self._reconcile_link),
            self._tables.rule(self._reconcile_seats),
            Rule("player:([^:]+)(?::opponents|:undealt|:from_strangers)?", self._reconcile_player),
        ]

    def _erase_next_batch(self, job: Job) -> int | None:
        """Leave some more games, the live ones first. When none is left, finish."""
        player_id, redis = job.subject, self._redis
        names = of_player(player_id)
        app_id, pointers = redis.read("HMGET", names.player, "app", "pointers")
        if app := self._tables.service.apps.by_id(app_id.decode() if app_id else None):
            self._names.update(app, player_id)
            if pointers:
                self._accounts.forget_pointers(app, player_id, pointers)
            for data in self._kept:
                if not data.is_by_game:
                    data.erase(app, player_id)
        redis.write("HDEL", names.player, "pointers")

        def leave(position: bytes) -> None:
            game_id = position.decode().partition(":")[2]
            managing.erase_player(self._tables, game_id, player_id)
            for data in self._kept:
                if app and data.is_by_game:
                    data.erase(app, player_id, game_id)

        for source in (names.playing, names.waiting, names.finished):
            if positions := redis.read("ZRANGE", source, 0, GAMES_AT_ONCE - 1):
                parallel_map(leave, positions)
                redis.write("ZREM", source, *positions)
            if len(positions) == GAMES_AT_ONCE:
                return self._now()
        redis.write("UNLINK", *names[1:])
        redis.write("EXPIRE", names.player, CLAIM_SECONDS)  # so that no repeat makes them again
        return None

    def _reconcile_link(self, key: str) -> None:
        """Forget an identity or a code whose player has gone."""
        id = self._redis.text("GET", key)
        if id and self._store.find(id) is None and self.write_tombstone(id):
            self._accounts.unlink_key(key, id)

    def _reconcile_seats(self, table: Table) -> None:
        """Clear the seats of players who have gone, in a game that their lists did not have."""
        ids = {seat.player_id for seat in table.seats}
        for player_id in sorted(filter(None, ids - self._store.find_all(ids).keys())):
            managing.erase_player(self._tables, table.id, player_id)

    def _reconcile_player(self, key: str, player_id: str) -> None:
        """See that an erasure has its job, and that nothing outlives a player."""
        own = of_player(player_id).player
        name, erased = self._redis.read("HMGET", own, "name", "erased")
        if erased and self._redis.read("TTL", own) < 0:
            self.jobs.add(player_id, self._now())
        elif name is None and key != own:
            self._redis.write("UNLINK", key)

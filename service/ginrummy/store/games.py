"""Stored games, changed by compare-and-set."""

import re
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from ginrummy.engine.events import Fact, HandEnded
from ginrummy.engine.state import HandResult
from ginrummy.store import codec, keys
from ginrummy.store.backend import Argument, Backend, Script
from ginrummy.store.errors import Conflict, GameNotFound
from ginrummy.store.table import Receipt, Table

GAME_ID = re.compile("[a-z2-7]{20}")
CACHE_SIZE = 4096

_COMMIT, _READ, _RESULTS = Script("commit"), Script("read"), Script("results")
_TOUCH, _DELETE = Script("touch"), Script("delete")


class Logged(NamedTuple):
    id: int
    fact: Fact
    at: int


class Reading(NamedTuple):
    table: Table
    receipt: Receipt | None
    log: list[Logged]


class Games:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._cache: OrderedDict[str, Table] = OrderedDict()
        self._replicated: dict[str, str] = {}  # for cached games, a revision that replicas have

    def last_seen(self, game_id: str) -> Table | None:
        """This worker's copy, which may be stale: trust it only as far as a commit confirms it."""
        return self._cache.get(game_id)

    def read(
        self, game_id: str, receipt_name: bytes = b"", after: int = 0, limit: int = 0
    ) -> Reading:
        """Read the table, a receipt if named, and up to `limit` facts after event `after`."""
        known = self._cache.get(game_id)
        span: tuple[Argument, Argument] = (after, after + limit - 1) if limit else (b"", b"")
        reply = self._backend.run(
            _READ, _keys(game_id).own, known.revision if known else b"", receipt_name, *span
        )
        if reply is None:
            self._forget(game_id)
            raise GameNotFound
        stored, receipt, rows = reply
        table = known if known and not stored else self._keep(codec.decode_table(*stored))
        if limit and len(rows) < min(limit, table.last_event_id - after):
            raise GameNotFound  # a Redis that evicts keys has dropped its log
        facts = enumerate(map(codec.decode_fact, rows or ()), after + 1)
        log = [Logged(id, fact, table.created_at + age) for id, (fact, age) in facts]
        return Reading(table, receipt and codec.decode_receipt(receipt), log)

    def read_results(self, game_id: str) -> tuple[Table, list[HandResult]]:
        names = _keys(game_id)
        reply = self._backend.run(_RESULTS, [names.game, names.log])
        if reply is None:
            raise GameNotFound
        stored, rows = reply
        facts = [codec.decode_fact(row)[0] for row in rows]
        return codec.decode_table(*stored), [f.result for f in facts if isinstance(f, HandEnded)]

    def commit(
        self,
        before: Table,
        after: Table,
        facts: Sequence[Fact],
        now: int,
        receipt: tuple[bytes, Receipt] | None = None,
        notices: Sequence[bytes] = (),
    ) -> int:
        """Store everything that one change made, or raise Conflict and store nothing.

        Return how many older notices a full outbox dropped to make room.
        """
        writes: list[Argument] = []
        for event_id, fact in enumerate(facts, before.last_event_id + 1):
            writes += b"fact", codec.encode_fact(fact, now - after.created_at)
            if isinstance(fact, HandEnded):
                writes += b"hand:%d" % fact.result.number, event_id
        if not before.revision and after.game.deals:
            writes += b"deals", codec.encode_deals(after)
        if before.due_at or after.due_at:
            writes += b"timers", after.due_at or b""
        if before.bots_alone or after.bots_alone:
            writes += b"bots", now if after.bots_alone else b""
        for notice in notices:
            writes += b"notice", notice
        dropped: int | None = self._backend.run(
            _COMMIT,
            keys.of_game(after.id),
            after.id,
            before.revision,
            after.revision,
            codec.encode_table(after),
            after.expires_at or b"",
            *((receipt[0], codec.encode_receipt(receipt[1])) if receipt else (b"", b"")),
            *writes,
            durable=True,
        )
        if dropped is None:
            raise Conflict
        self._keep(after)
        self._note_replicated(after)
        return dropped

    def confirm(self, table: Table) -> None:
        """Wait until the replicas have this state, so that no failover can undo what is shown."""
        if self._backend.wait_replicas and self._replicated.get(table.id) != table.revision:
            if not self._backend.run(_TOUCH, [_keys(table.id).game], table.revision, durable=True):
                raise Conflict
            self._note_replicated(table)

    def delete(self, game_id: str) -> None:
        names = _keys(game_id)
        self._backend.run(_DELETE, [*names.own, names.timers], game_id, durable=True)
        self._forget(game_id)

    def _keep(self, table: Table) -> Table:
        self._cache[table.id] = table
        self._cache.move_to_end(table.id)
        if len(self._cache) > CACHE_SIZE:
            self._forget(next(iter(self._cache)))
        return table

    def _note_replicated(self, table: Table) -> None:
        if self._backend.wait_replicas and table.id in self._cache:
            self._replicated[table.id] = table.revision

    def _forget(self, game_id: str) -> None:
        self._cache.pop(game_id, None)
        self._replicated.pop(game_id, None)


def _keys(game_id: str) -> keys.GameKeys:
    # An id from a URL must never be able to spell another key.
    if not GAME_ID.fullmatch(game_id):
        raise GameNotFound
    return keys.of_game(game_id)

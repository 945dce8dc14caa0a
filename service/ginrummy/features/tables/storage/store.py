"""Stored games, changed by compare-and-set."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from ginrummy.engine.events import HandEnded
from ginrummy.engine.rules import MAX_SEATS
from ginrummy.engine.state import HandResult
from ginrummy.features.tables.errors import GameNotFound, GameUnreadable
from ginrummy.features.tables.storage import codec, keys, packing
from ginrummy.features.tables.storage.commit import COMMIT, COMMIT_EVEN_IF_FULL, Commit, call_for
from ginrummy.features.tables.storage.whole import (
    ArchivedGame,
    GameArchive,
    WholeGame,
    is_outdated,
    result_rows_in,
)
from ginrummy.features.tables.table import Logged, Receipt, Table
from ginrummy.platform.greenlets import let_others_run, parallel_map, raise_first
from ginrummy.platform.redis import set_aside
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import UNREADABLE, Conflict, StoreFull, StoreUnavailable
from ginrummy.platform.redis.pipeline import Argument
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import Now

CACHE_SIZE = 4096
PAGE = 500
MOST_EVENTS_PACKED = 5000  # reading any of a packed log unpacks all of it
MOST_FILES_KEPT = 16
BACK_FOR_MS = 60_000  # after which a game that was brought back is archived again
_RESULTS_A_TRIP = 50

_READ, _RESULTS = Script(__package__, "read"), Script(__package__, "results")
_OPENED, _BRING_BACK = Script(__package__, "opened"), Script(__package__, "bring_back")
_IS_GONE, _NOT_IN_REDIS, _DELETED = Script(__package__, "is_gone"), 1, 2
_LET_GO = Script(__package__, "let_go", even_if_full=True)
_TOUCH, _DELETE, _PACK, _KEEP = (
    Script(__package__, name, even_if_full=True) for name in ("touch", "delete", "pack", "keep")
)


class Stored(NamedTuple):
    table: Table
    receipt: Receipt | None
    log: list[Logged]


class TableStore:
    def __init__(self, redis: Redis, now: Now, archive: GameArchive) -> None:
        self._redis, self._now, self.archive = redis, now, archive
        self._from_archive: OrderedDict[str, ArchivedGame] = OrderedDict()
        self._cache: OrderedDict[str, Table] = OrderedDict()
        self._replicated: dict[str, str] = {}  # for cached games, a revision that replicas have

    def cached(self, game_id: str) -> Table | None:
        """This worker's copy, which may be stale: trust it only as far as a commit confirms it."""
        return self._cache.get(game_id)

    def table(self, game_id: str) -> Table:
        """Only from Redis, so that an archive that is down stops nothing else."""
        return self.read(game_id).table

    def find(self, game_id: str) -> Table:
        """From Redis, or else from the archive."""
        return self.read_anywhere(game_id).table

    def read_anywhere(
        self, game_id: str, receipt_name: bytes = b"", after: int = 0, limit: int = 0
    ) -> Stored:
        try:
            return self.read(game_id, receipt_name, after, limit)
        except GameUnreadable:
            raise
        except GameNotFound:
            game = self.archived(game_id)
        if game.is_slow_to_read:
            with suppress(StoreFull):
                self.bring_back(game.whole())  # so that it is written again, in parts
        receipt = game.receipt(receipt_name[: packing.NAME_BYTES]) if receipt_name else None
        return Stored(game.table, receipt, _logged(game.table, game.rows(after, limit), after))

    def archived(self, game_id: str) -> ArchivedGame:
        if self.deleted_at(game_id) or not (game := self.archive.find(game_id)):
            raise GameNotFound
        game.table = replace(game.table, archived=True)
        self._from_archive[game_id] = game  # for the rest of this request
        if len(self._from_archive) > MOST_FILES_KEPT:
            self._from_archive.popitem(last=False)
        return game

    def read(
        self, game_id: str, receipt_name: bytes = b"", after: int = 0, limit: int = 0
    ) -> Stored:
        """Read the table, a receipt if named, and up to `limit` facts after event `after`."""
        known = self._cache.get(game_id)
        span: tuple[Argument, Argument] = (after, after + limit - 1) if limit else (b"", b"")
        reply = self._redis.run(
            _READ, keys.of_game(game_id).own, known.revision if known else b"", receipt_name, *span
        )
        if reply is None:
            self._forget(game_id)
            raise GameNotFound
        stored, found, rows, packed = reply
        table = known if known and not stored else self._keep(self._decoded(game_id, stored))
        receipt = found and codec.decode_receipt(found)
        if packed:
            history = packing.unpack(packed)
            receipt = (
                history.receipts().get(receipt_name[: packing.NAME_BYTES]) if receipt_name else None
            )
            rows = history.rows()[after : after + limit]
        if limit and len(rows) < min(limit, table.last_event_id - after):
            raise GameNotFound  # a Redis that evicts keys has dropped its log
        return Stored(table, receipt, _logged(table, rows or (), after))

    def whole_log(self, table: Table, after: int = 0) -> Iterator[Logged]:
        """Up to the table's last event, read a page at a time."""
        file = self._file_of(table) if table.archived else None
        for start in range(after, table.last_event_id, PAGE):
            limit = min(PAGE, table.last_event_id - start)
            if file is None:
                yield from self.read_anywhere(table.id, after=start, limit=limit).log
            else:
                yield from _logged(table, file.rows(start, limit), start)
                let_others_run()

    def hand_results(self, table: Table) -> list[HandResult]:
        """Raise Conflict if the game has been packed or deleted since `table` was read."""
        count = table.game.last_hand.number if table.game.last_hand else 0
        names = keys.of_game(table.id)
        if table.archived:
            rows = self._file_of(table).result_rows()
        elif table.packed:
            if (packed := self._redis.command("HGET", names.game, "archive")) is None:
                raise Conflict
            rows = result_rows_in(packing.unpack(packed).rows())
        else:
            rows = []
            for first in range(1, count + 1, _RESULTS_A_TRIP):
                last = min(first + _RESULTS_A_TRIP - 1, count)
                if (found := self._redis.run(_RESULTS, names.own[:2], first, last)) is None:
                    raise Conflict
                rows += found
        facts = (codec.decode_fact(row)[0] for row in rows)
        return [fact.result for fact in facts if isinstance(fact, HandEnded)]

    def commit_all(self, commits: Sequence[Commit]) -> list[Exception | None]:
        """Each is stored whole, or has its failure: after a Conflict, nothing of it is stored."""
        for commit in commits:
            if commit.before.archived:
                self.bring_back(self._file_of(commit.before).whole()._replace(table=commit.before))
        script = COMMIT_EVEN_IF_FULL if commits and commits[0].even_if_full else COMMIT
        outcomes = self._redis.run_all(script, list(map(call_for, commits)), durable=True)
        return list(map(self._settle, commits, outcomes))

    def confirm(self, table: Table) -> None:
        """Wait until the replicas have this state, so that no failover can undo what is shown."""
        if table.archived:
            return
        names = [keys.of_game(table.id).game]
        if self._replicated.get(table.id) != table.revision and self._redis.has_replicas(*names):
            if not self._redis.run(_TOUCH, names, table.revision, durable=True):
                raise Conflict
            self._note_replicated(table)

    def keep_until_due(self, table: Table, schedule: str, due_at: int) -> None:
        """Replace a game's expiry by an entry in a schedule, unless it has one there."""
        own = keys.of_game(table.id)
        names = [*own.own, own.shard + schedule]
        if not self._redis.run(_KEEP, names, table.id, table.revision, due_at):
            raise Conflict

    def mark_opened(self, table: Table, seat: int) -> None:
        self._redis.run(_OPENED, [keys.of_game(table.id).game], f"opened:{seat}")

    def opened_seats(self, table: Table) -> list[int]:
        fields = [f"opened:{seat}" for seat in range(len(table.seats))]
        marks = self._redis.command("HMGET", keys.of_game(table.id).game, *fields)
        return [seat for seat, mark in enumerate(marks) if mark is not None]

    def last_event_time(self, table: Table) -> int:
        if not table.last_event_id:
            return table.created_at
        return next(self.whole_log(table, table.last_event_id - 1)).at

    def delete(self, table: Table, news: bytes | None = None) -> None:
        own = keys.of_game(table.id)
        names = keys.TIMERS, keys.IDLE, keys.UNPACKED, keys.NEWS, keys.ARCHIVING, keys.DELETED_GAMES
        shared = [*(own.shard + name for name in names), own.deleted]
        presence = [key for seat in range(MAX_SEATS) for key in own.presence(seat)]
        deleted_at: Argument = self._now() if self.archive.is_set and table.has_history else b""
        arguments = (
            table.id,
            "" if table.archived else table.revision,
            news or b"",
            deleted_at,
            "yes" * table.has_players,
        )
        if not self._redis.run(_DELETE, [*shared, *own.own, *presence], *arguments, durable=True):
            raise Conflict
        self._forget(table.id)

    def deleted_at(self, game_id: str) -> int:
        return int(self._redis.command("GET", keys.of_game(game_id).deleted) or 0)

    def whole(self, game_id: str) -> WholeGame:
        """A finished game in Redis. Raise Conflict if it changes while it is read."""
        flat = self._redis.command("HGETALL", keys.of_game(game_id).game)
        fields = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
        if not fields:
            raise Conflict
        table = codec.decode_table(
            fields["snapshot"], fields.get("deals"), fields.get("rematch_of")
        )
        if table.packed:
            history = packing.unpack(fields["archive"])
            rows, receipts = history.rows(), history.receipts()
        else:
            rows, receipts = self._unpacked_history(table)
        if len(rows) != table.last_event_id:
            raise Conflict
        review = {name: value for name, value in fields.items() if name.startswith("review:")}
        table = replace(table, packed=True, revision=table.revision[:16] + "z")
        return WholeGame(
            table, rows, {n[: packing.NAME_BYTES]: r for n, r in receipts.items()}, review
        )

    def let_go(self, table: Table, review_at: bytes | None) -> bool:
        """Remove a game that the archive has. Return False if it or its review has changed."""
        own = keys.of_game(table.id)
        names = [*own.own, own.shard + keys.ARCHIVING, own.shard + keys.UNPACKED]
        terms = table.id, table.revision[:16], review_at or b""
        return bool(self._redis.run(_LET_GO, names, *terms, durable=True))

    def drop_if_outdated(self, table: Table) -> bool:
        """Let the archive's copy stand, if a restore has left an earlier one in Redis."""
        if not ((game := self.archive.find(table.id)) and is_outdated(table, game.table)):
            return False
        review_at = self._redis.command("HGET", keys.of_game(table.id).game, "review:at")
        if not self.let_go(table, review_at):
            raise Conflict
        self._forget(table.id)
        return True

    def gone_among(self, is_kept: Mapping[str, bool]) -> set[str]:
        """Of these finished games, by id. One that was to be kept is not looked for as a file."""
        ids, files = list(is_kept), self.archive
        calls = [
            ([(own := keys.of_game(id)).game, own.shard + keys.DELETED_GAMES], [id]) for id in ids
        ]
        places = dict(zip(ids, raise_first(self._redis.run_all(_IS_GONE, calls)), strict=True))
        absent = [id for id in ids if places[id] == _NOT_IN_REDIS]
        unsure = [id for id in absent if not (files.is_set and is_kept[id])]

        def may_be_archived(game_id: str) -> bool:
            with suppress(StoreUnavailable):
                return files.is_set and files.holds(game_id)
            return True

        found = dict(zip(unsure, parallel_map(may_be_archived, unsure), strict=True))
        return {id for id in ids if places[id] == _DELETED or not found.get(id, True)}

    def bring_back(self, game: WholeGame) -> None:
        table, own = replace(game.table, archived=False), keys.of_game(game.table.id)
        fields = game.review | {
            "revision": table.revision.encode(),
            "snapshot": codec.encode_table(table),
            "deals": codec.encode_deals(table),
            "archive": packing.pack(game.rows, game.receipts),
        }
        names, due_at = (
            [own.game, own.deleted, own.shard + keys.ARCHIVING],
            self._now() + BACK_FOR_MS,
        )
        flat: list[Argument] = [
            part for name, value in fields.items() for part in (name.encode(), value)
        ]
        self._redis.run(_BRING_BACK, names, table.id, due_at, *flat, durable=True)

    def _decoded(self, game_id: str, stored: list[Any]) -> Table:
        try:
            return codec.decode_table(*stored)
        except UNREADABLE as error:
            timers = [keys.of_game(game_id).shard + name for name in (keys.TIMERS, keys.IDLE)]
            set_aside.add(self._redis, timers, "game", game_id, game_id.encode(), error)
            raise GameUnreadable from None

    def _file_of(self, table: Table) -> ArchivedGame:
        return self._from_archive.get(table.id) or self.archived(table.id)

    def _unpacked_history(self, table: Table) -> tuple[list[bytes], dict[bytes, Receipt]]:
        names, rows = keys.of_game(table.id), []
        for first in range(0, table.last_event_id, MOST_EVENTS_PACKED):
            rows += self._redis.command("LRANGE", names.log, first, first + MOST_EVENTS_PACKED - 1)
        flat = self._redis.command("HGETALL", names.receipts)
        return rows, dict(zip(flat[::2], map(codec.decode_receipt, flat[1::2]), strict=True))

    def pack(self, table: Table) -> None:
        """Compress a finished game. Nothing that a client can see changes."""
        if table.packed or table.last_event_id > MOST_EVENTS_PACKED:
            return
        names, (rows, receipts) = keys.of_game(table.id), self._unpacked_history(table)
        packed = replace(table, packed=True, revision=table.revision + "z")
        values = codec.encode_table(packed), packing.pack(rows, receipts)
        hands = table.game.hand.number if table.game.hand else 0
        if not self._redis.run(_PACK, names.own, table.revision, packed.revision, *values, hands):
            raise Conflict

    def _settle(self, commit: Commit, outcome: int | Exception) -> Exception | None:
        if outcome == 1:
            self._note_replicated(self._keep(commit.after))
            return None
        if isinstance(outcome, Exception):
            return outcome
        if self._cache.get(commit.before.id) is commit.before:
            self._forget(commit.before.id)
        return GameNotFound() if outcome else Conflict()

    def _keep(self, table: Table) -> Table:
        self._cache[table.id] = table
        self._cache.move_to_end(table.id)
        if len(self._cache) > CACHE_SIZE:
            self._forget(next(iter(self._cache)))
        return table

    def _note_replicated(self, table: Table) -> None:
        if table.id in self._cache:
            self._replicated[table.id] = table.revision

    def _forget(self, game_id: str) -> None:
        self._cache.pop(game_id, None)
        self._replicated.pop(game_id, None)


def _logged(table: Table, rows: Iterable[bytes], after: int) -> list[Logged]:
    facts = enumerate(map(codec.decode_fact, rows), after + 1)
    return [Logged(id, fact, table.created_at + age) for id, (fact, age) in facts]

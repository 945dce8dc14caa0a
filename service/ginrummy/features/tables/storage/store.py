"""Stored games, changed by compare-and-set."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, compress
from typing import Any, NamedTuple

from msgspec.structs import replace

from ginrummy.engine.events import HandEnded
from ginrummy.engine.rules import MAX_SEATS
from ginrummy.engine.state import HandResult
from ginrummy.features.news import News, as_job
from ginrummy.features.tables.errors import GameNotFound, GameUnreadable
from ginrummy.features.tables.storage import codec, keys, packing, whole
from ginrummy.features.tables.storage.commit import ID_WAS_USED, Commit, call_for
from ginrummy.features.tables.storage.whole import ArchivedGame, GameArchive, WholeGame
from ginrummy.features.tables.table import Logged, Receipt, Table
from ginrummy.platform.greenlets import let_others_run, parallel_map
from ginrummy.platform.jobs import dead_letters
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.redis.client import Redis
from ginrummy.platform.redis.errors import UNREADABLE, Conflict, StoreFull, StoreUnavailable
from ginrummy.platform.redis.keys import prefix
from ginrummy.platform.redis.pipeline import Argument
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.redis.transaction import Transaction
from ginrummy.platform.times import Now

CACHE_SIZE = 4096
PAGE = 500
MOST_EVENTS_PACKED = 5000  # reading any of a packed log unpacks all of it
MOST_FILES_KEPT = 16
BACK_FOR_MS = 60_000  # after which a game that was brought back is archived again


_READ = Script(__package__, "read", losable=True)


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

    def doubt(self, game_id: str, revision: str) -> None:
        """Another worker has stored this revision, so a move on an older copy would be in vain."""
        if (known := self._cache.get(game_id)) and known.revision != revision:
            self._forget(game_id)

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
        revision, names = known.revision if known else b"", keys.of_game(game_id).own
        reply = self._redis.run(_READ, names, revision, receipt_name, *span)
        if reply is None:
            self._forget(game_id)
            raise GameNotFound
        stored, found, rows, packed = reply
        table = known if known and not stored else self._keep(self._decoded(game_id, stored))
        receipt = found and codec.decode_receipt(found)
        if packed:
            history = packing.unpack(packed)
            name = receipt_name[: packing.NAME_BYTES]
            receipt = history.receipts().get(name) if name else None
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
            if (packed := self._redis.read("HGET", names.game, "packed_log")) is None:
                raise Conflict
            rows = whole.result_rows_in(packing.unpack(packed).rows())
        else:
            ids = self._redis.values(names.game, [f"hand:{n + 1}" for n in range(count)])
            rows = self._redis.read_all([("LINDEX", names.log, int(id) - 1) for id in ids if id])
            if len(rows) < count or None in rows:
                raise Conflict
        facts = (codec.decode_fact(row)[0] for row in rows)
        return [fact.result for fact in facts if isinstance(fact, HandEnded)]

    def commit_all(self, commits: Sequence[Commit]) -> list[Exception | None]:
        """Each is stored whole, or has its failure: after a Conflict, nothing of it is stored."""
        for commit in commits:
            if commit.before.archived:
                self.bring_back(self._file_of(commit.before).whole()._replace(table=commit.before))
        outcomes = self._redis.run_all([call_for(self._redis, each) for each in commits])
        return list(map(self._settle, commits, outcomes))

    def confirm(self, table: Table) -> None:
        """Wait until the replicas have this state, so that no failover can undo what is shown."""
        key = keys.of_game(table.id).game
        is_known = table.archived or self._replicated.get(table.id) == table.revision
        if not is_known and self._redis.has_replicas(key):
            with self._unless_changed(table) as change:
                change.write("HSET", key, "revision", table.revision)  # a full Redis waits only so
            self._note_replicated(table)

    def keep_until_due(self, table: Table, queue: str, due_at: int) -> None:
        """See that a game has its job, and does not expire before that."""
        own = keys.of_game(table.id)
        with self._unless_changed(table) as change:
            if not change.read("ZSCORE", own.shard + queue, table.id):
                change.enqueue(queue, table.id, due_at)
            for name in own.own if table.idle_at or table.game.ending else ():
                change.write("PERSIST", name)

    def mark_opened(self, table: Table, seat: int) -> None:
        key = keys.of_game(table.id).game
        self._redis.write(
            "HSET", key, f"opened:{seat}", "", only_if=(("EXISTS", key), 1), losable=True
        )

    def opened_seats(self, table: Table) -> list[int]:
        fields = [f"opened:{seat}" for seat in range(len(table.seats))]
        marks = self._redis.read("HMGET", keys.of_game(table.id).game, *fields)
        return [seat for seat, mark in enumerate(marks) if mark is not None]

    def last_event_time(self, table: Table) -> int:
        if not table.last_event_id:
            return table.created_at
        return next(self.whole_log(table, table.last_event_id - 1)).at

    def delete(self, table: Table, news: News | None = None) -> None:
        own, now = keys.of_game(table.id), self._now()
        with self._unless_changed(table) as change:
            for name in chain(own.own, [own.hint], *map(own.presence, range(MAX_SEATS))):
                change.write("DEL", name)
            change.dequeue(keys.TIMERS, table.id)
            change.dequeue(keys.UNPACKED, table.id)
            if news:
                change.enqueue(keys.NEWS, table.id, now, as_job(news))
            if self.archive.is_set and table.has_history:  # it may have a copy, and must remove it
                change.write("SET", own.deleted, now)
                change.enqueue(keys.ARCHIVING, table.id, now)
                if table.has_players:
                    change.write("SADD", own.shard + keys.DELETED_GAMES, table.id)
            channel = keys.channel(table.id, is_cluster=self._redis.is_cluster)
            change.publish(channel)  # ends streams
        self._forget(table.id)

    def deleted_at(self, game_id: str) -> int:
        return self._redis.number("GET", keys.of_game(game_id).deleted)

    def whole(self, game_id: str) -> WholeGame:
        """A finished game in Redis. Raise Conflict if it changes while it is read."""
        fields = self._redis.binary_fields(keys.of_game(game_id).game)
        if not fields:
            raise Conflict
        table = codec.decode_table(fields["snapshot"], fields.get("deals"))
        if table.packed:
            history = packing.unpack(fields["packed_log"])
            rows, receipts = history.rows(), history.receipts()
        else:
            rows, receipts = self._unpacked_history(table)
        if len(rows) != table.last_event_id:
            raise Conflict
        review = {name: value for name, value in fields.items() if name.startswith("review:")}
        table = replace(table, packed=True, revision=table.revision[:16] + "z")
        receipts = {name[: packing.NAME_BYTES]: each for name, each in receipts.items()}
        return WholeGame(table, rows, receipts, review)

    def let_go(self, table: Table, review_at: bytes | None) -> None:
        """Remove a game that the archive has. Raise Conflict if it or its review has changed."""
        own = keys.of_game(table.id)
        with self._redis.transaction(even_if_full=True) as change:
            revision, reviewed_at = change.read("HMGET", own.game, "revision", "review:at")
            if (revision or b"").decode()[:16] != table.revision[:16] or reviewed_at != review_at:
                raise Conflict
            for name in own.own:
                change.write("DEL", name)
            change.dequeue(keys.ARCHIVING, table.id)
            change.dequeue(keys.UNPACKED, table.id)
        self._forget(table.id)

    def drop_if_outdated(self, table: Table) -> bool:
        """Let the archive's copy stand, if a restore has left an earlier one in Redis."""
        if not ((game := self.archive.find(table.id)) and whole.is_outdated(table, game.table)):
            return False
        self.let_go(table, self._redis.read("HGET", keys.of_game(table.id).game, "review:at"))
        return True

    def gone_among(self, is_kept: Mapping[str, bool]) -> set[str]:
        """Of these finished games, by id. One that was to be kept is not looked for as a file."""

        def is_gone(game_id: str) -> bool:
            if self._redis.read("SISMEMBER", prefix(game_id) + keys.DELETED_GAMES, game_id):
                return True
            with suppress(StoreUnavailable):
                archive = self.archive
                return not (archive.is_set and (is_kept[game_id] or archive.holds(game_id)))
            return False

        found = self._redis.read_all([("EXISTS", keys.of_game(id).game) for id in is_kept])
        absent = [id for id, is_in_redis in zip(is_kept, found, strict=True) if not is_in_redis]
        return set(compress(absent, parallel_map(is_gone, absent)))

    def bring_back(self, game: WholeGame) -> None:
        """Put an archived game in Redis for a while, so that it can change."""
        table, own = replace(game.table, archived=False), keys.of_game(game.table.id)
        fields = game.review | {
            "revision": table.revision.encode(),
            "snapshot": codec.encode_table(table),
            "deals": codec.encode_deals(table),
            "packed_log": packing.pack(game.rows, game.receipts),
        }
        with suppress(Conflict):
            with self._redis.transaction() as change:
                change.expect(0, "EXISTS", own.game)
                change.expect(0, "EXISTS", own.deleted)
                change.set_fields(own.game, fields)
                change.enqueue(keys.ARCHIVING, table.id, self._now() + BACK_FOR_MS)
            # A rename or an erasure that came after the file was read has passed this game by.
            if (again := self.archive.find(table.id)) and again.table.seats != table.seats:
                self.let_go(table, game.review.get("review:at"))

    @contextmanager
    def _unless_changed(self, table: Table) -> Iterator[Transaction]:
        """None of these writes makes a game larger."""
        with self._redis.transaction(even_if_full=True) as change:
            revision = None if table.archived else table.revision
            change.expect(revision, "HGET", keys.of_game(table.id).game, "revision")
            yield change

    def _decoded(self, game_id: str, stored: list[Any]) -> Table:
        try:
            return codec.decode_table(*stored)
        except UNREADABLE as error:
            timer = Job(prefix(game_id) + keys.TIMERS, game_id.encode())
            dead_letters.add(self._redis, self._now(), timer, "game", error)
            raise GameUnreadable from None

    def _file_of(self, table: Table) -> ArchivedGame:
        return self._from_archive.get(table.id) or self.archived(table.id)

    def _unpacked_history(self, table: Table) -> tuple[list[bytes], dict[bytes, Receipt]]:
        names, rows = keys.of_game(table.id), []
        for first in range(0, table.last_event_id, MOST_EVENTS_PACKED):
            rows += self._redis.read("LRANGE", names.log, first, first + MOST_EVENTS_PACKED - 1)
        flat = self._redis.read("HGETALL", names.receipts)
        return rows, dict(zip(flat[::2], map(codec.decode_receipt, flat[1::2]), strict=True))

    def pack(self, table: Table) -> None:
        """Compress a finished game. Nothing that a client can see changes."""
        if table.packed or table.last_event_id > MOST_EVENTS_PACKED:
            return
        names, (rows, receipts) = keys.of_game(table.id), self._unpacked_history(table)
        packed = replace(table, packed=True, revision=table.revision + "z")
        snapshot, log = codec.encode_table(packed), packing.pack(rows, receipts)
        with self._unless_changed(table) as change:
            change.write("DEL", names.log)
            change.write("DEL", names.receipts)
            for number in range(table.game.hand.number if table.game.hand else 0):
                change.write("HDEL", names.game, f"hand:{number + 1}")
            fields = "revision", packed.revision, "snapshot", snapshot, "packed_log", log
            change.write("HSET", names.game, *fields)

    def _settle(self, commit: Commit, outcome: object) -> Exception | None:
        if isinstance(outcome, list):
            self._note_replicated(self._keep(commit.after))
            return None
        if isinstance(outcome, Exception):
            return outcome
        if self._cache.get(commit.before.id) is commit.before:
            self._forget(commit.before.id)
        was_used = outcome == ID_WAS_USED and not commit.before.revision
        return GameNotFound() if was_used else Conflict()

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

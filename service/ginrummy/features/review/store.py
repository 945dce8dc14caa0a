"""Reviews, worked out a part at a time. Each is in its game's hash, and so goes with the game."""

import zlib
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ginrummy.engine.records import record
from ginrummy.features.review.report import MOST_MOVES, Part
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.whole import is_reviewed
from ginrummy.features.tables.table import Table

_decode = msgspec.msgpack.Decoder(Part).decode


class Stored(NamedTuple):
    progress: float
    parts: list[Part]  # empty until the review is whole
    is_cut_short: bool = False


def channel_of(game_id: str) -> str:
    return keys.of_game(game_id).game + ":review"


class Reviews:
    def __init__(self, tables: Tables) -> None:
        self._redis, self._now, self.tables = tables.service.redis, tables.now, tables

    def read(self, game_id: str) -> Stored:
        key, store = keys.of_game(game_id).game, self.tables.store
        review = self._redis.binary_fields(key)
        if not review and not is_reviewed(review := (game := store.archived(game_id)).review):
            store.bring_back(game.whole()._replace(review={}))  # a review is made only in Redis
        if not is_reviewed(review):
            done, total = int(review.get("review:done", 0)), int(review.get("review:total", 1))
            return Stored(done / total, [])
        parts = (review[f"review:{n + 1}"] for n in range(int(review["review:parts"])))
        whole = [_decode(zlib.decompress(part)) for part in parts]
        return Stored(1, whole, is_cut_short=int(review["review:total"]) > MOST_MOVES)

    def add_a_part(self, game_id: str) -> bool:
        """Return False if the review is whole, or its game has gone."""
        from ginrummy.features.review.judging import parts_of  # it loads the evaluator

        key = keys.of_game(game_id).game
        with suppress(GameNotFound), self._redis.transaction() as change:
            fields = "review:done", "review:total", "review:parts"
            reads = ("HMGET", key, *fields), ("EXISTS", key)
            (done, total, count), is_in_redis = change.read_all(reads)
            if not is_in_redis:  # it was archived while its review waited, and this brings it back
                return not self.read(game_id).parts
            if done == total is not None:
                return False
            table = self.tables.store.find(game_id)
            start = self._start_of_record(table)
            part, total = next(parts_of(start, int(done or 0), table.backstory)), len(start.moves)
            # One move more than is reviewed marks a review that is cut short.
            done = total if part.next_move >= MOST_MOVES else part.next_move
            count, packed = int(count or 0) + 1, zlib.compress(msgspec.msgpack.encode(part))
            change.write("HSET", key, f"review:{count}", packed)
            change.write("HSET", key, "review:parts", count, "review:at", self._now())
            change.write("HSET", key, "review:done", done, "review:total", total)
            if done == total:
                change.publish(channel_of(game_id))
            return bool(done < total)
        return False

    def _start_of_record(self, table: Table) -> record.Record:
        """No more of the log is read than a review can cover."""
        players = [record.RecordedPlayer(seat.name, seat.bot) for seat in table.seats]
        log = islice(self.tables.store.whole_log(table), 2 * MOST_MOVES)
        facts = [logged.fact for logged in log]
        moves = record.moves_in(((fact, None) for fact in facts), players)
        return replace(
            record.outline(table.id, table.game, players, ()),
            deals=tuple(islice(record.deals_in(facts), 1)),
            moves=tuple(islice(moves, MOST_MOVES + 1)),
        )

"""Reviews in Redis, and the job that works them out a part at a time."""

import zlib
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from ginrummy.engine.records import record
from ginrummy.features.review.report import MOST_MOVES, Part
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.errors import GameNotFound
from ginrummy.features.tables.storage import keys
from ginrummy.features.tables.storage.whole import is_reviewed
from ginrummy.platform.redis.scripts import Script
from ginrummy.platform.times import MINUTE

JOBS = "jobs:reviews"
ASK_AGAIN_MS = 10 * MINUTE  # in case its job was set aside

_REQUEST, _ADD_PART = Script(__package__, "request"), Script(__package__, "add_part")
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

    def start(self, game_id: str) -> bool:
        """Have the review worked on. Return False if it is whole, or its game has gone."""
        found = self._request(game_id, start=True)
        return found is not None and int(found[0]) < int(found[1])

    def read(self, game_id: str) -> Stored:
        if (found := self._request(game_id, start=False)) is None:
            found = self._in_the_archive(game_id)
        done, total, parts = int(found[0]), int(found[1]), found[2]
        whole = [_decode(zlib.decompress(part)) for part in parts]
        return Stored(done / max(total, 1), whole, is_cut_short=total > MOST_MOVES)

    def work_on(self, game_id: str, first_move: bytes) -> None:
        from ginrummy.features.review.judging import (
            parts_of,  # only compute workers load the evaluator
        )

        with suppress(GameNotFound):
            start = self._start_of_record(game_id)
            part = next(parts_of(start, int(first_move)))
            # One move more than is reviewed marks a review that is cut short.
            total = len(start.moves)
            done = total if part.next_move >= MOST_MOVES else part.next_move
            self._redis.call(
                _ADD_PART,
                _keys(game_id),
                id=game_id,
                first=first_move,
                done=done,
                total=total,
                part=zlib.compress(msgspec.msgpack.encode(part)),
                now=self._now(),
                channel=channel_of(game_id),
            )

    def _in_the_archive(self, game_id: str) -> tuple[bytes | int, bytes | int, list[bytes]]:
        """A game with no review comes back to Redis, where one can be made."""
        game = self.tables.store.archived(game_id)
        if not is_reviewed(game.review):
            self.tables.store.bring_back(game.whole()._replace(review={}))
            return 0, 1, []
        parts = [game.review[f"review:{n + 1}"] for n in range(int(game.review["review:parts"]))]
        return game.review["review:done"], game.review["review:total"], parts

    def _request(self, game_id: str, *, start: bool) -> Any:
        names, now = _keys(game_id), self._now()
        return self._redis.call(
            _REQUEST, names, id=game_id, start=start, now=now, patience_ms=ASK_AGAIN_MS
        )

    def _start_of_record(self, game_id: str) -> record.Record:
        """No more of the log is read than a review can cover."""
        table = self.tables.store.table(game_id)
        players = [record.RecordedPlayer(seat.name, seat.bot) for seat in table.seats]
        facts = [
            logged.fact for logged in islice(self.tables.store.whole_log(table), 2 * MOST_MOVES)
        ]
        moves = record.moves_in(((fact, None) for fact in facts), players)
        return replace(
            record.outline(game_id, table.game, players, ()),
            deals=tuple(islice(record.deals_in(facts), 1)),
            moves=tuple(islice(moves, MOST_MOVES + 1)),
        )


def _keys(game_id: str) -> dict[str, str]:
    own = keys.of_game(game_id)
    return {"game": own.game, "jobs": own.shard + JOBS}

"""Making a move."""

from functools import lru_cache
from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ginrummy.api.callers import Caller
from ginrummy.api.problems import Refused
from ginrummy.api.tokens import digest
from ginrummy.engine import game as engine
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.moves import RESIGN, Move
from ginrummy.messages import Message
from ginrummy.store.errors import Conflict, retry_on_conflict
from ginrummy.tables.access import find_seat, seat_of
from ginrummy.tables.change import TableChange
from ginrummy.tables.committing import commit
from ginrummy.tables.context import Tables
from ginrummy.tables.table import MoveKey, Table, Unfiltered


class MoveRequest(Struct, frozen=True):
    move: Move
    expected_version: int | None = None


def make_move(
    tables: Tables, game_id: str, caller: Caller, request: MoveRequest, idempotency_key: str | None
) -> Unfiltered:
    key = None
    if idempotency_key is not None:
        sender = caller.player.id if caller.player else digest(caller.token or "")
        name = sha256(f"{sender}:{idempotency_key}".encode()).digest()[:12]
        key = MoveKey(name, _fingerprint(request.move))

    # If this worker's copy is current, the commit is the only trip to Redis. The copy may be old,
    # so the worker reloads the game before it refuses a move.
    if table := tables.store.cached(game_id):
        try:
            return _apply(tables, table, caller, request, key)
        except (Conflict, Refused, IllegalMove):
            pass

    def attempt() -> Unfiltered:
        table, receipt, _ = tables.store.read(game_id, key.name if key else b"")
        if receipt is None or key is None:
            return _apply(tables, table, caller, request, key)
        if receipt.fingerprint != key.fingerprint:
            raise Refused("idempotency_key_reused")
        seat = find_seat(table, caller)
        if seat is None and not (table.quick_match and request.move == RESIGN):
            seat_of(table, caller)  # only one who left a quick match is answered with no seat
        tables.store.confirm(table)
        log = tables.store.read(game_id, after=receipt.after, limit=receipt.count).log
        return Unfiltered(table, seat, log, replayed=True)

    return retry_on_conflict(attempt)


def resign_or_leave(change: TableChange, seat: int) -> None:
    """Where others wait for a quick match, resigning frees the seat and calls nothing off."""
    table = change.before
    others_wait = any(each.joined_at for number, each in enumerate(table.seats) if number != seat)
    if table.quick_match and table.game.status == "waiting" and others_wait:
        change.vacate(seat)
    else:
        change.play(seat, RESIGN)
        change.let_bots_answer()


@lru_cache(maxsize=512)
def _fingerprint(move: Move) -> bytes:
    return sha256(msgspec.json.encode(move)).digest()[:4]


def _apply(
    tables: Tables, table: Table, caller: Caller, request: MoveRequest, key: MoveKey | None
) -> Unfiltered:
    number, move, expected = seat_of(table, caller), request.move, request.expected_version
    engine.check_open(table.game, move)
    oldest = table.same_since_version or table.version
    if expected is not None and not oldest <= expected <= table.version:
        message = Message("version_conflict", version=table.version, expected=expected)
        refusal = Refused("version_conflict", message)
        refusal.version = table.version
        raise refusal
    change = TableChange(tables, table)
    if move.type == "resign":
        resign_or_leave(change, number)
    else:
        change.play(number, move)
        if (seat := change.seats[number]).timeouts_in_a_row:
            change.set_seat(number, replace(seat, timeouts_in_a_row=0))
        change.let_bots_answer()
    table, log = commit(change, key)
    return Unfiltered(table, number, log)

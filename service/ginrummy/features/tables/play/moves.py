"""Making a move."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

import msgspec
from msgspec import Struct

from ginrummy.engine import game as engine
from ginrummy.engine.moves import RESIGN, Move
from ginrummy.features.tables.access import find_seat, seat_of
from ginrummy.features.tables.context import Tables
from ginrummy.features.tables.play.change import TableChange
from ginrummy.features.tables.play.committing import commit, commit_all, prepare
from ginrummy.features.tables.storage.commit import Commit
from ginrummy.features.tables.storage.store import MOST_EVENTS_PACKED
from ginrummy.features.tables.table import MoveKey, Table, TableWithSecrets
from ginrummy.messages import Message
from ginrummy.platform import load
from ginrummy.platform.greenlets import parallel_map
from ginrummy.platform.http.callers import Caller
from ginrummy.platform.http.problems import Refused
from ginrummy.platform.http.sharing import count_moves
from ginrummy.platform.redis.errors import Conflict, OverShare, StoreUnavailable, retry_on_conflict

BYTES_AN_EVENT, BYTES_ONCE_PACKED = 128, 32  # in the log, with its receipt

Outcome = TableWithSecrets | Exception


class MoveRequest(Struct, frozen=True):
    move: Move
    expected_version: int | None = None


class SentMove(Struct, frozen=True):
    game_id: str
    caller: Caller
    request: MoveRequest
    key: MoveKey | None


def sent_move(
    game_id: str, caller: Caller, request: MoveRequest, idempotency_key: str | None
) -> SentMove:
    if idempotency_key is None:
        return SentMove(game_id, caller, request, None)
    sender = caller.player.id if caller.player else caller.seat_token_hash
    name = sha256(f"{sender}:{idempotency_key}".encode()).digest()[:12]
    return SentMove(game_id, caller, request, MoveKey(name, _fingerprint(request.move)))


def make_moves(tables: Tables, moves: Sequence[SentMove]) -> list[Outcome]:
    """Make moves in different games. Where this worker's copies are current, it takes one trip."""
    load.count_moves_under_way(len(moves))
    try:
        return _make_moves(tables, moves)
    finally:
        load.count_moves_under_way(-len(moves))


def _make_moves(tables: Tables, moves: Sequence[SentMove]) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    prepared: dict[int, tuple[int, Commit]] = {}
    try:
        tables.service.headroom.check_share()
    except OverShare as refusal:
        outcomes = {n: refusal for n, sent in enumerate(moves) if sent.request.move != RESIGN}
    for place, sent in enumerate(moves):
        if place in outcomes:
            continue
        # A bot may have to read its history, and the other moves must not wait for that.
        if (table := tables.store.cached(sent.game_id)) and not (len(moves) > 1 and table.has_bots):
            try:
                seat, change = _played(tables, table, sent)
                prepared[place] = seat, prepare(change, sent.key, {})
            except Exception:
                continue  # the copy may be old, so only the stored game can refuse a move
    failures = commit_all(tables, [stored for _, stored in prepared.values()])
    for (place, (seat, stored)), failure in zip(prepared.items(), failures, strict=True):
        if not isinstance(failure, Conflict):
            outcomes[place] = failure or TableWithSecrets(stored.after, seat, stored.log)

    def reload_and_move(place: int) -> None:
        try:
            outcomes[place] = _move_in_stored_game(tables, moves[place])
        except Exception as error:
            outcomes[place] = error

    if len(outcomes) < len(moves):
        parallel_map(reload_and_move, [n for n in range(len(moves)) if n not in outcomes])
    if made := [each for each in outcomes.values() if isinstance(each, TableWithSecrets)]:
        count_moves(len(made))
        tables.service.headroom.spend(sum(map(_bytes_added, made)))
    return [outcomes[place] for place in range(len(moves))]


def _bytes_added(moved: TableWithSecrets) -> int:
    """A game's last move gives back what packing will free."""
    count = moved.table.last_event_id
    is_packed = moved.table.game.ending and count <= MOST_EVENTS_PACKED and not moved.replayed
    freed = (BYTES_AN_EVENT - BYTES_ONCE_PACKED) * count if is_packed else 0
    return BYTES_AN_EVENT * len(moved.log) - freed


@retry_on_conflict
def _move_in_stored_game(tables: Tables, sent: SentMove) -> TableWithSecrets:
    table, receipt, _ = tables.feeds.read(sent.game_id, sent.key.name if sent.key else b"")
    if receipt is None or sent.key is None:
        number, change = _played(tables, table, sent)
        table, log = commit(change, sent.key)
        return TableWithSecrets(table, number, log)
    if receipt.fingerprint != sent.key.fingerprint:
        raise Refused("idempotency_key_reused")
    seat = find_seat(table, sent.caller)
    if seat is None and not (table.quick_match and sent.request.move == RESIGN):
        seat_of(table, sent.caller)  # only one who left a quick match is answered with no seat
    tables.store.confirm(table)
    log = tables.store.read_anywhere(table.id, after=receipt.after, limit=receipt.count).log
    return TableWithSecrets(table, seat, log, replayed=True)


def resign_or_leave(change: TableChange, seat: int) -> None:
    """Where others wait for a quick match, resigning frees the seat and calls nothing off."""
    table = change.before
    if table.is_changing_tables:
        raise StoreUnavailable("queue_busy")  # in a moment the seat is here or there
    others_wait = any(each.joined_at for number, each in enumerate(table.seats) if number != seat)
    if table.quick_match and table.game.status == "waiting" and others_wait:
        change.vacate(seat)
    else:
        change.play(seat, RESIGN)
        change.let_bots_answer()


@lru_cache(maxsize=512)
def _fingerprint(move: Move) -> bytes:
    return sha256(msgspec.json.encode(move)).digest()[:4]


def _played(tables: Tables, table: Table, sent: SentMove) -> tuple[int, TableChange]:
    """The mover's seat, and the change with any bots' answers."""
    number, move = seat_of(table, sent.caller), sent.request.move
    expected = sent.request.expected_version
    engine.check_open(table.game, move)
    oldest = table.oldest_valid_version
    if expected is not None and not oldest <= expected <= table.version:
        message = Message("version_conflict", version=table.version, expected=expected)
        refusal = Refused("version_conflict", message)
        refusal.version = table.version
        raise refusal
    change = TableChange(tables, table)
    if table.seats[number].attendance != "moved" and table.takes_attendance and table.game.hand:
        change.edit_seat(number, attendance="moved")
    if move.type == "resign":
        resign_or_leave(change, number)
    else:
        change.play(number, move)
        if change.seats[number].timeouts_in_a_row:
            change.edit_seat(number, timeouts_in_a_row=0)
        change.let_bots_answer()
    return number, change

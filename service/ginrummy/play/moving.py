"""Making a move."""

from contextlib import suppress
from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ginrummy.engine import game as engine
from ginrummy.engine.errors import IllegalMove
from ginrummy.engine.moves import Move
from ginrummy.play import quick_match
from ginrummy.play.context import Context, until_settled
from ginrummy.play.credentials import digest, seat_of
from ginrummy.play.draft import Draft
from ginrummy.play.refusal import Refused, key_reused
from ginrummy.play.seen import Seen
from ginrummy.store.errors import Conflict
from ginrummy.store.table import Table


class MoveRequest(Struct, frozen=True):
    move: Move
    expected_version: int | None = None


def make_move(
    context: Context, game_id: str, token: str, request: MoveRequest, idempotency_key: str | None
) -> Seen:
    token_hash = digest(token)
    receipt_for = None
    if idempotency_key is not None:
        receipt_for = (
            sha256(f"{token_hash}:{idempotency_key}".encode()).digest()[:12],
            sha256(msgspec.json.encode(request.move)).digest()[:4],
        )

    # One round trip when this worker's copy is current. The commit proves that it was, but
    # nothing proves a refusal, so that is judged again against Redis.
    if table := context.games.last_seen(game_id):
        with suppress(Conflict, Refused, IllegalMove):
            return _apply(context, table, token_hash, request, receipt_for)

    def attempt() -> Seen:
        table, receipt, _ = context.games.read(game_id, receipt_for[0] if receipt_for else b"")
        if receipt is None or receipt_for is None:
            return _apply(context, table, token_hash, request, receipt_for)
        if receipt.fingerprint != receipt_for[1]:
            raise key_reused()
        context.games.confirm(table)
        log = context.games.read(game_id, after=receipt.after, limit=receipt.count).log
        left_the_queue = all(player.token_hash != token_hash for player in table.players)
        return Seen(table, None if left_the_queue else seat_of(table, token_hash), log, True)

    return until_settled(attempt)


def _apply(
    context: Context,
    table: Table,
    token_hash: str,
    request: MoveRequest,
    receipt_for: tuple[bytes, bytes] | None,
) -> Seen:
    seat, move = seat_of(table, token_hash), request.move
    engine.check_open(table.game, move)
    if request.expected_version not in (None, table.version):
        raise Refused(
            "version_conflict",
            f"The game is at version {table.version}, not {request.expected_version}. "
            "Read it again before you move.",
            version=table.version,
        )
    draft = Draft(context, table)
    if quick_match.others_are_waiting(table, seat):
        quick_match.vacate(draft, seat)
    else:
        draft.play(seat, move)
        if (player := table.players[seat]).timeouts_in_a_row:
            draft.set_player(seat, replace(player, timeouts_in_a_row=0))
        draft.let_bots_answer()
    table, log = draft.commit(receipt_for)
    return Seen(table, seat, log)

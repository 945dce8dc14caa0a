"""The webhooks that a change gives rise to. They hold public facts only."""

import secrets
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from ginrummy.engine.events import Fact, GameEnded, HandEnded
from ginrummy.engine.view import event_for, view_for
from ginrummy.play.context import moment
from ginrummy.store.table import Table


class Notice(NamedTuple):
    """An outbox entry. The commit script reads the leading time as when it falls due."""

    created_at: int
    id: str
    body: bytes

    def encode(self) -> bytes:
        return b"%d %s %s" % (self.created_at, self.id.encode(), self.body)

    @classmethod
    def decode(cls, member: bytes) -> "Notice":
        created_at, id, body = member.split(b" ", 2)
        return cls(int(created_at), id.decode(), body)


def notices_for(table: Table, facts: Sequence[Fact], new_turn: bool, now: int) -> list[bytes]:
    about = {"game_id": table.id, "version": table.version, "metadata": table.metadata}
    bodies = (
        msgspec.json.encode({"type": kind, "timestamp": moment(now), "data": about | data})
        for kind, data in _news(table, facts, new_turn)
    )
    return [Notice(now, f"msg_{secrets.token_hex(12)}", body).encode() for body in bodies]


def _news(
    table: Table, facts: Sequence[Fact], new_turn: bool
) -> Iterator[tuple[str, dict[str, object]]]:
    view = view_for(table.game, None)
    for fact in facts:
        match event_for(fact, None):
            case HandEnded(result):
                yield "hand_ended", {"result": result}
            case GameEnded(winner, reason):
                yield "game_ended", {"winner": winner, "reason": reason, "totals": view.totals}
    if new_turn and view.turn is not None and not table.players[view.turn].bot:
        deadline = moment(table.turn_deadline)
        yield (
            "turn_started",
            {"seat": view.turn, "hand_number": view.hand_number, "turn_deadline": deadline},
        )

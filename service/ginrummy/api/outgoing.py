"""Building replies. What they say of a game comes from the engine's `view_for` and `event_for`."""

from collections.abc import Iterable
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Response

from ginrummy.engine.shuffle import commitment
from ginrummy.engine.view import event_for, view_for
from ginrummy.play.context import moment
from ginrummy.play.seen import Seen

encode = msgspec.json.Encoder().encode


class _JsonReply(Response):
    """Skips werkzeug's general tidying of headers and body, which these replies never need."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_response(self.status, self.headers.to_wsgi_list())
        return () if environ["REQUEST_METHOD"] == "HEAD" else cast("list[bytes]", self.response)


def reply(body: object, status: int = 200, *, replayed: bool = False) -> Response:
    data = encode(body)
    headers = [
        ("Content-Type", "application/json"),
        ("Content-Length", str(len(data))),
        ("Cache-Control", "no-store"),
    ]
    if replayed:
        headers.append(("Idempotent-Replayed", "true"))
    return _JsonReply([data], status, headers)


def game_of(seen: Seen) -> dict[str, object]:
    table = seen.table
    view = view_for(table.game, seen.seat)
    players = [
        {
            "seat": seat,
            "name": player.name,
            "kind": "bot" if player.bot else "human",
            "bot": player.bot,
            "joined": player.joined_at is not None,
            "status": view.standings[seat],
            "score": view.totals[seat],
            "card_count": view.card_counts[seat],
        }
        for seat, player in enumerate(table.players)
    ]
    return {
        "id": table.id,
        "version": table.version,
        "status": view.status,
        "rules": view.rules,
        "players": players,
        "hand_number": view.hand_number,
        "dealer": view.dealer,
        "turn": view.turn,
        "phase": view.phase,
        "knock_limit": view.knock_limit,
        "doubled": view.doubled,
        "stock_count": view.stock_count,
        "discard_pile": view.discard_pile,
        "you": view.you,
        "legal_moves": view.legal_moves,
        "last_hand": view.last_hand,
        "winner": view.winner,
        "last_event_id": table.last_event_id,
        "preset_deals": bool(table.game.deals),
        "shuffle_commitment": commitment(table.game.seed),
        "hints": table.hints,
        "clock": table.clock,
        "turn_deadline": moment(table.turn_deadline),
        "rematch_id": table.rematch_id,
        "metadata": table.metadata,
        "expires_at": moment(table.expires_at),
    }


def events_of(seen: Seen) -> list[dict[str, Any]]:
    return [
        {"id": id, **msgspec.to_builtins(event_for(fact, seen.seat)), "at": moment(at)}
        for id, fact, at in seen.log
    ]

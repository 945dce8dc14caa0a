"""Completing a message just before it is sent, so that no outbox holds a name or an external id."""

import msgspec
from msgspec.structs import asdict

from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.webhooks import bodies
from ginrummy.features.webhooks.outbox import WaitingNotice


def finish(players: PlayerStore, inboxes: Inboxes, body: bytes) -> bytes | None:
    if not body.startswith(b'{"type":"notice"'):
        return _name_players(players, body)
    waiting = msgspec.json.decode(body, type=WaitingNotice)
    player = players.find(waiting.player_id)
    if player is None or (notice := inboxes.to_send_on(player.id, waiting.row.encode())) is None:
        return None
    data = bodies.NoticeData(**asdict(notice), player_id=player.id, external_id=player.external_id)
    return msgspec.json.encode(bodies.NoticeWebhook(notice.at, data))


def _name_players(players: PlayerStore, body: bytes) -> bytes:
    """A turn has one seat, and the end of a game has several."""
    message = msgspec.json.decode(body)
    data = message.get("data", {})
    seats = [seat for seat in data.get("players", [data]) if seat.get("player_id")]
    known = players.find_all(seat["player_id"] for seat in seats)
    for seat in seats:
        if player := known.get(seat["player_id"]):
            seat["external_id"] = player.external_id
        else:
            seat |= {"player_id": None, "seat_metadata" if seat is data else "metadata": {}}
    return msgspec.json.encode(message) if seats else body

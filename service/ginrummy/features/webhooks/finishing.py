"""Completing a message just before it is sent, so that no outbox holds a name or an external id."""

import msgspec
from msgspec.structs import asdict

from ginrummy.features.players.inbox import Inboxes
from ginrummy.features.players.store import PlayerStore
from ginrummy.features.results.result import with_external_ids
from ginrummy.features.webhooks import bodies
from ginrummy.features.webhooks.outbox import WaitingNotice

_decode = msgspec.json.Decoder(bodies.Body).decode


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
    if b'"player_id":"' not in body:
        return body
    try:
        message = _decode(body)
    except msgspec.ValidationError:
        return body  # a stored body that has its player_id in its metadata
    data = message.data
    if isinstance(data, bodies.GameEndedData):
        with_external_ids(players, [data])
    elif isinstance(data, bodies.TurnStartedData) and data.player_id:
        if player := players.find(data.player_id):
            data.external_id = player.external_id
        else:
            data.player_id, data.seat_metadata = None, {}
    return msgspec.json.encode(message)

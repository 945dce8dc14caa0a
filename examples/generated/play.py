"""A game played on hints, with a client generated from the spec.

pip install openapi-python-client
openapi-python-client generate --url http://127.0.0.1:8000/openapi.json \
    --meta none --output-path gin_client
python play.py
"""

import sys
from typing import TypeVar

from gin_client import AuthenticatedClient, models
from gin_client.api.advice import get_hint
from gin_client.api.games import create_game, make_move

T = TypeVar("T")
URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def ok(result: T | models.Problem | None) -> T:
    if result is None or isinstance(result, models.Problem):
        sys.exit(result.detail if result else "No reply.")
    return result


backend = AuthenticatedClient(URL, "your API key, if any", prefix="", auth_header_name="X-API-Key")
request = models.GameRequest.from_dict({"players": [{}, {"bot": "easy"}]})
created = ok(create_game.sync(client=backend, body=request))
seat = AuthenticatedClient(URL, str(created.credentials[0].token))

game = created.game
while game.status == models.GameStatus.PLAYING:
    hint = ok(get_hint.sync(game.id, client=seat))
    move = models.MoveRequest.from_dict(hint.move.to_dict())
    reply = ok(make_move.sync(game.id, client=seat, body=move))
    for event in reply.events:
        if isinstance(event, models.HandEndedEvent):
            print(event.result.number, event.result.outcome)
        elif isinstance(event, models.GameEndedEvent):
            print(f"Seat {event.winner} wins.")
    game = reply.game

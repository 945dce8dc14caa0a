"""Play a whole game against a bot, with the standard library alone.

python examples/play_game.py [http://127.0.0.1:8000]
"""

import json
import sys
import time
import uuid
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def call(path: str, body: object = None, token: str | None = None) -> Any:
    """GET, or POST a body. Every attempt has the same key, so nothing is applied twice."""
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    request = Request(URL + path, None if body is None else json.dumps(body).encode(), headers)
    for attempt in range(5):
        time.sleep(attempt / 2)
        try:
            with urlopen(request, timeout=10) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code < 500:
                sys.exit(json.load(error)["detail"])
        except OSError:
            pass
    sys.exit(f"No answer from {URL}.")


def choose(game: dict[str, Any]) -> dict[str, str]:
    """Knock when allowed. Otherwise draw from the stock, and shed the highest loose card."""
    moves = game["legal_moves"]
    if knocks := [move for move in moves if move["type"] == "knock"]:
        return knocks[0]
    if game["phase"] == "discard":
        card = max(game["you"]["deadwood"], key=lambda card: "A23456789TJQK".index(card[0]))
        return {"type": "discard", "card": card}
    return next(move for move in moves if move["type"] != "draw_discard")


created = call("/v1/games", {"players": [{"name": "Example"}, {"bot": "easy"}]})
path, token = f"/v1/games/{created['game']['id']}", created["credentials"][0]["token"]
game = call(path, token=token)
while game["status"] == "playing":
    move = {**choose(game), "expected_version": game["version"]}
    game = call(f"{path}/moves", move, token)["game"]

scores = call(f"{path}/scores")
for hand in scores["hands"]:
    print(f"Hand {hand['number']}: {hand['outcome']}", [p["points"] for p in hand["players"]])
print(f"{game['players'][scores['winner']]['name']} wins: {scores['final_totals']}")

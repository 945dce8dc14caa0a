"""A mobile app from first launch to a push notification, as docs/mobile.md tells it.

python examples/mobile_app.py SERVICE_URL APP ID_TOKEN WEBHOOK_PORT WEBHOOK_SECRET

The phone holds no API key. The small server at the end stands for the app's own backend.
"""

import json
import queue
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.request import Request, urlopen

from standardwebhooks import Webhook

URL, APP, ID_TOKEN, WEBHOOK_PORT, WEBHOOK_SECRET = sys.argv[1:]
pushes: queue.Queue[dict[str, Any]] = queue.Queue()


def call(path: str, body: object = None, token: str | None = None) -> Any:
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(f"{URL}/v1/{path}", data, headers), timeout=40) as reply:
        return json.load(reply)


def main() -> None:
    # 1. First launch: a guest, with no form to fill in.
    guest = call("players", {"app": APP, "name": "North"})
    friend = call("players", {"app": APP, "name": "South"})

    # 2. The user signs in with the app's provider, and the guest becomes that user.
    call("players", {"id_token": ID_TOKEN}, guest["token"])

    # 3. A challenge. The friend's phone hears of it in its inbox, and accepts.
    players = [{"player_id": "me"}, {"player_id": friend["player"]["id"]}]
    call("games", {"players": players, "first_dealer": 0}, guest["token"])
    notice = call("players/me/inbox?after=0&wait=30", token=friend["token"])["notices"][0]
    call(f"games/{notice['game_id']}/join", {}, friend["token"])

    # 4. The friend moves while the user is away, so the backend sends a push.
    call(f"games/{notice['game_id']}/moves", {"type": "pass"}, friend["token"])
    push = pushes.get(timeout=30)
    print(f"Push to {push['external_id']}: it is your turn.")

    # 5. Even after a reinstall, signing in finds the game.
    token = call("players", {"app": APP, "id_token": ID_TOKEN})["token"]
    view = call(f"games/{push['game_id']}", token=token)
    print(f"{view['players'][0]['name']} holds {' '.join(view['you']['cards'])}.")


class Backend(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        message = Webhook(WEBHOOK_SECRET).verify(body, dict(self.headers))
        data = message["data"]
        if message["type"] == "turn_started" and data["external_id"] and not data["watching"]:
            pushes.put(data)  # a real backend calls APNs or FCM here
        self.send_response(204)
        self.end_headers()


if __name__ == "__main__":
    backend = HTTPServer(("127.0.0.1", int(WEBHOOK_PORT)), Backend)
    threading.Thread(target=backend.serve_forever, daemon=True).start()
    main()

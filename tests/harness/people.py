"""Players, an identity provider and a webhook receiver, as the service's users bring them."""

import base64
import json
import socket
import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from standardwebhooks import Webhook

from tests.harness.client import Client, Table

ADDRESS = "X-Forwarded-For"
SECRET = "whsec_" + base64.b64encode(b"a secret only for this test").decode()
SECOND_SECRET = "whsec_" + base64.b64encode(b"another secret for this test").decode()


class Person:
    """A player on a phone: their calls carry their token, and no API key."""

    def __init__(self, client, signed_in):
        self.id, self.token = signed_in["player"]["id"], signed_in["token"]
        headers = {"Authorization": f"Bearer {self.token}"}
        headers |= {name: client.headers[name] for name in client.headers.keys() & {ADDRESS}}
        self.client = Client(client.url, headers, checked=client.checked)
        self.url = client.url
        self.get, self.post, self.call = self.client.get, self.client.post, self.client.call

    def games(self, query=""):
        return self.get(f"/v1/players/me/games{query}")["games"]

    def notices(self, query=""):
        """Those about games."""
        notices = self.get(f"/v1/players/me/inbox{query}")["notices"]
        return [(n["type"], n["game_id"]) for n in notices if "game_id" in n]

    def profile(self):
        return self.get("/v1/players/me").json

    def table(self, game_id):
        seat = self.get(f"/v1/games/{game_id}")["you"]["seat"]
        return Table(self.client, game_id, [{"seat": seat, "token": self.token}])

    def befriend(self, other):
        return self.call("PUT", f"/v1/players/me/friends/{other.id}")

    def block(self, other):
        return self.call("PUT", f"/v1/players/me/blocks/{other.id}")

    def friends(self):
        return {
            f["player_id"]: f["state"]
            for f in every_page(self, "/v1/players/me/friends", "friends")
        }

    def resign(self, game_id):
        return self.post(f"/v1/games/{game_id}/moves", {"type": "resign"})

    def challenge(self, *others, accepted=True, **request):
        players = [{"player_id": each.id} for each in (self, *others)]
        game_id = self.post("/v1/games", {"players": players, **request})["game"]["id"]
        for other in others if accepted else ():
            assert other.post(f"/v1/games/{game_id}/join").status == 200
        tokens = [{"seat": n, "token": each.token} for n, each in enumerate((self, *others))]
        return Table(self.client, game_id, tokens)


def seated(*people, **request):
    """A game that none of them has made, so it may have preset deals on a service without keys."""
    maker = Client(people[0].url, checked=people[0].client.checked)
    table = maker.table(players=[{"open": True}] * len(people), **request)
    for seat, person in enumerate(people):
        assert person.post(f"{table.path}/join", {"join_code": table.codes[seat]}).status == 200
    return Table(
        people[0].client, table.id, [{"seat": n, "token": p.token} for n, p in enumerate(people)]
    )


def at_address(url, number):
    """For a service with GIN_TRUSTED_PROXIES=1. Its guests call from there too."""
    return Client(url, {ADDRESS: f"192.0.2.{number}"}, checked=False)


def guest(client, name="Guest", **fields):
    return Person(client, client.post("/v1/players", {"name": name, **fields}))


def guests(client, count):
    return [guest(client, f"Guest {n}") for n in range(count)]


def every_page(client, path, field):
    found, cursor = [], ""
    while cursor is not None:
        page = client.get(f"{path}{'&' if '?' in path else '?'}cursor={cursor}")
        found, cursor = found + page[field], page["next_cursor"]
        if not page[field]:
            break
    return found


class LocalServer(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port, handler):
        super().__init__(("127.0.0.1", port), handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.may_answer = threading.Event()
        self.may_answer.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.may_answer.set()
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # so that the server's loop wakes at once
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A service that was killed has left its connections."""


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Receiver(LocalServer):
    """Takes webhooks. With `hangs_for`, only those messages wait for `may_answer`."""

    def __init__(self, port=0):
        self.status, self.attempts, self.accepted = 204, [], {}
        self.reply_headers, self.requests, self.hangs_for = {}, [], lambda message: True
        super().__init__(port, _Receiving)

    def news(self, type=None):
        found = [m for m in list(self.accepted.values()) if type in (None, m["type"])]
        if type == "notice":
            return [message["data"] for message in found]
        return sorted(found, key=lambda m: (m["data"]["version"], m["type"] != "hand_ended"))


class _Receiving(QuietHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        message, status = Webhook(SECRET).verify(body, dict(self.headers)), self.server.status
        self.server.requests.append((dict(self.headers), body))
        self.server.attempts.append(self.headers["webhook-id"])
        if self.server.hangs_for(message):
            self.server.may_answer.wait()
        if status == 204:
            self.server.accepted[self.headers["webhook-id"]] = message
        self.send_response(status)
        for name, value in self.server.reply_headers.items():
            self.send_header(name, value)
        self.end_headers()


class Provider(LocalServer):
    """Signs ID tokens with real keys, and publishes those in `keys`."""

    ISSUER, AUDIENCE = "https://id.example", "gin"

    def __init__(self, name=""):
        self.name, self.keys, self.fetches, self.is_down = name, {}, 0, False
        self.instead = None  # a status, headers and body to answer with
        super().__init__(0, _Publishing)

    def add_key(self, key_id, algorithm):
        self.keys[key_id] = algorithm, key_named(f"{self.name} {key_id}", algorithm)

    def token(self, subject, key_id, key=None, algorithm=None, **claims):
        own_algorithm, own_key = self.keys.get(key_id, (None, None))
        usual = {"iss": self.ISSUER, "aud": self.AUDIENCE, "sub": subject, "exp": time.time() + 600}
        present = {name: value for name, value in (usual | claims).items() if value is not None}
        signer = None if algorithm == "none" else key or own_key
        return jwt.encode(present, signer, algorithm or own_algorithm, {"kid": key_id})

    def settings(self):
        return f'jwks_url = "{self.url}"\nissuer = "{self.ISSUER}"\naudience = "{self.AUDIENCE}"\n'


@cache
def key_named(name, algorithm):
    """Making a key is slow, so tests share them."""
    is_rsa = algorithm == "RS256"
    curve = ec.SECP521R1() if algorithm == "ES512" else ec.SECP256R1()
    return rsa.generate_private_key(65537, 2048) if is_rsa else ec.generate_private_key(curve)


class _Publishing(QuietHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.server.may_answer.wait()
        keys = [
            jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
            | {"kid": key_id}
            for key_id, (algorithm, key) in self.server.keys.items()
        ]
        usual = (500, {}, "down") if self.server.is_down else (200, {}, json.dumps({"keys": keys}))
        status, headers, body = self.server.instead or usual
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())


def everything_in(store):
    """Every key and value of a store as one text, with compressed games unpacked."""
    parts = [part for node in store.primaries() for part in node.client.eval(_EVERYTHING, 0)]
    return b"\n".join(map(_unpacked, parts)).decode(errors="replace")


def _unpacked(part):
    if part.startswith((b"2z:", b"x\xda")):
        with suppress(zlib.error):  # a hash can begin with those bytes too
            return zlib.decompress(part.removeprefix(b"2z:"))
    return part


_EVERYTHING = """#!lua flags=allow-cross-slot-keys,no-writes
local parts, READ = {}, {
  string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'},
  list = {'LRANGE', 0, -1}, zset = {'ZRANGE', 0, -1}, stream = {'XRANGE', '-', '+'},
}
local function add(value)
  if type(value) == 'string' then parts[#parts + 1] = value end
  for _, each in ipairs(type(value) == 'table' and value or {}) do add(each) end
end
for _, key in ipairs(redis.call('KEYS', '*')) do
  local read = READ[redis.call('TYPE', key).ok]
  add({ key, read and redis.call(read[1], key, unpack(read, 2)) })
end
return parts
"""

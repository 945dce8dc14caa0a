"""An HTTP client that checks each reply against the spec, and a table to play at."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

from ginrummy.engine.cards import POINTS
from tests.harness.processes import eventually
from tests.harness.spec import check_reply

ENDLESS = {"max_turns": 1000, "max_hands": 1000}


class Reply:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()
        is_json = "json" in self.headers.get("Content-Type", "") and self.body
        self.json = json.loads(self.body) if is_json else None
        self.code = self.json.get("code") if self.status >= 400 and self.json else None

    def __getitem__(self, field):
        assert self.status < 400, self.body
        return self.json[field]

    def __repr__(self):
        return f"<{self.status} {self.body[:400]}>"


class Client:
    """`url` is a real address, or an in-process service's. Every call has its own connection."""

    def __init__(self, url, headers=None, *, checked=True, timeout=40):
        self.url, self.headers, self.checked, self.timeout = url, headers or {}, checked, timeout

    def send(self, method, path, body=None, token=None, key=None, headers=None):
        headers = self.headers | (headers or {})
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        if key is not None:
            headers["Idempotency-Key"] = key
        if isinstance(self.url, str):
            connection = HTTPConnection(urlsplit(self.url).netloc, timeout=self.timeout)
        else:
            connection = self.url.connect()
        is_json = isinstance(body, dict | list)
        connection.request(method, path, json.dumps(body) if is_json else body, headers)
        return connection

    def call(self, method, path, body=None, **options):
        connection = self.send(method, path, body, **options)
        try:
            reply = Reply(connection.getresponse())
        finally:
            connection.close()
        if self.checked:
            check_reply(method, path, reply)
        return reply

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def table(self, **request):
        created = self.post("/v1/games", request)
        return Table(self, created["game"]["id"], created["credentials"])


class Stream:
    """A Server-Sent Events connection. Iterating gives events until the server closes it."""

    def __init__(self, client, path, **options):
        self._connection = client.send("GET", path, **options)
        self.response = self._connection.getresponse()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()
        self._connection.close()

    def __iter__(self):
        return self

    def __next__(self):
        fields = {}
        while (line := self.response.readline()).endswith(b"\n"):
            if line == b"\n" and "data" in fields:
                event = json.loads(fields["data"])
                assert event["id"] == int(fields["id"])
                return event
            name, _, value = line.decode().partition(": ")
            fields[name] = value
        raise StopIteration


def choose_move(view):
    """Enough sense to finish games: knock if possible, else shed the dearest deadwood."""
    moves = view["legal_moves"]
    if moves[-1]["type"] in ("knock", "big_gin"):
        return moves[-1]
    if view["phase"] != "discard":
        return next(move for move in moves if move["type"] != "draw_discard")
    loose = view["you"]["deadwood"]
    return max(moves, key=lambda move: (move["card"] in loose, POINTS[move["card"]]))


class Table:
    def __init__(self, client, id, credentials):
        self.client, self.id, self.path = client, id, f"/v1/games/{id}"
        self.tokens = {c["seat"]: c["token"] for c in credentials if "token" in c}
        self.codes = {c["seat"]: c["join_code"] for c in credentials if "join_code" in c}

    def get(self, suffix="", seat=None, **options):
        """With no seat, players' tables are read as the first of them: they may be private."""
        of_players = (token for token in self.tokens.values() if token.startswith("p_"))
        token = next(of_players, None) if seat is None else self.tokens.get(seat)
        return self.client.get(self.path + suffix, token=token, **options)

    def view(self, seat=None):
        reply = self.get("", seat)
        assert reply.status == 200, reply
        return reply.json

    def events(self, seat=None):
        log = []
        while page := self.get(f"/events?after={len(log)}", seat)["events"]:
            log += page
        return log

    def stream(self, seat=None, query="", via=None, **options):
        path = f"{self.path}/stream{query}"
        return Stream(via or self.client, path, token=self.tokens.get(seat), **options)

    def move(self, seat, type, key=None, **fields):
        body = {"type": type, **fields}
        return self.client.post(f"{self.path}/moves", body, token=self.tokens[seat], key=key)

    def join(self, seat, key=None, **fields):
        body = {"join_code": self.codes[seat], **fields}
        reply = self.client.post(f"{self.path}/join", body, key=key)
        if reply.status == 200:
            self.tokens[seat] = reply["token"]
        return reply

    def play(self, moves=100_000):
        """Make sensible moves for whoever is on turn, and return the last view."""
        view = self.view()
        while moves and view["turn"] in self.tokens:
            seat = view["turn"]
            view = view if view["legal_moves"] else self.view(seat)
            view, moves = self.move(seat, **choose_move(view))["game"], moves - 1
        return view


def review_of(table, **options):
    return eventually(
        lambda: (r := table.get("/review?wait=10", **options)).status == 200 and r.json, 60
    )


def play_for_long(table, moves):
    """With ENDLESS rules: each seat takes the discard and throws its oldest card."""
    while moves > 0:
        views = [table.view(seat) for seat in (0, 1)]
        hands, batch = [view["you"]["cards"] for view in views], []
        seat, top = views[0]["turn"], views[0]["discard_pile"][-1]
        for _ in range(50):
            hands[seat].append(top)
            for move in (
                {"type": "draw_discard"},
                {"type": "discard", "card": (top := hands[seat].pop(0))},
            ):
                batch.append({"game_id": table.id, "token": table.tokens[seat], "move": move})
            seat = 1 - seat
        results = table.client.post("/v1/moves", {"moves": batch})["results"]
        assert results[0]["status"] == 200, results[0]  # later ones fail if the hand has ended
        moves -= sum(result["status"] == 200 for result in results)

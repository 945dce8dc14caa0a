"""Whole games through a proxy that drops, delays and repeats requests and replies."""

import random
import re
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from tests.harness.client import Table, choose_move
from tests.harness.phones import PATIENCE_SECONDS, PersistentClient, listen

FAULTS = ("drop request", "drop reply", "cut reply", "delay", "repeat", "repeat later")


class BadProxy(ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 128

    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.upstream, self.dice, self.faults = (
            ("127.0.0.1", upstream_port),
            random.Random(1),
            Counter(),
        )
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def forward(self, request):
        with socket.create_connection(self.upstream) as upstream:
            upstream.sendall(request.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
            while chunk := upstream.recv(65536):
                yield chunk


class Relay(BaseRequestHandler):
    def handle(self):
        proxy, reader, request = self.server, self.request.makefile("rb"), b""
        while (line := reader.readline()) not in (b"\r\n", b""):
            request += line
        length = re.search(rb"Content-Length: (\d+)", request)
        request += line + reader.read(int(length[1]) if length else 0)

        fault = proxy.dice.choice(FAULTS) if proxy.dice.random() < 0.4 else None
        proxy.faults[fault] += 1
        if fault == "drop request":
            return
        if fault == "delay":
            time.sleep(proxy.dice.choice((0.02, 0.05, 0.1, 1.2)))  # the last outlasts the client
        if fault in ("repeat", "repeat later") and request.startswith(b"POST"):
            wait = 0 if fault == "repeat" else proxy.dice.uniform(0.2, 2)
            threading.Timer(wait, list, [proxy.forward(request)]).start()
        with suppress(OSError):
            for chunk in proxy.forward(request):
                if fault == "drop reply":
                    return
                if fault == "cut reply" or (b"data:" in chunk and proxy.dice.random() < 0.1):
                    self.request.sendall(chunk[: len(chunk) // 2])
                    return
                self.request.sendall(chunk)


def long_poll(client, table, seat):
    after, heard_at = 0, time.monotonic()
    while True:
        assert time.monotonic() - heard_at < PATIENCE_SECONDS
        for event in client.get(
            f"{table.path}/events?after={after}&wait=1", token=table.tokens[seat]
        )["events"]:
            after, heard_at = event["id"], time.monotonic()
            yield event
            if event["type"] == "game_ended":
                return


def phone(url, table, seat):
    """Hear events, and move whenever a fresh view says so. Seat 0 streams and seat 1 polls."""
    client = PersistentClient(url, timeout=1)
    own = Table(client, table.id, [{"seat": seat, "token": table.tokens[seat]}])
    polling = PersistentClient(url, timeout=3)
    events = long_poll(polling, table, seat) if seat else listen([url], table.path, table.tokens[0])
    heard, made = [], []
    for event in events:
        heard.append(event)
        if event["type"] in ("hand_dealt", "passed", "discarded"):
            view = own.view(seat)
            while view["legal_moves"]:
                reply = own.move(seat, **choose_move(view))
                made.append(reply["events"][0]["id"])
                view = reply["game"]
    return heard, made


def test_every_event_arrives_once_in_order_and_every_move_applies_once(service, client):
    with BadProxy(service.port) as proxy, ThreadPoolExecutor(12) as pool:
        request = {"players": [{}, {"open": True}], "rules": {"target_score": 40}}
        tables = [PersistentClient(proxy.url).table(**request) for _ in range(6)]
        assert [table.join(1).status for table in tables] == [200] * 6
        phones = [
            [pool.submit(phone, proxy.url, table, seat) for seat in (0, 1)] for table in tables
        ]
        results = [[future.result() for future in pair] for pair in phones]
        proxy.shutdown()
    for table, pair in zip(tables, results, strict=True):
        table.client = client
        for seat, (heard, made) in enumerate(pair):
            assert heard == table.events(seat)
            own_moves = [e for e in heard if e.get("seat") == seat and e["type"] != "player_joined"]
            assert made == [event["id"] for event in own_moves]
    print(proxy.faults)
    assert all(proxy.faults[fault] > 10 for fault in FAULTS)

"""A proxy that drops, delays, cuts and repeats requests and replies."""

import random
import re
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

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
        self.is_swallowed = lambda request: False
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forward(self, request):
        with socket.create_connection(self.upstream) as upstream:
            request = re.sub(rb"(?i)\r\nconnection: keep-alive", b"", request)
            upstream.sendall(request.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
            while chunk := upstream.recv(65536):
                yield chunk

    def repeat(self, request):
        with suppress(OSError):  # the service may be restarting
            list(self.forward(request))


class Relay(BaseRequestHandler):
    def handle(self):
        proxy, reader, request = self.server, self.request.makefile("rb"), b""
        while (line := reader.readline()) not in (b"\r\n", b""):
            request += line
        length = re.search(rb"Content-Length: (\d+)", request, re.I)
        request += line + reader.read(int(length[1]) if length else 0)

        if proxy.is_swallowed(request):
            return
        fault = proxy.dice.choice(FAULTS) if proxy.dice.random() < 0.4 else None
        proxy.faults[fault] += 1
        if fault == "drop request":
            return
        if fault == "delay":
            time.sleep(proxy.dice.choice((0.02, 0.05, 0.1, 1.2)))  # the last outlasts the client
        if fault in ("repeat", "repeat later") and request.startswith(b"POST"):
            wait = 0 if fault == "repeat" else proxy.dice.uniform(0.2, 2)
            threading.Timer(wait, proxy.repeat, [request]).start()
        with suppress(OSError):
            for chunk in proxy.forward(request):
                if fault == "drop reply":
                    return
                if fault == "cut reply" or (b"data:" in chunk and proxy.dice.random() < 0.1):
                    self.request.sendall(chunk[: len(chunk) // 2])
                    return
                self.request.sendall(chunk)


class SilentProxy(BadProxy):
    """A network that loses packets: a stream that was open then stays open, and says no more."""

    def __init__(self, upstream_port):
        super().__init__(upstream_port)
        self.dice.random = lambda: 1  # so no other fault
        self.streams, self.silenced = 0, 0

    def silence_the_streams(self):
        self.silenced = self.streams

    def forward(self, request):
        self.streams += (is_stream := b"/stream" in request)
        number = self.streams
        for chunk in super().forward(request):
            if not (is_stream and number <= self.silenced):
                yield chunk

"""Putting load on a server: wrk for throughput, one bare socket for latency."""

import json
import selectors
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.scripts import batch_request, move_request, read_request, script
from tests.harness.client import Client, Table
from tests.harness.processes import Service

CONNECTIONS = 16
KEY = {"X-API-Key": "key"}  # a service without keys ignores it
SCRIPTS = 64  # enough different games that no cache can learn them
_script_numbers = count()


class Run(NamedTuple):
    rate: float
    median_ms: float
    p99_ms: float

    def __str__(self) -> str:
        return f"{self.rate:6.0f}/s  median {self.median_ms:5.1f} ms  p99 {self.p99_ms:5.1f} ms"


def middle(runs: Sequence[Run]) -> Run:
    return Run(*map(median, zip(*runs, strict=True)))


def scripted_moves(open_table: Callable[..., Table]) -> Iterator[tuple[str, str, dict]]:
    """The moves of one scripted game after another. Each game is created when it is reached."""
    while True:
        request, steps = script(next(_script_numbers) % SCRIPTS)
        table = open_table(**request)
        yield from ((table.id, table.tokens[seat], move) for _, seat, move in steps)


def whole_games(
    url: str, open_table: Callable[..., Table] | None = None, head: str = ""
) -> Iterator[bytes]:
    moves = scripted_moves(open_table or Client(url, KEY, checked=False).table)
    return (move_request(*move, head) for move in moves)


def batches(url: str, games: int) -> Iterator[bytes]:
    """Each request has the next move of each of so many games."""
    series = [scripted_moves(Client(url, KEY, checked=False).table) for _ in range(games)]
    return (batch_request(list(moves)) for moves in zip(*series, strict=True))


def open_stream(service: Service, table: Table, seat: int | None, query: str = "") -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", service.port), timeout=30)
    stream.sendall(read_request(f"{table.path}/stream{query}", table.tokens.get(seat)))
    received = b""
    while b"hand_dealt" not in received:
        received += stream.recv(65536)
        if not received.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(received)
    return stream


def wrk(
    url: str,
    requests: Callable[[], Iterator[bytes]],
    seconds: int = 1,
    during: Callable[[], AbstractContextManager[object]] = nullcontext,
    connections: int = CONNECTIONS,
    most_a_second: int = 6000,
) -> Run:
    """Each connection replays its own series of requests. Any refusal is an error."""
    while True:
        with tempfile.TemporaryDirectory() as folder:
            for number in range(connections):
                series = islice(requests(), most_a_second * seconds // connections)
                Path(folder, str(number)).write_bytes(b"|".join(series) + b"|")
            options = [f"-t{connections}", f"-c{connections}", f"-d{seconds}s", "--timeout=10s"]
            command = ["wrk", *options, "-s", str(Path(__file__).with_name("replay.lua")), url]
            with during():
                output = subprocess.check_output([*command, "--", folder], text=True)
        result = json.loads(output.splitlines()[-1])
        if result.pop("faults"):
            raise RuntimeError(f"Some requests failed:\n{output}")
        if not result.pop("ran_out"):
            return Run(**result)
        most_a_second *= 2


class Line:
    """A kept-alive connection with so little client code that its timings are the server's."""

    def __init__(self, port: int, source: str = "127.0.0.1") -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), 30, (source, 0))

    def receive(self) -> bytes:
        data = self.socket.recv(65536)
        head, _, body = data.partition(b"\r\n\r\n")
        if not head.startswith((b"HTTP/1.1 200", b"HTTP/1.1 201")):
            raise RuntimeError(data)
        length = int(head.partition(b"Content-Length: ")[2].split()[0])
        while len(body) < length:
            body += self.socket.recv(65536)
        return body

    def exchange(self, request: bytes) -> bytes:
        self.socket.sendall(request)
        return self.receive()


def in_turns(
    ports: Sequence[int],
    series: Sequence[Sequence[tuple[int, bytes]]],
    seconds: int,
    during: Callable[[], AbstractContextManager[object]],
) -> Run:
    """Each series has a connection to each port. Its requests name one, and go one by one."""
    with selectors.DefaultSelector() as waiting, ExitStack() as stack:
        times = []

        def send_next(lines: list[socket.socket], requests: Iterator[tuple[int, bytes]]) -> None:
            place, request = next(requests)
            lines[place].sendall(request)
            waiting.register(
                lines[place], selectors.EVENT_READ, (lines, requests, time.monotonic())
            )

        connected = [[stack.enter_context(Line(port).socket) for port in ports] for _ in series]
        with during():
            end = time.monotonic() + seconds
            for lines, requests in zip(connected, series, strict=True):
                send_next(lines, iter(requests))
            while waiting.get_map():
                for key, _ in waiting.select():
                    if not (reply := key.fileobj.recv(65536)).startswith(b"HTTP/1.1 204"):
                        raise RuntimeError(reply)
                    waiting.unregister(key.fileobj)
                    times.append(1000 * (time.monotonic() - key.data[2]))
                    if time.monotonic() < end:
                        send_next(*key.data[:2])
    return Run(len(times) / seconds, median(times), sorted(times)[len(times) * 99 // 100])

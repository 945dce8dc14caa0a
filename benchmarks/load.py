"""Putting load on a server: wrk for throughput, one bare socket for latency."""

import json
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.scripts import move_request, script
from tests.harness.client import Client

CONNECTIONS = 16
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


def whole_games(url: str) -> Iterator[bytes]:
    """The moves of one scripted game after another. Each game is created when it is reached."""
    client = Client(url, checked=False)
    while True:
        request, steps = script(next(_script_numbers) % SCRIPTS)
        table = client.table(**request)
        yield from (move_request(table.id, table.tokens[seat], move) for _, seat, move in steps)


def wrk(
    url: str,
    requests: Callable[[], Iterator[bytes]],
    seconds: int = 1,
    during: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Run:
    """Each connection replays its own series of requests. Any reply but 200 is an error."""
    most_a_second = 6000
    while True:
        with tempfile.TemporaryDirectory() as folder:
            for number in range(CONNECTIONS):
                series = islice(requests(), most_a_second * seconds // CONNECTIONS)
                Path(folder, str(number)).write_bytes(b"|".join(series) + b"|")
            options = [f"-t{CONNECTIONS}", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=10s"]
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

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)

    def receive(self) -> bytes:
        data = self.socket.recv(65536)
        head, _, body = data.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(data)
        length = int(head.partition(b"Content-Length: ")[2].split()[0])
        while len(body) < length:
            body += self.socket.recv(65536)
        return body

    def exchange(self, request: bytes) -> bytes:
        self.socket.sendall(request)
        return self.receive()

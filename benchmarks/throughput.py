"""Moves a second for one worker, against the floor and against boardgame.io."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from uuid import uuid4

from benchmarks import report
from benchmarks.load import CONNECTIONS, Run, middle, whole_games, wrk
from benchmarks.rig import SERVER_CORE, one_worker, redis_server
from benchmarks.scripts import move_request
from tests.harness.processes import ROOT, Process, clean_environment, eventually, free_port

ROUNDS = 21  # short and alternating, so that a noisy machine slows both alike
BOARDGAME = Path(__file__).with_name("boardgame")


def floor_requests() -> Iterator[bytes]:
    game_id = uuid4().hex[:20]
    for version in count():
        yield move_request(game_id, "t" * 40, {"type": "draw_stock", "expected_version": version})


def wait_for(port: int) -> None:
    eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)


def against_the_floor() -> Run:
    port = free_port()
    gunicorn = [sys.executable, "-m", "gunicorn", "-k", "gevent", "-b", f"127.0.0.1:{port}"]
    gunicorn += ["--no-control-socket", "benchmarks.floor:app"]
    with (
        redis_server() as redis,
        one_worker(redis) as service,
        Process(gunicorn, clean_environment(REDIS_URL=redis.url), ROOT) as floor,
    ):
        eventually(lambda: len(floor.family()) == 2)
        floor.pin(SERVER_CORE)
        pairs = [
            (
                wrk(service.url, lambda: whole_games(service.url)),
                wrk(f"http://127.0.0.1:{port}", floor_requests),
            )
            for _ in range(3 + ROUNDS)
        ][3:]  # the first rounds warm up
    ours, floors = zip(*pairs, strict=True)
    ratios = sorted(our.rate / floor.rate for our, floor in pairs)
    report.figure("Gin Rummy, whole games", str(middle(ours)))
    report.figure("The floor", str(middle(floors)))
    report.figure("Quartiles of the ratio", " ".join(f"{q:.2f}" for q in quantiles(ratios)))
    report.against("Gin Rummy / the floor", median(ratios), at_least=0.8)
    return middle(ours)


def boardgame(store: str) -> Run:
    port = free_port()
    server = Process(cwd=BOARDGAME, env=clean_environment(NODE_ENV="production"))
    server.command = ["node", "server.js", port, *([server.folder / "db"] * (store == "files"))]
    with server:
        wait_for(port)
        server.pin(SERVER_CORE)
        warm_up_seconds, seconds = 10, 10
        command = map(str, ["node", "players.js", port, CONNECTIONS, warm_up_seconds, seconds])
        run = Run(**json.loads(subprocess.check_output(list(command), cwd=BOARDGAME)))
    report.figure(f"boardgame.io, {store}", str(run))
    return run


def run() -> None:
    report.heading(f"Moves on one core, {CONNECTIONS} connections")
    ours = against_the_floor()
    on_files, in_memory = boardgame("files"), boardgame("memory")
    report.against("Gin Rummy / boardgame.io on files", ours.rate / on_files.rate, at_least=1.5)
    report.figure("Gin Rummy / boardgame.io in memory", f"{ours.rate / in_memory.rate:.2f}")

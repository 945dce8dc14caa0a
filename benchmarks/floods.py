"""One address floods a worker, while an honest pair at another address plays. Default settings."""

import json
import re
import socket
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks import report
from benchmarks.load import Line
from benchmarks.rig import OTHER_CORES, SERVER_CORE, allow_sockets
from benchmarks.scripts import move_request, post_request, read_request, script
from tests.harness.client import ENDLESS, Client, play_for_long
from tests.harness.events import Event
from tests.harness.games import GIN
from tests.harness.people import Person, guest, guests
from tests.harness.processes import RedisServer, Service, eventually

HONEST, SECONDS, THINKING_SECONDS = "127.0.0.2", 8, 0.02
LIMIT = 256 * 2**20
Flood = Callable[[Service], AbstractContextManager[object]]


def median_move(service: Service, seconds: float) -> float:
    """Any refusal raises. Each game also opens a seat's long poll and an inbox."""
    line, times, until = Line(service.port, HONEST), [], time.monotonic() + seconds
    player = json.loads(line.exchange(post_request("/v1/players", {})))["token"]
    for number in count():
        request, steps = script(number % 8)
        created = json.loads(line.exchange(post_request("/v1/games", request)))
        id, tokens = created["game"]["id"], [each["token"] for each in created["credentials"]]
        poll, inbox = Line(service.port, HONEST), Line(service.port, HONEST)
        poll.socket.sendall(read_request(f"/v1/games/{id}?after_version=3&wait=30", tokens[0]))
        inbox.socket.sendall(read_request("/v1/players/me/inbox?wait=1", player))
        for _, seat, move in steps:
            time.sleep(THINKING_SECONDS)
            started = time.perf_counter()
            line.exchange(move_request(id, tokens[seat], move))
            times.append(time.perf_counter() - started)
            if time.monotonic() > until and len(times) > 3:
                inbox.receive()
                return median(times)
        poll.receive(), inbox.receive()
    raise AssertionError


@contextmanager
def repeating(service: Service, request: bytes, connections: int = 32) -> Iterator[None]:
    with tempfile.NamedTemporaryFile("w") as lua:
        quoted = "".join(f"\\{byte:03}" for byte in request)
        lua.write(f"function request() return '{quoted}' end")
        lua.flush()
        command = ["wrk", "-t1", f"-c{connections}", "-d1h", "-s", lua.name, service.url]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as wrk:
            time.sleep(0.5)
            try:
                yield
            finally:
                wrk.kill()


@contextmanager
def in_a_thread(step: Callable[[], object]) -> Iterator[None]:
    def keep_on() -> None:
        while not is_over.is_set():
            step()

    is_over, thread = threading.Event(), threading.Thread(target=keep_on)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def pest(service: Service) -> Client:
    return Client(service.url, checked=False)


def views(service: Service) -> AbstractContextManager[None]:
    table = pest(service).table()
    return repeating(service, read_request(table.path, table.tokens[0]))


def hints(service: Service) -> AbstractContextManager[None]:
    table = pest(service).table(hints=True, first_dealer=1)
    table.move(0, "draw_discard")
    return repeating(service, read_request(f"{table.path}/hint", table.tokens[0]))


def tournaments(service: Service) -> AbstractContextManager[None]:
    """They are made with a key, since a player's are not listed."""
    with Service(service.env["REDIS_URL"], GIN_API_KEYS="key") as keyed:
        for _ in range(200):
            Event(Client(keyed.url, {"X-API-Key": "key"}, checked=False), format="swiss")
    request = read_request("/v1/tournaments?limit=200", guest(pest(service)).token)
    assert len(json.loads(Line(service.port).exchange(request))["tournaments"]) == 200
    return repeating(service, request)


def lessons(service: Service) -> AbstractContextManager[None]:
    return repeating(service, read_request("/v1/lessons"))


def malformed_batches(service: Service) -> AbstractContextManager[None]:
    entry = {"game_id": "a" * 20, "token": 7, "move": {"type": "fly", "card": [], "speed": 9}}
    return repeating(service, post_request("/v1/moves", {"moves": [entry] * 100}))


@contextmanager
def streams(service: Service) -> Iterator[None]:
    request = read_request(f"{pest(service).table().path}/stream")
    with ExitStack() as stack:
        for _ in range(10_050):
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", service.port)))
            stream.sendall(request)
            answer = stream.recv(12)
        assert answer == b"HTTP/1.1 429", answer
        yield


def large_games(service: Service) -> AbstractContextManager[None]:
    """Sixteen guests, each at their rate limit. A guest's metadata would be refused."""
    body = {"players": [{}, {"bot": "easy"}], "deals": [GIN] * 50}
    stack = ExitStack()
    for player in guests(pest(service), 16):
        stack.enter_context(repeating(service, post_request("/v1/games", body, player.token), 1))
    anonymous = post_request("/v1/games", body | {"metadata": {"text": "x" * 2000}})
    stack.enter_context(repeating(service, anonymous, 1))
    return stack


def long_game(service: Service) -> AbstractContextManager[None]:
    table = pest(service).table(rules=ENDLESS)
    play_for_long(table, 120_000)
    table.move(0, "resign")
    archive = Path(service.env["GIN_ARCHIVE"])
    eventually(lambda: list(archive.rglob(f"{table.id}.jsonl.gz")), 120, 0.5)
    return repeating(service, read_request(table.path), 8)


def games_of_bots(service: Service) -> AbstractContextManager[None]:
    request = {"players": [{}, *[{"bot": "expert"}] * 3]}
    for player in guests(pest(service), 6):
        for _ in range(190):
            if (made := player.post("/v1/games", request)).status == 201:
                player.resign(made["game"]["id"])
    line = Line(service.port, HONEST)
    created = json.loads(
        line.exchange(post_request("/v1/games", {"players": [{}, *[{"bot": "easy"}] * 2]}))
    )
    id, started = created["game"]["id"], time.monotonic()
    line.exchange(move_request(id, created["credentials"][0]["token"], {"type": "resign"}))
    eventually(lambda: b'"finished"' in line.exchange(read_request(f"/v1/games/{id}")), 60)
    report.figure("another address's game of bots took", f"{time.monotonic() - started:.1f} s")
    return nullcontext()


def requests_to_one_player(service: Service) -> AbstractContextManager[None]:
    target = guest(pest(service))

    def ask() -> None:
        if (made := pest(service).post("/v1/players")).status == 201:
            stranger = Person(pest(service), made)
            stranger.befriend(target)
            stranger.post("/v1/games", {"players": [{}, {"player_id": target.id}]})

    return in_a_thread(ask)


def guesses(service: Service) -> AbstractContextManager[None]:
    return repeating(service, read_request("/v1/invitations/AAAAAAAA"))


FLOODS: list[Flood] = [
    *(views, hints, tournaments, lessons, malformed_batches, streams),
    *(large_games, long_game, games_of_bots, requests_to_one_player, guesses),
]


def replies_by_status(service: Service) -> dict[str, int]:
    counts, text = Counter[str](), pest(service).get("/metrics").body.decode()
    for status, number in re.findall(r'gin_request_seconds_count.*status="(.*)"} (.*)', text):
        counts[status] += int(float(number))
    return dict(+counts)


def run() -> None:
    report.heading("Floods from one address")
    allow_sockets(11_000)
    for flood in FLOODS:
        with RedisServer(f"maxmemory {LIMIT}") as redis:
            # The one setting that differs: a finished game moves to the archive at once.
            archive = {"GIN_ARCHIVE": redis.folder / "archive", "GIN_ARCHIVE_AFTER": 0}
            settings = archive if flood is long_game else {}
            with Service(redis.url, GIN_RATE_LIMIT="", **settings) as service:
                redis.pin(OTHER_CORES), service.pin(SERVER_CORE)
                median_move(service, 1)
                quiet, before = median_move(service, 3), redis.client.info()["used_memory"]
                with flood(service):
                    busy = median_move(service, 45 if flood is large_games else SECONDS)
                added = (redis.client.info()["used_memory"] - before) / LIMIT
                answers = replies_by_status(service)
        name = flood.__name__.replace("_", " ")
        report.figure(f"{name}: all replies, by status", str(answers))
        report.against(
            f"{name}: median move / its quiet {quiet * 1000:.1f} ms", busy / quiet, at_most=5
        )
        report.against(f"{name}: added / Redis's limit", added, at_most=0.1)

"""What an expert's turn adds to a request, against a person's move in the same run."""

import json
from statistics import median
from time import perf_counter

from benchmarks import report
from benchmarks.load import Line
from benchmarks.rig import one_worker, redis_server
from benchmarks.scripts import move_request
from tests.harness.client import Client, choose_move

GAMES = 40


def timed_game(client: Client, line: Line, opponent: dict) -> list[tuple[str, int, float]]:
    """For each move: its type, how many turns a bot played in the reply, and the seconds."""
    table, timings = client.table(players=[{}, opponent]), []
    view = table.view()
    while (seat := view["turn"]) is not None:
        if not view["legal_moves"]:
            headers = f"Host: bench\r\nAuthorization: Bearer {table.tokens[seat]}\r\n\r\n"
            view = json.loads(line.exchange(f"GET {table.path} HTTP/1.1\r\n{headers}".encode()))
        move = {**choose_move(view), "expected_version": view["version"]}
        request = move_request(table.id, table.tokens[seat], move)
        started = perf_counter()
        body = line.exchange(request)
        seconds = perf_counter() - started
        reply = json.loads(body)
        bot_turns = sum(e["type"] in ("discarded", "knocked") for e in reply["events"][1:])
        timings.append((move["type"], bot_turns, seconds))
        view = reply["game"]
    return timings


def run() -> None:
    report.heading("An expert's turn, one request at a time")
    people, experts = [], []
    with redis_server() as redis, one_worker(redis) as service:
        client, line = Client(service.url, checked=False), Line(service.port)
        for _ in range(GAMES):
            people += timed_game(client, line, {})
            experts += timed_game(client, line, {"bot": "expert"})
    move = median(seconds for _, _, seconds in people)
    discard = median(seconds for kind, _, seconds in people if kind == "discard")
    answered = median(s for kind, turns, s in experts if kind == "discard" and turns == 1)
    report.figure("A person's move request, median", f"{move * 1e6:.0f} µs")
    report.figure(
        "What an expert's turn adds to a discard, median", f"{(answered - discard) * 1e6:.0f} µs"
    )
    report.against("An expert's turn / a move request", (answered - discard) / move, at_most=2)

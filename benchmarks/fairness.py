"""One guest does their worst for a minute, within the default limits, while others play."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks import report
from benchmarks.scripts import script
from tests.harness.client import Client, Table, choose_move, review_of
from tests.harness.people import ADDRESS, Person, guest
from tests.harness.processes import RedisServer, Service, eventually

SECONDS = 60
ENDLESS = {"knock_limit": 0, "target_score": 1000, "max_hands": 1000}


def finished_game(client: Client, number: int) -> Table:
    request, steps = script(number)
    table = client.table(**request)
    moves = [{"game_id": table.id, "token": table.tokens[s], "move": m} for _, s, m in steps]
    for at in range(0, len(moves), 100):
        client.post("/v1/moves", {"moves": moves[at : at + 100]})
    return table


def review_seconds(table: Table) -> float:
    started = time.monotonic()
    review_of(table)
    return time.monotonic() - started


def misbehave(pest: Person, victim: Person, games: list[Table], until: float) -> Counter[str]:
    answers = Counter[str]()

    def start_and_resign(kind: str, **request: object) -> None:
        reply = pest.post("/v1/games", request)
        answers[f"{kind} {reply.status}"] += 1
        if reply.status == 201:
            pest.resign(reply["game"]["id"])

    for table in games:
        answers[f"review {pest.get(f'{table.path}/review').status}"] += 1
    start_and_resign("bot", players=[{}, {"bot": "easy"}])
    for _ in range(20):
        start_and_resign("bots", players=[{}, *[{"bot": "easy"}] * 3], rules=ENDLESS)
    for left in range(600, 0, -1):
        start_and_resign("challenge", players=[{}, {"player_id": victim.id}])
        time.sleep(max(until - time.monotonic(), 0) / left)
    return answers


def play_the_master(client: Client, is_over: threading.Event) -> int:
    """Count the moves. Any that is refused raises."""
    moves = 0
    while not is_over.is_set():
        table = client.table(players=[{}, {"bot": "master"}])
        view = table.view(0)
        while view["status"] == "playing" and not is_over.wait(0.2):
            if view["legal_moves"]:
                view, moves = table.move(0, **choose_move(view))["game"], moves + 1
            else:
                view = table.get(f"?after_version={view['version']}&wait=5", 0).json
    return moves


def run() -> None:
    report.heading("One guest against the others")
    with (
        RedisServer() as redis,
        Service(
            redis.url, WEB_CONCURRENCY=2, GIN_RATE_LIMIT="600/minute", GIN_TRUSTED_PROXIES=1
        ) as service,
    ):
        client, of_pest, *makers = (
            Client(service.url, {ADDRESS: f"192.0.2.{n}"}, checked=False) for n in range(102)
        )
        pest, victim = guest(of_pest), guest(client)
        games = [finished_game(maker, number % 8) for number, maker in enumerate(makers)]
        own = [finished_game(client, 0) for _ in range(12)]
        eventually(lambda: not redis.keys("*:unpacked"), 60)
        quiet = median([review_seconds(own.pop()) for _ in range(4)][1:])
        before = set(redis.keys())

        def bytes_in(names: set[bytes]) -> int:
            return sum(redis.client.memory_usage(key, samples=0) or 0 for key in names)

        reviewed = {key for key in before if any(each.id.encode() in key for each in games)}
        unreviewed_bytes = bytes_in(reviewed)
        is_over, until, busy = threading.Event(), time.monotonic() + SECONDS, []
        with ThreadPoolExecutor() as pool:
            answers = pool.submit(misbehave, pest, victim, games, until)
            moves = pool.submit(play_the_master, client, is_over)
            while own and not is_over.wait(4):
                busy.append(review_seconds(own.pop()))
            answers.result()
            is_over.set()
        eventually(lambda: not redis.keys("*:review-lines*") + redis.keys("*:unpacked"), 600, 1)
        games_of_pest = redis.client.hkeys(*redis.keys(f"*{pest.id}:games"))
        marks = [*games_of_pest, pest.id.encode(), victim.id.encode()]
        added = {key for key in set(redis.keys()) - before if any(m in key for m in marks)}

        report.figure("the guest's requests", str(dict(answers.result())))
        report.figure("another player's moves, none refused", str(moves.result()))
        report.figure(
            "master's turns that fell back", f"{service.metric('gin_bot_fallbacks_total'):.0f}"
        )
        report.against(
            f"slowest other review / its quiet {quiet:.2f} s", max(busy) / quiet, at_most=3
        )
        report.against("median other review / quiet", median(busy) / quiet)
        report.figure("bytes that the guest's games and challenges added", str(bytes_in(added)))
        report.figure("bytes that their reviews added", str(bytes_in(reviewed) - unreviewed_bytes))

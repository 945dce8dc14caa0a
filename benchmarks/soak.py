"""Worker memory over ten minutes of whole games, bot games, polls and streams."""

import time

from benchmarks import report
from benchmarks.load import whole_games, wrk
from benchmarks.rig import one_worker, redis_server
from tests.harness.client import Client

MINUTES = 10


def run() -> None:
    report.heading(f"A soak of {MINUTES} minutes")
    with redis_server() as redis, one_worker(redis, GIN_GAME_TTL=120) as service:
        client, [worker] = Client(service.url, checked=False), service.workers()
        started, moves, samples = time.monotonic(), 0.0, []
        while len(samples) < MINUTES:
            moves += wrk(service.url, lambda: whole_games(service.url), 5).rate * 5
            for _ in range(20):
                table = client.table(players=[{}, {"bot": "expert"}], clock={"turn_seconds": 1})
                with table.stream(0) as stream:
                    table.play(10)
                    table.move(0, "resign")
                    assert list(stream)[-1]["type"] == "game_ended"
            if time.monotonic() - started >= 60 * (len(samples) + 1):
                samples.append(worker.memory_info().rss / 2**20)
    report.figure(
        f"MiB each minute, over {moves:,.0f} moves", " ".join(f"{s:.1f}" for s in samples)
    )
    # The caches are bounded, and take the first minutes to fill.
    report.against("At the end / half-way", samples[-1] / samples[MINUTES // 2 - 1], at_most=1.05)

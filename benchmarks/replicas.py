"""What waiting for a replica costs a move, on loopback."""

from contextlib import ExitStack
from statistics import median

from benchmarks import report
from benchmarks.load import whole_games, wrk
from benchmarks.rig import OTHER_CORES, one_worker, redis_server
from tests.harness.processes import RedisServer, eventually

ROUNDS = 9


def run() -> None:
    report.heading("Waiting for one replica")
    with ExitStack() as stack:
        primary = stack.enter_context(redis_server())
        replica = stack.enter_context(RedisServer(f"replicaof 127.0.0.1 {primary.port}"))
        eventually(lambda: replica.pin(OTHER_CORES).client.info()["master_link_status"] == "up")
        urls = [stack.enter_context(one_worker(primary, GIN_WAIT_REPLICAS=n)).url for n in ("", 0)]
        for connections in (1, 16):
            rounds = [
                [
                    wrk(url, lambda url=url: whole_games(url), connections=connections)
                    for url in urls
                ]
                for _ in range(ROUNDS)
            ]
            times = median(auto.median_ms / none.median_ms for auto, none in rounds)
            rates = median(auto.rate / none.rate for auto, none in rounds)
            report.against(f"{connections} at once: median move, auto / no wait", times)
            report.against(f"{connections} at once: moves a second, auto / no wait", rates)

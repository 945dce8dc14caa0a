"""This checkout beside another, such as the last release: BASELINE=path, in alternating rounds."""

import os
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles

from benchmarks import report
from benchmarks.load import Run
from benchmarks.rig import SERVER_CORE, redis_server
from benchmarks.throughput import in_batches, on_two_workers, real_tables
from tests.harness.processes import ROOT, RedisServer, Service, service_from

ROUNDS = int(os.environ.get("ROUNDS", 15))
# Each has its number of workers, which share one core, and the least ratio that it should reach.
WAYS = {
    "real table": (real_tables, 1, 0.9),
    "batches": (in_batches, 1, 0.9),
    "real table on two workers": (on_two_workers, 2, 1.0),
}


def measure(
    way: Callable[..., Run], services: list[Service], redis: RedisServer
) -> tuple[float, float]:
    """Moves a second, and the microseconds of Redis's CPU for each."""
    used = []

    @contextmanager
    def counting():
        used[:] = [redis.client.info("cpu")]
        yield
        used.append(redis.client.info("cpu"))

    rate = way(*services, seconds=2, during=counting).rate
    before, after = (each["used_cpu_sys"] + each["used_cpu_user"] for each in used)
    return rate, (after - before) / (2 * rate) * 1e6


def run() -> None:
    report.heading("Beside the baseline")
    for name, (way, workers, least) in WAYS.items():
        with ExitStack() as stack:
            sides = []
            for checkout in (ROOT, os.environ["BASELINE"]):
                redis = stack.enter_context(redis_server())
                terms = {"WEB_CONCURRENCY": 1, "GIN_API_KEYS": "key"}
                services = [service_from(checkout, redis.url, **terms) for _ in range(workers)]
                sides.append(([stack.enter_context(s).pin(SERVER_CORE) for s in services], redis))
            rounds = [[measure(way, *side) for side in sides] for _ in range(1 + ROUNDS)][1:]
        for place, (what, target) in enumerate(
            (("rate", {"at_least": least}), ("Redis's CPU", {"at_most": 1}))
        ):
            ours, theirs = ([each[side][place] for each in rounds] for side in (0, 1))
            low, middle, high = quantiles(a / b for a, b in zip(ours, theirs, strict=True))
            figures = (
                f"{median(ours):.0f} and {median(theirs):.0f}; quartiles {low:.2f}, {high:.2f}"
            )
            report.against(f"{name}: {what} ({figures})", middle, **target)
